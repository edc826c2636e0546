//! The target and the limits of a search.

use std::sync::LazyLock;

pub(crate) const DEFAULT_MAX_STATES: u32 = 1_000_000;

/// Vectors grow by doubling, so the process reserves up to twice this, which is below 1 GB.
pub(crate) const DEFAULT_MAX_MEMORY_BYTES: usize = 320 << 20;

/// The target and the limits of a search.
///
/// ```
#[doc = house!()]
/// use occurs::{Search, Sought};
///
/// let world = World::new([door(1), door(2)])?;
/// let findings = world.search(Search::new(Sought::Everything).max_depth(5))?;
/// assert_eq!(findings.plan.map(|trace| trace.0.len()), Some(1));
/// assert_eq!(findings.breach.map(|breach| breach.violations), Some(vec![draught(1, 2)]));
/// # Ok::<(), occurs::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[doc(alias = "SearchOptions")]
pub struct Search {
    pub(super) sought: Sought,
    pub(super) max_states: u32,
    pub(super) max_depth: u32,
    pub(super) max_memory: usize,
    pub(super) in_order: bool,
    pub(super) algorithm: Algorithm,
    /// 0 stands for all cores.
    threads: usize,
    pub(super) checks_liveness: bool,
    pub(super) fair_operators: &'static [&'static str],
    pub(super) grounding: Grounding,
}

/// The order in which a search for a plan expands states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Algorithm {
    /// Finds a plan with the fewest steps
    BreadthFirst,
    /// Finds a plan with the least total cost
    AStar,
    /// Finds some plan quickly, by novelty and unmet goals
    Greedy,
}

/// Selects the state space, so that tests can compare the two.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grounding {
    Never,
    /// Once the search is too large to finish in the time that grounding may take.
    IfLarge,
    IfPossible,
}

/// The target at which a search stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "SearchTarget")]
pub enum Sought {
    /// A state in which the goals hold.
    Goal,
    /// A step that raises a violation.
    Violation,
    /// No target: the search visits every reachable state.
    #[doc(alias = "Exhaustive")]
    Everything,
}

impl Search {
    /// Creates a search for `sought`, limited to 1,000,000 states and 320 MiB, with no depth limit.
    pub fn new(sought: Sought) -> Self {
        Search {
            sought,
            max_states: DEFAULT_MAX_STATES,
            max_depth: u32::MAX,
            max_memory: DEFAULT_MAX_MEMORY_BYTES,
            in_order: false,
            algorithm: Algorithm::BreadthFirst,
            threads: 0,
            checks_liveness: false,
            fair_operators: &[],
            grounding: Grounding::IfLarge,
        }
    }

    /// Stops when it reaches more than `max_states` states.
    pub fn max_states(self, max_states: u32) -> Self {
        Search { max_states, ..self }
    }

    /// Stops when the stored states and the growth of the tables exceed `max_memory` bytes.
    pub fn max_memory(self, max_memory: usize) -> Self {
        Search { max_memory, ..self }
    }

    /// Limits each path to `max_depth` steps.
    pub fn max_depth(self, max_depth: u32) -> Self {
        Search { max_depth, ..self }
    }

    /// Restricts each agent to its first enabled match, and host-controlled agents to none, so that
    /// only the interleaving varies.
    pub fn in_order(self) -> Self {
        Search { in_order: true, ..self }
    }

    /// Selects the algorithm for [`Sought::Goal`]. Any other search is breadth first.
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Search { algorithm, ..self }
    }

    /// Sets the number of threads of a breadth-first search. The default, 0, is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Search { threads, ..self }
    }

    /// Visits every state and sets [`Findings::liveness`](crate::Findings::liveness). A run is *weakly fair*
    /// to each of `fair_operators`: it does not leave one enabled for ever without firing it.
    pub fn liveness(self, fair_operators: &'static [&'static str]) -> Self {
        Search { checks_liveness: true, fair_operators, ..self }
    }

    #[doc(hidden)]
    pub fn grounding(self, grounding: Grounding) -> Self {
        Search { grounding, ..self }
    }

    pub(super) fn get_algorithm(&self) -> Algorithm {
        if self.sought == Sought::Goal && !self.checks_liveness {
            self.algorithm
        } else {
            Algorithm::BreadthFirst
        }
    }

    pub(super) fn get_thread_count(&self) -> usize {
        static CORE_COUNT: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        if self.threads == 0 { *CORE_COUNT } else { self.threads }
    }
}

/// A limit of a [`Search`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SearchLimit {
    /// [`Search::max_states`].
    States,
    /// [`Search::max_depth`].
    Depth,
    /// [`Search::max_memory`].
    Memory,
    /// The closure of [`SearchHooks::progress`](crate::SearchHooks::progress) stopped the search.
    Interrupt,
}
