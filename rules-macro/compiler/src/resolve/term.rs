//! Resolves expressions to terms, and checks them against the expected type.

use super::arithmetic::select_operation;
use super::rust_expression::find_duration_method;
use super::scope::Scope;
use crate::diagnostics::{Span, format_count};
use crate::frontend::ast::{Expr, ExprKind, Name};
use crate::ir::{Constant, Constructor, IntegerType, Term, Type};
use crate::limits::{MAX_LIST_LENGTH, MAX_TEXT_BYTES, MAX_TYPE_PARTS, describe_type_limit};

impl Scope<'_> {
    /// Resolves `expr` to a term without wildcards.
    pub fn resolve_value(&mut self, expr: &Expr, expected: &Type) -> Term {
        let term = self.resolve_pattern(expr, expected);
        if let Some(wildcard) = find_wildcard(expr) {
            self.diagnostics.error(wildcard, "`_` matches anything, but a value is needed here");
            self.has_dropped_literal = true;
        }
        term
    }

    pub fn resolve_pattern(&mut self, expr: &Expr, expected: &Type) -> Term {
        let ty = &if expected.is_known() { expected.clone() } else { self.infer_type([expr]) };
        let span = expr.span;
        let term = match &expr.kind {
            _ if self.is_rust_expression(expr) => self.resolve_rust_expression(expr, ty, false),
            ExprKind::Wildcard => Some(Term::Wildcard),
            ExprKind::LargeInteger(value) => {
                self.resolve_constant(Constant::LargeInteger(*value), ty, span)
            }
            ExprKind::Float(value) => self.resolve_float(*value, ty, span).map(Term::Constant),
            ExprKind::Bytes(bytes) => {
                self.resolve_constant(Constant::Bytes(bytes.clone()), ty, span)
            }
            ExprKind::Text(text) if *ty == Type::Text => self.resolve_text(text, span),
            ExprKind::List(items, None) if matches!(ty, Type::Bytes(_)) => {
                self.resolve_bytes(items, ty, span)
            }
            ExprKind::If(conditions, branches) => {
                Some(self.resolve_if(conditions, branches, ty, span))
            }
            ExprKind::Struct(name, fields) => self.resolve_struct(name, fields, ty, span),
            ExprKind::Field(value, field) => self.resolve_field(value, field, ty, span),
            ExprKind::Labelled(..) | ExprKind::Rest => {
                self.diagnostics.error(
                    span,
                    "only the columns of a relation and the fields of a struct have names or `..`",
                );
                None
            }
            ExprKind::Reference(_) | ExprKind::Path(..) | ExprKind::RustMethod(..) => {
                self.diagnostics.error(
                    span,
                    "only an argument of a Rust function or method can be a reference",
                );
                None
            }
            ExprKind::Variable(name) => self.resolve_variable(name, ty, span),
            ExprKind::Integer(value) => self.resolve_integer(*value, ty, span).map(Term::Constant),
            ExprKind::Text(text) if *ty == Type::Id => {
                Some(Term::Constant(Constant::Id(Constant::Symbol(text.clone()).into())))
            }
            ExprKind::Text(text) => self.resolve_constant(Constant::Symbol(text.clone()), ty, span),
            ExprKind::Char(character) => {
                self.resolve_constant(Constant::Char(*character), ty, span)
            }
            ExprKind::Bool(boolean) => self.resolve_constant(Constant::Bool(*boolean), ty, span),
            ExprKind::Tuple(items) => self.resolve_tuple(items, ty, span),
            ExprKind::List(items, rest) => self.resolve_list(items, rest.as_deref(), ty, span),
            ExprKind::Variant { owner, name, fields } => {
                self.resolve_variant(owner.as_ref(), name, fields, ty, span)
            }
            ExprKind::Call(name, arguments) => match self.find_extremum_function(name, arguments) {
                Some(arithmetic) => self.resolve_arithmetic(arithmetic, arguments, ty, span),
                None => self.resolve_call(name, arguments, ty, span),
            },
            ExprKind::Arithmetic(arithmetic, operands)
                if let Some(method) = find_duration_method(*arithmetic, ty) =>
            {
                self.resolve_checked_method(method, operands, ty, span)
            }
            ExprKind::Arithmetic(arithmetic, _)
                if matches!(ty, Type::Foreign(_))
                    && select_operation(*arithmetic, ty).is_none() =>
            {
                self.resolve_rust_expression(expr, ty, false)
            }
            ExprKind::Arithmetic(arithmetic, operands) => {
                self.resolve_arithmetic(*arithmetic, operands, ty, span)
            }
            ExprKind::Word(name, fields) => self.resolve_word(name, fields, ty, span),
            ExprKind::Method(method, operands) => self.resolve_method(*method, operands, ty, span),
            ExprKind::Cast(value, target) => self.resolve_cast(value, target, ty, span),
            ExprKind::Range { .. } => self.report_mismatch(ty, "a range", span),
            ExprKind::Aggregate(function, value, body) => {
                self.resolve_aggregate(*function, value.as_deref(), body, ty, span)
            }
        };
        self.has_dropped_literal |= term.is_none();
        term.unwrap_or(Term::Wildcard)
    }

    fn resolve_variable(&mut self, name: &str, ty: &Type, span: Span) -> Option<Term> {
        let id = self.find_variable(name)?;
        self.uses.push(id);
        let key = self.get_inference_key(self.variables[id].span, id.0);
        let variable = &mut self.variables.0[id.0];
        if ty.count_parts() > MAX_TYPE_PARTS {
            self.diagnostics.error(span, describe_type_limit(ty.count_parts()));
            return None;
        } else if !variable.ty.is_known() && ty.is_known() {
            variable.ty = ty.clone();
            self.inferred.insert(key, ty.clone());
        } else if !variable.ty.is_compatible_with(ty) {
            let found = self.program.format_type(&variable.ty);
            self.report_mismatch::<()>(ty, &format!("`{name}` of type `{found}`"), span);
        }
        Some(Term::Variable(id))
    }

    pub fn report_mismatch<T>(&mut self, expected: &Type, found: &str, span: Span) -> Option<T> {
        let expected = self.program.format_type(expected);
        self.diagnostics
            .error(span, format!("mismatched types: expected `{expected}`, found {found}"));
        None
    }

    pub fn check_type(&mut self, expected: &Type, found: &Type, span: Span) -> Option<()> {
        if expected.is_compatible_with(found) {
            return Some(());
        }
        self.report_mismatch(expected, &format!("`{}`", self.program.format_type(found)), span)
    }

    fn resolve_constant(&mut self, constant: Constant, ty: &Type, span: Span) -> Option<Term> {
        let term = Term::Constant(constant);
        self.check_type(ty, &self.variables.get_type(&term), span).map(|()| term)
    }

    pub fn expect_integer_type(
        &mut self,
        ty: &Type,
        found: &str,
        span: Span,
    ) -> Option<IntegerType> {
        match ty {
            Type::Integer(integer) => Some(*integer),
            Type::Unknown => Some(IntegerType::DEFAULT),
            _ => self.report_mismatch(ty, found, span),
        }
    }

    fn resolve_text(&mut self, text: &str, span: Span) -> Option<Term> {
        if text.len() > MAX_TEXT_BYTES {
            let message = format!(
                "a `Text` has at most {MAX_TEXT_BYTES} bytes, but this one has {}",
                text.len()
            );
            self.diagnostics.error(span, message);
            return None;
        }
        Some(Term::Constant(Constant::Text(text.to_owned())))
    }

    fn resolve_bytes(&mut self, items: &[Expr], ty: &Type, span: Span) -> Option<Term> {
        let convert = |item: &Expr| {
            if let ExprKind::Integer(byte) = item.kind { u8::try_from(byte).ok() } else { None }
        };
        match items.iter().map(convert).collect() {
            Some(bytes) => self.resolve_constant(Constant::Bytes(bytes), ty, span),
            None => self.report_mismatch(ty, "a list that is not of literals from 0 to 255", span),
        }
    }

    fn resolve_tuple(&mut self, items: &[Expr], ty: &Type, span: Span) -> Option<Term> {
        let types = match ty {
            Type::Tuple(types) if types.len() == items.len() => types.clone(),
            Type::Unknown => vec![Type::Unknown; items.len()],
            _ => return self.report_mismatch(ty, &format!("a tuple of {}", items.len()), span),
        };
        Some(Term::Compound(Constructor::Tuple, self.resolve_patterns(items, &types)))
    }

    pub fn resolve_patterns<'t>(
        &mut self,
        exprs: &[Expr],
        types: impl IntoIterator<Item = &'t Type>,
    ) -> Vec<Term> {
        exprs.iter().zip(types).map(|(expr, ty)| self.resolve_pattern(expr, ty)).collect()
    }

    fn resolve_list(
        &mut self,
        items: &[Expr],
        rest: Option<&Expr>,
        ty: &Type,
        span: Span,
    ) -> Option<Term> {
        let item =
            self.get_element_type(ty).or_else(|| self.report_mismatch(ty, "a list", span))?;
        if items.len() > MAX_LIST_LENGTH {
            self.diagnostics.error(
                span,
                format!(
                    "a list literal has at most {MAX_LIST_LENGTH} items, but this one has {}",
                    items.len()
                ),
            );
            return None;
        }
        let items = self.resolve_patterns(items, std::iter::repeat(&item));
        let rest = rest.map_or(Term::Constant(Constant::EmptyList(item)), |rest| {
            self.resolve_pattern(rest, ty)
        });
        Some(
            items
                .into_iter()
                .rfold(rest, |rest, head| Term::Compound(Constructor::Cons, vec![head, rest])),
        )
    }

    fn get_element_type(&self, ty: &Type) -> Option<Type> {
        match ty {
            Type::List(item) => Some((**item).clone()),
            Type::Unknown => Some(Type::Unknown),
            _ => None,
        }
    }

    /// Resolves an expression of list type, and returns it with its element type.
    pub fn resolve_list_value(&mut self, list: &Expr) -> Option<(Term, Type)> {
        let ty = self.infer_type([list]);
        let Some(item) = self.get_element_type(&ty) else {
            let found = self.program.format_type(&ty);
            self.diagnostics
                .error(list.span, format!("mismatched types: expected a list, found `{found}`"));
            return None;
        };
        Some((self.resolve_value(list, &ty), item))
    }

    pub fn check_arity(
        &mut self,
        name: &Name,
        expected: usize,
        found: usize,
        noun: &str,
        span: Span,
    ) -> Option<()> {
        if expected != found {
            let message =
                format!("`{name}` has {}, but is given {found}", format_count(expected, noun));
            self.diagnostics.error(span, message);
        }
        (expected == found).then_some(())
    }
}

/// The first `_` in the part of an expression that could be a pattern.
pub fn find_wildcard(expr: &Expr) -> Option<Span> {
    match expr.kind {
        ExprKind::Wildcard | ExprKind::Rest => Some(expr.span),
        ExprKind::Struct(..)
        | ExprKind::Labelled(..)
        | ExprKind::Tuple(_)
        | ExprKind::Word(..)
        | ExprKind::List(..)
        | ExprKind::Variant { .. } => expr.parts().into_iter().find_map(find_wildcard),
        _ => None,
    }
}
