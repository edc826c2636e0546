//! The substitution, variable types and conditions of one expansion of a law.
//!
//! A variable that unifies with a column gets that column's type. One that unifies with a compound
//! part of a format template is substituted by that part.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::diagnostics::{Diagnostics, Span};
use crate::frontend::ast::{Comparison, Condition, ConditionKind, Expr, ExprKind, Name, Type};
use crate::frontend::import::clingo::normalize::term::{Function, Term};
use crate::frontend::import::declarations::{Declarations, Sort};

#[derive(Clone)]
pub struct Bindings<'d> {
    pub declarations: &'d Declarations,
    /// Receives an error for each construct that has no exact translation.
    rejections: Rc<RefCell<Diagnostics>>,
    substitution: BTreeMap<String, Term>,
    pub types: BTreeMap<String, Type>,
    /// The `Id` variables that a condition restricts to integers or to symbols.
    pub narrowed: BTreeMap<String, Sort>,
    /// The conditions so far. Those of the enclosing scopes come first.
    pub conditions: Vec<Condition>,
    /// The relations and functions that `conditions` refer to.
    pub reads: BTreeSet<String>,
    /// A column variable that was unified with a constant of a format template, and that constant.
    pub required_constant: Option<[String; 2]>,
    created_variable_count: usize,
}

impl<'d> Bindings<'d> {
    pub fn new(declarations: &'d Declarations, rejections: Rc<RefCell<Diagnostics>>) -> Self {
        let (substitution, types, conditions, reads, required_constant) = Default::default();
        Bindings {
            declarations,
            rejections,
            substitution,
            types,
            narrowed: BTreeMap::new(),
            conditions,
            reads,
            required_constant,
            created_variable_count: 0,
        }
    }

    /// Reports an error, and returns `None` to end the expansion.
    pub fn reject<T>(&self, span: Span, message: impl Into<String>) -> Option<T> {
        self.rejections.borrow_mut().error(span, message);
        None
    }

    /// Adds the `reads` of the nested scope `inner`, and reserves the names of its variables.
    pub fn close_scope(&mut self, inner: &Bindings) {
        self.reads.extend(inner.reads.iter().cloned());
        self.created_variable_count = self.created_variable_count.max(inner.created_variable_count);
    }

    pub fn create_variable(&mut self) -> Term {
        self.created_variable_count += 1;
        Term::Variable(format!("_part{}", self.created_variable_count))
    }

    pub fn resolve(&self, term: &Term) -> Term {
        match term {
            Term::Variable(name) => {
                self.substitution.get(name).map_or(term.clone(), |value| self.resolve(value))
            }
            _ => {
                let mut term = term.clone();
                term.parts_mut().iter_mut().for_each(|part| *part = self.resolve(part));
                term
            }
        }
    }

    /// Adds the substitution of the unbound `variable` by `value`.
    pub fn substitute(&mut self, variable: &Term, value: Term) {
        self.substitution.insert(variable.variables().concat(), value);
    }

    pub fn is_bound(&self, term: &Term) -> bool {
        self.resolve(term).variables().iter().all(|name| self.types.contains_key(*name))
    }

    /// Returns the column type of a resolved `term`, or `None` if it is compound or unbound.
    pub fn get_type(&self, term: &Term) -> Option<Type> {
        match term {
            Term::Variable(name) => self.types.get(name).cloned(),
            Term::Compound(..) => term.as_symbol().map(|_| Type::from_name("Symbol")),
            _ => Some(Type::from_name("i32")),
        }
    }

    pub fn get_sort(&self, ty: &Type) -> Sort {
        self.declarations.get_sort(ty)
    }

    /// Returns the least type that has the values of both `left` and `right`.
    pub fn join_types(&self, left: &Type, right: &Type) -> Type {
        match (self.get_sort(left), self.get_sort(right)) {
            (_, Sort::Other) => right.clone(),
            (left_sort, right_sort) if left_sort == right_sort || left_sort == Sort::Other => {
                left.clone()
            }
            _ => Type::from_name("Id"),
        }
    }

    pub fn push_comparison(&mut self, comparison: Comparison, left: Expr, right: Expr) {
        let span = left.span;
        self.conditions
            .push(Condition { kind: ConditionKind::Compare(comparison, left, right), span });
    }

    pub fn build_exprs(&mut self, terms: &[Term], types: &[Type], span: Span) -> Vec<Expr> {
        terms
            .iter()
            .zip(types)
            .map(|(term, ty)| self.build_expr(&self.resolve(term), ty, span))
            .collect()
    }

    /// Translates a resolved `term` to an expression of type `ty`, with a conversion if needed.
    pub fn build_expr(&mut self, term: &Term, ty: &Type, span: Span) -> Expr {
        let kind = match term {
            Term::Variable(name) => {
                let actual_type = self.get_type(term).unwrap_or(ty.clone());
                return self.convert(
                    Expr { kind: ExprKind::Variable(name.clone()), span },
                    &actual_type,
                    ty,
                );
            }
            Term::Integer(value) => ExprKind::Integer(*value),
            Term::Compound(text, arguments)
                if arguments.is_empty() && self.get_sort(ty) != Sort::Other =>
            {
                ExprKind::Text(text.clone())
            }
            Term::Compound(functor, parts) => {
                let types = self.declarations.get_field_types(ty, functor, parts.len());
                let parts =
                    self.build_exprs(parts, &types.unwrap_or(vec![ty.clone(); parts.len()]), span);
                match functor.as_str() {
                    "" => ExprKind::Tuple(parts),
                    _ => ExprKind::Word(Name { text: functor.clone(), span }, parts),
                }
            }
            // Operations have been hoisted into literals of their own.
            Term::Arithmetic(..) | Term::Call(..) => ExprKind::Wildcard,
        };
        Expr { kind, span }
    }

    /// Converts `value`. A conversion from `Id` drops the match if `value` has the other sort.
    pub fn convert(&mut self, value: Expr, from: &Type, to: &Type) -> Expr {
        let (span, integer) = (value.span, Type::from_name("i32"));
        let cast = |value: Expr| Expr { kind: ExprKind::Cast(value.into(), to.clone()), span };
        match (self.get_sort(from), self.get_sort(to)) {
            _ if self.declarations.is_same_type(from, to) => value,
            (Sort::Id, Sort::Symbol) => self.call_function(Function::SymbolOf, vec![value], span),
            (Sort::Id, Sort::Integer) => {
                let value = self.call_function(Function::IntegerOf, vec![value], span);
                self.convert(value, &integer, to)
            }
            (Sort::Integer, Sort::Id) => cast(self.convert(value, from, &integer)),
            (Sort::Integer, Sort::Integer) | (Sort::Symbol, Sort::Id) => cast(value),
            _ => value,
        }
    }
}
