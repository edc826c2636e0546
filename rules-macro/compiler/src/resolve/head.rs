//! Resolves a head atom, and checks that its relation allows the derivation or effect.

use super::scope::Scope;
use super::symbol_table::Symbol;
use super::term::find_wildcard;
use crate::frontend::ast::{self};
use crate::ir::{Atom, HeadKind, Relation, RelationKind};

impl Scope<'_> {
    pub(super) fn resolve_head(&mut self, head_kind: HeadKind, atom: &ast::Atom) -> Option<Atom> {
        let name = &atom.name;
        let help = match (name.text.as_str(), head_kind) {
            ("never" | "goal", _) => format!("a check has a name: `{name} my_check <- ...;`"),
            (_, HeadKind::Derive) => format!("declare it, as `view {name}(...);`"),
            _ => format!("declare it, as `fluent {name}(...);`"),
        };
        let Symbol::Relation(id) =
            self.symbols.lookup_value(name, "relation", Some(help), &mut self.diagnostics)?
        else {
            self.diagnostics.error(name.span, format!("`{name}` is a function, so it has no rows"));
            return None;
        };
        if let Some((problem, help)) = diagnose_head_kind(head_kind, &self.program[id]) {
            self.diagnostics.error(name.span, format!("`{name}` {problem}")).help(help);
            return None;
        }
        let wildcard =
            atom.arguments.iter().find_map(find_wildcard).filter(|_| head_kind != HeadKind::Delete);
        if let Some(wildcard) = wildcard {
            self.diagnostics.error(wildcard, "`_` matches anything, but a value is needed here");
        }
        self.resolve_atom(id, atom)
    }
}

/// Returns the error and its help if `head_kind` cannot be applied to `relation`.
fn diagnose_head_kind(
    head_kind: HeadKind,
    relation: &Relation,
) -> Option<(&'static str, &'static str)> {
    Some(match (head_kind, &relation.kind) {
        (HeadKind::Derive, RelationKind::Fact | RelationKind::View) => return None,
        (HeadKind::Derive, RelationKind::Fluent) => (
            "is a fluent, so only effects change it",
            "write `add` before it, or declare it a `view`",
        ),
        (HeadKind::Increase, RelationKind::Fluent) if !has_numeric_value(relation) => (
            "needs a key and one number after `=>` for `increase`",
            "declare it as in `balance(user: u32 => cents: i64)`",
        ),
        (HeadKind::Set, RelationKind::Fluent) if relation.key.is_none() => (
            "has no key, which `set` needs",
            "mark the key with `=>`, as in `at(id: u32 => x: i32)`",
        ),
        (_, RelationKind::Fluent) => return None,
        (_, RelationKind::Fact) => {
            ("is a rigid fact, which no effect can change", "declare it with `fluent`")
        }
        (_, RelationKind::View) => {
            ("is a view, which only its rules can fill", "declare it with `fluent`")
        }
        _ => (
            "is an operator, so no rule can derive it",
            "actions come from a plan, or from the agenda of a run",
        ),
    })
}

fn has_numeric_value(relation: &Relation) -> bool {
    let values = relation.key.map(|key_length| &relation.columns[key_length..]);
    matches!(values, Some([value]) if value.ty.is_number() || !value.ty.is_known())
}
