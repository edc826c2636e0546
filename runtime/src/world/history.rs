//! The event log of a world, queries on past steps, and undo.

use super::action_index::ActionIndex;
use super::time::UndoTimelines;
use super::{Transaction, World};
use crate::model::{Error, Step};
use crate::program::provenance::RelationIndex;
use crate::program::timeline::StepTime;
use crate::program::{Event, FactVisitor, Plan, RuleSet, Storage};
use crate::storage::{CommitIndex, Layout, Table, TableState, move_items};

#[derive(Clone)]
pub(super) struct History<R: RuleSet> {
    events: Vec<Event<R>>,
    /// One record per evaluated step. A gap in the step numbers is a sequence of skipped idle
    /// steps.
    commits: Vec<CommitRecord>,
    /// Boxed, as a lock inside the world would make the optimiser reload its other fields.
    actions: Box<ActionIndex<R>>,
}

#[derive(Clone, Copy)]
struct CommitRecord {
    step: Step,
    events_end: usize,
}

impl<R: RuleSet> Default for History<R> {
    fn default() -> Self {
        History { events: Vec::new(), commits: Vec::new(), actions: Box::default() }
    }
}

impl<R: RuleSet> History<R> {
    #[inline]
    pub(super) fn record_event(&mut self, event: Event<R>) {
        self.events.push(event);
    }

    #[inline]
    pub(super) fn commit(&mut self, step: Step) {
        self.commits.push(CommitRecord { step, events_end: self.events.len() });
    }

    pub(super) fn roll_back(&mut self) {
        self.events.truncate(self.get_events_end(self.commits.len()));
    }

    fn get_events_end(&self, commit_index: CommitIndex) -> usize {
        commit_index.checked_sub(1).map_or(0, |index| self.commits[index].events_end)
    }

    fn find_commit_index(&self, step: Step) -> CommitIndex {
        self.commits.partition_point(|commit| commit.step <= step)
    }

    fn get_events(&self, step: Step) -> &[Event<R>] {
        let previous_index = self.commits.partition_point(|commit| commit.step < step);
        &self.events
            [self.get_events_end(previous_index)..self.get_events_end(self.find_commit_index(step))]
    }
}

/// The events of the last step and of the open one, from which a snapshot restores `prev`.
#[derive(Clone)]
pub(super) struct LastEvents<R: RuleSet> {
    pub(super) committed: Vec<Event<R>>,
    pub(super) pending: Vec<Event<R>>,
}

impl<R: RuleSet> Default for LastEvents<R> {
    fn default() -> Self {
        LastEvents { committed: Vec::new(), pending: Vec::new() }
    }
}

impl<R: RuleSet> LastEvents<R> {
    #[inline]
    pub(super) fn commit(&mut self) {
        self.committed.clear();
        move_items(&mut self.pending, &mut self.committed);
    }
}

impl<R: RuleSet> World<R> {
    /// Returns the evaluated steps whose events are known: all if there is a history, and else the last.
    pub(super) fn list_known_steps(&self) -> Vec<(Step, &[Event<R>])> {
        match &self.history {
            Some(history) => history
                .commits
                .iter()
                .map(|commit| (commit.step, history.get_events(commit.step)))
                .collect(),
            None => Vec::from_iter(
                (self.commit_index > 0).then_some((self.now, &self.last_events.committed[..])),
            ),
        }
    }

    pub(crate) fn has_history(&self) -> bool {
        self.history.is_some()
    }

    /// Returns whether `fact` held after `step`.
    pub fn holds(&self, fact: R::Fact, step: Step) -> Result<bool, Error> {
        Ok(self.state.visit_fact(fact, ContainsPastRow(self.find_commit_index(step)?)))
    }

    /// Returns the first step of the validity interval of `fact` that contains `step`, if any.
    ///
    /// ```
    #[doc = house!()]
    /// let mut world = World::new([door(1)])?;
    /// world.step([push(1)])?;
    /// world.idle_until(9)?;
    /// assert_eq!(world.held_since(open(1), 5)?, Some(1));
    /// assert!(world.occurs(push(1), 1)? && !world.holds(open(1), 0)?);
    /// # Ok::<(), occurs::Error>(())
    /// ```
    #[doc(alias = "valid_from")]
    pub fn held_since(&self, fact: R::Fact, step: Step) -> Result<Option<Step>, Error> {
        let history = self.get_history(step)?;
        if !self.holds(fact, step)? {
            return Ok(None);
        }
        let commit_index =
            self.state.visit_fact(fact, FindInsertion(history.find_commit_index(step)));
        Ok(Some(
            commit_index.checked_sub(1).map_or(self.start, |index| history.commits[index].step),
        ))
    }

    /// Returns the last commit up to `step`. For the current step, it does not require the history.
    pub(crate) fn find_commit_index(&self, step: Step) -> Result<CommitIndex, Error> {
        if step == self.now {
            return Ok(self.commit_index);
        }
        Ok(self.get_history(step)?.find_commit_index(step))
    }

    /// Returns whether `action` occurred in `step`, as an input event or as a firing.
    pub fn occurs(&self, action: R::Action, step: Step) -> Result<bool, Error> {
        let history = self.get_history(step)?;
        Ok(history.actions.contains_action(step, history.get_events(step), action))
    }

    /// Returns the events of `step`.
    pub fn events(&self, step: Step) -> Result<&[Event<R>], Error> {
        Ok(self.get_history(step)?.get_events(step))
    }

    /// As `events`, and also for the last step of a world without history.
    pub(crate) fn find_events(&self, step: Step) -> Result<&[Event<R>], Error> {
        if step == self.now && !self.has_history() {
            Ok(&self.last_events.committed)
        } else {
            self.events(step)
        }
    }

    /// Returns a plan that reproduces the current state from the initial one.
    #[doc(alias = "event_log")]
    pub fn trace(&self) -> Result<Plan<R>, Error> {
        let (history, mut plan) = (self.get_history(self.now)?, Plan::new());
        for commit in &history.commits {
            history.get_events(commit.step).iter().for_each(|event| plan.push(commit.step, *event));
        }
        plan.extend_to(self.now);
        Ok(plan)
    }

    /// Reverts the last step.
    pub fn undo(&mut self) -> Result<(), Error> {
        self.rewind(self.now.saturating_sub(1))
    }

    /// Reverts every step after `step`.
    #[doc(alias = "roll_back_to")]
    pub fn rewind(&mut self, step: Step) -> Result<(), Error> {
        let commit_index = self.get_history(step)?.find_commit_index(step);
        while self.commit_index > commit_index {
            if let Some(history) = &mut self.history {
                self.now = history.commits.pop().map_or(self.start, |undone| undone.step - 1);
                history.actions.remove_step(self.now + 1);
                history.roll_back();
            }
            self.clock.rewind(self.now);
            let restored = StepTime { step: self.now, timestamp: self.timestamp() };
            self.state.write_windows(&mut UndoTimelines(restored));
            Transaction::new(self).undo();
        }
        self.now = step;
        Ok(())
    }

    pub(crate) fn disable_history(&mut self) {
        self.history = None;
    }

    /// Requires that the history is disabled.
    pub(crate) fn set_step_number(&mut self, now: Step) {
        self.now = now;
    }

    /// Returns the history if it is enabled and contains `step`.
    fn get_history(&self, step: Step) -> Result<&History<R>, Error> {
        if !(self.start..=self.now).contains(&step) {
            return Err(Error::NoSuchStep { step, first: self.start, last: self.now });
        }
        self.history.as_ref().ok_or(Error::NoHistory)
    }
}

/// Whether a fact held after the given commit.
struct ContainsPastRow(CommitIndex);

impl FactVisitor for ContainsPastRow {
    type Output = bool;

    #[inline]
    fn visit_row<L: Layout>(self, _: RelationIndex, table: &Table<L>, row: L::Row) -> bool {
        table.read_state(TableState::Committed(self.0)).contains(&row)
    }
}

/// Finds the commit that inserted a fact which held after the given commit.
struct FindInsertion(CommitIndex);

impl FactVisitor for FindInsertion {
    type Output = CommitIndex;

    #[inline]
    fn visit_row<L: Layout>(self, _: RelationIndex, table: &Table<L>, row: L::Row) -> CommitIndex {
        table.find_insertion(&row, self.0)
    }
}
