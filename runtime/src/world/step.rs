//! The methods that take steps. Each step is one transaction.

use std::collections::BTreeSet;

use super::{Transaction, World};
use crate::model::{Error, Step, Timestamp};
use crate::program::{Event, RuleSet};
use crate::storage::CheckKind;

impl<R: RuleSet> World<R> {
    /// Takes one step in which all `events` occur. Returns the violations that it raises: those
    /// that did not hold before, and those of each check that reads `prev` or an action.
    ///
    /// An error, or a panic in a user-defined function, rolls the step back.
    pub fn step(
        &mut self,
        events: impl IntoIterator<Item: Into<Event<R>>>,
    ) -> Result<Vec<R::Violation>, Error> {
        self.advance(events)?;
        Ok(self.new_violations.clone())
    }

    /// Commits the step only if it raises no violation and gives no existing violation a new match.
    /// Otherwise rolls it back and returns those violations. Does not require the history.
    ///
    /// ```
    #[doc = house!()]
    /// let mut world = World::new([door(2), open(1)])?;
    /// assert_eq!(world.step_if_valid([push(2)])?, [draught(1, 2)]);
    /// assert_eq!((world.now(), world.contains(open(2))), (0, false));
    /// # Ok::<(), occurs::Error>(())
    /// ```
    pub fn step_if_valid(
        &mut self,
        events: impl IntoIterator<Item: Into<Event<R>>>,
    ) -> Result<Vec<R::Violation>, Error> {
        self.commit_if_valid(&Vec::from_iter(events.into_iter().map(Into::into)))
    }

    /// As [`step`](World::step), without copying the violations.
    pub(crate) fn advance(
        &mut self,
        events: impl IntoIterator<Item: Into<Event<R>>>,
    ) -> Result<(), Error> {
        Transaction::from_events(self, events).map(Transaction::commit)
    }

    /// As [`step_at_time`](World::step_at_time), without copying the violations.
    #[inline]
    pub(crate) fn advance_at_time(
        &mut self,
        timestamp: Timestamp,
        events: impl IntoIterator<Item: Into<Event<R>>>,
    ) -> Result<(), Error> {
        let mut transaction = Transaction::new(self);
        transaction.set_timestamp(timestamp)?;
        transaction.evaluate_events(events)?;
        transaction.commit();
        Ok(())
    }

    /// Takes a step that inserts `add` and removes `delete`. A fluent in both is inserted.
    /// Insertion does not replace another row with the same key.
    pub fn edit(
        &mut self,
        add: impl IntoIterator<Item = R::Fact>,
        delete: impl IntoIterator<Item = R::Fact>,
    ) -> Result<Vec<R::Violation>, Error> {
        self.step(add.into_iter().map(Event::Add).chain(delete.into_iter().map(Event::Delete)))
    }

    /// Takes a step with no events.
    pub fn idle(&mut self) -> Result<Vec<R::Violation>, Error> {
        self.step(None::<Event<R>>)
    }

    /// Takes idle steps up to `step`, and returns the distinct violations that they raise. Once the
    /// state is a fixpoint, the remaining steps are skipped in constant time.
    pub fn idle_until(&mut self, step: Step) -> Result<Vec<R::Violation>, Error> {
        let mut violations = BTreeSet::new();
        if step.min(self.find_last_stable_step()) > self.now {
            // The skipped steps repeat the last one.
            violations.extend(self.list_violations(CheckKind::Transition));
        }
        self.idle_until_with(step, |world| violations.extend(&world.new_violations))?;
        Ok(Vec::from_iter(violations))
    }

    /// Takes idle steps up to `step`, and calls `after_each` after each one that is not skipped.
    pub(crate) fn idle_until_with(
        &mut self,
        step: Step,
        mut after_each: impl FnMut(&Self),
    ) -> Result<(), Error> {
        if step < self.now {
            return Err(Error::NoSuchStep { step, first: self.now, last: Step::MAX });
        }
        self.now = step.min(self.find_last_stable_step());
        while self.now < step {
            self.advance(None::<Event<R>>)?;
            after_each(self);
            self.now = step.min(self.find_last_stable_step());
        }
        Ok(())
    }
}
