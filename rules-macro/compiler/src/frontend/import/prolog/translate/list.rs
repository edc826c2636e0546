//! The list predicates and `between/3`, in the modes that have finitely many ground solutions.

use super::Translator;
use super::expression::{Expression, Operation};
use super::pattern::{Mode, build_cast, describe_mismatch};
use super::predicate::build_equation;
use super::scope::Binding;
use crate::diagnostics::Span;
use crate::frontend::ast::{Comparison, ConditionKind, Expr, ExprKind, IntegerType, Method};
use crate::frontend::import::prolog::error::{Error, Result};
use crate::frontend::import::prolog::syntax::{Term, TermKind};
use crate::frontend::import::prolog::types::{Interval, Type};

impl<'t> Translator<'t> {
    pub(super) fn translate_length(
        &mut self,
        list: &'t Term,
        length: &'t Term,
        span: Span,
    ) -> Result<Vec<ConditionKind>> {
        let (list, _) = self.construct_list(list, &[])?;
        let can_raise = self.is_ground(length) && self.require_integer(length)?.range.min < 0;
        // At the top level, an error and a failure both keep the match from firing.
        if can_raise && (self.scope.is_nested || self.scope.has_choice_point) {
            let message = "this length can be negative, for which SWI-Prolog raises a domain error";
            return Err(Error::new(length.span, message)
                .with_help("bind a new variable, and compare it with `=:=`"));
        }
        self.unify_integer(length, build_length(list), span)
    }

    pub(super) fn translate_member(
        &mut self,
        item: &'t Term,
        list: &'t Term,
    ) -> Result<Vec<ConditionKind>> {
        let (list, item_type) = self.construct_list(list, &[item])?;
        self.scope.has_choice_point |= !self.is_ground(item);
        Ok(vec![ConditionKind::In(self.translate_term(item, &item_type, Mode::Match)?, list)])
    }

    pub(super) fn translate_nth(
        &mut self,
        first_index: i128,
        index: &'t Term,
        list: &'t Term,
        item: &'t Term,
    ) -> Result<Vec<ConditionKind>> {
        if matches!(index.kind, TermKind::Anonymous) {
            return self.translate_member(item, list);
        }
        let (span, (list, item_type)) = (index.span, self.construct_list(list, &[item])?);
        let mut conditions = Vec::new();
        if !self.is_ground(index) {
            let last_index = add_constant(build_length(list.clone()), first_index - 1, span)?;
            conditions = self.enumerate_range(
                Expression::from_constant(first_index),
                last_index,
                index,
                span,
            )?;
        }
        let offset = add_constant(self.require_integer(index)?, -first_index, span)?;
        let offset = self.convert_integer(&offset, &Type::DEFAULT_INTEGER, Mode::Match, span)?;
        let element = Expr { kind: ExprKind::Method(Method::Get, vec![list, offset]), span };
        conditions
            .push(build_equation(self.translate_term(item, &item_type, Mode::Match)?, element));
        Ok(conditions)
    }

    pub(super) fn translate_append(
        &mut self,
        front: &'t Term,
        back: &'t Term,
        whole: &'t Term,
        span: Span,
    ) -> Result<Vec<ConditionKind>> {
        let ty = self.infer_type(&[front, back, whole], &[])?;
        let ty = Type::List(ty.get_item_type().fill_unknown().into());
        let (pattern, kind) = if self.is_ground(front) && self.is_ground(back) {
            let [front, back] =
                [front, back].map(|part| self.construct_value(part, &ty, Some(whole)));
            (
                self.translate_term(whole, &ty, Mode::Match)?,
                ExprKind::Method(Method::Append, vec![front?, back?]),
            )
        } else {
            self.require_bound(whole, false, "`append` with a part that is not ground")?;
            self.scope.has_choice_point |= !self.is_ground(front) && !self.is_ground(back);
            let whole = self.construct_value(whole, &ty, None)?;
            let parts = self.translate_terms([front, back], [&ty, &ty], Mode::Match)?;
            (
                Expr { kind: ExprKind::Tuple(parts), span },
                ExprKind::Method(Method::Splits, vec![whole]),
            )
        };
        Ok(vec![build_equation(pattern, Expr { kind, span })])
    }

    pub(super) fn translate_between(
        &mut self,
        low: &Term,
        high: &Term,
        value: &'t Term,
        span: Span,
    ) -> Result<Vec<ConditionKind>> {
        let (low, high) = (self.require_integer(low)?, self.require_integer(high)?);
        if !self.is_ground(value) {
            return self.enumerate_range(low, high, value, span);
        }
        let value = self.require_integer(value)?;
        let lower_bound = self.compare_expressions(Comparison::AtLeast, &value, &low, span);
        Ok(vec![lower_bound, self.compare_expressions(Comparison::AtMost, &value, &high, span)])
    }

    fn enumerate_range(
        &mut self,
        low: Expression,
        high: Expression,
        target: &'t Term,
        span: Span,
    ) -> Result<Vec<ConditionKind>> {
        let name = match &target.kind {
            TermKind::Variable(name) => name,
            TermKind::Anonymous => {
                return Ok(vec![self.compare_expressions(Comparison::AtMost, &low, &high, span)]);
            }
            _ => return Err(describe_mismatch(target, &Type::DEFAULT_INTEGER)),
        };
        let integer_type = self.choose_integer_type(name, low.range.hull(high.range));
        let integer_type = integer_type
            .ok_or_else(|| Error::new(span, "no integer type holds both bounds of this range"))?;
        let ty = Type::Integer(integer_type);
        let [from, to] =
            [&low, &high].map(|bound| self.convert_integer(bound, &ty, Mode::Exact, span));
        let (from, to) = (build_cast(from?, &ty).into(), to?.into());
        let variable = self.bind_variable(name, &ty, target.span);
        let range = Interval { min: low.range.min, max: high.range.max.max(low.range.min) };
        let value = Expression::from_input(variable.clone(), integer_type, range);
        self.scope.bindings.insert(name, Binding::Integer { value, field: None });
        self.scope.has_choice_point = true;
        Ok(vec![ConditionKind::In(
            variable,
            Expr { kind: ExprKind::Range { from, to, inclusive: true }, span },
        )])
    }

    /// Returns the value of `list` and its item type. `items` are matched against its elements.
    fn construct_list(&mut self, list: &'t Term, items: &[&'t Term]) -> Result<(Expr, Type)> {
        self.require_bound(list, false, "a list predicate")?;
        let item_type = self.infer_type(&[list], items)?.get_item_type().fill_unknown();
        Ok((self.construct_value(list, &Type::List(item_type.clone().into()), None)?, item_type))
    }

    /// These predicates take integers, and do not evaluate expressions.
    fn require_integer(&mut self, term: &Term) -> Result<Expression> {
        match term.kind {
            TermKind::Compound(..) | TermKind::List(..) => {
                Err(describe_mismatch(term, &Type::DEFAULT_INTEGER))
            }
            _ => self.evaluate(term),
        }
    }
}

/// A list of 2^31 items needs over 100 GB, and its length is then an overflow error.
fn build_length(list: Expr) -> Expression {
    let length = Expr { span: list.span, kind: ExprKind::Method(Method::Length, vec![list]) };
    Expression::from_input(length, IntegerType::DEFAULT, Interval { min: 0, max: i32::MAX.into() })
}

fn add_constant(value: Expression, constant: i128, span: Span) -> Result<Expression> {
    match constant {
        0 => Ok(value),
        _ => Expression::apply(Operation::Add, value, Expression::from_constant(constant), span),
    }
}
