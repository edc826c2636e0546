//! The contract between generated code and the runtime, and the code that generated code calls.

#[allow(missing_docs)]
pub(crate) mod activation;
#[allow(missing_docs)]
pub(crate) mod aggregators;
mod bit_set;
#[allow(missing_docs)]
mod context;
#[allow(missing_docs)]
pub(crate) mod diagnosis;
#[allow(missing_docs)]
pub(crate) mod dispatch;
mod event;
#[allow(missing_docs)]
pub(crate) mod grounding;
pub(crate) mod imported;
mod plan;
#[allow(missing_docs)]
pub(crate) mod provenance;
#[allow(missing_docs)]
pub(crate) mod provider;
#[allow(missing_docs)]
pub(crate) mod query;
#[cfg(feature = "serde")]
#[allow(missing_docs)]
pub(crate) mod record_serde;
#[allow(missing_docs)]
pub(crate) mod record_support;
#[allow(missing_docs)]
pub(crate) mod recorder;
#[allow(missing_docs)]
pub(crate) mod reference;
#[allow(missing_docs)]
pub(crate) mod reflection;
#[allow(missing_docs)]
pub(crate) mod relaxation;
#[allow(missing_docs)]
mod schedule;
mod statement;
#[allow(missing_docs)]
pub(crate) mod timeline;
#[allow(missing_docs)]
mod traits;
#[allow(missing_docs)]
pub(crate) mod window;

use std::fmt;

pub use self::bit_set::BitSet;
pub(crate) use self::context::StartRules;
pub use self::context::{Context, EvaluationMode};
pub use self::event::Event;
pub(crate) use self::plan::HORIZON_PREDICATE;
pub use self::plan::Plan;
use self::provenance::ErasableRecord;
pub use self::schedule::Schedule;
pub use self::statement::{Statement, TIMESTAMP_SCHEMA};
pub(crate) use self::statement::{parse_ground_fact, parse_statement, parse_whole_statement};
pub use self::traits::{
    Activations, Evaluation, FactParser, FactVisitor, GoalTracker, Provenance, Storage,
    TableVisitor,
};
use crate::model::{Record, Schema};
use crate::storage::Edit;

/// A compiled rule set. [`rules!`](crate::rules) implements it, as the type `Rules` of its module.
///
/// ```
#[doc = house!()]
/// fn size<R: occurs::RuleSet>(world: &occurs::World<R>) -> usize {
///     world.facts().len()
/// }
///
/// assert_eq!(size(&World::new([door(1), open(1)])?), 2);
/// # Ok::<(), occurs::Error>(())
/// ```
pub trait RuleSet: Copy + Ord + fmt::Debug + Send + Sync + 'static {
    /// A row of a fact, a fluent or a view.
    type Fact: Record + ErasableRecord;
    /// An operator with its parameters.
    type Action: Record + ErasableRecord + From<Self::Firing>;
    /// An operator with every variable of one match. Firings sort by priority, then by source
    /// order, then by their arguments.
    type Firing: Record + ErasableRecord;
    /// A check that failed.
    type Violation: Record + ErasableRecord;

    /// The schemas of all relations that have a format template.
    const SPELLED: &'static [&'static Schema];

    /// The definitions of the enums and structs in the facts and the fluents.
    #[doc(hidden)]
    const TYPES: &'static [&'static str] = &[];

    /// The tables, with the generated code that reads and writes them.
    #[doc(hidden)]
    type State: Storage<Self>
        + Evaluation<Self>
        + Activations<Self>
        + Provenance<Self>
        + FactParser<Self>;
}

/// A pattern for the rows of one relation. Start from `any()` on the relation's type.
pub trait Query: Copy {
    /// The rule set of the relation.
    type Rules: RuleSet;
    /// The relation's row type.
    type Row: Ord;

    /// Returns the matching rows to which the last step applied `edit`, or without one the current ones.
    #[doc(hidden)]
    fn select(
        self,
        state: &<Self::Rules as RuleSet>::State,
        edit: Option<Edit>,
    ) -> impl Iterator<Item = Self::Row>;
}
