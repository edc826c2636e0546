//! A recursive-descent parser from Rust tokens to the syntax tree, with one function per
//! production.

mod attribute;
mod condition;
mod configuration;
mod declaration;
mod expr;
mod import;
mod postfix;
mod primary;
mod rule;
mod split;
mod syntax_hint;
mod temporal;
mod types;

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Result, Token};

pub use self::configuration::{Assumption, Configuration};
use self::split::{check_size_limits, has_keyword, split_items};
use crate::diagnostics::{Diagnostics, FileId, Sources, Span};
use crate::frontend::ast::{Item, Name, Rust};
use crate::limits::MAX_DEPTH;

const DECLARATION_KEYWORDS: [&str; 11] =
    ["struct", "const", "use", "fact", "fluent", "view", "enum", "type", "fn", "op", "include"];

pub struct Parsed {
    pub items: Vec<Item>,
    /// Whether a declaration failed to parse.
    pub incomplete: bool,
}

/// Parses the items of `file`, or of the macro input. After an error, it resumes at the next item.
pub fn parse_items(
    tokens: TokenStream,
    file: Option<FileId>,
    sources: &mut Sources,
    configuration: &mut Configuration,
    diagnostics: &mut Diagnostics,
) -> Parsed {
    let mut parser = RuleParser { sources, configuration, file, depth: 0 };
    let mut parsed = Parsed { items: Vec::new(), incomplete: false };
    for chunk in split_items(tokens) {
        let is_declaration = has_keyword(&chunk, &DECLARATION_KEYWORDS);
        let last = chunk.last().map(TokenTree::span);
        let mut is_at_end = false;
        parser.depth = 0;
        let parse_item = |input: ParseStream| {
            parser.parse_item(input).inspect_err(|_| is_at_end = input.is_empty())
        };
        let size_check = check_size_limits(&chunk);
        match size_check.clone().and_then(|()| parse_item.parse2(chunk.iter().cloned().collect())) {
            Ok(None) => {}
            Ok(Some(item)) => {
                let end = last.map_or(item.span, |last| parser.register_span(last));
                parsed.items.push(Item { span: item.span.to(end), ..item });
            }
            Err(error) => {
                let has_no_token = is_at_end && error.to_string().starts_with(END_OF_INPUT);
                let span = last.filter(|_| has_no_token).unwrap_or(error.span());
                let error = diagnostics.error(parser.register_span(span), error.to_string());
                error.help.extend(
                    size_check
                        .ok()
                        .and_then(|()| syntax_hint::find_hint(&chunk))
                        .map(str::to_owned),
                );
                parsed.incomplete |= is_declaration;
            }
        }
    }
    parsed
}

const END_OF_INPUT: &str = "unexpected end of input";

struct RuleParser<'s> {
    sources: &'s mut Sources,
    configuration: &'s mut Configuration,
    file: Option<FileId>,
    depth: usize,
}

impl RuleParser<'_> {
    fn register_span(&mut self, token: proc_macro2::Span) -> Span {
        self.sources.register_span(self.file, token)
    }

    fn capture_rust(&self, tokens: TokenStream) -> Rust {
        if self.file.is_some() { Rust::Text(tokens.to_string()) } else { Rust::Tokens(tokens) }
    }

    /// Accepts Rust keywords, so that `move` and `static` can be names.
    fn parse_name(&mut self, input: ParseStream) -> Result<Name> {
        if !input.peek(Ident::peek_any) || input.peek(Token![_]) {
            return Err(input.error("expected a name"));
        }
        let ident = Ident::parse_any(input)?;
        Ok(Name { text: ident.unraw().to_string(), span: self.register_span(ident.span()) })
    }

    fn parse_string(&mut self, input: ParseStream) -> Result<Name> {
        let literal: syn::LitStr = input.parse()?;
        Ok(Name { text: literal.value(), span: self.register_span(literal.span()) })
    }

    /// Parses the rest of `input` as a comma-separated list.
    fn parse_comma_separated<T>(
        &mut self,
        input: ParseStream,
        mut parse_element: impl FnMut(&mut Self, ParseStream) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut elements = Vec::new();
        while !input.is_empty() {
            elements.push(parse_element(self, input)?);
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(elements)
    }

    /// Returns the elements and the span of the closing parenthesis.
    fn parse_parenthesized<T>(
        &mut self,
        input: ParseStream,
        parse_element: impl FnMut(&mut Self, ParseStream) -> Result<T>,
    ) -> Result<(Vec<T>, Span)> {
        let content;
        let parentheses = syn::parenthesized!(content in input);
        Ok((
            self.parse_comma_separated(&content, parse_element)?,
            self.register_span(parentheses.span.close()),
        ))
    }

    /// Parses a recursive `production`, and enforces `MAX_DEPTH`.
    fn parse_nested<T>(
        &mut self,
        input: ParseStream,
        production: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let depth = self.depth;
        self.increment_depth(input)?;
        let result = production(self);
        self.depth = depth;
        result
    }

    fn increment_depth(&mut self, input: ParseStream) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(input.error(format!("this nests more than {MAX_DEPTH} deep")));
        }
        Ok(())
    }
}

fn peek_word(input: ParseStream) -> Option<String> {
    input.cursor().ident().map(|(word, _)| word.to_string())
}

fn eat_word(input: ParseStream, word: &str) -> bool {
    peek_word(input).is_some_and(|next_word| next_word == word) && Ident::parse_any(input).is_ok()
}

/// Consumes `word` if a name follows it. Otherwise it is a name itself, as in `next(a, b)`.
fn eat_keyword(input: ParseStream, word: &str) -> bool {
    let is_variable = input.peek2(Token![in]) && word != "never";
    input.peek2(Ident::peek_any) && !is_variable && eat_word(input, word)
}

fn eat_token<T: syn::parse::Parse + syn::token::Token>(input: ParseStream) -> bool {
    matches!(input.parse::<Option<T>>(), Ok(Some(_)))
}
