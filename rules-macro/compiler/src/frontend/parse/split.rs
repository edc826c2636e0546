//! Splits a token stream into items, so that each is size-checked and parsed independently.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::Result;

use crate::limits::{MAX_BRACKETS, MAX_TOKENS};

pub(super) fn check_size_limits(item: &[TokenTree]) -> Result<()> {
    let (mut stack, mut token_count) =
        (vec![item.iter().cloned().collect::<TokenStream>().into_iter()], 0);
    while let Some(tokens) = stack.last_mut() {
        let Some(token) = tokens.next() else {
            stack.pop();
            continue;
        };
        token_count += 1;
        if token_count > MAX_TOKENS {
            let message = format!("an item has at most {MAX_TOKENS} tokens");
            return Err(syn::Error::new(token.span(), message));
        }
        if let TokenTree::Group(group) = token {
            if stack.len() > MAX_BRACKETS {
                let message = format!("brackets nest at most {MAX_BRACKETS} deep");
                return Err(syn::Error::new(group.span_open(), message));
            }
            stack.push(group.stream().into_iter());
        }
    }
    Ok(())
}

/// An item ends at a semicolon, or at the braces of an operator, a type or a function.
pub(super) fn split_items(tokens: TokenStream) -> Vec<Vec<TokenTree>> {
    let mut chunks = Vec::new();
    let mut chunk = Vec::new();
    for token in tokens {
        let is_item_end = match &token {
            TokenTree::Punct(punct) => punct.as_char() == ';',
            TokenTree::Group(group) => {
                group.delimiter() == Delimiter::Brace
                    && has_keyword(&chunk, &["op", "enum", "struct", "fn"])
            }
            _ => false,
        };
        chunk.push(token);
        if is_item_end {
            chunks.push(std::mem::take(&mut chunk));
        }
    }
    chunks.extend((!chunk.is_empty()).then_some(chunk));
    chunks
}

/// Whether `tokens` contain one of `keywords`, followed by an identifier or a literal.
pub(super) fn has_keyword(tokens: &[TokenTree], keywords: &[&str]) -> bool {
    tokens.array_windows().any(|pair| match pair {
        [TokenTree::Ident(word), TokenTree::Ident(_) | TokenTree::Literal(_)] => {
            keywords.iter().any(|keyword| word == keyword)
        }
        _ => false,
    })
}
