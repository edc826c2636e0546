//! The clauses of a body, and their translation to nested Rust loops.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

use crate::codegen::context::emit_conjunction;

pub enum Clause {
    Let(TokenStream, TokenStream),
    IfLet(TokenStream, TokenStream),
    If(TokenStream),
    For(TokenStream, TokenStream),
}

/// Emits Rust that runs `innermost` wherever all `clauses` hold.
pub fn nest_clauses(clauses: Vec<Clause>, innermost: TokenStream) -> TokenStream {
    let first_loop = clauses.iter().position(|clause| matches!(clause, Clause::For(..)));
    clauses.into_iter().enumerate().rfold(innermost, |inner, (index, clause)| {
        // Inside a loop, a guard keeps the depth of nesting at the number of loops.
        let is_in_loop = first_loop.is_some_and(|first| first < index);
        match clause {
            Clause::Let(pattern, value) => quote!(let #pattern = #value; #inner),
            Clause::IfLet(pattern, value) if is_in_loop => {
                quote!(let #pattern = #value else { continue }; #inner)
            }
            Clause::IfLet(pattern, value) => quote!(if let #pattern = #value { #inner }),
            Clause::If(test) if is_in_loop => {
                let negation = emit_negation(test);
                quote!(if #negation { continue } #inner)
            }
            Clause::If(test) => quote!(if #test { #inner }),
            Clause::For(pattern, values) => quote!(for #pattern in #values { #inner }),
        }
    })
}

fn emit_negation(test: TokenStream) -> TokenStream {
    let tokens = Vec::from_iter(test.clone());
    match &tokens[..] {
        [TokenTree::Punct(sign), operand @ ..]
            if sign.as_char() == '!' && is_call_chain(operand) =>
        {
            quote!(#(#operand)*)
        }
        _ if is_call_chain(&tokens) => quote!(!#test),
        _ => quote!(!(#test)),
    }
}

/// Whether `tokens` are only fields and method calls, so that `!` applies to all of them.
fn is_call_chain(tokens: &[TokenTree]) -> bool {
    let signs = tokens.iter().filter_map(|token| match token {
        TokenTree::Punct(sign) => Some(sign.as_char()),
        _ => None,
    });
    let is_call = |token: &TokenTree| matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis);
    let has_name = |token: &TokenTree| matches!(token, TokenTree::Ident(_));
    tokens.first().is_some_and(has_name)
        && tokens.last().is_some_and(is_call)
        && String::from_iter(signs).replace("::<>", "").chars().all(|sign| sign == '.')
}

/// Emits the body of a function that returns `value` for the first match of `clauses`, or else `default`.
pub fn emit_first_match(
    clauses: Vec<Clause>,
    value: TokenStream,
    default: TokenStream,
) -> TokenStream {
    if clauses.iter().all(|clause| matches!(clause, Clause::Let(..))) {
        return nest_clauses(clauses, value);
    }
    let search = nest_clauses(clauses, quote!(return #value;));
    quote!(#search #default)
}

/// Emits the body of a function that returns whether `clauses` have a match.
pub fn emit_any_match(clauses: Vec<Clause>) -> TokenStream {
    let tests = clauses
        .iter()
        .map(|clause| if let Clause::If(test) = clause { Some(test.clone()) } else { None });
    match tests.collect::<Option<Vec<_>>>() {
        Some(tests) => emit_conjunction(tests),
        None => emit_first_match(clauses, quote!(true), quote!(false)),
    }
}
