//! Prints a Datalog program for stock ascent, which stores, indexes, stratifies and iterates it.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::datalog::DatalogProgram;
use super::rule_printer::{Aggregation, Argument, Dialect, PrintedRule, print_rule};
use crate::codegen::backend::ascent_syntax::emit_ascent_clause;
use crate::codegen::body::{Binding, Clause};
use crate::codegen::context::CodegenContext;

struct Ascent;

/// Emits statements that run `program`, and bind each of `outputs` to the `Vec` of its rows.
pub fn print_program(
    context: &CodegenContext,
    program: &DatalogProgram,
    outputs: &[Ident],
) -> TokenStream {
    let declarations = program.relations.iter().map(|(name, relation)| {
        let (columns, input) =
            (&relation.columns, relation.input.as_ref().map(|input| quote!(= #input)));
        quote!(relation #name(#(#columns),*) #input;)
    });
    let rules = program.rules.iter().map(|rule| {
        let PrintedRule { comment, head_relation, head_arguments, clauses } =
            print_rule(context, program, rule, &mut Ascent);
        quote!(#comment #head_relation(#(#head_arguments),*) <-- #(#clauses),*;)
    });
    quote! {
        let program = ascent::ascent_run! { #(#declarations)* #(#rules)* };
        #(let #outputs = program.#outputs;)*
    }
}

impl Dialect for Ascent {
    const BINDING: Binding = Binding::Reference;
    const HAS_AGGREGATORS: bool = true;

    fn print_atom(&mut self, relation: &Ident, arguments: Vec<Argument>) -> TokenStream {
        let arguments =
            arguments.into_iter().map(|(Argument::Known(tokens) | Argument::Free(tokens))| tokens);
        quote!(#relation(#(#arguments),*))
    }

    fn print_clause(&self, clause: Clause) -> TokenStream {
        emit_ascent_clause(clause)
    }

    fn print_aggregation(&mut self, aggregation: Aggregation) -> TokenStream {
        let Aggregation { result, aggregator, columns, relation, arguments } = aggregation;
        let atom = self.print_atom(&relation, arguments);
        quote!(agg #result = #aggregator(#(#columns),*) in #atom)
    }
}
