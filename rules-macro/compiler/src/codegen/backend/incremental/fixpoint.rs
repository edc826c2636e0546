//! The programs that iterate recursive rules, and the tests of support that limit overdeletion.
//!
//! Their functions take each table separately, as they write some while they read others.

use std::collections::BTreeMap;

use itertools::Itertools;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::program::{AscentProgram, get_head_name};
use super::task::TaskWriter;
use crate::codegen::backend::{emit_buffer_calls, emit_lattice_limits};
use crate::codegen::body::{BodyWriter, TableScope, nest_clauses};
use crate::codegen::context::{Module, emit_disjunction, emit_number};
use crate::ir::{
    AggregateFunction, Column, Constructor, CycleKind, Relation, RelationId, Term, Type,
};
use crate::planner::{DeltaRule, DeltaSource, PlanOperator, Target};

/// The name of each iterated relation in its program.
type Fixpoints = BTreeMap<RelationId, Ident>;

impl TaskWriter<'_> {
    /// Applies the buffered `target` writes of `relations`, and iterates `rules` to their fixpoint.
    pub fn emit_fixpoint(
        &mut self,
        relations: &[RelationId],
        rules: &[&DeltaRule],
        supports: &[&DeltaRule],
        target: Target,
    ) -> TokenStream {
        let context = self.context;
        let iterated = rules.iter().flat_map(|rule| list_iterated_relations(rule));
        let fixpoints: Fixpoints =
            iterated.map(|id| (id, get_head_name(context, id, target))).collect();
        let method =
            if target == Target::Delete { quote!(apply_deletes) } else { quote!(apply_inserts) };
        let plain = emit_buffer_calls(
            context,
            relations.iter().copied().filter(|id| !fixpoints.contains_key(id)),
            method,
        );
        if fixpoints.is_empty() {
            return plain;
        }
        let (stem, list) = if target == Target::Delete {
            ("overdelete", quote!(deletes))
        } else {
            ("insert_recursive", quote!(inserts))
        };
        let lists = fixpoints
            .keys()
            .map(|id| context.emit_buffer(*id))
            .map(|buffer| quote!(#buffer.#list))
            .collect_vec();
        let arguments = fixpoints.iter().zip(&lists).map(|((id, handle), list)| {
            if target != Target::Delete {
                let buffer = context.emit_buffer(*id);
                return quote!(&#handle.insert(&mut #buffer));
            }
            let is_supported = self.emit_support_test(*id, supports, &fixpoints);
            quote!(&#handle.delete(&mut #list, &#is_supported))
        });
        let arguments = arguments.collect_vec();
        let call = self.emit_program_call(stem, rules, &fixpoints, &arguments);
        let (handles, written_tables) =
            (fixpoints.values(), fixpoints.keys().map(|id| context.emit_table(*id)));
        let has_input = emit_disjunction(lists.iter().map(|list| quote!(!#list.is_empty())));
        let (keyword, applied) = if target == Target::Delete {
            (quote!(if), list)
        } else {
            (quote!(while), quote!(updates))
        };
        let buffers = fixpoints.keys().map(|id| context.emit_buffer(*id));
        quote! {
            #plain
            #keyword #has_input {
                #(let #handles = recursive::SharedTable::new(&mut #written_tables);)*
                #call;
                #(#buffers.#applied.clear();)*
            }
        }
    }

    /// Runs `base`, and iterates `rules` until no value of the lattices `relations` improves.
    pub fn emit_relaxation(
        &mut self,
        relations: &[RelationId],
        base: &TokenStream,
        rules: &[&DeltaRule],
    ) -> TokenStream {
        let context = self.context;
        let fixpoints: Fixpoints =
            relations.iter().map(|id| (*id, get_head_name(context, *id, Target::Insert))).collect();
        let handles = fixpoints.values().collect_vec();
        let call = self.emit_program_call(
            "relax",
            rules,
            &fixpoints,
            &handles.iter().map(|handle| quote!(#handle)).collect_vec(),
        );
        let (tables, buffers): (Vec<_>, Vec<_>) =
            fixpoints.keys().map(|id| (context.emit_table(*id), context.emit_buffer(*id))).unzip();
        let (numbers, limits) =
            ((0..handles.len()).map(emit_number), emit_lattice_limits(context, relations));
        let costs = fixpoints.keys().map(|id| emit_cost_function(&context.program[*id]));
        quote! {
            rt::relax(cx, #limits, &mut |relaxation| {
                #base
                #(let #handles = recursive::SharedTable::new(&mut #tables);)*
                #(let #handles = &#handles.improve(&mut #buffers, relaxation, #numbers, #costs);)*
                while relaxation.has_pending_rows() { #call; }
            });
            #(#tables.end_improvements();)*
        }
    }

    /// Adds the function that iterates `rules`, and calls it with one of `arguments` for each of `fixpoints`.
    fn emit_program_call(
        &mut self,
        stem: &str,
        rules: &[&DeltaRule],
        fixpoints: &Fixpoints,
        arguments: &[TokenStream],
    ) -> TokenStream {
        let context = self.context;
        let read_only =
            list_probed_relations(rules).filter(|id| !fixpoints.contains_key(id)).collect_vec();
        let body = AscentProgram::emit(context, TableScope::Parameters(fixpoints), rules);
        let (handles, layouts) =
            (fixpoints.values(), fixpoints.keys().map(|id| context.storage_names.get_layout(*id)));
        let parameters = self.emit_table_parameters(&read_only);
        let name = self.functions.add_function(stem, rules.len(), |name| quote! {
            #[inline(never)]
            fn #name<'s>(#(#handles: &'s recursive::Fixpoint<'s, #layouts>,)* #parameters cx: &rt::Context) { #body }
        });
        let read_tables = read_only.iter().map(|id| context.emit_table(*id));
        quote!(#name(#(#arguments,)* #(&#read_tables,)* cx))
    }

    fn emit_table_parameters(&self, relations: &[RelationId]) -> TokenStream {
        let names = &self.context.storage_names;
        let (fields, layouts) = (
            relations.iter().map(|id| names.get_table(*id)),
            relations.iter().map(|id| names.get_layout(*id)),
        );
        quote!(#(#fields: &'s rt::Table<#layouts>,)*)
    }

    /// A closure that tests whether a row of `relation` matches one of its `supports`.
    fn emit_support_test(
        &mut self,
        relation: RelationId,
        supports: &[&DeltaRule],
        fixpoints: &Fixpoints,
    ) -> TokenStream {
        let context = self.context;
        let rules = supports
            .iter()
            .copied()
            .filter(|rule| rule.heads[0].atom.relation == relation)
            .collect_vec();
        if rules.is_empty() {
            return quote!(|_, _| false);
        }
        let no_fixpoints = Fixpoints::new();
        let searches = rules.iter().map(|rule| {
            let mut writer = BodyWriter::new(context, &rule.variables);
            writer.scope = TableScope::Parameters(&no_fixpoints);
            let mut clauses = Vec::new();
            writer.match_value(
                &Term::Compound(Constructor::Tuple, rule.pattern.clone()),
                quote!(*row),
                &mut clauses,
            );
            clauses.extend(rule.operators.iter().flat_map(|operator| writer.write_loop(operator)));
            nest_clauses(clauses, quote!(return true;))
        });
        let tables = list_probed_relations(&rules).collect_vec();
        let parameters = self.emit_table_parameters(&tables);
        let row_type = Module::Engine.emit_row_type(context.program, relation);
        let name = self.functions.add_function("has_support", rules.len(), |name| quote! {
            fn #name<'s>(#parameters row: &#row_type, head_rank: Option<rt::DerivationRank>) -> bool { #(#searches)* false }
        });
        let arguments = tables.iter().map(|id| {
            fixpoints.get(id).map_or(context.emit_table(*id), |handle| quote!(#handle.table()))
        });
        quote!(|row, rank| #name(#(&#arguments,)* row, rank))
    }
}

fn list_probed_relations(rules: &[&DeltaRule]) -> impl Iterator<Item = RelationId> {
    let probes = rules.iter().flat_map(|rule| &rule.operators).filter_map(PlanOperator::probe);
    probes.map(|probe| probe.relation).unique()
}

/// The relations in the heads and in the delta of a recursive rule.
fn list_iterated_relations(rule: &DeltaRule) -> impl Iterator<Item = RelationId> {
    let source =
        if let DeltaSource::Changes { relation, .. } = rule.source { Some(relation) } else { None };
    rule.heads.iter().map(|head| head.atom.relation).chain(source)
}

/// Maps a row to its position in the order of relaxation, if that is by value, as in Dijkstra's algorithm.
fn emit_cost_function(relation: &Relation) -> TokenStream {
    let has_integers = matches!(relation.columns.last(), Some(Column { ty: Type::Integer(ty), .. }) if !ty.is_128_bits());
    let Some(lattice) =
        relation.lattice.filter(|lattice| has_integers && lattice.cycles == CycleKind::Dominated)
    else {
        return quote!(None);
    };
    let sign = (lattice.function == AggregateFunction::Max).then(|| quote!(-));
    quote!(Some(|&(.., value)| #sign (value as i128)))
}
