//! The result of a check, and its output formats.
//!
//! The result is type-erased, so that one batch can use several rule sets, and so that the
//! formats are not compiled for each.

pub(super) mod console;
pub(super) mod json;
pub(super) mod summary;
pub(super) mod table;

use std::io::{self, Write};
use std::sync::Arc;

use occurs_terms::Term;

use self::summary::Summary;
use crate::facts::SourceMap;
use crate::model::{Place, Record, Report, Schema, Step};
use crate::program::RuleSet;

/// The result of a plan that was checked, for [`check_with`](crate::cli::check_with) to print.
pub struct CheckOutput {
    pub(crate) report: Box<dyn ErasedReport>,
    pub(crate) summary: Summary,
    pub(crate) explanations: Vec<RenderedExplanation>,
}

/// The explanation of a violation that holds from step `first` to step `last`.
pub(crate) struct RenderedExplanation {
    pub(crate) first: Step,
    pub(crate) last: Step,
    pub(crate) atom: String,
    pub(crate) sentence: String,
    pub(crate) text: String,
}

/// One violation at one step.
pub(crate) struct ErrorRow {
    step: Step,
    schema: &'static Schema,
    values: Vec<Term>,
    pub(super) atom: String,
    locations: Vec<Place>,
}

impl ErrorRow {
    pub(super) fn new(step: Step, violation: &impl Record) -> Self {
        ErrorRow {
            step,
            schema: violation.schema(),
            values: violation.values(),
            atom: violation.spell(step),
            locations: Vec::new(),
        }
    }
}

pub(crate) trait ErasedReport: Send {
    fn is_valid(&self) -> bool;

    fn list_atoms(&self) -> Box<dyn Iterator<Item = String> + '_>;

    fn list_rows(&self) -> Box<dyn Iterator<Item = ErrorRow> + '_>;
}

/// A report, with the source map of its input.
pub(crate) struct TypedReport<R: RuleSet> {
    pub(crate) report: Report<R::Violation>,
    pub(crate) source_map: Option<Arc<dyn SourceMap<R>>>,
}

impl<R: RuleSet> ErasedReport for TypedReport<R> {
    fn is_valid(&self) -> bool {
        self.report.is_valid()
    }

    fn list_atoms(&self) -> Box<dyn Iterator<Item = String> + '_> {
        Box::new(self.report.atoms())
    }

    fn list_rows(&self) -> Box<dyn Iterator<Item = ErrorRow> + '_> {
        let source_map = self.source_map.as_deref();
        Box::new(self.report.by_step().map(move |(step, violation)| ErrorRow {
            locations: source_map.map_or_default(|map| map.locate_violation(step, violation)),
            ..ErrorRow::new(step, &violation)
        }))
    }
}

impl CheckOutput {
    pub(crate) fn write_atoms(&self, out: &mut dyn Write, limit: usize) -> io::Result<()> {
        self.report.list_atoms().take(limit).try_for_each(|atom| writeln!(out, "{atom}"))
    }

    pub(crate) fn write_explanations(&self, out: &mut dyn Write) -> io::Result<()> {
        self.explanations.iter().try_for_each(|explanation| {
            let text = format!("{}\n", explanation.text);
            text.lines().try_for_each(|line| writeln!(out, "{}", console::sanitize_text(line)))
        })
    }
}
