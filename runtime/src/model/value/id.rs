//! Identifiers that are integers or symbols.

use std::cmp::Ordering;
use std::fmt::{self, Debug, Display, Formatter};

use occurs_terms::Term;

use super::{Symbol, Value};
use crate::model::Cursor;

/// An identifier in a fact file: an `i32` or a symbol. Integers sort before symbols.
///
/// ```
/// use occurs::Id;
///
/// assert!(Id::from(12) < Id::from("berry"));
/// assert_eq!(Id::from(12).as_integer(), Some(12));
/// ```
// Encoded in one word: the `i32` itself, or `SYMBOL_OFFSET` plus the index of the symbol.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Id(i64);

const SYMBOL_OFFSET: i64 = 1 << 32;

impl Id {
    /// The integer, if this is one.
    #[inline]
    pub fn as_integer(self) -> Option<i32> {
        self.0.try_into().ok()
    }

    /// The symbol, if this is one.
    #[inline]
    pub fn as_symbol(self) -> Option<Symbol> {
        (self.0 - SYMBOL_OFFSET).try_into().ok().map(Symbol)
    }
}

impl From<i32> for Id {
    #[inline]
    fn from(integer: i32) -> Id {
        Id(integer.into())
    }
}

impl From<Symbol> for Id {
    #[inline]
    fn from(symbol: Symbol) -> Id {
        Id(SYMBOL_OFFSET + i64::from(symbol.0))
    }
}

impl From<&str> for Id {
    fn from(text: &str) -> Id {
        Symbol::new(text).into()
    }
}

impl From<&String> for Id {
    fn from(text: &String) -> Id {
        Symbol::new(text).into()
    }
}

impl From<String> for Id {
    fn from(text: String) -> Id {
        Symbol::new(&text).into()
    }
}

impl Ord for Id {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.as_symbol(), other.as_symbol()) {
            (Some(left), Some(right)) => left.cmp(&right),
            _ => self.0.cmp(&other.0),
        }
    }
}

impl PartialOrd for Id {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Display for Id {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.to_term(), f)
    }
}

impl Debug for Id {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl Value for Id {
    fn to_term(&self) -> Term {
        self.as_symbol().map_or(Term::Integer(self.0.into()), |symbol| symbol.to_term())
    }

    #[inline(always)]
    fn read(cursor: &mut Cursor<'_>) -> Option<Self> {
        match cursor.integer::<i32>() {
            Some(integer) => Some(integer.into()),
            None => Symbol::read(cursor).map(Id::from),
        }
    }

    fn serialize_value<S: serde_core::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        super::serialization::serialize_id(*self, serializer)
    }

    fn deserialize_value<'de, D: serde_core::Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Self, D::Error> {
        super::serialization::deserialize_id(deserializer)
    }
}
