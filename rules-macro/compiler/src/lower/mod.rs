//! Lowering: rewrites operators, keys, effects and subqueries as plain rules of the IR.

mod count_limit;
mod dependency_graph;
mod effect;
mod firing;
mod grouping;
mod increase;
mod key_check;
mod lattice;
mod lost_update;
mod operator;
mod precondition;
mod read_modify_write;
mod signed_sum;
mod subquery;
mod temporal;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use self::dependency_graph::DependencyGraph;
pub use self::lattice::build_best_value_rule;
pub use self::signed_sum::inline_partial_sums;
use self::subquery::SubqueryLowerer;
pub use self::temporal::lower_temporal_conditions;
use crate::frontend::ast::Name;
use crate::ir::{
    Column, Literal, Program, Relation, RelationId, RelationKind, StateVersion, TemporalKind,
};
use crate::resolve::{ResolvedProgram, build_error_template, infer_temporal_kinds};

pub fn lower_program(resolved: ResolvedProgram) -> Program {
    let mut dependencies = DependencyGraph::new(&resolved);
    let ResolvedProgram { mut program, operators, keys, .. } = resolved;
    for key in keys.iter().filter(|key| !key.has_user_check) {
        let check = key_check::build_key_check(&mut program, key.relation, key.group.clone());
        program.rules.push(check);
    }
    for definition in operators {
        let operator = operator::lower_operator(&mut program, &mut dependencies, definition);
        program.operators.push(operator);
    }
    program.operators.sort_by_key(|operator| Reverse(operator.priority));
    increase::lower_increases(&mut program);
    lattice::lower_lattices(&mut program, &mut dependencies);
    infer_temporal_kinds(&mut program);
    keys.iter().for_each(|key| lost_update::add_check(&mut program, key));
    infer_temporal_kinds(&mut program);
    for rule in std::mem::take(&mut program.rules) {
        let rule = SubqueryLowerer::lower_rule(&mut program, &dependencies, rule);
        effect::lower_effect(&mut program, rule);
    }
    program.rules.iter_mut().for_each(count_limit::set_count_limits);
    let firings = program.operators.iter_mut().filter_map(|operator| operator.firing.as_mut());
    let agenda_rules = firings.flat_map(|firing| {
        firing.reactivation_rules.iter_mut().chain([&mut firing.activation_rule])
    });
    program.rules.iter_mut().chain(agenda_rules).for_each(signed_sum::rewrite_sums);
    for check in program
        .relations
        .iter_mut()
        .filter(|relation| relation.get_check().is_some() && relation.format_templates.is_empty())
    {
        check.format_templates = vec![build_error_template(check)];
    }
    program
}

fn append_suffix(name: &Name, suffix: &str) -> Name {
    Name { text: format!("{name}_{suffix}"), span: name.span }
}

fn declare_auxiliary(
    program: &mut Program,
    name: Name,
    temporal_kind: TemporalKind,
    columns: Vec<Column>,
) -> RelationId {
    program.declare(Relation::new(name, RelationKind::Hidden, temporal_kind, columns))
}

/// Declares a hidden relation whose temporal kind is inferred from its rules.
fn declare_auxiliary_view(program: &mut Program, name: Name, columns: Vec<Column>) -> RelationId {
    let id = declare_auxiliary(program, name, TemporalKind::State, columns);
    program[id].is_auxiliary_view = true;
    id
}

/// Makes `Pre` atoms `Post` unless their relation is a state, as no other kind has a pre-state.
fn normalize_state_versions(program: &Program, body: &mut [Literal]) {
    let atoms = body.iter_mut().flat_map(Literal::atoms_mut);
    let unversioned =
        atoms.filter(|atom| program[atom.relation].temporal_kind != TemporalKind::State);
    unversioned.for_each(|atom| atom.state_version = StateVersion::Post);
}
