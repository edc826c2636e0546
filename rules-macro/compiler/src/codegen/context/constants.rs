//! The statics that generated code refers to: interned symbols, Rust constants, and the source location of each rule.

use std::cell::RefCell;

use indexmap::IndexSet;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::{Module, emit_number};
use crate::diagnostics::{Sources, Span};
use crate::ir::{Origin, Program, RustConstant, Type};

#[derive(Default)]
pub struct ConstantPool {
    symbols: RefCell<IndexSet<String>>,
    rust_constants: RefCell<IndexSet<RustConstant>>,
    rule_sources: RefCell<IndexSet<RuleSource>>,
}

#[derive(PartialEq, Eq, Hash)]
struct RuleSource {
    name: String,
    span: Span,
}

impl ConstantPool {
    pub fn intern_symbol(&self, text: &str) -> Ident {
        format_ident!("SYMBOL_{}", self.symbols.borrow_mut().insert_full(text.to_owned()).0)
    }

    /// Returns an expression. It is no bare name, which a Datalog atom would bind.
    pub fn intern_rust_constant(&self, constant: &RustConstant) -> TokenStream {
        let name = format_ident!(
            "CONSTANT_{}",
            self.rust_constants.borrow_mut().insert_full(constant.clone()).0
        );
        if is_converted(&constant.ty) { quote!(*#name) } else { quote!(self::#name) }
    }

    pub fn intern_origin(&self, origin: &Origin) -> Ident {
        let source = RuleSource { name: origin.name.clone(), span: origin.span };
        format_ident!("RULE_{}", self.rule_sources.borrow_mut().insert_full(source).0)
    }

    /// Call it last, once all other code has been emitted.
    pub fn emit_statics(&self, program: &Program, sources: &Sources) -> TokenStream {
        let symbols = self.symbols.take().into_iter().enumerate().map(|(index, text)| {
            let constant = format_ident!("SYMBOL_{index}");
            quote!(static #constant: rt::LazySymbol = rt::LazySymbol::new(|| #text.into());)
        });
        let rules = self.rule_sources.take().into_iter().enumerate().map(
            |(index, RuleSource { name, span })| {
                let (constant, location) = (format_ident!("RULE_{index}"), sources.locate(span));
                let (file, line) = (location.file, emit_number(location.line));
                quote!(static #constant: rt::RuleSource = rt::locate_rule(#name, #file, #line);)
            },
        );
        let constants = self.rust_constants.take().into_iter().enumerate().map(|(index, constant)| {
            let ([span, _], name) = (sources.get_token_spans(constant.span), format_ident!("CONSTANT_{index}"));
            let (ty, path) = (Module::Engine.emit_type(program, &constant.ty), Module::Engine.emit_path(&constant.path, span));
            if is_converted(&constant.ty) {
                let value = quote_spanned!(span=> #path.into());
                quote!(static #name: ::std::sync::LazyLock<#ty> = ::std::sync::LazyLock::new(|| #value);)
            } else {
                quote!(const #name: #ty = #path;)
            }
        });
        symbols.chain(constants).chain(rules).collect()
    }
}

/// Whether a Rust constant for `ty` usually has another type, such as `&str` or `f64`.
fn is_converted(ty: &Type) -> bool {
    matches!(ty, Type::Symbol | Type::Id | Type::Float(_) | Type::List(_))
}
