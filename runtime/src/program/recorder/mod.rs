//! Collects the results of generated provenance queries.
//!
//! A query evaluates one rule body, and reports each binding in consecutive *segments*. The body of an
//! operator has one segment for its parameters and one for each condition, so the deepest segment that
//! is reached identifies the first failed precondition. Any other body is a single segment.

mod filter;
mod found;
mod segments;

use std::mem;

use occurs_terms::Term;

pub(crate) use self::filter::MatchFilter;
pub(crate) use self::found::VisitRows;
pub use self::found::{Bound, Found};
use self::found::{MatchRows, SelectRows};
use self::segments::Segment;
pub(crate) use self::segments::fill_template;
use super::provenance::{AnyRow, Derivation, DynRow};
use crate::model::{RuleSource, Symbol};
use crate::storage::Row;

/// The static part of a query.
#[derive(Clone, Copy)]
pub struct QuerySource {
    rule: &'static RuleSource,
    /// The rule's `#[says]`.
    message_template: Option<&'static str>,
    /// The text of each condition, if the rule is an operator.
    conditions: &'static [&'static str],
}

impl QuerySource {
    pub const fn new(rule: &'static RuleSource, conditions: &'static [&'static str]) -> Self {
        QuerySource { rule, message_template: None, conditions }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Mode {
    /// Keeps the complete matches that `Recorder::filter` accepts.
    #[default]
    Derivations,
    /// Keeps only the head of each complete match.
    Heads,
    /// Keeps the first binding that satisfies the most conditions.
    Failure,
    /// Only counts those conditions.
    FailedCondition,
}

#[derive(Default)]
pub struct Recorder {
    mode: Mode,
    filter: MatchFilter,
    /// With `None`, a derivation has all rows of an aggregate.
    select_rows: Option<SelectRows>,
    required_match: Option<AnyRow>,
    /// Values that a binding must have, by variable number.
    required_values: Vec<(u32, Term)>,
    segments: Vec<Segment>,
    /// The deepest segment so far, with the query that reached it.
    deepest: Option<(usize, QuerySource)>,
    deepest_failure: Option<Derivation>,
    derivations: Vec<Derivation>,
    heads: Vec<Option<AnyRow>>,
}

impl Recorder {
    /// Returns the derivations that `query` reports and that `filter` accepts.
    pub(crate) fn collect_derivations(
        filter: &mut MatchFilter,
        select_rows: Option<SelectRows>,
        query: &dyn Fn(&mut Recorder),
    ) -> Vec<Derivation> {
        let mut recorder =
            Recorder { filter: mem::take(filter), select_rows, ..Recorder::default() };
        query(&mut recorder);
        *filter = recorder.filter;
        recorder.derivations
    }

    pub(super) fn for_rows() -> Self {
        Recorder { mode: Mode::Heads, ..Recorder::default() }
    }

    /// Returns the head of each match, or `None` for one that reported no `Found::Head`.
    pub(super) fn into_heads(self) -> Vec<Option<AnyRow>> {
        self.heads
    }

    /// Returns the first condition that fails in the operator's `query`, or `None` if it has a match.
    #[inline(never)]
    pub fn find_failed_condition(query: &dyn Fn(&mut Recorder)) -> Option<Symbol> {
        let mut recorder = Recorder { mode: Mode::FailedCondition, ..Recorder::default() };
        query(&mut recorder);
        let (depth, source) = recorder.deepest?;
        source.conditions.get(depth).map(|text| Symbol::from(*text))
    }

    /// Adds a derivation for the first condition that fails in the operator's `query`, if one does.
    pub(super) fn explain_failure(&mut self, query: &dyn Fn(&mut Recorder)) {
        let mut recorder =
            Recorder { mode: Mode::Failure, select_rows: self.select_rows, ..Recorder::default() };
        query(&mut recorder);
        self.derivations.extend(recorder.deepest_failure);
    }

    /// Restricts the next query of an operator to the match `row`, whose variables have `values`.
    #[inline(never)]
    pub fn require_match(&mut self, row: &dyn DynRow, values: &[Bound<'_>]) -> &mut Self {
        self.required_match = Some(AnyRow::new(0, row));
        self.required_values =
            values.iter().map(|(number, _, value)| (*number, value.convert_to_term())).collect();
        self
    }

    /// Returns the rows of `find_for_match` if a match is required, and otherwise those of `find_all`.
    #[inline]
    pub fn narrow<M: Row, I, J>(
        &self,
        find_for_match: impl FnOnce(&M) -> I,
        find_all: impl FnOnce() -> J,
    ) -> MatchRows<I, J> {
        match &self.required_match {
            Some(row) => MatchRows::Narrowed(find_for_match(row.downcast())),
            None => MatchRows::All(find_all()),
        }
    }

    /// Records a match of `rule`, whose body is a single segment.
    #[inline(never)]
    pub fn record_match(
        &mut self,
        rule: &'static RuleSource,
        message_template: Option<&'static str>,
        values: &[Bound<'_>],
        found: &[Found<'_>],
    ) {
        if self.filter.accepts_match(rule, values, found) {
            self.record(&QuerySource { rule, message_template, conditions: &[] }, 0, values, found);
        }
    }

    /// Records segment `depth` of the current binding. Returns whether the query should extend it.
    #[inline(never)]
    pub fn record(
        &mut self,
        source: &QuerySource,
        depth: usize,
        values: &[Bound<'_>],
        found: &[Found<'_>],
    ) -> bool {
        let is_complete = |(deepest, _): (usize, _)| deepest == source.conditions.len();
        let seeks_failure = matches!(self.mode, Mode::Failure | Mode::FailedCondition);
        if (seeks_failure && self.deepest.is_some_and(is_complete))
            || !self.has_required_values(values)
        {
            return false;
        }
        let is_deepest = self.deepest.is_none_or(|(deepest, _)| depth > deepest);
        if is_deepest {
            self.deepest = Some((depth, *source));
        }
        if matches!(self.mode, Mode::Derivations | Mode::Failure) {
            self.push_segment(depth, values, found);
        }
        match (self.mode, source.conditions.get(depth)) {
            (Mode::Derivations, None) => self.derivations.push(self.build_derivation(source, None)),
            (Mode::Heads, None) => self.heads.push(found.iter().find_map(Found::to_head)),
            (Mode::Failure, condition) if is_deepest => {
                self.deepest_failure =
                    condition.map(|text| self.build_derivation(source, Some(text)));
            }
            _ => {}
        }
        true
    }

    fn has_required_values(&self, values: &[Bound<'_>]) -> bool {
        self.required_values.iter().all(|(required_number, required)| {
            let mut same_variable = values.iter().filter(|(number, ..)| number == required_number);
            same_variable.all(|(.., value)| value.convert_to_term() == *required)
        })
    }
}

/// Whether each of `inputs` has a partner in `matches`, in the same order. Rules derive rows in the
/// order of their inputs, so this usually shows that no precondition failed without a query.
#[inline]
pub fn are_all_matched<I, M>(
    inputs: &[I],
    matches: &[M],
    is_partner: impl Fn(&I, &M) -> bool,
) -> bool {
    let mut matches = matches.iter();
    inputs.iter().all(|input| matches.any(|candidate| is_partner(input, candidate)))
}
