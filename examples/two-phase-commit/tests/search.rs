//! The protocol is safe and live, on the state spaces whose sizes are published for it.

use std::process::Command;

use occurs_tests::{Output, run_command};

fn format_facts(manager_count: u8) -> String {
    include_str!("../managers.lp").replace("1..3", &format!("1..{manager_count}"))
}

fn run_on_input(arguments: &[&str], input: &str) -> Output {
    run_command(
        Command::new(env!("CARGO_BIN_EXE_two-phase-commit")).args(arguments).arg("-"),
        input,
    )
}

fn run_search(manager_count: u8, options: &[&str]) -> Output {
    run_on_input(&[&["search"], options].concat(), &format_facts(manager_count))
}

#[test]
fn no_manager_commits_while_another_aborts() {
    run_search(3, &["--for", "violation"])
        .assert_exit(0, "there is no violation; visited all 288 states");
    run_search(5, &["--for", "violation", "--threads", "3"])
        .assert_exit(0, "visited all 8832 states");
}

#[test]
fn every_run_finishes() {
    run_search(5, &["--for", "trap"]).assert_exit(0, "there is no trap");
    run_search(5, &["--for", "livelock"]).assert_exit(0, "there is no livelock");
}

#[test]
fn plan_says_whether_it_is_optimal() {
    for (manager_count, algorithm, note) in
        [(5, "a-star", "its cost is 5, which is optimal"), (30, "greedy", "may not be optimal")]
    {
        let search = run_search(manager_count, &["--algorithm", algorithm]);
        search.assert_exit(0, note);
        run_on_input(&["check"], &(format_facts(manager_count) + &search.stdout))
            .assert_exit(0, "valid");
    }
}

#[test]
fn options_of_another_target_are_rejected() {
    run_search(3, &["--for", "violation", "--algorithm", "greedy"])
        .assert_exit(2, "applies only to `--for goal`");
    run_search(3, &["--for", "livelock", "--fair", "decide"])
        .assert_exit(2, "there is no operator `decide`");
}
