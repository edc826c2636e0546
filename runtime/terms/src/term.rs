//! Ground terms and their formatting.

use std::fmt::{self, Display, Formatter, Write};

use crate::stack_safe::with_stack;

/// A ground, fully evaluated term.
///
/// It prints as clingo prints it, `f(1,(a,b))`; the alternate form `{:#}` adds spaces.
///
/// ```
/// # use occurs_terms::Term;
/// let position = Term::Tuple(vec![Term::Integer(2), Term::Integer(3)]);
/// let fact = Term::apply("at", vec![Term::Symbol("Red cart".into()), position]);
/// assert_eq!(fact.to_string(), r#"at("Red cart",(2,3))"#);
/// ```
pub enum Term {
    /// `12`.
    Integer(i128),
    /// `robot`, or `"any text"`.
    Symbol(String),
    /// `name(a,b)`.
    Compound(String, Vec<Term>),
    /// `(a,b)`.
    Tuple(Vec<Term>),
    /// `[a,b]`.
    List(Vec<Term>),
}

impl Term {
    /// `name(arguments)`, or the symbol `name` if there are none.
    #[doc(alias = "new_function")]
    pub fn apply(name: &str, arguments: Vec<Term>) -> Term {
        if arguments.is_empty() {
            Term::Symbol(name.to_owned())
        } else {
            Term::Compound(name.to_owned(), arguments)
        }
    }
}

/// Whether `text` can be written without quotes.
pub fn is_plain_name(text: &str) -> bool {
    text.trim_start_matches(['_', '\'']).starts_with(|first: char| first.is_ascii_lowercase())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'\''))
}

impl Display for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Term::Integer(value) => write!(f, "{value}"),
            Term::Symbol(name) if is_plain_name(name) => f.write_str(name),
            Term::Symbol(text) => write_quoted(text, f),
            Term::Compound(name, arguments) => {
                f.write_str(name)?;
                write_sequence("(", arguments, ")", f)
            }
            Term::Tuple(items) if items.len() == 1 => write_sequence("(", items, ",)", f),
            Term::Tuple(items) => write_sequence("(", items, ")", f),
            Term::List(items) => write_sequence("[", items, "]", f),
        }
    }
}

pub(crate) fn write_sequence(
    open: &str,
    items: &[impl Display],
    close: &str,
    f: &mut Formatter<'_>,
) -> fmt::Result {
    f.write_str(open)?;
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            f.write_str(if f.alternate() { ", " } else { "," })?;
        }
        with_stack(|| item.fmt(f))?;
    }
    f.write_str(close)
}

pub(crate) fn write_quoted(text: &str, f: &mut Formatter<'_>) -> fmt::Result {
    f.write_char('"')?;
    for character in text.chars() {
        match character {
            '\n' => f.write_str("\\n")?,
            '"' | '\\' => write!(f, "\\{character}")?,
            other => f.write_char(other)?,
        }
    }
    f.write_char('"')
}
