//! Lowers `set`, `action` and deletes by pattern to plain adds and deletes.

use super::append_suffix;
use crate::ir::{
    Atom, Comparison, Constructor, HeadKind, Literal, Program, Relation, RelationKind, Rule,
    StateVersion, TemporalKind, Term,
};

pub fn lower_effect(program: &mut Program, rule: Rule) {
    let rules = match rule.head_kind {
        HeadKind::Derive | HeadKind::Add | HeadKind::Start | HeadKind::Increase => vec![rule],
        HeadKind::Delete => vec![build_delete_rule(program, rule)],
        HeadKind::Set => {
            vec![
                build_set_delete_rule(program, rule.clone()),
                Rule { head_kind: HeadKind::Add, ..rule },
            ]
        }
        HeadKind::Perform => {
            vec![
                build_performed_rule(program, rule.clone()),
                Rule { head_kind: HeadKind::Add, ..rule },
            ]
        }
    };
    program.rules.extend(rules);
}

/// Returns the pattern of the rows that `effect` deletes, or `None` if it deletes nothing.
pub fn get_deleted_pattern(program: &Program, effect: &Rule) -> Option<Atom> {
    let mut pattern = effect.head.clone();
    match effect.head_kind {
        HeadKind::Set => pattern.arguments[program[pattern.relation].key?..].fill(Term::Wildcard),
        HeadKind::Delete => {}
        _ => return None,
    }
    Some(pattern)
}

/// Adds the head to the body as a pre-state atom, which binds the head's wildcards. A
/// state-triggered law needs that atom even without wildcards, so that inserting the row triggers
/// it.
fn build_delete_rule(program: &Program, mut rule: Rule) -> Rule {
    if rule.head.arguments.iter().any(Term::has_wildcard) || !program.is_event_triggered(&rule.body)
    {
        program.name_wildcards(&mut rule.head, &mut rule.variables);
        let deleted_atom =
            Literal::Atom(Atom { state_version: StateVersion::Pre, ..rule.head.clone() });
        if !rule.body.contains(&deleted_atom) {
            rule.body.push(deleted_atom);
        }
    }
    Rule { head_kind: HeadKind::Delete, ..rule }
}

/// Builds the delete rule of a `set`. If the body has no event atom, adds `old != new`; otherwise
/// the rule would delete and reinsert the row in every step.
fn build_set_delete_rule(program: &Program, mut rule: Rule) -> Rule {
    let key = program[rule.head.relation].key.unwrap_or_default();
    let value = rule.head.arguments[key..].to_vec();
    rule.head = get_deleted_pattern(program, &rule).unwrap_or(rule.head);
    let mut rule = build_delete_rule(program, rule);
    if !program.is_event_triggered(&rule.body) {
        let sides = [rule.head.arguments[key..].to_vec(), value];
        let [old, new] = sides.map(|value| Term::Compound(Constructor::Tuple, value));
        rule.body.push(Literal::Compare(Comparison::Unequal, old, new));
    }
    rule
}

/// Builds the rule that records the row of an `action` effect in `<fluent>_performed`.
fn build_performed_rule(program: &mut Program, rule: Rule) -> Rule {
    let fluent = &program[rule.head.relation];
    let kind = RelationKind::Performed(rule.head.relation);
    let existing = program.relation_ids().find(|id| program[*id].kind == kind);
    let name = append_suffix(&fluent.name, "performed");
    let performed = Relation::new(name, kind, TemporalKind::Event, fluent.columns.clone());
    let relation = existing.unwrap_or_else(|| program.declare(performed));
    Rule { head_kind: HeadKind::Derive, head: Atom { relation, ..rule.head }, ..rule }
}
