//! Lowers a lattice that is not recursive to an aggregate over the values that its rules derive.

use super::dependency_graph::DependencyGraph;
use super::grouping::GroupingRule;
use super::{append_suffix, declare_auxiliary_view};
use crate::ir::{AggregateFunction, HeadKind, Origin, Program, RelationId, Rule, StateVersion};

pub fn lower_lattices(program: &mut Program, dependencies: &mut DependencyGraph) {
    for id in program.relation_ids() {
        let Some(lattice) = program[id].lattice.filter(|_| !dependencies.is_recursive(id)) else {
            continue;
        };
        let (name, columns) =
            (append_suffix(&program[id].name, "candidate"), program[id].columns.clone());
        let candidates = declare_auxiliary_view(program, name, columns);
        dependencies.add_edge(id, candidates);
        let rules = program.rules.iter_mut().filter(|rule| rule.head.relation == id);
        rules.for_each(|rule| rule.head.relation = candidates);
        program.rules.push(build_best_value_rule(program, id, candidates, lattice.function));
        program[id].lattice = None;
    }
}

/// `view(key, best) <- candidates(key, _), best = function { value: candidates(key, value) };`
pub fn build_best_value_rule(
    program: &Program,
    view: RelationId,
    candidates: RelationId,
    function: AggregateFunction,
) -> Rule {
    let name = &program[view].name;
    let mut rule = GroupingRule::new(program, view, Origin::new(name, name.span));
    rule.push_groups(candidates);
    let best = rule.push_aggregate(function, candidates, StateVersion::Post);
    rule.into_rule(HeadKind::Derive, view, vec![best])
}
