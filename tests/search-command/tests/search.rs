//! The output and the exit status of `search`.

use std::process::Command;

use occurs_tests::{Output, run_command};

const PROGRAM: &str = env!("CARGO_BIN_EXE_search-command");

fn run_on_case(mut command: Command, rule_set: &str, arguments: &str, stdin: &str) -> Output {
    command
        .args(arguments.split(' '))
        .arg(format!("cases/{rule_set}.lp"))
        .env("RULE_SET", rule_set);
    run_command(&mut command, stdin)
}

fn run_search(rule_set: &str, arguments: &str) -> Output {
    run_on_case(Command::new(PROGRAM), rule_set, &format!("search {arguments}"), "")
}

/// Searches for a violation, and returns what `check` prints for the trace.
fn confirm_violation(rule_set: &str, violation: &str) -> String {
    let search = run_search(rule_set, "--for violation");
    search.assert_exit(1, violation);
    run_on_case(Command::new(PROGRAM), rule_set, "check -", &search.stdout).stdout
}

#[test]
fn checks_of_a_firing_without_effect_are_evaluated() {
    assert_eq!(confirm_violation("vault", "leak"), "err(read_secret,leak,(bo,2))\n");
}

#[test]
fn idle_steps_are_taken_where_laws_change_the_state() {
    assert_eq!(confirm_violation("tank", "overflow"), "err(tank,overflow,7)\n");
}

#[test]
fn initial_violation_is_reported_for_every_target() {
    for target in ["goal", "violation", "dead-end"] {
        run_search("frog", &format!("--for {target}")).assert_exit(1, "sunk");
    }
}

#[test]
fn search_stops_at_the_state_limit() {
    run_search("counter", "--max-states 10000")
        .assert_exit(2, "--max-states 10000; reached 10000 states");
}

#[test]
fn dead_end_is_not_claimed_if_an_operator_was_not_tried() {
    run_search("dial", "--for dead-end").assert_exit(2, "could not try turn_to");
}

#[test]
#[cfg(target_os = "linux")]
fn default_memory_limit_fits_in_one_gigabyte() {
    let mut command = Command::new("sh");
    command.args(["-c", r#"ulimit -v 1000000 && exec "$0" "$@""#, PROGRAM]);
    run_on_case(command, "journal", "search --for violation", "")
        .assert_exit(2, "--max-memory 320");
}

#[test]
fn liveness_tells_a_trap_from_a_retry() {
    let run_liveness = |options: &str, facts: &str| {
        run_on_case(Command::new(PROGRAM), "sender", &format!("search {options} -"), facts)
    };
    run_liveness("--for trap", "").assert_exit(0, "there is no trap");
    run_liveness("--for trap", "fragile.").assert_exit(1, "found a trap after 1 firing");
    run_liveness("--for livelock --fair deliver", "").assert_exit(0, "there is no livelock");
    let unfair = run_liveness("--for livelock", "");
    unfair.assert_exit(1, "with a cycle of 2 steps");
    assert_eq!(
        unfair.stdout,
        "% The following steps repeat for ever.\nfired(retry(0),1).\nfired(retry(1),2).\n"
    );
}

#[test]
fn arithmetic_error_is_printed_with_its_trace() {
    let output = run_on_case(
        Command::new(PROGRAM),
        "sender",
        "search --for violation -",
        "attempt_limit(255).",
    );
    output.assert_exit(2, "the printed trace leads to this error");
    assert_eq!(output.stdout.lines().last(), Some("fired(extend(255),1)."));
}
