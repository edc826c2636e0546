//! Tables: the rows of each relation with their indices, their deltas and their change log.
//!
//! A row is a tuple of columns, and a [`Layout`] is a type, so relations with the same column types
//! and indices share one copy of this module's machine code.

mod bitmap;
mod chains;
mod change_log;
mod cluster;
mod columns;
mod commit;
mod delta;
mod event_list;
mod hash;
mod inequality;
mod intersection;
mod later_changes;
mod lattice;
mod layout;
mod log_index;
mod log_run;
mod on_demand;
mod ordered;
mod past_snapshot;
mod pattern;
mod probe_count;
mod rank;
mod scan_start;
mod slot;
mod snapshot;
mod store;
mod table;
mod totals;
mod update;
mod write;
mod write_buffer;

pub use self::change_log::CommitIndex;
pub(crate) use self::change_log::LastDeltaLogs;
pub use self::columns::{Column, Projection};
pub use self::delta::distinct_by_key;
pub use self::event_list::EventList;
pub use self::inequality::{Affine, Inequality};
pub(crate) use self::later_changes::ErasedKey;
pub(crate) use self::layout::CheckKind;
pub use self::layout::{IndexKey, Layout, Row, Version, layouts};
pub(crate) use self::log_index::compute_hash;
pub use self::ordered::Extremum;
pub(crate) use self::past_snapshot::TableState;
pub use self::past_snapshot::{PastSnapshot, ProofHeight};
pub use self::pattern::PatternRow;
pub(crate) use self::probe_count::count_probes;
#[cfg(feature = "count-probes")]
pub use self::probe_count::probes;
pub use self::rank::{DerivationRank, SupportTest};
pub(crate) use self::slot::SlotIndex;
pub(crate) use self::snapshot::Cursor;
pub use self::snapshot::{Rows, Snapshot};
pub use self::table::{RowSet, Table};
pub(crate) use self::write_buffer::move_items;
pub use self::write_buffer::{Edit, WriteBuffer};
