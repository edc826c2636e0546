//! Snapshot tests of each compile error and warning. `TRYBUILD=overwrite` updates the snapshots.

#[test]
fn diagnostics_match_their_snapshots() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
