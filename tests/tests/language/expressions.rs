//! Constants, `or`, `if`, named columns, structs, `Option`, wide and inexact numbers, methods, `use` and `#[cfg]`.

use occurs::{Error, F64, Fault, Record, Statement, Symbol};

use crate::to_strings;

const FREE_ABOVE: i64 = 100;

test_each_back_end! {
    rules! {
        use std::time::Duration;
        use super::FREE_ABOVE;

        const MAX_FEE: i64 = 2 + 3;
        struct Money { cents: i64, currency: Symbol }
        fact user(name: Symbol);
        fluent admin(name: Symbol);
        fluent suspended(name: Symbol);
        fluent order(id: u128 => owner: Symbol, total: Money, coupon: Option<Symbol>);
        fluent sensor(digest: [u8; 2] => reading: f64, flags: u8, age: Duration);
        fluent balance(user: u32 => cents: i64);

        view visible(user: Symbol, id: u128);
        visible(user, id) <- order(id: id, owner: owner, ..), user(user),
            user = owner or { admin(user), not suspended(user) };
        view fee(id: u128, cents: i64);
        fee(id, if cents > FREE_ABOVE { 0 } else { cents.min(MAX_FEE) }) <- order(id, _, Money { cents, .. }, None);
        view discount(id: u128, coupon: Symbol, currency: Symbol);
        discount(id, coupon, total.currency) <- order(id, _, total, Some(coupon)), id < u128::MAX;
        view decoded(digest: [u8; 2], half: f64, bits: (u8, u32), seconds: u64);
        decoded(digest, reading / 2.0, pair, age.as_secs()) <-
            sensor(digest, reading, flags, age), pair = ((flags >> 4) | (flags & 1) << 4, flags.count_ones()), pair.1 > 0;
        view share(user: u32, percent: i64);
        share(user, if cents == 0 { 0 } else { 100 / cents }) <- balance(user, cents);

        #[cfg(test)]
        view configured(is_test: bool);
        #[cfg(test)]
        configured(true);
        #[cfg(not(test))]
        configured(false);

        op pay(user: u32, payment: u64, cents: i64) { increase balance(user, cents); }
    }

    fn build_money(cents: i64) -> Money {
        Money { cents, currency: Symbol::new("eur") }
    }

    #[test]
    fn either_branch_of_or_keeps_a_row() -> Result<(), Error> {
        let mut world = World::new([user("ann"), user("bo"), admin("ann"), admin("bo")])?;
        world.edit([order(7, "ann", build_money(3), None)], [])?;
        assert_eq!(to_strings(world.query(Visible::any())), ["visible(ann, 7)", "visible(bo, 7)"]);
        world.edit([suspended("ann"), suspended("bo")], [])?;
        assert_eq!(to_strings(world.query(Visible::any())), ["visible(ann, 7)"]);
        Ok(())
    }

    #[test]
    fn structs_options_and_constants_are_evaluated() -> Result<(), Error> {
        let coupon = Some(Symbol::new("spring"));
        let world = World::new([
            order(1, "ann", build_money(3), None),
            order(2, "ann", build_money(100), None),
            order(3, "ann", build_money(101), None),
            order(u128::MAX - 1, "ann", build_money(3), coupon),
            order(u128::MAX, "ann", build_money(3), coupon),
        ])?;
        let expected = [fee(1, 3), fee(2, 5), fee(3, 0), discount(u128::MAX - 1, "spring", "eur"), configured(true)];
        assert_eq!(world.views(), expected);
        assert_eq!(MAX_FEE, 5);
        Ok(())
    }

    #[test]
    fn floats_bits_and_methods_are_evaluated() -> Result<(), Error> {
        let age = std::time::Duration::from_millis(2_500);
        let world = World::new([sensor([0, 255], 3.0, 0x31, age), sensor([0, 0], f64::NAN, 0, age)])?;
        assert_eq!(world.views(), [decoded([0, 255], 1.5, (0x13, 3), 2), configured(true)]);
        assert_eq!(world.query(Sensor::any().reading(F64::from(f64::NAN))).len(), 1);
        Ok(())
    }

    #[test]
    fn every_type_reads_as_it_prints() {
        let age = std::time::Duration::new(u64::MAX, 7);
        for fact in [
            order(u128::MAX, "Ann B", build_money(i64::MIN), Some(Symbol::new("none"))),
            order(0, "", build_money(0), None),
            sensor([1, 171], -0.0, 0, age),
            sensor([0, 0], f64::NEG_INFINITY, 0, age),
            sensor([0, 0], 1e-310, 0, age),
        ] {
            let text = fact.spell(0);
            assert!(matches!(Statement::<Rules>::parse(&text), Some(Statement::Fact(read)) if read == fact), "{text}");
        }
    }

    #[test]
    fn only_the_selected_branch_can_fail() -> Result<(), Error> {
        let world = World::new([balance(1, 0), balance(2, 20)])?;
        assert_eq!(to_strings(world.query(Share::any())), ["share(1, 0)", "share(2, 5)"]);
        Ok(())
    }

    #[test]
    fn increases_of_one_step_add_up() -> Result<(), Error> {
        let mut world = World::new([balance(1, 10)])?;
        assert_eq!(world.step([pay(1, 1, 5), pay(1, 2, 5), pay(2, 3, -4)])?, []);
        assert_eq!(world.facts(), [balance(1, 20), balance(2, -4)]);
        let error = world.step([pay(1, 4, i64::MAX)]).unwrap_err();
        std::assert_matches!(error, Error::Arithmetic { fault: Fault::Overflow, .. });
        world.step([pay(1, 5, i64::MAX), pay(1, 6, 1), pay(1, 7, -i64::MAX)])?;
        assert!(world.contains(balance(1, 21)), "only the total must fit the type");
        Ok(())
    }

    #[test]
    fn explanations_show_the_branch_and_the_increases() -> Result<(), Error> {
        let mut world = World::new([user("bo"), admin("bo"), order(7, "ann", build_money(3), None)])?;
        let why = world.why(visible("bo", 7), 0)?.to_string();
        assert!(why.contains("admin(bo), from the start") && why.contains("nothing matches suspended(bo)"), "{why}");
        world.step([pay(1, 1, 5), pay(1, 2, 6)])?;
        let why = world.why(balance(1, 11), 1)?.to_string();
        assert!(why.contains("pay(1, 1, 5)") && why.contains("pay(1, 2, 6)"), "{why}");
        assert!(why.contains("the sum over increase balance(1, _) is 11"), "{why}");
        Ok(())
    }
}

#[test]
fn new_keywords_are_still_names() -> Result<(), Error> {
    occurs::rules! {
        mod names;
        fluent or(min: u8 => max: u8);
        view increase(or: u8);
        increase(or) <- or(or, max), max > 0;
    }
    assert_eq!(names::World::new([names::or(1, 2)])?.views(), [names::increase(1)]);
    Ok(())
}

#[test]
fn search_covers_or_if_and_increase() -> Result<(), Error> {
    occurs::rules! {
        mod frog;
        struct Hop { length: i32 }
        fluent at(=> stone: i32);
        op hop(by: Hop) {
            if at(stone), by = Hop { length: 2 } or by = Hop { length: if stone > 3 { 5 } else { 1 } };
            increase at(by.length);
        }
        goal across <- at(14);
    }
    let mut world = frog::World::new([frog::at(0)])?;
    let plan = world.search(occurs::Search::new(occurs::Sought::Goal))?.plan.unwrap().plan(0);
    assert!(plan.len() == 4 && world.follow(&plan)?.is_valid());
    Ok(())
}

#[test]
fn arithmetic_on_durations_is_checked() -> Result<(), occurs::Error> {
    use std::time::Duration;

    occurs::rules! {
        mod spans;
        use std::time::Duration;
        fluent span(start: Duration, end: Duration);
        view doubled(length: Duration);
        view later(end: Duration);
        doubled(2 * (end - start)) <- span(start, end), start <= end;
        later(end + start / 2) <- span(start, end);
    }
    let [one, two, three] = [1, 2, 3].map(Duration::from_secs);
    let mut world = spans::World::new([spans::span(two, three), spans::span(two, one)])?;
    assert_eq!(world.views(), [spans::doubled(two), spans::later(two), spans::later(two * 2)]);
    std::assert_matches!(
        world.edit([spans::span(one, Duration::MAX)], []),
        Err(occurs::Error::Arithmetic { fault: occurs::Fault::Overflow, .. })
    );
    Ok(())
}
