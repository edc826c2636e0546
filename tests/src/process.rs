//! Runs a program under test, and captures its output.

use std::io::{ErrorKind, Write};
use std::process::{Command, Stdio};

/// The exit status and the output of a finished process.
#[derive(Debug, PartialEq, Eq)]
pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// Asserts that the exit status is `expected_status` and that stderr contains `expected_message`.
    #[track_caller]
    pub fn assert_exit(&self, expected_status: i32, expected_message: &str) {
        assert!(
            self.status == expected_status && self.stderr.contains(expected_message),
            "expected status {expected_status} and {expected_message:?} on stderr: {self:#?}"
        );
    }
}

/// Runs `command` to completion with `stdin` as its standard input, which it need not read.
///
/// # Panics
///
/// If the process cannot start, is killed by a signal, or prints invalid UTF-8.
#[track_caller]
pub fn run_command(command: &mut Command, stdin: &str) -> Output {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    if let Err(error) = child.stdin.take().unwrap().write_all(stdin.as_bytes()) {
        assert_eq!(error.kind(), ErrorKind::BrokenPipe, "cannot write to {command:?}: {error}");
    }
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let Some(status) = output.status.code() else {
        panic!("{command:?} terminated with {}: {stderr}", output.status)
    };
    Output { status, stdout, stderr }
}
