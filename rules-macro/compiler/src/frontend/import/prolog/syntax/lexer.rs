//! The tokens of SWI-Prolog.

use super::literal::{scan_number, scan_quoted};
use crate::diagnostics::{FileId, Span};

#[derive(Clone, PartialEq, Eq)]
pub enum TokenKind {
    Name(String),
    /// An atom in single quotes, which is never an operator.
    QuotedName(String),
    Variable(String),
    Integer(i128),
    Punctuation(char),
    /// The `.` that ends a clause.
    ClauseEnd,
    FileEnd,
    /// Malformed or unsupported text, with the error message.
    Invalid(String),
}

#[derive(Clone)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

pub struct Lexer<'t> {
    text_length: usize,
    remainder: &'t str,
    file: FileId,
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t str, file: FileId) -> Self {
        Lexer { text_length: text.len(), remainder: text, file }
    }

    pub fn next_token(&mut self) -> Token {
        self.skip_layout();
        let start = self.text_length - self.remainder.len();
        let kind = scan_token(&mut self.remainder).unwrap_or_else(TokenKind::Invalid);
        let end = self.text_length - self.remainder.len();
        Token { kind, span: Span { file: Some(self.file), start, end } }
    }

    fn skip_layout(&mut self) {
        loop {
            take_while(&mut self.remainder, |next| next.is_whitespace() || next == '\u{feff}');
            if self.remainder.starts_with('%') {
                take_while(&mut self.remainder, |next| next != '\n');
            } else if let Some(remainder) = strip_block_comment(self.remainder) {
                self.remainder = remainder;
            } else {
                return;
            }
        }
    }
}

/// Block comments nest in SWI-Prolog, and `/*/` inside one both opens and closes a level.
fn strip_block_comment(text: &str) -> Option<&str> {
    let (body, mut depth) = (text.strip_prefix("/*")?, 1_usize);
    let end = body.as_bytes().windows(2).position(|pair| {
        depth = depth + usize::from(pair == b"/*") - usize::from(pair == b"*/");
        depth == 0
    })?;
    Some(&body[end + 2..])
}

fn scan_token(text: &mut &str) -> Result<TokenKind, String> {
    let Some(first) = text.chars().next() else { return Ok(TokenKind::FileEnd) };
    Ok(match first {
        '0'..='9' => TokenKind::Integer(scan_number(text)?),
        '\'' => TokenKind::QuotedName(scan_quoted(text, first)?),
        '"' | '`' => {
            scan_quoted(text, first)?;
            let message = "strings and code lists are not supported: in Prolog they never unify \
                           with an atom; write a symbol in single quotes";
            return Err(message.to_owned());
        }
        '/' if text.starts_with("/*") => {
            *text = "";
            return Err("this comment has no closing `*/`; block comments nest".to_owned());
        }
        _ if first == '_' || first.is_uppercase() => {
            TokenKind::Variable(take_while(text, is_name_character).to_owned())
        }
        _ if first.is_alphabetic() => {
            TokenKind::Name(take_while(text, is_name_character).to_owned())
        }
        _ if is_symbol_character(first) => scan_symbols(text),
        _ => {
            *text = &text[first.len_utf8()..];
            match first {
                '!' | ';' => TokenKind::Name(first.to_string()),
                '(' | ')' | '[' | ']' | ',' | '|' => TokenKind::Punctuation(first),
                _ => return Err(format!("the character {first:?} is not supported here")),
            }
        }
    })
}

fn scan_symbols(text: &mut &str) -> TokenKind {
    let name = take_while(text, is_symbol_character);
    let precedes_layout =
        text.chars().next().is_none_or(|next| next.is_whitespace() || next == '%');
    if name == "." && precedes_layout { TokenKind::ClauseEnd } else { TokenKind::Name(name.into()) }
}

pub fn is_name_character(character: char) -> bool {
    character.is_alphabetic() || character.is_ascii_digit() || character == '_'
}

fn is_symbol_character(character: char) -> bool {
    r"#$&*+-./:<=>?@\^~".contains(character)
}

/// Removes from `text`, and returns, its longest prefix of characters that satisfy `predicate`.
pub fn take_while<'t>(text: &mut &'t str, predicate: impl Fn(char) -> bool) -> &'t str {
    let (prefix, remainder) =
        text.split_at(text.find(|next| !predicate(next)).unwrap_or(text.len()));
    *text = remainder;
    prefix
}
