//! The front end: parses rule files, Prolog operators and clingo laws into one syntax tree.

pub mod ast;
mod import;
pub mod loader;
pub mod parse;
