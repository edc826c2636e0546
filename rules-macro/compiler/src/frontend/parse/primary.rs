//! Parses the expressions that have no operator: literals, names, constructors, aggregates and `if`.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::parse::ParseStream;
use syn::{Error, Lit, Result, Token, token};

use super::temporal::build_temporal;
use super::{RuleParser, eat_keyword, eat_token, eat_word, peek_word};
use crate::diagnostics::Span;
use crate::frontend::ast::{AggregateFunction, Expr, ExprKind, Name, TemporalOperator};

impl RuleParser<'_> {
    pub(super) fn parse_primary(&mut self, input: ParseStream) -> Result<Expr> {
        let start = self.register_span(input.span());
        let (kind, end) = if input.cursor().group(Delimiter::None).is_some() {
            // An invisible group: an `$expr` fragment that a `macro_rules!` macro forwarded.
            let group: proc_macro2::Group = input.parse()?;
            return syn::parse::Parser::parse2(
                |inner: ParseStream| self.parse_expr(inner),
                group.stream(),
            );
        } else if eat_token::<Token![_]>(input) {
            (ExprKind::Wildcard, start)
        } else if input.peek(Lit) {
            (convert_literal(&input.parse()?)?, start)
        } else if let Some((mut items, end)) = self.parse_arguments(input)? {
            (if items.len() == 1 { items.remove(0).kind } else { ExprKind::Tuple(items) }, end)
        } else if input.peek(token::Bracket) {
            self.parse_list(input)?
        } else if let Some(function) = peek_aggregate_function(input) {
            self.parse_aggregate(input, function)?
        } else if peek_if(input) {
            self.parse_if(input)?
        } else if peek_word(input).is_some() {
            self.parse_named_expr(input)?
        } else {
            return Err(input.error("expected a variable or a value"));
        };
        Ok(Expr { kind, span: start.to(end) })
    }

    pub(super) fn parse_arguments(
        &mut self,
        input: ParseStream,
    ) -> Result<Option<(Vec<Expr>, Span)>> {
        input
            .peek(token::Paren)
            .then(|| self.parse_parenthesized(input, Self::parse_argument))
            .transpose()
    }

    /// Parses `value`, `name: value`, or a final `..`.
    fn parse_argument(&mut self, input: ParseStream) -> Result<Expr> {
        let start = self.register_span(input.span());
        if eat_token::<Token![..]>(input) {
            if !input.is_empty() {
                return Err(
                    input.error("nothing can follow `..`, which stands for all remaining fields")
                );
            }
            return Ok(Expr { kind: ExprKind::Rest, span: start });
        }
        if !input.peek2(Token![:]) || input.peek2(Token![::]) {
            return self.parse_expr(input);
        }
        let label = self.parse_name(input)?;
        input.parse::<Token![:]>()?;
        let value = self.parse_expr(input)?;
        Ok(Expr { span: start.to(value.span), kind: ExprKind::Labelled(label, value.into()) })
    }

    fn parse_list(&mut self, input: ParseStream) -> Result<(ExprKind, Span)> {
        let content;
        let brackets = syn::bracketed!(content in input);
        let (mut items, mut rest) = (Vec::new(), None);
        while !content.is_empty() && !content.peek(Token![..]) {
            items.push(self.parse_expr(&content)?);
            if !content.is_empty() && !eat_token::<Token![,]>(&content) {
                return Err(content.error("expected `,`; the rest of a list is written `, ..rest`"));
            }
        }
        let rest_span = self.register_span(content.span());
        if eat_token::<Token![..]>(&content) {
            let wildcard = Expr { kind: ExprKind::Wildcard, span: rest_span };
            rest = Some(Box::new(if content.is_empty() {
                wildcard
            } else {
                self.parse_expr(&content)?
            }));
        }
        if !content.is_empty() {
            return Err(content.error("nothing can follow the rest of a list"));
        }
        Ok((ExprKind::List(items, rest), self.register_span(brackets.span.close())))
    }

    fn parse_aggregate(
        &mut self,
        input: ParseStream,
        function: AggregateFunction,
    ) -> Result<(ExprKind, Span)> {
        let (start, interval) = (self.parse_name(input)?.span, self.parse_interval(input)?);
        let content;
        let braces = syn::braced!(content in input);
        let value = (function != AggregateFunction::Count)
            .then(|| self.parse_expr(&content))
            .transpose()?;
        if value.is_some() && !eat_token::<Token![:]>(&content) {
            return Err(
                content.error(format!("expected `:`, as in `{function} {{ n: stock(_, n) }}`"))
            );
        }
        let mut body = self.parse_enclosed_conditions(&content)?;
        if interval.is_some() {
            body = vec![build_temporal(start, TemporalOperator::Window, interval, body)];
        }
        let kind = ExprKind::Aggregate(function, value.map(Box::new), body);
        Ok((kind, self.register_span(braces.span.close())))
    }

    fn parse_if(&mut self, input: ParseStream) -> Result<(ExprKind, Span)> {
        eat_word(input, "if");
        eat_keyword(input, "let");
        let conditions = self.parse_conditions(input)?;
        let first = self.parse_braced_expr(input)?;
        if !eat_word(input, "else") {
            return Err(input.error("expected `else`, as an `if` needs a value in both cases"));
        }
        let second = if peek_if(input) {
            self.parse_nested(input, |parser| parser.parse_primary(input))?
        } else {
            self.parse_braced_expr(input)?
        };
        let end = second.span;
        Ok((ExprKind::If(conditions, Box::new([first, second])), end))
    }

    fn parse_braced_expr(&mut self, input: ParseStream) -> Result<Expr> {
        let content;
        syn::braced!(content in input);
        let value = self.parse_expr(&content)?;
        if content.is_empty() {
            Ok(value)
        } else {
            Err(content.error("expected `}` after the value"))
        }
    }

    fn parse_named_expr(&mut self, input: ParseStream) -> Result<(ExprKind, Span)> {
        let mut segments = vec![self.parse_name(input)?];
        while eat_token::<Token![::]>(input) {
            segments.push(self.parse_name(input)?);
        }
        let name = segments.remove(segments.len() - 1);
        let is_capitalized = name.text.starts_with(char::is_uppercase);
        if is_capitalized && segments.is_empty() && peek_struct_fields(input) {
            return self.parse_struct_fields(input, name);
        }
        let arguments = self.parse_arguments(input)?;
        let end = arguments.as_ref().map_or(name.span, |(_, end)| *end);
        let kind = match arguments.map(|(arguments, _)| arguments) {
            fields if is_capitalized && segments.len() <= 1 => ExprKind::Variant {
                owner: segments.pop(),
                name,
                fields: fields.unwrap_or_default(),
            },
            arguments if !segments.is_empty() => {
                let prefix: String =
                    segments.iter().map(|segment| format!("{segment}::")).collect();
                ExprKind::Path(
                    Name { text: prefix + &name.text, span: segments[0].span.to(name.span) },
                    arguments,
                )
            }
            Some(arguments) => ExprKind::Call(name, arguments),
            None => ExprKind::Variable(name.text),
        };
        Ok((kind, end))
    }

    fn parse_struct_fields(&mut self, input: ParseStream, name: Name) -> Result<(ExprKind, Span)> {
        let content;
        let braces = syn::braced!(content in input);
        let fields = self.parse_comma_separated(&content, |parser, input| {
            let (start, field) = (input.span(), parser.parse_argument(input)?);
            match &field.kind {
                ExprKind::Labelled(..) | ExprKind::Rest => Ok(field),
                ExprKind::Variable(text) => {
                    let label = Name { text: text.clone(), span: field.span };
                    Ok(Expr { span: field.span, kind: ExprKind::Labelled(label, field.into()) })
                }
                _ => Err(Error::new(start, "expected `field`, `field: value` or `..`")),
            }
        })?;
        Ok((ExprKind::Struct(name, fields), self.register_span(braces.span.close())))
    }
}

/// `if` is also a valid name, so it begins an expression only if a block follows.
fn peek_if(input: ParseStream) -> bool {
    let is_block = |token: &TokenTree| matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
    let is_name =
        [input.peek2(Token![,]), input.peek2(Token![=]), input.peek2(Token![;])].contains(&true);
    input.peek(Token![if])
        && !is_name
        && input.cursor().token_stream().into_iter().any(|token| is_block(&token))
}

/// Whether braces follow that are not the block of an `if` or of a `when`.
fn peek_struct_fields(input: ParseStream) -> bool {
    let Some((content, ..)) = input.cursor().group(Delimiter::Brace) else { return false };
    !input.peek2(Token![else]) && !is_statement_list(content.token_stream())
}

/// Whether braces with conditions follow, and not the block of an `if` or of a `when`.
pub(super) fn peek_operand_braces(input: ParseStream) -> bool {
    let Some((content, ..)) = input.cursor().group(Delimiter::Brace) else { return false };
    let last = content.token_stream().into_iter().last();
    !input.peek2(Token![else]) && last.is_some_and(|last| last.to_string() != ";")
}

fn is_statement_list(tokens: TokenStream) -> bool {
    match &Vec::from_iter(tokens)[..] {
        [] => true,
        [.., TokenTree::Punct(last)] if last.as_char() == ';' => true,
        [TokenTree::Ident(first), TokenTree::Punct(second), ..] if first == "when" => {
            !":,".contains(second.as_char())
        }
        [TokenTree::Punct(first), ..] => first.as_char() == '#',
        [
            TokenTree::Ident(first),
            TokenTree::Ident(_) | TokenTree::Group(_) | TokenTree::Literal(_),
            ..,
        ] => first != "_",
        _ => false,
    }
}

fn peek_aggregate_function(input: ParseStream) -> Option<AggregateFunction> {
    let has_body = input.peek2(token::Brace) && !input.peek3(Token![else]);
    let word = peek_word(input).filter(|_| has_body || input.peek2(token::Bracket))?;
    [
        AggregateFunction::Count,
        AggregateFunction::Sum,
        AggregateFunction::Min,
        AggregateFunction::Max,
    ]
    .into_iter()
    .find(|function| function.to_string() == word)
}

fn convert_literal(literal: &Lit) -> Result<ExprKind> {
    Ok(match literal {
        _ if !literal.suffix().is_empty() => {
            return Err(Error::new(
                literal.span(),
                "a number has no suffix or unit: for its type, write `as`",
            ));
        }
        Lit::Int(integer) => match integer.base10_parse() {
            Ok(value) => ExprKind::Integer(value),
            Err(_) => ExprKind::LargeInteger(integer.base10_parse()?),
        },
        Lit::Float(float) => ExprKind::Float(float.base10_parse()?),
        Lit::Str(text) => ExprKind::Text(text.value()),
        Lit::ByteStr(bytes) => ExprKind::Bytes(bytes.value()),
        Lit::Byte(byte) => ExprKind::Integer(byte.value().into()),
        Lit::Char(character) => ExprKind::Char(character.value()),
        Lit::Bool(boolean) => ExprKind::Bool(boolean.value),
        _ => {
            let message = "expected a number, a string, a character, `true` or `false`";
            return Err(Error::new(literal.span(), message));
        }
    })
}
