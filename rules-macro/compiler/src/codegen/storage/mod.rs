//! The state of a rule set, and the conversions between its tables and the public enums.

mod tables;
mod windows;

use proc_macro2::TokenStream;
use quote::quote;

pub use self::tables::is_event_list;
use super::context::{CodegenContext, emit_disjunction, emit_number};
use crate::analysis::naming::ApiEnum;
use crate::ir::{RelationId, RelationKind, Rule, TemporalKind};

pub fn emit_storage(context: &CodegenContext) -> TokenStream {
    let (tables, inputs, outputs) =
        (tables::emit_tables(context), emit_input_methods(context), emit_output_methods(context));
    let visits = context.state_relations.iter().enumerate().map(|(number, &id)| {
        let number = emit_number(number);
        let (table, buffer) = (context.emit_table(id), context.emit_buffer(id));
        let method =
            if is_event_list(context, id) { quote!(visit_event_list) } else { quote!(visit_table) };
        quote!(#number => visitor.#method(&mut #table, &mut #buffer),)
    });
    let windows = windows::emit_window_items(context);
    let table_count = emit_number(context.state_relations.len());
    let fact_arms = context.list_members(ApiEnum::Fact).into_iter().map(|id| {
        let (pattern, number) = (context.emit_variant(id, quote!(record)), emit_number(id.0));
        let (table, row) = (context.emit_table(id), context.emit_row_of_record(id));
        quote!(#pattern => visitor.visit_row(#number, &#table, #row),)
    });
    quote! {
        #tables

        impl rt::Storage<super::Rules> for State {
            #[inline]
            fn visit_tables(&mut self, visitor: &mut impl rt::TableVisitor) {
                visitor.select_tables(&mut self.schedule).visit_mut(#table_count, self, |number, State { tables, buffers, .. }| {
                    match number { #(#visits)* _ => {} }
                });
            }

            fn visit_fact<V: rt::FactVisitor>(&self, fact: super::Fact, visitor: V) -> V::Output {
                let tables = &self.tables;
                match fact { #(#fact_arms)* }
            }

            #inputs
            #outputs
            #windows
        }
    }
}

/// The write buffer of `id`, in a method of `State`, with a request for the task that applies it.
pub fn emit_open_buffer(context: &CodegenContext, id: RelationId) -> TokenStream {
    let buffer = context.emit_buffer(id);
    match context.step_tasks.find_writer(id).map(emit_number) {
        Some(task) => quote!(self.#buffer.open(#task, &mut self.schedule)),
        None => quote!(self.#buffer),
    }
}

fn emit_input_methods(context: &CodegenContext) -> TokenStream {
    let emit_push = |id| {
        let (buffer, row) = (emit_open_buffer(context, id), context.emit_row_of_record(id));
        quote!(#buffer.inserts.push(#row))
    };
    let facts = context.list_members(ApiEnum::Fact).into_iter().map(|id| {
        let (pattern, buffer, row) = (
            context.emit_variant(id, quote!(record)),
            emit_open_buffer(context, id),
            context.emit_row_of_record(id),
        );
        quote!(#pattern => #buffer.push(#row, edit),)
    });
    let actions = context.program.operators.iter().map(|operator| {
        let (pattern, push) =
            (context.emit_variant(operator.action, quote!(record)), emit_push(operator.input));
        quote!(#pattern => #push,)
    });
    let firings = context.list_firing_operators().map(|firing| {
        let pattern = context.emit_variant(firing.operator.matched, quote!(record));
        let (push_match, push_input) =
            (emit_push(firing.operator.matched), emit_push(firing.firing.input));
        quote!(#pattern if is_confirmed => #push_match, #pattern => #push_input,)
    });
    let is_derivable = emit_is_derivable(context);
    quote! {
        #is_derivable

        #[inline]
        fn buffer_fact(&mut self, fact: super::Fact, edit: rt::Edit) {
            match fact { #(#facts)* }
        }

        #[inline]
        fn buffer_action(&mut self, action: super::Action) {
            match action { #(#actions)* }
        }

        #[inline]
        fn buffer_firing(&mut self, firing: super::Firing, is_confirmed: bool) {
            match firing { #(#firings)* }
        }
    }
}

fn emit_is_derivable(context: &CodegenContext) -> Option<TokenStream> {
    let program = context.program;
    let is_derivable = |id: &RelationId| {
        let mut atoms = program.get_rules(*id).flat_map(Rule::atoms);
        program.get_rules(*id).next().is_some()
            && atoms.all(|atom| program[atom.relation].temporal_kind == TemporalKind::Rigid)
    };
    let facts = context.list_relations(|kind| matches!(kind, RelationKind::Fact)).into_iter();
    let patterns =
        Vec::from_iter(facts.filter(is_derivable).map(|id| context.emit_variant(id, quote!(_))));
    (!patterns.is_empty()).then(|| {
        quote!(
            #[inline]
            fn is_derivable(fact: &super::Fact) -> bool {
                matches!(fact, #(#patterns)|*)
            }
        )
    })
}

/// Appends to `out` the rows of `table` that are in `set`, as records of `relation`.
pub fn emit_listing(
    context: &CodegenContext,
    relation: RelationId,
    table: TokenStream,
    set: TokenStream,
) -> TokenStream {
    let record = match context.program[relation].kind {
        RelationKind::Performed(fluent) => context.emit_record_type(fluent),
        _ => context.emit_record_type(relation),
    };
    quote!(rt::list_records::<#record, _, _>(&#table, #set, out))
}

/// Appends to `out` the rows in `set` of those `relations` whose tables are in `mask`.
fn emit_listings(
    context: &CodegenContext,
    relations: &[RelationId],
    mask: TokenStream,
) -> TokenStream {
    let arms = relations.iter().map(|id| {
        let (number, table) = (emit_number(context.get_table_number(*id)), context.emit_table(*id));
        let listing = emit_listing(context, *id, table, quote!(set));
        quote!(#number => #listing,)
    });
    let search = quote!(self.schedule.select_tables(set, #mask).visit(&self.tables, |number, tables| match number { #(#arms)* _ => {} }););
    if relations.is_empty() { TokenStream::new() } else { search }
}

fn emit_output_methods(context: &CodegenContext) -> TokenStream {
    let list_in_state = |api_enum| -> Vec<_> {
        context
            .list_members(api_enum)
            .into_iter()
            .filter(|id| !context.is_goal_relation(*id))
            .collect()
    };
    let facts = list_in_state(ApiEnum::Fact);
    let inputs =
        context.list_relations(|kind| matches!(kind, RelationKind::Fact | RelationKind::Fluent));
    let [all_mask, input_mask] =
        [&facts, &inputs].map(|relations| context.emit_table_mask(relations));
    let facts = emit_listings(
        context,
        &facts,
        quote!([#input_mask, #all_mask][usize::from(includes_views)]),
    );
    let performed = context.list_relations(|kind| matches!(kind, RelationKind::Performed(_)));
    let [performed, violations] = [performed, list_in_state(ApiEnum::Violation)]
        .map(|relations| emit_listings(context, &relations, context.emit_table_mask(&relations)));
    let effects = context
        .list_relations(|kind| matches!(kind, RelationKind::Fluent | RelationKind::Performed(_)));
    let has_effect = emit_is_changing(context, effects);
    quote! {
        fn list_facts(&self, set: rt::RowSet, includes_views: bool, out: &mut Vec<super::Fact>) {
            #facts
        }

        fn list_performed(&self, set: rt::RowSet, out: &mut Vec<super::Fact>) {
            #performed
        }

        #[inline]
        fn list_violations(&self, set: rt::RowSet, out: &mut Vec<super::Violation>) {
            #violations
        }

        #[inline]
        fn has_effect(&self) -> bool {
            #has_effect
        }
    }
}

/// Whether the open step changes one of `relations`, in a method of `State`.
pub fn emit_is_changing(context: &CodegenContext, relations: Vec<RelationId>) -> TokenStream {
    if context.program.is_incremental() && !relations.is_empty() {
        let mask = context.emit_table_mask(&relations);
        return quote!(self.schedule.changes_any(#mask));
    }
    let tables = relations.into_iter().map(|id| context.emit_table(id));
    emit_disjunction(tables.map(|table| quote!(self.#table.is_changing())))
}
