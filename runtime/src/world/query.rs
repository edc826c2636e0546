//! Queries on the current state of a world.

use super::World;
use crate::model::{Error, Kind, Record, Scope, sort};
use crate::program::provenance::RelationIndex;
use crate::program::{Context, Evaluation, EvaluationMode, FactVisitor, Query, RuleSet, Storage};
use crate::storage::{CheckKind, Edit, Layout, RowSet, Table, Version};

/// The delta of one step. `F` is the rule set's `Fact`, or the row type of one relation.
///
/// ```
#[doc = house!()]
/// let mut world = World::new([open(1)])?;
/// world.edit([open(2)], [open(1)])?;
/// assert_eq!(world.changes(), occurs::Changes { added: vec![open(2)], deleted: vec![open(1)] });
/// # Ok::<(), occurs::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "Delta")]
pub struct Changes<F> {
    /// The inserted rows, sorted.
    pub added: Vec<F>,
    /// The removed rows, sorted.
    pub deleted: Vec<F>,
}

impl<R: RuleSet> World<R> {
    /// Returns whether a rigid fact, fluent or view row holds now.
    pub fn contains(&self, fact: R::Fact) -> bool {
        self.state.visit_fact(fact, ContainsRow)
    }

    /// Returns the rows of one relation that match `pattern`, sorted.
    ///
    /// ```
    #[doc = house!()]
    /// let world = World::new([open(3), open(1)])?;
    /// assert_eq!(Vec::from_iter(world.query(Open::any())), [Open { door: 1 }, Open { door: 3 }]);
    /// assert_eq!(world.query(Open::any().door(2)).len(), 0);
    /// # Ok::<(), occurs::Error>(())
    /// ```
    pub fn query<Q: Query<Rules = R>>(&self, pattern: Q) -> std::vec::IntoIter<Q::Row> {
        self.collect_rows(pattern, None).into_iter()
    }

    /// As [`query`](World::query), but finds the rows one at a time, in an unspecified order.
    #[inline]
    pub fn iter<Q: Query<Rules = R>>(&self, pattern: Q) -> impl Iterator<Item = Q::Row> {
        pattern.select(&self.state, None)
    }

    /// Returns the rows of one fluent or view that match `pattern`, and that the last step added or removed.
    ///
    /// ```
    #[doc = house!()]
    /// let mut world = World::new([door(2), open(1)])?;
    /// world.step([push(2)])?;
    /// assert_eq!(world.changes_to(Open::any()).added, [Open { door: 2 }]);
    /// # Ok::<(), occurs::Error>(())
    /// ```
    pub fn changes_to<Q: Query<Rules = R>>(&self, pattern: Q) -> Changes<Q::Row> {
        let [added, deleted] =
            [Edit::Insert, Edit::Delete].map(|edit| self.collect_rows(pattern, Some(edit)));
        Changes { added, deleted }
    }

    #[inline(never)]
    fn collect_rows<Q: Query<Rules = R>>(&self, pattern: Q, edit: Option<Edit>) -> Vec<Q::Row> {
        let mut rows = Vec::new();
        for row in pattern.select(&self.state, edit) {
            rows.push(row);
        }
        sort::sort_rows(&mut rows);
        rows
    }

    /// Returns the current rigid facts and fluents, sorted.
    pub fn facts(&self) -> Vec<R::Fact> {
        self.list_facts(RowSet::Current, false)
    }

    /// As [`facts`](World::facts), without the rigid facts.
    pub(crate) fn list_fluents(&self) -> Vec<R::Fact> {
        let mut facts = Vec::new();
        self.state.list_facts(RowSet::Current, false, &mut facts);
        facts.retain(|fact| fact.schema().kind != Kind::Fact);
        into_sorted(facts)
    }

    /// Returns the current rows of the views, sorted.
    pub fn views(&self) -> Vec<R::Fact> {
        let mut views = self.list_facts(RowSet::Current, true);
        views.retain(|fact| fact.schema().kind == Kind::View);
        views
    }

    /// Returns the fluents that the last step added or removed. For a view, use
    /// [`changes_to`](World::changes_to).
    #[doc(alias = "delta")]
    pub fn changes(&self) -> Changes<R::Fact> {
        let [added, deleted] =
            [RowSet::LastInserts, RowSet::LastDeletes].map(|set| self.list_facts(set, false));
        Changes { added, deleted }
    }

    /// As [`changes`](World::changes), but unsorted, and reuses the buffers of `changes`.
    pub fn copy_changes_into(&self, changes: &mut Changes<R::Fact>) {
        let Changes { added, deleted } = changes;
        for (set, facts) in [(RowSet::LastInserts, added), (RowSet::LastDeletes, deleted)] {
            facts.clear();
            self.state.list_facts(set, false, facts);
        }
    }

    /// Returns the facts that the `action` effects of the last step performed, sorted.
    pub fn performed(&self) -> Vec<R::Fact> {
        let mut facts = Vec::new();
        self.state.list_performed(RowSet::LastInserts, &mut facts);
        into_sorted(facts)
    }

    fn list_facts(&self, set: RowSet, includes_views: bool) -> Vec<R::Fact> {
        let mut facts = Vec::new();
        self.state.list_facts(set, includes_views, &mut facts);
        into_sorted(facts)
    }

    /// Returns the violations of the current state and of the last step, sorted.
    pub fn violations(&self) -> Vec<R::Violation> {
        let mut violations = Vec::new();
        self.state.list_violations(RowSet::Current, &mut violations);
        if self.commit_index == 0 {
            violations.retain(|violation| !has_step_scope(violation));
        }
        into_sorted(violations)
    }

    /// Returns the current violations of the checks of `kind`, sorted.
    pub(crate) fn list_violations(&self, kind: CheckKind) -> Vec<R::Violation> {
        let mut violations = Vec::new();
        self.state.list_violations(RowSet::Violated(kind), &mut violations);
        into_sorted(violations)
    }

    /// Returns the goals and the `at end` checks that fail in the current state, sorted.
    pub fn unmet_goals(&self) -> Result<Vec<R::Violation>, Error> {
        let (context, mut violations) = (Context::new(EvaluationMode::Full, self.now), Vec::new());
        self.state.list_unmet_goals(&context, &mut violations);
        context.into_result()?;
        Ok(into_sorted(violations))
    }
}

struct ContainsRow;

impl FactVisitor for ContainsRow {
    type Output = bool;

    #[inline]
    fn visit_row<L: Layout>(self, _: RelationIndex, table: &Table<L>, row: L::Row) -> bool {
        table.at(Version::Post).contains(&row)
    }
}

fn into_sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items
}

pub(super) fn has_step_scope(violation: &impl Record) -> bool {
    matches!(violation.schema().kind, Kind::Violation { scope: Scope::Steps, .. })
}
