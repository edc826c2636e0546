//! Benchmarks one `asprilo-check` process for many small plans against one process per plan.

use std::time::Duration;

use anyhow::Result;

use crate::Bench;
use crate::checker::build_checker_command;
use crate::comparison::Row;
use crate::measurement::Measurement;
use crate::process::{SortedLines, TimedCommand};
use crate::warehouse::Warehouse;

const PLAN_COUNT: u64 = 200;
/// The JSON line of a plan is the same in a batch as in a single check.
const JSON_OPTIONS: [&str; 2] = ["--format", "json"];

pub fn measure_batch(bench: &Bench) -> Result<()> {
    let row =
        Row { name: "A batch of 200 small plans", baseline_name: "One process each", target: None };
    let write_pair = |index: u64| {
        let seed = bench.seed.wrapping_add(index);
        Warehouse::TINY.write_files(&bench.directory, &format!("batch-{index}"), seed)
    };
    let pairs = (0..PLAN_COUNT).map(write_pair).collect::<Result<Vec<_>, _>>()?;
    let options = ["--domain", "m"].into_iter().chain(JSON_OPTIONS).chain(["--pairs"]);
    let files = pairs.iter().flatten().map(String::as_str);
    let mut batch = TimedCommand::new(row.name, "asprilo-check", options.chain(files))?;
    bench.compare(row, || batch.run(bench), || run_separately(bench, &pairs)).map(drop)
}

fn run_separately(bench: &Bench, pairs: &[[String; 2]]) -> Result<Measurement<SortedLines>> {
    let (mut time, mut lines) = (Duration::ZERO, SortedLines::new());
    for pair in pairs {
        let measurement = build_checker_command(&pair[1], "m", pair, &JSON_OPTIONS)?.run(bench)?;
        time += measurement.cost.time;
        lines.extend(measurement.output);
    }
    lines.sort();
    Ok(Measurement::new(time, lines))
}
