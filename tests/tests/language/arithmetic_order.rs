//! Arithmetic errors depend only on the state, not on literal order or update order. Each rule is
//! compared with a reference definition in two literal orders, on both back ends, under random updates.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::iproduct;
use occurs::{Event, RuleSet, Statement, World};

const VALUES: [u8; 7] = [0, 1, 2, 3, 100, 253, 255];

/// The rows of `p`, `q` and `r`.
type State = [BTreeSet<u8>; 3];

/// The result of a body for one binding: `None` if it is an arithmetic error.
type BodyResult = Option<bool>;

/// A false condition excludes the binding, even if another condition fails.
fn conjoin_conditions<const N: usize>(conditions: [BodyResult; N]) -> BodyResult {
    if conditions.contains(&Some(false)) {
        Some(false)
    } else {
        conditions.into_iter().collect::<Option<Vec<_>>>().map(|_| true)
    }
}

/// The rows of `hit`, or `None` if the state must be an error.
fn evaluate_reference(
    state: &State,
    body: fn(u8, u8, &BTreeSet<u8>) -> BodyResult,
) -> Option<BTreeSet<u8>> {
    let results =
        iproduct!(&state[0], &state[1]).map(|(a, b)| Some(body(*a, *b, &state[2])?.then_some(*a)));
    Some(results.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
}

fn build_fact<R: RuleSet>(relation_index: usize, value: u8) -> R::Fact {
    let text = format!("{}({value})", ["p", "q", "r"][relation_index]);
    let Some(Statement::<R>::Fact(fact)) = Statement::parse(&text) else {
        panic!("`{text}` is not a fact")
    };
    fact
}

fn assert_matches_definition<R: RuleSet>(body: fn(u8, u8, &BTreeSet<u8>) -> BodyResult) {
    let format_rows = |rows: BTreeSet<u8>| Vec::from_iter(rows.iter().map(|a| format!("hit({a})")));
    let mut rng = Rng::with_seed(0);
    for _ in 0..150 {
        let (mut world, mut state) = (World::<R>::new([]).unwrap(), State::default());
        for _ in 0..10 {
            let mut next_state = state.clone();
            let toggled = BTreeSet::from_iter(
                (0..rng.usize(1..3)).map(|_| (rng.usize(..3), VALUES[rng.usize(..VALUES.len())])),
            );
            let events = Vec::from_iter(toggled.into_iter().map(|(relation, value)| {
                let is_added =
                    next_state[relation].insert(value) || !next_state[relation].remove(&value);
                (if is_added { Event::Add } else { Event::Delete })(build_fact::<R>(
                    relation, value,
                ))
            }));
            let expected = evaluate_reference(&next_state, body).map(format_rows);
            let facts = (0..3).flat_map(|relation| {
                next_state[relation].iter().map(move |value| build_fact::<R>(relation, *value))
            });
            let loaded = World::<R>::new(facts).ok().map(|world| crate::to_strings(world.views()));
            assert_eq!(loaded, expected, "loading {next_state:?}");
            let updated = world.step(events).ok().map(|_| crate::to_strings(world.views()));
            assert_eq!(updated, expected, "updating {state:?} to {next_state:?}");
            if expected.is_some() {
                state = next_state;
            }
        }
    }
}

macro_rules! test_rule {
    ($name:ident, [$($forward:tt)*], [$($reversed:tt)*], $definition:expr) => {
        #[test]
        fn $name() {
            test_rule!(@module forward, ascent, $($forward)*);
            test_rule!(@module reversed, ascent, $($reversed)*);
            test_rule!(@module on_crepe, crepe, $($reversed)*);
            assert_matches_definition::<forward::Rules>($definition);
            assert_matches_definition::<reversed::Rules>($definition);
            assert_matches_definition::<on_crepe::Rules>($definition);
        }
    };
    (@module $module:ident, $backend:ident, $($body:tt)*) => {
        occurs::rules! {
            #[backend($backend)] #[allow(lone_variable)] mod $module;
            fluent p(a: u8); fluent q(b: u8); fluent r(c: u8); view hit(a: u8);
            hit(a) <- $($body)*;
        }
    };
}

test_rule!(
    sum_that_is_compared_with_a_stored_value_is_exact,
    [p(a), q(b), a + 3 == b, not r(b)],
    [not r(b), b == a + 3, q(b), p(a)],
    |a, b, r| Some(u32::from(a) + 3 == u32::from(b) && !r.contains(&b))
);

test_rule!(
    partial_sums_of_a_lookup_cannot_overflow,
    [p(a), q(b), r(a - b + 3)],
    [r(a - b + 3), q(b), p(a)],
    |a, b, r| Some(r.iter().any(|c| i32::from(a) - i32::from(b) + 3 == i32::from(*c)))
);

test_rule!(
    sum_under_negation_is_checked,
    [p(a), q(b), not r(a + 3), b > 2],
    [b > 2, not r(a + 3), q(b), p(a)],
    |a, b, r| conjoin_conditions([Some(b > 2), a.checked_add(3).map(|c| !r.contains(&c))])
);

test_rule!(
    every_other_condition_guards_a_computation,
    [p(a), a * 2 > 3, 100 / a < 40, q(b), b + 1 > a, not r(b)],
    [not r(b), b + 1 > a, q(b), 100 / a < 40, a * 2 > 3, p(a)],
    |a, b, r| conjoin_conditions([
        a.checked_mul(2).map(|product| product > 3),
        100_u8.checked_div(a).map(|quotient| quotient < 40),
        b.checked_add(1).map(|successor| successor > a),
        Some(!r.contains(&b)),
    ])
);

test_rule!(
    lookup_of_a_failed_result_matches_any_row,
    [p(a), q(b), r(a / b + 1)],
    [r(a / b + 1), q(b), p(a)],
    |a, b, r| match a.checked_div(b) {
        Some(quotient) => Some(r.iter().any(|c| u32::from(quotient) + 1 == u32::from(*c))),
        None => r.is_empty().then_some(false),
    }
);

test_rule!(
    equation_of_two_sums_checks_both,
    [p(a), q(b), a + 1 == b + 3],
    [b + 3 == a + 1, q(b), p(a)],
    |a, b, _| Some(a.checked_add(1)? == b.checked_add(3)?)
);
