//! Rules and atoms.

use super::{HeadKind, Literal, RelationId, StateVersion, Term, VariableId, Variables};
use crate::diagnostics::Span;

/// After lowering, `head_kind` is `Derive`, `Add`, `Delete` or `Start`, and `head` has no wildcard.
#[derive(Clone)]
pub struct Rule {
    pub head_kind: HeadKind,
    pub head: Atom,
    pub body: Vec<Literal>,
    pub variables: Variables,
    pub origin: Origin,
}

/// The source rule or operator from which a rule was lowered.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Origin {
    pub name: String,
    pub span: Span,
    /// The text that describes a match (`#[says]`), with a `{name}` placeholder for a variable.
    pub message_template: Option<String>,
    /// Whether it is a `require`, which must hold for its operator to fire.
    pub is_requirement: bool,
}

impl Origin {
    pub fn new(name: impl ToString, span: Span) -> Self {
        Origin { name: name.to_string(), span, message_template: None, is_requirement: false }
    }
}

#[derive(Clone)]
pub struct Atom {
    pub relation: RelationId,
    /// After lowering, `Pre` only for a relation of `TemporalKind::State`.
    pub state_version: StateVersion,
    pub arguments: Vec<Term>,
    pub span: Span,
}

impl PartialEq for Atom {
    fn eq(&self, other: &Self) -> bool {
        (self.relation, self.state_version) == (other.relation, other.state_version)
            && self.arguments == other.arguments
    }
}

impl Atom {
    pub fn new(relation: RelationId, arguments: Vec<Term>, span: Span) -> Self {
        Atom { relation, state_version: StateVersion::Post, arguments, span }
    }

    pub fn variables(&self) -> Vec<VariableId> {
        self.arguments.iter().flat_map(Term::variables).collect()
    }

    /// Whether every row of `other` matches this pattern.
    pub fn subsumes(&self, other: &Atom) -> bool {
        let mut pairs = self.arguments.iter().zip(&other.arguments);
        self.relation == other.relation && pairs.all(|(left, right)| left.subsumes(right))
    }

    pub fn may_unify(&self, other: &Atom) -> bool {
        let mut pairs = self.arguments.iter().zip(&other.arguments);
        self.relation == other.relation && pairs.all(|(left, right)| left.may_unify(right))
    }
}

impl Rule {
    pub fn atoms(&self) -> impl Iterator<Item = &Atom> {
        self.body.iter().flat_map(Literal::atoms)
    }

    /// Makes every atom of the body read the post-state.
    pub fn read_post_state(&mut self) {
        self.body
            .iter_mut()
            .flat_map(Literal::atoms_mut)
            .for_each(|atom| atom.state_version = StateVersion::Post);
    }
}
