//! The shared harness of the differential tests of the importers.

pub mod clingo;
mod options;
pub mod prolog;
mod scratch;

pub use options::Options;
pub use scratch::ScratchCrate;
