//! Finds the counts that are only compared with a constant, so that counting can exit early.

use crate::ir::{
    AggregateFunction, Arithmetic, Comparison, Constant, CountLimit, Literal, Operation, Rule,
    Term, VariableId,
};

/// Sets `count_limit` on each aggregate of `rule`.
pub fn set_count_limits(rule: &mut Rule) {
    for index in 0..rule.body.len() {
        let Literal::Aggregate(aggregate) = &rule.body[index] else { continue };
        let limit = find_count_limit(rule, aggregate.result)
            .filter(|_| aggregate.function == AggregateFunction::Count);
        if let Literal::Aggregate(aggregate) = &mut rule.body[index] {
            aggregate.count_limit = limit;
        }
    }
}

/// Follows the variable `count` through sums of counts to the only comparison that reads it.
fn find_count_limit(rule: &Rule, count: VariableId) -> Option<CountLimit> {
    let uses: Vec<_> =
        rule.body.iter().filter(|literal| literal.variables().contains(&count)).collect();
    let reader = uses.iter().find(|literal| !is_definition(literal, count));
    match reader.filter(|_| uses.len() == 2 && !rule.head.variables().contains(&count))? {
        Literal::Compare(
            comparison,
            Term::Variable(_),
            Term::Constant(Constant::Integer(bound, _)),
        ) => {
            let is_monotone = match comparison {
                Comparison::Greater | Comparison::AtLeast => true,
                Comparison::Less | Comparison::AtMost => false,
                Comparison::Equal | Comparison::Unequal => return None,
            };
            Some(CountLimit { limit: u8::try_from(bound + 1).ok()?.into(), is_monotone })
        }
        sum @ Literal::Compute { result, .. } if is_count_sum(rule, sum) => {
            find_count_limit(rule, *result)
        }
        _ => None,
    }
}

fn is_definition(literal: &Literal, variable: VariableId) -> bool {
    matches!(literal, Literal::Aggregate(_) | Literal::Compute { .. })
        && literal.outputs() == [variable]
}

/// Whether the literal is a count, or adds the results of such literals.
fn is_count_sum(rule: &Rule, literal: &Literal) -> bool {
    let preceding = || rule.body.iter().take_while(|candidate| !std::ptr::eq(*candidate, literal));
    let is_counted = |operand: &Term| matches!(operand, Term::Variable(id) if preceding().any(|candidate| is_definition(candidate, *id) && is_count_sum(rule, candidate)));
    match literal {
        Literal::Aggregate(aggregate) => aggregate.function == AggregateFunction::Count,
        Literal::Compute {
            operation: Operation::Arithmetic(Arithmetic::Add), operands, ..
        } => operands.iter().all(is_counted),
        _ => false,
    }
}
