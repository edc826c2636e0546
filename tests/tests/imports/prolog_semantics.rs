//! An imported operator fires exactly when SWI-Prolog succeeds, or is rejected by name.

use std::fs;

use occurs::{Error, Record};
use occurs_compiler::{Emit, Settings, generate};

use self::semantics::*;

occurs::rules! {
    #[allow(lone_variable, never_matches)]
    mod semantics;
    include "semantics.rules";
    include "semantics.pl";
}

fn list_facts() -> Vec<Fact> {
    vec![n(7), s("a"), l([1, 2]), names(["a".into(), "b".into()]), unsigned(0), card(Card::Joker)]
}

/// Each operator's name begins with SWI-Prolog's result on `list_facts()`.
#[test]
fn operators_are_enabled_exactly_when_swi_prolog_succeeds() -> Result<(), Error> {
    let mut enabled: Vec<_> =
        World::new(list_facts())?.enabled()?.map(|firing| firing.schema().name).collect();
    enabled.dedup();
    let names = include_str!("semantics.pl").split("name(").filter_map(|text| text.split_once(')'));
    let expected: Vec<_> =
        names.map(|(name, _)| name).filter(|name| name.starts_with("succeeds")).collect();
    assert_eq!(enabled, expected);
    Ok(())
}

#[test]
fn a_zero_divisor_and_a_stored_overflow_are_errors() {
    for (fact, expected) in [(divisor(0), "zero"), (counter(i32::MAX), "overflow")] {
        let result = World::new([fact]).and_then(|mut world| world.fire());
        let message = result.unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn the_fields_of_a_firing_are_the_variables_in_source_order() -> Result<(), Error> {
    let firing = World::new([counter(4)])?.fire()?.unwrap();
    assert_eq!(firing.spell(1), "fired(scale(9,4),1)");
    Ok(())
}

fn assert_rejected(operator: &str, expected: &str) {
    let (directory, mut settings) = (tempfile::tempdir().unwrap(), Settings::default());
    let paths = ["semantics.rules", "operator.pl"].map(|name| directory.path().join(name));
    fs::write(&paths[0], include_str!("semantics.rules")).unwrap();
    fs::write(&paths[1], operator).unwrap();
    settings.emit = Emit::Nothing;
    let errors = generate(&paths, &settings).expect_err(operator).0;
    let is_expected = |error: &str| error.contains(expected) && error.contains("operator.pl:1:");
    assert!(matches!(&errors[..], [error] if is_expected(error)), "{operator}: {errors:#?}");
}

#[test]
fn tests_without_an_exact_translation_are_rejected_by_name() {
    let cases = [
        ("n(X)", "X / 2 > 3", "`/` gives a float"),
        ("n(X)", "X / 2 =:= 3", "`/` gives a float"),
        ("n(X)", "Y == X, Y > 0", "`Y` is unbound here, but `==`"),
        ("n(X)", "X = 3 + 4", "does not evaluate"),
        ("l(L)", "L == [_|_]", "`_` is unbound here, but `==`"),
        ("n(X)", "Y > 0, Y = X", "`Y` is unbound here, but arithmetic"),
        ("n(X)", "Y = Z, Z = X", "is unbound here, but unification"),
        ("n(X)", "X < 7.5", "floats"),
        ("n(X)", "X * X * X * X * X > 0", "128 bits"),
        ("n(X)", "2 ** X > 0", "can be negative"),
        ("n(X)", "member(Y, [0, X]), 1 // Y > 0", "divisor can be 0"),
        ("n(X), l(L)", r"\+ length(L, X)", "domain error"),
        ("n(X)", "Y is X + 1, l(L), append(L, [Y], _)", "outside the range of `i32`"),
        ("n(X)", "1 < X < 9", "priority clash"),
        ("n(X)", "not(X = 1, X = 2)", "negate a conjunction"),
        ("l(L)", "memberchk(X, L), X > 1", "first solution"),
        ("l(L)", "length(M, 2), M = L", "`M` is unbound here, but a list predicate"),
        ("l(L)", "msort(L, L)", "`msort/2` is not declared"),
        ("s(X)", "X = \"a\"", "strings"),
        ("s(X)", "X < b", "arithmetic needs an integer"),
        ("s(X)", r"X \= []", "mismatched types"),
        ("s(X)", r"X = '\z'", "escape"),
        ("card(X)", "X @< face_down", "standard order"),
        ("card(X)", "X = faceDown", "did you mean `face_down`?"),
    ];
    for (pattern, test, expected) in cases {
        assert_rejected(&format!("op(if([{pattern}]), test([{test}]))."), expected);
    }
}

#[test]
fn effects_need_exact_values() {
    let cases = [
        (r"\+ n(Y)", "add(fired_once(Y))", "`Y` is unbound here, but an effect"),
        ("true", "del(fired_once(Y))", "`Y` is unbound here, but an effect"),
        ("true", "add(fired_once(_))", "`_` is unbound here, but an effect"),
        ("(Y = 1 ; Y = 2)", "add(fired_once(Y))", "branch of a disjunction"),
        ("unsigned(X), member(Y, [X]), Y > 0", "add(fired_once(Y))", "outside the range of `i32`"),
        ("n(X)", "add(fired_once(X + 1))", "does not evaluate"),
    ];
    for (test, effect, expected) in cases {
        assert_rejected(&format!("op(test([{test}]), effects([{effect}]))."), expected);
    }
}

#[test]
fn input_past_a_limit_is_rejected() {
    let definitions: String =
        (0..20).map(|index| format!("X{} is X{index} - X{index}, ", index + 1)).collect();
    let cases = [
        (format!("{}true", r"\+ ".repeat(100_000)), "128 deep"),
        (format!("{}1 > 0", "1 + ".repeat(100_000)), "128 deep"),
        (
            format!(
                "{}true",
                (0..40)
                    .map(|index| format!("(X{index} = 1 ; X{index} = 2), X{index} > 0, "))
                    .collect::<String>()
            ),
            "1000 goals",
        ),
        (format!(r"\+ (n(X0), {definitions}true)"), "1000 terms"),
    ];
    for (test, expected) in cases {
        assert_rejected(&format!("op(test([{test}]))."), expected);
    }
}
