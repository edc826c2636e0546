//! Describes the laws to the fact reader, which rejects input that would change their meaning in
//! clingo.

use std::collections::{BTreeSet, HashSet};

use itertools::Itertools;
use occurs_terms::ConstantDefinition;

use super::Translator;
use crate::frontend::ast::{Head, Item, ItemKind, LawInterface, LawPattern, Rule, Statement};
use crate::frontend::import::clingo::analyze::template::{Template, is_declared};
use crate::frontend::import::clingo::analyze::temporal::TemporalLaw;
use crate::frontend::import::clingo::normalize::law::{Atom, Law, Signature, TimeReference};
use crate::frontend::import::clingo::normalize::term::{INFIMUM, SUPREMUM, Term};

impl Translator<'_> {
    /// Returns the interface with empty `constants` and `names`.
    pub fn describe_interface(&self, laws: &[TemporalLaw]) -> LawInterface {
        let body_atoms = laws.iter().flat_map(|temporal_law| temporal_law.law.atoms());
        let inputs = body_atoms
            .clone()
            .filter(|atom| reads_input_facts(atom) && is_declared(atom, &self.templates));
        let inputs = inputs.map(|atom| LawPattern {
            text: format_input_pattern(atom),
            reads_leftover: self.leftover_readers.contains(&atom.span),
        });
        let atoms = body_atoms.chain(laws.iter().map(|temporal_law| &temporal_law.law.head));
        let derived = atoms.filter(|atom| atom.name() != "occurs" && !is_declared_fact(self, atom));
        let derived = derived.map(Atom::signature).chain(self.abnormality.clone());
        let derived = derived.map(|signature| LawPattern {
            text: format_signature(&signature),
            reads_leftover: false,
        });
        let patterns: BTreeSet<_> = inputs.chain(derived).collect();
        LawInterface {
            patterns: patterns.into_iter().collect(),
            init_predicates: self.list_init_predicates(laws),
            may_repeat_atoms: self.may_repeat_atoms(),
            ..LawInterface::default()
        }
    }

    /// The predicates of plain format templates that `laws` use only inside `holds` or `init`.
    fn list_init_predicates(&self, laws: &[TemporalLaw]) -> Vec<String> {
        let atoms = laws
            .iter()
            .flat_map(|temporal_law| temporal_law.law.atoms().chain([&temporal_law.law.head]));
        let is_used =
            |template: &&Template| atoms.clone().any(|atom| atom.term.may_equal(&template.shape));
        let [wrapped, unwrapped] = [true, false].map(|is_wrapped| {
            let forms =
                self.templates.iter().flatten().filter(|form| form.is_wrapped() == is_wrapped);
            BTreeSet::from_iter(
                forms.filter(is_used).filter_map(|form| form.plain_predicate.clone()),
            )
        });
        wrapped.difference(&unwrapped).cloned().collect()
    }
}

/// Returns the names whose definition by a `#const` in a fact file would change `laws`.
pub fn collect_names(laws: &[Law], constants: &[ConstantDefinition]) -> Vec<String> {
    let mut names: BTreeSet<_> = constants.iter().map(|constant| constant.name.as_str()).collect();
    let mut pending: Vec<_> = laws.iter().flat_map(Law::terms).collect();
    while let Some(term) = pending.pop() {
        names.extend(term.as_symbol().filter(|name| occurs_terms::is_plain_name(name)));
        pending.extend(term.parts());
    }
    names.into_iter().map(str::to_owned).collect()
}

/// The relations in the heads of the rules and the effects of `items`.
pub fn collect_written_relations(items: &[Item]) -> HashSet<String> {
    fn collect_rules(statements: &[Statement]) -> Vec<&Rule> {
        let rules = statements.iter().flat_map(|statement| match statement {
            Statement::Rule(_, rule) => vec![rule],
            Statement::When(_, inner) => collect_rules(inner),
        });
        rules.collect()
    }
    let rules = items.iter().flat_map(|item| match &item.kind {
        ItemKind::Rule(rule) => vec![rule],
        ItemKind::Operator(operator) => collect_rules(&operator.statements),
        _ => Vec::new(),
    });
    let names = rules.filter_map(|rule| match &rule.head {
        Head::Atom(_, atom) => Some(atom.name.to_string()),
        Head::Check(_) => None,
    });
    names.collect()
}

fn reads_input_facts(atom: &Atom) -> bool {
    atom.time == TimeReference::Static || atom.name() == "holds"
}

fn is_declared_fact(translator: &Translator, atom: &Atom) -> bool {
    atom.time == TimeReference::Static && is_declared(atom, &translator.templates)
}

/// Formats the pattern of the facts that `atom` can match: `init(F)` for `holds(F,T)`.
fn format_input_pattern(atom: &Atom) -> String {
    let name = if atom.time == TimeReference::Static { atom.name() } else { "init" };
    format_pattern(&Term::Compound(name.to_owned(), atom.term.parts().to_vec()))
}

fn format_signature(Signature { name, arity }: &Signature) -> String {
    format_pattern(&Term::Compound(name.clone(), vec![Term::Variable("_".to_owned()); *arity]))
}

fn format_pattern(term: &Term) -> String {
    match term {
        Term::Integer(value) => value.to_string(),
        Term::Compound(name, parts) => {
            format_compound(name, &parts.iter().map(format_pattern).collect::<Vec<_>>())
        }
        _ => "_".to_owned(),
    }
}

/// Prints a name, a string, a tuple or a compound in clingo's syntax.
pub fn format_compound(name: &str, arguments: &[String]) -> String {
    match (name, arguments) {
        (INFIMUM | SUPREMUM, _) => name.to_owned(),
        ("", [item]) => format!("({item},)"),
        (_, []) if !name.is_empty() => occurs_terms::Term::Symbol(name.to_owned()).to_string(),
        _ => format!("{name}({})", arguments.iter().join(",")),
    }
}
