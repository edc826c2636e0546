//! The compiler of `occurs`, as an ordinary library.
//!
//! Most programs use it through the macro `occurs::rules!`. A build script or an xtask calls
//! [`generate`].

#![deny(missing_docs)]
#![forbid(unsafe_code)]

mod analysis;
mod codegen;
mod diagnostics;
mod driver;
mod expand;
mod frontend;
mod generate;
mod ir;
mod limits;
mod lower;
mod planner;
mod resolve;
#[cfg(test)]
mod test_support;

pub use crate::codegen::derive_value;
pub use crate::driver::{Emit, Settings};
pub use crate::expand::expand;
pub use crate::frontend::ast::Backend;
pub use crate::generate::{Errors, Generated, generate};
