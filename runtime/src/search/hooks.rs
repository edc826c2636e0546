//! The caller's closures in a search.

use std::ops::ControlFlow;

use super::engine::Observer;
use super::engine::state_list::{StateId, StateList};
use super::general::StateCursor;
use crate::model::Error;
use crate::program::RuleSet;
use crate::run::{AgentId, Agents};
use crate::world::World;

/// The closures of [`World::search_with`]. They are called on the caller's thread.
///
/// ```
#[doc = house!()]
/// use occurs::{Algorithm, Search, SearchHooks, Sought};
///
/// let hooks = SearchHooks::default().heuristic(|state: &World| u64::from(!state.contains(open(2))));
/// let search = Search::new(Sought::Goal).algorithm(Algorithm::AStar);
/// assert!(World::new([door(1), door(2)])?.search_with(search, hooks)?.is_optimal);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct SearchHooks<'h, R: RuleSet> {
    heuristic: Option<Hook<'h, World<R>, u64>>,
    progress: Option<Box<dyn FnMut(u32) -> ControlFlow<()> + 'h>>,
    pub(super) at_rest: Option<Hook<'h, Agents<R>, ()>>,
    /// Restores the states that the closures receive.
    pub(super) cursor: Option<StateCursor<R>>,
}

type Hook<'h, State, Output> = Box<dyn FnMut(&State) -> Output + 'h>;

impl<R: RuleSet> Default for SearchHooks<'_, R> {
    fn default() -> Self {
        SearchHooks { heuristic: None, progress: None, at_rest: None, cursor: None }
    }
}

impl<'h, R: RuleSet> SearchHooks<'h, R> {
    /// Gives [`Algorithm::AStar`](crate::Algorithm::AStar) a lower bound on the cost from a state to the goals.
    pub fn heuristic(self, heuristic: impl FnMut(&World<R>) -> u64 + 'h) -> Self {
        SearchHooks { heuristic: Some(Box::new(heuristic)), ..self }
    }

    /// Calls `progress` every few milliseconds with the number of states. `Break` ends the search with what it has found.
    pub fn progress(self, progress: impl FnMut(u32) -> ControlFlow<()> + 'h) -> Self {
        SearchHooks { progress: Some(Box::new(progress)), ..self }
    }

    /// Whether a closure receives states, which only the general state space can restore.
    pub(super) fn reads_states(&self) -> bool {
        self.heuristic.is_some() || self.at_rest.is_some()
    }
}

impl<R: RuleSet> Observer for SearchHooks<'_, R> {
    fn begin_search(&mut self) {
        self.cursor =
            self.cursor.take().map(|cursor| if cursor.state == 0 { cursor } else { cursor.fork() });
    }

    fn report_progress(&mut self, state_count: u32) -> ControlFlow<()> {
        self.progress.as_mut().map_or(ControlFlow::Continue(()), |progress| progress(state_count))
    }

    fn visit_terminal_state(&mut self, state: StateId, states: &StateList) -> Result<(), Error> {
        let Some((at_rest, cursor)) = self.at_rest.as_mut().zip(self.cursor.as_mut()) else {
            return Ok(());
        };
        cursor.restore_state(state, states).map(|()| at_rest(&cursor.agents))
    }

    fn estimate_cost(&mut self, state: StateId, states: &StateList) -> Result<u64, Error> {
        let Some((heuristic, cursor)) = self.heuristic.as_mut().zip(self.cursor.as_mut()) else {
            return Ok(0);
        };
        cursor.restore_state(state, states).map(|()| heuristic(&cursor.agents[AgentId::FIRST]))
    }
}
