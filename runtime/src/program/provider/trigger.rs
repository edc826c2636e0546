//! The provider of a relation with no columns whose one row is always present.
//!
//! Ascent reads the clock for each strongly connected component of a program's rules. Every
//! non-recursive rule reads and derives this relation, so they are one component with one iteration.

use std::marker::PhantomData;

use ascent::internal::{RelFullIndexRead, RelFullIndexWrite, RelIndexRead};

use super::impl_stateless_index;
pub use crate::{
    __provider_no_data as rel_ind_common, __provider_no_items as rel_codegen,
    __provider_no_rows as rel, __provider_trigger_index as rel_full_ind,
};

#[doc(hidden)]
#[macro_export]
macro_rules! __provider_trigger_index {
    ($($input:tt)*) => {
        $crate::__private::provider::trigger::TriggerIndex
    };
}

pub struct TriggerIndex(PhantomData<()>);

impl_stateless_index!(TriggerIndex, (), ());

impl RelIndexRead<'_> for TriggerIndex {
    type Key = ();
    type Value = ();
    type IteratorType = OneRow;

    #[inline(always)]
    fn index_get(&self, (): &()) -> Option<OneRow> {
        Some(OneRow(Some(())))
    }

    fn len_estimate(&self) -> usize {
        1
    }
}

impl RelFullIndexRead<'_> for TriggerIndex {
    type Key = ();

    #[inline(always)]
    fn contains_key(&self, (): &()) -> bool {
        true
    }
}

impl RelFullIndexWrite for TriggerIndex {
    type Key = ();
    type Value = ();

    #[inline(always)]
    fn insert_if_not_present(&mut self, (): &(), (): ()) -> bool {
        false
    }
}

/// An iterator of one row. Its `for_each` is one instantiation for each rule, where `iter::Once` has four.
#[derive(Clone)]
pub struct OneRow(pub(super) Option<()>);

impl Iterator for OneRow {
    type Item = ();

    #[inline(always)]
    fn next(&mut self) -> Option<()> {
        self.0.take()
    }

    #[inline(always)]
    fn for_each<F: FnMut(())>(self, mut visit: F) {
        if self.0.is_some() {
            visit(());
        }
    }
}
