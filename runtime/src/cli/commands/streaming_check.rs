//! Checks the steps of a plan while the rest of it is being read.
//!
//! Any error cancels the stream, because an input error later in the plan takes precedence. The
//! check then starts again with the whole plan.

use std::panic::{self, AssertUnwindSafe};

use super::job::convert_error;
use super::plan_check::PlanCheck;
use crate::check::{Checker, ViolationTracker};
use crate::cli::inspector::{Inspector, PlanUsage};
use crate::cli::output::CheckOutput;
use crate::facts::{Input, PlanStream, RestartRequest};
use crate::model::{ReadError, Step};
use crate::program::{Event, RuleSet, Storage};
use crate::world::World;

pub(super) struct StreamingCheck<'j, R: RuleSet, I> {
    check: PlanCheck<'j, R, I>,
    /// `Some` from the start of the stream until it is cancelled.
    state: Option<StreamState<R>>,
}

struct StreamState<R: RuleSet> {
    world: World<R>,
    tracker: ViolationTracker<R>,
}

impl<'j, R: RuleSet, I: Inspector<R>> StreamingCheck<'j, R, I> {
    pub(super) fn new(check: PlanCheck<'j, R, I>) -> Self {
        StreamingCheck { check, state: None }
    }

    /// Returns `None` if the inspector needs the plan before its first step, or the world needs its first timestamp.
    pub(super) fn as_stream(&mut self) -> Option<&mut dyn PlanStream<R>> {
        if self.check.get_plan_usage() == PlanUsage::BeforeCheck || R::State::IS_TEMPORAL {
            None
        } else {
            Some(self)
        }
    }

    /// `input` is the result of the read that this stream was passed to.
    pub(super) fn finish_check(self, input: Input<R>) -> Result<CheckOutput, ReadError> {
        let Some(StreamState { mut world, tracker }) = self.state else {
            return self.check.check_input(input);
        };
        let horizon = input.plan.horizon().filter(|horizon| *horizon > world.now());
        let report =
            Checker::resume(&mut world, tracker).finish_at(horizon).map_err(convert_error)?;
        self.check.create_output(world, input, report)
    }
}

impl<R: RuleSet, I: Inspector<R>> PlanStream<R> for StreamingCheck<'_, R, I> {
    fn retains_plan(&self) -> bool {
        self.check.get_plan_usage() != PlanUsage::Never
    }

    fn start_stream(&mut self, input: &mut Input<R>) -> Result<(), RestartRequest> {
        let world = run_speculatively(|| self.check.create_world(input))?;
        self.state = Some(StreamState { tracker: ViolationTracker::new(&world), world });
        Ok(())
    }

    fn consume_step(&mut self, step: Step, events: &[Event<R>]) -> Result<(), RestartRequest> {
        let StreamState { world, tracker } = self.state.as_mut().ok_or(RestartRequest)?;
        run_speculatively(|| tracker.take_step_at(world, step, events.iter().copied()))?;
        self.check.record_step(step, events);
        Ok(())
    }

    fn cancel_stream(&mut self) {
        self.state = None;
    }
}

/// Requests a restart if `evaluate` fails or panics. A user-defined function may panic in a state
/// that only an incomplete input or a wrong prediction reaches.
pub(super) fn run_speculatively<T, E>(
    evaluate: impl FnOnce() -> Result<T, E>,
) -> Result<T, RestartRequest> {
    panic::catch_unwind(AssertUnwindSafe(evaluate)).ok().and_then(Result::ok).ok_or(RestartRequest)
}

#[cfg(test)]
mod tests {
    use super::{RestartRequest, run_speculatively};

    #[test]
    fn an_error_or_a_panic_requests_a_restart() {
        assert_eq!(run_speculatively(|| Ok::<_, ()>(7)).ok(), Some(7));
        assert!(matches!(run_speculatively(|| Err::<(), _>("overflow")), Err(RestartRequest)));
        assert!(matches!(
            run_speculatively::<(), ()>(|| panic!("missing fact")),
            Err(RestartRequest)
        ));
    }
}
