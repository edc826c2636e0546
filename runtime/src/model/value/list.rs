//! Persistent, hash-consed lists with skew-binary jump pointers.

use std::cmp::Ordering;
use std::fmt::{self, Debug, Formatter};
use std::hash::{Hash, Hasher};

use occurs_terms::{Term, with_stack};

use super::{Interned, Value};
use crate::model::Cursor;

/// A persistent linked list. Equal suffixes share memory.
///
/// Length, `split_first` and equality take constant time. Indexing takes logarithmic time.
///
/// ```
/// let letters: occurs::List<char> = "catch".chars().collect();
/// assert_eq!(letters.len(), 5);
/// assert_eq!(letters.get(2), Some('t'));
/// assert_eq!(letters.skip(3), ['c', 'h'].into());
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct List<T: 'static>(Option<Interned<ConsCell<T>>>);

struct ConsCell<T: 'static> {
    head: T,
    rest: List<T>,
    length: usize,
    /// A suffix. The jump distances form a skew-binary number, which makes `skip` logarithmic.
    jump: List<T>,
}

impl<T: PartialEq> PartialEq for ConsCell<T> {
    fn eq(&self, other: &Self) -> bool {
        self.head == other.head && self.rest.0 == other.rest.0
    }
}

impl<T: Eq> Eq for ConsCell<T> {}

impl<T: Hash> Hash for ConsCell<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.head, self.rest.0).hash(state);
    }
}

impl<T: Value> List<T> {
    /// The empty list.
    pub const fn new() -> Self {
        List(None)
    }

    /// `head` followed by `rest`.
    pub fn cons(head: T, rest: Self) -> Self {
        let (near, far) = (rest.jump(), rest.jump().jump());
        let jump = if rest.len() - near.len() == near.len() - far.len() { far } else { rest };
        List(Some(Interned::new(ConsCell { head, rest, length: rest.len() + 1, jump })))
    }

    fn jump(self) -> Self {
        self.0.map_or(self, |cell| cell.jump)
    }

    /// The head and the rest, unless the list is empty.
    pub fn split_first(self) -> Option<(T, Self)> {
        self.0.map(|cell| (cell.head, cell.rest))
    }

    /// The number of items.
    pub fn len(self) -> usize {
        self.0.map_or(0, |cell| cell.length)
    }

    /// Whether there is no item.
    pub fn is_empty(self) -> bool {
        self.0.is_none()
    }

    /// The list without its first `count` items.
    pub fn skip(mut self, count: usize) -> Self {
        let target_length = self.len().saturating_sub(count);
        while let Some(cell) = self.0.filter(|cell| cell.length > target_length) {
            self = if cell.jump.len() >= target_length { cell.jump } else { cell.rest };
        }
        self
    }

    /// Returns the item at the zero-based index `position`.
    pub fn get(self, position: usize) -> Option<T> {
        self.skip(position).iter().next()
    }

    /// Returns the concatenation of this list and `back`.
    pub fn append(self, back: Self) -> Self {
        Vec::from_iter(self).into_iter().rfold(back, |rest, head| List::cons(head, rest))
    }

    /// Returns every `(prefix, suffix)` pair whose concatenation is this list.
    pub fn splits(self) -> impl Iterator<Item = (Self, Self)> {
        (0..=self.len()).map(move |length| (self.iter().take(length).collect(), self.skip(length)))
    }

    /// The items, in order.
    pub fn iter(self) -> ListIter<T> {
        ListIter(self)
    }
}

/// An iterator over a [`List`].
#[derive(Clone, Debug)]
pub struct ListIter<T: Value>(List<T>);

impl<T: Value> Iterator for ListIter<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        let (head, rest) = self.0.split_first()?;
        self.0 = rest;
        Some(head)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len(), Some(self.0.len()))
    }
}

impl<T: Value> IntoIterator for List<T> {
    type Item = T;
    type IntoIter = ListIter<T>;

    fn into_iter(self) -> ListIter<T> {
        self.iter()
    }
}

impl<T: Value> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items).into_iter().rfold(List::new(), |rest, head| List::cons(head, rest))
    }
}

impl<T: Value, const N: usize> From<[T; N]> for List<T> {
    fn from(items: [T; N]) -> Self {
        items.into_iter().collect()
    }
}

impl<T: Value> Default for List<T> {
    fn default() -> Self {
        List::new()
    }
}

impl<T: Value> Ord for List<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other { Ordering::Equal } else { with_stack(|| self.iter().cmp(other.iter())) }
    }
}

impl<T: Value> PartialOrd for List<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: Value> Debug for List<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        with_stack(|| f.debug_list().entries(self.iter()).finish())
    }
}

impl<T: Value> Value for List<T> {
    fn to_term(&self) -> Term {
        with_stack(|| Term::List(self.iter().map(|item| item.to_term()).collect()))
    }

    fn read(cursor: &mut Cursor<'_>) -> Option<Self> {
        cursor.expect("[")?;
        let mut items = Vec::new();
        while cursor.expect("]").is_none() {
            if !items.is_empty() {
                cursor.expect(",")?;
            }
            items.push(cursor.nested(T::read)?);
        }
        Some(items.into_iter().collect())
    }

    serialize_as!(Vec<super::Serde<T>>, |list| list.iter().map(super::Serde).collect(), |items| {
        items.into_iter().map(|item| item.0).collect()
    });
}
