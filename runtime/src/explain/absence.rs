//! Why-not provenance for facts: follows the failure of each rule down to a missing or a blocking fact.

use std::collections::VecDeque;

use occurs_terms::Term;
use rustc_hash::FxHashSet;

use super::builder::{ProofBuilder, Target};
use super::step_view::StepView;
use super::temporal::{describe_ending, find_window, format_condition};
use super::{Claim, Reason};
use crate::model::{Kind, RuleSource, Schema, Step};
use crate::program::diagnosis::{Diagnosis, Failure, Goal, RuleFailure};
use crate::program::provenance::{ErasableRecord, RelationIndex};
use crate::program::{Provenance, RuleSet};
use crate::storage::Version;

/// The number of missing patterns whose rules one explanation shows.
const MAX_EXPANDED_GOALS: usize = 200;

/// A missing pattern, with the node that receives the failures of its rules.
struct Task {
    target: Target,
    goal: Goal,
    /// The name of the nearest public relation, for a row of a hidden one.
    name: &'static str,
}

impl<R: RuleSet> ProofBuilder<R> {
    /// Adds below `target` why no row matches `goal` in the current state, which is the `version` of `view`.
    /// Patterns are expanded breadth first, each once.
    pub(super) fn explain_absence(
        &mut self,
        target: Target,
        goal: Goal,
        version: Version,
        view: &StepView<R>,
    ) {
        let name = find_schema::<R>(goal.relation).map_or("", |schema| schema.name);
        let (mut tasks, mut visited) =
            (VecDeque::from([Task { target, goal, name }]), FxHashSet::default());
        while let Some(task) = tasks.pop_front().filter(|_| visited.len() < MAX_EXPANDED_GOALS) {
            if visited.insert((task.goal.relation, task.goal.list_terms())) {
                let mut diagnosis = Diagnosis::new(&task.goal);
                view.get_state().diagnose(&task.goal, &mut diagnosis);
                // The branches of an `or` are separate rules, which may fail alike.
                let mut reported = Vec::new();
                for RuleFailure { rule, mut failures } in diagnosis.rules {
                    failures.retain(|failure| !reported.contains(&(rule, failure.clone())));
                    let Some(first) = failures.first() else { continue };
                    let target = self.add_rule(&task, rule, first, view.get_state_step(version));
                    for failure in failures {
                        reported.push((rule, failure.clone()));
                        tasks.extend(self.add_failure(target, task.name, failure, version, view));
                    }
                }
            }
        }
    }

    /// Adds the node that says how `rule` fails, if there is a rule, and returns the target for its premises.
    fn add_rule(
        &mut self,
        task: &Task,
        rule: Option<&'static RuleSource>,
        failure: &Failure,
        step: Step,
    ) -> Target {
        let Some(rule) = rule else { return task.target };
        let (RuleSource { file, line, .. }, cause) = (rule, describe_failure(failure, task.name));
        let claim = Claim::Failure(format!("the rule at {file}:{line} {cause}"));
        let target = self.add_node(task.target, claim, step);
        self.get_node(target).reason = Reason::Rule { rule, sentence: None, bindings: Vec::new() };
        target
    }

    fn add_failure(
        &mut self,
        mut target: Target,
        parent_name: &'static str,
        failure: Failure,
        version: Version,
        view: &StepView<R>,
    ) -> Option<Task> {
        let step = view.get_state_step(version);
        match failure {
            Failure::Missing(goal) if let Some(window) = find_window::<R>(goal.relation) => {
                self.add_node(target, Claim::Absence(format_condition(window, &goal)), step);
                self.add_ending(target, &goal, step, view);
            }
            Failure::Missing(goal) => {
                let name = find_schema::<R>(goal.relation).map(|schema| schema.name);
                if let Some(name) = name {
                    target = self.add_node(
                        target,
                        Claim::Absence(format_pattern(name, &goal.list_terms())),
                        step,
                    );
                }
                return Some(Task { target, goal, name: name.unwrap_or(parent_name) });
            }
            Failure::Blocked(row) => self.add_row(target, &row, version, view),
            Failure::Test(_) | Failure::OtherRow(_) | Failure::Derived => {}
        }
        None
    }
}

fn describe_failure(failure: &Failure, name: &str) -> String {
    match failure {
        Failure::Missing(_) => "lacks a row".to_owned(),
        Failure::Blocked(_) => "is blocked by a `not`".to_owned(),
        Failure::Test(text) => format!("needs `{text}`"),
        Failure::OtherRow(values) => {
            format!("gives only other rows, such as {:#}", Term::apply(name, values.clone()))
        }
        Failure::Derived => "derives it, but its key has a better value".to_owned(),
    }
}

fn find_schema<R: RuleSet>(relation: RelationIndex) -> Option<&'static Schema> {
    R::Fact::RELATIONS.iter().find(|(other, _)| *other == relation).map(|(_, schema)| *schema)
}

/// `member(ann, _)`
pub(super) fn format_pattern(name: &str, columns: &[Option<Term>]) -> String {
    let columns = Vec::from_iter(
        columns
            .iter()
            .map(|column| column.as_ref().map_or("_".to_owned(), |term| format!("{term:#}"))),
    );
    if columns.is_empty() { name.to_owned() } else { format!("{name}({})", columns.join(", ")) }
}

impl<R: RuleSet> ProofBuilder<R> {
    fn add_ending(&mut self, target: Target, goal: &Goal, step: Step, view: &StepView<R>) {
        if let Some(text) = describe_ending::<R>(view.get_state(), goal, step) {
            self.add_node(target, Claim::Temporal(text), step);
        }
    }

    /// Adds below `target` the rows that show why the precondition `goal` fails in the pre-state of `view`.
    pub(super) fn explain_precondition(&mut self, target: Target, goal: &Goal, view: &StepView<R>) {
        if find_window::<R>(goal.relation).is_some() {
            return self.add_ending(target, goal, view.step(), view);
        }
        let (columns, schema) = (goal.list_terms(), find_schema::<R>(goal.relation));
        let nearest = view.find_nearest_row(goal.relation, &columns);
        if let Some((fact, is_match)) = nearest {
            let node = self.add_node(target, Claim::Nearest(fact), view.step());
            if is_match && schema.is_some_and(is_view) {
                return self.add_task(view.get_state_step(Version::Pre), node, fact.erase());
            }
        }
        // Only the current state can be searched.
        match schema {
            _ if !view.is_next_step() => {}
            None => self.explain_absence(target, goal.clone(), Version::Pre, view),
            Some(schema) if is_view(schema) => {
                let node = self.add_node(
                    target,
                    Claim::Absence(format_pattern(schema.name, &columns)),
                    view.step() - 1,
                );
                self.explain_absence(node, goal.clone(), Version::Pre, view);
            }
            Some(_) => {}
        }
    }
}

fn is_view(schema: &Schema) -> bool {
    schema.kind == Kind::View
}
