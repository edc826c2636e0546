//! The arithmetic of ground terms. A result is clingo's, or else an error.

use crate::{Node, NodeKind, Operator, SyntaxError};

enum ArithmeticError {
    /// clingo would drop the statement.
    Undefined,
    /// clingo would wrap around.
    Overflow,
}

impl Node {
    /// Computes the arithmetic of a term without variables, pools and intervals. The only operation
    /// left in the result is the sign of a name, a function or a tuple, as in `-a`.
    pub fn evaluate(mut self) -> Result<Node, SyntaxError> {
        self.evaluate_in_place().map(|()| self)
    }

    fn evaluate_in_place(&mut self) -> Result<(), SyntaxError> {
        use NodeKind::*;
        let message = match &mut self.kind {
            Integer(_) | Text(_) | Infimum | Supremum => return Ok(()),
            Compound(_, parts) | Tuple(parts) | List(parts, None) => {
                return parts.iter_mut().try_for_each(Node::evaluate_in_place);
            }
            Variable(name) => format!("expected a value, found the variable `{name}`"),
            Call(name, _) => format!("expected a value, found `@{name}`; scripts are not run"),
            List(..) => "expected a list with all its items".to_owned(),
            Pool(_) | Infix(Operator::Interval, ..) => "expected a single value".to_owned(),
            Infix(_, left, right) => {
                left.evaluate_in_place()?;
                return right.evaluate_in_place().and_then(|()| self.apply_operation());
            }
            Negative(operand) | Complement(operand) | Absolute(operand) => {
                return operand.evaluate_in_place().and_then(|()| self.apply_operation());
            }
        };
        Err(SyntaxError::new(message, self.span.clone()))
    }

    fn apply_operation(&mut self) -> Result<(), SyntaxError> {
        self.kind = compute_operation(&self.kind).map_err(|error| {
            let message = match error {
                ArithmeticError::Undefined => "expected arithmetic that has an integer result",
                ArithmeticError::Overflow => {
                    "this arithmetic exceeds 32 bits, where clingo wraps around"
                }
            };
            SyntaxError::new(message, self.span.clone())
        })?;
        Ok(())
    }
}

fn compute_operation(operation: &NodeKind) -> Result<NodeKind, ArithmeticError> {
    let result = match operation {
        NodeKind::Negative(operand) => {
            return match &operand.kind {
                NodeKind::Integer(value) => Ok(NodeKind::Integer(value.saturating_neg())),
                NodeKind::Negative(function) => Ok(function.kind.clone()),
                NodeKind::Compound(..) | NodeKind::Tuple(_) => Ok(operation.clone()),
                _ => Err(ArithmeticError::Undefined),
            };
        }
        NodeKind::Complement(operand) => Some(!convert_operand(operand)?),
        NodeKind::Absolute(operand) => convert_operand(operand)?.checked_abs(),
        NodeKind::Infix(operator, left, right) => {
            apply_operator(*operator, convert_operand(left)?, convert_operand(right)?)?
        }
        _ => return Err(ArithmeticError::Undefined),
    };
    result.map(|value| NodeKind::Integer(value.into())).ok_or(ArithmeticError::Overflow)
}

fn convert_operand(operand: &Node) -> Result<i32, ArithmeticError> {
    let NodeKind::Integer(value) = operand.kind else { return Err(ArithmeticError::Undefined) };
    value.try_into().map_err(|_| ArithmeticError::Overflow)
}

/// Returns `Ok(None)` on overflow.
fn apply_operator(
    operator: Operator,
    left: i32,
    right: i32,
) -> Result<Option<i32>, ArithmeticError> {
    Ok(match (operator, left, right) {
        (Operator::Divide | Operator::Remainder, _, 0)
        | (Operator::Power, 0, ..0)
        | (Operator::Interval, ..) => return Err(ArithmeticError::Undefined),
        (Operator::BitXor, ..) => Some(left ^ right),
        (Operator::BitOr, ..) => Some(left | right),
        (Operator::BitAnd, ..) => Some(left & right),
        (Operator::Add, ..) => left.checked_add(right),
        (Operator::Subtract, ..) => left.checked_sub(right),
        (Operator::Multiply, ..) => left.checked_mul(right),
        (Operator::Divide, ..) => left.checked_div(right),
        (Operator::Remainder, ..) => left.checked_rem(right),
        (Operator::Power, ..) => {
            u32::try_from(right).map_or(Some(0), |power| left.checked_pow(power))
        }
    })
}
