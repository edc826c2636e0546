//! The additive heuristic: the number of firings to the goals, if each literal stayed true once it is
//! reached, and if the costs of conjuncts added up.
//!
//! The program is an AND/OR graph, on which Knuth's generalization of Dijkstra's algorithm computes the costs.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use super::condition::{Bit, Conjunction, Mask};
use super::program::Rule;
use crate::program::grounding::{AtomId, Role};

/// The first nodes are the literals: `2 * atom` if it is false, and the next if it is true.
type NodeId = u32;

/// The estimate if the relaxation does not reach the goals. It ignores counts, so that proves nothing.
const UNREACHED: u32 = u32::MAX;

pub(super) struct RelaxedGraph {
    atom_count: u32,
    nodes: Vec<Progress>,
    /// The nodes that have each node as a child.
    parents: Vec<Vec<NodeId>>,
    /// The nodes without children.
    leaves: Vec<NodeId>,
    goal: NodeId,
}

#[derive(Clone, Copy)]
struct Progress {
    /// The number of children that must still be reached: 1 for an OR node, and all for an AND node.
    missing_count: u32,
    /// Its own cost, plus those of the children so far.
    cost: u32,
}

/// The buffers of an evaluation.
#[derive(Clone, Default)]
pub(super) struct Workspace {
    nodes: Vec<Progress>,
    /// The reached nodes whose cost is the current one, and the others.
    current: Vec<NodeId>,
    later: BinaryHeap<Reverse<(u32, NodeId)>>,
}

fn get_literal((atom, value): (Bit, bool)) -> NodeId {
    2 * atom + u32::from(value)
}

impl RelaxedGraph {
    pub(super) fn new(rules: &[Rule], bits: &BTreeMap<AtomId, Bit>, atom_count: u32) -> Self {
        let node_count = 2 * atom_count as usize;
        let nodes = vec![Progress { missing_count: 1, cost: 0 }; node_count];
        let mut graph = RelaxedGraph {
            atom_count,
            nodes,
            parents: vec![Vec::new(); node_count],
            leaves: Vec::new(),
            goal: 0,
        };
        let (mut negations, mut firings, mut definitions) =
            (BTreeMap::new(), BTreeMap::new(), BTreeMap::<_, BTreeSet<_>>::new());
        for Rule { role, head, firing, body } in rules {
            let mut get_firing = |graph: &mut Self, atom| {
                *firings.entry(atom).or_insert_with(|| graph.add_node([], 1, 1))
            };
            let (target, firing) = match role {
                Role::Activation => (get_firing(&mut graph, *head), None),
                Role::Add | Role::Delete => (
                    get_literal((bits[head], *role == Role::Add)),
                    firing.map(|atom| get_firing(&mut graph, atom)),
                ),
                Role::View { .. } => {
                    definitions.entry(Some(bits[head])).or_default().insert(body);
                    (get_literal((bits[head], true)), None)
                }
                Role::Goal => {
                    definitions.entry(None).or_default().insert(body);
                    continue;
                }
                Role::Fact | Role::Failure | Role::Invariant => continue,
            };
            // Many rules have the same negation, which then has one node.
            let negation = (!body.negative.is_empty()).then(|| {
                *negations.entry(&body.negative).or_insert_with(|| {
                    graph.add_conjunction(
                        body.negative.iter().map(|atom| get_literal((*atom, false))),
                    )
                })
            });
            let node = graph.add_conjunction(
                body.positive
                    .iter()
                    .map(|atom| get_literal((*atom, true)))
                    .chain(negation)
                    .chain(firing),
            );
            graph.parents[node as usize].push(target);
        }
        graph.goal = graph.add_refutation(definitions.remove(&None).unwrap_or_default());
        for (atom, bodies) in definitions {
            let node = graph.add_refutation(bodies);
            graph.parents[node as usize].extend(atom.map(|atom| get_literal((atom, false))));
        }
        graph
    }

    /// Returns the node that is reached when none of `bodies` holds.
    fn add_refutation(&mut self, bodies: BTreeSet<&Conjunction>) -> NodeId {
        let mut refute = |body: &Conjunction| {
            let literals = Vec::from_iter(
                body.list_literals().map(|(atom, value)| get_literal((atom, !value))),
            );
            self.add_node(literals, body.counts.is_empty().into(), 0)
        };
        let children = Vec::from_iter(bodies.into_iter().map(&mut refute));
        self.add_conjunction(children)
    }

    fn add_conjunction(&mut self, children: impl IntoIterator<Item = NodeId>) -> NodeId {
        match Vec::from_iter(children) {
            children if children.len() == 1 => children[0],
            children => self.add_node(children.iter().copied(), children.len() as u32, 0),
        }
    }

    fn add_node(
        &mut self,
        children: impl IntoIterator<Item = NodeId>,
        missing_count: u32,
        cost: u32,
    ) -> NodeId {
        let node = self.nodes.len() as NodeId;
        self.nodes.push(Progress { missing_count, cost });
        self.parents.push(Vec::new());
        self.leaves.extend((missing_count == 0).then_some(node));
        children.into_iter().for_each(|child| self.parents[child as usize].push(node));
        node
    }

    /// `state` has all its views.
    pub(super) fn estimate_cost(
        &self,
        state: &[u64],
        Workspace { nodes, current, later }: &mut Workspace,
    ) -> u32 {
        nodes.clone_from(&self.nodes);
        current.clone_from(&self.leaves);
        later.clear();
        for literal in
            (0..self.atom_count).map(|atom| get_literal((atom, Mask::new(atom).select(state) != 0)))
        {
            nodes[literal as usize].missing_count = 0;
            current.push(literal);
        }
        while let Some(node) = current.pop().or_else(|| later.pop().map(|Reverse((_, node))| node))
        {
            let cost = nodes[node as usize].cost;
            if node == self.goal {
                return cost;
            }
            for &parent in &self.parents[node as usize] {
                let progress = &mut nodes[parent as usize];
                if progress.missing_count > 0 {
                    (progress.missing_count, progress.cost) =
                        (progress.missing_count - 1, progress.cost.saturating_add(cost));
                    match progress.missing_count {
                        0 if progress.cost == cost => current.push(parent),
                        0 => later.push(Reverse((progress.cost, parent))),
                        _ => {}
                    }
                }
            }
        }
        UNREACHED
    }
}
