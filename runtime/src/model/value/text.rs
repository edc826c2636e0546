//! Short strings that are stored inline, and so are never interned.

use std::cmp::Ordering;
use std::fmt::{self, Debug, Display, Formatter};
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::str::FromStr;

use occurs_terms::Term;

use super::Value;
use crate::model::Cursor;

/// A string of at most [`Text::CAPACITY`] bytes. Unlike a [`Symbol`](super::Symbol), it takes no memory once
/// no row has it, so it suits ids that are ever new.
///
/// ```
/// let session: occurs::Text = "session-41".parse()?;
/// assert!(session.starts_with("session"));
/// assert_eq!("x".repeat(65).parse::<occurs::Text>().unwrap_err().length, 65);
/// # Ok::<(), occurs::TextTooLong>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Text {
    length: u8,
    /// Padded with zeros.
    bytes: [u8; Text::CAPACITY],
}

/// The error for a string that does not fit a [`Text`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextTooLong {
    /// The length of the string in bytes.
    pub length: usize,
}

impl Text {
    /// The maximum length in bytes.
    pub const CAPACITY: usize = 64;

    /// Copies `text`.
    #[inline]
    pub const fn new(text: &str) -> Result<Text, TextTooLong> {
        let (mut bytes, length) = ([0; Text::CAPACITY], text.len());
        let Some((prefix, _)) = bytes.split_at_mut_checked(length) else {
            return Err(TextTooLong { length });
        };
        prefix.copy_from_slice(text.as_bytes());
        Ok(Text { length: length as u8, bytes })
    }

    /// Returns the string.
    #[inline]
    pub fn as_str(&self) -> &str {
        str::from_utf8(self.get_bytes()).expect("`new` copies a whole string")
    }

    #[inline]
    fn get_bytes(&self) -> &[u8] {
        &self.bytes[..self.length.into()]
    }
}

/// Converts a literal of the rules.
#[doc(hidden)]
#[inline]
pub fn build_text(literal: &str) -> Text {
    Text::new(literal).expect("the compiler checks the length of a literal")
}

impl FromStr for Text {
    type Err = TextTooLong;

    fn from_str(text: &str) -> Result<Text, TextTooLong> {
        Text::new(text)
    }
}

impl TryFrom<&str> for Text {
    type Error = TextTooLong;

    fn try_from(text: &str) -> Result<Text, TextTooLong> {
        Text::new(text)
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl Hash for Text {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.get_bytes().hash(hasher);
    }
}

impl Ord for Text {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.get_bytes().cmp(other.get_bytes())
    }
}

impl PartialOrd for Text {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Debug for Text {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Debug::fmt(self.as_str(), f)
    }
}

impl Display for Text {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Value for Text {
    fn to_term(&self) -> Term {
        Term::Symbol(self.as_str().to_owned())
    }

    fn read(cursor: &mut Cursor<'_>) -> Option<Self> {
        Text::new(&cursor.symbol()?).ok()
    }

    #[inline]
    fn deserialize_value<'de, D: serde_core::Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Self, D::Error> {
        deserializer.deserialize_str(super::serialization::StringVisitor(Text::new))
    }
}

impl Display for TextTooLong {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "a `Text` has at most {} bytes, but this string has {}",
            Text::CAPACITY,
            self.length
        )
    }
}

impl std::error::Error for TextTooLong {}
