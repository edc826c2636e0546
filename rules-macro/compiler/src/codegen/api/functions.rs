//! The functions that the rules declare, and those of the Rust expressions in them.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use super::emit_docs;
use crate::analysis::naming::ident;
use crate::codegen::context::{CodegenContext, Module};
use crate::frontend::ast::Name;
use crate::ir::{Cardinality, Function, FunctionBody, IntegerType, Program, Type};

pub fn emit_function(context: &CodegenContext, function: &Function) -> TokenStream {
    let name = emit_spanned_name(context, &function.name);
    let parameters: Vec<_> =
        function.parameters.iter().map(|(name, _)| emit_spanned_name(context, name)).collect();
    let types = function.parameters.iter().map(|(_, ty)| ty);
    if !types.clone().chain([&function.result]).all(Type::is_known) {
        return quote!(pub fn #name(#(#parameters: impl Sized),*) {});
    }
    let result = emit_primitive_type(context.program, &function.result);
    let result = match function.cardinality {
        Cardinality::One => result,
        Cardinality::Optional => quote!(::core::option::Option<#result>),
        Cardinality::Many => quote!(impl ::core::iter::Iterator<Item = #result>),
    };
    let types = types.map(|ty| emit_primitive_type(context.program, ty));
    let signature = quote!(fn #name(#(#parameters: #types),*) -> #result);
    let body = match &function.body {
        FunctionBody::Block(body) => body.tokens(),
        FunctionBody::External => quote_spanned!(name.span()=> { super::#name(#(#parameters),*) }),
        FunctionBody::Expression(_) => {
            let value = emit_expression(function, name.span());
            return quote!(#[inline] #[allow(unused_parens, clippy::all)] #signature { #value });
        }
    };
    let docs =
        emit_docs(&function.docs, || format!(" The function `{}` of the rules.", function.name));
    quote!(#docs pub #signature #body)
}

fn emit_expression(function: &Function, span: Span) -> TokenStream {
    let text = function.format_call(function.parameters.iter().map(|(name, _)| name.to_string()));
    let value = parse_spanned(&text, span);
    match function.result {
        Type::Integer(IntegerType::I128) => {
            quote_spanned!(span=> ::occurs::__private::ToI128::to_i128(#value))
        }
        Type::Float(float) => {
            let name = ident(float.get_primitive_name());
            quote_spanned!(span=> ::occurs::__private::ToF64::to_f64(#value) as #name)
        }
        Type::Symbol | Type::Id | Type::Integer(IntegerType::U128) => {
            quote_spanned!(span=> ::core::convert::Into::into(#value))
        }
        _ => value,
    }
}

/// As `emit_type`, but a float is Rust's own.
pub fn emit_primitive_type(program: &Program, ty: &Type) -> TokenStream {
    let Type::Float(float) = ty else { return Module::Api.emit_type(program, ty) };
    let name = ident(float.get_primitive_name());
    quote!(#name)
}

/// Parses Rust `text`, so that rustc reports its errors at `span`.
pub fn parse_spanned(text: &str, span: Span) -> TokenStream {
    fn set_spans(tokens: TokenStream, span: Span) -> TokenStream {
        let set_span = |mut token| {
            if let TokenTree::Group(group) = &token {
                token = Group::new(group.delimiter(), set_spans(group.stream(), span)).into();
            }
            TokenTree::set_span(&mut token, span);
            token
        };
        tokens.into_iter().map(set_span).collect()
    }
    set_spans(text.parse().unwrap_or_default(), span)
}

/// A body from a file has the hygiene of the macro call, so its parameters must have it too.
fn emit_spanned_name(context: &CodegenContext, name: &Name) -> Ident {
    let mut identifier = ident(&name.text);
    if name.span.file.is_none() {
        identifier.set_span(context.sources.get_token_spans(name.span)[0]);
    }
    identifier
}
