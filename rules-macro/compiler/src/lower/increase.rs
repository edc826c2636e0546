//! Lowers the `increase` effects of a fluent to one `set`, which adds their sum to the old value.

use itertools::Itertools;

use super::grouping::GroupingRule;
use super::{append_suffix, declare_auxiliary_view};
use crate::ir::{
    AggregateFunction, Arithmetic, Atom, Column, Constant, HeadKind, IntegerType, Literal,
    Operation, Origin, Program, Relation, RelationId, Rule, StateVersion, Term, Type,
};

pub fn lower_increases(program: &mut Program) {
    let increases =
        program.rules.extract_if(.., |rule| rule.head_kind == HeadKind::Increase).collect_vec();
    for fluent in increases.iter().map(|rule| rule.head.relation).unique() {
        let rules = increases.iter().filter(|rule| rule.head.relation == fluent).collect_vec();
        let origin = rules[0].origin.clone();
        let amounts =
            match rules.into_iter().map(|rule| derive_amounts(program, rule.clone())).collect_vec()
                [..]
            {
                [only] => only,
                ref several => derive_subtotals(program, fluent, several, &origin),
            };
        add_update_rules(program, fluent, amounts, origin);
    }
}

/// Derives the row of the effect, followed by the variables that distinguish its matches.
fn derive_amounts(program: &mut Program, mut rule: Rule) -> RelationId {
    for literal in &mut rule.body {
        if let Literal::Atom(atom) = literal {
            program.name_wildcards(atom, &mut rule.variables);
        }
    }
    let is_in_head = |id: &_| rule.head.arguments.contains(&Term::Variable(*id));
    let others = rule
        .body
        .iter()
        .flat_map(Literal::outputs)
        .unique()
        .filter(|id| !is_in_head(id))
        .collect_vec();
    let fluent = &program[rule.head.relation];
    let (name, columns) = (
        append_suffix(&fluent.name, "increase"),
        [fluent.columns.clone(), rule.variables.to_columns(&others)].concat(),
    );
    let amounts = declare_auxiliary_view(program, name, columns);
    program[amounts].amounts_text = Some(describe_amounts(&program[rule.head.relation]));
    let head = Atom::new(
        amounts,
        [rule.head.arguments.clone(), Term::from_variables(&others)].concat(),
        rule.head.span,
    );
    program.rules.push(Rule { head_kind: HeadKind::Derive, head, ..rule });
    amounts
}

/// Derives for each key the sum in each of `amounts`, with the number of that relation.
fn derive_subtotals(
    program: &mut Program,
    fluent: RelationId,
    amounts: &[RelationId],
    origin: &Origin,
) -> RelationId {
    let columns =
        [program[fluent].columns.clone(), vec![Column::new("_effect", Type::INTEGER)]].concat();
    let subtotals =
        declare_auxiliary_view(program, append_suffix(&program[fluent].name, "subtotal"), columns);
    program[subtotals].amounts_text = Some(describe_amounts(&program[fluent]));
    for (relation, number) in amounts.iter().zip(0..) {
        let mut rule = GroupingRule::new(program, fluent, origin.clone());
        rule.push_groups(*relation);
        let subtotal = rule.push_aggregate(AggregateFunction::Sum, *relation, StateVersion::Post);
        let values =
            vec![subtotal, Term::Constant(Constant::Integer(number, IntegerType::DEFAULT))];
        let rule = rule.into_rule(HeadKind::Derive, subtotals, values);
        program.rules.push(rule);
    }
    subtotals
}

/// The template that an explanation shows for the amounts of one key.
fn describe_amounts(fluent: &Relation) -> String {
    let key = fluent.columns[..fluent.key.unwrap_or_default()].iter();
    let arguments = key.map(|column| format!("{{{}}}, ", column.name)).format("");
    format!("increase {}({arguments}_)", fluent.name)
}

/// The old value is a sum too, so that it is 0 for a key that has no row.
fn add_update_rules(
    program: &mut Program,
    fluent: RelationId,
    amounts: RelationId,
    origin: Origin,
) {
    let (value_column, key_columns) =
        program[fluent].columns.split_last().expect("`increase` needs a value column");
    let (ty, key_columns) = (value_column.ty.clone(), key_columns.to_vec());
    let keys = declare_auxiliary_view(
        program,
        append_suffix(&program[fluent].name, "increased"),
        key_columns,
    );
    let mut key_rule = GroupingRule::new(program, fluent, origin.clone());
    key_rule.push_groups(amounts);
    let mut update = GroupingRule::new(program, fluent, origin);
    update.push_groups(keys);
    let sources = [(fluent, StateVersion::Pre), (amounts, StateVersion::Post)];
    let operands = sources.map(|(relation, version)| {
        update.push_aggregate(AggregateFunction::Sum, relation, version)
    });
    let operation =
        if matches!(ty, Type::Float(_)) { Operation::Total } else { Operation::Arithmetic }(
            Arithmetic::Add,
        );
    let result = update.variables.add_temporary(ty);
    update.body.push(Literal::Compute { result, operation, operands: operands.into() });
    let rules = [
        key_rule.into_rule(HeadKind::Derive, keys, Vec::new()),
        update.into_rule(HeadKind::Set, fluent, vec![Term::Variable(result)]),
    ];
    program.rules.extend(rules);
}
