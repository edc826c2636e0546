//! Names in query patterns, which are not interned.

use super::{Id, Symbol, Text};

/// A `Symbol` or an `Id` in a query pattern. Converting a string of up to [`Text::CAPACITY`] bytes to it
/// interns nothing, so a query for an unknown name keeps no memory.
#[derive(Clone, Copy, Debug)]
pub struct Lookup<T>(Name<T>);

#[derive(Clone, Copy, Debug)]
enum Name<T> {
    Interned(T),
    /// It may be interned before the pattern is used.
    Unknown(Text),
}

/// Returns the value of `lookup`, or one that no row has.
#[doc(hidden)]
#[inline]
pub fn resolve<T: From<Symbol>>(lookup: Lookup<T>) -> T {
    match lookup.0 {
        Name::Interned(value) => value,
        Name::Unknown(text) => Symbol::find(&text).unwrap_or(Symbol::UNUSED).into(),
    }
}

impl<T: From<Symbol>> From<&str> for Lookup<T> {
    fn from(text: &str) -> Self {
        match (Symbol::find(text), Text::new(text)) {
            (None, Ok(text)) => Lookup(Name::Unknown(text)),
            (symbol, _) => symbol.unwrap_or_else(|| Symbol::new(text)).into(),
        }
    }
}

impl<T: From<Symbol>> From<&String> for Lookup<T> {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl<T: From<Symbol>> From<String> for Lookup<T> {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl<T: From<Symbol>> From<Symbol> for Lookup<T> {
    #[inline]
    fn from(symbol: Symbol) -> Self {
        Lookup(Name::Interned(symbol.into()))
    }
}

impl From<Id> for Lookup<Id> {
    #[inline]
    fn from(id: Id) -> Self {
        Lookup(Name::Interned(id))
    }
}

impl From<i32> for Lookup<Id> {
    #[inline]
    fn from(integer: i32) -> Self {
        Id::from(integer).into()
    }
}
