//! The parts of ascent's syntax that both translations print.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::codegen::body::{Binding, BodyWriter, Clause};
use crate::ir::Term;

pub fn emit_ascent_clause(clause: Clause) -> TokenStream {
    match clause {
        Clause::Let(pattern, value) => quote!(let #pattern = #value),
        Clause::IfLet(pattern, value) => quote!(if let #pattern = #value),
        Clause::If(test) => quote!(if #test),
        Clause::For(pattern, values) => quote!(for #pattern in #values),
    }
}

/// The columns that an ascent `agg` clause passes to its aggregator.
#[derive(Default)]
pub struct AggregatedColumns {
    pub names: Vec<Ident>,
    patterns: Vec<TokenStream>,
    types: Vec<TokenStream>,
    /// What the columns must still match.
    pub clauses: Vec<Clause>,
}

impl AggregatedColumns {
    /// Adds a column that must match `term`, and returns its argument in the atom.
    pub fn add(&mut self, writer: &mut BodyWriter, term: &Term, ty: &TokenStream) -> TokenStream {
        if *term == Term::Wildcard {
            return quote!(_);
        }
        let pattern = writer.bind_pattern(term, Binding::Value, &mut self.clauses);
        let name = syn::parse2(pattern.clone()).unwrap_or_else(|_| writer.claim_name("column"));
        self.names.push(name.clone());
        self.patterns.push(quote!(&#pattern));
        self.types.push(quote!(&#ty));
        quote!(#name)
    }

    /// The parameter of a closure that takes the columns.
    pub fn emit_parameter(&self) -> TokenStream {
        let (patterns, types) = (&self.patterns, &self.types);
        quote!((#(#patterns,)*): (#(#types,)*))
    }
}
