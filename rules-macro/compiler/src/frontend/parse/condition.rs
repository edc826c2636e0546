//! Parses the conditions of a rule body.

use syn::parse::ParseStream;
use syn::{Error, Result, Token, token};

use super::{RuleParser, eat_keyword, eat_token, eat_word};
use crate::frontend::ast::{
    Arithmetic, Atom, Comparison, Condition, ConditionKind, Expr, ExprKind, Name, StateVersion,
};

impl RuleParser<'_> {
    pub(super) fn parse_conditions(&mut self, input: ParseStream) -> Result<Vec<Condition>> {
        let mut conditions = vec![self.parse_disjunction(input)?];
        while eat_token::<Token![,]>(input) && !input.is_empty() && !input.peek(Token![;]) {
            conditions.push(self.parse_disjunction(input)?);
        }
        Ok(conditions)
    }

    /// Parses conditions up to the closing brace.
    pub(super) fn parse_enclosed_conditions(
        &mut self,
        input: ParseStream,
    ) -> Result<Vec<Condition>> {
        let conditions = self.parse_conditions(input)?;
        if input.is_empty() { Ok(conditions) } else { Err(input.error("expected `,` or `}`")) }
    }

    fn parse_disjunction(&mut self, input: ParseStream) -> Result<Condition> {
        let (start, is_braced) = (self.register_span(input.span()), input.peek(token::Brace));
        let mut branches = vec![self.parse_since(input)?];
        while eat_word(input, "or") {
            branches.push(self.parse_since(input)?);
        }
        match &mut branches[..] {
            [only]
                if !is_braced
                    || matches!(only[..], [Condition { kind: ConditionKind::Temporal(_), .. }]) =>
            {
                Ok(only.remove(0))
            }
            [_] => Err(input.error("expected `or` or `since` after a group of conditions")),
            _ => {
                let span =
                    branches.iter().flatten().last().map_or(start, |last| start.to(last.span));
                Ok(Condition { kind: ConditionKind::Or(branches), span })
            }
        }
    }

    /// Parses one condition, or a conjunction in braces.
    pub(super) fn parse_operand(&mut self, input: ParseStream) -> Result<Vec<Condition>> {
        if !input.peek(token::Brace) {
            return Ok(vec![self.parse_condition(input)?]);
        }
        let content;
        syn::braced!(content in input);
        self.parse_nested(input, |parser| parser.parse_enclosed_conditions(&content))
    }

    fn parse_condition(&mut self, input: ParseStream) -> Result<Condition> {
        let start = self.register_span(input.span());
        if eat_word(input, "not") {
            let negation = self.parse_nested(input, |parser| parser.parse_negation(input))?;
            return Ok(Condition { span: start.to(negation.span), ..negation });
        }
        if let Some((condition, _)) = self.parse_prefix_operator(input)? {
            return Ok(condition);
        }
        if input.peek(Token![!]) || input.peek(Token![~]) {
            return Err(input.error("a condition is negated with `not`"));
        }
        let markers = [("next", StateVersion::Post), ("prev", StateVersion::Pre)];
        if let Some((_, state_version)) =
            markers.into_iter().find(|(word, _)| eat_keyword(input, word))
        {
            let atom = self.parse_atom(input)?;
            let span = start.to(atom.span);
            return Ok(Condition { kind: ConditionKind::Atom(Some(state_version), atom), span });
        }
        self.parse_comparison_or_atom(input)
    }

    fn parse_negation(&mut self, input: ParseStream) -> Result<Condition> {
        if let Some((inner, is_braced)) = self.parse_prefix_operator(input)? {
            // As in `not { ... }`, the new variables in braces are local.
            let span = inner.span;
            let kind = if is_braced {
                ConditionKind::NotAll(vec![inner])
            } else {
                ConditionKind::Not(inner.into())
            };
            return Ok(Condition { kind, span });
        }
        if !input.peek(token::Brace) {
            let inner = self.parse_condition(input)?;
            return Ok(Condition { span: inner.span, kind: ConditionKind::Not(Box::new(inner)) });
        }
        let content;
        let braces = syn::braced!(content in input);
        let kind = ConditionKind::NotAll(self.parse_enclosed_conditions(&content)?);
        Ok(Condition { kind, span: self.register_span(braces.span.close()) })
    }

    fn parse_comparison_or_atom(&mut self, input: ParseStream) -> Result<Condition> {
        let start = input.span();
        let left = self.parse_expr(input)?;
        if eat_token::<Token![in]>(input) {
            let source = self.parse_membership_source(input)?;
            let span = left.span.to(source.span);
            return Ok(Condition { kind: ConditionKind::In(left, source), span });
        }
        if let Some(comparison) = parse_comparison_operator(input) {
            let right = self.parse_expr(input)?;
            let span = left.span.to(right.span);
            return Ok(Condition { kind: ConditionKind::Compare(comparison, left, right), span });
        }
        let Expr { kind, span } = left;
        let (name, arguments) = match kind {
            ExprKind::Call(name, arguments) => (name, arguments),
            ExprKind::Variable(text) => (Name { text, span }, Vec::new()),
            ExprKind::RustMethod(..) | ExprKind::Field(..) | ExprKind::Path(..) => {
                let [test, expected] = [kind, ExprKind::Bool(true)].map(|kind| Expr { kind, span });
                return Ok(Condition {
                    kind: ConditionKind::Compare(Comparison::Equal, test, expected),
                    span,
                });
            }
            ExprKind::Arithmetic(Arithmetic::BitOr, _) => {
                return Err(Error::new(
                    start,
                    "for either of two conditions, write `a(x) or b(x)`",
                ));
            }
            ExprKind::Arithmetic(Arithmetic::BitAnd, _) => {
                return Err(Error::new(start, "for both of two conditions, write `a(x), b(x)`"));
            }
            _ => return Err(Error::new(start, "expected a relation, a comparison or `in`")),
        };
        Ok(Condition { kind: ConditionKind::Atom(None, Atom { name, arguments, span }), span })
    }

    /// Parses the expression or range after `in`.
    fn parse_membership_source(&mut self, input: ParseStream) -> Result<Expr> {
        let from = self.parse_expr(input)?;
        let inclusive = eat_token::<Token![..=]>(input);
        if !inclusive && !eat_token::<Token![..]>(input) {
            return Ok(from);
        }
        let to = self.parse_expr(input)?;
        let span = from.span.to(to.span);
        Ok(Expr { kind: ExprKind::Range { from: from.into(), to: to.into(), inclusive }, span })
    }

    pub(super) fn parse_atom(&mut self, input: ParseStream) -> Result<Atom> {
        let name = self.parse_name(input)?;
        let (arguments, end) = self.parse_arguments(input)?.unwrap_or((Vec::new(), name.span));
        Ok(Atom { span: name.span.to(end), name, arguments })
    }
}

fn parse_comparison_operator(input: ParseStream) -> Option<Comparison> {
    Some(if eat_token::<Token![==]>(input) || eat_token::<Token![=]>(input) {
        Comparison::Equal
    } else if eat_token::<Token![!=]>(input) {
        Comparison::Unequal
    } else if eat_token::<Token![<=]>(input) {
        Comparison::AtMost
    } else if eat_token::<Token![>=]>(input) {
        Comparison::AtLeast
    } else if eat_token::<Token![<]>(input) {
        Comparison::Less
    } else if eat_token::<Token![>]>(input) {
        Comparison::Greater
    } else {
        return None;
    })
}
