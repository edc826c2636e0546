//! Imports the user's types into the engine, so that its text names them without `super::`.

use std::collections::BTreeSet;

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::quote;

/// The names that the expansions of macros may use without a path, so that an import would capture them.
const MACRO_NAMES: &str = "AsRef Box Clone Copy Crepe Debug Default Drop Eq Err Extend Fn FnMut FnOnce From Hash \
    Instant Into IntoIterator Iterator None Ok Option Ord PartialEq PartialOrd Result Send Sized Some String Sync \
    ToString TupleOfBorrowed Vec";

/// The prefixes of the traits that ascent's expansion imports.
const ASCENT_PREFIXES: [&str; 4] = ["Rel", "CRel", "ToRel", "Freez"];

/// Shortens each path `super::Name` for which `engine` has no other meaning of `Name`.
pub fn import_user_types(engine: TokenStream) -> TokenStream {
    let mut names = NameUses::default();
    names.collect(engine.clone());
    let is_reserved = |name: &String| {
        MACRO_NAMES.split_whitespace().any(|reserved| reserved == name)
            || ASCENT_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
    };
    let imported: BTreeSet<_> = names
        .in_parent
        .difference(&names.unqualified)
        .filter(|name| {
            name.to_string().starts_with(char::is_uppercase) && !is_reserved(&name.to_string())
        })
        .cloned()
        .collect();
    let items = remove_qualifiers(engine, &imported);
    quote!(use super::{#(#imported),*}; #items)
}

#[derive(Default)]
struct NameUses {
    in_parent: BTreeSet<Ident>,
    unqualified: BTreeSet<Ident>,
}

impl NameUses {
    fn collect(&mut self, tokens: TokenStream) {
        let tokens = Vec::from_iter(tokens);
        for (index, token) in tokens.iter().enumerate() {
            let previous = &tokens[..index];
            match token {
                // These macros qualify their arguments.
                TokenTree::Group(_) if is_record_macro(previous) => {}
                TokenTree::Group(group) => self.collect(group.stream()),
                TokenTree::Ident(name) if ends_with_super(previous) => {
                    _ = self.in_parent.insert(name.clone())
                }
                TokenTree::Ident(name) if !ends_with_separator(previous) => {
                    _ = self.unqualified.insert(name.clone())
                }
                _ => {}
            }
        }
    }
}

fn remove_qualifiers(tokens: TokenStream, imported: &BTreeSet<Ident>) -> TokenStream {
    let mut output = Vec::new();
    for token in tokens {
        if matches!(&token, TokenTree::Ident(name) if imported.contains(name))
            && ends_with_super(&output)
        {
            output.truncate(output.len() - 3);
        }
        output.push(match token {
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), remove_qualifiers(group.stream(), imported)).into()
            }
            token => token,
        });
    }
    TokenStream::from_iter(output)
}

fn is_record_macro(previous: &[TokenTree]) -> bool {
    matches!(previous, [.., TokenTree::Ident(name), _] if name == "impl_records" || name == "impl_into_event")
}

fn ends_with_separator(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [.., TokenTree::Punct(first), TokenTree::Punct(second)] if [first.as_char(), second.as_char()] == [':'; 2])
}

/// Whether `tokens` end with a path that is only `super::`.
fn ends_with_super(tokens: &[TokenTree]) -> bool {
    ends_with_separator(tokens)
        && matches!(tokens, [rest @ .., TokenTree::Ident(name), _, _] if name == "super" && !ends_with_separator(rest))
}
