//! Runs the `asprilo-check` executable.

use std::path::Path;
use std::process::Command;

use occurs_tests::{Output, run_command};

pub fn build_command(working_directory: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_asprilo-check"));
    command.current_dir(working_directory).args(arguments).env_remove("CLICOLOR_FORCE");
    command
}

pub fn run_checker(working_directory: &Path, arguments: &[&str], stdin: &str) -> Output {
    run_command(&mut build_command(working_directory, arguments), stdin)
}
