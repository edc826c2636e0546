//! The abstract syntax tree of a rule set, before name resolution.

mod condition;
mod expr;
mod format;
mod integer_type;
mod rule;
mod temporal;

use proc_macro2::TokenStream;

pub use self::condition::{Atom, Comparison, Condition, ConditionKind, StateVersion};
pub use self::expr::{AggregateFunction, Arithmetic, Expr, ExprKind, Method};
pub use self::format::{format_application, format_disjunction, format_method_call};
pub use self::integer_type::IntegerType;
pub use self::rule::{
    Check, Head, HeadKind, MatchField, Operator, Parameter, Rule, Scope, Statement,
};
pub use self::temporal::{Interval, Temporal, TemporalOperator};
use crate::diagnostics::{Lint, Span};

pub struct RuleSet {
    pub header: Header,
    pub items: Vec<Item>,
    /// Whether a declaration failed to parse. If so, unresolved names are not reported.
    pub incomplete: bool,
}

impl RuleSet {
    /// Whether there is a `goal`, or a `never` outside the operators.
    pub fn has_top_level_check(&self) -> bool {
        self.items
            .iter()
            .any(|item| matches!(item.kind, ItemKind::Rule(Rule { head: Head::Check(_), .. })))
    }

    /// Whether the module or the item that contains `span` has `#[allow]` for `lint`.
    pub fn allows(&self, lint: Lint, span: Span) -> bool {
        let enclosing_items = self.items.iter().filter(|item| item.span.contains(span));
        let mut attributes =
            enclosing_items.map(|item| &item.attributes).chain([&self.header.attributes]);
        attributes.any(|attributes| attributes.allowed.contains(&lint))
    }
}

/// The Datalog engine that evaluates a rule set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    /// Ascent with incremental evaluation: the cost of a step is proportional to its changes.
    #[default]
    Ascent,
    /// Stock ascent on the reference translation, which recomputes the whole state in every step.
    Reference,
    /// Crepe on the reference translation.
    Crepe,
}

/// `pub mod warehouse;`
#[derive(Clone)]
pub struct Header {
    pub attributes: Attributes,
    pub visibility: Rust,
    pub name: Name,
    /// Set if the rule set imports clingo laws.
    pub laws: Option<LawInterface>,
}

/// The fields of the runtime's `LawInterface`, which documents them.
#[derive(Clone, Default)]
pub struct LawInterface {
    pub constants: String,
    pub names: Vec<String>,
    pub patterns: Vec<LawPattern>,
    pub init_predicates: Vec<String>,
    pub may_repeat_atoms: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct LawPattern {
    pub text: String,
    pub reads_leftover: bool,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// Rust code that is copied to the output. Code from a file is stored as text, because its tokens
/// come from `proc_macro2`'s fallback lexer and cannot be passed to rustc.
#[derive(Clone)]
pub enum Rust {
    Tokens(TokenStream),
    Text(String),
}

#[derive(Clone, Default)]
pub struct Attributes {
    pub docs: Vec<String>,
    pub priority: i32,
    pub cost: Option<Expr>,
    pub level: Option<String>,
    pub leftover: bool,
    /// The argument of `#[says]`.
    pub message_template: Option<Name>,
    pub backend: Backend,
    pub allowed: Vec<Lint>,
}

pub struct Item {
    pub attributes: Attributes,
    pub kind: ItemKind,
    pub span: Span,
}

pub enum ItemKind {
    Header(Header),
    Include(Name),
    Relation(Relation),
    Enum(Enum),
    Alias(Name, Type),
    Const(Column, Expr),
    Use(Use),
    Function(Function),
    Operator(Operator),
    Rule(Rule),
}

/// A `use` declaration.
pub struct Use {
    pub tree: Rust,
    pub imports: Vec<Import>,
}

pub struct Import {
    /// `None` for `path::*`.
    pub name: Option<Name>,
    pub path: String,
}

pub struct Relation {
    pub kind: DeclarationKind,
    pub name: Name,
    pub columns: Vec<Column>,
    /// The number of key columns, which precede `=>`.
    pub key: Option<usize>,
    /// For a lattice, whether its last column is the `Min` or the `Max` of the derived values.
    pub lattice: Option<AggregateFunction>,
    /// The check, named after `else`, that replaces the implicit key check.
    pub key_check: Option<Name>,
    /// The string literals after `as`.
    pub format_templates: Vec<Name>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DeclarationKind {
    Fact,
    Fluent,
    View,
}

#[derive(Clone)]
pub struct Column {
    pub docs: Vec<String>,
    pub name: Name,
    pub ty: Type,
}

#[derive(Clone)]
pub enum Type {
    Named(Name, Vec<Type>),
    Tuple(Span, Vec<Type>),
    /// `[u8; N]`
    Bytes(Span, usize),
    /// A path of several segments, such as `super::Cents`.
    Rust(Name),
}

/// An enum, or a struct as an enum with one variant.
pub struct Enum {
    pub name: Name,
    /// The fields, if it is a struct.
    pub struct_fields: Option<Vec<Column>>,
    pub variants: Vec<Variant>,
}

#[derive(Clone)]
pub struct Variant {
    pub docs: Vec<String>,
    pub name: Name,
    pub fields: Vec<Type>,
}

pub struct Function {
    pub name: Name,
    pub parameters: Vec<Column>,
    pub cardinality: Cardinality,
    pub result: Type,
    pub body: Option<Rust>,
}

/// How many values a function returns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cardinality {
    One,
    Optional,
    Many,
}

impl Rust {
    pub fn tokens(&self) -> TokenStream {
        match self {
            Rust::Tokens(tokens) => tokens.clone(),
            Rust::Text(text) => text.parse().unwrap_or_default(),
        }
    }
}

impl Type {
    pub fn from_name(name: &str) -> Type {
        Type::Named(Name { text: name.to_owned(), span: Span::default() }, Vec::new())
    }

    pub fn span(&self) -> Span {
        match self {
            Type::Named(name, _) | Type::Rust(name) => name.span,
            Type::Tuple(span, _) | Type::Bytes(span, _) => *span,
        }
    }
}
