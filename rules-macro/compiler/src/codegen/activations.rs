//! The implementation of `Activations`: what the agenda needs to know about each operator.

use proc_macro2::TokenStream;
use quote::quote;

use super::backend::BackendCode;
use super::context::{CodegenContext, emit_disjunction};
use super::search::emit_search_items;
use super::storage::emit_is_changing;

pub fn emit_activations_impl(context: &CodegenContext, backend: &BackendCode) -> TokenStream {
    let BackendCode { update_activations, enumerate_matches, activation_items, .. } = backend;
    let ranks = context.list_firing_operators().map(|firing| {
        let (pattern, rank) =
            (context.emit_variant(firing.operator.matched, quote!(_)), firing.emit_rank());
        quote!(#pattern => #rank,)
    });
    let postconditions =
        context.list_firing_operators().flat_map(|firing| firing.firing.postconditions.clone());
    let violates_postcondition = emit_is_changing(context, postconditions.collect());
    let operators = context.list_firing_operators();
    let has_postconditions = operators
        .filter(|operator| !operator.firing.postconditions.is_empty())
        .map(|operator| context.emit_variant(operator.operator.matched, quote!(_)))
        .map(|pattern| quote!(matches!(firing, #pattern)));
    let (has_postconditions, search_items) =
        (emit_disjunction(has_postconditions), emit_search_items(context));
    quote! {
        impl rt::Activations<super::Rules> for State {
            #[inline]
            fn update_activations(&self, cx: &rt::Context, candidates: &[super::Firing], update: &mut rt::AgendaUpdate<super::Firing>) {
                let tables = &self.tables;
                #update_activations
            }

            #[inline]
            fn enumerate_matches(
                &self,
                cx: &rt::Context,
                operator: rt::Rank,
                requested: rt::EnumerationMode,
                out: &mut Vec<super::Firing>,
            ) -> rt::EnumerationMode {
                let tables = &self.tables;
                #enumerate_matches
            }

            #[inline]
            fn get_rank(firing: &super::Firing) -> rt::Rank {
                match *firing { #(#ranks)* }
            }

            #[inline]
            fn has_postconditions(firing: &super::Firing) -> bool {
                #has_postconditions
            }

            #[inline]
            fn violates_postcondition(&self) -> bool {
                #violates_postcondition
            }

            #activation_items
            #search_items
        }
    }
}
