//! Syntax of expressions, which also serve as patterns.

use super::{Condition, Name, StateVersion, Type};
use crate::diagnostics::Span;

#[derive(Clone)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone)]
pub enum ExprKind {
    Wildcard,
    Variable(String),
    Integer(i128),
    /// An integer above `i128::MAX`.
    LargeInteger(u128),
    Float(f64),
    Bytes(Vec<u8>),
    Text(String),
    Char(char),
    Bool(bool),
    Tuple(Vec<Expr>),
    List(Vec<Expr>, Option<Box<Expr>>),
    Variant {
        owner: Option<Name>,
        name: Name,
        fields: Vec<Expr>,
    },
    Call(Name, Vec<Expr>),
    Arithmetic(Arithmetic, Vec<Expr>),
    /// A constant or a constructor in the syntax of fact files. The expected type decides which.
    Word(Name, Vec<Expr>),
    /// The first operand is the receiver, a list.
    Method(Method, Vec<Expr>),
    Cast(Box<Expr>, Type),
    Range {
        from: Box<Expr>,
        to: Box<Expr>,
        inclusive: bool,
    },
    Aggregate(AggregateFunction, Option<Box<Expr>>, Vec<Condition>),
    /// `if conditions { first } else { second }`
    If(Vec<Condition>, Box<[Expr; 2]>),
    /// `Money { cents, .. }`. Each field is `Labelled` or `Rest`.
    Struct(Name, Vec<Expr>),
    /// `name: value`, among the arguments of an atom or the fields of a struct.
    Labelled(Name, Box<Expr>),
    /// `..`, for the columns or the fields that are not listed.
    Rest,
    /// `value.name` or `value.0`
    Field(Box<Expr>, Name),
    /// A Rust constant, or with arguments a Rust function.
    Path(Name, Option<Vec<Expr>>),
    /// A call of a Rust method. The first operand is the receiver.
    RustMethod(Name, Vec<Expr>),
    /// `&value`, as the argument of a Rust call.
    Reference(Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Negate,
    Absolute,
    Power,
    DivideEuclid,
    RemainderEuclid,
    SaturatingAdd,
    SaturatingSubtract,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    Not,
    Min,
    Max,
}

impl Arithmetic {
    /// The operations that are written as methods, with their numbers of operands.
    pub const METHODS: [(&str, Arithmetic, usize); 8] = [
        ("abs", Arithmetic::Absolute, 1),
        ("pow", Arithmetic::Power, 2),
        ("div_euclid", Arithmetic::DivideEuclid, 2),
        ("rem_euclid", Arithmetic::RemainderEuclid, 2),
        ("saturating_add", Arithmetic::SaturatingAdd, 2),
        ("saturating_sub", Arithmetic::SaturatingSubtract, 2),
        ("min", Arithmetic::Min, 2),
        ("max", Arithmetic::Max, 2),
    ];

    /// Whether the second operand is an exponent or a shift, which has a type of its own.
    pub fn has_exponent(self) -> bool {
        matches!(self, Arithmetic::Power | Arithmetic::ShiftLeft | Arithmetic::ShiftRight)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Length,
    Get,
    Append,
    Splits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AggregateFunction {
    Count,
    Sum,
    Min,
    Max,
}

impl Expr {
    pub(super) fn clear_state_version(&mut self, state_version: StateVersion) {
        match &mut self.kind {
            ExprKind::Aggregate(_, _, conditions) => {
                conditions.iter_mut().for_each(|inner| inner.clear_state_version(state_version))
            }
            ExprKind::Arithmetic(_, operands) => {
                operands.iter_mut().for_each(|operand| operand.clear_state_version(state_version))
            }
            _ => {}
        }
    }

    /// The direct subexpressions, except those of an aggregate or an `if`, which have their own scope.
    pub fn parts(&self) -> Vec<&Expr> {
        match &self.kind {
            ExprKind::Tuple(parts)
            | ExprKind::Variant { fields: parts, .. }
            | ExprKind::Call(_, parts)
            | ExprKind::Word(_, parts)
            | ExprKind::Method(_, parts)
            | ExprKind::Struct(_, parts)
            | ExprKind::Path(_, Some(parts))
            | ExprKind::RustMethod(_, parts)
            | ExprKind::Arithmetic(_, parts) => parts.iter().collect(),
            ExprKind::List(items, rest) => items.iter().chain(rest.as_deref()).collect(),
            ExprKind::Cast(part, _)
            | ExprKind::Labelled(_, part)
            | ExprKind::Field(part, _)
            | ExprKind::Reference(part) => vec![part],
            ExprKind::Range { from, to, .. } => vec![from, to],
            _ => Vec::new(),
        }
    }
}
