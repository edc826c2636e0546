use occurs_import_differential::{Options, clingo::compare_with_clingo};

#[test]
#[ignore = "needs clingo: pip install clingo"]
fn random_laws_agree_with_clingo() -> anyhow::Result<()> {
    compare_with_clingo(&Options { case_count: 48.try_into()?, seed: 0 })
}
