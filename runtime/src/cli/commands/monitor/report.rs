//! Prints the violations of a monitor as they are raised, and its summary.

use std::io::{self, BufWriter, ErrorKind, Write};

use clap::ValueEnum;
use occurs_support::format_count;

use crate::cli::commands::job::{Verdict, convert_error};
use crate::cli::output::{ErrorRow, console, json};
use crate::model::ReadError;
use crate::program::RuleSet;
use crate::world::{Deadline, World};

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Format {
    /// One err/3 atom for each violation
    Text,
    /// One object a line for each violation
    Json,
}

pub(super) struct Reporter {
    format: Format,
    explains: bool,
    out: BufWriter<io::Stdout>,
    /// Whether the reader of `out` has exited.
    pub(super) is_closed: bool,
    violation_count: u64,
    pub(super) event_count: u64,
    pub(super) unknown_count: u64,
    pub(super) unknown_names: Vec<String>,
}

impl Reporter {
    pub(super) fn new(format: Format, explains: bool) -> Self {
        let out = BufWriter::with_capacity(1 << 16, io::stdout());
        Reporter {
            format,
            explains,
            out,
            is_closed: false,
            violation_count: 0,
            event_count: 0,
            unknown_count: 0,
            unknown_names: Vec::new(),
        }
    }

    /// Prints `violations`, which the last step of `world` has.
    #[inline(never)]
    pub(super) fn print_violations<R: RuleSet>(
        &mut self,
        world: &World<R>,
        violations: &[R::Violation],
    ) -> Result<(), ReadError> {
        let explained = Vec::from_iter(
            violations.iter().filter(|_| self.explains).map(|violation| (world.now(), *violation)),
        );
        let mut explanations = world
            .explain_all(&explained)
            .map_err(convert_error)?
            .into_iter()
            .map(|why| why.to_string());
        for violation in violations {
            self.violation_count += 1;
            let (row, explanation) = (ErrorRow::new(world.now(), violation), explanations.next());
            let result = match self.format {
                Format::Json => json::write_monitored_error(
                    &mut self.out,
                    &row,
                    world.timestamp(),
                    explanation.as_deref(),
                ),
                Format::Text => {
                    let lines = explanation
                        .iter()
                        .flat_map(|text| text.lines())
                        .map(console::sanitize_text);
                    writeln!(self.out, "{}", row.atom).and_then(|()| {
                        { lines }.try_for_each(|line| writeln!(self.out, "% {line}"))
                    })
                }
            };
            self.check_write(result)?;
        }
        Ok(())
    }

    pub(super) fn flush(&mut self) -> Result<(), ReadError> {
        let result = self.out.flush();
        self.check_write(result)
    }

    fn check_write(&mut self, result: io::Result<()>) -> Result<(), ReadError> {
        self.is_closed |= result.as_ref().is_err_and(|cause| cause.kind() == ErrorKind::BrokenPipe);
        console::convert_write_result(result)
    }

    /// Prints on standard error what is still undecided in `world`.
    pub(super) fn print_pending<R: RuleSet>(world: &World<R>, unmet_goals: &[R::Violation]) {
        let format_deadline = |Deadline { due, step, timestamp, violation }: Deadline<
            R::Violation,
        >| {
            format!(
                "{violation}, from step {step} at timestamp {timestamp}, is raised after timestamp {due}"
            )
        };
        let goals = unmet_goals.iter().map(|goal| format!("{goal} is raised if the log ends here"));
        let mut errors = BufWriter::new(io::stderr());
        let mut lines = world.deadlines().into_iter().map(format_deadline).chain(goals);
        _ = lines
            .try_for_each(|line| writeln!(errors, "pending: {}", console::sanitize_text(&line)));
    }

    /// `suffix` ends the line.
    pub(super) fn print_verdict(&self, suffix: &str) -> Verdict {
        if self.unknown_count > 0 {
            let count = format_count(self.unknown_count, "unknown event");
            console::print_warning(&format!(
                "{count} only advanced the time: `{}`",
                self.unknown_names.join("`, `")
            ));
        }
        let verdict = if self.violation_count == 0 { Verdict::Valid } else { Verdict::Invalid };
        let (violations, events) = (
            format_count(self.violation_count, "violation"),
            format_count(self.event_count, "event"),
        );
        console::print_verdict(verdict, &format!("{violations} in {events}{suffix}"));
        verdict
    }
}
