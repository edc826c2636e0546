//! Values, schemas, records and errors: the data model that every other module uses.

#[allow(missing_docs)]
pub(crate) mod arithmetic;
#[allow(missing_docs)]
pub(crate) mod conversion;
mod cursor;
mod error;
mod quoting_log;
mod read_error;
mod record;
mod report;
pub(crate) mod sort;
mod value;
#[allow(missing_docs)]
pub(crate) mod wide;

pub use self::cursor::Cursor;
pub(crate) use self::cursor::{MAX_STEP, is_word_byte};
pub use self::error::{Error, Fault, RuleSource};
pub(crate) use self::quoting_log::QuotingLog;
pub use self::read_error::{Place, ReadError};
pub(crate) use self::record::format_variable;
pub use self::record::{Kind, Piece, Record, Schema, Scope, display};
pub use self::report::{Incident, Report};
#[cfg(any(feature = "serde", feature = "cli"))]
pub(crate) use self::value::Serde;
pub use self::value::{
    F32, F64, Id, Interned, List, ListIter, Lookup, Symbol, Text, TextTooLong, Value, build_text,
    interned_bytes, resolve,
};

/// The number of a step. The start is step 0 unless [`Options::start`](crate::Options::start) sets another.
pub type Step = i64;

/// The time of a step, in any unit. It is the step number until a step is [given one](crate::Event::Timestamp).
pub type Timestamp = i64;
