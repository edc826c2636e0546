//! The step that a provenance query reads: the open one, or one that is reconstructed.
//!
//! For a reconstructed step, the persistent relations are read through their change logs. The
//! transient ones are not logged, so their rows are derived from the step's events on demand.

mod operator_matches;
mod row_store;
mod transient;
mod transient_reader;

use std::cell::Cell;
use std::ops::Deref;

use self::transient::TransientRelations;
use super::provenance::AnyRow;
use super::recorder::Recorder;
use super::{Context, EvaluationMode};
use crate::storage::{
    CommitIndex, LastDeltaLogs, Layout, PastSnapshot, Table, TableState, Version,
};

/// The generated provenance queries of a rule set.
pub trait Queries {
    /// Reports the derivations of `row` to `recorder`.
    fn find_derivations(&self, row: &AnyRow, context: &QueryContext, recorder: &mut Recorder);

    /// Derives the rows of the transient relation of `key` that have that key, and possibly others.
    /// Returns false if the relation has no such query.
    ///
    /// For the input relation of an operator, `key` has parameters, and the query reports their matches.
    fn derive_rows(&self, key: &AnyRow, context: &QueryContext, recorder: &mut Recorder) -> bool;
}

/// An action or a firing.
#[derive(Clone)]
pub(crate) struct OperatorInput {
    /// A row of the operator's input relation.
    pub(crate) parameters: AnyRow,
    /// For a firing, its match.
    pub(crate) firing: Option<AnyRow>,
}

/// A step that is not in the tables.
#[derive(Clone, Copy)]
pub(crate) struct ReconstructedStep<'s> {
    pub(crate) pre_state: PreState,
    /// `None` for a step that has not been evaluated.
    pub(crate) post_state: Option<CommitIndex>,
    pub(crate) inputs: &'s dyn StepInputs,
    pub(crate) queries: &'s dyn Queries,
}

#[derive(Clone, Copy)]
pub(crate) enum PreState {
    /// That of the initial state.
    Empty,
    Committed(CommitIndex),
    /// The state before the last commit, in a world without history.
    Previous,
}

pub(crate) trait StepInputs {
    fn visit_inputs(&self, visit: &mut dyn FnMut(OperatorInput));
}

pub struct QueryContext<'s> {
    context: Context,
    /// `None` for the open step.
    step: Option<ReconstructedStep<'s>>,
    transient: TransientRelations,
    has_read_unknown_state: Cell<bool>,
    last_delta_logs: LastDeltaLogs,
}

impl<'s> QueryContext<'s> {
    #[inline(never)]
    pub fn for_open_step() -> Self {
        QueryContext::new(Context::new(EvaluationMode::LaterStep, 0), None)
    }

    pub(crate) fn new(context: Context, step: Option<ReconstructedStep<'s>>) -> Self {
        let (transient, has_read_unknown_state, last_delta_logs) = Default::default();
        QueryContext { context, step, transient, has_read_unknown_state, last_delta_logs }
    }

    /// Reads a persistent `table`.
    #[inline(never)]
    pub fn read<'t, L: Layout>(
        &'t self,
        table: &'t Table<L>,
        version: Version,
    ) -> PastSnapshot<'t, L> {
        match self.get_table_state(version) {
            Some(state) => table.read_state(state),
            None => table.read_previous_state(&self.last_delta_logs),
        }
    }

    /// Returns `None` for `PreState::Previous`.
    fn get_table_state(&self, version: Version) -> Option<TableState> {
        let Some(step) = self.step else { return Some(TableState::Open(version)) };
        if version == Version::Post && step.post_state.is_none() {
            self.has_read_unknown_state.set(true);
        }
        match (version, step.pre_state) {
            (Version::Pre, PreState::Previous) => None,
            (Version::Pre, PreState::Empty) => Some(TableState::Empty),
            (Version::Pre, PreState::Committed(commit)) => Some(TableState::Committed(commit)),
            _ => Some(step.post_state.map_or(TableState::Empty, TableState::Committed)),
        }
    }

    /// Whether evaluating the step could give other results than the queries so far: one of them
    /// has read a post-state that is unknown, or has had an arithmetic error.
    pub(crate) fn is_inconclusive(&self) -> bool {
        self.has_read_unknown_state.get() || self.context.has_error()
    }
}

impl Deref for QueryContext<'_> {
    type Target = Context;

    #[inline]
    fn deref(&self) -> &Context {
        &self.context
    }
}
