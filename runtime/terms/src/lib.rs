//! clingo terms: their tokens, their syntax trees and their ground values.
//!
//! The compiler reads format templates and clingo laws with this crate, and the runtime reads fact files.
//! Both process clingo text in the same stages:
//!
//! 1. [`Parser`] reads terms as [`Node`]s, and the directives `#const` and `#include`.
//! 2. [`find_included_files`] resolves the path of an `#include`.
//! 3. [`Constants`] chooses among the definitions of all files, and substitutes them.
//! 4. [`Expansion`] enumerates the alternatives of pools, and optionally of intervals.
//! 5. [`Node::evaluate`] computes the arithmetic of a ground term.
//!
//! ```
//! use occurs_terms::{Constants, Expansion, Parser};
//!
//! let mut parser = Parser::new("#const n = 2. [override] at(1; n ** 3).", 0);
//! let constants = Constants::resolve(&[parser.parse_constant_definition()?]).unwrap();
//! let atom = constants.substitute_in_atom(&parser.term()?)?;
//! let expansion = Expansion::of_pools(&atom);
//! let facts: Vec<_> = expansion.iter().map(|atom| atom.evaluate().unwrap().to_string()).collect();
//! assert_eq!(facts, ["at(1)", "at(8)"]);
//! # Ok::<(), occurs_terms::SyntaxError>(())
//! ```

#![deny(missing_docs)]
#![forbid(unsafe_code)]

mod constants;
mod evaluation;
mod expansion;
mod grammar;
mod include;
mod lexer;
mod literal;
mod node;
mod operator;
mod parser;
mod stack_safe;
mod term;

pub use constants::{ConstantDefinition, ConstantPriority, Constants, Redefinition};
pub use expansion::Expansion;
pub use grammar::MAX_DEPTH;
pub use include::{Include, find_included_files};
pub use lexer::{Token, normalize_line_endings};
pub use node::{Node, NodeKind};
pub use operator::Operator;
pub use parser::{Parser, SyntaxError};
pub use stack_safe::with_stack;
pub use term::{Term, is_plain_name};
