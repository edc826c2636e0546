//! The derivable traits of [`Term`], without stack overflow: rules can build values of any depth.

use std::cmp::Ordering;
use std::fmt::{self, Debug, Formatter};
use std::hash::{Hash, Hasher};
use std::mem;

use crate::Term;

/// Calls `recurse`, on a new stack segment if less than 64 KiB of the current one remain.
#[inline]
pub fn with_stack<T>(recurse: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(64 << 10, 2 << 20, recurse)
}

/// A borrowed view of a term's root. It orders and hashes as the term does.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
enum TermView<'t> {
    Integer(i128),
    Symbol(&'t str),
    Compound(&'t str, &'t [Term]),
    Tuple(&'t [Term]),
    List(&'t [Term]),
}

impl Term {
    fn as_view(&self) -> TermView<'_> {
        match self {
            Term::Integer(value) => TermView::Integer(*value),
            Term::Symbol(text) => TermView::Symbol(text),
            Term::Compound(name, parts) => TermView::Compound(name, parts),
            Term::Tuple(parts) => TermView::Tuple(parts),
            Term::List(parts) => TermView::List(parts),
        }
    }
}

impl Clone for Term {
    fn clone(&self) -> Self {
        with_stack(|| match self {
            Term::Integer(value) => Term::Integer(*value),
            Term::Symbol(text) => Term::Symbol(text.clone()),
            Term::Compound(name, parts) => Term::Compound(name.clone(), parts.clone()),
            Term::Tuple(parts) => Term::Tuple(parts.clone()),
            Term::List(parts) => Term::List(parts.clone()),
        })
    }
}

impl Drop for Term {
    #[inline]
    fn drop(&mut self) {
        if let Term::Compound(_, parts) | Term::Tuple(parts) | Term::List(parts) = self {
            with_stack(|| drop(mem::take(parts)));
        }
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        with_stack(|| self.as_view() == other.as_view())
    }
}

impl Eq for Term {}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Term {
    fn cmp(&self, other: &Self) -> Ordering {
        with_stack(|| self.as_view().cmp(&other.as_view()))
    }
}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        with_stack(|| self.as_view().hash(state));
    }
}

impl Debug for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        with_stack(|| self.as_view().fmt(f))
    }
}
