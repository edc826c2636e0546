//! Resolves the `#[cost]` of an operator.

use super::scope::Scope;
use crate::frontend::ast::{self, Expr, ExprKind, Name};
use crate::ir::{Cost, IntegerType, Literal, Type, Variables};

impl Scope<'_> {
    /// The variables of the operator's match are visible. The caller sets `Cost::variables`.
    pub(super) fn resolve_cost(&mut self, expr: &Expr) -> Cost {
        let target = ast::Type::Named(Name { text: "u64".to_owned(), span: expr.span }, Vec::new());
        let converted = Expr { kind: ExprKind::Cast(expr.clone().into(), target), span: expr.span };
        let outer = self.enter_scope(None, Some(expr));
        let is_float = matches!(self.infer_type([expr]), Type::Float(_));
        let value = self.resolve_value(
            if matches!(expr.kind, ExprKind::Integer(_)) { expr } else { &converted },
            &Type::Integer(IntegerType::U64),
        );
        let literals = self.exit_scope(&outer);
        if is_float || !literals.iter().all(|literal| matches!(literal, Literal::Compute { .. })) {
            self.diagnostics
                .error(
                    expr.span,
                    "a cost is one integer that is computed from the operator's variables",
                )
                .help("bind any other value in the operator's `if`");
        }
        Cost {
            literals,
            value,
            bindings: Vec::new(),
            variables: Variables::default(),
            span: expr.span,
        }
    }
}
