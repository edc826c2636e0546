//! Splits the contents of a block into the parts that begin on lines of their own.

use proc_macro2::Delimiter;

use super::spacing::{Word, join_words};
use crate::codegen::context::COMMENT_MARKER;

/// The words after which a statement continues although a block has ended.
const CONTINUATIONS: [&str; 9] = ["else", ".", ",", ";", "=", "=>", "?", "in", ":"];

/// The attributes that stay on the line of their item.
const INLINE_ATTRIBUTES: [&str; 4] = ["[ds(", "[cold]", "[inline", "[must_use]"];

/// Splits after each attribute, each `;`, each `,` of a list and each block that ends a statement.
pub fn split_statements(words: &[Word]) -> Vec<&[Word]> {
    let has_rules = words.iter().any(is_arrow);
    let is_list = !has_rules && words.iter().all(|word| word.text != ";");
    let (mut statements, mut start) = (Vec::new(), 0);
    for (index, word) in words.iter().enumerate() {
        let next = words.get(index + 1).map_or("", |next| next.text.as_str());
        let is_attribute =
            index > 0 && words[index - 1].text.starts_with('#') && word.text.starts_with('[');
        let is_end = match word.text.as_str() {
            ";" => true,
            "," => is_list && !word.is_enclosed,
            _ if is_attribute => {
                words[index - 1].text == "#!"
                    || !INLINE_ATTRIBUTES.iter().any(|name| word.text.starts_with(name))
            }
            _ => word.is_block() && !has_rules && !CONTINUATIONS.contains(&next),
        };
        if is_end || next.is_empty() {
            statements.push(&words[start..=index]);
            start = index + 1;
        }
    }
    statements
}

/// Whether `word` separates the head of a Datalog rule from its body.
pub fn is_arrow(word: &Word) -> bool {
    word.text == "<--" || word.text == "<-"
}

/// The lines of `statement` if it is a comment or a doc attribute.
pub fn format_comment(statement: &[Word]) -> Option<Vec<String>> {
    let (prefix, literal) = match statement {
        [marker, _, Word { group: Some(group), .. }, _] if marker.text == COMMENT_MARKER => {
            ("// ", &group.words[..])
        }
        [hash, Word { group: Some(group), .. }]
            if hash.text == "#"
                && group.delimiter == Delimiter::Bracket
                && group.words.first()?.text == "doc" =>
        {
            ("///", group.words.get(2..)?)
        }
        _ => return None,
    };
    let text = syn::parse_str::<syn::LitStr>(&join_words(literal)).ok()?.value();
    let lines = text.split('\n').map(|line| format!("{prefix}{}", line.trim_end()));
    // A carriage return is an error in a doc comment, and `////` begins an ordinary comment.
    Some(Vec::from_iter(lines))
        .filter(|lines| lines.iter().all(|line| !line.contains('\r') && !line.starts_with("////")))
}
