//! Parses field accesses and method calls.

use syn::parse::ParseStream;
use syn::{Error, Lit, Result, Token};

use super::{RuleParser, eat_token};
use crate::frontend::ast::{Arithmetic, Expr, ExprKind, Method, Name};

impl RuleParser<'_> {
    pub(super) fn parse_postfix(&mut self, input: ParseStream) -> Result<Expr> {
        let mut receiver = self.parse_primary(input)?;
        while !input.peek(Token![..]) && eat_token::<Token![.]>(input) {
            self.increment_depth(input)?;
            receiver = self.parse_member(input, receiver)?;
        }
        Ok(receiver)
    }

    fn parse_member(&mut self, input: ParseStream, receiver: Expr) -> Result<Expr> {
        let select_field = |value: Expr, field: Name| Expr {
            span: value.span.to(field.span),
            kind: ExprKind::Field(value.into(), field),
        };
        let start = input.span();
        if input.peek(Lit) {
            // The `0.1` of `pair.0.1` is one token.
            let (span, literal) =
                (self.register_span(start), input.parse::<proc_macro2::Literal>()?.to_string());
            let fields = literal.split('.').map(|text| Name { text: text.to_owned(), span });
            return Ok(fields.fold(receiver, select_field));
        }
        let message = "expected a field or a method; a rule ends with `;`, not with `.`";
        let name = self.parse_name(input).map_err(|_| Error::new(start, message))?;
        let Some((arguments, end)) = self.parse_arguments(input)? else {
            return Ok(select_field(receiver, name));
        };
        // `p(x) <- q(x). r(x) <- ...`
        if input.peek(Token![<-]) {
            return Err(Error::new(start, message));
        }
        let span = receiver.span.to(end);
        Ok(Expr { kind: classify_method(name, [vec![receiver], arguments].concat()), span })
    }
}

fn classify_method(name: Name, mut operands: Vec<Expr>) -> ExprKind {
    let signature = (name.text.as_str(), operands.len());
    let mut methods = Arithmetic::METHODS.into_iter();
    if let Some((_, arithmetic, _)) = methods.find(|(name, _, count)| (*name, *count) == signature)
    {
        return ExprKind::Arithmetic(arithmetic, operands);
    }
    match signature {
        ("len", 1) => ExprKind::Method(Method::Length, operands),
        ("get", 2) => ExprKind::Method(Method::Get, operands),
        ("append", 2) => ExprKind::Method(Method::Append, operands),
        ("splits", 1) => ExprKind::Method(Method::Splits, operands),
        // Rust's `clamp` would panic if the bounds were reversed.
        ("clamp", 3) => {
            let (upper, span) = (operands.remove(2), operands[0].span);
            let raised = Expr { kind: ExprKind::Arithmetic(Arithmetic::Max, operands), span };
            ExprKind::Arithmetic(Arithmetic::Min, vec![raised, upper])
        }
        _ => ExprKind::RustMethod(name, operands),
    }
}
