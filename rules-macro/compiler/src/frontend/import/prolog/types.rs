//! Column types with their aliases expanded, and the value ranges of integers.

use std::fmt::{self, Display, Formatter};

use crate::diagnostics::Span;
use crate::frontend::ast::{self, IntegerType, Name};

#[derive(Clone, PartialEq, Eq)]
pub enum Type {
    Integer(IntegerType),
    Bool,
    Char,
    Symbol,
    Id,
    Tuple(Vec<Type>),
    List(Box<Type>),
    Enum(String),
    Foreign(String),
    /// Not inferred, or an invalid declaration that the resolver reports.
    Unknown,
}

impl Type {
    pub const DEFAULT_INTEGER: Type = Type::Integer(IntegerType::DEFAULT);

    pub fn get_item_type(&self) -> Type {
        if let Type::List(item) = self { (**item).clone() } else { Type::Unknown }
    }

    /// Whether `predicate` holds for every type in this one that is no list or tuple.
    pub fn all_leaves(&self, predicate: &impl Fn(&Type) -> bool) -> bool {
        match self {
            Type::Tuple(items) => items.iter().all(|item| item.all_leaves(predicate)),
            Type::List(item) => item.all_leaves(predicate),
            leaf => predicate(leaf),
        }
    }

    pub fn count_parts(&self) -> usize {
        match self {
            Type::Tuple(items) => 1 + items.iter().map(Type::count_parts).sum::<usize>(),
            Type::List(item) => 1 + item.count_parts(),
            _ => 1,
        }
    }

    /// Fills the unknown parts of each type from the other. `resolve` decides where they differ.
    pub fn merge(self, other: Type, resolve: fn(Type, Type) -> Type) -> Type {
        match (self, other) {
            (Type::Unknown, known) | (known, Type::Unknown) => known,
            (Type::List(left), Type::List(right)) => Type::List(left.merge(*right, resolve).into()),
            (Type::Tuple(left), Type::Tuple(right)) if left.len() == right.len() => Type::Tuple(
                left.into_iter()
                    .zip(right)
                    .map(|(left, right)| left.merge(right, resolve))
                    .collect(),
            ),
            (left, right) => resolve(left, right),
        }
    }

    /// Returns a type for the values of both, or else `self`.
    pub fn widen(self, other: Type) -> Type {
        match (&self, &other) {
            (&Type::Integer(left), &Type::Integer(right)) => {
                let range = Interval::from(left).hull(right.into());
                range.find_type([left, right]).map_or(self, Type::Integer)
            }
            (Type::Symbol, Type::Integer(_)) | (Type::Integer(_), Type::Symbol) => Type::Id,
            (_, Type::Id) | (Type::Enum(_), Type::Symbol) => other,
            _ => self,
        }
    }

    /// Replaces each unknown part, such as the item type of `[]`, with `i32`.
    pub fn fill_unknown(self) -> Type {
        match self {
            Type::Unknown => Type::DEFAULT_INTEGER,
            Type::Tuple(items) => Type::Tuple(items.into_iter().map(Type::fill_unknown).collect()),
            Type::List(item) => Type::List(item.fill_unknown().into()),
            known => known,
        }
    }

    pub fn to_ast(&self, span: Span) -> ast::Type {
        let name = |text: &str| Name { text: text.to_owned(), span };
        let named = |text: &str| ast::Type::Named(name(text), Vec::new());
        match self {
            Type::Integer(integer) => named(integer.name()),
            Type::Bool => named("bool"),
            Type::Char => named("char"),
            Type::Symbol => named("Symbol"),
            Type::Id => named("Id"),
            Type::Tuple(items) => {
                ast::Type::Tuple(span, items.iter().map(|item| item.to_ast(span)).collect())
            }
            Type::List(item) => ast::Type::Named(name("List"), vec![item.to_ast(span)]),
            Type::Enum(text) => named(text),
            Type::Foreign(path) => ast::Type::Rust(name(path)),
            Type::Unknown => named("_"),
        }
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.to_ast(Span::default()).fmt(f)
    }
}

/// Inclusive bounds on the value of an integer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Interval {
    pub min: i128,
    pub max: i128,
}

impl Interval {
    pub fn from_value(value: i128) -> Self {
        Interval { min: value, max: value }
    }

    pub fn hull(self, other: Interval) -> Self {
        Interval { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn contains(self, value: i128) -> bool {
        (self.min..=self.max).contains(&value)
    }

    pub fn fits(self, ty: IntegerType) -> bool {
        ty.range().contains(&self.min) && ty.range().contains(&self.max)
    }

    /// Returns the first of `preferred`, `i32`, `i64` and `u64` that holds the whole interval.
    pub fn find_type(
        self,
        preferred: impl IntoIterator<Item = IntegerType>,
    ) -> Option<IntegerType> {
        let defaults = ["i32", "i64", "u64"].into_iter().filter_map(IntegerType::from_name);
        preferred.into_iter().chain(defaults).find(|ty| self.fits(*ty))
    }
}

impl From<IntegerType> for Interval {
    fn from(ty: IntegerType) -> Self {
        Interval { min: *ty.range().start(), max: *ty.range().end() }
    }
}
