//! Writes one row for each plan, as an aligned table or as CSV.

use std::io::{self, Write};
use std::iter;

use crate::cli::commands::job::Job;
use crate::cli::output::console::sanitize_text;

pub(crate) fn write_aligned(
    out: &mut dyn Write,
    jobs: &[Job],
    measures: &[&str],
) -> io::Result<()> {
    let mut table = tabwriter::TabWriter::new(Vec::new());
    for row in build_rows(jobs, measures) {
        writeln!(
            table,
            "{}",
            row.iter().map(|cell| sanitize_text(cell)).collect::<Vec<_>>().join("\t")
        )?;
    }
    let text: Vec<u8> = table.into_inner().map_err(io::Error::other)?;
    text.split_inclusive(|byte| *byte == b'\n').try_for_each(|line| {
        out.write_all(line.trim_ascii_end())?;
        writeln!(out)
    })
}

pub(crate) fn write_csv(out: &mut dyn Write, jobs: &[Job], measures: &[&str]) -> io::Result<()> {
    let measures: Vec<_> = measures.iter().map(|name| name.replace(' ', "_")).collect();
    let mut table = csv::Writer::from_writer(Vec::new());
    let warning_cells = iter::once("warnings".to_owned()).chain(jobs.iter().map(join_warnings));
    for (row, warnings) in build_rows(jobs, &measures).into_iter().zip(warning_cells) {
        table.write_record(row.into_iter().chain([warnings]).map(escape_formula))?;
    }
    out.write_all(&table.into_inner().map_err(|error| error.into_error())?)
}

fn join_warnings(job: &Job) -> String {
    job.result.as_ref().map_or(String::new(), |output| output.summary.warnings.join(" | "))
}

/// Prefixes `'` to a cell that a spreadsheet would evaluate as a formula.
fn escape_formula(cell: String) -> String {
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
}

fn build_rows(jobs: &[Job], measures: &[impl AsRef<str>]) -> Vec<Vec<String>> {
    let names = ["instance", "plan", "verdict", "errors", "makespan"].into_iter();
    let names = names.chain(measures.iter().map(AsRef::as_ref)).chain(["checks", "notes"]);
    let header = names.map(str::to_owned).collect();
    [header].into_iter().chain(jobs.iter().map(|job| build_row(job, measures.len()))).collect()
}

fn build_row(job: &Job, measure_count: usize) -> Vec<String> {
    let (instance, plan) = job.files.split_at(job.files.len().saturating_sub(1));
    let mut row = vec![instance.join(" "), plan.concat(), job.get_verdict().as_str().to_owned()];
    match &job.result {
        Ok(output) => {
            let summary = &output.summary;
            row.extend([summary.count_errors().to_string(), summary.makespan.to_string()]);
            let values = (0..measure_count).map(|index| summary.measures.get(index));
            row.extend(
                values.map(|measure| {
                    measure.map_or(String::new(), |measure| measure.value.to_string())
                }),
            );
            row.extend([summary.format_counts(), summary.notes.join("; ")]);
        }
        Err(error) => {
            row.resize(row.len() + 3 + measure_count, String::new());
            let prefix = error.place.iter().map(|location| format!("{location}: "));
            row.push(String::from_iter(prefix) + &error.message);
        }
    }
    row
}
