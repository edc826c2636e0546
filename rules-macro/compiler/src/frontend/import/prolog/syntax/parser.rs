//! An operator-precedence parser with SWI-Prolog's default operator table.

use super::lexer::{Lexer, Token, TokenKind};
use super::operator::{PrefixOperator, find_infix, find_prefix};
use super::term::{Term, TermKind};
use crate::diagnostics::{FileId, Span};
use crate::frontend::import::prolog::error::{Error, Result};

const MAX_PRIORITY: u16 = 1200;

/// The levels of `op(if([...]))` around a goal, which do not count towards the nesting limit.
const CLAUSE_DEPTH: usize = 3;

/// Returns each clause, or its first syntax error.
pub fn parse_clauses(text: &str, file: FileId) -> Vec<Result<Term>> {
    let mut lexer = Lexer::new(text, file);
    let mut parser =
        Parser { next: lexer.next_token(), lexer, last_span: Span::default(), depth: 0 };
    let mut clauses = Vec::new();
    while parser.next.kind != TokenKind::FileEnd {
        clauses.push(parser.parse_clause());
        while !matches!(parser.advance().kind, TokenKind::ClauseEnd | TokenKind::FileEnd) {}
    }
    clauses
}

struct Parser<'t> {
    lexer: Lexer<'t>,
    next: Token,
    last_span: Span,
    depth: usize,
}

/// The meaning of a comma after a term.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Comma {
    Operator,
    Separator,
}

impl Parser<'_> {
    fn parse_clause(&mut self) -> Result<Term> {
        let term = self.parse_term(MAX_PRIORITY, Comma::Operator)?;
        let is_complete = self.next.kind == TokenKind::ClauseEnd;
        is_complete.then_some(term).ok_or_else(|| self.describe_unexpected("`.` and whitespace"))
    }

    fn parse_term(&mut self, max_priority: u16, comma: Comma) -> Result<Term> {
        check_depth(self.depth + 1, self.next.span)?;
        self.depth += 1;
        let term = self.parse_infix_chain(max_priority, comma);
        self.depth -= 1;
        term
    }

    fn parse_infix_chain(&mut self, max_priority: u16, comma: Comma) -> Result<Term> {
        let start = self.next.span;
        let (mut left, mut left_priority) = self.parse_operand(max_priority, comma)?;
        loop {
            let name = match &self.next.kind {
                TokenKind::Name(name) => name.clone(),
                TokenKind::Punctuation(',') if comma == Comma::Operator => ",".to_owned(),
                _ => return Ok(left),
            };
            let operator = find_infix(&name).filter(|operator| operator.priority <= max_priority);
            let Some(operator) = operator else { return Ok(left) };
            check_priority(left_priority, operator.max_left_priority, self.advance().span)?;
            let right = self.parse_term(operator.max_right_priority, comma)?;
            left = self.build_term(TermKind::Compound(name, vec![left, right]), start)?;
            left_priority = operator.priority;
        }
    }

    /// Returns a term that does not begin with an infix operator's left operand, and its priority.
    fn parse_operand(&mut self, max_priority: u16, comma: Comma) -> Result<(Term, u16)> {
        let Token { kind, span } = self.next.clone();
        let kind = match kind {
            TokenKind::Name(name) => return self.parse_name(name, max_priority, comma),
            TokenKind::QuotedName(name) => {
                self.advance();
                self.parse_compound(name)?
            }
            TokenKind::Variable(name) => {
                self.advance();
                if name == "_" { TermKind::Anonymous } else { TermKind::Variable(name) }
            }
            TokenKind::Integer(value) => {
                self.advance();
                TermKind::Integer(value)
            }
            _ if self.accept('[') => self.parse_list()?,
            _ if self.accept('(') => {
                let term = self.parse_term(MAX_PRIORITY, Comma::Operator)?;
                self.expect(')').map(|()| term.kind)?
            }
            _ => return Err(self.describe_unexpected("a term")),
        };
        Ok((self.build_term(kind, span)?, 0))
    }

    fn parse_name(&mut self, name: String, max_priority: u16, comma: Comma) -> Result<(Term, u16)> {
        let start = self.advance().span;
        let (kind, priority) = match (&self.next.kind, find_prefix(&name)) {
            (&TokenKind::Integer(value), _) if name == "-" && self.is_adjacent() => {
                self.advance();
                (TermKind::Integer(-value), 0)
            }
            (_, Some(PrefixOperator { priority, max_operand_priority }))
                if self.is_at_operand(comma) =>
            {
                check_priority(priority, max_priority, start)?;
                let operand = self.parse_term(max_operand_priority, comma)?;
                (TermKind::Compound(name, vec![operand]), priority)
            }
            _ => (self.parse_compound(name)?, 0),
        };
        Ok((self.build_term(kind, start)?, priority))
    }

    /// Whether the prefix operator just read must have an operand, and is no atom or functor.
    fn is_at_operand(&self, comma: Comma) -> bool {
        match self.next.kind {
            TokenKind::Punctuation('(') => !self.is_adjacent(),
            TokenKind::Punctuation(',') => comma == Comma::Operator,
            TokenKind::Punctuation(')' | ']' | '|') => false,
            _ => true,
        }
    }

    fn parse_compound(&mut self, name: String) -> Result<TermKind> {
        if !(self.is_adjacent() && self.accept('(')) {
            return Ok(TermKind::Compound(name, Vec::new()));
        }
        let arguments = self.parse_arguments()?;
        self.expect(')').map(|()| TermKind::Compound(name, arguments))
    }

    fn parse_list(&mut self) -> Result<TermKind> {
        if self.accept(']') {
            return Ok(TermKind::List(Vec::new(), None));
        }
        let mut items = self.parse_arguments()?;
        let tail = self.accept('|').then(|| self.parse_term(MAX_PRIORITY, Comma::Separator));
        let tail = match tail.transpose()? {
            Some(Term { kind: TermKind::List(tail_items, tail), .. }) => {
                items.extend(tail_items);
                tail
            }
            tail => tail.map(Box::new),
        };
        self.expect(']').map(|()| TermKind::List(items, tail))
    }

    fn parse_arguments(&mut self) -> Result<Vec<Term>> {
        let mut arguments = Vec::new();
        while arguments.is_empty() || self.accept(',') {
            arguments.push(self.parse_term(MAX_PRIORITY, Comma::Separator)?);
        }
        Ok(arguments)
    }

    fn build_term(&self, kind: TermKind, start: Span) -> Result<Term> {
        let term = Term::new(kind, start.to(self.last_span));
        check_depth(term.depth, self.last_span).map(|()| term)
    }

    fn advance(&mut self) -> Token {
        self.last_span = self.next.span;
        std::mem::replace(&mut self.next, self.lexer.next_token())
    }

    /// Whether no whitespace or comment precedes the next token.
    fn is_adjacent(&self) -> bool {
        self.last_span.end == self.next.span.start
    }

    fn accept(&mut self, punctuation: char) -> bool {
        (self.next.kind == TokenKind::Punctuation(punctuation)).then(|| self.advance()).is_some()
    }

    fn expect(&mut self, closer: char) -> Result<()> {
        let is_closed = self.accept(closer).then_some(());
        is_closed
            .ok_or_else(|| self.describe_unexpected(&format!("an operator, `,` or `{closer}`")))
    }

    fn describe_unexpected(&self, expected: &str) -> Error {
        let found = match &self.next.kind {
            TokenKind::Invalid(message) => return Error::new(self.next.span, message),
            TokenKind::Name(text) | TokenKind::Variable(text) => format!("`{text}`"),
            TokenKind::QuotedName(_) => "a quoted atom".to_owned(),
            TokenKind::Integer(_) => "an integer".to_owned(),
            TokenKind::Punctuation(character) => format!("`{character}`"),
            TokenKind::ClauseEnd => "the end of the clause".to_owned(),
            TokenKind::FileEnd => "the end of the file".to_owned(),
        };
        Error::new(self.next.span, format!("expected {expected}, found {found}"))
    }
}

fn check_depth(depth: usize, span: Span) -> Result<()> {
    let limit = occurs_terms::MAX_DEPTH;
    (depth <= limit + CLAUSE_DEPTH).then_some(()).ok_or_else(|| {
        Error::new(span, format!("this term nests more than {limit} deep, which is the limit"))
    })
}

fn check_priority(priority: u16, max_priority: u16, span: Span) -> Result<()> {
    let error = || Error::new(span, "operator priority clash").with_help("add parentheses");
    (priority <= max_priority).then_some(()).ok_or_else(error)
}
