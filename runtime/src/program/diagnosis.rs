//! Collects the result of a generated why-not query: for each rule, the deepest condition that fails.

use std::any::Any;
use std::rc::Rc;

use occurs_terms::Term;

use super::provenance::{AnyRow, DynValue, RelationIndex};
use super::recorder::{Bound, fill_template};
use crate::model::RuleSource;
use crate::storage::{Layout, PatternRow, Table, Version};

/// The number of missing patterns that one rule reports.
const MAX_FAILURES_PER_RULE: usize = 5;

/// The known columns of a lookup.
type Columns<'v> = &'v [Option<&'v dyn DynValue>];

/// A pattern of the rows of a relation.
#[derive(Clone)]
pub struct Goal {
    pub relation: RelationIndex,
    columns: Vec<Option<Rc<dyn DynValue>>>,
}

impl Goal {
    pub(crate) fn new(relation: RelationIndex, columns: Columns<'_>) -> Self {
        Goal {
            relation,
            columns: columns.iter().map(|column| column.map(DynValue::to_shared_value)).collect(),
        }
    }

    pub(crate) fn from_values(relation: RelationIndex, values: Vec<Rc<dyn DynValue>>) -> Self {
        Goal { relation, columns: values.into_iter().map(Some).collect() }
    }

    pub fn get(&self, column: usize) -> Option<&dyn DynValue> {
        self.columns[column].as_deref()
    }

    pub(crate) fn list_terms(&self) -> Vec<Option<Term>> {
        self.columns.iter().map(|column| column.as_deref().map(DynValue::convert_to_term)).collect()
    }

    fn may_match(&self, columns: Columns<'_>) -> bool {
        self.columns.iter().zip(columns).all(|pair| match pair {
            (Some(expected), Some(actual)) => expected.equals_value(*actual),
            _ => true,
        })
    }
}

impl PartialEq for Goal {
    fn eq(&self, other: &Self) -> bool {
        self.relation == other.relation && self.list_terms() == other.list_terms()
    }
}

/// Why a rule derives no row for a goal.
#[derive(Clone, PartialEq)]
pub(crate) enum Failure {
    /// No row matches a positive atom.
    Missing(Goal),
    /// This row matches a negated atom.
    Blocked(AnyRow),
    /// The text of another condition, with its values.
    Test(String),
    /// The body has a match, which gives the head these values.
    OtherRow(Vec<Term>),
    /// The body has a match for the goal.
    Derived,
}

pub(crate) struct RuleFailure {
    /// `None` for a row of the goal's own relation.
    pub(crate) rule: Option<&'static RuleSource>,
    /// Those of its deepest failed condition. Only `Missing` ones are several.
    pub(crate) failures: Vec<Failure>,
}

pub struct Diagnosis<'g> {
    goal: &'g Goal,
    pub(crate) rules: Vec<RuleFailure>,
    /// The position in its body of the last rule's failure.
    depth: usize,
}

impl<'g> Diagnosis<'g> {
    pub(crate) fn new(goal: &'g Goal) -> Self {
        Diagnosis { goal, rules: Vec::new(), depth: 0 }
    }

    /// Returns false if the `constants` of the rule's head exclude the goal.
    #[inline(never)]
    pub fn begin_rule(&mut self, rule: &'static RuleSource, constants: Columns<'_>) -> bool {
        let is_relevant = self.goal.may_match(constants);
        self.rules
            .extend(is_relevant.then_some(RuleFailure { rule: Some(rule), failures: Vec::new() }));
        self.depth = 0;
        is_relevant
    }

    /// Keeps the first failures of the greatest `depth`. A condition that holds is superseded by a later one.
    fn record_failure(&mut self, depth: usize, describe: &dyn Fn() -> Failure) {
        let Some(RuleFailure { failures, .. }) = self.rules.last_mut() else { return };
        if depth > self.depth {
            (*failures, self.depth) = (vec![describe()], depth);
        } else if depth == self.depth
            && matches!(failures[..], [Failure::Missing(_), ..])
            && failures.len() < MAX_FAILURES_PER_RULE
        {
            failures.extend(Some(describe()).filter(|failure| !failures.contains(failure)));
        }
    }

    /// Returns the rows for a positive atom.
    #[inline(never)]
    pub fn match_atom<L: Layout<Row: PatternRow>>(
        &mut self,
        depth: usize,
        relation: RelationIndex,
        table: &Table<L>,
        columns: Columns<'_>,
    ) -> Vec<L::Row> {
        self.record_failure(depth, &|| Failure::Missing(Goal::new(relation, columns)));
        find_matches(table, columns)
    }

    /// Returns whether no row for a negated atom passes `test`.
    #[inline(never)]
    pub fn check_negation<L: Layout<Row: PatternRow>>(
        &mut self,
        depth: usize,
        relation: RelationIndex,
        table: &Table<L>,
        columns: Columns<'_>,
        test: &dyn Fn(&L::Row) -> bool,
    ) -> bool {
        let blocker = find_matches(table, columns).into_iter().find(test);
        blocker
            .inspect(|row| {
                self.record_failure(depth, &|| Failure::Blocked(AnyRow::new(relation, row)))
            })
            .is_none()
    }

    /// Reports a row of `table` that matches the first `column_count` columns of the goal: all of them for a
    /// negated subquery, or the key of a lattice.
    pub fn find_blocker<L: Layout<Row: PatternRow>>(
        &mut self,
        table: &Table<L>,
        column_count: usize,
    ) {
        self.rules.push(RuleFailure { rule: None, failures: Vec::new() });
        let mut columns = Vec::from_iter(self.goal.columns.iter().map(Option::as_deref));
        columns[column_count..].fill(None);
        self.check_negation(1, self.goal.relation, table, &columns, &|_| true);
    }

    /// Precedes a condition whose `template` has a `{name}` for each of `values`.
    #[inline(never)]
    pub fn record_condition(&mut self, depth: usize, template: &str, values: &[Bound<'_>]) {
        let find_value = |name: &str| {
            values.iter().find(|value| value.1 == name).map(|value| value.2.convert_to_term())
        };
        self.record_failure(depth, &|| Failure::Test(fill_template(template, &find_value)));
    }

    /// Reports a match of the body, with the `values` of its head.
    #[inline(never)]
    pub fn record_match(&mut self, depth: usize, values: &[&dyn DynValue]) {
        if self.goal.may_match(&Vec::from_iter(values.iter().copied().map(Some))) {
            self.record_failure(usize::MAX, &|| Failure::Derived);
        }
        self.record_failure(depth, &|| {
            Failure::OtherRow(values.iter().map(|value| value.convert_to_term()).collect())
        });
    }
}

fn find_matches<L: Layout<Row: PatternRow>>(table: &Table<L>, columns: Columns<'_>) -> Vec<L::Row> {
    let columns =
        Vec::from_iter(columns.iter().map(|column| column.map(|value| value as &dyn Any)));
    L::Row::find_matches(table.at(Version::Post), &columns)
}
