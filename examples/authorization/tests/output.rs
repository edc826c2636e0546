//! The output of the example.

use std::process::Command;

use occurs_tests::run_command;

#[test]
fn feed_and_explanations_continue_after_the_restart() {
    let output = run_command(&mut Command::new(env!("CARGO_BIN_EXE_authorization")), "");
    assert_eq!((output.status, output.stdout.as_str()), (0, include_str!("output.txt")));
}
