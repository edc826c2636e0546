//! Divides the evaluation of a phase into tasks, which a step runs only if their inputs change.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use itertools::Itertools;

use crate::analysis::stratify::Phase;
use crate::ir::{Program, RelationId, TemporalKind};
use crate::planner::{
    DeltaRows, DeltaRule, DeltaSource, LayerPlan, OperatorQuery, QueryPlan, StratumPlan,
};

/// The time that rustc takes grows faster than the length of a function.
pub const MAX_RULES_PER_PROGRAM: usize = 48;

/// Unrelated work is combined up to the cost of testing this many deltas. Each program that runs reads
/// the clock, so a smaller task would be no faster.
const MAX_TASK_WEIGHT: usize = 16;

/// The weight of testing the buffers of a table, or the inputs of an operator.
const TABLE_WEIGHT: usize = 3;

/// The least weight of the rules that an event drives, as they also request the tasks of their heads.
const EVENT_WEIGHT: usize = 2;

pub type TaskNumber = usize;

pub enum Task<'p> {
    /// Runs delta rules into the write buffers.
    Derive(Vec<&'p DeltaRule>),
    /// Applies the write buffers of these strata, with their further rules.
    Write(Vec<&'p StratumPlan<'p>>),
    CheckPreconditions(Vec<&'p OperatorQuery<'p>>),
}

/// The tasks of a step, in evaluation order, and the tasks that each table's changes request.
#[derive(Default)]
pub struct StepTasks<'p> {
    pub tasks: Vec<Task<'p>>,
    writers: BTreeMap<RelationId, TaskNumber>,
    readers: BTreeMap<RelationId, Vec<TaskNumber>>,
    next_step_readers: BTreeMap<RelationId, Vec<TaskNumber>>,
}

pub fn list_tasks<'p>(program: &Program, plan: &'p QueryPlan, phase: Phase) -> Vec<Task<'p>> {
    let max_weight = if phase == Phase::Step { MAX_TASK_WEIGHT } else { MAX_RULES_PER_PROGRAM };
    let layers = plan.layers.iter().filter(|plan| plan.layer.phase == phase);
    layers.flat_map(|plan| divide_layer(program, plan, max_weight)).collect()
}

fn divide_layer<'p>(
    program: &Program,
    plan: &'p LayerPlan,
    max_weight: usize,
) -> impl Iterator<Item = Task<'p>> + use<'p> {
    let mut by_source = IndexMap::<_, Vec<_>>::new();
    for rule in &plan.propagate_deltas {
        let source = if let DeltaSource::Changes { relation, .. } = rule.source {
            Some(relation)
        } else {
            None
        };
        by_source.entry(source).or_default().push(rule);
    }
    let programs = pack_items(by_source, max_weight, |(source, rules)| {
        let is_event = source.is_some_and(|id| program[id].temporal_kind == TemporalKind::Event);
        rules.len().max(if is_event { EVENT_WEIGHT } else { 0 })
    })
    .into_iter()
    .map(|groups| Task::Derive(groups.into_iter().flat_map(|(_, rules)| rules).collect()));
    let writes = pack_items(&plan.strata, max_weight, |plan| {
        let is_input = program.get_rules(plan.stratum.relations[0]).next().is_none();
        if program[plan.stratum.relations[0]].lattice.is_some() {
            // Its fixpoint has a queue of its own.
            return max_weight + 1;
        }
        if is_input { 1 } else { plan.rederive.len().max(TABLE_WEIGHT) }
    });
    programs.chain(writes.into_iter().map(Task::Write))
}

/// Groups consecutive `items`. A group exceeds `max_weight` only if it has one item.
fn pack_items<T>(
    items: impl IntoIterator<Item = T>,
    max_weight: usize,
    get_weight: impl Fn(&T) -> usize,
) -> Vec<Vec<T>> {
    let (mut groups, mut total_weight) = (Vec::<Vec<T>>::new(), 0);
    for item in items {
        total_weight += get_weight(&item);
        match groups.last_mut() {
            Some(group) if total_weight <= max_weight => group.push(item),
            _ => {
                total_weight = get_weight(&item);
                groups.push(vec![item]);
            }
        }
    }
    groups
}

impl<'p> StepTasks<'p> {
    /// A back end that is not incremental has no tasks.
    pub fn new(program: &Program, plan: &'p QueryPlan) -> Self {
        let mut step = StepTasks::default();
        if program.is_incremental() {
            let checks = pack_items(&plan.operator_queries, MAX_TASK_WEIGHT, |_| TABLE_WEIGHT);
            for task in list_tasks(program, plan, Phase::Step)
                .into_iter()
                .chain(checks.into_iter().map(Task::CheckPreconditions))
            {
                step.add_task(program, task);
            }
        }
        step
    }

    fn add_task(&mut self, program: &Program, task: Task<'p>) {
        let number = self.tasks.len();
        match &task {
            Task::Derive(rules) => {
                rules.iter().for_each(|rule| self.add_reader(number, &rule.source))
            }
            Task::Write(strata) => {
                for id in strata.iter().flat_map(|plan| &plan.stratum.relations) {
                    self.writers.insert(*id, number);
                    // Every step derives the rows of such a relation again.
                    if program[*id].temporal_kind == TemporalKind::Transition {
                        self.next_step_readers.entry(*id).or_default().push(number);
                    }
                }
                strata
                    .iter()
                    .flat_map(|plan| &plan.rederive)
                    .for_each(|rule| self.add_reader(number, &rule.source));
            }
            Task::CheckPreconditions(queries) => {
                for input in queries.iter().flat_map(|query| query.operator.list_inputs()) {
                    self.readers.entry(input).or_default().push(number);
                }
            }
        }
        self.tasks.push(task);
    }

    fn add_reader(&mut self, task: TaskNumber, source: &DeltaSource) {
        let DeltaSource::Changes { relation, rows, .. } = source else { return };
        for rows in rows {
            if matches!(
                rows,
                DeltaRows::LastInserted | DeltaRows::LastDeleted | DeltaRows::LastReinserted
            ) {
                self.next_step_readers.entry(*relation).or_default().push(task);
            } else if self.find_writer(*relation) != Some(task) {
                self.readers.entry(*relation).or_default().push(task);
            }
        }
    }

    /// Returns the task that applies the write buffer of `relation`, if a step has one.
    pub fn find_writer(&self, relation: RelationId) -> Option<TaskNumber> {
        self.writers.get(&relation).copied()
    }

    pub fn list_readers(&self, relation: RelationId) -> impl Iterator<Item = TaskNumber> {
        self.readers.get(&relation).into_iter().flatten().copied().dedup()
    }

    pub fn list_next_step_readers(&self, relation: RelationId) -> impl Iterator<Item = TaskNumber> {
        self.next_step_readers.get(&relation).into_iter().flatten().copied().dedup()
    }
}
