//! Liveness: the runs that never reach the goals.
//!
//! A *pending* state is one that a path reaches without a goal state. Tarjan's algorithm yields their strongly
//! connected components, each after those that it reaches. A component has a weakly fair cycle if it has an edge,
//! and for each fair operator a state that disables it or an edge that fires it.

use std::collections::VecDeque;
use std::ops::Range;

use super::Path;
use super::graph::{EdgeId, Graph};
use super::space::OperatorId;
use super::state_list::{StateId, StateList};

const NONE: u32 = u32::MAX;

pub(crate) struct LivenessPaths {
    pub(crate) trap: Option<Path>,
    /// A path, and a cycle from its end.
    pub(crate) lasso: Option<[Path; 2]>,
}

struct Analysis<'a> {
    graph: &'a Graph,
    fair_operators: Vec<OperatorId>,
    /// For each pending state, the root of its component.
    components: Vec<StateId>,
    /// By root: whether the component may reach a goal state, and whether it has a fair cycle.
    may_reach_goal: Vec<bool>,
    has_fair_cycle: Vec<bool>,
}

/// The states from `complete_count` on may lack edges, so they may reach the goals.
pub(super) fn check_liveness(
    graph: &Graph,
    states: &StateList,
    complete_count: u32,
    is_fair: &[bool],
) -> LivenessPaths {
    let state_count = states.len() as usize;
    let mut analysis = Analysis {
        graph,
        fair_operators: (0..)
            .zip(is_fair)
            .filter(|(_, is_fair)| **is_fair)
            .map(|(operator, _)| operator)
            .collect(),
        components: vec![NONE; state_count],
        may_reach_goal: vec![false; state_count],
        has_fair_cycle: vec![false; state_count],
    };
    let is_pending = |state| state < complete_count && !states.is_goal(state);
    if !is_pending(0) {
        return LivenessPaths { trap: None, lasso: None };
    }
    analysis.find_components(&is_pending);
    let get_component = |state: StateId| analysis.components[state as usize] as usize;
    let trap =
        analysis.find_path(0, &is_pending, &|state| !analysis.may_reach_goal[get_component(state)]);
    let prefix =
        analysis.find_path(0, &is_pending, &|state| analysis.has_fair_cycle[get_component(state)]);
    let lasso = prefix.map(|prefix| {
        let cycle = analysis.build_cycle(analysis.get_end(0, &prefix));
        [prefix, cycle].map(|edges| analysis.convert_edges(&edges))
    });
    LivenessPaths { trap: trap.map(|edges| analysis.convert_edges(&edges)), lasso }
}

/// A state on the path of a depth-first search.
struct Frame {
    state: StateId,
    remaining_edges: Range<EdgeId>,
    /// The least position on the stack that its subtree has an edge to.
    low_link: u32,
}

impl Analysis<'_> {
    fn find_components(&mut self, is_pending: &dyn Fn(StateId) -> bool) {
        let (mut positions, mut stack) = (vec![NONE; self.components.len()], vec![0]);
        let mut frames =
            vec![Frame { state: 0, remaining_edges: self.graph.get_edges(0), low_link: 0 }];
        positions[0] = 0;
        while let Some(frame) = frames.last_mut() {
            let Some(state) = frame.remaining_edges.next().map(|edge| self.graph.targets[edge])
            else {
                let (position, low_link) = (positions[frame.state as usize], frame.low_link);
                if low_link == position {
                    self.add_component(&stack.split_off(position as usize), is_pending);
                }
                frames.pop();
                frames
                    .last_mut()
                    .into_iter()
                    .for_each(|parent| parent.low_link = parent.low_link.min(low_link));
                continue;
            };
            if positions[state as usize] == NONE && is_pending(state) {
                positions[state as usize] = stack.len() as u32;
                frames.push(Frame {
                    state,
                    remaining_edges: self.graph.get_edges(state),
                    low_link: stack.len() as u32,
                });
                stack.push(state);
            } else if self.components[state as usize] == NONE {
                frame.low_link = frame.low_link.min(positions[state as usize]);
            }
        }
    }

    fn add_component(&mut self, states: &[StateId], is_pending: &dyn Fn(StateId) -> bool) {
        let root = states[0];
        states.iter().for_each(|state| self.components[*state as usize] = root);
        let mut targets =
            states.iter().flat_map(|state| &self.graph.targets[self.graph.get_edges(*state)]);
        let has_cycle = targets.clone().any(|target| self.components[*target as usize] == root);
        self.may_reach_goal[root as usize] = targets.any(|target| {
            !is_pending(*target) || self.may_reach_goal[self.components[*target as usize] as usize]
        });
        self.has_fair_cycle[root as usize] = has_cycle
            && self
                .fair_operators
                .iter()
                .all(|operator| states.iter().any(|state| self.is_fair_to(*operator, *state)));
    }

    /// Whether a cycle through `state` can satisfy the fairness of `operator` there.
    fn is_fair_to(&self, operator: OperatorId, state: StateId) -> bool {
        self.find_inner_edge(state, Some(operator)).is_some()
            || self.graph.get_edges(state).all(|edge| self.graph.labels[edge].operator != operator)
    }

    /// Returns an edge from `state` that stays in its component.
    fn find_inner_edge(&self, state: StateId, operator: Option<OperatorId>) -> Option<EdgeId> {
        self.graph.get_edges(state).find(|edge| {
            self.components[self.graph.targets[*edge] as usize] == self.components[state as usize]
                && operator.is_none_or(|operator| operator == self.graph.labels[*edge].operator)
        })
    }

    /// Returns a fair cycle through `entry`, whose component has one.
    fn build_cycle(&self, entry: StateId) -> Vec<EdgeId> {
        let is_inner =
            |state: StateId| self.components[state as usize] == self.components[entry as usize];
        let mut cycle = Vec::new();
        for &operator in &self.fair_operators {
            cycle.extend(
                self.find_path(self.get_end(entry, &cycle), &is_inner, &|state| {
                    self.is_fair_to(operator, state)
                })
                .unwrap_or_default(),
            );
            cycle.extend(self.find_inner_edge(self.get_end(entry, &cycle), Some(operator)));
        }
        if cycle.is_empty() {
            cycle.extend(self.find_inner_edge(entry, None));
        }
        cycle.extend(
            self.find_path(self.get_end(entry, &cycle), &is_inner, &|state| state == entry)
                .unwrap_or_default(),
        );
        cycle
    }

    /// Returns a shortest path from `start` to a target, through allowed states.
    fn find_path(
        &self,
        start: StateId,
        is_allowed: &dyn Fn(StateId) -> bool,
        is_target: &dyn Fn(StateId) -> bool,
    ) -> Option<Vec<EdgeId>> {
        let (mut parents, mut queue) = (vec![NONE; self.components.len()], VecDeque::from([start]));
        parents[start as usize] = start;
        let mut state = loop {
            let state = queue.pop_front()?;
            if is_target(state) {
                break state;
            }
            for &target in &self.graph.targets[self.graph.get_edges(state)] {
                if parents[target as usize] == NONE && is_allowed(target) {
                    parents[target as usize] = state;
                    queue.push_back(target);
                }
            }
        };
        let mut path = Vec::new();
        while state != start {
            path.extend(
                self.graph
                    .get_edges(parents[state as usize])
                    .find(|edge| self.graph.targets[*edge] == state),
            );
            state = parents[state as usize];
        }
        path.reverse();
        Some(path)
    }

    fn get_end(&self, start: StateId, path: &[EdgeId]) -> StateId {
        path.last().map_or(start, |edge| self.graph.targets[*edge])
    }

    fn convert_edges(&self, edges: &[EdgeId]) -> Path {
        edges.iter().map(|edge| self.graph.labels[*edge].transition).collect()
    }
}
