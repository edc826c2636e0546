//! Resolves temporal conditions.

mod future;
mod interval;
mod past;

pub use self::future::{Expectation, FutureCondition, Obligation, as_negated_eventually};
pub use self::interval::Interval;
pub use self::past::PastCondition;
