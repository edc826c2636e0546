//! The alternatives of pools and intervals.

use std::convert::Infallible;
use std::mem;

use crate::{Node, NodeKind, Operator, SyntaxError};

/// The terms that one term expands to. They are counted without being built, so that a caller can
/// check [`get_count`](Self::get_count) against its limit first.
pub struct Expansion<'n> {
    node: &'n Node,
    count: u64,
    size: u64,
    form: Form<'n>,
}

enum Form<'n> {
    Interval {
        first: i128,
    },
    /// `start_indices` has the index of the first term of each alternative.
    Pool {
        alternatives: Vec<Expansion<'n>>,
        start_indices: Vec<u64>,
    },
    /// The Cartesian product of the node's parts.
    Product(Vec<Expansion<'n>>),
}

impl<'n> Expansion<'n> {
    /// Expands the pools of `node`. Its intervals stay, since their bounds may be variables.
    pub fn of_pools(node: &'n Node) -> Self {
        Self::combine_parts(node, node.parts().into_iter().map(Self::of_pools).collect())
    }

    /// Expands the pools and intervals of `node`. Each bound must evaluate to one integer.
    pub fn of_pools_and_intervals(node: &'n Node) -> Result<Self, SyntaxError> {
        if let NodeKind::Infix(Operator::Interval, first, last) = &node.kind {
            let (first, last) = (evaluate_bound(first)?, evaluate_bound(last)?);
            let count = last.saturating_sub(first).saturating_add(1).max(0);
            let count = count.try_into().unwrap_or(u64::MAX);
            return Ok(Expansion { node, count, size: 1, form: Form::Interval { first } });
        }
        let parts = node.parts().into_iter().map(Self::of_pools_and_intervals);
        Ok(Self::combine_parts(node, parts.collect::<Result<_, _>>()?))
    }

    fn combine_parts(node: &'n Node, parts: Vec<Self>) -> Self {
        let own_size = match &node.kind {
            NodeKind::Pool(_) => return Self::combine_alternatives(node, parts),
            NodeKind::Compound(text, _) | NodeKind::Text(text) => text.len() as u64,
            _ => u64::from(parts.is_empty()),
        };
        let count = parts.iter().fold(1, |product, part| part.count.saturating_mul(product));
        let size = own_size + parts.iter().map(|part| part.size + 1).sum::<u64>();
        Expansion { node, count, size, form: Form::Product(parts) }
    }

    fn combine_alternatives(node: &'n Node, alternatives: Vec<Self>) -> Self {
        let size = alternatives.iter().map(|alternative| alternative.size).max().unwrap_or(0);
        let mut count = 0;
        let allocate_indices = |alternative: &Self| {
            let end = alternative.count.saturating_add(count);
            mem::replace(&mut count, end)
        };
        let start_indices = alternatives.iter().map(allocate_indices).collect();
        Expansion { node, count, size, form: Form::Pool { alternatives, start_indices } }
    }

    /// The number of terms, saturated at `u64::MAX`.
    pub fn get_count(&self) -> u64 {
        self.count
    }

    /// An estimate of the bytes of the longest term, in which an integer counts as one.
    pub fn get_term_size(&self) -> u64 {
        self.size
    }

    /// Builds the terms one at a time. The first argument varies fastest.
    pub fn iter(&self) -> impl Iterator<Item = Node> {
        (0..self.count).map(|index| self.build_term(index))
    }

    /// `index` is less than `self.count`, so no factor of a product is empty.
    fn build_term(&self, mut index: u64) -> Node {
        match &self.form {
            Form::Interval { first } => Node {
                kind: NodeKind::Integer(first + i128::from(index)),
                span: self.node.span.clone(),
            },
            Form::Pool { alternatives, start_indices } => {
                let chosen = start_indices.partition_point(|start| *start <= index) - 1;
                alternatives[chosen].build_term(index - start_indices[chosen])
            }
            Form::Product(parts) => {
                let mut part_index = 0;
                let Ok(term) = self.node.try_map_parts(|_| {
                    let part = &parts[part_index];
                    let term = part.build_term(index % part.count);
                    (part_index, index) = (part_index + 1, index / part.count);
                    Ok::<_, Infallible>(term)
                });
                term
            }
        }
    }
}

fn evaluate_bound(bound: &Node) -> Result<i128, SyntaxError> {
    let expansion = Expansion::of_pools_and_intervals(bound)?;
    if expansion.count == 1
        && let NodeKind::Integer(value) = expansion.build_term(0).evaluate()?.kind
    {
        return Ok(value);
    }
    let message = "expected an integer, or a `#const` that is one, to bound the interval";
    Err(SyntaxError::new(message, bound.span.clone()))
}
