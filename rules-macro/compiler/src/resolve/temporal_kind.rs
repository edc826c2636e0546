//! Infers the temporal kind of each view and violation by fixpoint iteration, and checks that each
//! rule reads only the kinds that its head allows.

use super::{Obligation, ResolvedProgram};
use crate::diagnostics::Diagnostics;
use crate::ir::{
    Atom, HeadKind, Literal, Program, RelationId, RelationKind, Rule, Scope, StateVersion,
    TemporalKind,
};

/// Sets the temporal kind of every view and violation.
pub fn infer_temporal_kinds(program: &mut Program) {
    let mut inferred = Vec::new();
    for id in program.relation_ids() {
        program[id].temporal_kind = match &program[id].kind {
            RelationKind::Violation(check) if check.scope == Scope::Start => TemporalKind::Start,
            RelationKind::Violation(check) if check.scope == Scope::End => TemporalKind::End,
            RelationKind::Violation(check)
                if check.in_operator && program.get_rules(id).next().is_none() =>
            {
                TemporalKind::Event
            }
            kind if matches!(kind, RelationKind::Violation(_)) || program[id].is_view() => {
                inferred.push(id);
                TemporalKind::Event
            }
            _ => continue,
        };
    }
    // Greatest fixpoint: a relation is an event unless one of its rules is not event-triggered.
    update_to_fixpoint(program, &inferred, |program, id| {
        // A lattice replaces rows, which only a persistent table can.
        let minimum_kind = if program[id].is_view() && program[id].lattice.is_none() {
            TemporalKind::Rigid
        } else {
            TemporalKind::State
        };
        is_misclassified_as_event(program, id).then_some(minimum_kind)
    });
    inferred.retain(|id| program[*id].temporal_kind != TemporalKind::Event);
    update_to_fixpoint(program, &inferred, promote_kind);
}

/// Applies `update` to `relations` until it returns `None` for all of them.
fn update_to_fixpoint(
    program: &mut Program,
    relations: &[RelationId],
    update: impl Fn(&Program, RelationId) -> Option<TemporalKind>,
) {
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &id in relations {
            if let Some(temporal_kind) = update(program, id) {
                (program[id].temporal_kind, has_changed) = (temporal_kind, true);
            }
        }
    }
}

fn is_misclassified_as_event(program: &Program, id: RelationId) -> bool {
    let mut rules = program.get_rules(id).peekable();
    program[id].temporal_kind == TemporalKind::Event
        && (program[id].lattice.is_some()
            || rules.peek().is_none()
            || rules.any(|rule| !program.is_event_triggered(&rule.body)))
}

fn promote_kind(program: &Program, id: RelationId) -> Option<TemporalKind> {
    let atoms = program.get_rules(id).flat_map(Rule::atoms);
    let temporal_kind = atoms.map(|atom| program.get_read_kind(atom)).max()?;
    (temporal_kind > program[id].temporal_kind).then_some(temporal_kind)
}

pub fn check_temporal_kinds(resolved: &ResolvedProgram, diagnostics: &mut Diagnostics) {
    let ResolvedProgram { program, past_conditions, obligations, .. } = resolved;
    let past = past_conditions.iter().flat_map(|past| {
        past.operand.iter().chain(past.terminator.iter().flat_map(|terminator| &terminator.body))
    });
    let future = obligations.iter().flat_map(|Obligation { trigger, future }| {
        trigger
            .body
            .iter()
            .chain(future.expectations.iter().flat_map(|expected| &expected.operand.body))
    });
    for atom in past.chain(future).flat_map(Literal::atoms) {
        if let Some(message) = diagnose_prev(program, atom) {
            diagnostics.error(atom.span, message);
        }
    }
    for rule in program
        .rules
        .iter()
        .filter(|rule| matches!(rule.head_kind, HeadKind::Derive | HeadKind::Start))
    {
        let initial_fluent_index = program.find_initial_fluent_literal(rule);
        let others =
            rule.body.iter().enumerate().filter(|(index, _)| Some(*index) != initial_fluent_index);
        for atom in others.flat_map(|(_, literal)| literal.atoms()) {
            if let Some(message) = diagnose_read(program, rule, atom) {
                diagnostics.error(atom.span, message);
            }
        }
    }
}

fn diagnose_read(program: &Program, rule: &Rule, atom: &Atom) -> Option<String> {
    let (head, read) = (&program[rule.head.relation], &program[atom.relation]);
    let (head_name, read_name) = (&head.name, &read.name);
    let is_single_state = rule.head_kind == HeadKind::Start
        || matches!(head.temporal_kind, TemporalKind::Start | TemporalKind::End);
    if head.kind == RelationKind::Fact && read.temporal_kind != TemporalKind::Rigid {
        Some(format!("`{read_name}` can change, so `{head_name}` must be a `view` to depend on it"))
    } else if let Some(message) = diagnose_prev(program, atom) {
        Some(message)
    } else if is_single_state
        && program.reads_step(atom)
        && read.temporal_kind != TemporalKind::Transition
    {
        Some(format!("this rule for `{head_name}` applies to one state, so it cannot read a step"))
    } else {
        None
    }
}

fn diagnose_prev(program: &Program, atom: &Atom) -> Option<String> {
    let read = &program[atom.relation];
    (atom.state_version == StateVersion::Pre && read.temporal_kind > TemporalKind::State).then(
        || format!("`{}` belongs to a step, and `prev` reaches only the state before", read.name),
    )
}
