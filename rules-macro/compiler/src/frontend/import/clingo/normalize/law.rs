//! Normalized clingo rules and their literals.

use super::term::Term;
use crate::diagnostics::Span;
use crate::frontend::ast::{AggregateFunction, Comparison};

/// A rule, a fact or a constraint.
#[derive(Clone)]
pub struct Law {
    pub head: Atom,
    pub body: Vec<Literal>,
    pub span: Span,
}

#[derive(Clone, PartialEq)]
pub struct Atom {
    pub term: Term,
    /// Replaces the step argument of `term` after temporal analysis.
    pub time: TimeReference,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeReference {
    Static,
    Initial,
    Previous,
    Current,
}

#[derive(Clone, PartialEq)]
pub enum Literal {
    Atom(Atom),
    /// `not atom` or `not not atom`. Only its anonymous variables are local.
    Negated {
        atom: Atom,
        is_double: bool,
    },
    /// A conjunction that has no match. It is a scope for variables and for undefined arithmetic.
    NotExists(Vec<Literal>, Span),
    Compare(Comparison, [Term; 2], Span),
    /// A variable, and the operation whose result it equals.
    Compute([Term; 2], Span),
    /// A variable, and the bounds of its interval.
    Range([Term; 3], Span),
    Aggregate {
        result: Term,
        function: AggregateFunction,
        elements: Vec<Element>,
        span: Span,
    },
}

#[derive(Clone, PartialEq)]
pub struct Element {
    /// `None` in `{ ... }`, which counts the literal that `body` begins with, until it is hoisted.
    pub tuple: Option<Vec<Term>>,
    pub body: Vec<Literal>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Signature {
    pub name: String,
    pub arity: usize,
}

impl Atom {
    pub fn new(term: Term, span: Span) -> Self {
        Atom { term, time: TimeReference::Static, span }
    }

    pub fn name(&self) -> &str {
        self.term.get_functor().unwrap_or_default()
    }

    /// Returns the name and the arity as written, counting the step argument.
    pub fn signature(&self) -> Signature {
        let has_step = self.time != TimeReference::Static;
        Signature {
            name: self.name().to_owned(),
            arity: self.term.parts().len() + usize::from(has_step),
        }
    }
}

impl Literal {
    pub fn get_span(&self) -> Span {
        match self {
            Literal::Atom(atom) | Literal::Negated { atom, .. } => atom.span,
            Literal::NotExists(_, span)
            | Literal::Compare(.., span)
            | Literal::Compute(_, span)
            | Literal::Range(_, span)
            | Literal::Aggregate { span, .. } => *span,
        }
    }

    /// Returns the atom of a positive literal.
    pub fn as_atom(&self) -> Option<&Atom> {
        if let Literal::Atom(atom) = self { Some(atom) } else { None }
    }

    /// Whether this is `time(T)`.
    pub fn is_time(&self) -> bool {
        self.as_atom()
            .is_some_and(|atom| atom.name() == "time" && atom.time == TimeReference::Current)
    }

    /// Returns the atoms, including those in nested scopes.
    pub fn atoms(&self) -> Vec<&Atom> {
        match self {
            Literal::Atom(atom) | Literal::Negated { atom, .. } => vec![atom],
            Literal::NotExists(body, _) => body.iter().flat_map(Literal::atoms).collect(),
            Literal::Aggregate { elements, .. } => {
                elements.iter().flat_map(|element| &element.body).flat_map(Literal::atoms).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn atoms_mut(&mut self) -> Vec<&mut Atom> {
        match self {
            Literal::Atom(atom) | Literal::Negated { atom, .. } => vec![atom],
            Literal::NotExists(body, _) => body.iter_mut().flat_map(Literal::atoms_mut).collect(),
            Literal::Aggregate { elements, .. } => elements
                .iter_mut()
                .flat_map(|element| &mut element.body)
                .flat_map(Literal::atoms_mut)
                .collect(),
            _ => Vec::new(),
        }
    }

    /// Returns the terms, including those in nested scopes, except the result of an aggregate.
    pub fn terms(&self) -> Vec<&Term> {
        match self {
            Literal::Atom(atom) | Literal::Negated { atom, .. } => vec![&atom.term],
            Literal::NotExists(body, _) => body.iter().flat_map(Literal::terms).collect(),
            Literal::Compare(_, terms, _) | Literal::Compute(terms, _) => terms.iter().collect(),
            Literal::Range(terms, _) => terms.iter().collect(),
            Literal::Aggregate { elements, .. } => {
                elements.iter().flat_map(Element::terms).collect()
            }
        }
    }

    pub fn terms_mut(&mut self) -> Vec<&mut Term> {
        match self {
            Literal::Atom(atom) | Literal::Negated { atom, .. } => vec![&mut atom.term],
            Literal::NotExists(body, _) => body.iter_mut().flat_map(Literal::terms_mut).collect(),
            Literal::Compare(_, terms, _) | Literal::Compute(terms, _) => {
                terms.iter_mut().collect()
            }
            Literal::Range(terms, _) => terms.iter_mut().collect(),
            Literal::Aggregate { elements, .. } => {
                elements.iter_mut().flat_map(Element::terms_mut).collect()
            }
        }
    }
}

impl Element {
    pub fn get_weight(&self) -> Option<&Term> {
        self.tuple.as_ref()?.first()
    }

    pub fn terms(&self) -> Vec<&Term> {
        self.tuple.iter().flatten().chain(self.body.iter().flat_map(Literal::terms)).collect()
    }

    pub fn terms_mut(&mut self) -> Vec<&mut Term> {
        let body = self.body.iter_mut().flat_map(Literal::terms_mut);
        self.tuple.iter_mut().flatten().chain(body).collect()
    }
}

impl Law {
    /// Returns the atoms of the body.
    pub fn atoms(&self) -> impl Iterator<Item = &Atom> + Clone {
        self.body.iter().flat_map(Literal::atoms)
    }

    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        [&self.head.term].into_iter().chain(self.body.iter().flat_map(Literal::terms))
    }
}
