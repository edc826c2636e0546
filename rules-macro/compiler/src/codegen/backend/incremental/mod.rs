//! The incremental translation: the delta variants of the rules, as ascent programs over the runtime's tables.
//!
//! Each layer is maintained by delete-and-rederive. Its deletions are applied before its insertions,
//! and both reach a fixpoint through the layer's recursive rules.

mod activations;
mod delta_source;
mod fixpoint;
mod functions;
mod program;
mod rule;
mod task;

use proc_macro2::TokenStream;
use quote::quote;

use self::task::TaskWriter;
use super::BackendCode;
use crate::analysis::stratify::Phase;
use crate::codegen::context::{CodegenContext, list_tasks};

pub fn emit_backend(context: &CodegenContext) -> BackendCode {
    let mut writer = TaskWriter { context, phase: Phase::Load, functions: Default::default() };
    let [evaluate_rigid, evaluate_step, evaluate_goals] = [Phase::Load, Phase::Step, Phase::End]
        .map(|phase| -> TokenStream {
            writer.phase = phase;
            match phase {
                Phase::Step => writer.emit_work_list(),
                _ => list_tasks(context.program, context.plan, phase)
                    .iter()
                    .map(|task| writer.emit_task(task))
                    .collect(),
            }
        });
    let (functions, activations) =
        (writer.functions.into_items(), activations::emit_functions(context));
    let items = quote! {
        extern crate ascent;
        use rt::{Snapshot, provider::{Untimed, lookup, recursive, sink, sink::Sink, trigger}};
        #(#functions)*
        #activations
    };
    let (update_activations, enumerate_matches) =
        (activations::emit_update(context), activations::emit_enumeration(context));
    BackendCode {
        items,
        evaluate_rigid,
        evaluate_step,
        evaluate_goals,
        update_activations,
        enumerate_matches,
        activation_items: activations::emit_trait_items(context),
    }
}
