//! Benchmarks parsing one large plan in each input format against the format with one fact per line.

use std::fs;

use anyhow::Result;

use crate::Bench;
use crate::checker::build_checker_command;
use crate::comparison::Row;
use crate::process::TimedCommand;
use crate::warehouse::Warehouse;

/// Converts a plan with one fact per line to another format.
type Converter = fn(&str) -> String;

const BASELINE_NAME: &str = "One fact on a line";
const FORMATS: [(&str, Converter); 5] = [
    ("1M actions as clingo prints them", to_clingo_text),
    ("1M actions as clingo's JSON", to_clingo_json),
    ("1M actions with CRLF", |plan| plan.replace('\n', "\r\n")),
    ("1M actions, spaced out", |plan| {
        plan.replace(',', ", ").replace('(', "( ").replace(')', " )")
    }),
    ("1M actions with comments and a header", add_comments),
];

pub fn measure_input_formats(bench: &Bench) -> Result<()> {
    let files = Warehouse::STANDARD.write_files(&bench.directory, "m", bench.seed)?;
    let plan_path = bench.directory.join(&files[1]);
    let plan = fs::read_to_string(&plan_path)?;
    let build_command = |name, plan_file: &str| {
        build_checker_command(name, "m", &[files[0].clone(), plan_file.to_owned()], &[])
    };
    let mut baseline_command = build_checker_command(BASELINE_NAME, "m", &files, &[])?;
    let mut compare = |name, mut command: TimedCommand| {
        let row = Row { name, baseline_name: BASELINE_NAME, target: None };
        bench.compare(row, || command.run(bench), || baseline_command.run(bench)).map(drop)
    };
    for (name, convert) in FORMATS {
        fs::write(bench.directory.join("converted.lp"), convert(&plan))?;
        compare(name, build_command(name, "converted.lp")?)?;
    }
    let name = "1M actions on standard input";
    compare(name, build_command(name, "-")?.with_stdin(plan_path))
}

fn split_atoms(plan: &str) -> Vec<&str> {
    plan.lines().map(|fact| fact.trim_end_matches('.')).collect()
}

fn to_clingo_text(plan: &str) -> String {
    let header = "clingo version 5.8.0\nReading from encoding.lp ...\nSolving...\nAnswer: 1";
    format!("{header}\n{}\nSATISFIABLE\n\nModels       : 1+\n", split_atoms(plan).join(" "))
}

fn to_clingo_json(plan: &str) -> String {
    let call =
        format!(r#"{{"Witnesses": [{{"Value": ["{}"]}}]}}"#, split_atoms(plan).join(r#"", ""#));
    format!(r#"{{"Solver": "clingo version 5.8.0", "Call": [{call}], "Result": "SATISFIABLE"}}"#)
}

fn add_comments(plan: &str) -> String {
    let facts: Vec<_> = plan.lines().collect();
    let chunks: Vec<_> = facts.chunks(10).map(|chunk| chunk.join("\n")).collect();
    format!("%* A plan *%\n#program base.\n{}\n", chunks.join("\n\n% The next ten actions\n"))
}
