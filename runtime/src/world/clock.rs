//! The timestamps of the steps.

use crate::model::{Step, Timestamp};

/// Each field is `None` until a step is given a timestamp.
#[derive(Clone)]
pub(super) struct Clock {
    /// The timestamp of the last step.
    pub(super) current: Option<Timestamp>,
    /// That of the step before. It is maintained only without history.
    pub(super) previous: Option<Timestamp>,
    /// With history, an entry for each step that was given a timestamp.
    log: Vec<ClockChange>,
}

#[derive(Clone, Copy)]
struct ClockChange {
    step: Step,
    previous: Option<Timestamp>,
}

impl Clock {
    pub(super) fn new(start: Option<Timestamp>) -> Self {
        Clock { current: start, previous: start, log: Vec::new() }
    }

    #[inline]
    pub(super) fn commit(&mut self, step: Step, timestamp: Option<Timestamp>, has_history: bool) {
        self.previous = self.current;
        if timestamp.is_some() {
            self.log.extend(has_history.then_some(ClockChange { step, previous: self.current }));
            self.current = timestamp;
        }
    }

    /// Requires the history.
    pub(super) fn find_timestamp(&self, step: Step) -> Option<Timestamp> {
        self.log.get(self.count_changes(step)).map_or(self.current, |later| later.previous)
    }

    /// Reverts the changes after `step`.
    pub(super) fn rewind(&mut self, step: Step) {
        self.current = self.find_timestamp(step);
        self.log.truncate(self.count_changes(step));
    }

    fn count_changes(&self, last_step: Step) -> usize {
        self.log.partition_point(|change| change.step <= last_step)
    }
}
