//! The search algorithms. They see a state as a list of words and a transition as a number, so they are compiled once.

mod best_first;
mod bfs;
mod graph;
mod liveness;
mod novelty;
mod round;
pub(super) mod space;
pub(super) mod state_list;
pub(super) mod state_store;
mod threads;

use std::ops::ControlFlow;

use self::best_first::{Dominance, search_best_first};
pub(super) use self::liveness::LivenessPaths;
use self::space::{Failure, StateSpace, Successor, Target};
use self::state_list::{StateId, StateList, TransitionId};
use self::state_store::StoreWriter;
use super::{Algorithm, Search, SearchLimit, Sought};
use crate::model::Error;

/// The transitions from the root state to some state.
pub(super) type Path = Vec<TransitionId>;

/// The calls that a search makes on its own thread.
pub(super) trait Observer {
    /// Is called before a search begins with a new store.
    fn begin_search(&mut self);

    fn report_progress(&mut self, state_count: u32) -> ControlFlow<()>;

    /// Is called for each state without a valid transition.
    fn visit_terminal_state(&mut self, state: StateId, states: &StateList) -> Result<(), Error>;

    fn estimate_cost(&mut self, state: StateId, states: &StateList) -> Result<u64, Error>;
}

#[derive(Clone, Copy)]
pub(super) struct Problem<'p> {
    pub(super) search: Search,
    /// For each operator and then for an idle step, whether a run is weakly fair to it.
    pub(super) is_fair: &'p [bool],
    pub(super) has_root_violation: bool,
    /// Whether the search can be repeated at little cost, and without an effect on its observer.
    pub(super) can_restart: bool,
}

#[derive(Default)]
pub(super) struct Exploration {
    pub(super) plan: Option<Path>,
    /// Its last transition raises a violation.
    pub(super) breach: Option<Path>,
    pub(super) dead_ends: Vec<Path>,
    pub(super) dead_end_count: u64,
    pub(super) has_fired: Vec<bool>,
    pub(super) can_loop: bool,
    /// Whether `can_loop` is false only because the edges were not stored.
    pub(super) needs_edges: bool,
    pub(super) state_count: u32,
    pub(super) is_exhaustive: bool,
    pub(super) limit: Option<SearchLimit>,
    pub(super) liveness: Option<LivenessPaths>,
}

pub(super) struct FailedPath {
    pub(super) error: Error,
    pub(super) path: Path,
}

pub(super) fn explore(
    problem: Problem<'_>,
    space: &mut dyn StateSpace,
    observer: &mut dyn Observer,
) -> Result<Exploration, FailedPath> {
    let algorithm = problem.search.get_algorithm();
    if algorithm != Algorithm::BreadthFirst {
        let mut search = |dominance| {
            search_best_first(Explorer::new(problem, space, observer)?, space, dominance)
        };
        let mut result = search(Dominance::Cost)?;
        if algorithm == Algorithm::AStar && result.limit == Some(SearchLimit::Depth) {
            let plan = result.plan;
            result = search(Dominance::CostAndDepth)?;
            result.plan = result.plan.or(plan);
        }
        // Only breadth-first search finds shortest counterexamples, dead ends and cycles, and reaches
        // every state within the depth limit.
        if result.plan.is_some() || result.limit.is_some_and(|limit| limit != SearchLimit::Depth) {
            return Ok(result);
        }
    }
    // Most graphs show early that they have a cycle, or have only forward edges. Neither needs its edges.
    let stores_edges = problem.search.checks_liveness || !problem.can_restart;
    let mut search = |stores_edges| {
        bfs::search_breadth_first(Explorer::new(problem, space, observer)?, space, stores_edges)
    };
    let mut result = search(stores_edges)?;
    if result.needs_edges
        && !matches!(result.limit, Some(SearchLimit::Interrupt | SearchLimit::Memory))
    {
        let with_edges = search(true)?;
        result.can_loop = with_edges.can_loop;
        if !with_edges.can_loop {
            (result.is_exhaustive, result.limit) = (with_edges.is_exhaustive, with_edges.limit);
        }
    }
    Ok(result)
}

/// The state that all algorithms have.
struct Explorer<'e> {
    problem: Problem<'e>,
    observer: &'e mut dyn Observer,
    store: StoreWriter,
    result: Exploration,
    /// The memory in use outside `store`, at the last measurement.
    other_bytes: usize,
}

impl<'e> Explorer<'e> {
    fn new(
        problem: Problem<'e>,
        space: &mut dyn StateSpace,
        observer: &'e mut dyn Observer,
    ) -> Result<Self, FailedPath> {
        observer.begin_search();
        let store =
            space.create_store().map_err(|error| FailedPath { error, path: Path::new() })?;
        let result = Exploration {
            has_fired: vec![false; problem.is_fair.len()],
            state_count: 1,
            ..Exploration::default()
        };
        Ok(Explorer { problem, observer, store, result, other_bytes: 0 })
    }

    #[inline]
    fn must_stop(&self) -> bool {
        let has_target = match self.problem.search.sought {
            _ if self.problem.search.checks_liveness => false,
            Sought::Goal => self.result.plan.is_some(),
            Sought::Violation => self.result.breach.is_some() || self.problem.has_root_violation,
            Sought::Everything => false,
        };
        has_target || self.result.limit.is_some_and(|limit| limit != SearchLimit::Depth)
    }

    #[inline]
    fn exceeds_memory(&self) -> bool {
        self.store.count_bytes() + self.other_bytes > self.problem.search.max_memory
    }

    /// Counts a new state. Returns false, and records the limit, if there is no capacity for it.
    #[inline]
    fn try_count_state(&mut self) -> bool {
        if self.exceeds_memory() {
            self.result.limit = Some(SearchLimit::Memory);
        } else if self.result.state_count >= self.problem.search.max_states.min(MAX_STATES) {
            self.result.limit = Some(SearchLimit::States);
        } else {
            self.result.state_count += 1;
            return true;
        }
        false
    }

    /// Records that the operator of `successor` has fired, and the first counterexample.
    #[inline]
    fn record_transition(&mut self, from: StateId, successor: &Successor) {
        self.result.has_fired[successor.operator as usize] |=
            !matches!(successor.target, Target::Violation { has_effect: false });
        if matches!(successor.target, Target::Violation { .. }) && self.result.breach.is_none() {
            self.result.breach = Some(self.extend_path(from, Some(successor.transition)));
        }
    }

    fn report_progress(&mut self) {
        if !self.must_stop() && self.observer.report_progress(self.result.state_count).is_break() {
            self.result.limit = Some(SearchLimit::Interrupt);
        }
    }

    fn locate_failure(&self, state: StateId, Failure { error, transition }: Failure) -> FailedPath {
        FailedPath { error, path: self.extend_path(state, transition) }
    }

    /// Returns the path to `state`, followed by `transition`.
    fn extend_path(&self, state: StateId, transition: Option<TransitionId>) -> Path {
        self.store.get_states().find_path(state).into_iter().chain(transition).collect()
    }
}

/// A hash of 32 bits selects a slot of the visited set.
const MAX_STATES: u32 = 1 << 31;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Failure { error, transition: None }
    }
}
