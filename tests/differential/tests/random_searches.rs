//! Compares the two state spaces of search on random models. `cargo xtask differential` runs this with other seeds.

use occurs_differential::search::{SearchCoverage, compare_searches};

include!(concat!(env!("OUT_DIR"), "/models.rs"));

#[test]
fn ground_search_agrees_with_general_search() {
    let mut coverage = SearchCoverage::default();
    compare_models(&mut coverage);
    assert!(
        coverage.state_count > 1_000 && coverage.plan_count > 0 && coverage.breach_count > 0,
        "{coverage:?}"
    );
}
