//! Formats a generated module as text.
//!
//! The module has Datalog programs in macro calls, which a Rust formatter cannot lay out.

mod imports;
mod layout;
mod spacing;
mod statements;

use proc_macro2::TokenStream;

pub use self::imports::import_user_types;

pub fn format_module(module: TokenStream) -> String {
    layout::format_items(&spacing::split_words(module))
}
