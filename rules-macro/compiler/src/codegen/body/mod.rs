//! Translates a rule body to clauses, which a back end prints as Datalog or as nested Rust loops.

mod clause;
mod conditional;
mod loops;
mod ordered;
mod probe;
mod pure;
mod query_reader;
mod terms;

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};

pub use self::clause::{Clause, emit_any_match, emit_first_match, nest_clauses};
pub use self::loops::{TableScope, emit_version};
pub use self::probe::{IndexShape, ProbeKey, StorageProbe, emit_pattern_key_type, pack_terms};
pub use self::terms::Binding;
use super::context::{CodegenContext, StorageNames};
use crate::analysis::naming::ident;
use crate::ir::{Bound, Origin, VariableId, Variables};

/// The local variables of generated functions.
const RESERVED_NAMES: [&str; 25] = [
    "grounder",
    "goal",
    "diagnosis",
    "relaxation",
    "version",
    "delta",
    "sink",
    "head_rank",
    "tables",
    "goal_tables",
    "buffers",
    "cx",
    "out",
    "row",
    "key",
    "record",
    "recorder",
    "update",
    "candidate",
    "candidates",
    "upper_bound",
    "requested",
    "visit",
    "fault",
    "t",
];

/// Writes the clauses of one body from left to right, and tracks which variables they have bound.
#[derive(Clone)]
pub struct BodyWriter<'w> {
    pub context: &'w CodegenContext<'w>,
    pub variables: &'w Variables,
    pub scope: TableScope<'w>,
    /// While it is set, a failed computation is an error only if this expression is true.
    pub error_guard: Option<TokenStream>,
    /// The rule that an arithmetic error names. With `None`, a failed computation is only no match.
    error_origin: Option<&'w Origin>,
    locals: BTreeMap<VariableId, Local>,
    bound: Bound,
    taken_names: Vec<String>,
}

#[derive(Clone)]
struct Local {
    name: Ident,
    binding: Binding,
}

impl<'w> BodyWriter<'w> {
    pub fn new(context: &'w CodegenContext, variables: &'w Variables) -> Self {
        let (locals, bound, taken_names) = Default::default();
        let scope = TableScope::Fields;
        BodyWriter {
            context,
            variables,
            scope,
            error_guard: None,
            error_origin: None,
            locals,
            bound,
            taken_names,
        }
    }

    pub fn with_error_origin(self, error_origin: Option<&'w Origin>) -> Self {
        BodyWriter { error_origin, ..self }
    }

    pub fn bound(&self) -> &Bound {
        &self.bound
    }

    /// Returns an unused identifier: `stem` itself if it is free, or else `stem` with a number.
    pub fn claim_name(&mut self, stem: &str) -> Ident {
        let stem = stem.trim_start_matches('_');
        let is_usable = stem.starts_with(char::is_lowercase) && !StorageNames::is_reserved(stem);
        let stem = if is_usable { stem.to_owned() } else { format!("v_{stem}") };
        let (mut name, mut number) = (stem.clone(), 1);
        while RESERVED_NAMES.contains(&name.as_str()) || self.taken_names.contains(&name) {
            (name, number) = (format!("{stem}_{number}"), number + 1);
        }
        let identifier = ident(&name);
        self.taken_names.push(name);
        identifier
    }

    fn bind_variable(&mut self, id: VariableId, binding: Binding) -> Ident {
        let name = self.claim_name(self.variables[id].name.as_deref().unwrap_or("value"));
        self.bound.insert(id);
        self.locals.insert(id, Local { name: name.clone(), binding });
        name
    }
}
