//! Stratification: orders the relations by the strongly connected components (SCCs) of their
//! dependency graph, and rejects cycles through negation, aggregation or deletion.
//!
//! Only post-state atoms are dependencies, because the pre-state is complete before a step starts.

use std::collections::BTreeMap;

use itertools::Itertools;
use petgraph::algo::{astar, kosaraju_scc};
use petgraph::graphmap::DiGraphMap;

use crate::diagnostics::Diagnostics;
use crate::ir::{
    Atom, HeadKind, Literal, Program, RelationId, RelationKind, Rule, StateVersion, TemporalKind,
};

/// One SCC of the dependency graph.
#[derive(Clone)]
pub struct Stratum {
    pub relations: Vec<RelationId>,
    pub is_recursive: bool,
}

/// When relations are derived.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// Once, when the rigid facts are loaded.
    Load,
    /// For the initial state, and in every step.
    Step,
    /// When goals are evaluated, into separate tables.
    End,
}

/// The strata of one phase at the same depth. They are independent, so are evaluated together.
pub struct Layer {
    pub phase: Phase,
    pub strata: Vec<Stratum>,
}

impl Layer {
    pub fn relations(&self) -> impl Iterator<Item = RelationId> {
        self.strata.iter().flat_map(|stratum| stratum.relations.iter().copied())
    }
}

impl TemporalKind {
    pub fn get_phase(self) -> Phase {
        match self {
            TemporalKind::Rigid => Phase::Load,
            TemporalKind::End => Phase::End,
            _ => Phase::Step,
        }
    }
}

/// The label of a dependency edge. Parallel edges keep the greatest label.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum EdgeKind {
    Positive,
    Negation,
    Aggregate,
    Delete,
}

/// Has an edge from each relation to each relation whose post-state it reads.
type DependencyGraph = DiGraphMap<RelationId, EdgeKind>;

/// Returns the layers in evaluation order.
pub fn stratify(program: &Program, diagnostics: &mut Diagnostics) -> Vec<Layer> {
    let mut graph = DependencyGraph::new();
    program.relation_ids().for_each(|id| _ = graph.add_node(id));
    for (rule, atom, edge_kind) in list_dependencies(program) {
        let existing = graph.edge_weight(rule.head.relation, atom.relation).copied();
        graph.add_edge(
            rule.head.relation,
            atom.relation,
            edge_kind.max(existing.unwrap_or(edge_kind)),
        );
    }
    let mut depths = vec![0; program.relations.len()];
    let mut layers = BTreeMap::<(Phase, usize), Vec<Stratum>>::new();
    // Kosaraju's algorithm yields the SCCs in reverse topological order: dependencies first.
    for mut relations in kosaraju_scc(&graph) {
        relations.sort();
        let phase = program[relations[0]].temporal_kind.get_phase();
        let dependencies = relations.iter().flat_map(|id| graph.neighbors(*id));
        let (inner, outer): (Vec<_>, Vec<_>) = dependencies.partition(|id| relations.contains(id));
        let same_phase = outer.iter().filter(|id| program[**id].temporal_kind.get_phase() == phase);
        let depth = same_phase.map(|id| depths[id.0] + 1).max().unwrap_or(0);
        relations.iter().for_each(|id| depths[id.0] = depth);
        let stratum = Stratum { relations, is_recursive: !inner.is_empty() };
        report_cycle(program, &graph, &stratum, diagnostics);
        layers.entry((phase, depth)).or_default().push(stratum);
    }
    let build_layer = |((phase, _), mut strata): (_, Vec<Stratum>)| {
        strata.sort_by_key(|stratum| stratum.relations[0]);
        Layer { phase, strata }
    };
    layers.into_iter().map(build_layer).collect()
}

fn list_dependencies(program: &Program) -> impl Iterator<Item = (&Rule, &Atom, EdgeKind)> + Clone {
    let literals =
        program.rules.iter().flat_map(|rule| rule.body.iter().map(move |literal| (rule, literal)));
    literals.flat_map(|(rule, literal)| {
        let edge_kind = match literal {
            _ if rule.head_kind == HeadKind::Delete => EdgeKind::Delete,
            Literal::Not(_) => EdgeKind::Negation,
            Literal::Aggregate(_) => EdgeKind::Aggregate,
            _ => EdgeKind::Positive,
        };
        let post_state_atoms =
            literal.atoms().into_iter().filter(|atom| atom.state_version == StateVersion::Post);
        post_state_atoms.map(move |atom| (rule, atom, edge_kind))
    })
}

fn report_cycle(
    program: &Program,
    graph: &DependencyGraph,
    stratum: &Stratum,
    diagnostics: &mut Diagnostics,
) {
    let is_in_cycle = |id| stratum.is_recursive && stratum.relations.contains(id);
    let mut inner = list_dependencies(program)
        .filter(|(rule, atom, _)| is_in_cycle(&rule.head.relation) && is_in_cycle(&atom.relation));
    if let Some((rule, ..)) =
        inner.clone().find(|(rule, ..)| program.find_initial_fluent_literal(rule).is_some())
    {
        diagnostics.error(
            rule.head.span,
            "a rule that reads the initial rows of a fluent cannot be recursive",
        );
    }
    let Some((rule, atom, edge_kind)) =
        inner.find(|(.., edge_kind)| *edge_kind != EdgeKind::Positive)
    else {
        return;
    };
    let head = rule.head.relation;
    let Some((_, return_path)) = astar(graph, atom.relation, |id| id == head, |_| 1, |_| 0) else {
        return;
    };
    let cause = match edge_kind {
        EdgeKind::Aggregate => "an aggregate",
        EdgeKind::Delete => "a delete",
        _ => "negation",
    };
    let cycle: Vec<_> = [head].into_iter().chain(return_path).collect();
    let error = diagnostics.error(atom.span, format!("these rules form a cycle through {cause}"));
    error.help(format!("the cycle is {}", format_cycle(program, graph, &cycle)));
    if edge_kind == EdgeKind::Delete {
        error.help("what a step deletes from a fluent cannot depend on that fluent's `next`");
    }
}

/// Formats `cycle` without its auxiliary relations. A contracted path shows its greatest label.
fn format_cycle(program: &Program, graph: &DependencyGraph, cycle: &[RelationId]) -> String {
    let edges: Vec<_> = cycle.iter().copied().tuple_windows().collect();
    let is_visible = |id: RelationId| program[id].kind != RelationKind::Hidden;
    let first = edges.iter().position(|(from, _)| is_visible(*from)).unwrap_or(0);
    let (mut text, mut strongest) = (program[edges[first].0].name.to_string(), EdgeKind::Positive);
    for (from, to) in edges[first..].iter().chain(&edges[..first]) {
        strongest = strongest.max(graph[(*from, *to)]);
        if is_visible(*to) {
            let label = match std::mem::replace(&mut strongest, EdgeKind::Positive) {
                EdgeKind::Positive => "",
                EdgeKind::Negation => "not ",
                EdgeKind::Aggregate => "an aggregate of ",
                EdgeKind::Delete => "a delete that reads ",
            };
            text += &format!(" <- {label}{}", program[*to].name);
        }
    }
    text
}

#[cfg(test)]
mod tests;
