//! The imports, the types, the constants and the functions that the rules declare.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::emit_docs;
use super::functions::{emit_function, emit_primitive_type, parse_spanned};
use crate::analysis::naming::ident;
use crate::codegen::context::{CodegenContext, Module, get_foreign_alias};
use crate::frontend::ast::{Name, Rust};
use crate::ir::{Alias, ConstItem, Constant, Enum, Field, FunctionBody, Program, Term, Type};

pub fn emit_declarations(context: &CodegenContext) -> TokenStream {
    let program = context.program;
    let has_rust =
        program.functions.iter().any(|function| !matches!(function.body, FunctionBody::External));
    let prelude = has_rust.then(|| quote!(::occurs::__private::prelude::*));
    let imports = prelude.into_iter().chain(program.uses.iter().map(Rust::tokens));
    let imports = imports.map(|tree| quote!(#[allow(unused_imports)] use #tree;));
    let enums = program.enums.iter().map(|declared| emit_enum(program, declared));
    let aliases = program.aliases.iter().map(|alias| emit_alias(program, alias));
    let foreign_types = program.foreign_types.iter().enumerate();
    let foreign_types = foreign_types.map(|(index, path)| emit_foreign_alias(context, index, path));
    let constants =
        program.constants.iter().filter_map(|constant| emit_constant(context, constant));
    let functions = program.functions.iter().map(|function| emit_function(context, function));
    imports
        .chain(enums)
        .chain(aliases)
        .chain(foreign_types)
        .chain(constants)
        .chain(functions)
        .collect()
}

fn emit_enum(program: &Program, declared: &Enum) -> TokenStream {
    let docs = emit_docs(&declared.docs, || format!(" The type `{}` of the rules.", declared.name));
    let variants = declared.variants.iter().map(|variant| {
        let (docs, name) = (&variant.docs, ident(&variant.name.text));
        let fields = variant.fields.iter().map(|field| emit_field(program, field));
        match variant.fields.len() {
            _ if declared.is_struct => quote!(#(#fields),*),
            0 => quote!(#(#[doc = #docs])* #name),
            _ => quote!(#(#[doc = #docs])* #name(#(#fields),*)),
        }
    });
    let (keyword, name) = (
        if declared.is_struct { quote!(struct) } else { quote!(enum) },
        ident(&declared.name.text),
    );
    quote! {
        #docs
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub #keyword #name { #(#variants),* }
    }
}

fn emit_field(program: &Program, field: &Field) -> TokenStream {
    let (docs, name, ty) = (
        &field.docs,
        field.name.iter().map(|name| ident(name)),
        Module::Api.emit_type(program, &field.ty),
    );
    let ty = if field.is_interned { quote!(::occurs::Interned<#ty>) } else { ty };
    quote!(#(#[doc = #docs])* #(pub #name:)* #ty)
}

fn emit_alias(program: &Program, alias: &Alias) -> TokenStream {
    let docs = emit_docs(&alias.docs, || format!(" The type `{}` of the rules.", alias.name));
    let (name, ty) = (ident(&alias.name.text), Module::Api.emit_type(program, &alias.ty));
    quote!(#docs pub type #name = #ty;)
}

/// If the type does not implement `Value`, rustc reports that once, at the user's tokens. The alias is then
/// erroneous, which suppresses the errors of all its uses.
fn emit_foreign_alias(context: &CodegenContext, index: usize, path: &Name) -> TokenStream {
    let [span, _] = context.sources.get_token_spans(path.span);
    let (alias, path) = (get_foreign_alias(index), Module::Api.emit_path(&path.text, span));
    let check = quote_spanned!(span=> ::occurs::__private::check_value::<#path>());
    quote! {
        #[cfg(not(doc))]
        type #alias = ::occurs::__private::Checked<#path, { #check }>;
        #[cfg(doc)]
        type #alias = #path;
    }
}

/// Returns `None` if the value has no simple form in Rust.
fn emit_constant(context: &CodegenContext, constant: &ConstItem) -> Option<TokenStream> {
    let [span, _] = context.sources.get_token_spans(constant.name.span);
    let text = match (&constant.rust_initializer, &constant.value) {
        (Some(text), _) => text.clone(),
        (None, Term::Constant(Constant::Rust(rust))) => rust.path.clone(),
        (None, value @ Term::Constant(_)) => {
            context.program.printer(&Default::default()).format_term(value)
        }
        _ => return None,
    };
    let ty = match &constant.ty {
        Type::Symbol | Type::Text if text.starts_with('"') => quote!(&str),
        ty @ (Type::Integer(_) | Type::Float(_) | Type::Bool | Type::Char | Type::Foreign(_)) => {
            emit_primitive_type(context.program, ty)
        }
        _ => return None,
    };
    let docs =
        emit_docs(&constant.docs, || format!(" The constant `{}` of the rules.", constant.name));
    let (name, value) = (ident(&constant.name.text), parse_spanned(&text, span));
    Some(
        quote!(#docs #[allow(unused_parens, non_upper_case_globals, clippy::all)] pub const #name: #ty = #value;),
    )
}
