//! The reference translation: each rule as it is written, over the whole state, in every step.
//!
//! It has no deltas, no deletion and none of the runtime's indices, so it can test the incremental one.

mod ascent;
mod crepe;
mod datalog;
mod error_rules;
mod lattice;
mod rule_printer;
mod translation;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use self::datalog::ERROR_RELATION;
use self::translation::{Translator, emit_stored_row};
use super::{BackendCode, emit_buffer_calls};
use crate::analysis::naming::ident;
use crate::analysis::stratify::Phase;
use crate::codegen::context::{CodegenContext, Module, emit_number};
use crate::codegen::provenance::emit_precondition_check;
use crate::frontend::ast::Backend;

pub fn emit_backend(context: &CodegenContext) -> BackendCode {
    let functions =
        [(Phase::Load, "derive_rigid"), (Phase::Step, "derive_step"), (Phase::End, "derive_goals")]
            .into_iter()
            .filter(|(phase, _)| *phase != Phase::End || context.has_goals())
            .map(|(phase, name)| emit_phase(context, phase, format_ident!("{name}")))
            .collect::<Vec<_>>();
    let engine = match context.program.header.attributes.backend {
        Backend::Crepe => quote!(rt::needs_crepe!();),
        Backend::Ascent | Backend::Reference => quote!(
            extern crate ascent;
        ),
    };
    let (activations, operator_count) =
        (emit_activations(context), emit_number(context.program.operators.len()));
    let ranks = context.list_firing_operators().map(|operator| operator.emit_rank());
    let precondition_checks = context.plan.operator_queries.iter().map(|query| {
        let apply_failures =
            emit_buffer_calls(context, [query.preconditions.violation], quote!(apply_inserts));
        emit_precondition_check(context, query, apply_failures)
    });
    let may_change_matches = match context.program.list_windows().next() {
        Some(_) => quote!(true),
        None => quote!(rt::Storage::<super::Rules>::has_effect(self)),
    };
    BackendCode {
        items: quote!(#engine use ::occurs::Step; #(#functions)* #activations),
        evaluate_rigid: quote!(derive_rigid(tables, buffers, cx);),
        evaluate_step: quote!(schedule.mark_all_changed(); derive_step(tables, buffers, cx); #(#precondition_checks)*),
        evaluate_goals: quote!(derive_goals(tables, goal_tables, buffers, cx);),
        update_activations: quote! {
            if cx.is_full_evaluation() { return update.dirty_operators.extend_from_slice(&[#(#ranks),*]); }
            if update.has_watches && #may_change_matches { update.changed_keys.push(rt::WatchKey::new(())); }
            rt::select_activations(derive_matches(tables, cx, 0..#operator_count), cx.step(), candidates, &mut update.activations);
        },
        enumerate_matches: quote! {
            let matches = derive_matches(tables, cx, operator.operator_index..operator.operator_index + 1);
            out.extend(matches.into_iter().map(|(firing, _)| firing));
            rt::EnumerationMode::All
        },
        activation_items: quote! {
            type Factor = ();

            fn list_watch_keys(&self, _: &super::Firing, _: rt::SuspensionCause, out: &mut Vec<rt::WatchKey>) {
                out.push(rt::WatchKey::new(()));
            }
        },
    }
}

/// A function that derives the relations of `phase`, and replaces the rows of their tables.
fn emit_phase(context: &CodegenContext, phase: Phase, name: Ident) -> TokenStream {
    let layers = context.plan.layers.iter().filter(|plan| plan.layer.phase == phase);
    let relations: Vec<_> = layers
        .flat_map(|plan| plan.layer.relations())
        .filter(|id| context.is_stored(*id))
        .collect();
    let mut translator = Translator::new(context, Some(phase));
    let outputs: Vec<_> = relations.iter().map(|id| translator.translate_relation(*id)).collect();
    let writes = relations.iter().zip(&outputs).map(|(id, output)| {
        let (table, buffer, row) =
            (context.emit_table(*id), context.emit_buffer(*id), emit_stored_row(context, *id));
        quote!(#table.replace_rows(&mut #buffer, #output.iter().map(|row| #row));)
    });
    let writes: Vec<_> = writes.collect();
    let parameters = match phase {
        Phase::Load | Phase::Step => quote!(tables: &mut Tables, buffers: &mut Buffers),
        Phase::End => {
            quote!(tables: &Tables, goal_tables: &mut GoalTables, buffers: &mut GoalBuffers)
        }
    };
    let (run, report) = emit_run(context, &translator, outputs);
    let finish = quote!(#report #(#writes)*);
    let body = if phase == Phase::Step {
        lattice::emit_iteration(context, &run, &finish)
    } else {
        quote!(#run #finish)
    };
    quote!(fn #name(#parameters, cx: &rt::Context) { #body })
}

/// A function that returns each match of the `selected` operators, with the step after which it holds.
fn emit_activations(context: &CodegenContext) -> TokenStream {
    let mut translator = Translator::new(context, None);
    let outputs: Vec<_> = context
        .list_firing_operators()
        .map(|operator| translator.translate_activations(&operator))
        .collect();
    let conversions = context.list_firing_operators().zip(&outputs).map(|(operator, output)| {
        let matched = operator.operator.matched;
        let (row, step) = (
            emit_stored_row(context, matched),
            emit_number(Module::Engine.emit_column_types(context.program, matched).len()),
        );
        let firing = context.emit_variant(matched, quote!(FromRow::from_row(&#row)));
        quote!(out.extend(#output.iter().map(|row| (#firing, row.#step)));)
    });
    let conversions: Vec<_> = conversions.collect();
    let (run, report) = emit_run(context, &translator, outputs);
    quote! {
        fn derive_matches(tables: &Tables, cx: &rt::Context, selected: ::core::ops::Range<u32>) -> Vec<(super::Firing, Step)> {
            #run
            #report
            let mut out = Vec::new();
            #(#conversions)*
            out
        }
    }
}

/// Returns the code that runs the translated program, and the code that records its arithmetic error of the first rule.
fn emit_run(
    context: &CodegenContext,
    translator: &Translator,
    mut outputs: Vec<Ident>,
) -> (TokenStream, Option<TokenStream>) {
    let (program, errors) = (&translator.program, ident(ERROR_RELATION));
    if program.relations.is_empty() {
        return Default::default();
    }
    let rules =
        translator.error_origins.iter().map(|origin| context.constants.intern_origin(origin));
    let report = program
        .relations
        .contains_key(&errors)
        .then(|| quote!(rt::record_first_error(cx, &#errors, &[#(&#rules),*]);));
    outputs.extend(report.is_some().then_some(errors));
    let run = match context.program.header.attributes.backend {
        Backend::Crepe => crepe::print_program(context, program),
        Backend::Ascent | Backend::Reference => ascent::print_program(context, program, &outputs),
    };
    (run, report)
}
