//! Compares random clingo laws, as the importer translates them, with clingo itself.

mod batch;
mod body;
mod case;
mod reference;
mod term;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};

use self::case::{Case, Feature};
use crate::{Options, ScratchCrate};

/// The number of cases in one rule set.
const BATCH_SIZE: usize = 50;

/// An importer that rejects everything has no differences, so fewer accepted cases are a failure.
const MIN_ACCEPTED_PERCENT: usize = 70;

/// The `err` atoms for one input, or the message of an error.
type Outcome = Result<BTreeSet<String>, String>;

/// Prints every difference and the counts. Fails if there is a difference or too few cases count.
pub fn compare_with_clingo(options: &Options) -> Result<()> {
    let (mut accepted, mut rejections) = (Vec::new(), BTreeMap::<String, usize>::new());
    for case in options.generate_seeds().map(Case::generate) {
        match batch::find_rejection(&case)? {
            Some(message) => *rejections.entry(message).or_default() += 1,
            None => accepted.push(case),
        }
    }
    accepted.sort_by_key(|case| case.has_general_frame_rule);
    let expected = reference::solve_cases(&accepted)?;
    let scratch = ScratchCrate::new(&format!("clingo-cases-{}", options.seed))?;
    let (mut expected_outcomes, mut difference_count) = (expected.iter(), 0);
    let groups = accepted.chunk_by(|a, b| a.has_general_frame_rule == b.has_general_frame_rule);
    for cases in groups.flat_map(|group| group.chunks(BATCH_SIZE)) {
        let actual = batch::run_batch(&scratch, cases)?;
        for ((case, actual), expected) in cases.iter().zip(actual).zip(&mut expected_outcomes) {
            difference_count += usize::from(report_difference(case, expected, &actual));
        }
        eprintln!("{} cases remain", expected_outcomes.len());
    }
    let case_count = options.case_count.get();
    print_counts(&accepted, &expected, &rejections);
    println!(
        "{case_count} cases: {} accepted, {} rejected, {difference_count} different",
        accepted.len(),
        case_count - accepted.len()
    );
    ensure!(difference_count == 0, "{difference_count} cases differ from clingo");
    ensure!(
        100 * accepted.len() >= MIN_ACCEPTED_PERCENT * case_count,
        "fewer than {MIN_ACCEPTED_PERCENT}% of the cases were accepted"
    );
    Ok(())
}

/// Prints the first input of `case` whose outcomes differ, and returns whether there is one.
fn report_difference(case: &Case, expected: &[Outcome], actual: &[Outcome]) -> bool {
    let mut outcomes = case.inputs.iter().zip(expected.iter().zip(actual));
    let Some((input, (expected, actual))) = outcomes.find(|(_, (a, b))| a != b) else {
        return false;
    };
    println!("seed {}:\n{}{}{input}", case.seed, case.format_prelude(), case.laws);
    println!("clingo: {expected:?}\noccurs: {actual:?}\n");
    true
}

fn print_counts(
    accepted: &[Case],
    expected: &[Vec<Outcome>],
    rejections: &BTreeMap<String, usize>,
) {
    for (message, count) in rejections {
        println!("{count:>6} rejected: {message}");
    }
    let mut feature_counts = BTreeMap::<Feature, usize>::new();
    for feature in accepted.iter().flat_map(|case| &case.features) {
        *feature_counts.entry(*feature).or_default() += 1;
    }
    for (feature, count) in feature_counts {
        println!("{count:>6} accepted with {feature:?}");
    }
    let has_atoms = |outcomes: &&Vec<Outcome>| outcomes.iter().flatten().any(|set| !set.is_empty());
    println!("{:>6} accepted with an `err` atom", expected.iter().filter(has_atoms).count());
}

/// Parses a line of output for each input of `cases`: `ok` and the atoms, or `error` and a message,
/// separated by tabs. Keeps the atoms in the group of the case.
fn parse_outcomes(output: &str, cases: &[Case]) -> Result<Vec<Vec<Outcome>>> {
    let input_count: usize = cases.iter().map(|case| case.inputs.len()).sum();
    ensure!(
        output.lines().count() == input_count,
        "expected {input_count} lines, found:\n{output}"
    );
    let mut lines = output.lines();
    let parse_case = |case: &Case| {
        let prefix = format!("err(case{},", case.seed);
        lines.by_ref().take(case.inputs.len()).map(|line| parse_outcome(line, &prefix)).collect()
    };
    Ok(cases.iter().map(parse_case).collect())
}

fn parse_outcome(line: &str, prefix: &str) -> Outcome {
    let fields = line.strip_prefix("ok").ok_or(line)?.split('\t');
    let mut atoms = BTreeSet::new();
    for atom in fields.filter(|atom| atom.starts_with(prefix)) {
        if !atoms.insert(atom.to_owned()) {
            return Err(format!("{atom} is printed twice"));
        }
    }
    Ok(atoms)
}
