//! A precedence-climbing parser for clingo's terms, extended with lists.

use crate::literal::{parse_integer, parse_string};
use crate::{Node, NodeKind, Operator, Parser, SyntaxError, Token};

/// The maximum nesting depth of a parsed term. It keeps recursive traversals from overflowing the stack.
pub const MAX_DEPTH: usize = 128;

/// The maximum number of bytes that the pools of one term add, as `f(a;b)` does by repeating `f`.
const MAX_REPEATED_BYTES: usize = 32 << 20;

impl Parser<'_> {
    /// Reads one term.
    #[doc(alias = "parse_term")]
    pub fn term(&mut self) -> Result<Node, SyntaxError> {
        if self.depth == 0 {
            self.repeated_bytes = 0;
        }
        self.parse_infix(0)
    }

    fn parse_infix(&mut self, min_precedence: u8) -> Result<Node, SyntaxError> {
        let depth = self.depth;
        let node = self.parse_operator_chain(min_precedence);
        self.depth = depth;
        node
    }

    fn parse_operator_chain(&mut self, min_precedence: u8) -> Result<Node, SyntaxError> {
        self.increment_depth()?;
        let mut left = self.parse_primary()?;
        while let Some(operator) = Operator::from_text(self.text())
            && operator.get_precedence() > min_precedence
        {
            self.advance();
            self.increment_depth()?;
            let right_associative = u8::from(operator == Operator::Power);
            let right = self.parse_infix(operator.get_precedence() - right_associative)?;
            let span = left.span.start..right.span.end;
            left = Node { kind: NodeKind::Infix(operator, Box::new(left), Box::new(right)), span };
        }
        Ok(left)
    }

    fn increment_depth(&mut self) -> Result<(), SyntaxError> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            let message = format!("the depth of this term exceeds the limit of {MAX_DEPTH}");
            return Err(SyntaxError { message, span: self.span() });
        }
        Ok(())
    }

    fn parse_primary(&mut self) -> Result<Node, SyntaxError> {
        let start = self.span().start;
        let kind = match self.peek() {
            Some(Token::Integer) => NodeKind::Integer(self.parse_literal(parse_integer)?),
            Some(Token::Text) => NodeKind::Text(self.parse_string()?),
            Some(Token::Variable) => NodeKind::Variable(self.advance().to_owned()),
            Some(Token::Name) => self.parse_function(start, NodeKind::Compound)?,
            _ if self.eat("(") => self.parse_alternatives(start, build_tuple)?,
            _ if self.eat("[") => self.parse_list()?,
            _ if self.eat("-") => match self.parse_infix(u8::MAX)? {
                Node { kind: NodeKind::Integer(value), .. } => NodeKind::Integer(-value),
                operand => NodeKind::Negative(Box::new(operand)),
            },
            _ if self.eat("~") => NodeKind::Complement(Box::new(self.parse_infix(u8::MAX)?)),
            _ if self.eat("|") => self.parse_absolute_value(start)?,
            _ if self.eat("@") => self.parse_function(start, NodeKind::Call)?,
            _ if self.eat("#inf") || self.eat("#infimum") => NodeKind::Infimum,
            _ if self.eat("#sup") || self.eat("#supremum") => NodeKind::Supremum,
            _ => return Err(self.expected("a term")),
        };
        Ok(Node { kind, span: start..self.consumed() })
    }

    /// Reads a string, and returns it without its quotes and escapes.
    pub fn parse_string(&mut self) -> Result<String, SyntaxError> {
        if self.peek() != Some(Token::Text) {
            return Err(self.expected("a string in double quotes"));
        }
        self.parse_literal(parse_string)
    }

    fn parse_literal<T>(&mut self, parse: fn(&str) -> Result<T, String>) -> Result<T, SyntaxError> {
        let span = self.span();
        parse(self.advance()).map_err(|message| SyntaxError { message, span })
    }

    /// Reads `a|` or `a; b|`.
    fn parse_absolute_value(&mut self, start: usize) -> Result<NodeKind, SyntaxError> {
        let mut operands = vec![self.term()?];
        while self.eat(";") {
            operands.push(self.term()?);
        }
        self.expect("|")?;
        let operand = match <[Node; 1]>::try_from(operands) {
            Ok([operand]) => operand,
            Err(operands) => Node { kind: NodeKind::Pool(operands), span: start..self.consumed() },
        };
        Ok(NodeKind::Absolute(Box::new(operand)))
    }

    fn parse_function(
        &mut self,
        start: usize,
        build: fn(String, Vec<Node>) -> NodeKind,
    ) -> Result<NodeKind, SyntaxError> {
        let name = self.expect_name()?;
        if !self.eat("(") {
            return Ok(build(name.to_owned(), Vec::new()));
        }
        self.parse_alternatives(start, |arguments, has_trailing_comma| {
            (!has_trailing_comma).then(|| build(name.to_owned(), arguments))
        })
    }

    /// Reads `a, b; c, d)`. `build` gets each sequence and whether it has a trailing comma, and
    /// returns `None` to reject that comma.
    fn parse_alternatives(
        &mut self,
        start: usize,
        build: impl Fn(Vec<Node>, bool) -> Option<NodeKind>,
    ) -> Result<NodeKind, SyntaxError> {
        let mut pool = Vec::new();
        loop {
            let (items, has_trailing_comma) = self.parse_sequence()?;
            let kind = build(items, has_trailing_comma).ok_or_else(|| self.expected("a term"))?;
            let is_last = self.eat(")");
            if is_last && pool.is_empty() {
                return Ok(kind);
            }
            if let NodeKind::Compound(name, _) | NodeKind::Call(name, _) = &kind {
                self.repeated_bytes += name.len();
            }
            if self.repeated_bytes > MAX_REPEATED_BYTES {
                let message = format!(
                    "pools repeat function names for at least {} bytes in this term; the limit is {MAX_REPEATED_BYTES} bytes",
                    self.repeated_bytes
                );
                return Err(SyntaxError { message, span: self.span() });
            }
            pool.push(Node { kind, span: start..self.consumed() });
            if is_last {
                return Ok(NodeKind::Pool(pool));
            }
            if !self.eat(";") {
                return Err(self.expected("`,` or `)`"));
            }
        }
    }

    /// Reads `a, b` up to a `)` or `;`, and returns whether it has a trailing comma.
    fn parse_sequence(&mut self) -> Result<(Vec<Node>, bool), SyntaxError> {
        let (mut items, mut has_comma) = (Vec::new(), self.eat(","));
        let mut has_next = !has_comma;
        while has_next && !matches!(self.text(), ")" | ";") {
            items.push(self.term()?);
            has_comma = self.eat(",");
            has_next = has_comma;
        }
        Ok((items, has_comma))
    }

    fn parse_list(&mut self) -> Result<NodeKind, SyntaxError> {
        let mut items = Vec::new();
        while self.text() != "]" {
            items.push(self.term()?);
            if !self.eat(",") {
                break;
            }
        }
        let rest = if self.eat("|") { Some(Box::new(self.term()?)) } else { None };
        if self.eat("]") {
            Ok(NodeKind::List(items, rest))
        } else {
            Err(self.expected("`,` or `]`"))
        }
    }
}

fn build_tuple(mut items: Vec<Node>, has_trailing_comma: bool) -> Option<NodeKind> {
    let is_parenthesized_term = items.len() == 1 && !has_trailing_comma;
    Some(if is_parenthesized_term { items.remove(0).kind } else { NodeKind::Tuple(items) })
}
