//! Column types: the `Value` trait, and its implementations for primitive types and tuples.

/// Implements the serde methods of `Value` by converting to and from the type `$form`.
macro_rules! serialize_as {
    ($form:ty, $convert:expr, $restore:expr) => {
        fn serialize_value<S: serde_core::Serializer>(
            &self,
            serializer: S,
        ) -> Result<S::Ok, S::Error> {
            let convert: fn(&Self) -> $form = $convert;
            serde_core::Serialize::serialize(&convert(self), serializer)
        }

        fn deserialize_value<'de, Source: serde_core::Deserializer<'de>>(
            deserializer: Source,
        ) -> Result<Self, Source::Error> {
            <$form as serde_core::Deserialize>::deserialize(deserializer).map($restore)
        }
    };
}

mod float;
mod id;
mod interned;
mod list;
mod lookup;
mod serialization;
mod standard;
mod symbol;
mod symbol_table;
mod text;

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::atomic::{AtomicUsize, Ordering};

use occurs_terms::Term;

pub use self::float::{F32, F64};
pub use self::id::Id;
pub use self::interned::Interned;
pub use self::list::{List, ListIter};
pub use self::lookup::{Lookup, resolve};
pub(crate) use self::serialization::Serde;
pub use self::symbol::Symbol;
pub use self::text::{Text, TextTooLong, build_text};
use crate::model::Cursor;

static INTERNED_BYTES: AtomicUsize = AtomicUsize::new(0);

/// Returns an upper bound on the memory usage of all symbols, lists and interned values.
///
/// Each distinct value is stored once, and is never freed. Integers, tuples and non-recursive enums
/// are not interned.
///
/// | Value | Maximum size |
/// |---|---|
/// | Symbol | Its text plus 112 bytes |
/// | List suffix | Its first item, padded to 8 bytes, plus 136 bytes |
/// | Recursive enum field | Its size plus 112 bytes |
///
/// ```
/// let before = occurs::interned_bytes();
/// occurs::Symbol::new("a name that is new");
/// assert!(occurs::interned_bytes() > before);
/// ```
pub fn interned_bytes() -> usize {
    INTERNED_BYTES.load(Ordering::Relaxed)
}

fn record_interned_bytes(bytes: usize) {
    /// The allocator's padding, plus an entry in a hash table that has just doubled.
    const OVERHEAD_BYTES: usize = 112;
    INTERNED_BYTES.fetch_add(bytes + OVERHEAD_BYTES, Ordering::Relaxed);
}

/// A type that a column can have.
///
/// Derive it, or implement it by hand. With an empty `impl`, a type is formatted with `Debug`, and can be
/// neither parsed from a fact file nor saved in a snapshot.
///
/// ```
/// #[derive(occurs::Value)]
/// struct Cents(u64);
///
/// assert_eq!(occurs::Value::to_term(&Cents(250)).to_string(), "cents(250)");
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the type of a column",
    label = "it does not implement `occurs::Value`",
    note = "add `#[derive(occurs::Value)]` to it; a string is a `Symbol` or a `Text`, a sequence a `List`, and a float an `occurs::F64`"
)]
pub trait Value: Copy + Ord + Hash + Debug + Send + Sync + 'static {
    /// The fields of a derived implementation, for the schema of a snapshot.
    #[doc(hidden)]
    const DEFINITION: &'static str = "";

    /// Returns the value's term in reports and fact files.
    fn to_term(&self) -> Term {
        Term::Symbol(format!("{self:?}"))
    }

    /// Parses the output of [`to_term`](Value::to_term). Returns `None` on a mismatch.
    fn read(_cursor: &mut Cursor<'_>) -> Option<Self> {
        None
    }

    #[doc(hidden)]
    fn serialize_value<S: serde_core::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialization::serialize_term(&self.to_term(), serializer)
    }

    #[doc(hidden)]
    fn deserialize_value<'de, D: serde_core::Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Self, D::Error> {
        serialization::deserialize_term(deserializer)
    }
}

macro_rules! impl_value_for_integers {
    ($($integer:ty)*) => {$(
        impl Value for $integer {
            fn to_term(&self) -> Term {
                Term::Integer(*self as i128)
            }

            #[inline]
            fn read(cursor: &mut Cursor<'_>) -> Option<Self> {
                cursor.integer()
            }

            serialize_as!(Self, |value| *value, |value| value);
        }
    )*};
}

impl_value_for_integers!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

impl Value for i128 {
    fn to_term(&self) -> Term {
        Term::Integer(*self)
    }

    fn read(cursor: &mut Cursor<'_>) -> Option<Self> {
        cursor.read_wide_integer()
    }

    serialize_as!(Self, |value| *value, |value| value);
}

/// A term has at most an `i128`, so a greater value is in quotes.
impl Value for u128 {
    fn to_term(&self) -> Term {
        i128::try_from(*self).map_or_else(|_| Term::Symbol(self.to_string()), Term::Integer)
    }

    fn read(cursor: &mut Cursor<'_>) -> Option<Self> {
        match cursor.attempt(Cursor::read_digits) {
            Some(digits) => digits.parse().ok(),
            None => cursor.symbol()?.parse().ok().filter(|value| i128::try_from(*value).is_err()),
        }
    }

    serialize_as!(Self, |value| *value, |value| value);
}

impl Value for bool {
    fn read(cursor: &mut Cursor<'_>) -> Option<Self> {
        cursor.name()?.parse().ok()
    }

    serialize_as!(Self, |value| *value, |value| value);
}

impl Value for char {
    fn to_term(&self) -> Term {
        Term::Symbol(self.to_string())
    }

    fn read(cursor: &mut Cursor<'_>) -> Option<Self> {
        cursor.symbol()?.parse().ok()
    }
}

impl Value for () {
    fn to_term(&self) -> Term {
        Term::Tuple(Vec::new())
    }

    fn read(cursor: &mut Cursor<'_>) -> Option<Self> {
        cursor.expect("()")
    }
}

macro_rules! impl_value_for_tuples {
    ($(($first:ident $(, $item:ident $position:tt)+))*) => {$(
        impl<$first: Value $(, $item: Value)+> Value for ($first $(, $item)+) {
            fn to_term(&self) -> Term {
                Term::Tuple(vec![self.0.to_term() $(, self.$position.to_term())+])
            }

            #[inline]
            fn read(cursor: &mut Cursor<'_>) -> Option<Self> {
                let tuple = (cursor.after::<$first>("(")? $(, cursor.after::<$item>(",")?)+);
                cursor.expect(")").map(|()| tuple)
            }

            serialize_as!(
                (Serde<$first> $(, Serde<$item>)+),
                |tuple| (Serde(tuple.0) $(, Serde(tuple.$position))+),
                |tuple| (tuple.0.0 $(, tuple.$position.0)+)
            );
        }
    )*};
}

impl_value_for_tuples! {
    (A, B 1)
    (A, B 1, C 2)
    (A, B 1, C 2, D 3)
    (A, B 1, C 2, D 3, E 4)
    (A, B 1, C 2, D 3, E 4, F 5)
    (A, B 1, C 2, D 3, E 4, F 5, G 6)
    (A, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
