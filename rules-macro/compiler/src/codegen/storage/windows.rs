//! The items of `Storage` for the relations of temporal conditions.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use crate::codegen::context::{CodegenContext, Module, emit_number};
use crate::ir::{Deadline, RelationId, Window};

pub fn emit_window_fields(context: &CodegenContext) -> impl Iterator<Item = TokenStream> {
    context.program.list_windows().map(|(id, _)| {
        let (field, row) =
            (get_field_name(context, id), Module::Engine.emit_row_type(context.program, id));
        quote!(#field: rt::Timeline<#row>)
    })
}

pub fn emit_window_items(context: &CodegenContext) -> Option<TokenStream> {
    let windows = Vec::from_iter(context.program.list_windows());
    let schemas = windows.iter().map(|(id, window)| emit_schema(context, *id, window));
    let emit_visits = |(index, (id, _)): (usize, &(RelationId, _))| {
        let (index, field) = (emit_number(index), get_field_name(context, *id));
        let (table, buffer) = (context.emit_table(*id), context.emit_buffer(*id));
        let common = quote!(&<Self as rt::Storage<super::Rules>>::WINDOWS[#index], &self.#table);
        let task = context.step_tasks.find_writer(*id).map(emit_number);
        (
            quote!(reader.read_window(#common, &self.#field);),
            quote!(if writer.write_window(#common, &mut self.#field, &mut self.#buffer) { self.schedule.request_tasks(&[#task]); }),
        )
    };
    let (reads, writes): (Vec<_>, Vec<_>) = windows.iter().enumerate().map(emit_visits).unzip();
    (!windows.is_empty()).then(|| {
        quote! {
            const WINDOWS: &'static [rt::WindowSchema] = &[#(#schemas),*];

            #[inline]
            fn read_windows(&self, reader: &mut impl rt::WindowReader) { #(#reads)* }

            #[inline(always)]
            fn write_windows(&mut self, writer: &mut impl rt::WindowWriter) { #(#writes)* }
        }
    })
}

fn emit_schema(context: &CodegenContext, id: RelationId, window: &Window) -> TokenStream {
    let Window {
        signature,
        source_text,
        is_fluent,
        condition_text,
        row_text,
        ending_text,
        max_age,
        deadline,
    } = window;
    let (relation, columns) =
        (emit_number(id.0), context.program[id].columns.iter().map(|column| &column.name));
    let deadline = deadline.map(|Deadline { check, max_age }| {
        let check = emit_number(check.0);
        quote!(rt::DeadlineSchema { check: #check, max_age: #max_age })
    });
    let [ending_text, max_age, deadline] =
        [emit_option(ending_text.as_ref()), emit_option(*max_age), emit_option(deadline)];
    quote! {
        rt::WindowSchema {
            relation: #relation, signature: #signature, source_text: #source_text, is_fluent: #is_fluent, columns: &[#(#columns),*], condition_text: #condition_text,
            row_text: #row_text, ending_text: #ending_text, max_age: #max_age, deadline: #deadline
        }
    }
}

fn emit_option(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or(quote!(None), |value| quote!(Some(#value)))
}

fn get_field_name(context: &CodegenContext, id: RelationId) -> Ident {
    format_ident!("{}_timeline", context.storage_names.get_table(id))
}
