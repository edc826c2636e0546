//! Forward chaining: the recognize-act cycle, with one firing per step.

mod agents;
mod goal_monitor;

use std::fmt::{self, Display, Formatter};

pub use self::agents::{AgentId, Agents, Turn};
use self::goal_monitor::GoalMonitor;
use crate::check::ViolationTracker;
use crate::model::{Error, Report};
use crate::program::activation::SuspensionCause;
use crate::program::{Activations, Event, RuleSet, Storage};
use crate::world::{Transaction, World};

/// The reason why a run stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "StopReason")]
pub enum Stop {
    /// No enabled match would change a fluent or perform a fact.
    Quiescent,
    /// The firing limit `budget` is reached, and another operator could fire.
    #[doc(alias = "FiringLimit")]
    Budget,
    /// The goals hold, in [`World::run_to_goal`].
    Goal,
    /// The closure of [`World::run_with`] returned `None`.
    Declined,
}

/// The result of a run. `V` is the rule set's `Violation`.
///
/// ```
#[doc = house!()]
/// let outcome = World::new([door(1), door(2), door(3)])?.run_to_goal(100)?;
/// assert_eq!((outcome.stop, outcome.firings), (occurs::Stop::Goal, 2));
/// assert_eq!(outcome.report.to_string(), "step 2: draught(1, 2)\n");
/// # Ok::<(), occurs::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(alias = "RunResult")]
pub struct Outcome<V> {
    /// The reason why the run stopped.
    pub stop: Stop,
    /// The number of firings.
    pub firings: u64,
    /// The run's violations, and the goals unmet at its end.
    pub report: Report<V>,
}

impl<R: RuleSet> World<R> {
    /// Returns the matches whose `if` and `require` conditions hold, sorted by priority, then
    /// source order, then arguments.
    ///
    /// ```
    #[doc = house!()]
    /// let mut world = World::new([door(1), door(2), open(1)])?;
    /// assert_eq!(Vec::from_iter(world.enabled()?.map(Action::from)), [push(2)]);
    /// # Ok::<(), occurs::Error>(())
    /// ```
    #[doc(alias("conflict_set", "activations"))]
    pub fn enabled(&mut self) -> Result<std::vec::IntoIter<R::Firing>, Error> {
        let matches = self.agenda.list_matches(&self.state, self.next_step())?;
        let mut enabled = Vec::with_capacity(matches.len());
        for firing in matches {
            if !R::State::has_postconditions(&firing)
                || !self.evaluate_firing(firing)?.world.state.violates_postcondition()
            {
                enabled.push(firing);
            }
        }
        Ok(enabled.into_iter())
    }

    /// Fires the match that the world's [`Strategy`](crate::Strategy) selects, as one step. Skips
    /// matches that have no effect, and returns `None` if no other is enabled.
    pub fn fire(&mut self) -> Result<Option<R::Firing>, Error> {
        self.fire_with_hook(|_| Ok(()))
    }

    /// Calls `before_commit` with the uncommitted step, and rolls back if it returns an error.
    #[inline]
    fn fire_with_hook(
        &mut self,
        before_commit: impl FnOnce(&R::State) -> Result<(), Error>,
    ) -> Result<Option<R::Firing>, Error> {
        if self.has_due_rows() {
            // No watch sees an expiry before the step that it is part of.
            self.agenda.reactivate_all();
        }
        while let Some(activation) = self.agenda.select_activation(&self.state, self.next_step()) {
            let transaction = self.evaluate_firing(activation.firing)?;
            let Some(cause) = transaction.find_suspension_cause() else {
                before_commit(&transaction.world.state)?;
                transaction.commit_firing(activation.firing);
                return Ok(Some(activation.firing));
            };
            drop(transaction);
            self.agenda.suspend(&self.state, activation, cause);
        }
        self.agenda.take_error().map(|()| None)
    }

    /// Fires operators until the world is quiescent, at most `budget` times.
    pub fn run(&mut self, budget: u64) -> Result<Outcome<R::Violation>, Error> {
        self.run_loop(budget, false, |world, _| Ok(world.fire()?.ok_or(Stop::Quiescent)))
    }

    /// As [`run`](World::run), but also stops when the goals hold.
    pub fn run_to_goal(&mut self, budget: u64) -> Result<Outcome<R::Violation>, Error> {
        self.run_loop(budget, true, |world, goals| Ok(goals.fire(world)?.ok_or(Stop::Quiescent)))
    }

    /// As [`run`](World::run), with custom conflict resolution. `choose` receives the world and the
    /// enabled matches that have an effect, sorted and never empty. It returns `None` to stop.
    ///
    /// ```
    #[doc = house!()]
    /// let mut world = World::new([door(1), door(2)])?;
    /// world.run_with(1, |_: &World, matches: &[Firing]| matches.last().copied())?;
    /// assert!(world.contains(open(2)));
    /// # Ok::<(), occurs::Error>(())
    /// ```
    pub fn run_with(
        &mut self,
        budget: u64,
        mut choose: impl FnMut(&Self, &[R::Firing]) -> Option<R::Firing>,
    ) -> Result<Outcome<R::Violation>, Error> {
        let fire_choice = |world: &mut Self, _: &mut GoalMonitor<R>| {
            let matches = world.list_effective_matches()?;
            if matches.is_empty() {
                return Ok(Err(Stop::Quiescent));
            }
            let Some(firing) = choose(world, &matches) else { return Ok(Err(Stop::Declined)) };
            world.advance([Event::Firing(firing)]).map(|()| Ok(firing))
        };
        self.run_loop(budget, false, fire_choice)
    }

    /// Calls `fire` until it returns a `Stop`, at most `budget` times. With `until_goal`, it must
    /// fire through the monitor.
    #[inline]
    pub(crate) fn run_loop(
        &mut self,
        budget: u64,
        until_goal: bool,
        mut fire: impl FnMut(&mut Self, &mut GoalMonitor<R>) -> Result<Result<R::Firing, Stop>, Error>,
    ) -> Result<Outcome<R::Violation>, Error> {
        let (mut tracker, mut firings) = (ViolationTracker::new(self), 0);
        let mut goals = GoalMonitor::new();
        let stop = loop {
            if until_goal && goals.are_goals_met(self)? {
                break Stop::Goal;
            }
            if firings == budget {
                break if self.can_fire()? { Stop::Budget } else { Stop::Quiescent };
            }
            if let Err(stop) = fire(self, &mut goals)? {
                break stop;
            }
            tracker.record_step(self);
            firings += 1;
        };
        Ok(Outcome { stop, firings, report: tracker.into_report(self.now(), self.unmet_goals()?) })
    }

    fn list_effective_matches(&mut self) -> Result<Vec<R::Firing>, Error> {
        let mut matches = Vec::new();
        for firing in self.agenda.list_matches(&self.state, self.next_step())? {
            if self.evaluate_firing(firing)?.is_effective() {
                matches.push(firing);
            }
        }
        Ok(matches)
    }

    /// A firing whose arithmetic fails counts as effective, so that its own step reports the error.
    fn can_fire(&mut self) -> Result<bool, Error> {
        let matches = self.agenda.list_matches(&self.state, self.next_step())?;
        let is_effective = |firing| {
            self.evaluate_firing(firing).map_or(true, |transaction| transaction.is_effective())
        };
        Ok(matches.into_iter().any(is_effective))
    }

    /// Evaluates the step of `firing`, whose `if` conditions are known to hold, without committing
    /// it.
    #[inline]
    pub(crate) fn evaluate_firing(
        &mut self,
        firing: R::Firing,
    ) -> Result<Transaction<'_, R>, Error> {
        let mut transaction = Transaction::new(self);
        transaction.buffer_confirmed_firing(firing);
        transaction.evaluate()?;
        Ok(transaction)
    }
}

impl<R: RuleSet> Transaction<'_, R> {
    #[inline]
    pub(crate) fn is_effective(&self) -> bool {
        self.find_suspension_cause().is_none()
    }

    #[inline]
    fn find_suspension_cause(&self) -> Option<SuspensionCause> {
        if self.world.state.has_effect() {
            self.world.state.violates_postcondition().then_some(SuspensionCause::Violation)
        } else {
            Some(SuspensionCause::NoEffect)
        }
    }
}

impl Display for Stop {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Stop::Quiescent => "no operator can fire",
            Stop::Budget => "the firing limit is reached",
            Stop::Goal => "the goals hold",
            Stop::Declined => "the caller chose no operator",
        })
    }
}
