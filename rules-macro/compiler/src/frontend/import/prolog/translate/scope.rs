//! The instantiation state at a goal, and the names of variables in the translated operator.

use std::collections::{HashMap, HashSet};

use heck::ToSnakeCase;
use itertools::Itertools;

use super::Translator;
use super::expression::Expression;
use crate::diagnostics::Span;
use crate::frontend::ast::{Expr, ExprKind, MatchField};
use crate::frontend::import::prolog::error::{Error, Result};
use crate::frontend::import::prolog::operator::Operator;
use crate::frontend::import::prolog::syntax::{Term, TermKind};
use crate::frontend::import::prolog::types::Type;

#[derive(Clone, Default)]
pub struct Scope<'t> {
    pub bindings: HashMap<&'t str, Binding>,
    /// The expressions that earlier comparisons have shown not to be 0.
    pub nonzero: Vec<Expression>,
    /// Whether the goal is inside a negation or a disjunction, where variables are local.
    pub is_nested: bool,
    /// Whether a match of `if` can pass the top-level goals so far and still skip this goal.
    pub is_conditional: bool,
    /// Whether an earlier goal can have several solutions for one match of `if`.
    pub has_choice_point: bool,
    /// The first goal after the `if` section.
    pub first_test: Option<Span>,
}

#[derive(Clone)]
pub enum Binding {
    /// A variable of the translated operator that is not an integer.
    Value { name: String, ty: Type },
    /// An exact integer. `field` is a variable that holds it, or raises an overflow error.
    Integer { value: Expression, field: Option<Expr> },
    /// Prolog may have bound the variable, but the translation has no value for it, for this reason.
    Unavailable(&'static str),
}

impl<'t> Translator<'t> {
    pub(super) fn find_binding(&self, term: &Term) -> Option<&Binding> {
        let TermKind::Variable(name) = &term.kind else { return None };
        self.scope.bindings.get(name.as_str())
    }

    /// Binds `name` to a new variable of the translated operator.
    pub(super) fn bind_variable(&mut self, name: &'t str, ty: &Type, span: Span) -> Expr {
        let target_name = self.names.allocate_name(name, self.scope.is_nested);
        let variable = Expr { kind: ExprKind::Variable(target_name.clone()), span };
        let binding = match *ty {
            Type::Integer(ty) => {
                let value = Expression::from_input(variable.clone(), ty, ty.into());
                Binding::Integer { value, field: None }
            }
            _ => Binding::Value { name: target_name, ty: ty.clone() },
        };
        self.scope.bindings.insert(name, binding);
        variable
    }

    /// Returns the named variables of `terms` that are not bound.
    pub(super) fn list_unbound(&self, terms: &[&'t Term]) -> Vec<&'t str> {
        let variables = terms.iter().flat_map(|term| term.list_variables());
        variables.filter(|name| !self.scope.bindings.contains_key(name)).collect()
    }

    pub(super) fn mark_unavailable(&mut self, names: Vec<&'t str>, reason: &'static str) {
        self.scope
            .bindings
            .extend(names.into_iter().map(|name| (name, Binding::Unavailable(reason))));
    }

    fn find_unbound<'u>(&self, term: &'u Term, allows_anonymous: bool) -> Option<&'u Term> {
        match term.kind {
            TermKind::Anonymous => (!allows_anonymous).then_some(term),
            TermKind::Variable(_) => self.find_binding(term).is_none().then_some(term),
            _ => term.subterms().find_map(|subterm| self.find_unbound(subterm, allows_anonymous)),
        }
    }

    pub(super) fn is_ground(&self, term: &Term) -> bool {
        self.find_unbound(term, false).is_none()
    }

    /// `consumer` names what needs the value of `term`.
    pub(super) fn require_bound(
        &self,
        term: &Term,
        allows_anonymous: bool,
        consumer: &str,
    ) -> Result<()> {
        let Some(unbound) = self.find_unbound(term, allows_anonymous) else { return Ok(()) };
        let message =
            format!("{} is unbound here, but {consumer} needs its value", unbound.describe());
        let help =
            "goals run from left to right: `if`, then `test`, then `not`; `\\+` binds nothing";
        Err(Error::new(unbound.span, message).with_help(help))
    }
}

pub fn describe_unavailable(variable: &Term, reason: &str) -> Error {
    Error::new(variable.span, format!("{} cannot be used here: {reason}", variable.describe()))
}

pub struct VariableNames<'t> {
    /// The top-level name of each Prolog variable.
    field_names: HashMap<&'t str, String>,
    occurrence_counts: HashMap<&'t str, usize>,
    used_names: HashSet<String>,
}

impl<'t> VariableNames<'t> {
    pub fn new(operator: &'t Operator) -> Self {
        let terms = operator.list_goals().chain(operator.effects.iter().map(|effect| &effect.fact));
        let variables: Vec<_> = terms.flat_map(Term::list_variables).collect();
        // Code generation uses these for the keywords that cannot be raw identifiers.
        let used_names = ["_self_", "_super_", "_crate_"].map(str::to_owned).into();
        let occurrence_counts = variables.iter().copied().counts();
        let mut names =
            VariableNames { field_names: HashMap::new(), occurrence_counts, used_names };
        for variable in variables.into_iter().unique() {
            let field_name = names.make_unique(convert_case(variable));
            names.field_names.insert(variable, field_name);
        }
        names
    }

    pub fn build_match_field(&self, variable: &str) -> MatchField {
        let name = self.field_names[variable].clone();
        MatchField { name, is_repeated: self.occurrence_counts[variable] > 1 }
    }

    /// A local variable gets its own name, since a later goal may bind the same Prolog variable.
    /// A singleton keeps its name for the `lone_variable` warning.
    fn allocate_name(&mut self, variable: &str, is_local: bool) -> String {
        let field_name = self.field_names[variable].clone();
        let is_renamed = is_local && self.occurrence_counts[variable] > 1;
        if is_renamed { self.make_unique(format!("_{field_name}")) } else { field_name }
    }

    fn make_unique(&mut self, stem: String) -> String {
        let (mut name, mut suffix) = (stem.clone(), 1);
        while !self.used_names.insert(name.clone()) {
            suffix += 1;
            name = format!("{stem}_{suffix}");
        }
        name
    }
}

/// `New_index` becomes `new_index`. A name with other capitals keeps its case. A character
/// outside ASCII becomes its code point, since Rust normalizes identifiers and Prolog does not.
fn convert_case(variable: &str) -> String {
    let escape = |character: char| match character.is_ascii() {
        true => character.to_string(),
        false => format!("u{:x}", u32::from(character)),
    };
    let name: String = variable.chars().map(escape).collect();
    let word = name.trim_start_matches('_');
    let is_snake_case = word.chars().skip(1).all(|character| !character.is_uppercase())
        && word.to_snake_case() == word.to_lowercase();
    if is_snake_case { name.to_lowercase() } else { name }
}
