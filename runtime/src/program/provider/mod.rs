//! Ascent providers ("bring your own data structures") over the runtime's tables.
//!
//! A relation of an incremental program has the user's columns, and a last one that says which state is
//! read or where derived rows go. Each submodule is the provider of one kind of relation:
//!
//! | Provider | Last column | Used for |
//! |---|---|---|
//! | [`lookup`] | A snapshot of a table | Joins, negations and aggregates |
//! | [`sink`] | A write buffer | The heads of non-recursive rules |
//! | [`recursive`] | A table under a fixpoint | The heads and the deltas of recursive rules |
//! | [`trigger`] | None | Putting all rules of a program in one strongly connected component |

pub mod lookup;
pub mod recursive;
pub mod sink;
pub mod trigger;

use std::iter;
use std::marker::PhantomData;
use std::time::Duration;

/// Expands to nothing, for the hook `rel_codegen!`.
#[doc(hidden)]
#[macro_export]
macro_rules! __provider_no_items {
    ($($input:tt)*) => {};
}

/// Expands to `()`, for a provider whose indices share no data.
#[doc(hidden)]
#[macro_export]
macro_rules! __provider_no_data {
    ($($input:tt)*) => {
        ()
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __provider_no_rows {
    ($name:ident, $columns:ty, $($rest:tt)*) => { $crate::__private::provider::NoRows<$columns> };
}

/// The type of ascent's public vector of a relation's rows. The rows are in a table instead.
pub struct NoRows<T>(PhantomData<T>);

impl<T> Default for NoRows<T> {
    #[inline(always)]
    fn default() -> Self {
        NoRows(PhantomData)
    }
}

impl<T> NoRows<T> {
    pub fn iter(&self) -> iter::Empty<&T> {
        iter::empty()
    }

    #[expect(clippy::len_without_is_empty, reason = "ascent calls only `len`")]
    #[inline(always)]
    pub fn len(&self) -> usize {
        0
    }

    #[inline(always)]
    pub fn push(&mut self, _row: T) {}
}

/// A row or a key of an ascent relation, whose last column is not one of the user's.
pub trait SplitLast: Copy {
    type Init;
    type Last;

    fn split_last(self) -> (Self::Init, Self::Last);
}

macro_rules! impl_split_last {
    ($($name:ident)*) => {
        impl<$($name: Copy,)* Last: Copy> SplitLast for ($($name,)* Last,) {
            type Init = ($($name,)*);
            type Last = Last;

            #[inline(always)]
            #[allow(non_snake_case)]
            fn split_last(self) -> (Self::Init, Last) {
                let ($($name,)* last,) = self;
                (($($name,)*), last)
            }
        }

        impl_split_last!(@shorter $($name)*);
    };
    (@shorter) => {};
    (@shorter $first:ident $($rest:ident)*) => { impl_split_last!($($rest)*); };
}

impl_split_last!(A B C D E F G H I J K);

/// Implements `Copy`, and equality by the address that `$address` gives, for the type of a last column.
macro_rules! impl_handle {
    ([$($generics:tt)*] $handle:ty, |$this:ident| $address:expr) => {
        impl<$($generics)*> Clone for $handle {
            #[inline(always)]
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<$($generics)*> Copy for $handle {}

        impl<$($generics)*> PartialEq for $handle {
            fn eq(&self, other: &Self) -> bool {
                let get_identity = |$this: &Self| $address;
                get_identity(self) == get_identity(other)
            }
        }

        impl<$($generics)*> Eq for $handle {}

        impl<$($generics)*> std::hash::Hash for $handle {
            fn hash<Hasher: std::hash::Hasher>(&self, hasher: &mut Hasher) {
                let $this = self;
                std::hash::Hash::hash(&$address, hasher);
            }
        }
    };
}

/// Implements the traits that ascent needs of an index which has no data of its own.
macro_rules! impl_stateless_index {
    ($index:ident$(<$($parameter:ident),*>)?, $key:ty, $value:ty) => {
        impl$(<$($parameter),*>)? Default for $index$(<$($parameter),*>)? {
            #[inline(always)]
            fn default() -> Self {
                $index(std::marker::PhantomData)
            }
        }

        impl$(<$($parameter),*>)? ascent::internal::RelIndexMerge for $index$(<$($parameter),*>)? {
            #[inline(always)]
            fn move_index_contents(_: &mut Self, _: &mut Self) {}

            #[inline(always)]
            fn merge_delta_to_total_new_to_delta(_: &mut Self, _: &mut Self, _: &mut Self) {}
        }

        /// The table maintains its own indices.
        impl$(<$($parameter),*>)? ascent::internal::RelIndexWrite for $index$(<$($parameter),*>)? {
            type Key = $key;
            type Value = $value;

            #[inline(always)]
            fn index_insert(&mut self, _: $key, _: $value) {}
        }

        impl$(<$($parameter),*>)? ascent::internal::ToRelIndex<()> for $index$(<$($parameter),*>)? {
            type RelIndex<'a> = Self where Self: 'a;
            type RelIndexWrite<'a> = Self where Self: 'a;

            #[inline(always)]
            fn to_rel_index(&self, (): &()) -> Self {
                $index(std::marker::PhantomData)
            }

            #[inline(always)]
            fn to_rel_index_write(&mut self, (): &mut ()) -> Self {
                $index(std::marker::PhantomData)
            }
        }
    };
}

use impl_handle;
use impl_stateless_index;

/// Shadows `Instant::elapsed` in ascent's expansion, which halves its clock reads. A method that takes
/// `self` is found before one that takes `&self`. Without it, the benchmark "Counter" takes 40% longer.
pub trait Untimed: Sized {
    #[inline(always)]
    fn elapsed(self) -> Duration {
        Duration::ZERO
    }
}

impl Untimed for ascent::internal::Instant {}
