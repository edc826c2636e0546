//! `differential`: runs the differential test of the back ends on every example, and on further seeds in batches.

use anyhow::Result;

use crate::cargo::create_cargo_command;

/// Large enough for a batch to cover every language feature, and small enough for one rustc process.
const BATCH_SIZE: u64 = 24;

#[derive(clap::Args)]
pub struct Options {
    /// The number of rule sets, rounded up to whole batches
    #[arg(long, default_value_t = 2000)]
    sets: u64,
    /// The seed of the first rule set. `cargo test` covers the seeds below the default
    #[arg(long, default_value_t = 10)]
    seed: u64,
}

pub fn compare_backends(&Options { sets, seed }: &Options) -> Result<bool> {
    let mut examples = create_cargo_command();
    examples.args([
        "test",
        "--quiet",
        "-p",
        "occurs-differential",
        "--features=all-domains",
        "--test=examples",
    ]);
    if !examples.status()?.success() {
        return Ok(false);
    }
    for first_seed in (seed..seed.saturating_add(sets)).step_by(BATCH_SIZE as usize) {
        let mut command = create_cargo_command();
        command.args(["test", "--quiet", "-p", "occurs-differential"]);
        command.args(
            ["random_rule_sets", "random_formulas", "random_searches"]
                .map(|name| format!("--test={name}")),
        );
        command.envs(
            ["OCCURS_FORMULA_SETS", "OCCURS_SEARCH_MODELS"]
                .map(|name| (name, BATCH_SIZE.to_string())),
        );
        command
            .env("OCCURS_FIRST_SEED", first_seed.to_string())
            .env("OCCURS_RULE_SETS", BATCH_SIZE.to_string())
            .env("OCCURS_REFERENCE_SETS", BATCH_SIZE.to_string());
        if !command.status()?.success() {
            eprintln!(
                "error: to reproduce this failure, run `cargo xtask differential --seed {first_seed} --sets 1`"
            );
            return Ok(false);
        }
        println!(
            "the back ends agree on the rule sets {first_seed} to {}",
            first_seed + BATCH_SIZE - 1
        );
    }
    Ok(true)
}
