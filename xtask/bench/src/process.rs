//! Measures the wall-clock time and peak memory of child processes.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use wait4::Wait4;

use crate::Bench;
use crate::comparison::{Row, Target};
use crate::measurement::{Detail, Measurement};

/// The lines that a process printed, sorted.
pub type SortedLines = Vec<String>;

/// A program with its arguments, and its name in the result table.
pub struct TimedCommand {
    name: String,
    command: Command,
    stdin_path: Option<PathBuf>,
}

impl TimedCommand {
    /// `program` names an executable in the same directory as the current one.
    pub fn new(
        name: &str,
        program: &str,
        arguments: impl IntoIterator<Item: AsRef<OsStr>>,
    ) -> Result<TimedCommand> {
        let current_executable = std::env::current_exe()?;
        let mut command = Command::new(&current_executable);
        command.arg("--measure").arg(current_executable.with_file_name(program)).args(arguments);
        Ok(TimedCommand { name: name.to_owned(), command, stdin_path: None })
    }

    /// Redirects standard input from `file`.
    pub fn with_stdin(self, file: PathBuf) -> TimedCommand {
        TimedCommand { stdin_path: Some(file), ..self }
    }

    pub fn run(&mut self, bench: &Bench) -> Result<Measurement<SortedLines>> {
        let output_path = bench.directory.join("output.txt");
        self.command.current_dir(&bench.directory).stdout(File::create(&output_path)?);
        if let Some(stdin_path) = &self.stdin_path {
            self.command.stdin(File::open(stdin_path)?);
        }
        let report = String::from_utf8(self.command.output()?.stderr)?;
        let numbers: Vec<u64> = report.split_whitespace().flat_map(str::parse).collect();
        let [nanoseconds, bytes] = numbers[..] else { bail!("{}: {report}", self.name) };
        let lines = read_sorted_lines(&output_path)?;
        Ok(Measurement::new(Duration::from_nanos(nanoseconds), lines)
            .with_detail(Detail::PeakBytes(bytes)))
    }
}

impl Bench {
    /// Times the candidate and the baseline in `commands`, prints their row, and returns their
    /// outputs for the caller to check.
    pub fn compare_commands(
        &self,
        commands: [TimedCommand; 2],
        target: Option<Target>,
    ) -> Result<[SortedLines; 2]> {
        let [mut candidate, mut baseline] = commands;
        let measurements =
            self.measure_fastest(|| Ok([candidate.run(self)?, baseline.run(self)?]))?;
        Row { name: &candidate.name, baseline_name: &baseline.name, target }
            .print(measurements[0].cost, measurements[1].cost);
        Ok(measurements.map(|measurement| measurement.output))
    }
}

pub fn read_sorted_lines(file: &Path) -> Result<SortedLines> {
    let text =
        fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
    let mut lines: SortedLines = text.lines().map(str::to_owned).collect();
    lines.sort();
    Ok(lines)
}

/// Runs `program`, and prints its nanoseconds and peak resident bytes to stderr. A child inherits
/// its parent's peak, so this runs in a separate, small process.
pub fn measure_process(program: &OsStr, arguments: &[OsString]) -> Result<()> {
    let start = Instant::now();
    let child = Command::new(program).args(arguments).stderr(Stdio::null()).spawn();
    let usage = child.with_context(|| format!("cannot start {}", program.display()))?.wait4()?;
    ensure!(
        matches!(usage.status.code(), Some(0 | 1)),
        "{} terminated with {}",
        program.display(),
        usage.status
    );
    eprintln!("{} {}", start.elapsed().as_nanos(), usage.rusage.maxrss);
    Ok(())
}
