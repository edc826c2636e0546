//! An ordinary stratified Datalog program, independent of the engine that it is printed for.

use indexmap::IndexMap;
use proc_macro2::{Ident, TokenStream};

use crate::ir::{Aggregate, Literal, Origin, Term, Variables};

#[derive(Default)]
pub struct DatalogProgram {
    pub relations: IndexMap<Ident, DatalogRelation>,
    pub rules: Vec<DatalogRule>,
}

pub struct DatalogRelation {
    /// The type of each column, the step included.
    pub columns: Vec<TokenStream>,
    /// An expression for the `Vec` of its initial rows, which has no duplicates.
    pub input: Option<TokenStream>,
}

pub struct DatalogRule {
    pub head: Head,
    /// In evaluation order. The first item binds the step `t`.
    pub body: Vec<BodyItem>,
    pub variables: Variables,
    /// `None` for an axiom, such as inertia.
    pub origin: Option<Origin>,
}

pub enum Head {
    Atom(DatalogAtom),
    /// The error of the last `BodyItem::Fails`, in the rule with this number.
    ArithmeticError(usize),
}

#[derive(Clone)]
pub struct DatalogAtom {
    pub relation: Ident,
    pub arguments: Vec<Term>,
    pub step: StepArgument,
}

/// The last argument of an atom.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StepArgument {
    /// A rigid relation has no step column.
    None,
    /// `t`
    Current,
    /// `t - 1`
    Previous,
}

#[derive(Clone)]
pub enum BodyItem {
    Atom(DatalogAtom),
    /// No row matches the atom and passes the tests.
    Negation(DatalogAtom, Vec<Literal>),
    Aggregate(DatalogAtom, Aggregate),
    /// A literal that reads no relation.
    Pure(Literal),
    /// The item has an arithmetic error.
    Fails(Box<BodyItem>),
}

/// The relation of the errors: the number of a rule, and its `Fault`.
pub const ERROR_RELATION: &str = "arithmetic_error";

impl BodyItem {
    pub fn get_atom(&self) -> Option<&DatalogAtom> {
        match self {
            BodyItem::Atom(atom) | BodyItem::Negation(atom, _) | BodyItem::Aggregate(atom, _) => {
                Some(atom)
            }
            BodyItem::Pure(_) => None,
            BodyItem::Fails(item) => item.get_atom(),
        }
    }
}

impl Head {
    pub fn get_relation(&self) -> Ident {
        match self {
            Head::Atom(atom) => atom.relation.clone(),
            Head::ArithmeticError(_) => crate::analysis::naming::ident(ERROR_RELATION),
        }
    }
}
