//! Resolves capitalized names (variants, `Option` and `const` items), and the untyped constants of imported rules, to terms.

use super::scope::Scope;
use crate::diagnostics::Span;
use crate::frontend::ast::{Expr, ExprKind, Name};
use crate::ir::{Constant, Constructor, IntegerType, Term, Type};

impl Scope<'_> {
    pub fn resolve_variant(
        &mut self,
        owner: Option<&Name>,
        name: &Name,
        fields: &[Expr],
        ty: &Type,
        span: Span,
    ) -> Option<Term> {
        let (program, owners) = (self.program, self.find_enums_with_variant(owner, name));
        if owner.is_none() && !matches!(ty, Type::Enum(id) if owners.contains(id)) {
            if let Some(value) =
                self.symbols.constants.get(&name.text).filter(|_| fields.is_empty())
            {
                return self.resolve_const_item(value, ty, span);
            }
            if ["Some", "None"].contains(&name.text.as_str())
                && (owners.is_empty() || matches!(ty, Type::Option(_)))
            {
                return self.resolve_option(name, fields, ty, span);
            }
        }
        let Some(first) = owners.first() else { return self.report_unknown_variant(name, ty) };
        let Type::Enum(owner) = *ty else {
            if ty.is_known() {
                return self.report_mismatch(ty, &format!("`{}`", program[*first].name), span);
            }
            self.diagnostics
                .error(name.span, format!("several enums have the variant `{name}`"))
                .help(format!("name one, as in `{}::{name}`", program[*first].name));
            return None;
        };
        if !owners.contains(&owner) {
            return self.report_mismatch(ty, &format!("`{}`", program[*first].name), span);
        }
        let variants = &program[owner].variants;
        let index = variants.iter().position(|variant| variant.name.text == name.text)?;
        self.check_arity(name, variants[index].fields.len(), fields.len(), "field", span)?;
        let fields =
            self.resolve_patterns(fields, variants[index].fields.iter().map(|field| &field.ty));
        Some(Term::Compound(Constructor::Variant(owner, index), fields))
    }

    fn resolve_const_item(&mut self, value: &Term, ty: &Type, span: Span) -> Option<Term> {
        let term = match (value, ty) {
            // Its declaration has an error.
            (Term::Wildcard, _) => return None,
            (
                Term::Constant(
                    inner @ (Constant::Symbol(_) | Constant::Integer(_, IntegerType::DEFAULT)),
                ),
                Type::Id,
            ) => Term::Constant(Constant::Id(inner.clone().into())),
            _ => value.clone(),
        };
        self.check_type(ty, &self.variables.get_type(&term), span).map(|()| term)
    }

    fn resolve_option(
        &mut self,
        name: &Name,
        fields: &[Expr],
        ty: &Type,
        span: Span,
    ) -> Option<Term> {
        let item = match ty {
            Type::Option(item) => (**item).clone(),
            Type::Unknown => Type::Unknown,
            _ => return self.report_mismatch(ty, "an `Option`", span),
        };
        self.check_arity(name, usize::from(name.text == "Some"), fields.len(), "field", span)?;
        Some(match fields {
            [] => Term::Constant(Constant::None(item)),
            _ => Term::Compound(Constructor::Some, self.resolve_patterns(fields, [&item])),
        })
    }

    pub fn resolve_word(
        &mut self,
        name: &Name,
        fields: &[Expr],
        ty: &Type,
        span: Span,
    ) -> Option<Term> {
        let kind = match (ty, fields, name.text.parse(), name.text.parse()) {
            (Type::Symbol | Type::Id | Type::Text, [], ..) => ExprKind::Text(name.to_string()),
            (Type::Bool, [], Ok(boolean), _) => ExprKind::Bool(boolean),
            (Type::Char, [], _, Ok(character)) => ExprKind::Char(character),
            (Type::Enum(_) | Type::Unknown, ..) => {
                return self.resolve_variant(None, &self.find_variant_name(name), fields, ty, span);
            }
            _ => return self.report_mismatch(ty, &format!("the atom `{name}`"), span),
        };
        Some(self.resolve_pattern(&Expr { kind, span }, ty))
    }

    fn report_unknown_variant(&mut self, name: &Name, ty: &Type) -> Option<Term> {
        if !self.symbols.incomplete {
            let enums = match ty {
                Type::Enum(id) => std::slice::from_ref(&self.program[*id]),
                _ => &self.program.enums,
            };
            let candidates = enums.iter().flat_map(|owner| &owner.variants);
            let error =
                self.diagnostics.error(name.span, format!("cannot find the variant `{name}`"));
            if error
                .suggest(
                    &name.text,
                    candidates
                        .map(|variant| variant.name.text.as_str())
                        .chain(self.symbols.constants.keys().map(String::as_str)),
                )
                .help
                .is_empty()
            {
                error.help(
                    "a variable begins with a lowercase letter, and a symbol is written in quotes",
                );
            }
        }
        None
    }
}
