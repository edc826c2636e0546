//! Builds the delta variants of a rule, for semi-naive evaluation and delete-and-rederive (DRed).
//!
//! Semi-naive evaluation: a new match has at least one literal that has just become true, so one
//! variant for each literal, driven by that literal's delta, finds all new matches. In a recursive
//! stratum, the delta is the rows of the last iteration.
//!
//! Delete-and-rederive: each row with a derivation in the pre-state that a delta invalidates is
//! overdeleted, transitively, and rederived if it has a derivation from the remaining rows. No row
//! survives by a cyclic derivation alone, which a check of each row by itself would allow. Overdeletion
//! stops at a row that has *support*: a derivation from unchanged rows that were derived before it.

use itertools::Itertools;

use super::delta::{DeltaRows, DeltaSource, DeltaVariant, EvaluationMode, Guard};
use super::literal_delta::{
    build_delta_source, build_delta_variant, build_full_variant, list_enabling_deltas,
    select_by_polarity,
};
use super::symmetry::is_symmetric_to_earlier;
use super::{Pass, Target};
use crate::analysis::stratify::Stratum;
use crate::ir::{
    Atom, HeadKind, Literal, Program, RelationId, Rule, StateVersion, TemporalKind, Term,
};

pub struct DeltaRuleBuilder<'p> {
    pub program: &'p Program,
    pub stratum: &'p Stratum,
    pub rule: &'p Rule,
}

impl DeltaRuleBuilder<'_> {
    pub(super) fn build_variants(&self) -> Vec<(Pass, DeltaVariant)> {
        let (rule, temporal_kind) =
            (self.rule, self.program[self.rule.head.relation].temporal_kind);
        let follows_overdeletion = self.stratum.is_recursive && rule.head_kind != HeadKind::Delete;
        let pass = if follows_overdeletion { Pass::Rederive } else { Pass::PropagateDeltas };
        let is_state_triggered = self.program.is_persistent(rule.head.relation)
            && rule.head_kind != HeadKind::Start
            && !self.program.is_event_triggered(&rule.body);
        if let Some(index) = self.program.find_initial_fluent_literal(rule) {
            let rows = vec![DeltaRows::Initial];
            return vec![(
                pass,
                build_delta_variant(&rule.body, index, rows, Guard::AtStart, Target::Insert),
            )];
        }
        let deleted_row_index =
            self.find_deleted_row().filter(|_| is_state_triggered && !self.is_goal());
        let insertions = match temporal_kind {
            _ if let Some(index) = deleted_row_index => {
                vec![self.build_insertion_variant(index, vec![DeltaRows::Deleted])]
            }
            _ if rule.head_kind == HeadKind::Start => {
                self.build_base_variant(EvaluationMode::StartEffects)
            }
            TemporalKind::Rigid => self.build_base_variant(EvaluationMode::Start),
            TemporalKind::Start => self.build_base_variant(EvaluationMode::StartChecks),
            TemporalKind::End if !is_state_triggered => {
                self.build_base_variant(EvaluationMode::Full)
            }
            _ if is_state_triggered => self.build_state_triggered_variants(),
            _ => self.build_event_variant(),
        };
        let mut variants: Vec<_> = insertions.into_iter().map(|variant| (pass, variant)).collect();
        let recursive = self.list_delta_indices().filter(|index| self.is_recursive(*index));
        variants.extend(recursive.map(|index| {
            (Pass::InsertRecursive, self.build_insertion_variant(index, vec![DeltaRows::Iteration]))
        }));
        if is_state_triggered && rule.head_kind != HeadKind::Delete && deleted_row_index.is_none() {
            variants.push((Pass::Rederive, self.build_rederivation_variant()));
        }
        if is_state_triggered
            && temporal_kind.is_of_one_state()
            && rule.head_kind == HeadKind::Derive
        {
            variants
                .extend(self.has_ranks().then(|| (Pass::Support, self.build_support_variant())));
            variants.extend(
                self.list_delta_indices().filter_map(|index| self.build_deletion_variant(index)),
            );
        }
        variants
    }

    /// Returns the index of `prev f(x)` if the body also has `not f(x)`. Every match then has a row that the
    /// step deletes, so that delta suffices.
    fn find_deleted_row(&self) -> Option<usize> {
        self.rule.body.iter().position(|literal| {
            literal.as_atom().is_some_and(|atom| {
                let negation = Literal::negate_atom(Atom {
                    state_version: StateVersion::Post,
                    ..atom.clone()
                });
                atom.state_version == StateVersion::Pre && self.rule.body.contains(&negation)
            })
        })
    }

    fn list_delta_indices(&self) -> impl Iterator<Item = usize> {
        (0..self.rule.body.len()).filter(|index| !is_symmetric_to_earlier(self.rule, *index))
    }

    fn is_recursive(&self, index: usize) -> bool {
        self.rule.body[index].as_atom().is_some_and(|atom| {
            atom.state_version == StateVersion::Post
                && self.stratum.relations.contains(&atom.relation)
        })
    }

    /// The rows of a lattice are replaced during its fixpoint, so they have no order of derivation.
    fn has_ranks(&self) -> bool {
        self.stratum.is_recursive && self.program[self.rule.head.relation].lattice.is_none()
    }

    fn is_goal(&self) -> bool {
        self.program[self.rule.head.relation].temporal_kind == TemporalKind::End
    }

    fn get_target(&self) -> Target {
        if self.rule.head_kind == HeadKind::Delete { Target::Delete } else { Target::Insert }
    }

    fn get_guard(&self) -> Guard {
        match self.rule.head_kind {
            HeadKind::Start => Guard::AtStart,
            _ if self.program.is_step_rule(self.rule) || self.is_goal() => Guard::InSteps,
            _ => Guard::Always,
        }
    }

    fn build_insertion_variant(&self, index: usize, rows: Vec<DeltaRows>) -> DeltaVariant {
        build_delta_variant(&self.rule.body, index, rows, self.get_guard(), self.get_target())
    }

    /// Returns the non-incremental variant. A recursive rule has none, since its stratum starts
    /// empty.
    fn build_base_variant(&self, mode: EvaluationMode) -> Vec<DeltaVariant> {
        let is_base = !self.list_delta_indices().any(|index| self.is_recursive(index));
        is_base
            .then(|| build_full_variant(self.rule, mode, self.get_target()))
            .into_iter()
            .collect()
    }

    /// Every match of an event-triggered rule has a row of each event, so one event's delta
    /// suffices.
    fn build_event_variant(&self) -> Vec<DeltaVariant> {
        let is_event =
            |index: &usize| self.program.is_event_triggered(&self.rule.body[*index..=*index]);
        let index =
            self.list_delta_indices().filter(is_event).find(|index| !self.is_recursive(*index));
        let updated_fluent = self.program[self.rule.head.relation].updated_fluent;
        let guard = updated_fluent.map_or(Guard::Always, Guard::IfInsertedTwice);
        let variant = |index| {
            build_delta_variant(
                &self.rule.body,
                index,
                vec![DeltaRows::Inserted],
                guard,
                self.get_target(),
            )
        };
        index.map(variant).into_iter().collect()
    }

    fn build_state_triggered_variants(&self) -> Vec<DeltaVariant> {
        let mut insertions = Vec::new();
        for index in self.list_delta_indices().filter(|index| !self.is_recursive(*index)) {
            let rows = list_enabling_deltas(self.program, &self.rule.body[index]);
            let reads_last_step =
                !rows.contains(&DeltaRows::Inserted) && !rows.contains(&DeltaRows::Deleted);
            // The inserted rows of these relations drive another variant.
            let covered =
                if reads_last_step { self.list_post_state_relations() } else { Vec::new() };
            insertions.extend(
                (!rows.is_empty())
                    .then(|| DeltaVariant { covered, ..self.build_insertion_variant(index, rows) }),
            );
        }
        // A row that was deleted and reinserted in the last step still matches, and is deleted
        // again.
        let deleted_atom =
            Literal::Atom(Atom { state_version: StateVersion::Pre, ..self.rule.head.clone() });
        let deleted_index = self.rule.body.iter().position(|literal| *literal == deleted_atom);
        let deleted_index = deleted_index.filter(|_| self.rule.head_kind == HeadKind::Delete);
        insertions.extend(
            deleted_index
                .map(|index| self.build_insertion_variant(index, vec![DeltaRows::LastReinserted])),
        );

        if self.is_goal() {
            insertions.extend(self.build_base_variant(EvaluationMode::Full));
            return insertions;
        }
        // The whole initial state is a delta: `Inserted` at step 0, and `LastInserted` at step 1. A
        // rule that reads no such delta needs one full evaluation.
        let (mode, state_version) = match self.get_guard() {
            Guard::InSteps => (EvaluationMode::FirstStep, StateVersion::Pre),
            _ => (EvaluationMode::Start, StateVersion::Post),
        };
        let mut atoms = self.rule.body.iter().filter_map(Literal::as_atom);
        if !atoms.any(|atom| {
            atom.state_version == state_version
                && self.program[atom.relation].temporal_kind == TemporalKind::State
        }) {
            insertions.push(build_full_variant(self.rule, mode, self.get_target()));
        }
        insertions
    }

    /// Returns the state relations of earlier strata that the rule joins in the post-state.
    fn list_post_state_relations(&self) -> Vec<RelationId> {
        let atoms = self.rule.body.iter().filter_map(Literal::as_atom);
        let relations =
            atoms.filter(|atom| atom.state_version == StateVersion::Post).map(|atom| atom.relation);
        relations
            .filter(|id| {
                self.program[*id].temporal_kind == TemporalKind::State
                    && !self.stratum.relations.contains(id)
            })
            .collect()
    }

    fn build_rederivation_variant(&self) -> DeltaVariant {
        let head = &self.rule.head;
        let source = build_delta_source(head.relation, vec![DeltaRows::Deleted], Guard::Always);
        // Any value can replace the deleted one of a lattice.
        let mut pattern = head.arguments.clone();
        if self.program[head.relation].lattice.is_some() {
            pattern[head.arguments.len() - 1] = Term::Wildcard;
        }
        DeltaVariant::new(Target::Insert, source, pattern, self.list_literals_for_known_head())
            .ignoring_errors()
    }

    /// A recursive relation is usually the larger, so its atoms lose the ties of the join order.
    fn list_literals_for_known_head(&self) -> Vec<Literal> {
        let indices = (0..self.rule.body.len()).sorted_by_key(|index| self.is_recursive(*index));
        indices.map(|index| self.rule.body[index].clone()).collect()
    }

    /// The derivation must hold in both states, as only the end of one in the pre-state is detected.
    fn build_support_variant(&self) -> DeltaVariant {
        let mut body = self.list_literals_for_known_head();
        let mut subqueries =
            body.iter().filter(|literal| literal.as_subquery().is_some()).cloned().collect_vec();
        self.program.read_pre_state(&mut subqueries);
        subqueries.retain(|literal| !body.contains(literal));
        body.extend(subqueries);
        let relations = self.rule.atoms().map(|atom| atom.relation);
        let pattern = self.rule.head.arguments.clone();
        DeltaVariant {
            covered: relations
                .filter(|id| self.program[*id].temporal_kind == TemporalKind::State)
                .collect(),
            ranked_premises: self.list_recursive_atoms(),
            ..DeltaVariant::new(Target::Delete, DeltaSource::Candidates, pattern, body)
                .ignoring_errors()
        }
    }

    fn list_recursive_atoms(&self) -> Vec<Atom> {
        let indices =
            (0..self.rule.body.len()).filter(|index| self.has_ranks() && self.is_recursive(*index));
        indices.filter_map(|index| self.rule.body[index].as_atom().cloned()).collect()
    }

    /// Returns the variant for the pre-state matches that a delta of the literal at `index` may
    /// end.
    fn build_deletion_variant(&self, index: usize) -> Option<(Pass, DeltaVariant)> {
        let literal = &self.rule.body[index];
        literal
            .atoms()
            .first()
            .filter(|atom| self.program[atom.relation].temporal_kind.is_of_one_state())?;
        let (pass, rows) = match literal {
            _ if self.is_recursive(index) => (Pass::Overdelete, vec![DeltaRows::Iteration]),
            _ => (
                Pass::PropagateDeltas,
                select_by_polarity(literal, DeltaRows::Deleted, DeltaRows::Inserted),
            ),
        };
        let mut body = self.rule.body.clone();
        self.program.read_pre_state(&mut body);
        let guard = Guard::IfAnyIn(self.rule.head.relation);
        let variant =
            build_delta_variant(&body, index, rows, guard, Target::Delete).ignoring_errors();
        Some((pass, DeltaVariant { ranked_premises: self.list_recursive_atoms(), ..variant }))
    }
}
