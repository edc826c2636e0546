//! One step as a transaction: buffer the events, evaluate the rules, then commit or roll back.
//!
//! Invariant: until the commit, the tables hold both the pre-state and the post-state, and the step
//! number and the agenda are unchanged. A transaction that is dropped uncommitted rolls back, so an
//! error or a panic leaves the world unchanged.

use super::World;
use super::query::has_step_scope;
use super::time::{CommitTimelines, ExpireRows};
use super::visitors::{BeginUndo, CommitUndo, RollBack, commit_tables};
use crate::model::sort::sort_and_dedup;
use crate::model::{Error, Kind, Record, Timestamp};
use crate::program::timeline::StepTime;
use crate::program::{Context, Evaluation, EvaluationMode, Event, RuleSet, Storage};
use crate::storage::{DerivationRank, Edit, RowSet};

pub(crate) struct Transaction<'w, R: RuleSet> {
    pub(crate) world: &'w mut World<R>,
    is_idle: bool,
    timestamp: Option<Timestamp>,
    /// Whether the step will be validated, which needs its `RowSet::Rederived`.
    pub(super) finds_new_matches: bool,
    rolls_back_on_drop: bool,
}

impl<'w, R: RuleSet> Transaction<'w, R> {
    #[inline]
    pub(crate) fn new(world: &'w mut World<R>) -> Self {
        Transaction {
            world,
            is_idle: true,
            timestamp: None,
            finds_new_matches: false,
            rolls_back_on_drop: true,
        }
    }

    /// Begins a transaction, buffers `events` and evaluates the step.
    #[inline]
    pub(crate) fn from_events(
        world: &'w mut World<R>,
        events: impl IntoIterator<Item: Into<Event<R>>>,
    ) -> Result<Self, Error> {
        let mut transaction = Transaction::new(world);
        transaction.evaluate_events(events)?;
        Ok(transaction)
    }

    #[inline]
    pub(super) fn evaluate_events(
        &mut self,
        events: impl IntoIterator<Item: Into<Event<R>>>,
    ) -> Result<(), Error> {
        events.into_iter().try_for_each(|event| self.buffer_event(event.into()))?;
        self.evaluate()
    }

    #[inline]
    fn buffer_event(&mut self, event: Event<R>) -> Result<(), Error> {
        let state = &mut self.world.state;
        match event {
            Event::Action(action) => state.buffer_action(action),
            Event::Firing(firing) => state.buffer_firing(firing, false),
            Event::Add(fact) => state.buffer_fact(require_fluent(fact)?, Edit::Insert),
            Event::Delete(fact) => state.buffer_fact(require_fluent(fact)?, Edit::Delete),
            Event::Timestamp(timestamp) => return self.set_timestamp(timestamp),
        }
        self.record_event(event);
        Ok(())
    }

    #[inline]
    pub(super) fn set_timestamp(&mut self, timestamp: Timestamp) -> Result<(), Error> {
        let previous = self.world.timestamp();
        match self.timestamp.replace(timestamp) {
            Some(first) if first != timestamp => {
                Err(Error::ConflictingTimestamps([first, timestamp]))
            }
            _ if timestamp < previous => Err(Error::DecreasingTimestamp { timestamp, previous }),
            _ => {
                self.record_event(Event::Timestamp(timestamp));
                Ok(())
            }
        }
    }

    /// Buffers the deletion of `fluent` if it holds, and otherwise its insertion.
    #[inline]
    pub(crate) fn toggle_fluent(&mut self, fluent: R::Fact) {
        let edit = if self.world.contains(fluent) { Edit::Delete } else { Edit::Insert };
        self.world.state.buffer_fact(fluent, edit);
        self.is_idle = false;
    }

    /// Buffers `firing`, whose conditions are known to hold and are not evaluated again.
    #[inline]
    pub(crate) fn buffer_confirmed_firing(&mut self, firing: R::Firing) {
        self.world.state.buffer_firing(firing, true);
        self.record_event(Event::Firing(firing));
    }

    #[inline]
    fn record_event(&mut self, event: Event<R>) {
        self.is_idle = false;
        match &mut self.world.history {
            Some(history) => history.record_event(event),
            None => self.world.last_events.pending.push(event),
        }
    }

    #[inline]
    pub(crate) fn evaluate(&mut self) -> Result<(), Error> {
        let world = &mut *self.world;
        let Some(step) = world.now.checked_add(1) else {
            return Err(Error::NoSuchStep { step: world.now, first: world.start, last: world.now });
        };
        let mut context = Context::new(
            if world.commit_index == 0 {
                EvaluationMode::FirstStep
            } else {
                EvaluationMode::LaterStep
            },
            step,
        );
        context.finds_new_matches = self.finds_new_matches;
        if R::State::IS_TEMPORAL {
            let timestamp = self.timestamp.or(world.clock.current).unwrap_or(step);
            context.timestamps = [world.timestamp(), timestamp];
            world.state.write_windows(&mut ExpireRows(timestamp));
        }
        world.state.evaluate_step(&context);
        context.into_result()
    }

    #[inline]
    pub(crate) fn commit(self) {
        self.world.agenda.update(&self.world.state);
        self.finish_commit();
    }

    /// Commits the step of `fired`, which the agenda has selected.
    #[inline]
    pub(crate) fn commit_firing(self, fired: R::Firing) {
        self.world.agenda.update_after_firing(&self.world.state, Some(fired));
        self.finish_commit();
    }

    #[inline]
    fn finish_commit(mut self) {
        let world = &mut *self.world;
        self.rolls_back_on_drop = false;
        world.is_stable = self.is_idle && !world.state.has_effect();
        (world.now, world.commit_index) = (world.now + 1, world.commit_index + 1);
        world.new_violations.clear();
        world.resolved_violations.clear();
        list_new_violations::<R>(&world.state, world.commit_index == 1, &mut world.new_violations);
        world.state.list_violations(RowSet::PendingDeletes, &mut world.resolved_violations);
        commit_tables::<R>(&mut world.state, world.history.is_some().then_some(world.commit_index));
        let has_history = world.history.is_some();
        world.clock.commit(world.now, self.timestamp, has_history);
        if R::State::IS_TEMPORAL {
            let time = StepTime { step: world.now, timestamp: world.timestamp() };
            let mut timelines = CommitTimelines { time, has_history, has_changes: false };
            world.state.write_windows(&mut timelines);
            world.is_stable &= !timelines.has_changes;
        }
        match &mut world.history {
            Some(history) => history.commit(world.now),
            None => world.last_events.commit(),
        }
    }

    /// Leaves the step uncommitted and releases the borrow. The caller may read the post-state, and
    /// must call [`World::roll_back`] before the next step.
    #[inline]
    pub(crate) fn detach(mut self) {
        self.rolls_back_on_drop = false;
    }

    /// Reverts the last evaluated step by committing its inverse delta.
    pub(super) fn undo(mut self) {
        let world = &mut *self.world;
        let mut begin_undo = BeginUndo { loses_ranks: false };
        world.state.visit_tables(&mut begin_undo);
        world.agenda.update(&world.state);
        if world.commit_index == 1 {
            // Watches assume that the state satisfies the laws, which the initial state may not.
            world.agenda.reactivate_all();
        }
        self.rolls_back_on_drop = false;
        let rank = begin_undo.loses_ranks.then(DerivationRank::allocate);
        world.state.visit_tables(&mut CommitUndo { undone: world.commit_index, rank });
        world.commit_index -= 1;
        world.is_stable = false;
    }
}

impl<R: RuleSet> Drop for Transaction<'_, R> {
    #[inline]
    fn drop(&mut self) {
        if self.rolls_back_on_drop {
            self.world.roll_back();
        }
    }
}

impl<R: RuleSet> World<R> {
    /// Discards the uncommitted step.
    #[inline(never)]
    pub(crate) fn roll_back(&mut self) {
        self.state.visit_tables(&mut RollBack);
        self.last_events.pending.clear();
        if let Some(history) = &mut self.history {
            history.roll_back();
        }
    }
}

/// Stores in `violations` those that the uncommitted step raises, sorted.
#[inline]
pub(super) fn list_new_violations<R: RuleSet>(
    state: &R::State,
    is_first_step: bool,
    violations: &mut Vec<R::Violation>,
) {
    if is_first_step {
        // A check with `Scope::Steps` may fail in the initial state, but is reported from the first
        // step.
        state.list_violations(RowSet::PostState, violations);
        violations.retain(has_step_scope);
    }
    state.list_violations(RowSet::Raised, violations);
    sort_and_dedup(violations);
}

fn require_fluent<F: Record>(fact: F) -> Result<F, Error> {
    match fact.schema().kind {
        Kind::Fluent => Ok(fact),
        _ => Err(Error::NotAFluent { fact: fact.to_string() }),
    }
}
