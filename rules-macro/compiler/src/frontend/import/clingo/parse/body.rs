//! Parses the literals of a rule body.

use occurs_terms::{Node, SyntaxError};

use super::tree::{
    Aggregate, AggregateKeyword, BodyLiteral, Element, ElementHead, Literal, LiteralKind, Sign,
};
use super::{Parsed, StatementParser, validate_atom};
use crate::frontend::ast::Comparison;
use crate::limits::{MAX_CONDITIONS, describe_condition_limit};

impl StatementParser<'_, '_> {
    pub(super) fn parse_body(&mut self) -> Parsed<Vec<BodyLiteral>> {
        self.parse_list(&[",", ";"], &["."], Self::parse_body_literal)
    }

    /// Parses items between `separators`. The list is empty if it begins with one of `terminators`.
    fn parse_list<T>(
        &mut self,
        separators: &[&str],
        terminators: &[&str],
        parse_item: impl Fn(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let (mut items, mut has_next) = (Vec::new(), !terminators.contains(&self.parser.text()));
        while has_next {
            self.check_length(items.len())?;
            items.push(parse_item(self)?);
            has_next = separators.iter().any(|separator| self.parser.eat(separator));
        }
        Ok(items)
    }

    fn check_length(&self, item_count: usize) -> Parsed<()> {
        if item_count >= MAX_CONDITIONS {
            return Err(SyntaxError::new(describe_condition_limit(), self.parser.span()));
        }
        Ok(())
    }

    fn parse_body_literal(&mut self) -> Parsed<BodyLiteral> {
        if let Some(aggregate) = self.parse_aggregate()? {
            return Ok(BodyLiteral::Aggregate(aggregate));
        }
        let literal = self.parse_literal()?;
        Ok(match self.parser.text() {
            ":" => BodyLiteral::Conditional(literal, self.parse_conditions()?),
            _ => BodyLiteral::Simple(literal),
        })
    }

    fn parse_conditions(&mut self) -> Parsed<Vec<Literal>> {
        if !self.parser.eat(":") {
            return Ok(Vec::new());
        }
        self.parse_list(&[","], &[";", ".", "}"], Self::parse_literal)
    }

    fn parse_sign(&mut self) -> Sign {
        match (self.parser.eat("not"), self.parser.eat("not")) {
            (false, _) => Sign::Positive,
            (true, false) => Sign::Negated,
            (true, true) => Sign::DoublyNegated,
        }
    }

    fn parse_literal(&mut self) -> Parsed<Literal> {
        let (start, sign) = (self.parser.span().start, self.parse_sign());
        let kind = match self.parser.text() {
            "#true" | "#false" => LiteralKind::Boolean(self.parser.advance() == "#true"),
            "&" => return self.reject("a theory atom"),
            _ => self.parse_atom_or_comparison()?,
        };
        Ok(Literal { sign, kind, span: self.get_span_from(start) })
    }

    fn parse_atom_or_comparison(&mut self) -> Parsed<LiteralKind> {
        let (mut operands, mut operators) = (vec![self.parser.term()?], Vec::new());
        while let Some(operator) = self.parse_operator() {
            self.check_length(operators.len())?;
            operators.push(operator);
            operands.push(self.parser.term()?);
        }
        if !operators.is_empty() {
            return Ok(LiteralKind::Comparison { operands, operators });
        }
        validate_atom(&operands[0]).map(|()| LiteralKind::Atom(operands.remove(0)))
    }

    fn parse_operator(&mut self) -> Option<Comparison> {
        parse_comparison_operator(self.parser.text()).inspect(|_| _ = self.parser.advance())
    }

    /// Consumes nothing if the next literal is no aggregate.
    fn parse_aggregate(&mut self) -> Parsed<Option<Aggregate>> {
        let checkpoint = self.parser.clone();
        let (start, sign) = (self.parser.span().start, self.parse_sign());
        let mut guards = Vec::from_iter(self.parse_left_guard());
        let Some(function) = parse_aggregate_function(self.parser.text()) else {
            *self.parser = checkpoint;
            return Ok(None);
        };
        let elements = self.parse_elements()?;
        if !matches!(self.parser.text(), "," | ";" | ".") {
            let operator = self.parse_operator().unwrap_or(Comparison::AtMost);
            guards.push((operator, self.parser.term()?));
        }
        Ok(Some(Aggregate { sign, function, elements, guards, span: self.get_span_from(start) }))
    }

    fn parse_left_guard(&mut self) -> Option<(Comparison, Node)> {
        let mut lookahead = self.parser.clone();
        let bound = lookahead.term().ok()?;
        *self.parser = lookahead;
        Some((self.parse_operator().unwrap_or(Comparison::AtMost).to_converse(), bound))
    }

    fn parse_elements(&mut self) -> Parsed<Vec<Element>> {
        let counts_literals = self.parser.advance() == "{";
        if !counts_literals {
            self.parser.expect("{")?;
        }
        let elements =
            self.parse_list(&[";"], &["}"], |this| this.parse_element(counts_literals))?;
        if self.parser.eat("}") { Ok(elements) } else { Err(self.parser.expected("`;` or `}`")) }
    }

    fn parse_element(&mut self, counts_literals: bool) -> Parsed<Element> {
        let head = if counts_literals {
            ElementHead::Literal(self.parse_literal()?)
        } else {
            ElementHead::Tuple(self.parse_list(&[","], &[":"], |this| this.parser.term())?)
        };
        Ok(Element { head, conditions: self.parse_conditions()? })
    }
}

pub(super) fn parse_aggregate_function(opening: &str) -> Option<AggregateKeyword> {
    Some(match opening {
        "{" | "#count" => AggregateKeyword::Count,
        "#sum" => AggregateKeyword::Sum,
        "#sum+" => AggregateKeyword::PositiveSum,
        "#min" => AggregateKeyword::Min,
        "#max" => AggregateKeyword::Max,
        _ => return None,
    })
}

pub(super) fn parse_comparison_operator(text: &str) -> Option<Comparison> {
    Some(match text {
        "=" | "==" => Comparison::Equal,
        "!=" | "<>" => Comparison::Unequal,
        "<" => Comparison::Less,
        "<=" => Comparison::AtMost,
        ">" => Comparison::Greater,
        ">=" => Comparison::AtLeast,
        _ => return None,
    })
}
