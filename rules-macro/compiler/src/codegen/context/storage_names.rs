//! The names of the Datalog relations that a relation of the rule set becomes, in both translations.
//!
//! | Relation | Name |
//! |---|---|
//! | A fact; the pre-state of a fluent or a view | `holds_x` |
//! | The post-state of a fluent or a view | `next_x` |
//! | The rows that a step adds and deletes | `adds_x`, `deletes_x` |
//! | Both at once for a key, in the incremental translation | `sets_x` |
//! | Either, as the head of a signed rule | `writes_x` |
//! | A given action; a view of actions | `occurs_x` |
//! | A given firing | `fires_x` |
//! | A match of an operator; an action that has one | `applies_x`; `succeeds_x` |
//! | The facts that `action` performs | `performs_x` |
//! | A check | `violates_x` |

use std::collections::HashSet;

use heck::{ToSnakeCase, ToUpperCamelCase};
use proc_macro2::Ident;

use crate::analysis::naming::ident;
use crate::ir::{Program, RelationId, RelationKind, StateVersion, TemporalKind};

const PREFIXES: [&str; 12] = [
    "holds", "next", "adds", "deletes", "sets", "occurs", "fires", "applies", "succeeds",
    "performs", "violates", "writes",
];

pub struct StorageNames(Vec<Name>);

struct Name {
    prefix: &'static str,
    stem: String,
    has_two_states: bool,
}

impl StorageNames {
    pub fn new(program: &Program) -> Self {
        let mut taken = HashSet::new();
        let choose_name = |id| {
            let (prefix, base) = choose_prefix_and_stem(program, id);
            let mut stem = base.to_snake_case();
            // Layouts are named in camel case, which distinguishes fewer names.
            // The writes of `holds_violates_x` are named as those of `violates_x` are.
            let list_names = |stem: &str| {
                let write_stem =
                    if prefix == "holds" { stem.to_owned() } else { format!("{prefix}_{stem}") };
                [format!("{prefix}_{stem}"), format!("adds_{write_stem}")]
                    .map(|name| name.to_upper_camel_case())
            };
            while list_names(&stem).iter().any(|name| taken.contains(name)) {
                stem = format!("{stem}_{}", id.0);
            }
            taken.extend(list_names(&stem));
            Name {
                prefix,
                stem,
                has_two_states: prefix == "holds"
                    && program[id].temporal_kind != TemporalKind::Rigid,
            }
        };
        StorageNames(program.relation_ids().map(choose_name).collect())
    }

    /// Whether a variable with this name could shadow a table or a relation.
    pub fn is_reserved(name: &str) -> bool {
        name.split_once('_').is_some_and(|(prefix, _)| PREFIXES.contains(&prefix))
    }

    /// The field of the relation's table and of its write buffer.
    pub fn get_table(&self, relation: RelationId) -> Ident {
        self.get_read_name(relation, StateVersion::Pre)
    }

    /// The type alias of the table's layout.
    pub fn get_layout(&self, relation: RelationId) -> Ident {
        ident(&self.get_table(relation).to_string().to_upper_camel_case())
    }

    /// The key type of an index by a pattern.
    pub fn get_pattern_key(&self, relation: RelationId, index_number: usize) -> Ident {
        ident(&format!("{}_Index{index_number}", self.get_layout(relation)))
    }

    pub fn get_read_name(&self, relation: RelationId, version: StateVersion) -> Ident {
        let Name { prefix, stem, has_two_states } = &self.0[relation.0];
        let prefix = if *has_two_states && version == StateVersion::Post { "next" } else { prefix };
        ident(&format!("{prefix}_{stem}"))
    }

    pub fn get_adds_name(&self, relation: RelationId) -> Ident {
        self.get_write_name(relation, "adds")
    }

    pub fn get_deletes_name(&self, relation: RelationId) -> Ident {
        self.get_write_name(relation, "deletes")
    }

    pub fn get_sets_name(&self, relation: RelationId) -> Ident {
        self.get_write_name(relation, "sets")
    }

    pub fn get_signed_name(&self, relation: RelationId) -> Ident {
        self.get_write_name(relation, "writes")
    }

    fn get_write_name(&self, relation: RelationId, verb: &str) -> Ident {
        match &self.0[relation.0] {
            Name { prefix: "holds", stem, .. } => ident(&format!("{verb}_{stem}")),
            Name { prefix, stem, .. } => ident(&format!("{verb}_{prefix}_{stem}")),
        }
    }
}

fn choose_prefix_and_stem(program: &Program, id: RelationId) -> (&'static str, String) {
    for operator in &program.operators {
        let fired = operator.firing.as_ref().map_or(operator.input, |firing| firing.input);
        let roles = [
            (operator.input, "occurs"),
            (fired, "fires"),
            (operator.matched, "applies"),
            (operator.action, "succeeds"),
        ];
        if let Some((_, prefix)) = roles.into_iter().find(|(relation, _)| *relation == id) {
            return (prefix, program[operator.action].name.to_string());
        }
    }
    let name = &program[id].name;
    match &program[id].kind {
        RelationKind::Violation(check) if check.in_operator => {
            ("violates", format!("{}_{name}", check.group))
        }
        RelationKind::Violation(_) => ("violates", name.to_string()),
        RelationKind::Performed(fluent) => ("performs", program[*fluent].name.to_string()),
        _ if program[id].temporal_kind == TemporalKind::Event => ("occurs", name.to_string()),
        _ => ("holds", name.to_string()),
    }
}
