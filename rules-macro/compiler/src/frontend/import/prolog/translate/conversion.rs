//! From exact integers to the bounded types of columns and variables.

use super::Translator;
use super::arithmetic::find_native_operands;
use super::expression::{Expression, ExpressionKind, Operation};
use super::pattern::{Mode, build_cast, describe_mismatch};
use super::predicate::build_equation;
use super::scope::Binding;
use crate::diagnostics::Span;
use crate::frontend::ast::{Arithmetic, Comparison, ConditionKind, Expr, ExprKind, IntegerType};
use crate::frontend::import::prolog::error::{Error, Result};
use crate::frontend::import::prolog::syntax::{Term, TermKind};
use crate::frontend::import::prolog::types::{Interval, Type};

impl<'t> Translator<'t> {
    pub(super) fn unify_integer(
        &mut self,
        term: &'t Term,
        value: Expression,
        span: Span,
    ) -> Result<Vec<ConditionKind>> {
        let condition = match (&term.kind, self.find_binding(term)) {
            (TermKind::Anonymous, _) => return Ok(Vec::new()),
            (TermKind::Variable(name), None) => return self.bind_integer(name, value, term.span),
            (_, Some(Binding::Value { ty: Type::Id, .. })) => {
                let id = self.translate_term(term, &Type::Id, Mode::Match)?;
                build_equation(self.convert_integer(&value, &Type::Id, Mode::Match, span)?, id)
            }
            (TermKind::Variable(_) | TermKind::Integer(_), _) => {
                let bound_value = self.evaluate(term)?;
                self.compare_expressions(Comparison::Equal, &bound_value, &value, span)
            }
            _ => return Err(describe_mismatch(term, &Type::DEFAULT_INTEGER)),
        };
        Ok(vec![condition])
    }

    /// A top-level variable is a field of the match. Later goals use the field only if it holds
    /// every possible value, so that they can guard against an overflow.
    fn bind_integer(
        &mut self,
        name: &'t str,
        value: Expression,
        span: Span,
    ) -> Result<Vec<ConditionKind>> {
        let stored_type = self
            .hints
            .find_stored_type(name)
            .filter(|ty| matches!(ty, Type::Integer(_) | Type::Id));
        let field_type =
            stored_type.cloned().or(self.choose_integer_type(name, value.range).map(Type::Integer));
        let Some(ty) = field_type.filter(|_| !self.scope.is_nested) else {
            let field = (!self.scope.is_nested).then(|| self.bind_wide_field(name, &value, span));
            self.scope.bindings.insert(name, Binding::Integer { value, field: None });
            return Ok(Vec::from_iter(field));
        };
        let mut converted = self.convert_integer(&value, &ty, Mode::Checked, span)?;
        if value.as_constant().is_some() && ty != Type::DEFAULT_INTEGER {
            converted = build_cast(converted, &ty);
        }
        let field = self.bind_variable(name, &ty, span);
        let binding = match ty {
            Type::Integer(ty) if value.range.fits(ty) => Binding::Integer {
                value: Expression::from_input(field.clone(), ty, value.range),
                field: None,
            },
            _ => Binding::Integer { value, field: Some(field.clone()) },
        };
        self.scope.bindings.insert(name, binding);
        Ok(vec![build_equation(field, converted)])
    }

    /// Binds an `i128` field, for a `value` whose range exceeds every integer type of the rule language.
    fn bind_wide_field(&mut self, name: &'t str, value: &Expression, span: Span) -> ConditionKind {
        let ty = Type::Foreign("i128".to_owned());
        let value =
            self.helpers.build_evaluation([value], &ty, |[value]| format!("Some({value})"), span);
        build_equation(self.bind_variable(name, &ty, span), value)
    }

    pub(super) fn choose_integer_type(&self, name: &str, range: Interval) -> Option<IntegerType> {
        range.find_type(if let Some(&Type::Integer(ty)) = self.hints.find_type(name) {
            Some(ty)
        } else {
            None
        })
    }

    /// Converts `value` to `ty`, which is an integer type or `Id`.
    pub(super) fn convert_integer(
        &mut self,
        value: &Expression,
        ty: &Type,
        mode: Mode,
        span: Span,
    ) -> Result<Expr> {
        let &Type::Integer(target) = ty else {
            return Ok(build_cast(
                self.convert_integer(value, &Type::DEFAULT_INTEGER, mode, span)?,
                ty,
            ));
        };
        let fits = value.range.fits(target);
        Ok(match &*value.kind {
            _ if mode == Mode::Exact && !fits => {
                let message = format!(
                    "this integer can be outside the range of `{ty}`, and Prolog's integers are unbounded"
                );
                return Err(Error::new(span, message));
            }
            &ExpressionKind::Constant(constant) if fits => {
                Expr { kind: ExprKind::Integer(constant), span }
            }
            ExpressionKind::Input(input) if fits || mode == Mode::Checked => {
                let input_value = Expr { span, ..input.value.clone() };
                if input.ty == target { input_value } else { build_cast(input_value, ty) }
            }
            _ if fits || mode == Mode::Match => {
                let format_conversion =
                    |[value]: [String; 1]| format!("{ty}::try_from({value}).ok()");
                self.helpers.build_evaluation([value], ty, format_conversion, span)
            }
            _ => build_native_operation(value, target, span)
                .unwrap_or_else(|| self.build_checked_conversion(value, ty, span)),
        })
    }

    /// A function cannot raise an overflow error, so this builds a sum that is `MAX + 1` if `value` does not fit.
    fn build_checked_conversion(&mut self, value: &Expression, ty: &Type, span: Span) -> Expr {
        let format_value =
            |[value]: [String; 1]| format!("Some({ty}::try_from({value}).unwrap_or({ty}::MAX))");
        let format_carry =
            |[value]: [String; 1]| format!("Some({ty}::from({ty}::try_from({value}).is_err()))");
        let operands = vec![
            self.helpers.build_evaluation([value], ty, format_value, span),
            self.helpers.build_evaluation([value], ty, format_carry, span),
        ];
        Expr { kind: ExprKind::Arithmetic(Arithmetic::Add, operands), span }
    }
}

/// One operation on operands of type `ty` overflows exactly if its result does not fit `ty`.
fn build_native_operation(value: &Expression, ty: IntegerType, span: Span) -> Option<Expr> {
    let ExpressionKind::Binary(operation, left, right) = &*value.kind else { return None };
    let arithmetic = match operation {
        Operation::Add => Arithmetic::Add,
        Operation::Subtract => Arithmetic::Subtract,
        Operation::Multiply => Arithmetic::Multiply,
        _ => return None,
    };
    let operands = find_native_operands([left, right], ty, span)?;
    Some(Expr { kind: ExprKind::Arithmetic(arithmetic, operands.into()), span })
}
