//! From terms to typed patterns and values. Nothing here evaluates arithmetic.

use super::Translator;
use super::scope::{Binding, describe_unavailable};
use crate::diagnostics::format_count;
use crate::frontend::ast::{Expr, ExprKind, Name};
use crate::frontend::import::prolog::error::{Error, Result};
use crate::frontend::import::prolog::syntax::{Term, TermKind};
use crate::frontend::import::prolog::types::Type;

/// What happens to an integer outside the range of the type at its position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// It matches nothing.
    Match,
    /// It is an overflow error. For values that are stored or passed to a function.
    Checked,
    /// The term is rejected if that is possible.
    Exact,
}

impl<'t> Translator<'t> {
    /// Translates the ground `term`. `output` is unified with a value that contains all of it.
    /// An overflow is an error only if that value is stored untested, since a test could reject it.
    pub(super) fn construct_value(
        &mut self,
        term: &'t Term,
        ty: &Type,
        output: Option<&Term>,
    ) -> Result<Expr> {
        let is_stored = matches!(output.map(|output| &output.kind), Some(TermKind::Variable(name)) if self.hints.is_stored_untested(name));
        let mode = if is_stored && !self.scope.is_nested { Mode::Checked } else { Mode::Exact };
        let value = self.translate_term(term, ty, mode)?;
        let is_default =
            |leaf: &Type| matches!(*leaf, Type::DEFAULT_INTEGER | Type::Symbol | Type::Enum(_));
        let is_inferable = matches!(term.kind, TermKind::Variable(_))
            || ty.all_leaves(&is_default) && !contains_empty_list(term);
        Ok(if is_inferable { value } else { self.helpers.annotate_type(value, ty) })
    }

    pub(super) fn translate_terms<'u>(
        &mut self,
        terms: impl IntoIterator<Item = &'t Term>,
        types: impl IntoIterator<Item = &'u Type>,
        mode: Mode,
    ) -> Result<Vec<Expr>> {
        terms.into_iter().zip(types).map(|(term, ty)| self.translate_term(term, ty, mode)).collect()
    }

    /// Binds each unbound variable of `term` to the type at its position.
    pub(super) fn translate_term(&mut self, term: &'t Term, ty: &Type, mode: Mode) -> Result<Expr> {
        let kind = match (&term.kind, ty) {
            (TermKind::Anonymous, _) => ExprKind::Wildcard,
            (TermKind::Variable(name), _) => return self.translate_variable(term, name, ty, mode),
            (&TermKind::Integer(value), Type::Integer(_) | Type::Id) => ExprKind::Integer(value),
            (TermKind::List(items, tail), Type::List(item_type)) => {
                let items = self.translate_terms(items, std::iter::repeat(&**item_type), mode)?;
                let tail = tail.as_ref().map(|tail| self.translate_term(tail, ty, mode));
                ExprKind::List(items, tail.transpose()?.map(Box::new))
            }
            (_, Type::Tuple(types)) if term.split_commas(types.len()).len() == types.len() => {
                ExprKind::Tuple(self.translate_terms(
                    term.split_commas(types.len()),
                    types,
                    mode,
                )?)
            }
            (TermKind::Compound(functor, fields), Type::Enum(enum_name)) => {
                self.translate_variant(term, enum_name, functor, fields, mode)?
            }
            _ => translate_atom(term, ty).ok_or_else(|| describe_mismatch(term, ty))?,
        };
        Ok(Expr { kind, span: term.span })
    }

    fn translate_variable(
        &mut self,
        term: &Term,
        name: &'t str,
        ty: &Type,
        mode: Mode,
    ) -> Result<Expr> {
        let span = term.span;
        let Some(binding) = self.find_binding(term).cloned() else {
            return Ok(self.bind_variable(name, ty, span));
        };
        let actual = match binding {
            Binding::Unavailable(reason) => return Err(describe_unavailable(term, reason)),
            Binding::Integer { field: Some(field), .. }
                if mode == Mode::Checked && self.hints.find_stored_type(name) == Some(ty) =>
            {
                return Ok(Expr { span, ..field });
            }
            Binding::Integer { value, .. } if matches!(ty, Type::Integer(_) | Type::Id) => {
                return self.convert_integer(&value, ty, mode, span);
            }
            Binding::Integer { .. } => "which is an integer".to_owned(),
            Binding::Value { name, ty: actual } => {
                let variable = Expr { kind: ExprKind::Variable(name), span };
                match (&actual, ty) {
                    _ if actual == *ty => return Ok(variable),
                    (Type::Symbol, Type::Id) => return Ok(build_cast(variable, ty)),
                    _ => format!("of type `{actual}`"),
                }
            }
        };
        Err(Error::new(span, format!("mismatched types: expected `{ty}`, found `{name}` {actual}")))
    }

    fn translate_variant(
        &mut self,
        term: &Term,
        enum_name: &str,
        functor: &str,
        fields: &'t [Term],
        mode: Mode,
    ) -> Result<ExprKind> {
        let (signatures, span) = (self.signatures, term.span);
        let variant = signatures.find_variant(enum_name, functor).ok_or_else(|| {
            let variants =
                signatures.variants.iter().filter(|variant| variant.enum_name == enum_name);
            Error::new(span, format!("`{enum_name}` has no variant `{functor}`"))
                .with_suggestion(functor, variants.map(|variant| variant.functor.clone()).collect())
        })?;
        if variant.fields.len() != fields.len() {
            let (declared, argument_count) =
                (format_count(variant.fields.len(), "field"), fields.len());
            return Err(Error::new(
                span,
                format!("`{}` has {declared}, but is given {argument_count}", variant.name),
            ));
        }
        Ok(ExprKind::Variant {
            owner: Some(Name { text: enum_name.to_owned(), span }),
            name: Name { text: variant.name.clone(), span },
            fields: self.translate_terms(fields, &variant.fields, mode)?,
        })
    }
}

fn translate_atom(term: &Term, ty: &Type) -> Option<ExprKind> {
    let (text, []) = term.as_compound()? else { return None };
    match ty {
        Type::Symbol | Type::Id => Some(ExprKind::Text(text.to_owned())),
        Type::Bool => text.parse().ok().map(ExprKind::Bool),
        Type::Char => text.parse().ok().map(ExprKind::Char),
        _ => None,
    }
}

fn contains_empty_list(term: &Term) -> bool {
    matches!(&term.kind, TermKind::List(items, _) if items.is_empty())
        || term.subterms().any(contains_empty_list)
}

pub fn describe_mismatch(term: &Term, expected: &Type) -> Error {
    let message = format!("mismatched types: expected `{expected}`, found {}", term.describe());
    let error = Error::new(term.span, message);
    match (term.as_compound(), expected) {
        (Some((_, [_, ..])), Type::Integer(_) | Type::Id) => error.with_help(
            "Prolog does not evaluate a term here; evaluate it with `is`, or compare with `=:=`",
        ),
        _ => error,
    }
}

pub fn build_cast(value: Expr, ty: &Type) -> Expr {
    let span = value.span;
    Expr { kind: ExprKind::Cast(value.into(), ty.to_ast(span)), span }
}
