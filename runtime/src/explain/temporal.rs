//! Describes the rows of temporal conditions, and what ended a `since`.

use occurs_terms::Term;

use crate::model::{Step, Value};
use crate::program::diagnosis::Goal;
use crate::program::provenance::{AnyRow, RelationIndex};
use crate::program::recorder::fill_template;
use crate::program::reflection::ColumnVisitor;
use crate::program::timeline::{Ending, Timeline};
use crate::program::window::{WindowReader, WindowRow, WindowSchema};
use crate::program::{RuleSet, Storage};
use crate::storage::{Layout, Table};

pub(super) fn find_window<R: RuleSet>(relation: RelationIndex) -> Option<&'static WindowSchema> {
    R::State::WINDOWS.iter().find(|schema| schema.relation == relation)
}

/// Returns `None` unless `row` belongs to a temporal condition.
pub(super) fn describe_row<R: RuleSet>(state: &R::State, row: &AnyRow) -> Option<String> {
    let (schema, columns) = (find_window::<R>(row.relation)?, list_terms::<R>(state, row));
    Some(format_row(schema, schema.row_text, &columns))
}

/// Orders the rows of a window by timestamp and step. It is the same for all other rows.
pub(super) fn get_chronological_key<R: RuleSet>(state: &R::State, row: &AnyRow) -> Vec<Term> {
    list_terms::<R>(state, row).into_iter().rev().collect()
}

/// Returns no terms unless `row` belongs to a temporal condition.
fn list_terms<R: RuleSet>(state: &R::State, row: &AnyRow) -> Vec<Term> {
    let mut reader = ListTerms { row, terms: Vec::new() };
    state.read_windows(&mut reader);
    reader.terms
}

/// Describes the last deletion up to `step` of a row that matches `goal`, if that is known.
pub(super) fn describe_ending<R: RuleSet>(
    state: &R::State,
    goal: &Goal,
    step: Step,
) -> Option<String> {
    let mut reader = DescribeEnding { goal, step, text: None };
    state.read_windows(&mut reader);
    reader.text
}

pub(super) fn format_condition(schema: &WindowSchema, goal: &Goal) -> String {
    let columns = goal.list_terms();
    fill_template(schema.condition_text, &|name| {
        columns[schema.columns.iter().position(|column| *column == name)?].clone()
    })
}

fn format_row(schema: &WindowSchema, template: &str, columns: &[Term]) -> String {
    fill_template(template, &|name| match (schema.deadline, columns.last()) {
        (Some(deadline), Some(Term::Integer(timestamp))) if name == "_deadline" => {
            Some(Term::Integer(timestamp + i128::from(deadline.max_age)))
        }
        _ => Some(columns[schema.columns.iter().position(|column| *column == name)?].clone()),
    })
}

struct ListTerms<'l> {
    row: &'l AnyRow,
    terms: Vec<Term>,
}

impl WindowReader for ListTerms<'_> {
    fn read_window<L: Layout<Row: WindowRow>>(
        &mut self,
        schema: &WindowSchema,
        _: &Table<L>,
        _: &Timeline<L::Row>,
    ) {
        if schema.relation == self.row.relation {
            self.row.downcast::<L::Row>().visit_columns(&mut self.terms);
        }
    }
}

struct DescribeEnding<'d> {
    goal: &'d Goal,
    step: Step,
    text: Option<String>,
}

impl WindowReader for DescribeEnding<'_> {
    fn read_window<L: Layout<Row: WindowRow>>(
        &mut self,
        schema: &WindowSchema,
        _: &Table<L>,
        timeline: &Timeline<L::Row>,
    ) {
        let Some(template) = schema.ending_text.filter(|_| schema.relation == self.goal.relation)
        else {
            return;
        };
        let is_match = |ending: &&Ending<L::Row>| {
            let mut matcher =
                GoalMatcher { goal: self.goal, column: 0, is_match: ending.time.step <= self.step };
            ending.row.visit_columns(&mut matcher);
            matcher.is_match
        };
        self.text = timeline.endings.iter().rev().find(is_match).map(|Ending { row, time }| {
            let cause = if schema.is_expired(row, time.timestamp) {
                "its age".to_owned()
            } else {
                let mut columns = Vec::new();
                row.visit_columns(&mut columns);
                format_row(schema, template, &columns)
            };
            format!("{cause} ended it at step {}, timestamp {}", time.step, time.timestamp)
        });
    }
}

struct GoalMatcher<'g> {
    goal: &'g Goal,
    column: usize,
    is_match: bool,
}

impl ColumnVisitor for GoalMatcher<'_> {
    fn visit_column<T: Value>(&mut self, value: &T) {
        self.is_match = self.is_match
            && self.goal.get(self.column).is_none_or(|expected| expected.equals_value(value));
        self.column += 1;
    }
}
