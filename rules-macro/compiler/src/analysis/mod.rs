//! Analyses of the lowered program that can report errors: stratification, lattices, lints and Rust names.

pub mod lattice;
pub mod lint;
pub mod naming;
pub mod stratify;
