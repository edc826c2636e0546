//! The traits that generated code implements for the state of a rule set, one for each job.

use std::hash::Hash;

use super::activation::{
    AgendaUpdate, EnumerationMode, FactorKind, Rank, SuspensionCause, WatchKey,
};
use super::diagnosis::{Diagnosis, Goal};
use super::grounding::Grounder;
use super::imported::LawInterface;
use super::provenance::{AnyRow, RelationIndex, RowKind};
use super::query::{Queries, QueryContext};
use super::window::{WindowReader, WindowSchema, WindowWriter};
use super::{BitSet, Context, RuleSet, Schedule};
use crate::model::Cursor;
use crate::program::Statement;
use crate::storage::{Edit, EventList, Layout, Row, RowSet, Table, WriteBuffer};

/// Converts between the public enums and the tables.
pub trait Storage<R: RuleSet>: Default + Clone + Send + Sync {
    /// The relations of the temporal conditions.
    const WINDOWS: &'static [WindowSchema] = &[];

    const IS_TEMPORAL: bool = !Self::WINDOWS.is_empty();

    fn read_windows(&self, _reader: &mut impl WindowReader) {}

    fn write_windows(&mut self, _writer: &mut impl WindowWriter) {}

    fn visit_tables(&mut self, visitor: &mut impl TableVisitor);

    /// Calls `visitor` with the table of `fact` and its row there.
    fn visit_fact<V: FactVisitor>(&self, fact: R::Fact, visitor: V) -> V::Output;

    /// Whether `fact` is rigid, and its relation has rules, none of which reads `prev`.
    #[inline]
    fn is_derivable(_fact: &R::Fact) -> bool {
        false
    }

    fn buffer_fact(&mut self, fact: R::Fact, edit: Edit);

    fn buffer_action(&mut self, action: R::Action);

    /// If `is_confirmed`, the firing is known to match, and its conditions are not evaluated again.
    fn buffer_firing(&mut self, firing: R::Firing, is_confirmed: bool);

    /// Appends the rows in `set` of the facts and the fluents, and of the views if `includes_views`.
    fn list_facts(&self, set: RowSet, includes_views: bool, out: &mut Vec<R::Fact>);

    /// Appends the rows in `set` that operators perform with `action`.
    fn list_performed(&self, set: RowSet, out: &mut Vec<R::Fact>);

    fn list_violations(&self, set: RowSet, out: &mut Vec<R::Violation>);

    /// Whether the open step changes a fluent or performs a fact.
    fn has_effect(&self) -> bool;
}

pub trait TableVisitor {
    /// Returns the numbers of the tables to visit.
    #[inline(always)]
    fn select_tables<const WORDS: usize>(
        &mut self,
        schedule: &mut Schedule<WORDS>,
    ) -> BitSet<WORDS> {
        schedule.list_all_tables()
    }

    fn visit_table<L: Layout>(&mut self, table: &mut Table<L>, buffer: &mut WriteBuffer<L::Row>);

    /// An event list is empty between steps, so every visitor clears it.
    #[inline(always)]
    fn visit_event_list<R: Row>(&mut self, list: &mut EventList<R>, buffer: &mut WriteBuffer<R>) {
        list.clear();
        buffer.inserts.clear();
    }
}

pub trait FactVisitor {
    type Output;

    fn visit_row<L: Layout>(
        self,
        relation: RelationIndex,
        table: &Table<L>,
        row: L::Row,
    ) -> Self::Output;
}

/// Evaluates the rules. This is the only trait that a back end implements in its own way.
pub trait Evaluation<R: RuleSet> {
    /// Whether a step in which nothing occurs can change the state.
    const HAS_STATE_TRIGGERED_LAWS: bool;

    /// Whether a goal depends on the last step, and not on the last state alone.
    const GOALS_READ_STEP: bool;

    /// Derives the open step, or the initial state, from the buffered facts and events.
    fn evaluate_step(&mut self, context: &Context);

    fn list_unmet_goals(&self, context: &Context, out: &mut Vec<R::Violation>);

    /// Returns `None` if the goals cannot be maintained incrementally.
    fn create_goal_tracker() -> Option<GoalTracker<Self>> {
        None
    }
}

/// Evaluates the goals into tables of its own, and returns whether all are met. If the last argument is
/// true, it keeps their rows as views, and must then be called for each step before its commit.
pub type GoalTracker<State> = Box<dyn FnMut(&State, &Context, bool) -> bool + Send>;

/// Finds the matches of the operators that can fire.
pub trait Activations<R: RuleSet> {
    /// A match of the guard or of the core of a factored operator.
    type Factor: Copy + Ord + Hash + Send + Sync;

    const HAS_FACTORS: bool = false;

    /// Whether some operator has a `#[cost]`.
    const HAS_COSTS: bool = false;

    /// Whether `ground_rules` reports every rule that affects a search.
    const CAN_BE_GROUNDED: bool = false;

    /// Returns `None` after an arithmetic error, which `context` then has.
    fn compute_cost(_firing: &R::Firing, _context: &Context) -> Option<u64> {
        Some(1)
    }

    /// Reports the current fluents, and the instances of each rule on the atoms of `grounder`.
    fn ground_rules(&self, _context: &Context, _grounder: &mut Grounder) {}

    /// Reports the sorted `candidates` that still match, and the matches that the open step enables. In a
    /// full evaluation, every match is reported or has its operator marked as dirty.
    fn update_activations(
        &self,
        context: &Context,
        candidates: &[R::Firing],
        update: &mut AgendaUpdate<R::Firing>,
    );

    /// Appends matches of a dirty `operator`, and returns whether they are all of its matches.
    fn enumerate_matches(
        &self,
        context: &Context,
        operator: Rank,
        requested: EnumerationMode,
        out: &mut Vec<R::Firing>,
    ) -> EnumerationMode;

    fn get_rank(firing: &R::Firing) -> Rank;

    /// Whether the firing's operator has a `require` that reads the step, and so needs it evaluated.
    fn has_postconditions(firing: &R::Firing) -> bool;

    /// Whether the open step violates such a `require`.
    fn violates_postcondition(&self) -> bool;

    /// Appends the keys of the deltas that can give `firing` an effect without reporting it again.
    fn list_watch_keys(
        &self,
        _firing: &R::Firing,
        _cause: SuspensionCause,
        _out: &mut Vec<WatchKey>,
    ) {
    }

    /// Appends the `candidates` that still match a factor of `operator`, and the matches that the open
    /// step gives it, or in a full evaluation all. Returns `None` if they may be incomplete.
    fn derive_factors(
        &self,
        _context: &Context,
        _operator: Rank,
        _kind: FactorKind,
        _candidates: &[Self::Factor],
        _out: &mut Vec<Self::Factor>,
    ) -> Option<()> {
        None
    }

    /// Returns the firing that has the columns of both factors, if they belong to one operator.
    fn join_factors(_guard: Self::Factor, _core: Self::Factor) -> Option<R::Firing> {
        None
    }
}

/// Finds the rule instances that derive a row.
pub trait Provenance<R: RuleSet>: Queries {
    fn classify_row(row: &AnyRow) -> RowKind<R>;

    /// Calls `visit` with each pre-state row of `relation`, which a precondition reads.
    fn visit_facts(
        &self,
        relation: RelationIndex,
        context: &QueryContext,
        visit: &mut dyn FnMut(R::Fact),
    );

    /// Reports why each rule of the relation of `goal` derives no matching row in the current state.
    fn diagnose(&self, _goal: &Goal, _diagnosis: &mut Diagnosis) {}
}

/// Parses the facts of a file by the rule set's format templates.
pub trait FactParser<R: RuleSet> {
    /// Set if the rule set imports clingo laws.
    const LAWS: Option<LawInterface> = None;

    fn parse_statement(cursor: &mut Cursor<'_>) -> Option<Statement<R>>;

    /// Parses what a `#[leftover]` relation keeps of a fact that is otherwise skipped as unknown.
    fn parse_leftover(cursor: &mut Cursor<'_>) -> Option<Statement<R>>;
}
