//! Small laws whose `expected.txt` is the result of clingo 5.8.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use occurs::{Input, Options, ReadError, RuleSet, Source};
use occurs_compiler::{Settings, generate};

occurs::rules! { mod action_order; include "clingo_laws/action-order/declarations.rules"; include "clingo_laws/action-order/law.lp"; }
occurs::rules! { mod aggregate_order; include "clingo_laws/declarations.rules"; include "clingo_laws/aggregate-order/law.lp"; }
occurs::rules! { mod arithmetic_on_symbol; include "clingo_laws/declarations.rules"; include "clingo_laws/arithmetic-on-symbol/law.lp"; }
occurs::rules! { mod bits; include "clingo_laws/declarations.rules"; include "clingo_laws/bits/law.lp"; }
occurs::rules! { mod chain; include "clingo_laws/declarations.rules"; include "clingo_laws/chain/law.lp"; }
occurs::rules! { mod const_default; include "clingo_laws/declarations.rules"; include "clingo_laws/const-default/law.lp"; }
occurs::rules! { mod const_override_in_facts; include "clingo_laws/declarations.rules"; include "clingo_laws/const-override-in-facts/law.lp"; }
occurs::rules! { mod empty_tuple; include "clingo_laws/declarations.rules"; include "clingo_laws/empty-tuple/law.lp"; }
occurs::rules! { mod facts_for_derived_predicate; include "clingo_laws/declarations.rules"; include "clingo_laws/facts-for-derived-predicate/law.lp"; }
occurs::rules! { mod false_literal; include "clingo_laws/declarations.rules"; include "clingo_laws/false/law.lp"; }
occurs::rules! { mod forall_interval; include "clingo_laws/declarations.rules"; include "clingo_laws/forall-interval/law.lp"; }
occurs::rules! { mod max_id; include "clingo_laws/declarations.rules"; include "clingo_laws/max-id/law.lp"; }
occurs::rules! { mod min_symbol; include "clingo_laws/declarations.rules"; include "clingo_laws/min-symbol/law.lp"; }
occurs::rules! { mod mixed_order; include "clingo_laws/declarations.rules"; include "clingo_laws/mixed-order/law.lp"; }
occurs::rules! { #[allow(never_matches)] mod no_frame; include "clingo_laws/declarations.rules"; include "clingo_laws/no-frame/law.lp"; }
occurs::rules! { mod power; include "clingo_laws/declarations.rules"; include "clingo_laws/power/law.lp"; }
occurs::rules! { #[allow(never_matches)] mod program_base2; include "clingo_laws/declarations.rules"; include "clingo_laws/program-base2/law.lp"; }
occurs::rules! { mod set_of_comparisons; include "clingo_laws/declarations.rules"; include "clingo_laws/set-of-comparisons/law.lp"; }
occurs::rules! { mod set_two_steps; include "clingo_laws/declarations.rules"; include "clingo_laws/set-two-steps/law.lp"; }
occurs::rules! { mod string_order; include "clingo_laws/declarations.rules"; include "clingo_laws/string-order/law.lp"; }
occurs::rules! { mod sumplus; include "clingo_laws/declarations.rules"; include "clingo_laws/sumplus/law.lp"; }
occurs::rules! { mod sup; include "clingo_laws/declarations.rules"; include "clingo_laws/sup/law.lp"; }

occurs::rules! { mod edge_cases; include "clingo_laws/declarations.rules"; include "clingo_laws/edge_cases.lp"; }

fn get_path(relative_path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/imports/clingo_laws").join(relative_path)
}

fn read_file(case: &str, name: &str) -> String {
    fs::read_to_string(get_path(case).join(name)).unwrap()
}

fn check_facts<R: RuleSet>(facts: &str) -> Result<Vec<String>, ReadError> {
    let input = Input::<R>::read(&[Source::new("facts.lp", facts)])?;
    let report = input.world(Options::default()).unwrap().follow(&input.plan).unwrap();
    Ok(report.atoms().sorted().collect())
}

fn assert_expected_atoms<R: RuleSet>(case: &str) {
    let expected = read_file(case, "expected.txt");
    let actual = check_facts::<R>(&read_file(case, "facts.lp")).unwrap();
    assert_eq!(actual, expected.lines().sorted().collect_vec(), "{case}");
}

fn assert_rejected_input<R: RuleSet>(facts: &str, expected: &str) {
    let message = check_facts::<R>(facts).unwrap_err().to_string();
    assert!(message.contains(expected) && message.contains("facts.lp:"), "{facts}: {message}");
}

#[test]
fn accepted_laws_give_the_atoms_of_clingo() {
    assert_expected_atoms::<action_order::Rules>("action-order");
    assert_expected_atoms::<aggregate_order::Rules>("aggregate-order");
    assert_expected_atoms::<arithmetic_on_symbol::Rules>("arithmetic-on-symbol");
    assert_expected_atoms::<bits::Rules>("bits");
    assert_expected_atoms::<chain::Rules>("chain");
    assert_expected_atoms::<const_default::Rules>("const-default");
    assert_expected_atoms::<empty_tuple::Rules>("empty-tuple");
    assert_expected_atoms::<false_literal::Rules>("false");
    assert_expected_atoms::<forall_interval::Rules>("forall-interval");
    assert_expected_atoms::<max_id::Rules>("max-id");
    assert_expected_atoms::<min_symbol::Rules>("min-symbol");
    assert_expected_atoms::<mixed_order::Rules>("mixed-order");
    assert_expected_atoms::<no_frame::Rules>("no-frame");
    assert_expected_atoms::<power::Rules>("power");
    assert_expected_atoms::<program_base2::Rules>("program-base2");
    assert_expected_atoms::<set_of_comparisons::Rules>("set-of-comparisons");
    assert_expected_atoms::<set_two_steps::Rules>("set-two-steps");
    assert_expected_atoms::<string_order::Rules>("string-order");
    assert_expected_atoms::<sumplus::Rules>("sumplus");
    assert_expected_atoms::<sup::Rules>("sup");
}

#[test]
fn a_horizon_with_a_minimum_is_rejected() {
    let files = ["declarations.rules", "horizon/law.lp"].map(get_path);
    let errors = generate(&files, &Settings::default()).unwrap_err().to_string();
    assert!(errors.contains("only the usual definition of `horizon`"), "{errors}");
}

#[test]
fn facts_that_would_change_the_laws_are_rejected() {
    let facts = read_file("const-override-in-facts", "facts.lp");
    assert_rejected_input::<const_override_in_facts::Rules>(
        &facts,
        "`#const limit` changes a term of the imported laws",
    );
    let facts = read_file("facts-for-derived-predicate", "facts.lp");
    assert_rejected_input::<facts_for_derived_predicate::Rules>(
        &facts,
        "read or derive `exempt(_)`",
    );
    for (facts, expected) in [
        ("n(1). #const limit = 1.", "`#const limit` changes"),
        ("n(1). #const zed = 1.", "`#const zed` changes"),
        ("n(1). p(\"a\").", "cannot tell the string"),
        ("n(1). occurs(go(1),0).", "an action at step 0"),
        ("n(1). holds(f(1),0).", "read or derive `holds(_,_)`"),
        ("n(1). time(1..9).", "read or derive `time(_)`"),
        ("n(1). init(g(1)).", "read or derive `init(_)`"),
        ("n(1). holds(f(X),0) :- n(X).", "could derive `holds`"),
    ] {
        assert_rejected_input::<edge_cases::Rules>(facts, expected);
    }
}

#[test]
fn edge_cases_give_the_atoms_of_clingo() {
    let facts = "#const other = 0. n(other; limit). p(2). init(f(1)). occurs(go(1),1).";
    let expected = [
        "err(division,defined,2)",
        "err(empty,minimum,#sup)",
        "err(initial,added,1)",
        "err(initial,added,7)",
        "err(initial,given,f(1))",
        "err(repeated,once,0)",
        "err(repeated,once,2)",
    ];
    assert_eq!(check_facts::<edge_cases::Rules>(facts).unwrap(), expected);
}
