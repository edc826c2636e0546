//! Interned strings.

use std::cmp::Ordering;
use std::fmt::{self, Debug, Display, Formatter};
use std::ops::Deref;
use std::sync::{PoisonError, RwLock};

use occurs_terms::Term;

use super::Value;
use super::symbol_table::SymbolTable;
use crate::model::Cursor;

static SYMBOL_TABLE: RwLock<SymbolTable> = RwLock::new(SymbolTable::new());

/// An interned string. Copying, hashing and equality are those of a `u32`.
///
/// Symbols sort by their text.
///
/// ```
/// let berry = occurs::Symbol::from("berry");
/// assert_eq!(berry.as_str(), "berry");
/// assert!(berry < "cherry".into());
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(pub(super) u32);

impl Symbol {
    /// Equal to no interned symbol. It has no text, so it may only be hashed and compared for equality.
    pub(super) const UNUSED: Symbol = Symbol(u32::MAX);

    /// Returns the symbol of `text` if it has been interned. Otherwise no fact has it.
    pub fn find(text: &str) -> Option<Symbol> {
        SYMBOL_TABLE.read().unwrap_or_else(PoisonError::into_inner).find_index(text).map(Symbol)
    }

    /// Interns `text`.
    pub fn new(text: &str) -> Symbol {
        Symbol::find(text).unwrap_or_else(|| {
            Symbol(SYMBOL_TABLE.write().unwrap_or_else(PoisonError::into_inner).intern_text(text))
        })
    }

    /// Returns the index in the symbol table. Indices are consecutive from 0.
    pub(crate) fn get_index(self) -> usize {
        self.0 as usize
    }

    /// Returns the interned string.
    pub fn as_str(self) -> &'static str {
        SYMBOL_TABLE.read().unwrap_or_else(PoisonError::into_inner).get_text(self.0)
    }
}

impl From<&str> for Symbol {
    fn from(text: &str) -> Symbol {
        Symbol::new(text)
    }
}

impl From<&String> for Symbol {
    fn from(text: &String) -> Symbol {
        Symbol::new(text)
    }
}

impl From<String> for Symbol {
    fn from(text: String) -> Symbol {
        Symbol::new(&text)
    }
}

impl Deref for Symbol {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl Ord for Symbol {
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other {
            return Ordering::Equal;
        }
        let table = SYMBOL_TABLE.read().unwrap_or_else(PoisonError::into_inner);
        table.get_text(self.0).cmp(table.get_text(other.0))
    }
}

impl PartialOrd for Symbol {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Debug for Symbol {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Debug::fmt(self.as_str(), f)
    }
}

impl Display for Symbol {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Value for Symbol {
    fn to_term(&self) -> Term {
        Term::Symbol(self.as_str().to_owned())
    }

    fn read(cursor: &mut Cursor<'_>) -> Option<Self> {
        cursor.read_symbol()
    }

    #[inline]
    fn deserialize_value<'de, D: serde_core::Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Self, D::Error> {
        deserializer.deserialize_str(super::serialization::StringVisitor(|text| {
            Ok::<_, std::convert::Infallible>(Symbol::new(text))
        }))
    }
}
