//! Plans: events indexed by step number.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::model::{Step, Timestamp};
use crate::program::{Event, RuleSet};

/// The fact `occurs_horizon(T)` in a file extends its plan to step `T`.
pub(crate) const HORIZON_PREDICATE: &str = "occurs_horizon";

/// Events indexed by step number. Steps may be added in any order, and missing steps are idle.
///
/// ```
#[doc = house!()]
/// let mut plan = occurs::Plan::new();
/// plan.push(40, push(2));
/// let mut world = World::new([door(2)])?;
/// assert!(world.follow(&plan)?.is_valid());
/// assert_eq!(world.now(), 40);
/// # Ok::<(), occurs::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan<R: RuleSet> {
    steps: IndexMap<Step, Vec<Event<R>>, FxBuildHasher>,
}

impl<R: RuleSet> Default for Plan<R> {
    fn default() -> Self {
        Plan::new()
    }
}

impl<R: RuleSet> Plan<R> {
    /// Creates an empty plan.
    pub fn new() -> Self {
        Plan { steps: IndexMap::default() }
    }

    /// Adds an event to `step`.
    #[inline]
    pub fn push(&mut self, step: Step, event: impl Into<Event<R>>) {
        self.get_events_mut(step).push(event.into());
    }

    #[inline]
    pub(crate) fn extend_step(&mut self, step: Step, events: &[Event<R>]) {
        self.get_events_mut(step).extend_from_slice(events);
    }

    #[inline]
    fn get_events_mut(&mut self, step: Step) -> &mut Vec<Event<R>> {
        match self.steps.last().map(|(last, events)| (*last, events.len())) {
            Some((last, _)) if last == step => {
                let index = self.steps.len() - 1;
                &mut self.steps[index]
            }
            last => {
                // Consecutive steps usually have the same number of events.
                let capacity = last.map_or(0, |(_, event_count)| event_count);
                self.steps.entry(step).or_insert_with(|| Vec::with_capacity(capacity))
            }
        }
    }

    /// Extends the horizon to `step` with idle steps, if it is less.
    pub fn extend_to(&mut self, step: Step) {
        self.steps.entry(step).or_default();
    }

    /// The number of events.
    pub fn len(&self) -> usize {
        self.steps.values().map(Vec::len).sum()
    }

    /// Whether there is no event.
    pub fn is_empty(&self) -> bool {
        self.steps.values().all(Vec::is_empty)
    }

    /// The last step.
    pub fn horizon(&self) -> Option<Step> {
        self.steps.keys().max().copied()
    }

    /// Returns the steps that have events, sorted by step number.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = (Step, &[Event<R>])> {
        let non_empty = self.steps.iter().filter(|(_, events)| !events.is_empty());
        let mut steps: Vec<_> =
            non_empty.map(|(step, events)| (*step, events.as_slice())).collect();
        steps.sort_unstable_by_key(|(step, _)| *step);
        steps.into_iter()
    }

    /// Returns the timestamp that `step` is given.
    pub(crate) fn find_timestamp(&self, step: Step) -> Option<Timestamp> {
        let (_, events) = self.steps.iter().find(|(other, _)| **other == step)?;
        events.iter().find_map(|event| {
            if let Event::Timestamp(timestamp) = event { Some(*timestamp) } else { None }
        })
    }

    /// Returns the step number for the initial state: 0, or less if an event precedes step 1.
    pub fn start(&self) -> Step {
        let non_empty = self.steps.iter().filter(|(_, events)| !events.is_empty());
        non_empty.map(|(step, _)| step.saturating_sub(1)).fold(0, Step::min)
    }
}
