//! Evaluation and comparison of arithmetic terms.

use super::Translator;
use super::expression::{Expression, Operation};
use super::predicate::{build_equation, parse_arithmetic_comparison, parse_term_comparison};
use super::scope::{Binding, describe_unavailable};
use crate::diagnostics::Span;
use crate::frontend::ast::{
    Arithmetic, Comparison, Condition, ConditionKind, Expr, ExprKind, IntegerType,
};
use crate::frontend::import::prolog::error::{Error, Result};
use crate::frontend::import::prolog::syntax::{Term, TermKind};
use crate::frontend::import::prolog::types::{Interval, Type};

impl Translator<'_> {
    pub(super) fn evaluate(&mut self, term: &Term) -> Result<Expression> {
        self.require_bound(term, false, "arithmetic")?;
        match (&term.kind, self.find_binding(term)) {
            (&TermKind::Integer(value), _) => Ok(Expression::from_constant(value)),
            (TermKind::Compound(name, operands), _) => self.evaluate_compound(term, name, operands),
            (_, Some(Binding::Integer { value, .. })) => Ok(value.clone()),
            (_, Some(Binding::Unavailable(reason))) => Err(describe_unavailable(term, reason)),
            (_, Some(Binding::Value { ty, .. })) => {
                let message =
                    format!("arithmetic needs an integer, but {} has type `{ty}`", term.describe());
                Err(Error::new(term.span, message).with_help("`@<` and `@>` compare terms"))
            }
            _ => Err(describe_unsupported(term)),
        }
    }

    fn evaluate_compound(
        &mut self,
        term: &Term,
        name: &str,
        operands: &[Term],
    ) -> Result<Expression> {
        let (constant, span) = (Expression::from_constant, term.span);
        let (operation, left, right) = match (name, operands) {
            ("+", [operand]) => return self.evaluate(operand),
            ("-", [operand]) => (Operation::Subtract, constant(0), self.evaluate(operand)?),
            ("\\", [operand]) => (Operation::Subtract, constant(-1), self.evaluate(operand)?),
            ("abs", [operand]) => (Operation::Distance, self.evaluate(operand)?, constant(0)),
            ("sign", [operand]) => (Operation::Compare, self.evaluate(operand)?, constant(0)),
            ("/", [_, _]) => {
                let message = "`/` gives a float in SWI-Prolog unless the division is exact";
                return Err(Error::new(span, message).with_help("use `//` for integer division"));
            }
            ("<<" | ">>", [value, shift]) => {
                let operation =
                    if name == "<<" { Operation::Multiply } else { Operation::FloorQuotient };
                let (value, shift) = (self.evaluate(value)?, self.evaluate_exponent(shift)?);
                (operation, value, Expression::apply(Operation::Power, constant(2), shift, span)?)
            }
            ("^" | "**", [base, exponent]) => {
                (Operation::Power, self.evaluate(base)?, self.evaluate_exponent(exponent)?)
            }
            (_, [left, right]) if let Some(operation) = parse_operation(name) => {
                (operation, self.evaluate(left)?, self.evaluate(right)?)
            }
            _ => return Err(describe_unsupported(term)),
        };
        let unchecked = Expression::apply(operation, left.clone(), right.clone(), span)?;
        if !operation.is_division()
            || !right.range.contains(0)
            || self.scope.nonzero.contains(&right)
        {
            return Ok(unchecked);
        }
        Expression::apply(operation, left, self.check_divisor(right, span)?, span)
    }

    fn evaluate_exponent(&mut self, term: &Term) -> Result<Expression> {
        let exponent = self.evaluate(term)?;
        let error = || {
            Error::new(term.span, "an exponent or a shift that can be negative is not supported")
        };
        (exponent.range.min >= 0).then_some(exponent).ok_or_else(error)
    }

    /// Returns `divisor` times a factor that is 1, or a division-by-zero error if `divisor` is 0.
    fn check_divisor(&mut self, divisor: Expression, span: Span) -> Result<Expression> {
        // Otherwise the order of evaluation would decide between the error and a solution.
        if self.scope.is_conditional || self.scope.has_choice_point {
            let message = "this divisor can be 0, for which SWI-Prolog raises an evaluation error";
            return Err(Error::new(span, message).with_help("test the divisor with `=\\= 0` first"));
        }
        let format_flag = |[value]: [String; 1]| format!("Some(i32::from({value} != 0))");
        let is_nonzero =
            self.helpers.build_evaluation([&divisor], &Type::DEFAULT_INTEGER, format_flag, span);
        let one = Expr { kind: ExprKind::Integer(1), span };
        let factor = Expr {
            kind: ExprKind::Arithmetic(Arithmetic::Divide, vec![one.clone(), is_nonzero]),
            span,
        };
        self.divisor_checks.push(Condition { kind: build_equation(one, factor.clone()), span });
        let factor = Expression::from_input(factor, IntegerType::DEFAULT, Interval::from_value(1));
        Expression::apply(Operation::Multiply, divisor, factor, span)
    }

    pub(super) fn compare_values(
        &mut self,
        comparison: Comparison,
        left: &Term,
        right: &Term,
        span: Span,
    ) -> Result<ConditionKind> {
        let (left, right) = (self.evaluate(left)?, self.evaluate(right)?);
        Ok(self.compare_expressions(comparison, &left, &right, span))
    }

    pub(super) fn compare_expressions(
        &mut self,
        comparison: Comparison,
        left: &Expression,
        right: &Expression,
        span: Span,
    ) -> ConditionKind {
        self.assume_comparison(comparison, left, right);
        if let Some([left, right]) = left
            .as_input()
            .or(right.as_input())
            .and_then(|input| find_native_operands([left, right], input.ty, span))
        {
            return ConditionKind::Compare(comparison, left, right);
        }
        let format_test = |[left, right]: [String; 2]| format!("Some({left} {comparison} {right})");
        let result = self.helpers.build_evaluation([left, right], &Type::Bool, format_test, span);
        build_equation(Expr { kind: ExprKind::Bool(true), span }, result)
    }

    /// Records what follows for divisors if `goal`, a comparison of integers, has failed.
    pub(super) fn assume_failure(&mut self, goal: &Term) {
        let Some((name, [left, right])) = goal.as_compound() else { return };
        let comparison = parse_arithmetic_comparison(name).or(parse_term_comparison(name));
        if let Some(comparison) = comparison.or((name == "=").then_some(Comparison::Equal))
            && self.is_integer(left)
            && self.is_integer(right)
            && let (Ok(left), Ok(right)) = (self.evaluate(left), self.evaluate(right))
        {
            self.assume_comparison(comparison.negated(), &left, &right);
        }
    }

    fn assume_comparison(&mut self, comparison: Comparison, left: &Expression, right: &Expression) {
        for (comparison, value, bound) in
            [(comparison, left, right), (comparison.to_converse(), right, left)]
        {
            if bound.as_constant().is_some_and(|bound| !comparison.holds(0.cmp(&bound))) {
                self.scope.nonzero.push(value.clone());
            }
        }
    }
}

/// Returns `operands` in the rule language, if each is an input or a constant of type `ty`.
pub fn find_native_operands(
    operands: [&Expression; 2],
    ty: IntegerType,
    span: Span,
) -> Option<[Expr; 2]> {
    let [left, right] = operands.map(|operand| match operand.as_constant() {
        Some(value) => operand.range.fits(ty).then_some(ExprKind::Integer(value)),
        None => {
            operand.as_input().filter(|input| input.ty == ty).map(|input| input.value.kind.clone())
        }
    });
    Some([left?, right?].map(|kind| Expr { kind, span }))
}

fn parse_operation(name: &str) -> Option<Operation> {
    Some(match name {
        "+" => Operation::Add,
        "-" => Operation::Subtract,
        "*" => Operation::Multiply,
        "//" => Operation::Quotient,
        "div" => Operation::FloorQuotient,
        "rem" => Operation::Remainder,
        "mod" => Operation::Modulo,
        "min" => Operation::Min,
        "max" => Operation::Max,
        "/\\" => Operation::And,
        "\\/" => Operation::Or,
        _ => return None,
    })
}

fn describe_unsupported(term: &Term) -> Error {
    Error::new(term.span, format!("{} is not a supported integer expression", term.describe()))
}
