//! Converts syntax nodes without pools to terms.

use std::ops::Range;

use occurs_terms::{Node, NodeKind, Operator, SyntaxError, is_plain_name};

use super::term::{Function, INFIMUM, SUPREMUM, Term};
use crate::frontend::ast::Arithmetic;

/// An interval that was replaced by a variable.
pub struct Interval {
    /// The variable and the two bounds.
    pub terms: [Term; 3],
    pub span: Range<usize>,
}

/// Appends the intervals of `node` to `intervals`. Each `_` and each interval becomes a variable
/// that is named after its position in the file.
pub fn convert_term(node: &Node, intervals: &mut Vec<Interval>) -> Result<Term, SyntaxError> {
    let parts = node.parts().into_iter().map(|part| convert_term(part, intervals));
    let parts = parts.collect::<Result<Vec<_>, _>>()?;
    let Range { start, end } = node.span;
    let reject = |construct: &str| {
        Err(SyntaxError::new(format!("{construct} is not supported"), node.span.clone()))
    };
    let operation = match &node.kind {
        NodeKind::Variable(name) if name == "_" => return Ok(Term::Variable(format!("_{start}"))),
        NodeKind::Variable(name) => return Ok(Term::Variable(name.clone())),
        NodeKind::Integer(value) if i32::try_from(*value).is_err() => {
            return reject("an integer of more than 32 bits, which clingo truncates,");
        }
        NodeKind::Integer(value) => return Ok(Term::Integer(*value)),
        NodeKind::Text(text) if is_ambiguous_string(text) => {
            return reject(&format!("the string {node}, which equals the unquoted term here,"));
        }
        NodeKind::Compound(name, _) if !is_plain_name(name) => return reject("a quoted name"),
        NodeKind::Text(name) | NodeKind::Compound(name, _) => {
            return Ok(Term::Compound(name.clone(), parts));
        }
        NodeKind::Tuple(_) => return Ok(Term::tuple(parts)),
        NodeKind::Infimum => return Ok(Term::symbol(INFIMUM)),
        NodeKind::Supremum => return Ok(Term::symbol(SUPREMUM)),
        NodeKind::List(..) => return reject("a list"),
        NodeKind::Pool(_) => return reject("a pool"),
        NodeKind::Call(name, _) => return reject(&format!("the script function `@{name}`")),
        NodeKind::Negative(_) => Term::Arithmetic(Arithmetic::Negate, parts),
        NodeKind::Absolute(_) => Term::Arithmetic(Arithmetic::Absolute, parts),
        NodeKind::Complement(_) => Term::Call(Function::Complement, parts),
        NodeKind::Infix(operator, ..) => match operator {
            Operator::Interval => {
                let variable = Term::Variable(format!("_range{start}_{end}"));
                let terms = [variable.clone(), parts[0].clone(), parts[1].clone()];
                intervals.push(Interval { terms, span: node.span.clone() });
                return Ok(variable);
            }
            Operator::Add => Term::Arithmetic(Arithmetic::Add, parts),
            Operator::Subtract => Term::Arithmetic(Arithmetic::Subtract, parts),
            Operator::Multiply => Term::Arithmetic(Arithmetic::Multiply, parts),
            Operator::Divide => Term::Arithmetic(Arithmetic::Divide, parts),
            Operator::Remainder => Term::Arithmetic(Arithmetic::Remainder, parts),
            Operator::Power => Term::Call(Function::Power, parts),
            Operator::BitAnd => Term::Call(Function::BitAnd, parts),
            Operator::BitOr => Term::Call(Function::BitOr, parts),
            Operator::BitXor => Term::Call(Function::BitXor, parts),
        },
    };
    Ok(fold_constant(node, &operation).unwrap_or(operation))
}

/// A `Symbol` does not record whether it was quoted.
fn is_ambiguous_string(text: &str) -> bool {
    is_plain_name(text) || ["", INFIMUM, SUPREMUM].contains(&text)
}

fn fold_constant(node: &Node, operation: &Term) -> Option<Term> {
    operation.parts().iter().all(|part| matches!(part, Term::Integer(_))).then_some(())?;
    let NodeKind::Integer(value) = node.clone().evaluate().ok()?.kind else { return None };
    i32::try_from(value).is_ok().then_some(Term::Integer(value))
}
