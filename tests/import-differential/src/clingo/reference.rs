//! Solves all cases in one clingo process.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use super::case::Case;
use super::{Outcome, parse_outcomes};

pub fn solve_cases(cases: &[Case]) -> Result<Vec<Vec<Outcome>>> {
    let programs = cases.iter().flat_map(|case| {
        case.inputs.iter().map(|input| format!("{}{}{input}\0", case.format_prelude(), case.laws))
    });
    let file = NamedTempFile::new()?;
    fs::write(&file, String::from_iter(programs))?;
    let output = Command::new("python3")
        .args(["-c", include_str!("solve.py")])
        .arg(file.path())
        .output()
        .context("cannot start python3")?;
    let diagnostics = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "clingo failed (`pip install clingo`):\n{diagnostics}");
    parse_outcomes(&String::from_utf8(output.stdout)?, cases)
}
