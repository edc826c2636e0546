//! Source files, spans, and the errors and warnings that point into them.

mod diagnostic;
mod source;

pub use occurs_support::format_count;

pub use self::diagnostic::{Diagnostic, Diagnostics, Lint};
pub use self::source::{File, FileId, Sources, Span};
