//! How the values of an enum or a struct are printed and parsed.

use proc_macro2::TokenStream;
use quote::quote;

use crate::analysis::naming::ident;
use crate::codegen::context::VariantShape;
use crate::ir::Enum;

pub fn emit_value_impl(declared: &Enum) -> TokenStream {
    let variants: Vec<_> =
        (0..declared.variants.len()).map(|index| VariantShape::new(declared, index)).collect();
    let (name, methods) = (ident(&declared.name.text), emit_value_methods(&variants));
    quote! {
        impl ::occurs::Value for super::#name { #methods }

        impl ::std::fmt::Display for super::#name {
            fn fmt(&self, formatter: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                write!(formatter, "{:#}", ::occurs::Value::to_term(self))
            }
        }
    }
}

/// The methods of `Value`. They name `rt`, and the prelude's `Option`.
pub fn emit_value_methods(variants: &[VariantShape]) -> TokenStream {
    let (print_arms, parse_arms) =
        (variants.iter().map(emit_print_arm), variants.iter().map(emit_parse_arm));
    quote! {
        fn to_term(&self) -> ::occurs::Term {
            match *self { #(#print_arms)* }
        }

        fn read(cursor: &mut ::occurs::Cursor<'_>) -> Option<Self> {
            match &*cursor.symbol()? { #(#parse_arms)* _ => None }
        }
    }
}

fn emit_print_arm(variant: &VariantShape) -> TokenStream {
    let ((fields, pattern), text) = (variant.bind_fields("field"), &variant.printed_name);
    quote!(#pattern => ::occurs::Term::apply(#text, rt::convert_values(&[#(&#fields),*])),)
}

fn emit_parse_arm(variant: &VariantShape) -> TokenStream {
    let ((fields, value), text) = (variant.bind_fields("field"), &variant.printed_name);
    if fields.is_empty() {
        return quote!(#text => Some(#value),);
    }
    let separators = ["("].into_iter().chain(std::iter::repeat(","));
    let reads = fields
        .iter()
        .zip(separators)
        .map(|(field, separator)| quote!(let #field = cursor.after(#separator)?;));
    quote!(#text => { #(#reads)* cursor.expect(")")?; Some(#value) })
}
