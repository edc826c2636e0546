//! Evaluates the interval of a temporal condition.

use crate::frontend::ast::{self, Expr, ExprKind};
use crate::ir::{Constant, IntegerType, Term, Type};
use crate::resolve::scope::Scope;

/// The inclusive bounds on the difference between two timestamps.
#[derive(Clone, Copy)]
pub struct Interval {
    pub min: i64,
    pub max: Option<i64>,
}

impl Scope<'_> {
    pub(super) fn resolve_interval(
        &mut self,
        interval: Option<&ast::Interval>,
    ) -> Option<Interval> {
        let Some(ast::Interval { from, to, inclusive, span }) = interval else {
            return Some(Interval { min: 0, max: None });
        };
        let [from, to] =
            [from, to].map(|bound| bound.as_ref().map(|expr| self.resolve_bound(expr)));
        let min = from.unwrap_or(Some(0))?;
        let max = to.map_or(Some(None), |to| to.map(|to| Some(to - i64::from(!inclusive))))?;
        if let Some(max) = max.filter(|max| *max < min) {
            self.diagnostics.error(*span, format!("the interval {min}..={max} is empty"));
            return None;
        }
        Some(Interval { min, max })
    }

    fn resolve_bound(&mut self, expr: &Expr) -> Option<i64> {
        let value = self.fold_integer(
            expr,
            &self.find_constant_type(expr).unwrap_or(Type::Integer(IntegerType::I64)),
        );
        let value = value
            .and_then(|value| i64::try_from(value).ok())
            .filter(|value| (0..i64::MAX).contains(value));
        if value.is_none() {
            self.diagnostics
                .error(
                    expr.span,
                    "a bound must be an integer from 0 to 2^63 - 2 that the rules can compute",
                )
                .help("use literals and the `const` items of the rules, not a Rust constant or a variable");
        }
        value
    }

    /// Returns the type of the first integer `const` in `expr`.
    pub fn find_constant_type(&self, expr: &Expr) -> Option<Type> {
        match &expr.kind {
            ExprKind::Variant { name, .. }
                if let Some(Term::Constant(Constant::Integer(_, ty))) =
                    self.symbols.constants.get(&name.text) =>
            {
                Some(Type::Integer(*ty))
            }
            _ => expr.parts().into_iter().find_map(|part| self.find_constant_type(part)),
        }
    }
}
