//! Translates a law with an `err/3` head to a check that prints the same atom.

use heck::{ToSnakeCase, ToUpperCamelCase};
use itertools::Itertools;

use super::Translator;
use super::bindings::Bindings;
use super::interface::format_compound;
use crate::frontend::ast::{Check, Head, Name, Parameter, Scope, Type};
use crate::frontend::import::clingo::analyze::hoist::COMPUTED_PREFIX;
use crate::frontend::import::clingo::normalize::law::Law;
use crate::frontend::import::clingo::normalize::term::Term;

/// The variable that the step of an `err` atom is replaced by.
pub const STEP: &str = "_step";

/// The laws that share one check.
pub struct CheckVariant {
    /// The format template, the scope and the column types.
    key: String,
    /// The head of each law, with the structures of its variables substituted.
    heads: Vec<Term>,
}

impl<'d> Translator<'d> {
    /// The format template of the check is the head, with a column for each variable or operation.
    pub(super) fn translate_check(&mut self, law: &Law, scope: Scope, mut bindings: Bindings<'d>) {
        let (span, mut columns) = (law.head.span, Vec::new());
        let format_template = format_head(&law.head.term, None, &bindings, &mut columns);
        let types: Vec<_> = columns
            .iter()
            .map(|(_, term)| bindings.get_type(term).unwrap_or(Type::from_name("i32")))
            .collect();
        let parameter = |((label, term), ty): ((String, Term), &Type)| {
            let value = bindings.build_expr(&term, ty, span);
            Parameter { label: Some(Name { text: label, span }), value }
        };
        let parameters = Some(columns.into_iter().zip(&types).map(parameter).collect());
        let [group, name] = [0, 1].map(|index| get_identifier(&law.head.term.parts()[index]));
        let key = format!("{format_template} {scope:?} {}", types.iter().join(" "));
        let name = self.register_check(&group, &name, &key, &bindings.resolve(&law.head.term));
        let [group, name, format_template] =
            [group, name, format_template].map(|text| Name { text, span });
        let check = Check {
            group: Some(group),
            name,
            scope,
            requires_body: false,
            parameters,
            format_template: Some(format_template),
        };
        self.add_rule(Head::Check(check), bindings.conditions, None, &bindings.reads, law.span);
    }

    /// Returns `name`, or `name_2` and so on if a variant with another `key` has it in `group`.
    fn register_check(&mut self, group: &str, name: &str, key: &str, head: &Term) -> String {
        let (mut candidate, mut number) = (name.to_owned(), 1);
        loop {
            let variant = (self.checks.entry([group.to_owned(), candidate.clone()]))
                .or_insert_with(|| CheckVariant { key: key.to_owned(), heads: Vec::new() });
            if variant.key == key {
                variant.heads.push(head.clone());
                return candidate;
            }
            number += 1;
            candidate = format!("{name}_{number}");
        }
    }

    /// Whether two different checks can print the same atom.
    pub(super) fn may_repeat_atoms(&self) -> bool {
        self.checks.values().array_combinations().any(|[first, second]| {
            first.heads.iter().cartesian_product(&second.heads).any(|(a, b)| a.may_equal(b))
        })
    }
}

fn get_identifier(term: &Term) -> String {
    let is_identifier = |name: &&str| occurs_terms::is_plain_name(name) && !name.contains('\'');
    term.as_symbol().filter(is_identifier).unwrap_or("err").to_owned()
}

/// Replaces the last occurrence of `step` in `term`, and returns whether there was one.
pub fn mark_step(term: &mut Term, step: &Term) -> bool {
    if term == step {
        *term = Term::Variable(STEP.to_owned());
        return true;
    }
    matches!(term, Term::Compound(..))
        && term.parts_mut().iter_mut().rev().any(|part| mark_step(part, step))
}

/// Formats `term` as a format template, and appends its columns to `columns`. `source` is the
/// variable that `term` was substituted for.
fn format_head(
    term: &Term,
    source: Option<&str>,
    bindings: &Bindings,
    columns: &mut Vec<(String, Term)>,
) -> String {
    let resolved = bindings.resolve(term);
    match term {
        Term::Variable(name) if name == STEP => "Step".to_owned(),
        Term::Variable(name) if resolved != *term => {
            format_head(&resolved, Some(name), bindings, columns)
        }
        Term::Integer(value) if source.is_none() => value.to_string(),
        Term::Compound(name, parts) if source.is_none() || term.as_structure().is_some() => {
            let arguments = parts.iter().map(|part| format_head(part, None, bindings, columns));
            format_compound(name, &arguments.collect_vec())
        }
        _ => {
            let variable = if let Term::Variable(name) = term { Some(name.as_str()) } else { None };
            let is_unused = |label: &String| {
                label.starts_with(char::is_alphabetic)
                    && label != "step"
                    && columns.iter().all(|(taken, _)| {
                        taken.to_upper_camel_case() != label.to_upper_camel_case()
                    })
            };
            let label = source
                .or(variable)
                .filter(|name| !name.starts_with(COMPUTED_PREFIX) && !name.starts_with("_range"))
                .map(str::to_snake_case)
                .filter(is_unused)
                .unwrap_or(format!("value_{}", columns.len()));
            columns.push((label.clone(), resolved));
            label.to_upper_camel_case()
        }
    }
}
