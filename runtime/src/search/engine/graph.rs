//! The valid transitions of the expanded states, in compressed sparse rows.

use std::ops::Range;

use super::space::OperatorId;
use super::state_list::{StateId, TransitionId};

pub(super) type EdgeId = usize;

pub(super) struct Graph {
    /// The first edge of each state, and then the number of edges.
    starts: Vec<EdgeId>,
    pub(super) targets: Vec<StateId>,
    has_labels: bool,
    pub(super) labels: Vec<Label>,
}

#[derive(Clone, Copy)]
pub(super) struct Label {
    pub(super) transition: TransitionId,
    pub(super) operator: OperatorId,
}

impl Graph {
    pub(super) fn new(has_labels: bool) -> Self {
        Graph { starts: vec![0], targets: Vec::new(), has_labels, labels: Vec::new() }
    }

    #[inline]
    pub(super) fn add_edge(&mut self, target: StateId, label: Label) {
        self.targets.push(target);
        self.labels.extend(self.has_labels.then_some(label));
    }

    pub(super) fn end_state(&mut self) {
        self.starts.push(self.targets.len());
    }

    pub(super) fn count_bytes(&self) -> usize {
        size_of_val(&self.starts[..])
            + size_of_val(&self.targets[..])
            + size_of_val(&self.labels[..])
    }

    /// A state that is not expanded has none.
    pub(super) fn get_edges(&self, state: StateId) -> Range<EdgeId> {
        self.starts.get(state as usize + 1).map_or(0..0, |end| self.starts[state as usize]..*end)
    }

    /// Kahn's algorithm: repeatedly removes a state of in-degree 0. A state remains only if there is a cycle.
    pub(super) fn has_cycle(&self, state_count: u32) -> bool {
        let mut in_degrees = vec![0_u32; state_count as usize];
        self.targets.iter().for_each(|target| in_degrees[*target as usize] += 1);
        let mut sources =
            Vec::from_iter((0..state_count).filter(|state| in_degrees[*state as usize] == 0));
        while let Some(state) = sources.pop() {
            for &target in &self.targets[self.get_edges(state)] {
                in_degrees[target as usize] -= 1;
                sources.extend((in_degrees[target as usize] == 0).then_some(target));
            }
        }
        in_degrees.iter().any(|count| *count > 0)
    }
}
