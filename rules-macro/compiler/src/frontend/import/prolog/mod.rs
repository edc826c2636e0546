//! `op(if([...]), not([...]), test([...]), action([...]), effects([...]), atts([...])).`
//!
//! `syntax` reads terms, `operator` sorts them into sections, and `translate` turns the sections
//! into an ordinary operator that has the same solutions as in SWI-Prolog, or rejects them.

mod error;
mod operator;
mod signatures;
mod syntax;
mod translate;
mod types;

pub use self::operator::{Operator, parse};
pub use self::signatures::Signatures;
pub use self::translate::translate_operator;
