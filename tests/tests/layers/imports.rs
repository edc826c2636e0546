//! Finds the paths in a source file that lead through the crate root.
//!
//! The scan is over tokens, so it covers `use` trees, expressions, types and macro arguments alike.

use proc_macro2::{TokenStream, TokenTree};

/// The arguments of these macros are generated code, whose paths refer to another crate.
const QUOTE_MACROS: [&str; 3] = ["quote", "quote_spanned", "parse_quote"];

pub struct Import {
    pub line: usize,
    /// Relative to the crate root.
    pub path: String,
}

/// `depth` is the number of `super` segments that lead from the module of `source` to the root.
pub fn find_root_imports(source: &str, depth: usize) -> Vec<Import> {
    let mut imports = Vec::new();
    scan_tokens(source.parse().unwrap(), depth, &mut imports);
    imports
}

fn scan_tokens(stream: TokenStream, depth: usize, imports: &mut Vec<Import>) {
    let tokens = Vec::from_iter(stream);
    for (index, token) in tokens.iter().enumerate() {
        let follows = |distance: usize, text: &str| {
            index.checked_sub(distance).is_some_and(|previous| is_token(&tokens[previous], text))
        };
        match token {
            TokenTree::Group(_)
                if follows(1, "!") && QUOTE_MACROS.iter().any(|name| follows(2, name)) => {}
            TokenTree::Group(group) => {
                scan_tokens(group.stream(), depth + usize::from(follows(2, "mod")), imports);
            }
            // `$crate` paths of an exported macro are resolved in the user's crate.
            _ if follows(1, "$") || (follows(2, ":") && follows(3, "super")) => {}
            _ if is_token(token, "crate") || is_token(token, "super") => {
                resolve_path(&tokens[index..], depth, imports);
            }
            _ => {}
        }
    }
}

/// Records the path at the start of `tokens`, if it leads from a module at `depth` to the root.
fn resolve_path(tokens: &[TokenTree], depth: usize, imports: &mut Vec<Import>) {
    match (tokens, skip_segment(tokens)) {
        ([first, ..], Some(rest)) if is_token(first, "crate") => resolve_path(rest, 0, imports),
        ([first, ..], Some(rest)) if is_token(first, "super") => {
            resolve_path(rest, depth - 1, imports);
        }
        ([TokenTree::Group(group), ..], _) => {
            for branch in Vec::from_iter(group.stream()).split(|token| is_token(token, ",")) {
                resolve_path(branch, depth, imports);
            }
        }
        ([first, ..], _) if depth == 0 => {
            imports.push(Import { line: first.span().start().line, path: format_path(tokens) });
        }
        _ => {}
    }
}

fn format_path(tokens: &[TokenTree]) -> String {
    let segment = tokens[0].to_string().replace(' ', "");
    match skip_segment(tokens) {
        Some(rest) if !is_token(&rest[0], "<") => format!("{segment}::{}", format_path(rest)),
        _ => segment,
    }
}

/// Returns the tokens after the first segment and its `::`.
fn skip_segment(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    let [_, first, second, rest @ ..] = tokens else { return None };
    (is_token(first, ":") && is_token(second, ":")).then_some(rest)
}

fn is_token(token: &TokenTree, text: &str) -> bool {
    match token {
        TokenTree::Ident(ident) => ident == text,
        TokenTree::Punct(punct) => text.chars().eq([punct.as_char()]),
        _ => false,
    }
}
