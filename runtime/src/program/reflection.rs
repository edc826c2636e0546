//! Typed access to the columns of any record, for snapshots, serde and why-not provenance.

use std::rc::Rc;

use occurs_terms::Term;

use super::provenance::{DynValue, RelationIndex};
use crate::model::Value;

pub trait Reflect: Sized {
    /// Calls `visitor` with each column, in order.
    fn visit_columns(&self, visitor: &mut impl ColumnVisitor);

    /// Reads every column of the variant that has `relation`, even after one has failed.
    fn build_record(relation: RelationIndex, source: &mut impl ColumnSource) -> Option<Self>;
}

pub trait ColumnVisitor {
    fn visit_column<T: Value>(&mut self, value: &T);
}

pub trait ColumnSource {
    fn read_column<T: Value>(&mut self) -> Option<T>;
}

impl ColumnVisitor for Vec<Term> {
    #[inline(never)]
    fn visit_column<T: Value>(&mut self, value: &T) {
        self.push(value.to_term());
    }
}

impl ColumnVisitor for Vec<Rc<dyn DynValue>> {
    #[inline(never)]
    fn visit_column<T: Value>(&mut self, value: &T) {
        self.push(Rc::new(*value));
    }
}

#[inline]
pub fn list_columns<T>(record: &impl Reflect) -> Vec<T>
where
    Vec<T>: ColumnVisitor,
{
    let mut columns = Vec::new();
    record.visit_columns(&mut columns);
    columns
}

impl ColumnSource for std::slice::Iter<'_, Rc<dyn DynValue>> {
    fn read_column<T: Value>(&mut self) -> Option<T> {
        (&**self.next()? as &dyn std::any::Any).downcast_ref().copied()
    }
}
