//! Evaluates `const` items, each after those that it uses.

use std::collections::HashSet;

use super::Resolver;
use super::scope::Scope;
use crate::frontend::ast::{Column, Expr, ExprKind, Item, ItemKind, format_method_call};
use crate::ir::{
    Arithmetic, ConstItem, Constant, IntegerType, RustConstant, StateVersion, Term, Type,
};
use crate::limits::MAX_CONSTANT_PARTS;

impl Resolver<'_> {
    pub(super) fn declare_constants(&mut self, items: &[Item]) {
        let (mut pending, mut unresolved) = (Vec::new(), HashSet::new());
        for item in items {
            let ItemKind::Const(declaration @ Column { name, .. }, value) = &item.kind else {
                continue;
            };
            if !name.text.starts_with(char::is_uppercase) {
                self.diagnostics
                    .error(name.span, "the name of a constant starts with an uppercase letter");
            } else if unresolved.insert(name.text.as_str()) {
                self.symbols.constants.insert(name.to_string(), Term::Wildcard);
                pending.push((item, declaration, value));
            } else {
                self.report_duplicate(name);
            }
        }
        while !pending.is_empty() {
            let next = pending.iter().position(|(.., value)| !uses_any(value, &unresolved));
            let (item, declaration @ Column { name, .. }, value) =
                pending.remove(next.unwrap_or(0));
            unresolved.remove(name.text.as_str());
            if next.is_none() {
                self.diagnostics.error(name.span, format!("the constant `{name}` is recursive"));
            } else {
                self.declare_constant(item, declaration, value);
            }
        }
    }

    fn declare_constant(&mut self, item: &Item, Column { name, ty, .. }: &Column, expr: &Expr) {
        let ty = self.resolve_type(ty);
        let resolve = |scope: &mut Scope| {
            let outer = scope.enter_scope(None, Some(expr));
            let folded = scope
                .fold_integer(expr, &ty)
                .map(|value| Expr { kind: ExprKind::Integer(value), ..*expr });
            let value = scope.resolve_value(folded.as_ref().unwrap_or(expr), &ty);
            (value, !scope.exit_scope(&outer).is_empty())
        };
        let ((mut value, is_computed), scope) =
            Scope::infer_to_fixpoint(&self.program, &self.symbols, StateVersion::Post, resolve);
        let has_errors = scope.diagnostics.has_errors() || scope.has_dropped_literal;
        self.diagnostics.append(scope.diagnostics);
        let is_rust_type = matches!(
            ty,
            Type::Integer(_) | Type::Float(_) | Type::Bool | Type::Char | Type::Foreign(_)
        );
        if has_errors {
            return;
        } else if is_computed && !(is_rust_type && is_rust_syntax(expr)) {
            self.diagnostics
                .error(expr.span, format!("the value of `{name}` is not a constant"))
                .help("declare a `fn` without parameters");
            return;
        } else if value.count_parts() > MAX_CONSTANT_PARTS {
            self.diagnostics.error(
                expr.span,
                format!(
                    "a constant has at most {MAX_CONSTANT_PARTS} parts, but `{name}` has {}",
                    value.count_parts()
                ),
            );
            return;
        } else if is_computed {
            value = Term::Constant(Constant::Rust(
                RustConstant { path: format!("self::{name}"), ty: ty.clone(), span: name.span }
                    .into(),
            ));
        }
        self.symbols.constants.insert(name.to_string(), value.clone());
        let (docs, rust_initializer) =
            (item.attributes.docs.clone(), is_computed.then(|| format_rust(expr)));
        self.program.constants.push(ConstItem {
            name: name.clone(),
            docs,
            ty,
            value,
            rust_initializer,
        });
    }
}

impl Scope<'_> {
    /// Returns the value of integer arithmetic on literals and `const` items, unless a part of it does not fit `ty`.
    pub fn fold_integer(&self, expr: &Expr, ty: &Type) -> Option<i128> {
        let Type::Integer(integer) = ty else { return None };
        let value = match &expr.kind {
            ExprKind::Integer(value) => *value,
            ExprKind::Variant { owner: None, name, fields } if fields.is_empty() => {
                match self.symbols.constants.get(&name.text)? {
                    Term::Constant(Constant::Integer(value, found)) if found == integer => *value,
                    _ => return None,
                }
            }
            ExprKind::Arithmetic(arithmetic, operands) if let [left, right] = &operands[..] => {
                let right_type =
                    if arithmetic.has_exponent() { &Type::Integer(IntegerType::U32) } else { ty };
                apply_operator(
                    *arithmetic,
                    self.fold_integer(left, ty)?,
                    self.fold_integer(right, right_type)?,
                )?
            }
            ExprKind::Arithmetic(Arithmetic::Negate, operands) => {
                self.fold_integer(&operands[0], ty)?.checked_neg()?
            }
            ExprKind::Call(name, operands) => {
                let arithmetic = self.find_extremum_function(name, operands)?;
                apply_operator(
                    arithmetic,
                    self.fold_integer(&operands[0], ty)?,
                    self.fold_integer(&operands[1], ty)?,
                )?
            }
            ExprKind::Cast(value, _) if self.infer_type([expr]) == *ty => {
                self.fold_integer(value, &self.find_constant_type(value).unwrap_or(ty.clone()))?
            }
            _ => return None,
        };
        integer.range().contains(&value).then_some(value)
    }
}

fn apply_operator(arithmetic: Arithmetic, left: i128, right: i128) -> Option<i128> {
    match arithmetic {
        Arithmetic::Add => left.checked_add(right),
        Arithmetic::Subtract => left.checked_sub(right),
        Arithmetic::Multiply => left.checked_mul(right),
        Arithmetic::Divide => left.checked_div(right),
        Arithmetic::ShiftLeft => left.checked_mul(2_i128.checked_pow(right.try_into().ok()?)?),
        Arithmetic::Remainder => left.checked_rem(right),
        Arithmetic::Power => left.checked_pow(right.try_into().ok()?),
        Arithmetic::ShiftRight => left.checked_shr(right.try_into().ok()?),
        Arithmetic::BitAnd => Some(left & right),
        Arithmetic::BitXor => Some(left ^ right),
        Arithmetic::BitOr => Some(left | right),
        Arithmetic::Min => Some(left.min(right)),
        Arithmetic::Max => Some(left.max(right)),
        _ => None,
    }
}

fn uses_any(expr: &Expr, names: &HashSet<&str>) -> bool {
    matches!(&expr.kind, ExprKind::Variant { owner: None, name, .. } if names.contains(name.text.as_str()))
        || expr.parts().into_iter().any(|part| uses_any(part, names))
}

/// Whether `expr` means in a Rust constant what it means in a rule. Rust's `as` would wrap.
fn is_rust_syntax(expr: &Expr) -> bool {
    !matches!(
        expr.kind,
        ExprKind::Aggregate(..) | ExprKind::If(..) | ExprKind::Cast(..) | ExprKind::List(..)
    ) && expr.parts().into_iter().all(is_rust_syntax)
}

/// Unlike `Display`, it keeps the owner of a variant.
fn format_rust(expr: &Expr) -> String {
    let format_operands = |operands: &[Expr]| {
        Vec::from_iter(operands.iter().map(|operand| format!("({})", format_rust(operand))))
    };
    match &expr.kind {
        ExprKind::Variant { owner: Some(owner), .. } => format!("{owner}::{expr}"),
        ExprKind::Arithmetic(arithmetic, operands) => {
            arithmetic.format_operation(format_operands(operands).into_iter())
        }
        ExprKind::Path(path, Some(arguments)) => {
            format!("{path}({})", format_operands(arguments).join(", "))
        }
        ExprKind::RustMethod(method, operands) => {
            format_method_call(method, format_operands(operands).into_iter())
        }
        _ => expr.to_string(),
    }
}
