//! The type-level description of a table: its row type, its indices and its storage class.

use std::cmp::Ordering;
use std::hash::Hash;
use std::marker::PhantomData;
use std::ops::IndexMut;

use super::chains::Chains;

/// A row, a key or the value of a column.
pub trait Row: Copy + Eq + Hash + Send + Sync + 'static {}

impl<T: Copy + Eq + Hash + Send + Sync + 'static> Row for T {}

/// A row whose columns are ordered, as those of every table are.
pub trait OrderedRow: Row + Ord {}

impl<T: Row + Ord> OrderedRow for T {}

/// How long the rows of a table last.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Persistence {
    /// For the life of the world.
    Static,
    /// Until a step deletes them.
    Persistent,
    /// For the step that derives them.
    Transient,
}

/// What a check reads, if its violations can outlast a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CheckKind {
    /// One state. A violation is reported by the step that begins it.
    State,
    /// A whole step. A violation is reported by every step in which it holds.
    Transition,
}

/// The state of the open step that a lookup reads. The values are bit masks of a slot's versions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Version {
    Pre = 1,
    Post = 2,
    /// The rows that are in both states.
    Unchanged = 3,
}

/// The key extractor of an index on rows of type `R`.
pub trait IndexKey<R>: 'static {
    type Key: Row;
    /// Unique among the indices of a table. For an index on whole columns it is their bit mask.
    const ID: u32;
    /// Whether the key has no columns. Such an index is a scan, and stores nothing.
    const IS_EMPTY: bool = Self::ID == 0;

    /// Returns `None` if the index is partial and does not contain `row`.
    fn get_key(row: &R) -> Option<Self::Key>;
}

/// The key of the index on all columns. Every table can have it, as its last.
pub struct FullRow;

impl<R: Row> IndexKey<R> for FullRow {
    type Key = R;
    const ID: u32 = u32::MAX;

    #[inline(always)]
    fn get_key(row: &R) -> Option<R> {
        Some(*row)
    }
}

/// A list of index keys, as nested pairs that end in `()`.
pub trait IndexList<R>: 'static {
    const IDS: Option<&'static IdList>;

    /// Visits each key. The first has the index number `first_number`.
    fn for_each_index(first_number: usize, visitor: &mut impl IndexVisitor<R>);
}

pub struct IdList {
    id: u32,
    rest: Option<&'static IdList>,
}

pub trait IndexVisitor<R> {
    fn visit_index<K: IndexKey<R>>(&mut self, number: usize);
}

impl<R> IndexList<R> for () {
    const IDS: Option<&'static IdList> = None;

    #[inline(always)]
    fn for_each_index(_: usize, _: &mut impl IndexVisitor<R>) {}
}

impl<R, K: IndexKey<R>, Rest: IndexList<R>> IndexList<R> for (K, Rest) {
    const IDS: Option<&'static IdList> = Some(&IdList { id: K::ID, rest: Rest::IDS });

    #[inline(always)]
    fn for_each_index(first_number: usize, visitor: &mut impl IndexVisitor<R>) {
        visitor.visit_index::<K>(first_number);
        Rest::for_each_index(first_number + 1, visitor);
    }
}

/// Returns the number of the index with the key `K`, or `None` if the layout has no such index.
pub(super) const fn find_index_number<L: Layout, K: IndexKey<L::Row>>() -> Option<usize> {
    let (mut list, mut number) = (L::Indices::IDS, 0);
    while let Some(node) = list {
        if node.id == K::ID {
            return Some(number);
        }
        (list, number) = (node.rest, number + 1);
    }
    if K::ID == <FullRow as IndexKey<L::Row>>::ID { Some(number) } else { None }
}

/// The hash indices of a table.
pub trait IndexArray:
    Clone + IndexMut<usize, Output = Chains> + AsRef<[Chains]> + AsMut<[Chains]> + Send + Sync
{
    const LENGTH: usize;

    fn new() -> Self;
}

impl<const N: usize> IndexArray for [Chains; N] {
    const LENGTH: usize = N;

    #[inline]
    fn new() -> Self {
        [const { Chains::UNALLOCATED }; N]
    }
}

/// One of the types in [`layouts`].
pub trait Layout: 'static {
    type Row: Row;
    type Indices: IndexList<Self::Row>;
    /// An index that is expected to have about one row for each key. While it does, it also finds
    /// whole rows, and the full-row index is not maintained.
    type PrimaryIndex: IndexKey<Self::Row>;
    /// One for each of `Indices`, and the full-row index.
    type IndexArray: IndexArray;
    const PERSISTENCE: Persistence;
    /// Whether the relation is in a recursive stratum.
    const IS_RECURSIVE: bool = false;
    /// Whether the delta of a step is read after the step is committed.
    const IS_LOGGED: bool = true;
    const CHECK: Option<CheckKind> = None;

    /// Set if each key keeps only its best row. Of two rows with one key, the better has this order.
    const LATTICE: Option<Ordering> = None;

    /// Compares two rows of a lattice.
    #[inline(always)]
    fn compare_rows(_left: &Self::Row, _right: &Self::Row) -> Ordering {
        Ordering::Equal
    }

    /// The columns padded with zeros, if the table may keep a bitmap of its rows.
    #[inline(always)]
    fn get_coordinates(_row: &Self::Row) -> Option<[i64; 3]> {
        None
    }
}

/// The storage classes. The parameters of each are the row type, the primary index, the list of
/// indices, and their number with the full-row index.
pub mod layouts {
    pub use super::FullRow;
    use super::{
        Chains, CheckKind, IndexKey, IndexList, Layout, OrderedRow, Ordering, Persistence,
        PhantomData, Row,
    };
    use crate::storage::bitmap::Coordinates;

    macro_rules! define_layouts {
        ($($name:ident: $row:ident, $persistence:ident { $($item:item)* })*) => {$(
            pub struct $name<R, P, I, const COUNT: usize>(PhantomData<(R, P, I)>);

            impl<R: $row, P: IndexKey<R>, I: IndexList<R>, const COUNT: usize> Layout for $name<R, P, I, COUNT> {
                type Row = R;
                type Indices = I;
                type PrimaryIndex = P;
                type IndexArray = [Chains; COUNT];
                const PERSISTENCE: Persistence = Persistence::$persistence;
                $($item)*
            }
        )*};
    }

    define_layouts! {
        Static: Row, Static {}
        StaticIntegers: Coordinates, Static {
            #[inline(always)]
            fn get_coordinates(row: &R) -> Option<[i64; 3]> {
                Some(row.to_coordinates())
            }
        }
        RecursiveStatic: Row, Static { const IS_RECURSIVE: bool = true; }
        Persistent: Row, Persistent {}
        RecursivePersistent: Row, Persistent { const IS_RECURSIVE: bool = true; }
        MinLattice: OrderedRow, Persistent {
            const IS_RECURSIVE: bool = true;
            const LATTICE: Option<Ordering> = Some(Ordering::Less);

            #[inline]
            fn compare_rows(left: &R, right: &R) -> Ordering {
                left.cmp(right)
            }
        }
        MaxLattice: OrderedRow, Persistent {
            const IS_RECURSIVE: bool = true;
            const LATTICE: Option<Ordering> = Some(Ordering::Greater);

            #[inline]
            fn compare_rows(left: &R, right: &R) -> Ordering {
                left.cmp(right)
            }
        }
        StateCheck: Row, Persistent { const CHECK: Option<CheckKind> = Some(CheckKind::State); }
        TransitionCheck: Row, Persistent { const CHECK: Option<CheckKind> = Some(CheckKind::Transition); }
        Transient: Row, Transient { const IS_LOGGED: bool = false; }
        LoggedTransient: Row, Transient {}
        RecursiveTransient: Row, Transient { const IS_RECURSIVE: bool = true; }
    }
}
