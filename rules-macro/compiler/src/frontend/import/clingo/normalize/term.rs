//! Normalized clingo terms, which are untyped.

use crate::frontend::ast::Arithmetic;

/// The names of the least and the greatest term. Like `()`, they are structures without arguments.
pub const INFIMUM: &str = "#inf";
pub const SUPREMUM: &str = "#sup";

/// The prefix of the variables for the values of aggregates.
pub const AGGREGATE_PREFIX: &str = "_total";

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Variable(String),
    Integer(i128),
    /// A symbol if it has no arguments, and a tuple if it has no name.
    Compound(String, Vec<Term>),
    Arithmetic(Arithmetic, Vec<Term>),
    Call(Function, Vec<Term>),
}

/// An operation that is translated to a call of a Rust function.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    /// The integer in an `Id`.
    IntegerOf,
    /// The symbol in an `Id`.
    SymbolOf,
    /// The position of an `Id`'s kind in the term order.
    TypeRank,
    Power,
    BitAnd,
    BitOr,
    BitXor,
    Complement,
}

/// Whether the variable `name` stands for a `_`.
pub fn is_anonymous(name: &str) -> bool {
    name.strip_prefix('_')
        .is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
}

impl Term {
    pub fn symbol(name: &str) -> Term {
        Term::Compound(name.to_owned(), Vec::new())
    }

    pub fn tuple(items: Vec<Term>) -> Term {
        Term::Compound(String::new(), items)
    }

    pub fn as_symbol(&self) -> Option<&str> {
        match self {
            Term::Compound(name, arguments)
                if arguments.is_empty() && !matches!(name.as_str(), "" | INFIMUM | SUPREMUM) =>
            {
                Some(name)
            }
            _ => None,
        }
    }

    pub fn get_functor(&self) -> Option<&str> {
        if let Term::Compound(name, _) = self { Some(name) } else { None }
    }

    /// Returns the functor and the arguments, unless the term is a scalar.
    pub fn as_structure(&self) -> Option<(&str, &[Term])> {
        match self {
            Term::Compound(name, arguments) if self.as_symbol().is_none() => {
                Some((name, arguments))
            }
            _ => None,
        }
    }

    pub fn parts(&self) -> &[Term] {
        match self {
            Term::Variable(_) | Term::Integer(_) => &[],
            Term::Compound(_, parts) | Term::Arithmetic(_, parts) | Term::Call(_, parts) => parts,
        }
    }

    pub fn parts_mut(&mut self) -> &mut [Term] {
        match self {
            Term::Variable(_) | Term::Integer(_) => &mut [],
            Term::Compound(_, parts) | Term::Arithmetic(_, parts) | Term::Call(_, parts) => parts,
        }
    }

    pub fn is_operation(&self) -> bool {
        matches!(self, Term::Arithmetic(..) | Term::Call(..))
    }

    /// Whether the term contains no operation.
    pub fn is_pattern(&self) -> bool {
        !self.is_operation() && self.parts().iter().all(Term::is_pattern)
    }

    pub fn variables(&self) -> Vec<&str> {
        match self {
            Term::Variable(name) => vec![name],
            _ => self.parts().iter().flat_map(Term::variables).collect(),
        }
    }

    /// Whether the terms may unify. Variables and operations are treated as wildcards.
    pub fn may_equal(&self, other: &Term) -> bool {
        match (self, other) {
            (Term::Compound(left_name, left), Term::Compound(right_name, right)) => {
                left_name == right_name
                    && left.len() == right.len()
                    && left.iter().zip(right).all(|(a, b)| a.may_equal(b))
            }
            (Term::Integer(_) | Term::Compound(..), Term::Integer(_) | Term::Compound(..)) => {
                self == other
            }
            _ => true,
        }
    }
}
