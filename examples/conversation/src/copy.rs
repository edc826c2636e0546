//! One conversant's copy of the sequence.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use crate::Error;
use crate::rules::{Mark, Marks};

/// A sequence of letters and blanks. In its text form, `_` is a blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OwnCopy(pub Marks);

impl FromStr for OwnCopy {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parse_mark = |letter| if letter == '_' { Mark::Blank } else { Mark::Char(letter) };
        if text.is_empty() {
            Err(Error::EmptyCopy)
        } else {
            Ok(OwnCopy(text.chars().map(parse_mark).collect()))
        }
    }
}

impl Display for OwnCopy {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|mark| match mark {
            Mark::Blank => f.write_str("_"),
            Mark::Char(letter) if letter.is_control() => letter.escape_default().fmt(f),
            Mark::Char(letter) => letter.fmt(f),
        })
    }
}
