//! Generated declarations and rules, and the removal of the unused ones.

use std::collections::BTreeSet;

use crate::diagnostics::{Lint, Span};
use crate::frontend::ast::{
    Attributes, Column, DeclarationKind, Item, ItemKind, Name, Relation, Type,
};

/// A generated declaration or rule, with its dependencies.
pub struct GeneratedItem {
    pub item: Item,
    /// The generated relation or function that the item defines. `None` if it is always kept.
    pub defined_name: Option<String>,
    pub reads: BTreeSet<String>,
}

impl GeneratedItem {
    /// Allows singleton variables: clingo does not warn of them, and expansion creates more.
    pub fn new(
        kind: ItemKind,
        defined_name: Option<&str>,
        reads: BTreeSet<String>,
        span: Span,
    ) -> Self {
        let attributes = Attributes { allowed: vec![Lint::LoneVariable], ..Attributes::default() };
        GeneratedItem {
            item: Item { attributes, kind, span },
            defined_name: defined_name.map(str::to_owned),
            reads,
        }
    }

    pub fn from_relation(kind: DeclarationKind, name: &str, types: &[Type], span: Span) -> Self {
        let build_name = |text: String| Name { text, span };
        let column = |(index, ty): (usize, &Type)| Column {
            docs: Vec::new(),
            name: build_name(format!("value_{index}")),
            ty: ty.clone(),
        };
        let (columns, format_templates) =
            (types.iter().enumerate().map(column).collect(), Vec::new());
        let relation = Relation {
            kind,
            name: build_name(name.to_owned()),
            columns,
            key: None,
            key_check: None,
            lattice: None,
            format_templates,
        };
        GeneratedItem::new(ItemKind::Relation(relation), Some(name), BTreeSet::new(), span)
    }
}

/// Dead-code elimination: returns the items that a check or an effect transitively depends on.
pub fn remove_unused_items(generated_items: Vec<GeneratedItem>) -> Vec<Item> {
    let mut used_names = BTreeSet::new();
    let is_used = |generated: &GeneratedItem, used_names: &BTreeSet<String>| {
        generated.defined_name.as_ref().is_none_or(|name| used_names.contains(name))
    };
    while let Some(next) = generated_items.iter().find(|generated| {
        is_used(generated, &used_names) && !generated.reads.is_subset(&used_names)
    }) {
        used_names.extend(next.reads.iter().cloned());
    }
    generated_items
        .into_iter()
        .filter(|generated| is_used(generated, &used_names))
        .map(|generated| generated.item)
        .collect()
}
