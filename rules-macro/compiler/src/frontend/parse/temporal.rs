//! Parses `once`, `since`, `eventually` and their intervals.

use syn::parse::ParseStream;
use syn::{Error, Result, Token, token};

use super::primary::peek_operand_braces;
use super::{RuleParser, eat_token, eat_word, peek_word};
use crate::diagnostics::Span;
use crate::frontend::ast::{Condition, ConditionKind, Interval, Temporal, TemporalOperator};

impl RuleParser<'_> {
    /// Parses one condition or a braced conjunction, with each `since` that follows.
    pub(super) fn parse_since(&mut self, input: ParseStream) -> Result<Vec<Condition>> {
        let (start, left) = (self.register_span(input.span()), self.parse_operand(input)?);
        if !eat_word(input, "since") {
            return Ok(left);
        }
        let interval = self.parse_interval(input)?;
        let operand = self.parse_nested(input, |parser| parser.parse_since(input))?;
        Ok(vec![build_temporal(start, TemporalOperator::Since(left), interval, operand)])
    }

    /// Returns `None` unless `input` begins with `once` or `eventually` as a keyword. The flag is whether
    /// its operand has braces.
    pub(super) fn parse_prefix_operator(
        &mut self,
        input: ParseStream,
    ) -> Result<Option<(Condition, bool)>> {
        let (start, lookahead) = (self.register_span(input.span()), input.fork());
        let operator = if eat_word(&lookahead, "once") {
            TemporalOperator::Once
        } else if eat_word(&lookahead, "eventually") {
            TemporalOperator::Eventually
        } else {
            return Ok(None);
        };
        let has_operand = match peek_word(&lookahead) {
            Some(word) => !["in", "as", "or", "since"].contains(&word.as_str()),
            None => lookahead.peek(token::Bracket) || peek_operand_braces(&lookahead),
        };
        if !has_operand {
            return Ok(None);
        }
        self.parse_name(input)?;
        let (interval, is_braced) = (self.parse_interval(input)?, input.peek(token::Brace));
        let operand = self.parse_nested(input, |parser| parser.parse_operand(input))?;
        Ok(Some((build_temporal(start, operator, interval, operand), is_braced)))
    }

    pub(super) fn parse_interval(&mut self, input: ParseStream) -> Result<Option<Interval>> {
        if !input.peek(token::Bracket) {
            return Ok(None);
        }
        let content;
        let span = syn::bracketed!(content in input).span.join();
        let from = (!content.peek(Token![..])).then(|| self.parse_expr(&content)).transpose()?;
        let inclusive = eat_token::<Token![..=]>(&content);
        let has_dots = inclusive || eat_token::<Token![..]>(&content);
        let to = (has_dots && (inclusive || !content.is_empty()))
            .then(|| self.parse_expr(&content))
            .transpose()?;
        if !has_dots || !content.is_empty() {
            return Err(Error::new(span, "expected an interval, such as `[0..=30]` or `[5..]`"));
        }
        Ok(Some(Interval { from, to, inclusive, span: self.register_span(span) }))
    }
}

pub(super) fn build_temporal(
    start: Span,
    operator: TemporalOperator,
    interval: Option<Interval>,
    operand: Vec<Condition>,
) -> Condition {
    let span = operand.last().map_or(start, |last| start.to(last.span));
    Condition {
        kind: ConditionKind::Temporal(Temporal { operator, interval, operand }.into()),
        span,
    }
}
