//! Compares the facts that random Prolog operators add with SWI-Prolog's solutions.

mod goal;
mod term;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use occurs_compiler::{Emit, Settings, generate};
use tempfile::TempDir;

use self::term::Generator;
use crate::{Options, ScratchCrate};

/// The number of operators in one rule set.
const BATCH_SIZE: usize = 200;
const MIN_ACCEPTED_PERCENT: usize = 40;
/// Below this many cases, the share of accepted ones is too random to check.
const MIN_SAMPLE_SIZE: usize = 30;

const SHARED_FILES: [(&str, &str); 3] = [
    ("declarations.rules", include_str!("declarations.rules")),
    ("facts.lp", include_str!("facts.lp")),
    ("oracle.pl", include_str!("oracle.pl")),
];

struct Case {
    index: usize,
    seed: u64,
    operator: String,
}

/// The facts that an operator adds, and the markers that `oracle.pl` describes.
type Outcome = BTreeSet<String>;

/// Fails if an accepted operator differs from SWI-Prolog, or if too few are accepted.
pub fn compare_with_swi_prolog(options: &Options) -> Result<()> {
    let (directory, scratch) = (TempDir::new()?, ScratchCrate::new("prolog-cases")?);
    for (name, contents) in SHARED_FILES {
        fs::write(directory.path().join(name), contents)?;
        scratch.write_file(name, contents)?;
    }
    scratch.write_file("src/main.rs", include_str!("runner.rs.in"))?;
    let cases = generate_accepted_cases(options, directory.path())?;
    let expected = run_swi_prolog(&cases, directory.path())?;
    let mut difference_count = 0;
    for (batch, expected) in cases.chunks(BATCH_SIZE).zip(expected.chunks(BATCH_SIZE)) {
        difference_count += report_differences(batch, expected, &run_imported(batch, &scratch)?);
    }
    let (case_count, accepted_count) = (options.case_count.get(), cases.len());
    let firing_count = expected
        .iter()
        .filter(|outcome| outcome.iter().any(|item| item.contains("result")))
        .count();
    println!(
        "{case_count} cases: {accepted_count} accepted, of which {firing_count} fire; {} rejected; {difference_count} differences",
        case_count - accepted_count
    );
    ensure!(difference_count == 0, "{difference_count} cases differ from SWI-Prolog");
    ensure!(
        case_count < MIN_SAMPLE_SIZE || accepted_count * 100 >= case_count * MIN_ACCEPTED_PERCENT,
        "fewer than {MIN_ACCEPTED_PERCENT}% of the cases are accepted"
    );
    Ok(())
}

fn generate_accepted_cases(options: &Options, directory: &Path) -> Result<Vec<Case>> {
    let (mut cases, mut settings) = (Vec::new(), Settings::default());
    settings.emit = Emit::Nothing;
    for (index, seed) in options.generate_seeds().enumerate() {
        let operator = Generator::new(seed).generate_operator(index);
        let path = directory.join(format!("{index}.pl"));
        fs::write(&path, &operator)?;
        if generate(&[directory.join("declarations.rules"), path], &settings).is_ok() {
            cases.push(Case { index, seed, operator });
        }
    }
    Ok(cases)
}

fn run_swi_prolog(cases: &[Case], directory: &Path) -> Result<Vec<Outcome>> {
    let mut command = Command::new("swipl");
    command.current_dir(directory).stdin(Stdio::null()).args(["oracle.pl", "--", "facts.lp"]);
    command.args(cases.iter().map(|case| format!("{}.pl", case.index)));
    collect_outcomes(command, cases.len()).context("cannot run `swipl`; install swi-prolog-nox")
}

fn run_imported(cases: &[Case], scratch: &ScratchCrate) -> Result<Vec<Outcome>> {
    let operators: String = cases.iter().map(|case| case.operator.as_str()).collect();
    scratch.write_file("operators.pl", &operators)?;
    let mut command = scratch.build_executable()?;
    command.args(cases.iter().map(|case| case.index.to_string()));
    collect_outcomes(command, cases.len())
}

fn collect_outcomes(mut command: Command, case_count: usize) -> Result<Vec<Outcome>> {
    let output = command.output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let parse_line = |line: &str| line.split_whitespace().map(str::to_owned).collect();
    let outcomes: Vec<_> = str::from_utf8(&output.stdout)?.lines().map(parse_line).collect();
    ensure!(outcomes.len() == case_count, "expected {case_count} lines, found {}", outcomes.len());
    Ok(outcomes)
}

fn report_differences(cases: &[Case], expected: &[Outcome], actual: &[Outcome]) -> usize {
    let outcomes = cases.iter().zip(expected.iter().zip(actual));
    let differences = outcomes.filter(|(_, (expected, actual))| !is_equivalent(expected, actual));
    differences
        .inspect(|(Case { seed, operator, .. }, (expected, actual))| {
            println!("seed {seed}: {operator}  SWI-Prolog: {expected:?}\n  imported: {actual:?}");
        })
        .count()
}

/// A match for which SWI-Prolog raises an exception must be an error or not fire. A fact that
/// overflows must be an error.
fn is_equivalent(expected: &Outcome, actual: &Outcome) -> bool {
    if actual.contains("error") {
        return expected.contains("error") || expected.contains("overflow");
    }
    expected.iter().filter(|item| *item != "error").eq(actual)
}
