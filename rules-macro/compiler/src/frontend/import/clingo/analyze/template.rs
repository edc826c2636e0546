//! The term patterns that atoms are unified with, built from the declared format templates.

use std::collections::HashSet;

use heck::ToUpperCamelCase;
use occurs_terms::Parser;

use super::temporal::has_built_in_step;
use crate::frontend::ast::{DeclarationKind, Type};
use crate::frontend::import::clingo::normalize::convert::convert_term;
use crate::frontend::import::clingo::normalize::law::{Atom, Signature, TimeReference};
use crate::frontend::import::clingo::normalize::term::Term;
use crate::frontend::import::declarations::{Declarations, DeclaredRelation};

#[derive(Clone)]
pub struct Template {
    pub relation: String,
    /// `None` for an operator.
    pub kind: Option<DeclarationKind>,
    /// The atom without its step. The variable `n` is column n; any other is an ignored argument.
    pub shape: Term,
    pub columns: Vec<Type>,
    /// Whether the relation is `#[leftover]`: it matches only facts that no other template does.
    pub leftover: bool,
    /// The predicate of the format template, if it is neither `init` nor that of an action.
    pub plain_predicate: Option<String>,
}

impl Template {
    /// Whether the format template has a `_`.
    pub fn has_ignored_argument(&self) -> bool {
        self.shape.variables().len() > self.columns.len()
    }

    /// Whether this is the `holds` or `init` form of a format template that has neither.
    pub fn is_wrapped(&self) -> bool {
        self.plain_predicate.as_deref().is_some_and(|plain| Some(plain) != self.shape.get_functor())
    }
}

pub fn build_column_variable(index: usize) -> Term {
    Term::Variable(index.to_string())
}

/// Returns the templates of each declared relation. `atoms` are those of the laws.
pub fn build_templates(declarations: &Declarations, atoms: &[&Atom]) -> Vec<Vec<Template>> {
    let wrappers = atoms.iter().filter(|atom| matches!(atom.name(), "holds" | "init"));
    let wrapped_names: HashSet<_> =
        wrappers.filter_map(|atom| atom.term.parts().first()?.get_functor()).collect();
    // `holds(F,T)` ranges over a rigid fact `f(X)` only if some law treats that as a fluent.
    let is_used = |template: &Template| {
        !template.is_wrapped()
            || template.kind == Some(DeclarationKind::Fluent)
            || template.plain_predicate.as_deref().is_some_and(|name| wrapped_names.contains(name))
    };
    let build_for_relation = |relation: &DeclaredRelation| {
        let patterns = parse_format_templates(relation).into_iter();
        patterns.flat_map(|pattern| build_forms(relation, pattern)).filter(is_used).collect()
    };
    declarations.relations.iter().map(build_for_relation).collect()
}

fn build_forms(relation: &DeclaredRelation, pattern: Term) -> Vec<Template> {
    let predicate = pattern.get_functor().filter(|name| relation.kind.is_some() && *name != "init");
    let plain_predicate = predicate.map(str::to_owned);
    let build = |shape| Template {
        relation: relation.name.to_string(),
        kind: relation.kind,
        shape,
        columns: relation.columns.iter().map(|column| column.ty.clone()).collect(),
        leftover: relation.leftover,
        plain_predicate: plain_predicate.clone(),
    };
    list_shapes(pattern, relation.kind).into_iter().map(build).collect()
}

/// Skips an invalid format template, which the resolver reports.
fn parse_format_templates(relation: &DeclaredRelation) -> Vec<Term> {
    let names: Vec<_> =
        relation.columns.iter().map(|column| column.name.text.to_upper_camel_case()).collect();
    if relation.format_templates.is_empty() {
        let plain = Term::Compound(
            relation.name.to_string(),
            (0..names.len()).map(build_column_variable).collect(),
        );
        let with_step = |action| {
            Term::Compound("occurs".to_owned(), vec![action, Term::Variable("Step".to_owned())])
        };
        return vec![if relation.kind.is_some() { plain } else { with_step(plain) }];
    }
    let terms = relation.format_templates.iter().filter_map(|text| {
        convert_term(&Parser::whole_term(&text.text).ok()?, &mut Vec::new()).ok()
    });
    terms.map(|term| replace_column_names(term, &names)).collect()
}

fn replace_column_names(mut term: Term, names: &[String]) -> Term {
    if let Some(index) =
        names.iter().position(|name| matches!(&term, Term::Variable(variable) if variable == name))
    {
        return build_column_variable(index);
    }
    term.parts_mut().iter_mut().for_each(|part| *part = replace_column_names(part.clone(), names));
    term
}

/// `init(O,V)` is also `holds(O,V)`, and any other `f(X)` is also `init(f(X))` and `holds(f(X))`.
fn list_shapes(pattern: Term, kind: Option<DeclarationKind>) -> Vec<Term> {
    let Term::Compound(name, arguments) = &pattern else { return Vec::new() };
    let build_compound =
        |name: &str, arguments: &[Term]| Term::Compound(name.to_owned(), arguments.to_vec());
    match (kind, name.as_str()) {
        (None, _) => vec![build_compound(name, &arguments[..arguments.len().saturating_sub(1)])],
        (_, "init") => vec![build_compound("holds", arguments), pattern.clone()],
        _ => vec![
            build_compound("holds", std::slice::from_ref(&pattern)),
            build_compound("init", std::slice::from_ref(&pattern)),
            pattern.clone(),
        ],
    }
}

pub fn is_declared(atom: &Atom, templates: &[Vec<Template>]) -> bool {
    has_built_in_step(atom)
        || atom.time == TimeReference::Static && has_declared_signature(atom, templates)
}

/// Whether `atom` is an `init` atom, or has the signature of a fact's or a fluent's template.
pub fn has_declared_signature(atom: &Atom, templates: &[Vec<Template>]) -> bool {
    let Signature { name, arity } = atom.signature();
    let has_signature = |template: &Template| {
        template.plain_predicate.as_ref() == Some(&name)
            && !template.is_wrapped()
            && template.shape.parts().len() == arity
    };
    name == "init" || templates.iter().flatten().any(has_signature)
}
