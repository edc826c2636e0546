//! Delta sources, the rows that drive a delta rule, and delta variants before join ordering.

use super::Target;
use super::threshold::Threshold;
use crate::ir::{Atom, Literal, RelationId, Term};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum DeltaSource {
    /// One empty row in the given mode, so that the rule is evaluated non-incrementally.
    Once(EvaluationMode),
    /// The activations that the agenda asks to revalidate, or a row whose support is tested.
    Candidates,
    Changes {
        relation: RelationId,
        rows: Vec<DeltaRows>,
        guard: Guard,
        /// If set, only one row for each key of this index is used.
        distinct: Option<super::Access>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EvaluationMode {
    /// For the initial state, and for a restored one.
    Start,
    /// For `add at start`.
    StartEffects,
    /// For `never at start`.
    StartChecks,
    FirstStep,
    Full,
}

/// One of the deltas that a table records. `Last` refers to the previous step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DeltaRows {
    Inserted,
    /// The inserted rows, if the step gave two rows the same key in the primary index.
    KeyConflicts,
    /// The inserted rows that may share their key in the index with this number with another row.
    SharedKeys(usize),
    Deleted,
    LastInserted,
    LastDeleted,
    LastReinserted,
    /// The rows of the last iteration of a fixpoint.
    Iteration,
    /// The input rows of the initial state.
    Initial,
}

/// The condition under which a delta rule is evaluated.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Guard {
    Always,
    /// Only in a transition, not for the initial state.
    InSteps,
    /// Only for the initial state, unless it is restored.
    AtStart,
    /// Only if this relation has rows that could be deleted.
    IfAnyIn(RelationId),
    /// Only if the step inserts some row of this relation twice.
    IfInsertedTwice(RelationId),
}

/// A rule in which one literal is replaced by a delta.
#[derive(Clone)]
pub struct DeltaVariant {
    pub target: Target,
    pub source: DeltaSource,
    pub pattern: Vec<Term>,
    /// The literals that the delta row does not already satisfy.
    pub body: Vec<Literal>,
    /// The subquery whose relation is the delta, if evaluating one group can be expensive. Delta
    /// rows are then deduplicated by group.
    pub group: Option<Literal>,
    /// Whether the delta row satisfies a positive atom, which is then not in `body`.
    pub replaces_atom: bool,
    /// The relations of which it joins only the unchanged rows.
    pub covered: Vec<RelationId>,
    pub threshold: Option<Threshold>,
    /// The recursive atoms, if a match counts only when their ranks do not exceed that of the head.
    pub ranked_premises: Vec<Atom>,
    /// False if a variant for new matches has already visited every binding that this one visits.
    pub raises_errors: bool,
}

impl DeltaVariant {
    pub fn new(
        target: Target,
        source: DeltaSource,
        pattern: Vec<Term>,
        body: Vec<Literal>,
    ) -> Self {
        DeltaVariant {
            target,
            source,
            pattern,
            body,
            group: None,
            replaces_atom: false,
            covered: Vec::new(),
            threshold: None,
            ranked_premises: Vec::new(),
            raises_errors: true,
        }
    }

    pub fn ignoring_errors(self) -> Self {
        DeltaVariant { raises_errors: false, ..self }
    }
}
