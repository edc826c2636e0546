//! `#[derive(Value)]`: the implementation of `Value`, and those of its supertraits.

use heck::ToSnakeCase;
use itertools::Itertools;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Error, Result};

use super::api::emit_value_methods;
use super::context::{Fields, VariantShape};

/// Expands `#[derive(occurs::Value)]`.
pub fn derive_value(input: TokenStream) -> TokenStream {
    syn::parse2(input).and_then(emit_impls).unwrap_or_else(Error::into_compile_error)
}

fn emit_impls(mut input: DeriveInput) -> Result<TokenStream> {
    let (variants, definition) = describe_type(&input)?;
    let mut traits = list_supertraits(&input.ident, &variants, &list_discriminants(&input.data));
    for excluded in parse_exclusions(&input)? {
        let Some(index) = traits.iter().position(|(name, ..)| excluded == name) else {
            let names = traits.iter().map(|(name, ..)| name).join("`, `");
            return Err(Error::new(excluded.span(), format!("expected one of `{names}`")));
        };
        traits.remove(index);
    }
    input
        .generics
        .type_params_mut()
        .for_each(|parameter| parameter.bounds.push(syn::parse_quote!(::occurs::Value)));
    let (name, (parameters, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
    let methods = emit_value_methods(&variants);
    let value = quote!(const DEFINITION: &'static str = #definition; #methods);
    let impls = traits.into_iter().chain([("Value", quote!(::occurs::Value), value)]);
    let impls = impls.map(|(_, path, items)| quote!(#[automatically_derived] impl #parameters #path for #name #arguments #bounds { #items }));
    Ok(quote! {
        #[allow(unused, clippy::all)]
        const _: () = {
            use ::core::option::Option::{self, None, Some};
            use ::occurs::__private as rt;
            #(#impls)*
        };
    })
}

/// Returns the variants, and a text that changes with the order or the types of their fields.
fn describe_type(input: &DeriveInput) -> Result<(Vec<VariantShape>, String)> {
    let variants = match &input.data {
        Data::Struct(data) => vec![(None, &data.fields)],
        Data::Enum(data) => {
            data.variants.iter().map(|variant| (Some(&variant.ident), &variant.fields)).collect()
        }
        Data::Union(_) => {
            return Err(Error::new(
                input.ident.span(),
                "`Value` can be derived only for a struct or an enum",
            ));
        }
    };
    let (mut shapes, mut texts) = (Vec::<VariantShape>::new(), Vec::new());
    for (variant, fields) in variants {
        let name = variant.unwrap_or(&input.ident);
        let printed_name = name.unraw().to_string().to_snake_case();
        if shapes.iter().any(|shape| shape.printed_name == printed_name) {
            return Err(Error::new(
                name.span(),
                format!("this variant and an earlier one both print as `{printed_name}`"),
            ));
        }
        let format_field = |field: &syn::Field| {
            let label = field.ident.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
            label + &field.ty.to_token_stream().to_string().replace(' ', "")
        };
        texts.push(format!("{name}({})", fields.iter().map(format_field).join(", ")));
        let fields = match fields {
            syn::Fields::Unit => Fields::Unit,
            syn::Fields::Unnamed(_) => Fields::Unnamed(fields.len()),
            syn::Fields::Named(_) => {
                Fields::Named(fields.iter().filter_map(|field| field.ident.clone()).collect())
            }
        };
        shapes.push(VariantShape { variant: variant.cloned(), printed_name, fields });
    }
    Ok((shapes, format!("{} {{ {} }}", input.ident, texts.join(", "))))
}

/// Parses each `#[value(except(Debug, Clone))]`.
fn parse_exclusions(input: &DeriveInput) -> Result<Vec<Ident>> {
    let mut excluded = Vec::new();
    for attribute in input.attrs.iter().filter(|attribute| attribute.path().is_ident("value")) {
        attribute.parse_nested_meta(|option| {
            if !option.path.is_ident("except") {
                return Err(option.error(
                    "expected `except(...)`, with the traits that the type implements itself",
                ));
            }
            option.parse_nested_meta(|name| {
                name.path.require_ident().map(|name| excluded.push(name.clone()))
            })
        })?;
    }
    Ok(excluded)
}

/// The expressions by which the standard derives order the variants.
fn list_discriminants(data: &Data) -> Vec<TokenStream> {
    let Data::Enum(data) = data else { return vec![quote!(0)] };
    let (mut base, mut offset) = (quote!(0), -1_isize);
    let get_discriminant = |variant: &syn::Variant| {
        offset += 1;
        if let Some((_, value)) = &variant.discriminant {
            (base, offset) = (quote!((#value) as isize), 0);
        }
        quote!(const { #base + #offset })
    };
    data.variants.iter().map(get_discriminant).collect()
}

/// The name, the path and the items of each trait, which behave as those of the standard derives.
fn list_supertraits(
    owner: &Ident,
    variants: &[VariantShape],
    discriminants: &[TokenStream],
) -> Vec<(&'static str, TokenStream, TokenStream)> {
    let patterns: Vec<_> = variants
        .iter()
        .map(|variant| (variant.bind_fields("left"), variant.bind_fields("right")))
        .collect();
    let (lefts, left_fields): (Vec<_>, Vec<_>) =
        patterns.iter().map(|((fields, pattern), _)| (pattern, fields)).unzip();
    let (rights, right_fields): (Vec<_>, Vec<_>) =
        patterns.iter().map(|(_, (fields, pattern))| (pattern, fields)).unzip();
    let ordering = quote!(::core::cmp::Ordering);
    let get_index =
        quote!((|value: &Self| -> isize { match *value { #(#lefts => #discriminants,)* } }));
    let debug_arms = variants.iter().map(|variant| emit_debug_arm(owner, variant));
    vec![
        (
            "Clone",
            quote!(::core::clone::Clone),
            quote!(
                #[inline]
                fn clone(&self) -> Self {
                    *self
                }
            ),
        ),
        ("Copy", quote!(::core::marker::Copy), quote!()),
        (
            "Debug",
            quote!(::core::fmt::Debug),
            quote! {
                fn fmt(&self, formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { match *self { #(#debug_arms)* } }
            },
        ),
        (
            "PartialEq",
            quote!(::core::cmp::PartialEq),
            quote! {
                #[inline] fn eq(&self, other: &Self) -> bool {
                    match (*self, *other) { #((#lefts, #rights) => true #(&& #left_fields == #right_fields)*,)* _ => false }
                }
            },
        ),
        ("Eq", quote!(::core::cmp::Eq), quote!()),
        (
            "PartialOrd",
            quote!(::core::cmp::PartialOrd),
            quote! {
                #[inline] fn partial_cmp(&self, other: &Self) -> Option<#ordering> { Some(::core::cmp::Ord::cmp(self, other)) }
            },
        ),
        (
            "Ord",
            quote!(::core::cmp::Ord),
            quote! {
                #[inline] fn cmp(&self, other: &Self) -> #ordering {
                    match (*self, *other) {
                        #((#lefts, #rights) => ::core::cmp::Ordering::Equal #(.then_with(|| ::core::cmp::Ord::cmp(&#left_fields, &#right_fields)))*,)*
                        _ => ::core::cmp::Ord::cmp(&#get_index(self), &#get_index(other)),
                    }
                }
            },
        ),
        (
            "Hash",
            quote!(::core::hash::Hash),
            quote! {
                #[inline] fn hash<Hasher: ::core::hash::Hasher>(&self, hasher: &mut Hasher) {
                    ::core::hash::Hash::hash(&#get_index(self), hasher);
                    match *self { #(#lefts => { #(::core::hash::Hash::hash(&#left_fields, hasher);)* })* }
                }
            },
        ),
    ]
}

fn emit_debug_arm(owner: &Ident, variant: &VariantShape) -> TokenStream {
    let ((values, pattern), name) = (
        variant.bind_fields("field"),
        variant.variant.as_ref().unwrap_or(owner).unraw().to_string(),
    );
    let Fields::Named(fields) = &variant.fields else {
        return quote!(#pattern => formatter.debug_tuple(#name) #(.field(&#values))* .finish(),);
    };
    let fields = fields.iter().map(|field| field.unraw().to_string());
    quote!(#pattern => formatter.debug_struct(#name) #(.field(#fields, &#values))* .finish(),)
}
