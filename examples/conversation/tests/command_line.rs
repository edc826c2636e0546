//! The output and the exit status of the `conversation` command.

use std::process::Command;

use occurs_tests::{Output, run_command};

fn run_conversation(arguments: &[&str]) -> Output {
    run_command(Command::new(env!("CARGO_BIN_EXE_conversation")).args(arguments), "")
}

#[test]
fn each_case_yields_its_expected_sequence_and_firing_count() {
    let rows: Vec<_> = include_str!("cases.tsv").lines().skip(1).collect();
    assert_eq!(rows.len(), 30);
    for row in rows {
        let [a, b, first, sequence, firing_count] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("expected 5 columns: {row}")
        };
        let output = run_conversation(&[a, b, "--first", first]);
        let expected = match sequence {
            "-" => (1, format!("no agreement after {firing_count} firings")),
            _ => (0, format!("agreed on {sequence} after {firing_count} firings")),
        };
        assert_eq!((output.status, output.stdout.lines().last().unwrap().to_owned()), expected);
    }
}

#[test]
fn performed_acts_are_printed_as_dialogue() {
    let expected = "a: Next is \"z\".\nb: Yes.\na: So we both have \"z\" at position 1.\nagreed on z after 10 firings\n";
    assert_eq!(
        run_conversation(&["z", "_"]),
        Output { status: 0, stdout: expected.to_owned(), stderr: String::new() }
    );
}

#[test]
fn trace_prints_each_firing_with_its_changes() {
    let stdout = run_conversation(&["c", "c", "--trace"]).stdout;
    assert_eq!(stdout.matches(" fires ").count(), 11);
    let expected = "  a fires goal_confirm_next_subsequence\n    + believe(a, next_letter(";
    assert!(stdout.starts_with(expected), "{stdout}");
}

#[test]
fn deadlock_reports_its_position_and_cause() {
    for (copies, expected) in [
        (["ab_", "a__"], "deadlock at position 3: it is blank in both copies"),
        (["axc", "ayc"], "deadlock at position 2: a has \"x\" there, but b has \"y\""),
    ] {
        let output = run_conversation(&copies);
        assert!(output.status == 1 && output.stdout.contains(expected), "{output:?}");
    }
}

#[test]
fn empty_copies_and_unequal_lengths_are_rejected() {
    run_conversation(&["", ""]).assert_exit(2, "at least one letter");
    run_conversation(&["ab", "a"]).assert_exit(2, "have 2 and 1 positions");
}
