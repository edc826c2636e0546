//! Backward proof construction: expands each row into the premises of one of its derivations.
//!
//! Invariant: a premise never belongs to a later step than its conclusion. So steps are visited
//! from the latest to the earliest, and each is reconstructed once.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::proof::Prover;
use super::step_view::{MAX_AGGREGATE_ROWS, StepView};
use super::temporal::{describe_row, find_window, get_chronological_key};
use super::{Binding, Claim, Explanation, Node, Reason};
use crate::model::{Error, Kind, Record, Step};
use crate::program::diagnosis::Goal;
use crate::program::provenance::{
    AnyRow, Derivation, ErasableRecord, Premise, RowKind, VariableValue,
};
use crate::program::reflection::list_columns;
use crate::program::{Event, Provenance, RuleSet, Storage};
use crate::storage::Version;
use crate::world::World;

pub(super) struct ExplanationRequest<R: RuleSet> {
    pub(super) step: Step,
    pub(super) claim: Claim<R>,
    pub(super) row: AnyRow,
}

impl<R: RuleSet> ExplanationRequest<R> {
    pub(super) fn for_violation(step: Step, violation: R::Violation) -> Self {
        ExplanationRequest { step, claim: Claim::Violation(violation), row: violation.erase() }
    }
}

/// The node that receives premises.
#[derive(Clone, Copy)]
pub(super) struct Target {
    explanation: usize,
    node: usize,
    /// Whether it is below the derivation of a fluent, whose premises are not followed to earlier steps.
    is_leaf_step: bool,
}

/// A row whose premises have not been added to their node.
struct Task {
    target: Target,
    row: AnyRow,
}

/// Identifies the node of one explanation for one row at one step.
#[derive(PartialEq, Eq, Hash)]
struct NodeKey {
    explanation: usize,
    row: AnyRow,
    step: Step,
}

pub(super) struct ProofBuilder<R: RuleSet> {
    explanations: Vec<Explanation<R>>,
    tasks: BTreeMap<Step, Vec<Task>>,
    node_indices: FxHashMap<NodeKey, usize>,
}

/// Explains why `fact` does not hold now.
pub(super) fn explain_missing_fact<R: RuleSet>(
    world: &World<R>,
    fact: R::Fact,
) -> Result<Explanation<R>, Error> {
    let (mut builder, step) = (ProofBuilder::new(), world.now());
    let (target, events) =
        (builder.add_root(Claim::Absence(fact.to_string()), step), world.find_events(step)?);
    let (goal, view) = (
        Goal::from_values(fact.erase().relation, list_columns(&fact)),
        StepView::new(world, step, &events)?,
    );
    builder.explain_absence(target, goal, Version::Post, &view);
    Ok(builder.finish(world, &[])?.remove(0))
}

/// Explains `requests`. One for the step after the last is about a step with `next_events`.
pub(super) fn build_explanations<R: RuleSet>(
    world: &World<R>,
    requests: Vec<ExplanationRequest<R>>,
    next_events: &[Event<R>],
) -> Result<Vec<Explanation<R>>, Error> {
    let mut builder = ProofBuilder::new();
    for ExplanationRequest { step, claim, row } in requests {
        let target = builder.add_root(claim, step);
        if R::State::IS_TEMPORAL {
            builder.add_node(
                target,
                Claim::Temporal(format!(
                    "at step {step}, timestamp {}",
                    world.find_timestamp(step)
                )),
                step,
            );
        }
        let is_input = matches!(&builder.get_node(target).claim, Claim::Fact(fact) if fact.schema().kind != Kind::View);
        if world.has_history() || !is_input {
            builder.add_task(step, target, row);
        }
    }
    builder.finish(world, next_events)
}

impl<R: RuleSet> ProofBuilder<R> {
    fn new() -> Self {
        let (explanations, tasks, node_indices) = Default::default();
        ProofBuilder { explanations, tasks, node_indices }
    }

    fn add_root(&mut self, claim: Claim<R>, step: Step) -> Target {
        self.explanations.push(Explanation { nodes: vec![Node::new(claim, step)] });
        Target { explanation: self.explanations.len() - 1, node: 0, is_leaf_step: false }
    }

    pub(super) fn add_task(&mut self, step: Step, target: Target, row: AnyRow) {
        self.tasks.entry(step).or_default().push(Task { target, row });
    }

    pub(super) fn get_node(&mut self, target: Target) -> &mut Node<R> {
        &mut self.explanations[target.explanation].nodes[target.node]
    }

    fn finish(
        mut self,
        world: &World<R>,
        next_events: &[Event<R>],
    ) -> Result<Vec<Explanation<R>>, Error> {
        while let Some((step, tasks)) = self.tasks.pop_last() {
            let events = if step > world.now() { next_events } else { world.find_events(step)? };
            self.run_tasks(tasks, &StepView::new(world, step, &events)?)?;
        }
        Ok(self.explanations)
    }

    /// Runs `tasks`, and those that they add for the same step.
    fn run_tasks(&mut self, mut tasks: Vec<Task>, view: &StepView<R>) -> Result<(), Error> {
        let mut prover = Prover::new(view);
        while !tasks.is_empty() {
            let rows: Vec<_> = tasks.iter().map(|task| task.row.clone()).collect();
            prover.prove_rows(&rows);
            for task in &tasks {
                self.run_task(task, prover.get_derivation(&task.row), view)?;
            }
            tasks = self.tasks.remove(&view.step()).unwrap_or_default();
        }
        Ok(())
    }

    fn run_task(
        &mut self,
        task: &Task,
        derivation: Option<&Derivation>,
        view: &StepView<R>,
    ) -> Result<(), Error> {
        let node = self.get_node(task.target);
        match (&node.claim, R::State::classify_row(&task.row), derivation) {
            (_, RowKind::Fact(fact), _) if view.is_added_by_host(fact) => {
                node.reason = Reason::Host
            }
            (.., Some(derivation)) => {
                if node.reason == Reason::Unstated
                    && !matches!(node.claim, Claim::Aggregate(_) | Claim::Temporal(_))
                {
                    node.reason = build_reason(derivation);
                }
                derivation
                    .premises
                    .iter()
                    .for_each(|premise| self.add_premise(task.target, premise, view));
            }
            // A lattice's value may rest on a superseded one.
            (_, RowKind::Fact(fact), None) if fact.schema().kind == Kind::View => {}
            (_, RowKind::Fact(_), None) => node.reason = Reason::Start,
            (Claim::Violation(violation), ..) if node.reason == Reason::Unstated => {
                return Err(Error::DidNotHold { claim: violation.to_string(), step: view.step() });
            }
            _ => {}
        }
        Ok(())
    }

    fn add_premise(&mut self, target: Target, premise: &Premise, view: &StepView<R>) {
        match premise {
            Premise::Row { row, version, .. } => self.add_row(target, row, *version, view),
            // A hidden stage of a temporal condition has no text.
            Premise::Absent(text) if text.is_empty() => {}
            Premise::Absent(text) => {
                _ = self.add_node(target, Claim::Absence(text.clone()), view.step())
            }
            Premise::Aggregate { text, rows, version, .. } => {
                let node = self.add_node(target, Claim::Aggregate(text.clone()), view.step());
                let mut rows = Vec::from_iter(rows);
                rows.sort_by_cached_key(|row| get_chronological_key::<R>(view.get_state(), row));
                for row in rows.into_iter().take(MAX_AGGREGATE_ROWS) {
                    self.add_row(node, row, *version, view);
                }
            }
            Premise::Missing(goal) => self.explain_precondition(target, goal, view),
        }
    }

    pub(super) fn add_row(
        &mut self,
        mut target: Target,
        row: &AnyRow,
        version: Version,
        view: &StepView<R>,
    ) {
        if let Some(text) = describe_row::<R>(view.get_state(), row) {
            let step = view.get_state_step(version);
            let node = self.add_node(target, Claim::Temporal(text), step);
            let is_view = find_window::<R>(row.relation).is_some_and(|window| !window.is_fluent);
            if is_view && view.can_derive(row, step) {
                self.add_task(step, node, row.clone());
            }
            return;
        }
        let (claim, step) = match R::State::classify_row(row) {
            RowKind::Fact(fact) => {
                (Some(Claim::Fact(fact)), view.find_deriving_step(fact, version))
            }
            RowKind::Action(action) => {
                (Some(Claim::Action(view.find_event(action), None)), view.step())
            }
            RowKind::Hidden => (None, view.get_state_step(version)),
        };
        let is_fluent =
            matches!(&claim, Some(Claim::Fact(fact)) if fact.schema().kind == Kind::Fluent);
        if let Some(claim) = claim {
            let key = NodeKey { explanation: target.explanation, row: row.clone(), step };
            if let Some(existing) = self.node_indices.get(&key) {
                let existing = *existing;
                return self.get_node(target).link_premise(existing);
            }
            target = self.add_node(target, claim, step);
            self.node_indices.insert(key, target.node);
        }
        if (step == view.step() || !target.is_leaf_step) && view.can_derive(row, step) {
            target.is_leaf_step |= is_fluent;
            self.add_task(step, target, row.clone());
        }
    }

    /// Adds a premise to `target`, and returns it.
    pub(super) fn add_node(&mut self, target: Target, claim: Claim<R>, step: Step) -> Target {
        let nodes = &mut self.explanations[target.explanation].nodes;
        let index = nodes.len();
        nodes.push(Node::new(claim, step));
        nodes[target.node].link_premise(index);
        Target { node: index, ..target }
    }
}

fn build_reason(derivation: &Derivation) -> Reason {
    let to_binding =
        |binding: &VariableValue| Binding { name: binding.name, value: binding.value.clone() };
    let bindings = derivation.list_named_bindings().map(to_binding).collect();
    Reason::Rule { rule: derivation.rule, sentence: derivation.message.clone(), bindings }
}

impl<R: RuleSet> Node<R> {
    fn new(claim: Claim<R>, step: Step) -> Self {
        Node { claim, step, reason: Reason::Unstated, premises: Vec::new() }
    }

    fn link_premise(&mut self, premise: usize) {
        if !self.premises.contains(&premise) {
            self.premises.push(premise);
        }
    }
}
