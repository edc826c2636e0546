//! Syntax of operators, rules and checks.

use super::{Atom, Attributes, Column, Condition, Expr, Name, StateVersion};

pub struct Operator {
    pub name: Name,
    pub parameters: Vec<Column>,
    pub format_templates: Vec<Name>,
    pub conditions: Vec<Condition>,
    pub statements: Vec<Statement>,
    /// The field order of the matches of an imported operator. Empty for the default order, which
    /// is that of the first occurrences in `conditions`.
    pub match_fields: Vec<MatchField>,
}

pub struct MatchField {
    pub name: String,
    /// Whether the imported source uses the variable twice, though its translation may not.
    pub is_repeated: bool,
}

#[expect(clippy::large_enum_variant, reason = "nearly all are rules")]
pub enum Statement {
    Rule(Attributes, Rule),
    When(Vec<Condition>, Vec<Statement>),
}

pub struct Rule {
    pub head: Head,
    pub body: Vec<Condition>,
}

pub enum Head {
    Atom(HeadKind, Atom),
    Check(Check),
}

/// What a rule does with the row in its head.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeadKind {
    Derive,
    Add,
    Delete,
    Set,
    Perform,
    /// Adds to the value of a key.
    Increase,
    /// Adds to the initial state.
    Start,
}

pub struct Check {
    pub group: Option<Name>,
    pub name: Name,
    pub scope: Scope,
    /// Whether the body must hold, as in `require` and `goal`, or must not, as in `never`.
    pub requires_body: bool,
    /// `None` if there are no parentheses. A check in an operator then has the operator's
    /// parameters.
    pub parameters: Option<Vec<Parameter>>,
    pub format_template: Option<Name>,
}

/// The states or steps to which a check applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Always,
    Start,
    Steps,
    End,
}

pub struct Parameter {
    pub label: Option<Name>,
    pub value: Expr,
}

impl Head {
    /// Returns the state that an atom without `prev` or `next` reads, in a rule outside operators.
    pub fn get_default_state_version(&self) -> StateVersion {
        match self {
            Head::Atom(HeadKind::Derive | HeadKind::Start, _) | Head::Check(_) => {
                StateVersion::Post
            }
            Head::Atom(..) => StateVersion::Pre,
        }
    }
}
