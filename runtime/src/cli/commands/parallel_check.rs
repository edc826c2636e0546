//! Checks a prefix and a suffix of a generated plan on two threads.
//!
//! The suffix starts from a predicted state, and both threads take the *split step*. If their
//! fluents and violations are then equal, so are those of all later steps. Otherwise the result of
//! the suffix is discarded, and the first thread takes the remaining steps.

use super::streaming_check::run_speculatively;
use crate::check::ViolationTracker;
use crate::cli::output::console::Progress;
use crate::cli::plan_generator::PlanGenerator;
use crate::model::{Error, Kind, Record, Report, Step};
use crate::program::{RuleSet, Storage};
use crate::world::{Options, World};

/// A shorter suffix takes less time than starting a thread.
const MIN_SUFFIX_EVENT_COUNT: usize = 1 << 11;

pub(super) struct ParallelCheck<'c, R: RuleSet> {
    /// The initial facts and fluents.
    pub(super) facts: &'c [R::Fact],
    pub(super) plan: &'c dyn PlanGenerator<R>,
    pub(super) progress: &'c Progress,
}

/// Everything that determines the violation intervals of the later steps.
struct Snapshot<R: RuleSet> {
    fluents: Vec<R::Fact>,
    violations: Vec<R::Violation>,
}

struct SuffixResult<R: RuleSet> {
    /// The state after the split step.
    snapshot: Snapshot<R>,
    tracker: ViolationTracker<R>,
    unmet_goals: Vec<R::Violation>,
}

impl<R: RuleSet> Snapshot<R> {
    fn new(world: &World<R>) -> Self {
        Snapshot { fluents: world.list_fluents(), violations: world.violations() }
    }

    fn matches_world(&self, world: &World<R>) -> bool {
        self.fluents == world.list_fluents() && self.violations == world.violations()
    }
}

impl<R: RuleSet> ParallelCheck<'_, R> {
    /// `world` is in the initial state, and is left in that of any step.
    pub(super) fn check_plan(&self, world: &mut World<R>) -> Result<Report<R::Violation>, Error> {
        let (mut tracker, horizon) = (ViolationTracker::new(world), self.plan.get_horizon());
        self.progress.set_total(self.plan.count_events(horizon));
        if let Some(split_step) = self.find_split_step() {
            let mut suffix = None;
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| suffix = run_speculatively(|| self.check_suffix(split_step)).ok());
                self.take_steps_until(world, &mut tracker, split_step)
            })?;
            if let Some(suffix) = suffix.filter(|suffix| suffix.snapshot.matches_world(world)) {
                tracker.append_suffix(suffix.tracker, split_step);
                return Ok(tracker.into_report(horizon, suffix.unmet_goals));
            }
        }
        self.take_steps_until(world, &mut tracker, horizon)?;
        Ok(tracker.into_report(horizon, world.unmet_goals()?))
    }

    /// Returns the step that balances the two threads, if the second one would save time.
    fn find_split_step(&self) -> Option<Step> {
        let horizon = self.plan.get_horizon();
        let event_count = self.plan.count_events(horizon);
        // The second thread must first load the facts, each in about the time of an event.
        let suffix_count = event_count.checked_sub(self.facts.len())? / 2;
        // The state of a temporal condition is not among the predicted fluents.
        if R::State::IS_TEMPORAL
            || suffix_count < MIN_SUFFIX_EVENT_COUNT
            || rayon::current_num_threads() == 1
        {
            return None;
        }
        let (mut low, mut high) = (1, horizon);
        while low < high {
            let middle = low.midpoint(high);
            if self.plan.count_events(middle) < event_count - suffix_count {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        (low < horizon).then_some(low)
    }

    fn check_suffix(&self, split_step: Step) -> Result<SuffixResult<R>, Error> {
        let start = split_step - 1;
        let rigid_facts = self.facts.iter().filter(|fact| fact.schema().kind != Kind::Fluent);
        let facts = Vec::from_iter(rigid_facts.copied().chain(self.plan.predict_fluents(start)));
        let options = Options::default().history(false).start(start).without_snapshots();
        let mut world = World::with_options(facts.iter().copied(), options)?;
        // The checks of the initial state do not apply to the predicted one.
        let mut discarded_tracker = ViolationTracker::new(&world);
        self.take_steps_until(&mut world, &mut discarded_tracker, split_step)?;
        let (snapshot, mut tracker) = (Snapshot::new(&world), ViolationTracker::new(&world));
        self.take_steps_until(&mut world, &mut tracker, self.plan.get_horizon())?;
        Ok(SuffixResult { snapshot, tracker, unmet_goals: world.unmet_goals()? })
    }

    fn take_steps_until(
        &self,
        world: &mut World<R>,
        tracker: &mut ViolationTracker<R>,
        last_step: Step,
    ) -> Result<(), Error> {
        let steps = self.plan.generate_steps(world.next_step());
        for (step, events) in steps.take_while(|(step, _)| *step <= last_step) {
            tracker.take_step_at(world, step, events.iter().copied())?;
            self.progress.advance(events.len());
        }
        world.idle_until_with(last_step, |world| tracker.record_step(world))
    }
}
