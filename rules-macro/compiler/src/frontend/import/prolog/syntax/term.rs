//! Prolog terms.

use crate::diagnostics::Span;

pub struct Term {
    pub kind: TermKind,
    pub span: Span,
    /// The nesting depth, which is 1 for a term without subterms.
    pub depth: usize,
}

pub enum TermKind {
    /// `_`, which is a new variable at each occurrence.
    Anonymous,
    Variable(String),
    Integer(i128),
    /// An atom is a compound term without arguments.
    Compound(String, Vec<Term>),
    /// The items and the tail. The tail is never a list term itself.
    List(Vec<Term>, Option<Box<Term>>),
}

impl Term {
    pub fn new(kind: TermKind, span: Span) -> Self {
        let term = Term { kind, span, depth: 0 };
        let subterm_depth = term.subterms().map(|subterm| subterm.depth).max().unwrap_or(0);
        Term { depth: subterm_depth + 1, ..term }
    }

    pub fn as_compound(&self) -> Option<(&str, &[Term])> {
        let TermKind::Compound(name, arguments) = &self.kind else { return None };
        Some((name, arguments))
    }

    pub fn subterms(&self) -> impl Iterator<Item = &Term> {
        let (items, tail): (&[Term], _) = match &self.kind {
            TermKind::Compound(_, arguments) => (arguments, None),
            TermKind::List(items, tail) => (items, tail.as_deref()),
            _ => (&[], None),
        };
        items.iter().chain(tail)
    }

    /// Returns the name of each occurrence of a named variable, from left to right.
    pub fn list_variables(&self) -> Vec<&str> {
        match &self.kind {
            TermKind::Variable(name) => vec![name],
            _ => self.subterms().flat_map(Term::list_variables).collect(),
        }
    }

    /// Splits `(A, B, C)` into at most `max_count` terms. The last holds the remaining commas.
    pub fn split_commas(&self, max_count: usize) -> Vec<&Term> {
        match self.as_compound() {
            Some((",", [first, rest])) if max_count > 1 => {
                [vec![first], rest.split_commas(max_count - 1)].concat()
            }
            _ => vec![self],
        }
    }

    /// Names the term's principal functor for an error message.
    pub fn describe(&self) -> String {
        match &self.kind {
            TermKind::Anonymous => "`_`".to_owned(),
            TermKind::Variable(name) => format!("`{name}`"),
            TermKind::Integer(value) => format!("the integer {value}"),
            TermKind::Compound(name, arguments) => match arguments.len() {
                0 => format!("the atom `{name}`"),
                arity => format!("the compound term `{name}/{arity}`"),
            },
            TermKind::List(..) => "a list".to_owned(),
        }
    }
}
