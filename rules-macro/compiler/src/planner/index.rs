//! Index selection: each probe requests an index on exactly the subterms that are bound.
//!
//! Invariant: no two indices are equal. A probe that binds a declared key uses that index and filters
//! the other columns. A table maintains its declared key and the indices that steps read, and builds
//! the others on demand.

use super::range::ColumnRange;
use crate::ir::{
    Atom, Bound, Constructor, Program, RelationId, StateVersion, TemporalKind, Term, VariableId,
    Variables,
};
use crate::limits::MAX_ROW_LENGTH;

/// An index of the rows that match `shape`, keyed by the values of its variables.
#[derive(Clone, PartialEq)]
pub struct Index {
    pub shape: Vec<Term>,
    pub key: Variables,
}

impl Index {
    /// Returns the key columns, if the index has every row and destructures no value.
    pub fn get_key_columns(&self) -> Option<Vec<usize>> {
        let is_flat =
            self.shape.iter().all(|term| matches!(term, Term::Wildcard | Term::Variable(_)));
        is_flat.then(|| {
            (0..self.shape.len()).filter(|column| self.shape[*column] != Term::Wildcard).collect()
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    FullRow,
    Scan,
    /// A lookup in the relation's index with this number.
    Index(usize),
    /// A lookup of a provenance query in a transient relation, by the columns in this bit mask.
    Columns(u32),
}

impl Access {
    pub fn from_columns(columns: &[usize]) -> Self {
        let mask = columns.iter().map(|column| 1 << column).sum();
        if mask == 0 { Access::Scan } else { Access::Columns(mask) }
    }

    /// Returns the key of `Access::Columns`, and no column for another variant.
    pub fn list_columns(self) -> Vec<usize> {
        let Access::Columns(mask) = self else { return Vec::new() };
        (0..u32::BITS as usize).filter(|column| mask >> column & 1 == 1).collect()
    }
}

/// The version of a table that a probe reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    Pre,
    Post,
    /// The rows that are in both the pre-state and the post-state.
    Unchanged,
    /// The pre-state where a signed rule deletes, and the post-state where it inserts.
    Signed,
}

impl From<StateVersion> for Version {
    fn from(state_version: StateVersion) -> Self {
        if state_version == StateVersion::Pre { Version::Pre } else { Version::Post }
    }
}

/// A lookup in a table.
#[derive(Clone, PartialEq)]
pub struct Probe {
    pub relation: RelationId,
    pub version: Version,
    pub access: Access,
    pub key: Vec<Term>,
    /// The pattern that each column of a returned row must still match.
    pub residual: Vec<Term>,
    /// An inequality that an ordered index applies. The body still tests it.
    pub range: Option<Box<ColumnRange>>,
}

impl Probe {
    /// Whether it looks up a declared key or a whole row, and so normally finds at most one row.
    pub fn is_unique(&self, program: &Program) -> bool {
        self.access == Access::FullRow
            || (program[self.relation].key.is_some() && self.access == Access::Index(0))
    }

    /// Returns the column that binds `variable` as a whole, if a type can select it.
    pub fn find_column(&self, variable: VariableId) -> Option<usize> {
        find_column(&self.residual, variable)
    }
}

pub fn find_column(arguments: &[Term], variable: VariableId) -> Option<usize> {
    let column = arguments.iter().position(|term| *term == Term::Variable(variable));
    column.filter(|_| arguments.len() <= MAX_ROW_LENGTH)
}

/// The indices of each relation. The index on a declared key is the first.
#[derive(Clone)]
pub struct Indices {
    indices: Vec<Vec<Index>>,
    /// The numbers of the indices that each table maintains.
    maintained: Vec<Vec<usize>>,
}

impl Indices {
    pub fn new(program: &Program) -> Self {
        let build_key_index = |id: RelationId| {
            let key_length = program[id].key?;
            let (columns, mut key) = (&program[id].columns, Variables::default());
            let mut shape: Vec<_> = columns[..key_length]
                .iter()
                .map(|column| Term::Variable(key.add_temporary(column.ty.clone())))
                .collect();
            shape.resize(columns.len(), Term::Wildcard);
            Some(Index { shape, key })
        };
        let indices: Vec<Vec<_>> =
            program.relation_ids().map(|id| build_key_index(id).into_iter().collect()).collect();
        let maintained = indices.iter().map(|indices| (0..indices.len()).collect()).collect();
        Indices { indices, maintained }
    }

    pub fn get_indices(&self, relation: RelationId) -> &[Index] {
        &self.indices[relation.0]
    }

    pub fn get_maintained(&self, relation: RelationId) -> &[usize] {
        &self.maintained[relation.0]
    }

    pub fn maintain_index(&mut self, probe: &Probe) {
        let maintained = &mut self.maintained[probe.relation.0];
        if let Access::Index(number) = probe.access
            && !maintained.contains(&number)
        {
            maintained.push(number);
        }
    }

    /// Returns the number of the index that also serves full-row lookups.
    pub fn find_primary_index(&self, relation: RelationId) -> Option<usize> {
        let mut maintained = self.get_maintained(relation).iter().copied();
        maintained.find(|number| self.get_indices(relation)[*number].get_key_columns().is_some())
    }

    /// Plans a probe that prefers the index on the declared key, and so may return rows that do not
    /// match.
    pub fn plan_probe(
        &mut self,
        program: &Program,
        variables: &Variables,
        atom: &Atom,
        bound: &Bound,
    ) -> Probe {
        let is_key = |term: &Term| is_key(program, term, bound);
        let key_length = program[atom.relation].key.filter(|_| !atom.arguments.iter().all(is_key));
        let Some(key_length) =
            key_length.filter(|key_length| atom.arguments[..*key_length].iter().all(is_key))
        else {
            return self.plan_exact_probe(program, variables, atom, bound);
        };
        let (key, mut residual) = (atom.arguments[..key_length].to_vec(), atom.arguments.clone());
        residual[..key_length].fill(Term::Wildcard);
        Probe {
            relation: atom.relation,
            version: atom.state_version.into(),
            access: Access::Index(0),
            key,
            residual,
            range: None,
        }
    }

    /// Plans a probe for a rare query. The events of a step may be a plain list, so they get no new index.
    pub fn plan_on_demand_probe(
        &mut self,
        program: &Program,
        variables: &Variables,
        atom: &Atom,
        bound: &Bound,
    ) -> Probe {
        if program[atom.relation].temporal_kind == TemporalKind::Event {
            return self.plan_existing_probe(program, variables, atom, bound);
        }
        self.plan_probe(program, variables, atom, bound)
    }

    /// Plans a probe that adds no index. It scans if no existing index applies.
    pub fn plan_existing_probe(
        &self,
        program: &Program,
        variables: &Variables,
        atom: &Atom,
        bound: &Bound,
    ) -> Probe {
        let probe = self.clone().plan_probe(program, variables, atom, bound);
        if probe.access == Access::Index(self.get_indices(atom.relation).len()) {
            return Probe {
                access: Access::Scan,
                key: Vec::new(),
                residual: atom.arguments.clone(),
                ..probe
            };
        }
        probe
    }

    /// Plans a probe that returns only matching rows, unless an unbound variable is repeated.
    pub fn plan_exact_probe(
        &mut self,
        program: &Program,
        variables: &Variables,
        atom: &Atom,
        bound: &Bound,
    ) -> Probe {
        let mut splitter = PatternSplitter {
            program,
            variables,
            bound,
            key: vec![],
            key_variables: Variables::default(),
        };
        let (shape, residual): (Vec<_>, Vec<_>) =
            atom.arguments.iter().map(|term| splitter.split(term)).unzip();
        let access = if shape.iter().all(|term| matches!(term, Term::Variable(_))) {
            Access::FullRow
        } else if shape.iter().all(|term| *term == Term::Wildcard) {
            Access::Scan
        } else {
            let (index, existing) =
                (Index { shape, key: splitter.key_variables }, &mut self.indices[atom.relation.0]);
            let number =
                existing.iter().position(|other| *other == index).unwrap_or(existing.len());
            existing.extend((number == existing.len()).then_some(index));
            Access::Index(number)
        };
        Probe {
            relation: atom.relation,
            version: atom.state_version.into(),
            access,
            key: splitter.key,
            residual,
            range: None,
        }
    }
}

struct PatternSplitter<'p> {
    program: &'p Program,
    variables: &'p Variables,
    bound: &'p Bound,
    key: Vec<Term>,
    key_variables: Variables,
}

impl PatternSplitter<'_> {
    /// Splits `term` into its part of the index shape and its residual pattern.
    fn split(&mut self, term: &Term) -> (Term, Term) {
        if is_key(self.program, term, self.bound) {
            self.key.push(term.clone());
            return (
                Term::Variable(self.key_variables.add_temporary(self.variables.get_type(term))),
                Term::Wildcard,
            );
        }
        let Term::Compound(constructor, parts) = term else {
            return (Term::Wildcard, term.clone());
        };
        let (shape, residual): (Vec<_>, Vec<_>) = parts.iter().map(|part| self.split(part)).unzip();
        let are_wildcards = |parts: &[Term]| parts.iter().all(|part| *part == Term::Wildcard);
        let matches_all = *constructor == Constructor::Tuple && are_wildcards(&shape);
        let shape = if matches_all { Term::Wildcard } else { Term::Compound(*constructor, shape) };
        (
            shape,
            if are_wildcards(&residual) {
                Term::Wildcard
            } else {
                Term::Compound(*constructor, residual)
            },
        )
    }
}

/// A probe must not intern its key, so a term that would be interned is destructured instead.
pub(super) fn is_key(program: &Program, term: &Term, bound: &Bound) -> bool {
    term.is_ground(bound) && !program.is_interning(term)
}
