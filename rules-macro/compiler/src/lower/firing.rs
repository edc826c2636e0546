//! Builds the agenda rules of an operator: activation (a match is enabled) and reactivation (a
//! match that had no effect now has one).

use super::dependency_graph::DependencyGraph;
use super::effect::get_deleted_pattern;
use crate::ir::{
    Arithmetic, Atom, Bound, Constant, Firing, HeadKind, Literal, Operation, Operator, Program,
    Rule, StateVersion, Subquery, TemporalKind, Term,
};
use crate::resolve::OperatorDefinition;

/// Whether the pre-state alone determines the operator's matches.
pub fn can_fire(program: &Program, definition: &OperatorDefinition) -> bool {
    let (literals, mut bound) = (definition.collect_literals(), Bound::new());
    Literal::select_evaluable(&literals, &mut bound).len() == literals.len()
        && definition.bindings.iter().all(|variable| bound.contains(variable))
        && reads_only_pre_state(program, &literals)
}

fn reads_only_pre_state(program: &Program, body: &[Literal]) -> bool {
    let mut atoms = body.iter().flat_map(Literal::atoms);
    atoms.all(|atom| {
        atom.state_version == StateVersion::Pre
            || program[atom.relation].temporal_kind == TemporalKind::Rigid
    })
}

pub fn build_firing(
    program: &mut Program,
    dependencies: &DependencyGraph,
    definition: &mut OperatorDefinition,
    operator: &Operator,
) -> Firing {
    let mut input = operator.input;
    if definition.bindings != definition.parameters {
        input = definition.declare_event_relation(program, "fired", &definition.bindings);
        definition.derive_matches(
            program,
            operator,
            definition.build_literal(input, &definition.bindings),
        );
    }
    let statements = definition.statements.clone();
    let (checks, effects): (Vec<_>, Vec<_>) =
        statements.iter().partition(|rule| rule.head_kind == HeadKind::Derive);
    let preconditions = checks.into_iter().filter(|check| check.origin.is_requirement);
    let (pre_state_checks, post_state_checks): (Vec<_>, Vec<_>) =
        preconditions.partition(|check| reads_only_pre_state(program, &check.body));
    let activation_rule =
        build_activation_rule(program, dependencies, definition, operator, &pre_state_checks);
    let is_computation = |literal: &Literal| matches!(literal, Literal::Compute { .. });
    let is_predictable = post_state_checks.is_empty()
        && effects.iter().all(|effect| {
            effect.head_kind != HeadKind::Increase && effect.body.iter().all(is_computation)
        })
        && !(dependencies.has_state_triggered_laws || dependencies.is_read(operator.action));
    let always_has_effect = is_predictable
        && effects
            .iter()
            .any(|effect| is_always_effective(program, effect, &effects, &activation_rule));
    let needs_reactivation = is_predictable && !always_has_effect;
    let reactivation_rules = effects
        .iter()
        .filter(|_| needs_reactivation)
        .flat_map(|effect| build_reactivation_rules(program, effect, &activation_rule));
    let (reactivation_rules, postconditions) = (
        reactivation_rules.collect(),
        post_state_checks.iter().map(|check| check.head.relation).collect(),
    );
    Firing {
        input,
        activation_rule,
        reactivation_rules,
        needs_watches: !is_predictable,
        always_has_effect,
        postconditions,
    }
}

fn build_activation_rule(
    program: &mut Program,
    dependencies: &DependencyGraph,
    definition: &mut OperatorDefinition,
    operator: &Operator,
    checks: &[&Rule],
) -> Rule {
    let is_outer = |variable| definition.bindings.contains(&variable);
    let negated_checks =
        checks.iter().map(|check| Literal::Not(Subquery::from_body(is_outer, check.body.clone())));
    let mut body = definition.collect_literals();
    let mut lowerer = definition.create_lowerer(program, dependencies);
    body.extend(lowerer.lower_body(negated_checks.collect(), &body).concat());
    definition.variables = lowerer.variables;
    let mut activation_rule = definition.build_rule(
        program,
        definition.build_atom(operator.matched, &definition.bindings),
        body,
    );
    activation_rule.read_post_state();
    activation_rule
}

/// Whether `effect` changes the state or performs an action in every match.
fn is_always_effective(
    program: &Program,
    effect: &Rule,
    effects: &[&Rule],
    activation_rule: &Rule,
) -> bool {
    let is_absent = |literal: &Literal| match literal {
        Literal::Not(subquery) => {
            subquery.as_atom().is_some_and(|atom| atom.subsumes(&effect.head))
        }
        _ => false,
    };
    let deletes_matched_row = get_deleted_pattern(program, effect).is_some_and(|pattern| {
        let mut present = activation_rule.body.iter().filter_map(Literal::as_atom);
        present.any(|atom| pattern.subsumes(atom) && !may_add(effects, atom))
    });
    let adds_absent_row =
        effect.head_kind != HeadKind::Delete && activation_rule.body.iter().any(is_absent);
    effect.head_kind == HeadKind::Perform || deletes_matched_row || adds_absent_row
}

fn may_add(effects: &[&Rule], atom: &Atom) -> bool {
    let adds = effects.iter().filter(|effect| effect.head_kind != HeadKind::Delete);
    adds.filter(|add| add.head.may_unify(atom)).any(|add| {
        !add.head.arguments.iter().zip(&atom.arguments).any(|(new, old)| is_shifted(add, new, old))
    })
}

/// Whether the effect computes `new` as `old` plus or minus a constant other than 0.
fn is_shifted(effect: &Rule, new: &Term, old: &Term) -> bool {
    effect.body.iter().any(|literal| match literal {
        Literal::Compute { result, operation, operands } => {
            matches!(operation, Operation::Arithmetic(Arithmetic::Add | Arithmetic::Subtract))
                && *new == Term::Variable(*result)
                && matches!(&operands[..], [base, Term::Constant(Constant::Integer(offset, _))] if base == old && *offset != 0)
        }
        _ => false,
    })
}

/// An add is effective if its row is absent, and a delete if its row is present.
fn build_reactivation_rules(program: &Program, effect: &Rule, activation_rule: &Rule) -> Vec<Rule> {
    let absent =
        (effect.head_kind != HeadKind::Delete).then(|| Literal::negate_atom(effect.head.clone()));
    let present = get_deleted_pattern(program, effect).map(Literal::Atom);
    let build_rule = |literal| Rule {
        body: [&activation_rule.body[..], &effect.body, &[literal]].concat(),
        ..activation_rule.clone()
    };
    absent.into_iter().chain(present).map(build_rule).collect()
}
