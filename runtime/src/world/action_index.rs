//! Sorted copies of the actions of large steps. A step never updates them: the first query builds one.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::model::Step;
use crate::program::{Event, RuleSet};

/// A step with at most this many events is scanned.
const MAX_SCANNED_EVENTS: usize = 64;

pub(super) struct ActionIndex<R: RuleSet>(Mutex<FxHashMap<Step, Vec<R::Action>>>);

impl<R: RuleSet> Default for ActionIndex<R> {
    fn default() -> Self {
        ActionIndex(Mutex::default())
    }
}

/// A clone builds its own entries.
impl<R: RuleSet> Clone for ActionIndex<R> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<R: RuleSet> ActionIndex<R> {
    /// Whether one of `events`, which are those of `step`, applies `action`.
    pub(super) fn contains_action(
        &self,
        step: Step,
        events: &[Event<R>],
        action: R::Action,
    ) -> bool {
        let mut actions = events.iter().filter_map(|event| event.action());
        if events.len() <= MAX_SCANNED_EVENTS {
            return actions.any(|other| other == action);
        }
        let mut steps = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let sorted = steps.entry(step).or_insert_with(|| {
            let mut sorted = Vec::from_iter(actions);
            sorted.sort_unstable();
            sorted
        });
        sorted.binary_search(&action).is_ok()
    }

    #[inline]
    pub(super) fn remove_step(&mut self, step: Step) {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).remove(&step);
    }
}
