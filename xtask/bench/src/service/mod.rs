//! Benchmarks the features of a long-running service, each against hand-written code or its alternative.

mod ledger;
mod shortest_paths;

use anyhow::Result;

use crate::Bench;

pub fn measure_service(bench: &Bench) -> Result<()> {
    shortest_paths::compare_with_ascent(bench)?;
    ledger::measure_ledger(bench)
}
