//! Infers the views for the predicates that the laws derive: their shapes and column types.

use indexmap::IndexMap;

use super::bindings::Bindings;
use crate::diagnostics::Span;
use crate::frontend::ast::{DeclarationKind, Type};
use crate::frontend::import::clingo::analyze::template::{Template, build_column_variable};
use crate::frontend::import::clingo::normalize::law::Signature;
use crate::frontend::import::clingo::normalize::term::Term;
use crate::frontend::import::declarations::{Declarations, Sort};

/// One view for each shape in which a predicate is derived, with a column for each scalar.
pub struct DerivedViews<'d> {
    declarations: &'d Declarations,
    pub views: IndexMap<Signature, Vec<DerivedView>>,
    /// Whether a shape was added, or a column's type widened.
    pub has_changed: bool,
}

pub struct DerivedView {
    pub template: Template,
    pub span: Span,
}

/// A term as its shape, which has a column variable for each scalar, and those scalars.
pub struct FlatTerm {
    pub shape: Term,
    pub scalars: Vec<Term>,
    pub types: Vec<Type>,
}

impl FlatTerm {
    /// The outermost functor is part of the shape, even if it has no arguments.
    pub fn flatten(term: &Term, bindings: &Bindings) -> Self {
        let mut flat_term =
            FlatTerm { shape: bindings.resolve(term), scalars: Vec::new(), types: Vec::new() };
        let mut shape = flat_term.shape.clone();
        flat_term.extract_scalars(shape.parts_mut(), bindings);
        FlatTerm { shape, ..flat_term }
    }

    fn extract_scalars(&mut self, terms: &mut [Term], bindings: &Bindings) {
        for term in terms {
            if term.as_structure().is_some() {
                self.extract_scalars(term.parts_mut(), bindings);
            } else {
                self.types.push(bindings.get_type(term).unwrap_or(Type::from_name("i32")));
                self.scalars
                    .push(std::mem::replace(term, build_column_variable(self.types.len() - 1)));
            }
        }
    }

    /// Widens `columns` to the types of the scalars. Returns `false` if `shape` or a type is
    /// incompatible.
    pub fn widen(
        &self,
        shape: &Term,
        columns: &mut [Type],
        bindings: &Bindings,
        declarations: &Declarations,
    ) -> bool {
        let is_scalar = |ty: &Type| declarations.get_sort(ty) != Sort::Other;
        let is_compatible = |(column_type, scalar_type): (&Type, &Type)| {
            declarations.is_same_type(column_type, scalar_type)
                || is_scalar(column_type) && is_scalar(scalar_type)
        };
        let is_compatible =
            self.shape == *shape && columns.iter().zip(&self.types).all(is_compatible);
        for (column, ty) in columns.iter_mut().zip(&self.types).filter(|_| is_compatible) {
            *column = bindings.join_types(column, ty);
        }
        is_compatible
    }
}

impl<'d> DerivedViews<'d> {
    pub fn new(declarations: &'d Declarations) -> Self {
        DerivedViews { declarations, views: IndexMap::new(), has_changed: false }
    }

    /// Returns the template of the view for `flat_term`, after creating or widening that view.
    pub fn find_or_create_view(
        &mut self,
        signature: Signature,
        flat_term: &FlatTerm,
        bindings: &Bindings,
        span: Span,
    ) -> Template {
        let format_types =
            |template: &Template| template.columns.iter().map(Type::to_string).collect::<Vec<_>>();
        for DerivedView { template, .. } in self.views.get_mut(&signature).into_iter().flatten() {
            let old_types = format_types(template);
            if flat_term.widen(&template.shape, &mut template.columns, bindings, self.declarations)
            {
                self.has_changed |= format_types(template) != old_types;
                return template.clone();
            }
        }
        let mut names = [signature.name.clone()]
            .into_iter()
            .chain((2..).map(|number| format!("{}_{number}", signature.name)));
        let relation = names.find(|name| self.is_unused_name(name)).unwrap_or_default();
        let template = Template {
            relation,
            kind: Some(DeclarationKind::View),
            shape: flat_term.shape.clone(),
            columns: flat_term.types.clone(),
            leftover: false,
            plain_predicate: None,
        };
        self.views
            .entry(signature)
            .or_default()
            .push(DerivedView { template: template.clone(), span });
        self.has_changed = true;
        template
    }

    fn is_unused_name(&self, name: &str) -> bool {
        let declared = self.declarations.relations.iter().map(|relation| &relation.name.text);
        let derived = self.views.values().flatten().map(|view| &view.template.relation);
        declared.chain(derived).chain(self.declarations.functions.keys()).all(|taken| taken != name)
    }
}
