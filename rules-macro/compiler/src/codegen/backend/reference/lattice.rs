//! Recursive lattices by naive iteration, around a program that is ordinary Datalog.
//!
//! The recursive atoms read an estimate, the rules derive candidates, and the lattice is their `min` or
//! `max`. The program runs again, with the lattice as its estimate, until the two are equal.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::codegen::backend::emit_lattice_limits;
use crate::codegen::context::{CodegenContext, emit_number};
use crate::ir::{RelationId, StateVersion};

pub const ESTIMATE_PREFIX: &str = "estimate";
pub const CANDIDATE_PREFIX: &str = "candidate";

pub fn get_estimate_variable(context: &CodegenContext, lattice: RelationId) -> Ident {
    format_ident!("last_{}", context.storage_names.get_table(lattice))
}

/// Repeats `run` until every lattice is stable, and then runs `finish`. A stratum starts anew whenever an
/// earlier one changes, as it need not be monotone in that.
pub fn emit_iteration(
    context: &CodegenContext,
    run: &TokenStream,
    finish: &TokenStream,
) -> TokenStream {
    let strata = context.plan.list_lattice_strata(context.program);
    if strata.is_empty() {
        return quote!(#run #finish);
    }
    let list_estimates = |strata: &[&[RelationId]]| {
        Vec::from_iter(strata.concat().into_iter().map(|id| get_estimate_variable(context, id)))
    };
    let tests = strata.iter().enumerate().map(|(number, stratum)| {
        let (estimates, later) = (list_estimates(&[stratum]), list_estimates(&strata[number + 1..]));
        let results = stratum.iter().map(|id| context.storage_names.get_read_name(*id, StateVersion::Post));
        let (number, limits) = (emit_number(number), emit_lattice_limits(context, stratum));
        quote! {
            if [#(rt::update_estimate(&mut #estimates, &#results)),*].contains(&true) {
                #(#later.clear();)*
                if rounds.begin_round(#number, #(#estimates.len())+*, cx, #limits) { continue } else { return }
            }
        }
    });
    let estimates = list_estimates(&strata);
    quote! {
        let mut rounds = rt::LatticeRounds::default();
        #(let mut #estimates = Vec::new();)*
        loop { #run #(#tests)* #finish break; }
    }
}
