//! The syntax tree of clingo statements, before constants are substituted and pools expanded.

use occurs_terms::{ConstantDefinition, Node};

use crate::diagnostics::{FileId, Span};
use crate::frontend::ast::{Comparison, Name};

pub enum Statement {
    Rule(Rule),
    Constant(ConstantDefinition, FileId),
    Include(Name),
}

pub struct Rule {
    pub head: Head,
    pub body: Vec<BodyLiteral>,
    pub file: FileId,
    pub span: Span,
}

pub enum Head {
    Atom(Node),
    Constraint { line: usize, span: Span },
}

pub enum BodyLiteral {
    Simple(Literal),
    /// `literal : conditions`
    Conditional(Literal, Vec<Literal>),
    Aggregate(Aggregate),
}

pub struct Literal {
    pub sign: Sign,
    pub kind: LiteralKind,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Positive,
    /// `not`
    Negated,
    /// `not not`
    DoublyNegated,
}

pub enum LiteralKind {
    Atom(Node),
    /// `a < b <= c`, with one more operand than operators.
    Comparison {
        operands: Vec<Node>,
        operators: Vec<Comparison>,
    },
    Boolean(bool),
}

pub struct Aggregate {
    pub sign: Sign,
    pub function: AggregateKeyword,
    pub elements: Vec<Element>,
    /// The value of the aggregate is the left operand of each comparison.
    pub guards: Vec<(Comparison, Node)>,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AggregateKeyword {
    Count,
    Sum,
    /// `#sum+`
    PositiveSum,
    Min,
    Max,
}

pub struct Element {
    pub head: ElementHead,
    pub conditions: Vec<Literal>,
}

pub enum ElementHead {
    Tuple(Vec<Node>),
    /// In `{ ... }`, which counts literals.
    Literal(Literal),
}
