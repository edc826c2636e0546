//! Prolog operators and clingo laws, compiled as they are written.

mod clingo;
mod clingo_regressions;
mod diagnostics;
mod prolog;
mod prolog_semantics;
mod prolog_traces;
