//! Prints a Datalog program for crepe.
//!
//! Crepe has no aggregates, so the program is split into stages. A stage receives the relations that
//! it aggregates from earlier stages, grouped by the known columns.

use std::collections::HashMap;

use indexmap::IndexSet;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::datalog::{BodyItem, DatalogProgram, DatalogRule};
use super::rule_printer::{Aggregation, Argument, Dialect, PrintedRule, print_rule};
use crate::codegen::body::{Binding, Clause};
use crate::codegen::context::{CodegenContext, emit_number};

/// Emits statements that run `program`, and bind each relation to the `Vec` of its rows.
pub fn print_program(context: &CodegenContext, program: &DatalogProgram) -> TokenStream {
    let variables = program.relations.iter().map(|(name, relation)| {
        let (columns, input) =
            (&relation.columns, relation.input.clone().unwrap_or_else(|| quote!(Vec::new())));
        quote!(let mut #name: Vec<(#(#columns,)*)> = #input;)
    });
    let stages = assign_stages(program);
    let stage_count = stages.values().max().map_or(0, |last| last + 1);
    let stages = (0..stage_count).map(|stage| {
        let rules: Vec<_> = program
            .rules
            .iter()
            .filter(|rule| stages[&rule.head.get_relation()] == stage)
            .collect();
        Stage::print(context, program, &rules)
    });
    quote!(#(#variables)* #({ #stages })*)
}

/// Gives each derived relation the least stage that is after those of the relations which it aggregates.
fn assign_stages(program: &DatalogProgram) -> HashMap<Ident, usize> {
    let mut stages: HashMap<_, _> =
        program.rules.iter().map(|rule| (rule.head.get_relation(), 0)).collect();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for rule in &program.rules {
            let get_min_stage = |item: &BodyItem| {
                Some(stages.get(&item.get_atom()?.relation)? + usize::from(needs_groups(item)))
            };
            let (head, stage) = (
                rule.head.get_relation(),
                rule.body.iter().filter_map(get_min_stage).max().unwrap_or(0),
            );
            if stage > stages[&head] {
                stages.insert(head, stage);
                has_changed = true;
            }
        }
    }
    stages
}

/// Crepe negates only atoms whose arguments are values or `_`.
fn needs_groups(item: &BodyItem) -> bool {
    match item {
        BodyItem::Atom(_) => false,
        BodyItem::Negation(atom, tests) => {
            !tests.is_empty()
                || atom.arguments.iter().any(|term| matches!(term, crate::ir::Term::Compound(..)))
        }
        _ => true,
    }
}

/// One crepe program.
struct Stage<'s> {
    program: &'s DatalogProgram,
    derived: IndexSet<Ident>,
    used: IndexSet<Ident>,
    group_declarations: Vec<TokenStream>,
    groupings: Vec<TokenStream>,
    group_inputs: Vec<TokenStream>,
}

impl Stage<'_> {
    fn print(
        context: &CodegenContext,
        program: &DatalogProgram,
        rules: &[&DatalogRule],
    ) -> TokenStream {
        let derived: IndexSet<_> = rules.iter().map(|rule| rule.head.get_relation()).collect();
        let (group_declarations, groupings, group_inputs) = Default::default();
        let mut stage = Stage {
            program,
            used: derived.clone(),
            derived,
            group_declarations,
            groupings,
            group_inputs,
        };
        let rules: Vec<_> = rules
            .iter()
            .map(|rule| {
                let PrintedRule { comment, head_relation, head_arguments, clauses } =
                    print_rule(context, program, rule, &mut stage);
                let head = get_struct_name(&head_relation);
                quote!(#comment #head(#(#head_arguments),*) <- #(#clauses),*;)
            })
            .collect();
        let (declarations, inputs): (Vec<_>, Vec<_>) =
            stage.used.iter().map(|name| stage.declare_relation(name)).unzip();
        let outputs: Vec<_> =
            (0..stage.derived.len()).map(|index| format_ident!("output{index}")).collect();
        let results = stage.derived.iter().zip(&outputs).map(|(name, output)| {
            let columns = (0..program.relations[name].columns.len()).map(emit_number);
            quote!(#name = #output.into_iter().map(|row| (#(row.#columns,)*)).collect();)
        });
        let Stage { group_declarations, groupings, group_inputs, .. } = &stage;
        quote! {
            rt::crepe! { #(#declarations)* #(#group_declarations)* #(#rules)* }
            #(#groupings)*
            let mut program = Crepe::new();
            #(#inputs)*
            #(#group_inputs)*
            let (#(#outputs,)*) = program.run();
            #(#results)*
        }
    }

    /// Returns the declarations of a relation, and the statement that passes its rows to the program.
    /// An input cannot be derived, so a derived relation copies its initial rows from another.
    fn declare_relation(&self, name: &Ident) -> (TokenStream, TokenStream) {
        let (relation, own) = (&self.program.relations[name], get_struct_name(name));
        let (types, columns) = (&relation.columns, (0..relation.columns.len()).map(emit_number));
        let input =
            if self.derived.contains(name) { format_ident!("Initial_{name}") } else { own.clone() };
        let variables: Vec<_> =
            (0..types.len()).map(|column| format_ident!("column{column}")).collect();
        let output = self.derived.contains(name).then(|| quote!(@output struct #own(#(#types),*);));
        if output.is_some() && relation.input.is_none() {
            return (quote!(#output), quote!());
        }
        let copy =
            output.as_ref().map(|_| quote!(#own(#(#variables),*) <- #input(#(#variables),*);));
        let declarations = quote!(@input struct #input(#(#types),*); #output #copy);
        (declarations, quote!(program.extend(#name.iter().map(|row| #input(#(row.#columns),*)));))
    }
}

/// A tuple struct cannot have the name of a local variable.
fn get_struct_name(relation: &Ident) -> Ident {
    format_ident!("R_{relation}")
}

impl Dialect for Stage<'_> {
    const BINDING: Binding = Binding::Value;
    const HAS_AGGREGATORS: bool = false;

    /// A known value is in parentheses, as crepe would bind a bare name again if a `for` had bound it.
    fn print_atom(&mut self, relation: &Ident, arguments: Vec<Argument>) -> TokenStream {
        self.used.insert(relation.clone());
        let arguments = arguments.into_iter().map(|argument| match argument {
            Argument::Known(value) => quote!((#value)),
            Argument::Free(pattern) => pattern,
        });
        let name = get_struct_name(relation);
        quote!(#name(#(#arguments),*))
    }

    fn print_clause(&self, clause: Clause) -> TokenStream {
        match clause {
            Clause::Let(pattern, value) | Clause::IfLet(pattern, value) => {
                quote!(let #pattern = #value)
            }
            Clause::If(test) => quote!((#test)),
            Clause::For(pattern, values) => quote!(for #pattern in #values),
        }
    }

    fn print_aggregation(&mut self, aggregation: Aggregation) -> TokenStream {
        let Aggregation { result, aggregator, relation, arguments, .. } = aggregation;
        let types = &self.program.relations[&relation].columns;
        let (mut key_types, mut key_columns, mut key_values, mut value_columns) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (column, argument) in arguments.into_iter().enumerate() {
            match argument {
                Argument::Known(value) => {
                    key_types.push(&types[column]);
                    key_columns.push(emit_number(column));
                    key_values.push(value);
                }
                Argument::Free(pattern) => {
                    value_columns.extend((pattern.to_string() != "_").then(|| emit_number(column)))
                }
            }
        }
        let number = self.groupings.len();
        let (name, groups) =
            (format_ident!("Groups{number}"), format_ident!("occurs_groups{number}"));
        self.group_declarations.push(quote!(@input struct #name<'a>(rt::ByAddress<'a, rt::Groups<(#(#key_types,)*), (#(#types,)*)>>);));
        self.groupings.push(
            quote!(let #groups = rt::Groups::new(&#relation, |row| (#(row.#key_columns,)*));),
        );
        self.group_inputs.push(quote!(program.extend([#name(rt::ByAddress(&#groups))]);));
        let rows =
            quote!(#groups.0.get_rows(&(#(#key_values,)*)).map(|row| (#(&row.#value_columns,)*)));
        quote!(#name(#groups), let Some(#result) = #aggregator(#rows))
    }
}
