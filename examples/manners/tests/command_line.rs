//! The `run` and `check` commands of `occurs::cli::main`, on the Miss Manners rule set.

use std::process::Command;

use occurs_tests::{Output, run_command};

const GUESTS_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/guests.lp");

fn run_manners(arguments: &[&str], stdin: &str) -> Output {
    run_command(Command::new(env!("CARGO_BIN_EXE_manners")).args(arguments), stdin)
}

#[test]
fn run_finds_a_valid_seating_by_backtracking() {
    let run = run_manners(&["run", GUESTS_PATH, "--state"], "");
    let seats: Vec<_> = run.stdout.lines().filter(|line| line.starts_with("seated")).collect();
    let expected = [
        "seated(1,3).",
        "seated(2,2).",
        "seated(3,1).",
        "seated(4,4).",
        "seated(5,5).",
        "seated(6,6).",
    ];
    assert_eq!((run.status, seats), (0, expected.to_vec()));
    assert!(run.stderr.ends_with("as no operator can fire\n"), "{}", run.stderr);
}

#[test]
fn trace_of_every_strategy_replays_without_a_failed_firing() {
    for strategy in ["in-order", "recency", "random"] {
        let run = run_manners(
            &["run", GUESTS_PATH, "--strategy", strategy, "--seed", "3", "--budget", "60"],
            "",
        );
        assert!(run.stdout.starts_with("fired(seat_first("), "{}", run.stdout);
        let check = run_manners(&["check", GUESTS_PATH, "-"], &run.stdout);
        assert!(!check.stdout.contains("failed"), "{}", check.stdout);
        assert_eq!(check.status, run.status);
    }
}

#[test]
fn random_strategy_is_determined_by_its_seed() {
    let run_with_seed = |seed| {
        run_manners(&["run", GUESTS_PATH, "--strategy", "random", "--seed", seed], "").stdout
    };
    assert_eq!(run_with_seed("1"), run_with_seed("1"));
    assert!(["2", "3", "4"].iter().any(|seed| run_with_seed(seed) != run_with_seed("1")));
}

#[test]
fn run_reports_the_stop_reason() {
    let run = run_manners(&["run", GUESTS_PATH, "--budget", "2"], "");
    let expected = "err(manners,everyone_seated,2)\ninvalid: stopped after 2 firings, as the firing limit is reached\n";
    assert_eq!((run.status, run.stderr.as_str()), (1, expected));
    assert!(
        run_manners(&["run", GUESTS_PATH, "--until-goal"], "")
            .stderr
            .ends_with("as the goals hold\n")
    );
}

#[test]
fn check_reports_a_firing_whose_precondition_fails() {
    let check = run_manners(&["check", GUESTS_PATH, "-"], "fired(back_up(1,6),1).");
    assert_eq!(check.status, 1);
    assert!(check.stdout.contains(r#"err(back_up,failed,("last(seat)",1))"#), "{}", check.stdout);
}

#[test]
fn check_rejects_input_without_facts() {
    let check = run_manners(&["check", "-"], "% The export failed.");
    check.assert_exit(2, "nothing to check");
}

#[test]
fn run_rejects_input_with_actions() {
    let run = run_manners(&["run", GUESTS_PATH, "-"], "occurs(back_up,1).");
    assert_eq!((run.status, run.stdout.as_str()), (2, ""));
}
