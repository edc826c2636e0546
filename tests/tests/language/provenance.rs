//! Why and why-not provenance: `World::explain`, `why` and `why_not`.

use itertools::Itertools;
use occurs::{Claim, Error, Explanation, Reason};

use self::grid::*;

occurs::rules! {
    pub mod grid;
    fact plant(node: u32);
    fluent wire(from: u32, to: u32);
    fluent load(node: u32 => watts: u32);
    fluent locked(node: u32);
    view live(node: u32);
    view demand(watts: u32);

    op connect(from: u32, to: u32) {
        if live(from), load(to, 0), not locked(to);
        require forward: from < to;
        add wire(from, to);
    }

    live(node) <- plant(node);
    live(to) <- live(from), wire(from, to);
    demand(total) <- total = sum { watts: load(_, watts) };

    #[says("node {node} draws {watts} W with no supply")]
    never dark(node) <- load(node, watts), watts > 0, not live(node);
    goal secure <- plant(node), locked(node);
}

/// Formats `explanation` with each rule's `file:line` replaced by `L`.
fn format_explanation(explanation: Explanation<Rules>) -> String {
    let text = explanation.to_string();
    let parts = text.split(concat!(file!(), ":"));
    parts.map(|part| part.trim_start_matches(char::is_numeric)).join("L")
}

#[test]
fn explanation_has_the_rule_its_bindings_and_the_origin_of_each_fact() -> Result<(), Error> {
    let mut world = World::new([plant(1)])?;
    world.idle_until(4)?;
    world.edit([load(2, 60)], [])?;
    world.idle_until(9)?;
    let explanation = world.explain(dark(2), 7)?;
    let Reason::Rule { rule, bindings, .. } = &explanation.nodes[0].reason else {
        panic!("expected `Reason::Rule`: {explanation}")
    };
    assert_eq!(
        (rule.line, bindings[1].name, explanation.nodes[1].claim.clone()),
        (28, "watts", Claim::Fact(load(2, 60)))
    );
    let expected = "node 2 draws 60 W with no supply
  by the rule at L, with node = 2, watts = 60
  - load(2, 60), added by the host at step 5
  - nothing matches live(2)
";
    assert_eq!(format_explanation(explanation), expected);
    std::assert_matches!(world.explain(dark(2), 3), Err(Error::DidNotHold { step: 3, .. }));
    assert!(
        format_explanation(world.explain(secure(), 9)?)
            .contains("nothing matches plant(node), locked(node)")
    );
    Ok(())
}

#[test]
fn proof_of_a_recursive_view_is_acyclic() -> Result<(), Error> {
    let mut world = World::new([plant(5), load(7, 0), wire(7, 2), wire(2, 7)])?;
    world.step([connect(5, 7)])?;
    let expected = "live(2)
  by the rule at L, with from = 7, to = 2
  - wire(7, 2), from the start
  - live(7), by the rule at L
    - wire(5, 7), set at step 1 by connect(5, 7)
    - live(5), by the rule at L
      - plant(5), from the start
";
    assert_eq!(format_explanation(world.why(live(2), 1)?), expected);
    assert_eq!(world.why(live(2), 0), Err(Error::DidNotHold { claim: "live(2)".into(), step: 0 }));
    Ok(())
}

#[test]
fn deep_proof_does_not_overflow_the_stack() -> Result<(), Error> {
    let world = World::new((0..20_000).map(|node| wire(node, node + 1)).chain([plant(0)]))?;
    assert!(world.why(live(20_000), 0)?.to_string().ends_with("plant(0), from the start\n"));
    Ok(())
}

#[test]
fn proof_of_an_aggregate_lists_its_rows() -> Result<(), Error> {
    let expected = "demand(7)
  by the rule at L, with total = 7
  - the sum over load(_, watts) is 7
    - load(1, 3), from the start
    - load(2, 4), from the start
";
    assert_eq!(
        format_explanation(World::new([load(2, 4), load(1, 3)])?.why(demand(7), 0)?),
        expected
    );
    Ok(())
}

#[test]
fn why_not_names_the_first_failing_condition_and_the_nearest_row() -> Result<(), Error> {
    let world = World::new([plant(1), plant(9), load(2, 60), load(3, 0), load(4, 0), locked(4)])?;
    let expected = "connect needs `load(to, 0)`, which does not hold
  by the rule at L, with from = 1, to = 2
  - live(1), by the rule at L
    - plant(1), from the start
  - the nearest row is load(2, 60)
";
    assert_eq!(world.why_not(connect(1, 2))?.map(format_explanation).as_deref(), Some(expected));
    assert!(
        format_explanation(world.why_not(connect(1, 4))?.unwrap())
            .ends_with("the nearest row is locked(4)\n")
    );
    assert_eq!(
        world.why_not(connect(9, 3))?.unwrap().nodes[0].claim,
        Claim::Violation(connect_forward(9, 3))
    );
    assert_eq!(world.why_not(connect(1, 3))?, None);
    Ok(())
}
