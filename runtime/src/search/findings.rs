//! The results of a search.

use std::fmt::{self, Display, Formatter};

use super::{SearchLimit, Trace};
use crate::model::Error;
use crate::program::RuleSet;

/// A counterexample: a trace whose last step raises violations.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(alias = "Counterexample")]
pub struct Breach<R: RuleSet> {
    /// The path to the violations. It is empty if they hold in the root state.
    pub trace: Trace<R>,
    /// The violations after the last step of `trace`.
    pub violations: Vec<R::Violation>,
}

/// The result of a search. A transition that raises a violation is not followed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "SearchResult")]
pub struct Findings<R: RuleSet> {
    /// A path to a goal state.
    pub plan: Option<Trace<R>>,
    /// Whether no plan costs less than `plan`. With a heuristic, that assumes that it never overestimates.
    pub is_optimal: bool,
    /// A counterexample. It is a shortest one if the search is breadth first.
    #[doc(alias = "counterexample")]
    pub breach: Option<Breach<R>>,
    /// The paths to the first 100 dead ends: states with an unmet goal and no valid transition.
    pub dead_ends: Vec<Trace<R>>,
    /// The total number of dead ends.
    pub dead_end_count: u64,
    /// The operators that fired in no transition.
    pub unfired: Vec<&'static str>,
    /// The subset of `unfired` that occurs only as input actions, which search never generates.
    pub untried: Vec<&'static str>,
    /// Whether the state graph has a cycle, so that a run may not terminate.
    #[doc(alias = "has_cycle")]
    pub can_loop: bool,
    /// The number of distinct states that were reached.
    pub states: u32,
    /// Whether every reachable state was expanded. If not, an absent result proves nothing.
    pub is_exhaustive: bool,
    /// The limit that excluded a state, if any.
    pub limit: Option<SearchLimit>,
    /// It is set if [`Search::liveness`](crate::Search::liveness) asks for it, and the initial state has no violation.
    pub liveness: Option<Liveness<R>>,
}

/// The ways in which a run can miss the goals. No trace here passes through a goal state.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Liveness<R: RuleSet> {
    /// A shortest path to a state from which no path reaches the goals.
    pub trap: Option<Trace<R>>,
    /// A fair infinite run that never reaches the goals.
    pub lasso: Option<Lasso<R>>,
}

/// An infinite run: `prefix`, and then `cycle` for ever.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lasso<R: RuleSet> {
    /// The path from the root state.
    pub prefix: Trace<R>,
    /// A path from the end of `prefix` back to it. It is not empty.
    pub cycle: Trace<R>,
}

/// The error of [`World::search_with`](crate::World::search_with).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SearchError<R: RuleSet> {
    /// The cause.
    pub error: Error,
    /// The path to the failing step, or to the state whose matches or goals fail.
    pub trace: Trace<R>,
}

impl<R: RuleSet> From<Error> for SearchError<R> {
    fn from(error: Error) -> Self {
        SearchError { error, trace: Trace::from_transitions([]) }
    }
}

impl<R: RuleSet> Display for SearchError<R> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.error.fmt(f)
    }
}

impl<R: RuleSet> std::error::Error for SearchError<R> {}
