//! One ascent program, and the relations that its rules use.

use indexmap::IndexMap;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::rule::RuleWriter;
use crate::codegen::body::{
    BodyWriter, IndexShape, ProbeKey, StorageProbe, TableScope, emit_pattern_key_type, emit_version,
};
use crate::codegen::context::{CodegenContext, Module};
use crate::ir::{RelationId, StateVersion};
use crate::planner::{DeltaRule, Probe, Target, Version};

/// A relation of the program, with the value of its last column.
pub struct RelationUse {
    pub name: Ident,
    pub handle: TokenStream,
}

pub struct AscentProgram<'p> {
    pub context: &'p CodegenContext<'p>,
    pub scope: TableScope<'p>,
    declarations: IndexMap<Ident, TokenStream>,
    /// The statements that create the sinks.
    sinks: IndexMap<Ident, TokenStream>,
}

/// The relation that receives the rows which rules derive for `target`.
pub fn get_head_name(context: &CodegenContext, relation: RelationId, target: Target) -> Ident {
    let is_written_once =
        !context.program.is_persistent(relation) && !context.plan.is_recursive(relation);
    match target {
        Target::Delete => context.storage_names.get_deletes_name(relation),
        Target::Update => context.storage_names.get_sets_name(relation),
        _ if is_written_once => context.storage_names.get_table(relation),
        _ => context.storage_names.get_adds_name(relation),
    }
}

impl<'p> AscentProgram<'p> {
    /// Emits the body of a function that runs `rules`.
    pub fn emit(
        context: &'p CodegenContext,
        scope: TableScope<'p>,
        rules: &[&DeltaRule],
    ) -> TokenStream {
        let mut program =
            AscentProgram { context, scope, declarations: IndexMap::new(), sinks: IndexMap::new() };
        let rules: Vec<_> = rules.iter().map(|rule| RuleWriter::emit(&mut program, rule)).collect();
        let trigger =
            matches!(scope, TableScope::Fields).then(|| quote!(#[ds(trigger)] relation run();));
        let (declarations, sinks) = (program.declarations.values(), program.sinks.values());
        quote! {
            #(#sinks)*
            ascent::ascent_run! {
                #![ds(lookup)]
                struct Program<'s>;
                #trigger
                #(#declarations)*
                #(#rules)*
            };
        }
    }

    fn declare_relation(
        &mut self,
        name: &Ident,
        relation: RelationId,
        provider: Option<TokenStream>,
        handle_type: TokenStream,
    ) {
        let columns = Module::Engine.emit_column_types(self.context.program, relation);
        let attribute = provider.map(|provider| quote!(#[ds(#provider)]));
        self.declarations
            .insert(name.clone(), quote!(#attribute relation #name(#(#columns,)* #handle_type);));
    }

    /// Declares the relation that `probe` reads.
    pub fn use_lookup(&mut self, writer: &BodyWriter, probe: &Probe) -> RelationUse {
        let (names, version) = (&self.context.storage_names, emit_version(probe.version));
        let (layout, table) = (names.get_layout(probe.relation), writer.emit_table(probe.relation));
        let (mut handle, mut handle_type) = match self.scope {
            TableScope::Parameters(fixpoints)
                if let Some(fixpoint) = fixpoints.get(&probe.relation) =>
            {
                (quote!(#fixpoint.at(#version)), quote!(recursive::SharedSnapshot<'s, #layout>))
            }
            _ => (quote!(#table.at(#version)), quote!(Snapshot<'s, #layout>)),
        };
        let state = match probe.version {
            Version::Pre | Version::Signed => StateVersion::Pre,
            Version::Post | Version::Unchanged => StateVersion::Post,
        };
        let mut name = names.get_read_name(probe.relation, state);
        if let ProbeKey::Index(IndexShape::Pattern(number)) =
            StorageProbe::new(self.context, probe).key
        {
            let (index, key) =
                (names.get_pattern_key(probe.relation, number), writer.emit_row(&probe.key));
            let key_type = emit_pattern_key_type(self.context, probe.relation, number);
            name = format_ident!("{name}_by_index{number}");
            handle = quote!(lookup::ByPattern::new(#handle, #key));
            handle_type = quote!(lookup::ByPattern<#handle_type, #index, #key_type>);
        }
        self.declare_relation(&name, probe.relation, None, handle_type);
        RelationUse { name, handle }
    }

    /// Declares the relation of the rows that are derived for `target`.
    pub fn use_head(&mut self, relation: RelationId, target: Target) -> RelationUse {
        let name = get_head_name(self.context, relation, target);
        if let TableScope::Parameters(_) = self.scope {
            let layout = self.context.storage_names.get_layout(relation);
            self.declare_relation(
                &name,
                relation,
                Some(quote!(recursive: #layout)),
                quote!(recursive::Handle<'s, #layout>),
            );
            return RelationUse { handle: quote!(#name.handle()), name };
        }
        let sink = self.use_sink(relation, target);
        self.declare_sink_relation(&name, relation);
        RelationUse { handle: quote!(#sink), name }
    }

    /// Declares the head of a signed rule, which binds `sink`.
    pub fn use_signed_head(&mut self, relation: RelationId) -> RelationUse {
        let name = self.context.storage_names.get_signed_name(relation);
        self.declare_sink_relation(&name, relation);
        RelationUse { handle: quote!(sink), name }
    }

    fn declare_sink_relation(&mut self, name: &Ident, relation: RelationId) {
        let row_type = Module::Engine.emit_row_type(self.context.program, relation);
        self.declare_relation(name, relation, Some(quote!(sink)), quote!(Sink<'s, #row_type>));
    }

    /// Returns the variable of the `Sink` for `target`.
    pub fn use_sink(&mut self, relation: RelationId, target: Target) -> Ident {
        let (name, buffer) =
            (get_head_name(self.context, relation, target), self.context.emit_buffer(relation));
        let list = match target {
            Target::Delete => quote!(deletes),
            Target::Update => quote!(updates),
            _ => quote!(inserts),
        };
        self.sinks.insert(name.clone(), quote!(let #name = Sink::new(&mut #buffer.#list);));
        name
    }
}
