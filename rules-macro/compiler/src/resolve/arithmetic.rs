//! Resolves the operators and the numeric literals, by the type that they have.

use super::scope::Scope;
use crate::diagnostics::Span;
use crate::frontend::ast::{Expr, ExprKind};
use crate::ir::{Arithmetic, Constant, FloatType, IntegerType, Operation, Term, Type};

impl Scope<'_> {
    pub fn resolve_arithmetic(
        &mut self,
        arithmetic: Arithmetic,
        operands: &[Expr],
        ty: &Type,
        span: Span,
    ) -> Option<Term> {
        let Some(operation) = select_operation(arithmetic, ty) else {
            let found =
                if matches!(ty, Type::Float(_)) { "integer arithmetic" } else { "arithmetic" };
            return self.report_mismatch(ty, found, span);
        };
        let mut terms = vec![self.resolve_value(&operands[0], ty)];
        terms.extend(operands.get(1).map(|second| match arithmetic.has_exponent() {
            true => self.resolve_exponent(second),
            false => self.resolve_value(second, ty),
        }));
        Some(self.push_computation(operation, terms, ty))
    }

    /// Converts an integer of any type to a `u32`.
    fn resolve_exponent(&mut self, exponent: &Expr) -> Term {
        let target = Type::Integer(IntegerType::U32);
        let ty = self.infer_type([exponent]);
        if matches!(exponent.kind, ExprKind::Integer(_)) || ty == target {
            return self.resolve_value(exponent, &target);
        }
        self.expect_integer_type(&ty, "an exponent", exponent.span);
        let operand = self.resolve_value(exponent, &ty);
        self.push_computation(Operation::Cast, vec![operand], &target)
    }

    pub fn resolve_integer(&mut self, value: i128, ty: &Type, span: Span) -> Option<Constant> {
        match ty {
            Type::Id => {
                return Some(Constant::Id(
                    self.resolve_integer(value, &Type::INTEGER, span)?.into(),
                ));
            }
            Type::Float(_) => return self.resolve_float(value as f64, ty, span),
            _ => {}
        }
        let integer = self.expect_integer_type(ty, "an integer", span)?;
        if !integer.range().contains(&value) {
            self.diagnostics.error(span, format!("{value} does not fit `{}`", integer.name()));
        }
        Some(Constant::Integer(value, integer))
    }

    pub fn resolve_float(&mut self, value: f64, ty: &Type, span: Span) -> Option<Constant> {
        let (rounded, float) = match ty {
            Type::Float(FloatType::F32) => (f64::from(value as f32), FloatType::F32),
            Type::Float(FloatType::F64) | Type::Unknown => (value, FloatType::F64),
            _ => return self.report_mismatch(ty, "a float", span),
        };
        if !rounded.is_finite() {
            self.diagnostics
                .error(span, format!("this number does not fit `{}`", float.get_primitive_name()));
            return None;
        }
        // The addition turns `-0.0` into `0.0`.
        Some(Constant::Float((rounded + 0.0).to_bits(), float))
    }
}

/// Returns `None` if `arithmetic` does not apply to `ty`.
pub fn select_operation(arithmetic: Arithmetic, ty: &Type) -> Option<Operation> {
    use Arithmetic::*;
    let is_total = match (arithmetic, ty) {
        (Min | Max, _)
        | (BitAnd | BitOr | BitXor | Not, Type::Integer(_) | Type::Bool | Type::Unknown) => true,
        (SaturatingAdd | SaturatingSubtract, Type::Integer(_)) => true,
        (_, Type::Integer(_) | Type::Unknown) => false,
        (Add | Subtract | Multiply | Divide | Remainder | Negate | Absolute, Type::Float(_)) => {
            true
        }
        _ => return None,
    };
    Some(if is_total { Operation::Total(arithmetic) } else { Operation::Arithmetic(arithmetic) })
}
