//! Parses types, and the return types of functions.

use syn::parse::ParseStream;
use syn::{Result, Token, token};

use super::{RuleParser, eat_token, eat_word, peek_word};
use crate::frontend::ast::{Cardinality, Name, Type};

impl RuleParser<'_> {
    pub(super) fn parse_type(&mut self, input: ParseStream) -> Result<Type> {
        self.parse_nested(input, |parser| {
            let start = parser.register_span(input.span());
            if input.peek(token::Paren) {
                let (mut items, end) = parser.parse_parenthesized(input, Self::parse_type)?;
                let single_item = (items.len() == 1).then(|| items.remove(0));
                return Ok(single_item.unwrap_or(Type::Tuple(start.to(end), items)));
            }
            if input.peek(token::Bracket) {
                return parse_byte_count(input).map(|length| Type::Bytes(start, length));
            }
            if peek_word(input).is_none() {
                return Err(input.error("expected a type, such as `i32`, `Symbol` or `List<char>`"));
            }
            let mut name = parser.parse_name(input)?;
            while eat_token::<Token![::]>(input) {
                let segment = parser.parse_name(input)?;
                name = Name { text: format!("{name}::{segment}"), span: start.to(segment.span) };
            }
            if name.text.contains("::") {
                return Ok(Type::Rust(name));
            }
            let is_generic = name.text.starts_with(char::is_uppercase) && name.text != "Id";
            let item = (is_generic && eat_token::<Token![<]>(input))
                .then(|| parser.parse_type_argument(input));
            Ok(Type::Named(name, item.transpose()?.into_iter().collect()))
        })
    }

    /// Parses the type argument and the `>` that follow a `<`.
    fn parse_type_argument(&mut self, input: ParseStream) -> Result<Type> {
        let item = self.parse_type(input)?;
        input.parse::<Token![>]>().map(|_| item)
    }

    pub(super) fn parse_return_type(&mut self, input: ParseStream) -> Result<(Cardinality, Type)> {
        if eat_word(input, "Option") {
            input.parse::<Token![<]>()?;
            return Ok((Cardinality::Optional, self.parse_type_argument(input)?));
        }
        if !eat_token::<Token![impl]>(input) {
            return Ok((Cardinality::One, self.parse_type(input)?));
        }
        let is_iterator = eat_word(input, "Iterator") && eat_token::<Token![<]>(input);
        if !(is_iterator && eat_word(input, "Item") && eat_token::<Token![=]>(input)) {
            return Err(input.error("expected `impl Iterator<Item = ...>`"));
        }
        Ok((Cardinality::Many, self.parse_type_argument(input)?))
    }
}

/// Parses `[u8; N]`.
fn parse_byte_count(input: ParseStream) -> Result<usize> {
    let content;
    syn::bracketed!(content in input);
    if !(eat_word(&content, "u8") && eat_token::<Token![;]>(&content) && content.peek(syn::LitInt))
    {
        return Err(content
            .error("expected a byte array, such as `[u8; 32]`; other sequences are a `List`"));
    }
    content.parse::<syn::LitInt>()?.base10_parse()
}
