//! Explicit-state model checking and planning, for one world or several agents.
//!
//! `engine` has the algorithms. They run on one of two state spaces: `general` takes real steps, and `ground`
//! evaluates a propositional program. Both have the same states and the same order of transitions.

mod driver;
mod engine;
mod findings;
mod general;
mod ground;
mod hooks;
mod options;
mod trace;

use self::driver::run_search;
pub use self::findings::{Breach, Findings, Lasso, Liveness, SearchError};
pub use self::hooks::SearchHooks;
pub use self::options::{Algorithm, Grounding, Search, SearchLimit, Sought};
#[cfg(feature = "cli")]
pub(crate) use self::options::{DEFAULT_MAX_MEMORY_BYTES, DEFAULT_MAX_STATES};
pub use self::trace::{IdleStep, Move, Trace};
use crate::model::Error;
use crate::program::RuleSet;
use crate::run::Agents;
use crate::world::World;

impl<R: RuleSet> World<R> {
    /// Searches from a copy of the current state. Backtracking requires the history.
    pub fn search(&self, search: Search) -> Result<Findings<R>, Error> {
        self.search_with(search, SearchHooks::default()).map_err(|failure| failure.error)
    }

    /// Whether a large search would use the ground state space.
    #[doc(hidden)]
    pub fn can_be_grounded(&self) -> bool {
        driver::ground_world(self).is_some()
    }

    /// As [`search`](World::search), with a heuristic or reports of progress. An error has the trace to it.
    pub fn search_with(
        &self,
        search: Search,
        hooks: SearchHooks<'_, R>,
    ) -> Result<Findings<R>, SearchError<R>> {
        let mut agents = Agents::new();
        agents.join(self.clone());
        run_search(agents, search, hooks)
    }
}

impl<R: RuleSet> Agents<R> {
    /// Searches every interleaving of the agents' firings. A goal state satisfies the goals of all
    /// agents. In a breadth-first search, `at_rest` is called with each state that has no valid transition.
    pub fn search(&self, search: Search, at_rest: impl FnMut(&Self)) -> Result<Findings<R>, Error> {
        let mut hooks = SearchHooks::default();
        hooks.at_rest = Some(Box::new(at_rest));
        run_search(self.clone(), search, hooks).map_err(|failure| failure.error)
    }
}
