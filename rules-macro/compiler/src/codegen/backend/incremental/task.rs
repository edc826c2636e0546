//! The code of each task, and the tests that run only the tasks which a step requests.

use itertools::Itertools;
use proc_macro2::TokenStream;
use quote::quote;

use super::delta_source::emit_has_input;
use super::functions::Functions;
use super::program::AscentProgram;
use crate::analysis::stratify::Phase;
use crate::codegen::backend::emit_buffer_calls;
use crate::codegen::body::TableScope;
use crate::codegen::context::{CodegenContext, MAX_RULES_PER_PROGRAM, Task, emit_number};
use crate::codegen::provenance::emit_precondition_check;
use crate::codegen::storage::is_event_list;
use crate::ir::{RelationId, TemporalKind};
use crate::planner::{DeltaRows, DeltaRule, DeltaSource, Guard, StratumPlan, Target};

/// The tasks whose requests are one byte of the schedule.
const GROUP_LENGTH: usize = u8::BITS as usize;

/// A step tests up to this many tasks one by one, and otherwise each group first.
const MAX_UNGROUPED_TASKS: usize = 3 * GROUP_LENGTH;

/// Collects a function for each ascent program, and emits the calls.
pub struct TaskWriter<'w> {
    pub context: &'w CodegenContext<'w>,
    pub phase: Phase,
    pub functions: Functions,
}

fn emit_task_numbers(tasks: impl Iterator<Item = usize>) -> TokenStream {
    let tasks = tasks.map(emit_number);
    quote!(&[#(#tasks),*])
}

impl TaskWriter<'_> {
    pub fn emit_work_list(&mut self) -> TokenStream {
        let (step_tasks, relations) = (&self.context.step_tasks, &self.context.state_relations);
        let last_read = relations
            .iter()
            .rposition(|id| step_tasks.list_next_step_readers(*id).next().is_some());
        let readers = relations[..last_read.map_or(0, |last| last + 1)].iter();
        let readers = readers.map(|id| emit_task_numbers(step_tasks.list_next_step_readers(*id)));
        let is_grouped = step_tasks.tasks.len() > MAX_UNGROUPED_TASKS;
        let groups =
            step_tasks.tasks.chunks(GROUP_LENGTH).enumerate().map(|(group_number, tasks)| {
                let tasks =
                    tasks.iter().zip(group_number * GROUP_LENGTH..).filter_map(|(task, number)| {
                        let (number, code) = (emit_number(number), self.emit_task(task));
                        (!code.is_empty())
                            .then(|| quote!(if schedule.is_requested(#number) { #code }))
                    });
                let (tasks, group_number) =
                    (TokenStream::from_iter(tasks), emit_number(group_number));
                if is_grouped {
                    quote!(if schedule.is_group_requested(#group_number) { #tasks })
                } else {
                    tasks
                }
            });
        quote!(schedule.begin_step(cx, &[#(#readers),*]); #(#groups)* schedule.end_evaluation();)
    }

    pub fn emit_task(&mut self, task: &Task) -> TokenStream {
        match task {
            Task::Derive(rules) => self.emit_programs("propagate_deltas", rules, true),
            Task::Write(strata) => self.emit_writes(strata),
            Task::CheckPreconditions(queries) => {
                let checks = queries.iter().map(|query| {
                    emit_precondition_check(
                        self.context,
                        query,
                        self.emit_last_writes(query.preconditions.violation),
                    )
                });
                checks.collect()
            }
        }
    }

    /// Runs non-recursive `rules`. A program whose deltas are all empty is skipped.
    fn emit_programs(
        &mut self,
        stem: &str,
        rules: &[&DeltaRule],
        requests_writers: bool,
    ) -> TokenStream {
        let (parameters, arguments) = match self.phase {
            Phase::Load | Phase::Step => (quote!(buffers: &'s mut Buffers), quote!(buffers)),
            Phase::End => (
                quote!(goal_tables: &'s GoalTables, buffers: &'s mut GoalBuffers),
                quote!(goal_tables, buffers),
            ),
        };
        let emit_call = |rules: &[&DeltaRule]| {
            let body = AscentProgram::emit(self.context, TableScope::Fields, rules);
            let name = self.functions.add_function(stem, rules.len(), |name| {
                quote! {
                    #[inline(never)]
                    fn #name<'s>(tables: &'s Tables, #parameters, cx: &rt::Context) { #body }
                }
            });
            let has_input = emit_has_input(self.context, rules);
            let request = (requests_writers && self.phase == Phase::Step).then(|| {
                let heads = rules.iter().flat_map(|rule| &rule.heads);
                let writers = heads
                    .filter_map(|head| self.context.step_tasks.find_writer(head.atom.relation));
                let writers = emit_task_numbers(writers.unique());
                quote!(schedule.request_tasks(#writers);)
            });
            let call = quote!(#name(tables, #arguments, cx); #request);
            let is_implied = request.is_some()
                && rules.iter().all(|rule| self.is_triggered_by_any_change(&rule.source));
            if is_implied { call } else { quote!(if #has_input { #call }) }
        };
        rules.chunks(MAX_RULES_PER_PROGRAM).map(emit_call).collect()
    }

    /// Whether `source` has rows whenever its table requests the task, so that it needs no test.
    fn is_triggered_by_any_change(&self, source: &DeltaSource) -> bool {
        matches!(source, DeltaSource::Changes { relation, rows, guard: Guard::Always, .. }
            if *rows == [DeltaRows::Inserted] && self.context.program[*relation].temporal_kind == TemporalKind::Event)
    }

    /// Deletions are applied before insertions, and both reach a fixpoint through the recursive rules.
    fn emit_writes(&mut self, strata: &[&StratumPlan]) -> TokenStream {
        let context = self.context;
        let is_failure = |id: RelationId| {
            context.plan.operator_queries.iter().any(|query| query.preconditions.violation == id)
        };
        let relations = strata.iter().flat_map(|plan| plan.stratum.relations.iter().copied());
        let relations =
            relations.filter(|id| context.is_stored(*id) && !is_failure(*id)).collect_vec();
        let collect_rules = |select: for<'p> fn(&'p StratumPlan) -> &'p [DeltaRule]| {
            strata.iter().flat_map(|plan| select(plan)).collect_vec()
        };
        let transitions = relations
            .iter()
            .copied()
            .filter(|id| context.program[*id].temporal_kind == TemporalKind::Transition);
        let updated =
            relations.iter().copied().filter(|id| context.plan.is_updated(*id)).collect_vec();
        // The other tables apply their deletions together with their insertions.
        let rederived =
            strata.iter().filter(|plan| !plan.rederive.is_empty() || plan.stratum.is_recursive);
        let rederived = rederived
            .flat_map(|plan| plan.stratum.relations.iter().copied())
            .filter(|id| context.program.is_persistent(*id));
        let deleted_first = rederived.collect_vec();
        let passes = [
            emit_buffer_calls(context, transitions, quote!(buffer_all_deletes)),
            self.emit_fixpoint(
                &deleted_first,
                &collect_rules(|plan| &plan.overdelete),
                &collect_rules(|plan| &plan.supports),
                Target::Delete,
            ),
            emit_buffer_calls(context, updated, quote!(apply_updates)),
            self.emit_insertions(
                &relations
                    .iter()
                    .copied()
                    .filter(|id| context.plan.is_recursive(*id))
                    .collect_vec(),
                &collect_rules(|plan| &plan.rederive),
                &collect_rules(|plan| &plan.insert_recursive),
            ),
        ];
        passes.into_iter().chain(relations.iter().map(|id| self.emit_last_writes(*id))).collect()
    }

    /// Runs `base_rules`, and iterates `recursive_rules` on the `recursive` relations.
    fn emit_insertions(
        &mut self,
        recursive: &[RelationId],
        base_rules: &[&DeltaRule],
        recursive_rules: &[&DeltaRule],
    ) -> TokenStream {
        let base = self.emit_programs("rederive", base_rules, false);
        if recursive.iter().any(|id| self.context.program[*id].lattice.is_some()) {
            return self.emit_relaxation(recursive, &base, recursive_rules);
        }
        [base, self.emit_fixpoint(recursive, recursive_rules, &[], Target::Insert)]
            .into_iter()
            .collect()
    }

    fn emit_last_writes(&self, id: RelationId) -> TokenStream {
        let context = self.context;
        if self.phase != Phase::Step {
            return emit_buffer_calls(context, [id], quote!(apply_writes));
        }
        let method =
            if is_event_list(context, id) { quote!(apply_events) } else { quote!(apply_writes) };
        let (number, readers) = (
            emit_number(context.get_table_number(id)),
            emit_task_numbers(context.step_tasks.list_readers(id)),
        );
        let (table, buffer) = (context.emit_table(id), context.emit_buffer(id));
        quote!(schedule.#method(#number, &mut #table, &mut #buffer, #readers);)
    }
}
