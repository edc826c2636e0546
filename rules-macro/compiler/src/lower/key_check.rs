//! The implicit check that a key functionally determines the other columns.

use super::append_suffix;
use crate::ir::{
    Atom, Check, Comparison, Constructor, HeadKind, Literal, Origin, Program, Relation, RelationId,
    RelationKind, Rule, TemporalKind, Term, Variables,
};

/// `never name_key(key) <- name(key, a), name(key, b), a != b;`
pub fn build_key_check(program: &mut Program, relation: RelationId, group: String) -> Rule {
    let Relation { name, columns, key, .. } = &program[relation];
    let (keys, values) = columns.split_at(key.unwrap_or_default());
    let mut variables = Variables::default();
    let [key, first, second] = [keys, values, values].map(|columns| {
        columns
            .iter()
            .map(|column| Term::Variable(variables.add_temporary(column.ty.clone())))
            .collect::<Vec<_>>()
    });
    let span = name.span;
    let rows = [&first, &second].map(|value| Atom::new(relation, [&key[..], value].concat(), span));
    let [first, second] = [first, second].map(|value| Term::Compound(Constructor::Tuple, value));
    let mut body = Vec::from(rows.map(Literal::Atom));
    body.push(Literal::Compare(Comparison::Unequal, first, second));
    let kind = RelationKind::Violation(Check::implicit(group));
    let mut check =
        Relation::new(append_suffix(name, "key"), kind, TemporalKind::State, keys.to_vec());
    check.docs = vec![format!(" A key of `{name}` has more than one value.")];
    let origin = Origin::new(&check.name, span);
    Rule {
        head_kind: HeadKind::Derive,
        head: Atom::new(program.declare(check), key, span),
        body,
        variables,
        origin,
    }
}
