//! The aggregators of generated rules, in the form that ascent's `agg` takes.

use crate::model::Fault;
use crate::model::arithmetic::Aggregator;

/// Yields once if no row passes `test`: an anti-join.
#[inline(always)]
pub fn not_exists<I: Iterator>(test: impl Fn(I::Item) -> bool) -> impl FnOnce(I) -> Option<()> {
    move |mut rows| (!rows.any(test)).then_some(())
}

/// Aggregates `get_value` of the first `limit` rows that have a value.
#[inline(always)]
pub fn aggregate<T, A: Aggregator<V, T>, V, I: Iterator>(
    _aggregator: A,
    limit: usize,
    get_value: impl Fn(I::Item) -> Option<V>,
) -> impl FnOnce(I) -> Option<Result<T, Fault>> {
    move |rows| A::aggregate(rows.filter_map(get_value).take(limit))
}
