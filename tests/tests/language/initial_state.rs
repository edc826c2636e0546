//! Rules that derive the initial state (`at start`), and checks with their own format template.

use occurs::{Error, RuleSet, Statement, World};

macro_rules! define_rules {
    ($backend:ident) => {
        occurs::rules! {
            #[backend($backend)]
            mod $backend;
            fact home(pawn: u8, square: u8);
            fluent at(pawn: u8 => square: u8);
            fluent seen(square: u8);
            op advance(pawn: u8) { set at(pawn, square + 1) <- at(pawn, square); }

            home(pawn, square) <- prev at(pawn, square);
            add at start seen(square) <- at(_, square);
            add at start seen(square - 1) <- seen(square), square > 0;
            never away(pawn) as "left(Pawn)" <- home(pawn, square), not at(pawn, square);
            never beyond(square) as "new(T,Square)" <- at(_, square), not seen(square);
        }
    };
}

define_rules!(ascent);
define_rules!(crepe);

/// Returns the initial facts, and the violation atoms of a plan that advances twice.
fn check_plan<R: RuleSet>() -> Result<(Vec<String>, Vec<String>), Error> {
    let statements = ["at(7,2)", "occurs(advance(7),0)"].map(Statement::<R>::parse);
    let [Some(Statement::Fact(initial_fact)), Some(Statement::Event(_, advance))] = statements
    else {
        panic!("expected a fact and an event")
    };
    let world = World::<R>::new([initial_fact])?;
    Ok((crate::to_strings(world.facts()), world.check([[advance]; 2])?.atoms().collect()))
}

#[test]
fn start_rules_apply_once_and_atom_without_step_is_reported_once() -> Result<(), Error> {
    for (facts, atoms) in
        [check_plan::<self::ascent::Rules>()?, check_plan::<self::crepe::Rules>()?]
    {
        assert_eq!(facts, ["home(7, 2)", "at(7, 2)", "seen(0)", "seen(1)", "seen(2)"]);
        assert_eq!(atoms, ["left(7)", "new(1,3)", "new(2,4)"]);
    }
    Ok(())
}
