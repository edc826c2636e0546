//! Compares the back ends on random rule sets. `cargo xtask differential` runs this with other seeds.

use occurs_differential::{BackendSet, Coverage, InputDomain};

include!(concat!(env!("OUT_DIR"), "/sets.rs"));

const FEATURES: [&str; 11] = [
    "selfjoin",
    "repeated",
    "constant",
    "negation",
    "aggregate",
    "recursion",
    "next",
    "both",
    "lattice",
    "disjunction",
    "total",
];

#[test]
fn back_ends_agree_on_random_rule_sets() {
    let values = [
        "0",
        "1",
        "2",
        "0",
        "1",
        "2",
        "leaf(0)",
        "leaf(1)",
        "pair(leaf(1),leaf(2))",
        "some(cell(1,0))",
        "some(cell(2,1))",
        "none",
    ];
    let domain = InputDomain {
        values: values.map(String::from).into(),
        read_only_suffix: Some("_0"),
        ..InputDomain::default()
    };
    let mut coverage = Coverage::default();
    build_backend_sets()
        .iter_mut()
        .for_each(|backends| backends.assert_equivalent(&domain, 12, 40, &mut coverage));

    for feature in FEATURES {
        for (counts, operation) in
            [(&coverage.insertion_counts, "insertion"), (&coverage.deletion_counts, "deletion")]
        {
            assert!(
                counts.keys().any(|name| name.starts_with(feature)),
                "no {operation} in a `{feature}` relation: {coverage:?}"
            );
        }
    }
    assert!(
        coverage.violation_count > 0 && coverage.firing_count > 0 && coverage.undo_count > 0,
        "{coverage:?}"
    );
}
