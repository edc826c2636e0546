//! The `fired(...)` fact of an imported operator has a stable format, so stored traces stay readable.

use occurs::{Input, Options, Record, Source};

occurs::rules! {
    mod traces;
    fact wide(x: i64);
    fact unsigned(x: u64);
    fact pair(a: i32, b: i32);
    fact items(list: List<i32>);
    fluent done(x: i32);
    fn double(x: i32) -> i32 { 2 * x }
    include "traces.pl";
}

/// Asserts that `firing` is enabled by `facts`, and that it can be read and replayed.
fn assert_round_trip(facts: &str, firing: &str) {
    let fact = format!("fired({firing},1)");
    let source = Source::new("trace.lp", format!("{facts} {fact}."));
    let input = Input::<traces::Rules>::read(&[source]).unwrap();
    let mut world = input.world(Options::default()).unwrap();
    let enabled: Vec<_> = world.enabled().unwrap().map(|firing| firing.spell(1)).collect();
    assert!(enabled.contains(&fact), "{fact} is not in {enabled:?}");
    assert_eq!(world.follow(&input.plan).unwrap().atoms().collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn variable_bound_by_is_is_a_field_whatever_its_range() {
    assert_round_trip("wide(-3).", "square(-3,9)");
    assert_round_trip(
        "unsigned(18446744073709551614).",
        "increment(18446744073709551614,18446744073709551615)",
    );
    assert_round_trip("pair(2,5).", "total(2,5,7,7)");
}

#[test]
fn field_wider_than_64_bits_is_exact() {
    assert_round_trip("wide(-10000000000).", "square(-10000000000,100000000000000000000)");
}

#[test]
fn fields_follow_the_source_order_if_test_precedes_if() {
    for firing in
        ["differ(5,2)", "alias(2,2,5)", "select(2,[7,8,9],8)", "measure(3,[7,8,9])", "call(4,2)"]
    {
        assert_round_trip("pair(2,5). items([7,8,9]).", firing);
    }
}
