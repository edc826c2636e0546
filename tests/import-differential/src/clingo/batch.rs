//! Compiles several cases into one rule set, and runs it on their inputs.

use std::fs;

use anyhow::{Result, anyhow, ensure};
use occurs_compiler::{Emit, Errors, Generated, Settings, generate};
use tempfile::TempDir;

use super::case::{Case, SHARED_DECLARATIONS};
use super::{Outcome, parse_outcomes};
use crate::ScratchCrate;

/// Returns the first error of the compiler for `case`, without the names in it.
pub fn find_rejection(case: &Case) -> Result<Option<String>> {
    let Err(Errors(messages)) = compile_cases(std::slice::from_ref(case), Emit::Nothing)? else {
        return Ok(None);
    };
    let mut first_lines = messages.iter().filter_map(|message| message.lines().next());
    let error = first_lines.find_map(|line| line.strip_prefix("error: ")).unwrap_or_default();
    let anonymize = |part: &'_ str| {
        let is_name = part.starts_with(char::is_uppercase) || part.contains(&case.seed.to_string());
        if is_name { "_".to_owned() } else { part.to_owned() }
    };
    Ok(Some(error.split('`').map(anonymize).collect::<Vec<_>>().join("`")))
}

/// `cases` are accepted, and have the same prelude.
pub fn run_batch(scratch: &ScratchCrate, cases: &[Case]) -> Result<Vec<Vec<Outcome>>> {
    let generated = compile_cases(cases, Emit::Rust)?
        .map_err(|errors| anyhow!("cases that compile alone do not compile together:\n{errors}"))?;
    let inputs = cases.iter().flat_map(|case| &case.inputs).map(|input| format!("{input}\0"));
    scratch.write_file("inputs", &String::from_iter(inputs))?;
    scratch.write_file("src/rules.rs", &generated.text)?;
    scratch.write_file("src/main.rs", include_str!("main.rs.in"))?;
    let output = scratch.build_executable()?.output()?;
    ensure!(
        output.status.success(),
        "a batch failed:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    parse_outcomes(&String::from_utf8(output.stdout)?, cases)
}

fn compile_cases(cases: &[Case], emit: Emit) -> Result<Result<Generated, Errors>> {
    let directory = TempDir::new()?;
    let files = ["declarations.rules", "laws.lp"].map(|name| directory.path().join(name));
    let declarations: String = cases.iter().map(|case| case.declarations.as_str()).collect();
    let laws: String = cases.iter().map(|case| case.laws.as_str()).collect();
    fs::write(&files[0], format!("{SHARED_DECLARATIONS}{declarations}"))?;
    fs::write(&files[1], cases[0].format_prelude() + &laws)?;
    let mut settings = Settings::default();
    (settings.emit, settings.root) = (emit, directory.path().to_owned());
    Ok(generate(&files, &settings))
}
