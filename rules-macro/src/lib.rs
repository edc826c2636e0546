//! The macros of `occurs`. Use them through that crate, which documents them.

#![deny(missing_docs)]

use proc_macro::TokenStream;

/// Implements `Value` for a struct or an enum.
#[proc_macro_derive(Value, attributes(value))]
pub fn derive_value(input: TokenStream) -> TokenStream {
    occurs_compiler::derive_value(input.into()).into()
}

/// Compiles a rule set into a module.
#[proc_macro]
pub fn rules(input: TokenStream) -> TokenStream {
    occurs_compiler::expand(input.into()).into()
}
