//! The layout of each table, and the structs of all tables and of all write buffers.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::codegen::body::{BodyWriter, IndexShape, emit_pattern_key_type};
use crate::codegen::context::{CodegenContext, MAX_ROW_LENGTH, Module, emit_number};
use crate::ir::{Constructor, RelationId, RelationKind, TemporalKind, Term, Type, VariableId};

/// The largest number of integer columns for which a static table can keep a bitmap.
const MAX_BITMAP_COLUMNS: usize = 3;

pub fn emit_tables(context: &CodegenContext) -> TokenStream {
    let stored = context.program.relation_ids().filter(|id| context.is_stored(*id));
    let layouts =
        stored.filter(|id| !is_event_list(context, *id)).map(|id| emit_layout(context, id));
    let goal_relations: Vec<_> =
        context.program.relation_ids().filter(|id| context.is_goal_relation(*id)).collect();
    let structs = emit_structs(context, &context.state_relations, "");
    let goal_structs = context.has_goals().then(|| emit_structs(context, &goal_relations, "Goal"));
    let timelines = super::windows::emit_window_fields(context);
    let word_count = emit_number(context.count_schedule_words());
    quote! {
        #[derive(Clone, Default)]
        pub struct State { tables: Tables, buffers: Buffers, schedule: rt::Schedule<#word_count> #(, #timelines)* }
        #structs
        #goal_structs
        #(#layouts)*
    }
}

/// Whether the relation has actions or matches that rules read only as deltas, where duplicates are harmless.
pub fn is_event_list(context: &CodegenContext, id: RelationId) -> bool {
    let (program, plan) = (context.program, context.plan);
    let is_event = program.operators.iter().any(|operator| {
        [operator.input, operator.matched].contains(&id)
            || operator.firing.as_ref().is_some_and(|firing| firing.input == id)
    });
    program.is_incremental()
        && (is_event || program.tick == Some(id))
        && !plan.is_recursive(id)
        && !plan.is_probed(id)
}

fn emit_structs(context: &CodegenContext, relations: &[RelationId], prefix: &str) -> TokenStream {
    let (tables, buffers) = (format_ident!("{prefix}Tables"), format_ident!("{prefix}Buffers"));
    let fields: Vec<_> = relations.iter().map(|id| context.storage_names.get_table(*id)).collect();
    let rows: Vec<_> =
        relations.iter().map(|id| Module::Engine.emit_row_type(context.program, *id)).collect();
    let types = relations.iter().zip(&rows).map(|(id, row)| {
        let layout = context.storage_names.get_layout(*id);
        if is_event_list(context, *id) {
            quote!(rt::EventList<#row>)
        } else {
            quote!(rt::Table<#layout>)
        }
    });
    quote! {
        #[derive(Clone, Default)]
        struct #tables { #(#fields: #types),* }

        #[derive(Clone, Default)]
        struct #buffers { #(#fields: rt::WriteBuffer<#rows>),* }
    }
}

fn emit_layout(context: &CodegenContext, id: RelationId) -> TokenStream {
    let index_count = context.plan.indices.get_indices(id).len();
    let shapes: Vec<_> =
        (0..index_count).map(|number| IndexShape::new(context, id, number)).collect();
    let keys: Vec<_> = shapes.iter().map(|shape| shape.emit_key_type(context, id)).collect();
    let primary = context
        .plan
        .indices
        .find_primary_index(id)
        // The keys of a recursive relation tend to have many rows.
        .filter(|_| context.program[id].key.is_some() || !context.plan.is_recursive(id))
        .map_or(quote!(rt::FullRow), |number| keys[number].clone());
    let maintained = context.plan.indices.get_maintained(id);
    let list = maintained
        .iter()
        .map(|number| &keys[*number])
        .rfold(quote!(()), |rest, key| quote!((#key, #rest)));
    let pattern_keys = shapes.iter().filter_map(|shape| match shape {
        IndexShape::Pattern(number) => Some(emit_pattern_key(context, id, *number)),
        IndexShape::Columns(_) => None,
    });
    let (name, class) = (context.storage_names.get_layout(id), choose_storage_class(context, id));
    let (row, maintained_count) =
        (Module::Engine.emit_row_type(context.program, id), emit_number(maintained.len() + 1));
    quote! {
        type #name = rt::#class<#row, #primary, #list, #maintained_count>;
        #(#pattern_keys)*
    }
}

fn choose_storage_class(context: &CodegenContext, id: RelationId) -> Ident {
    let (relation, is_recursive) = (&context.program[id], context.plan.is_recursive(id));
    let is_point = (1..=MAX_BITMAP_COLUMNS).contains(&relation.columns.len())
        && relation
            .columns
            .iter()
            .all(|column| matches!(column.ty, Type::Integer(integer) if !integer.is_128_bits()));
    let is_check = relation.get_check().is_some();
    let is_logged = is_check
        || matches!(relation.kind, RelationKind::Performed(_))
        || context.plan.reads_last_inserts(id);
    let class = match relation.temporal_kind {
        _ if let Some(lattice) = relation.lattice => {
            return format_ident!("{}Lattice", format!("{:?}", lattice.function));
        }
        TemporalKind::Rigid if is_recursive => "RecursiveStatic",
        TemporalKind::Rigid if is_point => "StaticIntegers",
        TemporalKind::Rigid => "Static",
        TemporalKind::State if is_check => "StateCheck",
        TemporalKind::Transition if is_check => "TransitionCheck",
        TemporalKind::State | TemporalKind::Transition if is_recursive => "RecursivePersistent",
        TemporalKind::State | TemporalKind::Transition => "Persistent",
        _ if context.program.is_persistent(id) => "Persistent",
        _ if is_recursive => "RecursiveTransient",
        _ if is_logged => "LoggedTransient",
        _ => "Transient",
    };
    format_ident!("{class}")
}

fn emit_pattern_key(context: &CodegenContext, id: RelationId, index_number: usize) -> TokenStream {
    let index = &context.plan.indices.get_indices(id)[index_number];
    let (mut writer, mut clauses) = (BodyWriter::new(context, &index.key), Vec::new());
    let pattern = writer.bind_row(&index.shape, &mut clauses);
    let key = (0..index.key.0.len()).map(|number| Term::Variable(VariableId(number))).collect();
    let body = writer.emit_optional_value(clauses, &Term::Compound(Constructor::Tuple, key));
    let key_type = emit_pattern_key_type(context, id, index_number);
    let (name, row) = (
        context.storage_names.get_pattern_key(id, index_number),
        Module::Engine.emit_row_type(context.program, id),
    );
    // The identifiers below this one are the bit masks of whole columns.
    let identifier = emit_number((1 << MAX_ROW_LENGTH) + index_number);
    quote!(rt::define_pattern_key!(#name = #identifier: #row => #key_type, |&#pattern| { #body });)
}
