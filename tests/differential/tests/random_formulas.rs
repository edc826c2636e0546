//! Compares random temporal rules with their definitions. `cargo xtask differential` runs this with other seeds.

use occurs_differential::temporal::{
    VerdictCounts, assert_matches_definitions, explain_and_reload,
};

include!(concat!(env!("OUT_DIR"), "/formulas.rs"));

#[test]
fn temporal_rules_agree_with_their_definitions() {
    let mut counts = VerdictCounts::default();
    compare_formula_sets(&mut counts);
    assert!(
        counts.violated * 20 > counts.satisfied && counts.satisfied * 20 > counts.violated,
        "{counts:?}"
    );
}
