//! The two translations of the rules to Datalog: the incremental one, and the reference.

mod ascent_syntax;
mod incremental;
mod reference;

use proc_macro2::TokenStream;
use quote::quote;

use super::context::{CodegenContext, emit_number};
use super::storage::{emit_listing, emit_open_buffer};
use crate::analysis::naming::ApiEnum;
use crate::ir::{Origin, RelationId};

/// The items of a back end, and the bodies of the functions that it implements.
pub struct BackendCode {
    pub items: TokenStream,
    /// Derives the rigid facts from `buffers` into `tables`.
    evaluate_rigid: TokenStream,
    /// Derives the initial state or the open step.
    evaluate_step: TokenStream,
    /// Derives `goal_tables` from `tables`.
    evaluate_goals: TokenStream,
    pub update_activations: TokenStream,
    pub enumerate_matches: TokenStream,
    /// The items of `Activations` for factored operators and for watches.
    pub activation_items: TokenStream,
}

pub fn emit_backend(context: &CodegenContext) -> BackendCode {
    if context.program.is_incremental() {
        incremental::emit_backend(context)
    } else {
        reference::emit_backend(context)
    }
}

pub fn emit_evaluation_impl(context: &CodegenContext, backend: &BackendCode) -> TokenStream {
    let BackendCode { evaluate_rigid, evaluate_step, evaluate_goals, .. } = backend;
    let (has_laws, goals_read_step) =
        (context.program.has_state_triggered_laws(), context.program.goals_read_step());
    let goals = context
        .list_members(ApiEnum::Violation)
        .into_iter()
        .filter(|id| context.is_goal_relation(*id));
    let goals = goals.map(|id| {
        emit_listing(context, id, context.emit_table(id), quote!(rt::RowSet::PendingInserts))
    });
    let goal_tracker = (context.has_goals() && context.program.maintains_goals())
        .then(|| emit_goal_tracker(context));
    let goal_listing = context.has_goals().then(|| {
        quote! {
            let goal_tables = &mut GoalTables::default();
            evaluate_goals(&self.tables, goal_tables, cx);
            #(#goals;)*
        }
    });
    let goal_function = context.has_goals().then(|| {
        quote! {
            fn evaluate_goals(tables: &Tables, goal_tables: &mut GoalTables, cx: &rt::Context) {
                let buffers = &mut GoalBuffers::default();
                #evaluate_goals
            }
        }
    });
    let tick = context.program.tick.map(|id| emit_open_buffer(context, id));
    let tick = tick.map(|buffer| quote!(if cx.is_step() { #buffer.inserts.push(()); }));
    let rigid_phase =
        (!evaluate_rigid.is_empty()).then(|| quote!(if cx.is_start() { #evaluate_rigid }));
    quote! {
        impl rt::Evaluation<super::Rules> for State {
            const HAS_STATE_TRIGGERED_LAWS: bool = #has_laws;
            const GOALS_READ_STEP: bool = #goals_read_step;

            fn evaluate_step(&mut self, cx: &rt::Context) {
                #tick
                let State { tables, buffers, schedule, .. } = self;
                #rigid_phase
                #evaluate_step
            }

            fn list_unmet_goals(&self, cx: &rt::Context, out: &mut Vec<super::Violation>) {
                #goal_listing
            }

            #goal_tracker
        }

        #goal_function
    }
}

fn emit_goal_tracker(context: &CodegenContext) -> TokenStream {
    let relations = context.program.relation_ids().filter(|id| context.is_goal_relation(*id));
    let ends = relations.map(|id| {
        let table = context.emit_table(id);
        let result = context.program[id].get_check().map(|_| quote!(are_met &=));
        quote!(#result #table.end_step(commits);)
    });
    quote! {
        #[inline]
        fn create_goal_tracker() -> Option<rt::GoalTracker<Self>> {
            let mut goal_tables = GoalTables::default();
            Some(Box::new(move |state, cx, commits| {
                evaluate_goals(&state.tables, &mut goal_tables, cx);
                let mut are_met = true;
                #(#ends)*
                are_met
            }))
        }
    }
}

/// The arguments that bound the fixpoint of the lattices `stratum`: its cycle limit, and the source that an error names.
fn emit_lattice_limits(context: &CodegenContext, stratum: &[RelationId]) -> TokenStream {
    let first = &context.program[stratum[0]];
    let cycle_limit =
        emit_number(first.lattice.map_or(0, |lattice| lattice.cycles.get_cycle_limit()));
    let source = context.constants.intern_origin(&Origin::new(&first.name, first.name.span));
    quote!(#cycle_limit, &#source)
}

/// Calls `method` on the table of each of `relations`, with its write buffer.
fn emit_buffer_calls(
    context: &CodegenContext,
    relations: impl IntoIterator<Item = RelationId>,
    method: TokenStream,
) -> TokenStream {
    let emit_call = |id| {
        let (table, buffer) = (context.emit_table(id), context.emit_buffer(id));
        quote!(#table.#method(&mut #buffer);)
    };
    relations.into_iter().map(emit_call).collect()
}
