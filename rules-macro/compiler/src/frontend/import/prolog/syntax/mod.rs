//! SWI-Prolog's syntax: from text to terms.

mod lexer;
mod literal;
mod operator;
mod parser;
mod term;

pub use self::parser::parse_clauses;
pub use self::term::{Term, TermKind};
