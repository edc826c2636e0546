//! Parses the operators of expressions and patterns, with the precedence that Rust gives them.

use syn::parse::ParseStream;
use syn::{Result, Token};

use super::{RuleParser, eat_token};
use crate::frontend::ast::{Arithmetic, Expr, ExprKind};

/// By ascending precedence. Each consumes an operator of its level.
const BINARY_LEVELS: [fn(ParseStream) -> Option<Arithmetic>; 6] = [
    |input| (!input.peek(Token![||]) && eat_token::<Token![|]>(input)).then_some(Arithmetic::BitOr),
    |input| eat_token::<Token![^]>(input).then_some(Arithmetic::BitXor),
    |input| {
        (!input.peek(Token![&&]) && eat_token::<Token![&]>(input)).then_some(Arithmetic::BitAnd)
    },
    |input| {
        let left = eat_token::<Token![<<]>(input).then_some(Arithmetic::ShiftLeft);
        left.or_else(|| eat_token::<Token![>>]>(input).then_some(Arithmetic::ShiftRight))
    },
    |input| {
        let add = eat_token::<Token![+]>(input).then_some(Arithmetic::Add);
        add.or_else(|| eat_token::<Token![-]>(input).then_some(Arithmetic::Subtract))
    },
    |input| {
        let multiply = eat_token::<Token![*]>(input).then_some(Arithmetic::Multiply);
        let divide =
            multiply.or_else(|| eat_token::<Token![/]>(input).then_some(Arithmetic::Divide));
        divide.or_else(|| eat_token::<Token![%]>(input).then_some(Arithmetic::Remainder))
    },
];

impl RuleParser<'_> {
    pub(super) fn parse_expr(&mut self, input: ParseStream) -> Result<Expr> {
        self.parse_binary(input, 0)
    }

    fn parse_binary(&mut self, input: ParseStream, level: usize) -> Result<Expr> {
        let Some(parse_operator) = BINARY_LEVELS.get(level) else { return self.parse_cast(input) };
        let depth = self.depth;
        let mut left = self.parse_binary(input, level + 1)?;
        while let Some(arithmetic) = parse_operator(input) {
            self.increment_depth(input)?;
            let right = self.parse_binary(input, level + 1)?;
            let span = left.span.to(right.span);
            left = Expr { kind: ExprKind::Arithmetic(arithmetic, vec![left, right]), span };
        }
        self.depth = depth;
        Ok(left)
    }

    fn parse_cast(&mut self, input: ParseStream) -> Result<Expr> {
        let depth = self.depth;
        let mut value = self.parse_unary(input)?;
        while eat_token::<Token![as]>(input) {
            self.increment_depth(input)?;
            let ty = self.parse_type(input)?;
            value = Expr { span: value.span.to(ty.span()), kind: ExprKind::Cast(value.into(), ty) };
        }
        self.depth = depth;
        Ok(value)
    }

    fn parse_unary(&mut self, input: ParseStream) -> Result<Expr> {
        self.parse_nested(input, |parser| {
            let start = parser.register_span(input.span());
            let apply: fn(Expr) -> ExprKind = if eat_token::<Token![-]>(input) {
                negate_expr
            } else if eat_token::<Token![!]>(input) {
                |operand| ExprKind::Arithmetic(Arithmetic::Not, vec![operand])
            } else if eat_token::<Token![&]>(input) {
                |operand| ExprKind::Reference(operand.into())
            } else {
                return parser.parse_postfix(input);
            };
            let operand = parser.parse_unary(input)?;
            Ok(Expr { span: start.to(operand.span), kind: apply(operand) })
        })
    }
}

fn negate_expr(operand: Expr) -> ExprKind {
    match operand.kind {
        ExprKind::Integer(value) if value != i128::MIN => ExprKind::Integer(-value),
        ExprKind::LargeInteger(value) if value == i128::MIN.unsigned_abs() => {
            ExprKind::Integer(i128::MIN)
        }
        ExprKind::Float(value) => ExprKind::Float(-value),
        _ => ExprKind::Arithmetic(Arithmetic::Negate, vec![operand]),
    }
}
