//! A sample of the comparison with SWI-Prolog, for CI.

use occurs_import_differential::Options;
use occurs_import_differential::prolog::compare_with_swi_prolog;

#[test]
#[ignore = "needs swipl"]
fn random_operators_agree_with_swi_prolog() -> anyhow::Result<()> {
    compare_with_swi_prolog(&Options { case_count: 60.try_into()?, seed: 0 })
}
