//! One step of a world as proof construction sees it: its events, and the derivations of its rows.

use std::cell::{Cell, OnceCell};
use std::collections::BinaryHeap;

use occurs_terms::Term;
use rustc_hash::FxHashMap;

use super::proof::ProofContext;
use super::temporal::find_window;
use crate::model::{Error, Kind, Record, Step};
use crate::program::provenance::{AnyRow, Derivation, ErasableRecord, RelationIndex, RowKind};
use crate::program::query::{
    OperatorInput, PreState, Queries, QueryContext, ReconstructedStep, StepInputs,
};
use crate::program::recorder::{MatchFilter, Recorder, VisitRows};
use crate::program::{Context, EvaluationMode, Event, Provenance, RuleSet};
use crate::storage::Version;
use crate::world::World;

/// The number of rows of an aggregate that an explanation shows.
pub(super) const MAX_AGGREGATE_ROWS: usize = 12;

/// After this many scans of the events of a step, an index on them is cheaper.
const MAX_EVENT_SCANS: usize = 16;

pub(super) struct StepView<'w, R: RuleSet> {
    world: &'w World<R>,
    pub(super) context: QueryContext<'w>,
    events: &'w [Event<R>],
    event_scan_count: Cell<usize>,
    event_index: OnceCell<EventIndex<R::Action, R::Fact>>,
}

/// For each key, the position of the first event that has it.
type EventIndex<A, F> = FxHashMap<EventKey<A, F>, usize>;

#[derive(PartialEq, Eq, Hash)]
enum EventKey<A, F> {
    Action(A),
    Add(F),
}

impl<'w, R: RuleSet> StepView<'w, R> {
    /// `step` may be the one after the last, whose post-state is unknown.
    pub(super) fn new(
        world: &'w World<R>,
        step: Step,
        events: &'w &'w [Event<R>],
    ) -> Result<Self, Error> {
        let is_start = step == world.start();
        let pre_state = if is_start {
            PreState::Empty
        } else if step == world.now() && !world.has_history() {
            PreState::Previous
        } else {
            PreState::Committed(world.find_commit_index(step - 1)?)
        };
        let reconstructed = ReconstructedStep {
            pre_state,
            post_state: (step <= world.now()).then(|| world.find_commit_index(step)).transpose()?,
            inputs: events,
            queries: &world.state,
        };
        let mode = if is_start { EvaluationMode::Start } else { EvaluationMode::LaterStep };
        let mut context = Context::new(mode, step);
        context.timestamps = [step.saturating_sub(1), step].map(|step| world.find_timestamp(step));
        let context = QueryContext::new(context, Some(reconstructed));
        let (event_scan_count, event_index) = Default::default();
        Ok(StepView { world, context, events, event_scan_count, event_index })
    }

    pub(super) fn step(&self) -> Step {
        self.context.step()
    }

    pub(super) fn is_next_step(&self) -> bool {
        self.step() > self.world.now()
    }

    pub(super) fn get_state(&self) -> &R::State {
        &self.world.state
    }

    /// Whether the derivation of `row`, which holds after `step`, can be reconstructed.
    pub(super) fn can_derive(&self, row: &AnyRow, step: Step) -> bool {
        let is_input = || matches!(R::State::classify_row(row), RowKind::Fact(fact) if fact.schema().kind != Kind::View);
        self.world.has_history() || (step >= self.world.now() && !is_input())
    }

    pub(super) fn is_added_by_host(&self, fact: R::Fact) -> bool {
        fact.schema().kind == Kind::Fluent && self.find_position(EventKey::Add(fact)).is_some()
    }

    /// Returns the first event that applies `action`.
    pub(super) fn find_event(&self, action: R::Action) -> Event<R> {
        self.find_position(EventKey::Action(action))
            .map_or(Event::Action(action), |position| self.events[position])
    }

    fn find_position(&self, key: EventKey<R::Action, R::Fact>) -> Option<usize> {
        let mut keys = self.events.iter().enumerate().filter_map(|(position, event)| match event {
            Event::Add(fact) => Some((EventKey::Add(*fact), position)),
            _ => Some((EventKey::Action(event.action()?), position)),
        });
        if self.event_scan_count.get() < MAX_EVENT_SCANS {
            self.event_scan_count.update(|count| count + 1);
            return keys.find_map(|(other, position)| (other == key).then_some(position));
        }
        self.event_index.get_or_init(|| keys.rev().collect()).get(&key).copied()
    }

    /// The step after which the state `version` holds.
    pub(super) fn get_state_step(&self, version: Version) -> Step {
        self.step() - Step::from(version == Version::Pre)
    }

    /// The step that derived `fact`, which holds in the state `version`.
    pub(super) fn find_deriving_step(&self, fact: R::Fact, version: Version) -> Step {
        let step = self.get_state_step(version);
        match fact.schema().kind {
            Kind::View => step,
            Kind::Fact => self.world.start(),
            _ => self.world.held_since(fact, step).ok().flatten().unwrap_or(step),
        }
    }

    /// Returns the row of `relation` that equals the most `columns`. Ties favor a match in an
    /// earlier column, because key columns come first. The flag is whether it equals all.
    pub(super) fn find_nearest_row(
        &self,
        relation: RelationIndex,
        columns: &[Option<Term>],
    ) -> Option<(R::Fact, bool)> {
        let mut nearest = None;
        self.world.state.visit_facts(relation, &self.context, &mut |fact| {
            let candidate = (measure_distance(columns, &fact.values()), fact);
            if nearest.as_ref().is_none_or(|nearest| candidate < *nearest) {
                nearest = Some(candidate);
            }
        });
        nearest.map(|((distance, _), fact)| (fact, distance == 0))
    }
}

/// The number of mismatched columns, and for each column whether it is one.
fn measure_distance(expected: &[Option<Term>], actual: &[Term]) -> (usize, Vec<bool>) {
    let is_mismatch = |(expected, actual): (&Option<Term>, _)| {
        expected.as_ref().is_some_and(|expected| expected != actual)
    };
    let mismatches: Vec<_> = expected.iter().zip(actual).map(is_mismatch).collect();
    (mismatches.iter().filter(|is_mismatch| **is_mismatch).count(), mismatches)
}

/// Returns the least facts of an aggregate, all rows of a window, or the first of another hidden relation.
fn select_aggregate_rows<R: RuleSet>(
    relation: RelationIndex,
    visit_rows: VisitRows<'_>,
) -> Vec<AnyRow> {
    let (mut least_facts, mut rows) = (BinaryHeap::new(), Vec::new());
    let max_hidden_rows = find_window::<R>(relation).map_or(MAX_AGGREGATE_ROWS, |_| usize::MAX);
    visit_rows(&mut |row| match R::Fact::restore(relation, row) {
        Some(fact) if least_facts.len() < MAX_AGGREGATE_ROWS => least_facts.push(fact),
        Some(fact) => {
            if let Some(mut greatest) = least_facts.peek_mut().filter(|greatest| fact < **greatest)
            {
                *greatest = fact;
            }
        }
        None if rows.len() < max_hidden_rows => rows.push(AnyRow::new(relation, row)),
        None => {}
    });
    rows.extend(least_facts.into_sorted_vec().into_iter().map(R::Fact::erase));
    rows
}

impl<R: RuleSet> StepInputs for &[Event<R>] {
    fn visit_inputs(&self, visit: &mut dyn FnMut(OperatorInput)) {
        for event in *self {
            let Some(action) = event.action() else { continue };
            let firing =
                if let Event::Firing(firing) = event { Some(firing.erase()) } else { None };
            visit(OperatorInput { parameters: action.erase(), firing });
        }
    }
}

impl<R: RuleSet> ProofContext for StepView<'_, R> {
    fn find_derivations(&self, row: &AnyRow, filter: &mut MatchFilter) -> Vec<Derivation> {
        Recorder::collect_derivations(filter, Some(select_aggregate_rows::<R>), &|recorder| {
            self.world.state.find_derivations(row, &self.context, recorder);
        })
    }

    fn is_axiom(&self, row: &AnyRow) -> bool {
        let RowKind::Fact(fact) = R::State::classify_row(row) else {
            return find_window::<R>(row.relation).is_some();
        };
        self.find_deriving_step(fact, Version::Post) < self.step()
            || self.is_added_by_host(fact)
            || !self.can_derive(row, self.step())
    }
}
