//! The agenda of forward chaining: the operator matches that may fire, with lazy deletion.
//!
//! Invariant: while `is_complete`, every enabled match is in `conflict_set` or in `suspended`, or
//! its operator is dirty or has an open pool. The converse does not hold: a match that a step disables
//! remains as a stale activation until it is selected or the agenda is compacted.
//!
//! The agenda is built by the first request for a match. Until then, steps do not update it.

mod compaction;
mod conflict_set;
mod dirty_queue;
mod factored;
mod ordered_queue;
mod persistence;
mod pool;
mod random_set;
mod resolution;
mod strategy;
mod suspension;
mod update;
mod weight_tree;

use self::conflict_set::{Activation, ConflictSet, Epoch};
use self::dirty_queue::{DirtyOperator, DirtyQueue};
use self::factored::PoolTable;
pub(crate) use self::persistence::Recency;
pub use self::strategy::Strategy;
use self::suspension::SuspendedSet;
use crate::model::sort::sort_and_dedup;
use crate::model::{Error, Step};
use crate::program::activation::{AgendaUpdate, EnumerationMode};
use crate::program::{Activations, Context, EvaluationMode, RuleSet};

#[derive(Clone)]
pub(crate) struct Agenda<R: RuleSet> {
    conflict_set: ConflictSet<R::Firing>,
    dirty_operators: DirtyQueue,
    pools: PoolTable<R>,
    suspended: SuspendedSet<R::Firing>,
    /// False during a modification, so that the agenda is rebuilt after an error or a panic.
    is_complete: bool,
    /// The error of a request, which is not returned by value through each level of the hot path.
    error: Option<Error>,
    epoch: Epoch,
    /// The number of activations above which the stale ones are removed.
    compaction_threshold: usize,
    /// The output buffer of the generated activation rules.
    buffer: AgendaUpdate<R::Firing>,
    /// Set by the first request for a match, so that a program which makes none does not compile
    /// the activation rules.
    update_function: Option<UpdateFunction<R>>,
}

type UpdateFunction<R> = fn(&mut Agenda<R>, &<R as RuleSet>::State, Option<<R as RuleSet>::Firing>);

impl<R: RuleSet> Agenda<R> {
    pub(crate) fn new(strategy: Strategy) -> Self {
        Agenda {
            conflict_set: ConflictSet::new(strategy),
            dirty_operators: DirtyQueue::default(),
            pools: PoolTable::new(),
            suspended: SuspendedSet::new(),
            is_complete: false,
            error: None,
            epoch: 0,
            compaction_threshold: compaction::compute_threshold(0),
            buffer: AgendaUpdate::default(),
            update_function: None,
        }
    }

    /// Returns every match in `state`, sorted. An arithmetic error is attributed to `step`.
    pub(crate) fn list_matches(
        &mut self,
        state: &R::State,
        step: Step,
    ) -> Result<Vec<R::Firing>, Error> {
        self.begin_modification(state, step);
        self.take_error()?;
        self.close_pools();
        while let Some(dirty) = self.dirty_operators.pop_if(|_| true) {
            let dirty = DirtyOperator { requested: EnumerationMode::All, ..dirty };
            if let Some(only_match) = self.enumerate_operator(state, dirty, step) {
                self.conflict_set.push(only_match);
            }
            self.take_error()?;
        }
        let matches = self.compact(state, step)?;
        self.is_complete = true;
        Ok(matches)
    }

    /// As `list_matches`, by full evaluation, which is faster for a small `state`. Later steps do
    /// not update the agenda until it is rebuilt.
    pub(crate) fn recompute_matches(
        &mut self,
        state: &R::State,
        step: Step,
    ) -> Result<&[R::Firing], Error> {
        let context = Context::new(EvaluationMode::Full, step);
        self.is_complete = false;
        self.evaluate_activations(state, &[], &context);
        let AgendaUpdate { activations: matches, dirty_operators, .. } = &mut self.buffer;
        for &operator in &*dirty_operators {
            state.enumerate_matches(&context, operator, EnumerationMode::All, matches);
        }
        sort_and_dedup(matches);
        context.into_result().map(|()| &matches[..])
    }

    pub(crate) fn take_error(&mut self) -> Result<(), Error> {
        self.error.take().map_or(Ok(()), Err)
    }

    /// Keeps the error of `result` for `take_error`, and returns `None` if there is one.
    #[inline]
    fn record_result(&mut self, result: Result<(), Error>) -> Option<()> {
        result.map_err(|error| self.error = Some(error)).ok()
    }

    /// Evaluates the activation rules into `buffer`, and sorts its activations. They include the
    /// `candidates` that still match.
    #[inline]
    fn evaluate_activations(
        &mut self,
        state: &R::State,
        candidates: &[R::Firing],
        context: &Context,
    ) {
        self.buffer.activations.clear();
        self.buffer.dirty_operators.clear();
        state.update_activations(context, candidates, &mut self.buffer);
        sort_and_dedup(&mut self.buffer.activations);
    }
}
