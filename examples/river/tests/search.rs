//! The `search` command on the river puzzle. Each trace that it prints is replayed with `check`.

use std::process::Command;

use occurs_tests::{Output, run_command};

/// Runs the program on `farm.lp` and, unless it is empty, on `stdin`.
fn run_river(arguments: &[&str], stdin: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_river"));
    command.args(arguments).arg(concat!(env!("CARGO_MANIFEST_DIR"), "/farm.lp"));
    run_command(command.args((!stdin.is_empty()).then_some("-")), stdin)
}

#[test]
fn shortest_plan_has_seven_crossings() {
    let search = run_river(&["search"], "");
    assert_eq!((search.status, search.stdout.lines().count()), (0, 7), "{search:?}");
    assert_eq!(run_river(&["check"], &search.stdout).status, 0);
}

#[test]
fn shortest_counterexample_is_explained() {
    let search = run_river(&["search", "--for", "violation"], "");
    search.assert_exit(1, "goat");
    assert!(search.stderr.starts_with("violation: "), "{search:?}");
    assert_eq!(search.stdout, "fired(row_alone(near,far),1).\n");
    let check = run_river(&["check", "--explain"], &search.stdout);
    let expected = "step 1: the goat is left alone with the cabbage\n";
    assert!(check.stdout.starts_with(expected), "{check:?}");
}

#[test]
fn search_reports_whether_it_was_exhaustive() {
    let summary = "search: there is no dead end; visited all 10 states, with 0 dead ends\n";
    assert_eq!(
        run_river(&["search", "--for", "dead-end"], ""),
        Output { status: 0, stdout: String::new(), stderr: summary.to_owned() }
    );
    for limit in ["--max-depth=6", "--max-states=5"] {
        run_river(&["search", limit], "").assert_exit(2, "not exhaustively\n");
    }
    run_river(&["search"], "eats(cabbage, wolf).")
        .assert_exit(1, "there is no plan; visited all 1 state, with 1 dead end");
}
