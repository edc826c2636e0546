//! Runs Python, through whose packages the benchmarks call CLIPS and clingo.

use std::process::Command;

pub fn create_command() -> Command {
    Command::new("python3")
}

pub fn has_module(name: &str) -> bool {
    let import = create_command().args(["-c", &format!("import {name}")]).output();
    import.is_ok_and(|output| output.status.success())
}
