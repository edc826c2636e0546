//! The check for lost updates: two different actions of one step that compute the same new value of a
//! key from its old value. If their values differ, the check of the key reports them instead.

use indexmap::IndexMap;
use itertools::Itertools;

use super::read_modify_write::{Update, find_updates};
use super::{append_suffix, declare_auxiliary};
use crate::ir::{
    Atom, Check, Column, Comparison, Constant, Constructor, HeadKind, IntegerType, Literal, Origin,
    Program, Relation, RelationId, RelationKind, Rule, TemporalKind, Term, Type, Variables,
};
use crate::resolve::KeyConstraint;

/// Adds the check `<fluent>_lost_update(key)`, unless the rules show that it cannot fail.
pub fn add_check(program: &mut Program, constraint: &KeyConstraint) {
    let mut by_actions = IndexMap::<Vec<RelationId>, Vec<Update>>::new();
    for update in find_updates(program, constraint.relation) {
        by_actions.entry(update.actions.clone()).or_default().push(update);
    }
    let groups: Vec<_> = by_actions.into_values().collect();
    let can_conflict = |group: &&Vec<Update>| match &group[..] {
        [update] => !update.is_injective,
        _ => !group[0].arguments.is_empty(),
    };
    if groups.len() < 2 && !groups.iter().any(|group| can_conflict(&group)) {
        return;
    }
    let check = declare_check(program, constraint);
    for group in groups.iter().filter(can_conflict) {
        let writers = group.iter().map(|update| (update, update.arguments.clone()));
        add_conflict_rules(program, check, writers.collect());
    }
    if groups.len() > 1 {
        let writers = groups.iter().zip(0..).flat_map(|(group, index)| {
            let id = Term::Constant(Constant::Integer(index, IntegerType::DEFAULT));
            group.iter().map(move |update| (update, vec![id.clone()]))
        });
        add_conflict_rules(program, check, writers.collect());
    }
}

fn declare_check(program: &mut Program, constraint: &KeyConstraint) -> RelationId {
    let Relation { name, columns, key, .. } = &program[constraint.relation];
    let kind = RelationKind::Violation(Check::implicit(constraint.group.clone()));
    let key_columns = columns[..key.unwrap_or_default()].to_vec();
    let mut check =
        Relation::new(append_suffix(name, "lost_update"), kind, TemporalKind::Event, key_columns);
    check.docs = vec![format!(
        " Two actions of one step updated a key of `{name}` from the same old value."
    )];
    program.declare(check)
}

/// Derives each written row with the terms that identify its writer, and raises `check` for a row
/// that has two writers.
fn add_conflict_rules(
    program: &mut Program,
    check: RelationId,
    writers: Vec<(&Update, Vec<Term>)>,
) {
    let (Update { rule: first, .. }, writer) = &writers[0];
    let fluent = first.head.relation;
    let row_types = program[fluent].columns.iter().map(|column| column.ty.clone());
    let types = row_types.chain(writer.iter().map(|term| first.variables.get_type(term)));
    let columns =
        types.enumerate().map(|(index, ty)| Column::new(format!("_{index}"), ty)).collect();
    let writes = declare_auxiliary(
        program,
        append_suffix(&program[fluent].name, "write"),
        TemporalKind::Event,
        columns,
    );
    program[writes].updated_fluent = Some(fluent);
    for (Update { rule, .. }, writer) in writers {
        let head =
            Atom::new(writes, [rule.head.arguments.clone(), writer].concat(), rule.head.span);
        // Reading the written row puts this rule in a stratum after the fluent's.
        let body = [&rule.body[..], &[Literal::Atom(rule.head.clone())]].concat();
        program.rules.push(Rule { head_kind: HeadKind::Derive, head, body, ..rule.clone() });
    }
    let rule = build_conflict_rule(program, check, writes, program[fluent].columns.len());
    program.rules.push(rule);
}

/// `check(key) <- writes(key, value, first), writes(key, value, second), first != second;`
fn build_conflict_rule(
    program: &Program,
    check: RelationId,
    writes: RelationId,
    row_length: usize,
) -> Rule {
    let types: Vec<Type> = program[writes].columns.iter().map(|column| column.ty.clone()).collect();
    let (row_types, writer_types) = types.split_at(row_length);
    let (mut variables, name) = (Variables::default(), &program[check].name);
    let [row, first, second] = [row_types, writer_types, writer_types].map(|types| {
        types.iter().map(|ty| Term::Variable(variables.add_temporary(ty.clone()))).collect_vec()
    });
    let atoms =
        [&first, &second].map(|writer| Atom::new(writes, [&row[..], writer].concat(), name.span));
    let [first, second] = [first, second].map(|writer| Term::Compound(Constructor::Tuple, writer));
    let mut body = Vec::from(atoms.map(Literal::Atom));
    body.push(Literal::Compare(Comparison::Unequal, first, second));
    let head = Atom::new(check, row[..program[check].columns.len()].to_vec(), name.span);
    let message_template =
        Some("two actions update one key from the same old value, so one update is lost".into());
    Rule {
        head_kind: HeadKind::Derive,
        head,
        body,
        variables,
        origin: Origin { message_template, ..Origin::new(name, name.span) },
    }
}
