//! The limits on the expansion of intervals, pools and constants.

use occurs_terms::{Expansion, Node, NodeKind};

use crate::model::ReadError;

/// The maximum number of facts that the intervals and pools of one input expand to.
pub const MAX_EXPANSION: u64 = 4_000_000;

/// The maximum number of bytes that intervals, pools and constants add to one input.
const MAX_ADDED_BYTES: u64 = 400_000_000;

/// Past this many facts, expansion waits until the whole source is charged, so that input past the
/// limit is rejected quickly.
const MAX_EAGER_FACTS: u64 = 10_000;

/// The running totals of one input's expansion.
#[derive(Default)]
pub(crate) struct ExpansionBudget {
    fact_count: u64,
    byte_count: u64,
}

impl ExpansionBudget {
    /// Adds the `expansion` of `atom` to the totals, and fails if one exceeds its limit.
    pub(crate) fn charge_expansion(
        &mut self,
        expansion: &Expansion<'_>,
        atom: &Node,
    ) -> Result<(), ReadError> {
        let count = expansion.get_count();
        if count > 1 || matches!(atom.kind, NodeKind::Pool(_)) {
            self.fact_count = self.fact_count.saturating_add(count);
        }
        let size = count.max(1).saturating_mul(expansion.get_term_size());
        self.byte_count =
            self.byte_count.saturating_add(size.saturating_sub(atom.span.len() as u64));
        if self.fact_count > MAX_EXPANSION {
            Err(ReadError::new(format!(
                "intervals and pools expand to at least {} facts; the limit is {MAX_EXPANSION} facts",
                self.fact_count
            )))
        } else if self.byte_count > MAX_ADDED_BYTES {
            Err(ReadError::new(format!(
                "intervals, pools and constants add at least {} bytes; the limit is {MAX_ADDED_BYTES} bytes",
                self.byte_count
            )))
        } else {
            Ok(())
        }
    }

    pub(crate) fn should_postpone(&self, expansion: &Expansion<'_>) -> bool {
        expansion.get_count() > 1 && self.fact_count > MAX_EAGER_FACTS
    }
}
