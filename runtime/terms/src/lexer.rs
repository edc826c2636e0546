//! The tokens of clingo text.

use logos::{Filter, Lexer, Logos};

use crate::is_plain_name;

/// A token. Whitespace, comments and byte-order marks are skipped.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\f\u{a0}\u{feff}]+")]
pub enum Token {
    /// A constant or the name of a predicate: `robot`, `'moved`.
    #[regex(r"[_']*[a-z][A-Za-z0-9_']*")]
    Name,
    /// `X`, `_Rest` or `_`.
    #[regex(r"[_']*[A-Z][A-Za-z0-9_']*|_")]
    Variable,
    /// `12`, `0xC`, `0o14` or `0b1100`.
    #[regex("[0-9]+|0x[0-9A-Fa-f]+|0o[0-7]+|0b[01]+")]
    Integer,
    /// A string in double quotes. The parser validates its escape sequences.
    #[regex(r#""([^"\\\n]|\\[^\n])*""#)]
    #[doc(alias = "String")]
    Text,
    /// `#const`, `#sum+`, `#sup`, or any other word after `#`, known or not.
    #[regex(r"#[A-Za-z0-9_]*|#sum\+")]
    Directive,
    /// `#script (language) ... #end`, whose code has no clingo tokens or comments.
    #[token("#script", lex_script)]
    Script,
    /// An operator or a punctuation mark.
    #[regex(r":-|:~|\.\.|\*\*|<=|>=|==|!=|<>")]
    #[regex(r"[()\[\]{},;:.|+\-*/\\=<>@&?^~$!]")]
    #[doc(alias = "Punctuation")]
    Mark,
    /// A `%*` comment with no `*%`.
    #[token("%*", skip_block_comment)]
    OpenComment,
    /// A line comment with text after a lone carriage return. An editor shows that text on a line
    /// of its own, whereas clingo reads it as part of the comment.
    #[regex("%|#!", skip_line_comment)]
    AmbiguousComment,
}

/// Converts CR line endings to LF if `text` has no LF, because only LF ends a line comment.
///
/// ```
/// assert_eq!(occurs_terms::normalize_line_endings("% a\rb.\r".into()), "% a\nb.\n");
/// ```
pub fn normalize_line_endings(text: String) -> String {
    if !text.contains('\n') && text.contains('\r') { text.replace('\r', "\n") } else { text }
}

fn lex_script(lexer: &mut Lexer<Token>) -> bool {
    let rest = lexer.remainder();
    let header = rest.trim_start().strip_prefix('(').and_then(|header| header.split_once(')'));
    let has_language = header.is_some_and(|(language, _)| is_plain_name(language.trim()));
    let end = rest.find("#end").filter(|_| has_language);
    lexer.bump(end.map_or(rest.len(), |end| end + "#end".len()));
    end.is_some()
}

fn skip_line_comment(lexer: &mut Lexer<Token>) -> Filter<()> {
    let rest = lexer.remainder();
    let line = &rest[..rest.find('\n').unwrap_or(rest.len())];
    lexer.bump(line.len());
    if line.trim_end().contains('\r') { Filter::Emit(()) } else { Filter::Skip }
}

fn skip_block_comment(lexer: &mut Lexer<Token>) -> Filter<()> {
    let rest = lexer.remainder();
    let end = find_block_comment_end(rest.as_bytes());
    lexer.bump(end.unwrap_or(rest.len()));
    if end.is_some() { Filter::Skip } else { Filter::Emit(()) }
}

/// As in clingo, block comments nest, and a `%` inside one hides the rest of its line, `*%` included.
fn find_block_comment_end(text: &[u8]) -> Option<usize> {
    let (mut depth, mut offset) = (1_usize, 0);
    while depth > 0 {
        match text.get(offset..offset + 2)? {
            b"%*" => (depth, offset) = (depth + 1, offset + 2),
            b"*%" => (depth, offset) = (depth - 1, offset + 2),
            [b'%', _] => offset += text[offset..].iter().position(|byte| *byte == b'\n')?,
            _ => offset += 1,
        }
    }
    Some(offset)
}
