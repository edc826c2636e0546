//! Incremental maintenance of the agenda: each step inserts the matches that its delta enables.

use std::mem;

use super::compaction::compute_threshold;
use super::{Activation, Agenda, DirtyOperator, DirtyQueue, PoolTable};
use crate::model::Step;
use crate::program::activation::AgendaUpdate;
use crate::program::{Activations, Context, EvaluationMode, RuleSet};

impl<R: RuleSet> Agenda<R> {
    /// Updates the agenda for the uncommitted step of `state`, unless it must be rebuilt anyway.
    #[inline]
    pub(crate) fn update(&mut self, state: &R::State) {
        if let Some(update) = self.update_function.filter(|_| self.is_complete) {
            update(self, state, None);
        }
    }

    /// Updates the agenda for the uncommitted step of `state`, and reinserts `fired` if it still
    /// matches. An arithmetic error is deferred to the next request for a match.
    #[inline]
    pub(crate) fn update_after_firing(&mut self, state: &R::State, fired: Option<R::Firing>) {
        self.is_complete = false;
        self.epoch += 1;
        let context = Context::new(EvaluationMode::LaterStep, 0);
        self.insert_activations(state, fired.as_slice(), &context);
        if R::State::HAS_FACTORS && !self.buffer.changed_cores.is_empty() {
            self.update_pools(state);
        }
        if !self.buffer.changed_keys.is_empty() {
            self.reactivate_watchers();
        }
        self.is_complete =
            !context.has_error() && (!self.needs_compaction() || self.compact(state, 0).is_ok());
    }

    /// Rebuilds the agenda if it is incomplete. Clears `is_complete`, which the caller sets again.
    #[inline]
    pub(super) fn begin_modification(&mut self, state: &R::State, step: Step) -> Option<()> {
        let is_saved = self.conflict_set.take_rebuild_request();
        if mem::take(&mut self.is_complete) && !is_saved {
            Some(())
        } else {
            self.rebuild(state, step)
        }
    }

    #[cold]
    fn rebuild(&mut self, state: &R::State, step: Step) -> Option<()> {
        self.update_function = Some(Self::update_after_firing);
        self.take_activations();
        self.close_pools();
        (self.dirty_operators, self.pools, self.buffer) =
            (DirtyQueue::default(), PoolTable::new(), AgendaUpdate::default());
        let context = Context::new(EvaluationMode::Full, step);
        self.insert_activations(state, &[], &context);
        self.compaction_threshold = compute_threshold(self.conflict_set.len());
        self.record_result(context.into_result())
    }

    #[inline]
    fn insert_activations(
        &mut self,
        state: &R::State,
        candidates: &[R::Firing],
        context: &Context,
    ) {
        self.evaluate_activations(state, candidates, context);
        for firing in self.buffer.activations.iter().rev() {
            let key = self.conflict_set.compute_key(R::State::get_rank(firing), self.epoch);
            self.conflict_set.push(Activation::new(key, *firing, self.epoch));
        }
        for &operator in self.buffer.dirty_operators.iter().rev() {
            let key = self.conflict_set.compute_key(operator, self.epoch);
            self.dirty_operators.insert(DirtyOperator::new(key, operator));
        }
    }
}
