//! Errors and warnings about input that is syntactically valid.

pub(super) mod mismatch;
pub(super) mod quoting;
pub(super) mod skipped;

use std::fmt::{self, Display, Formatter};

use crate::model::Place;

/// A warning about the input. Each kind is reported once, at its first occurrence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    /// The description.
    pub message: String,
    /// The source location of the first occurrence.
    #[doc(alias = "location")]
    pub place: Option<Place>,
}

impl Display for Warning {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.place.iter().try_for_each(|location| write!(f, "{location}: "))?;
        f.write_str(&self.message)
    }
}
