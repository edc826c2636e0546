//! Rules that change state, compiled to Rust.
//!
//! [`rules!`] compiles operators and laws to a module of types. A [`World`] over them takes steps,
//! validates plans, runs by forward chaining, searches its state space and explains its facts. The
//! generated code requires `ascent` as a direct dependency.
//!
//! ```
//! occurs::rules! {
//!     mod house;
//!     fact door(number: u8);
//!     fluent open(door: u8);
//!     op push(door: u8) { if door(door), not open(door); add open(door); }
//!     never draught(a, b) <- open(a), open(b), a < b;
//!     goal aired <- open(2);
//! }
//!
//! fn main() -> Result<(), occurs::Error> {
//!     use house::*;
//!     let mut world = World::new([door(1), door(2), open(1)])?;
//!     assert_eq!(world.step([push(2)])?, [draught(1, 2)]);
//!     world.undo()?;
//!     assert_eq!(world.violations(), []);
//!     Ok(())
//! }
//! ```
//!
//! The examples on the other pages use this rule set.
//!
//! The feature `cli` adds a command line for any rule set, `crepe` another back end, and `serde` the
//! serde traits for facts, actions, violations and reports. The default feature `uuid` makes `Uuid` a
//! column type. The manual is in the repository's `docs` directory.

#![deny(missing_docs)]
#![forbid(unsafe_code)]

/// The rule set above, as hidden lines of an example.
macro_rules! house {
    () => {
        "# occurs::rules! { mod house; fact door(number: u8); fluent open(door: u8); \
         op push(door: u8) { if door(door), not open(door); add open(door); } \
         never draught(a, b) <- open(a), open(b), a < b; goal aired <- open(2); } use house::*;"
    };
}

mod agenda;
mod check;
#[cfg(feature = "cli")]
pub mod cli;
mod explain;
mod facts;
mod model;
mod program;
mod run;
mod search;
#[allow(missing_docs)]
mod storage;
mod world;

/// It also implements `Clone`, `Copy`, `Debug`, `PartialEq`, `Eq`, `PartialOrd`, `Ord` and `Hash`. List those that
/// the type has otherwise, as in `#[value(except(Debug))]`. Every field must be a [`Value`](trait@Value).
///
/// A value prints and parses as its name in snake case, with its fields in order: `cents(250)`.
///
pub use occurs_macro::Value;
/// The first line names the generated module. It contains a struct and a constructor function for
/// each relation, operator and check, the enums `Fact`, `Action`, `Firing` and `Violation`, and
/// `World`.
///
/// ```
/// occurs::rules! {
///     pub mod lift;
///     fact floor(level: i8);            // never changes
///     fluent at(=> level: i8);          // one value, which effects change
///     view underground;                 // derived from each state
///
///     op go(to: i8) { if at(from), to != from; require served: floor(to); set at(to); }
///     underground <- at(level), level < 0;
///     goal home <- at(0);
/// }
///
/// let mut world = lift::World::new([lift::floor(0), lift::at(0)])?;
/// assert_eq!(world.step([lift::go(-1)])?, [lift::go_served(-1)]);
/// assert!(world.contains(lift::underground()));
/// # Ok::<(), occurs::Error>(())
/// ```
///
/// `docs/language.md` in the repository has the whole language.
///
pub use occurs_macro::rules;
pub use occurs_terms::{MAX_DEPTH, Term};

pub use crate::agenda::Strategy;
pub use crate::check::Checker;
pub use crate::explain::{Binding, Claim, Explanation, Node, Reason};
pub use crate::facts::{
    Input, MAX_EXPANSION, Reader, Renamed, SelectedAnswer, Source, SourceMap, Warning,
};
pub use crate::model::{
    Cursor, Error, F32, F64, Fault, Id, Incident, Interned, Kind, List, ListIter, Lookup, Piece,
    Place, ReadError, Record, Report, RuleSource, Schema, Scope, Step, Symbol, Text, TextTooLong,
    Timestamp, Value, interned_bytes,
};
pub use crate::program::{Event, Plan, Query, RuleSet, Statement};
pub use crate::run::{AgentId, Agents, Outcome, Stop, Turn};
pub use crate::search::{
    Algorithm, Breach, Findings, IdleStep, Lasso, Liveness, Move, Search, SearchError, SearchHooks,
    SearchLimit, Sought, Trace,
};
#[cfg(feature = "count-probes")]
pub use crate::storage::probes;
pub use crate::world::{Changes, Deadline, Options, SnapshotError, World};

/// Support items for generated code only. They change with the compiler, without notice.
#[doc(hidden)]
pub mod __private {
    #[cfg(feature = "crepe")]
    pub use crepe::crepe;

    pub use crate::model::arithmetic::{
        Aggregator, Count, Integer, Max, Min, Sum, try_sum, try_truncate,
    };
    pub use crate::model::conversion::{ToF64, ToI128};
    pub use crate::model::{build_text, display, resolve};
    pub use crate::program::activation::{
        AgendaUpdate, EnumerationMode, FactorKind, Rank, SuspensionCause, UpperBound, WatchKey,
    };
    pub use crate::program::aggregators::{aggregate, not_exists};
    pub use crate::program::diagnosis::{Diagnosis, Goal};
    pub use crate::program::dispatch::OperatorMasks;
    pub use crate::program::grounding::{Grounder, Premise, Role};
    pub use crate::program::imported::{LawInterface, LawPattern, compute_power, get_type_rank};
    pub use crate::program::provenance::{
        AnyRow, ErasableRecord, Monotonicity, RowKind, convert_values,
    };
    pub use crate::program::query::{Queries, QueryContext};
    pub use crate::program::record_support::{
        Checked, FromRow, build_schema, check_value, list_records, locate_rule, select_rows,
    };
    pub use crate::program::recorder::{Found, QuerySource, Recorder, are_all_matched};
    pub use crate::program::reference::{
        ByAddress, Groups, LatticeRounds, collect_distinct, record_first_error, select_activations,
        update_estimate,
    };
    pub use crate::program::reflection::{ColumnSource, ColumnVisitor, Reflect, list_columns};
    pub use crate::program::relaxation::relax;
    pub use crate::program::timeline::Timeline;
    pub use crate::program::window::{DeadlineSchema, WindowReader, WindowSchema, WindowWriter};
    pub use crate::program::{
        Activations, Context, Evaluation, FactParser, FactVisitor, GoalTracker, Provenance,
        Schedule, Storage, TIMESTAMP_SCHEMA, TableVisitor,
    };
    pub use crate::search::Grounding;
    pub use crate::storage::layouts::*;
    pub use crate::storage::{
        Affine, Column, DerivationRank, Edit, EventList, Extremum, IndexKey, Inequality, RowSet,
        Snapshot, Table, Version, WriteBuffer, distinct_by_key,
    };
    pub use crate::{
        __define_pattern_key as define_pattern_key, __impl_into_event as impl_into_event,
        __impl_records as impl_records, __needs_crepe as needs_crepe, RuleSource, Statement,
    };

    pub type LazySymbol = std::sync::LazyLock<crate::Symbol>;

    pub fn get_item<T: crate::Value>(list: crate::List<T>, index: impl Integer) -> Option<T> {
        list.get(index.try_cast().ok()?)
    }

    #[cfg(feature = "serde")]
    pub mod serde {
        pub use serde::{Deserialize, Deserializer, Serialize, Serializer};

        pub use crate::program::record_serde::*;
    }

    /// The names that the body of a function in the rules can use.
    pub mod prelude {
        pub use crate::{F32, F64, Id, Interned, List, Symbol, Text};
    }

    pub mod provider {
        pub use crate::program::provider::*;
    }
}
