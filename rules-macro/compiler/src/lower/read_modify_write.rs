//! Data-flow analysis that finds the `set` effects whose value depends on the key's old value.

use std::collections::BTreeSet;

use crate::ir::{
    Arithmetic, Atom, Bound, Comparison, Constructor, HeadKind, Literal, Operation, Program,
    RelationId, Rule, StateVersion, TemporalKind, Term,
};

/// A `set` that an action triggers, and that computes its value from the old one.
pub struct Update {
    /// The `set`, restricted to the matches that read the key that they write.
    pub rule: Rule,
    /// The actions that trigger it.
    pub actions: Vec<RelationId>,
    /// The arguments of those actions.
    pub arguments: Vec<Term>,
    /// Whether the key, the old value and the new value determine `arguments`.
    pub is_injective: bool,
}

pub fn find_updates(program: &Program, fluent: RelationId) -> Vec<Update> {
    let sets: Vec<_> =
        program.get_rules(fluent).filter(|rule| rule.head_kind == HeadKind::Set).collect();
    let views =
        if sets.is_empty() { BTreeSet::new() } else { find_dependent_views(program, fluent) };
    sets.into_iter().filter_map(|rule| analyze_set(program, &views, rule.clone())).collect()
}

/// The views and the hidden subqueries that are derived from `fluent`.
fn find_dependent_views(program: &Program, fluent: RelationId) -> BTreeSet<RelationId> {
    let mut views = BTreeSet::new();
    let is_view = |id: RelationId| program[id].is_view() || program[id].subquery_text.is_some();
    let mut pending = vec![fluent];
    while let Some(source) = pending.pop() {
        let readers =
            program.rules.iter().filter(|rule| rule.atoms().any(|atom| atom.relation == source));
        pending.extend(
            readers.map(|rule| rule.head.relation).filter(|id| is_view(*id) && views.insert(*id)),
        );
    }
    views
}

fn analyze_set(program: &Program, views: &BTreeSet<RelationId>, mut rule: Rule) -> Option<Update> {
    let (mut actions, mut arguments, mut literals) = (Vec::new(), Vec::new(), Vec::new());
    for literal in &mut rule.body {
        let Literal::Atom(atom) = literal else { continue };
        let operator = program.operators.iter().find(|operator| operator.matched == atom.relation);
        let action = operator.map_or(atom.relation, |operator| operator.action);
        if program[action].temporal_kind == TemporalKind::Event {
            program.name_wildcards(atom, &mut rule.variables);
            actions.push(action);
            arguments.extend_from_slice(&atom.arguments[..program[action].columns.len()]);
            let preconditions = operator.and_then(|operator| operator.preconditions.as_ref());
            let conditions =
                preconditions.into_iter().flat_map(|preconditions| &preconditions.conditions);
            literals.extend(conditions.flat_map(|condition| condition.literals.clone()));
        }
    }
    literals.extend_from_slice(&rule.body);
    let key_length = program[rule.head.relation].key.filter(|_| !actions.is_empty())?;
    let parameters = arguments.iter().flat_map(Term::variables).collect();
    let flow = DataFlow { literals: &literals, head: &rule.head, key_length, views, parameters };
    let reads: Vec<_> =
        literals.iter().filter(|literal| flow.is_source_of_value(literal)).collect();
    let is_injective = flow.is_injective(&reads);
    let key_test = match reads[..] {
        [] => return None,
        [Literal::Atom(read)] => build_key_test(&rule, read, key_length),
        _ => None,
    };
    rule.body.extend(key_test);
    Some(Update { rule, actions, arguments, is_injective })
}

/// The condition that `read` has the key of the rule's head, if the keys can differ.
fn build_key_test(rule: &Rule, read: &Atom, key_length: usize) -> Option<Literal> {
    if read.relation != rule.head.relation {
        return None;
    }
    let bound: Bound = rule.body.iter().flat_map(Literal::outputs).collect();
    let [read_key, written_key] = [read, &rule.head]
        .map(|atom| Term::Compound(Constructor::Tuple, atom.arguments[..key_length].to_vec()));
    (read_key != written_key && read_key.is_ground(&bound)).then_some(Literal::Compare(
        Comparison::Equal,
        read_key,
        written_key,
    ))
}

struct DataFlow<'d> {
    /// The body of the `set`, and the conditions of its operator.
    literals: &'d [Literal],
    head: &'d Atom,
    key_length: usize,
    views: &'d BTreeSet<RelationId>,
    /// The variables that the actions bind.
    parameters: Bound,
}

impl DataFlow<'_> {
    /// Whether `literal` reads the old value, and the new value is computed from what it binds.
    fn is_source_of_value(&self, literal: &Literal) -> bool {
        let mut tainted = self.get_old_values(literal);
        self.saturate(&mut tainted, |literal, tainted| self.propagate_taint(literal, tainted));
        self.head.arguments[self.key_length..]
            .iter()
            .flat_map(Term::variables)
            .any(|id| tainted.contains(&id))
    }

    fn get_old_values(&self, literal: &Literal) -> Bound {
        let is_read = |atom: &&Atom| {
            atom.relation == self.head.relation || self.views.contains(&atom.relation)
        };
        match literal {
            Literal::Atom(atom)
                if atom.relation == self.head.relation
                    && atom.state_version == StateVersion::Pre =>
            {
                atom.arguments[self.key_length..].iter().flat_map(Term::variables).collect()
            }
            _ if literal.atoms().iter().any(is_read) => self.get_results(literal),
            _ => Bound::new(),
        }
    }

    /// The variables that `literal` gives a value. A lookup only tests a parameter.
    fn get_results(&self, literal: &Literal) -> Bound {
        let is_lookup = literal.as_atom().is_some();
        literal
            .outputs()
            .into_iter()
            .filter(|id| !is_lookup || !self.parameters.contains(id))
            .collect()
    }

    fn propagate_taint(&self, literal: &Literal, tainted: &Bound) -> Bound {
        let is_tainted = literal.variables().iter().any(|id| tainted.contains(id));
        if is_tainted { self.get_results(literal) } else { Bound::new() }
    }

    fn is_injective(&self, reads: &[&Literal]) -> bool {
        let atoms = reads.iter().filter_map(|literal| literal.as_atom());
        let old_rows = atoms.filter(|atom| {
            atom.relation == self.head.relation
                && atom.arguments[..self.key_length] == self.head.arguments[..self.key_length]
        });
        let mut determined: Bound = old_rows.chain([self.head]).flat_map(Atom::variables).collect();
        self.saturate(&mut determined, get_determined_variables);
        determined.is_superset(&self.parameters)
    }

    fn saturate(&self, variables: &mut Bound, derive: impl Fn(&Literal, &Bound) -> Bound) {
        let mut previous_count = 0;
        while variables.len() > previous_count {
            previous_count = variables.len();
            for literal in self.literals {
                variables.extend(derive(literal, variables));
            }
        }
    }
}

/// The variables of `literal` that have at most one value, given the `determined` ones.
fn get_determined_variables(literal: &Literal, determined: &Bound) -> Bound {
    let variables = literal.variables();
    let is_determined = match literal {
        Literal::Compute {
            operation: Operation::Arithmetic(Arithmetic::Add | Arithmetic::Subtract),
            ..
        } => variables.iter().filter(|id| !determined.contains(id)).count() == 1,
        Literal::Compute { .. } | Literal::Compare(Comparison::Equal, ..) => {
            literal.is_ready(determined)
        }
        _ => false,
    };
    if is_determined { variables.into_iter().collect() } else { Bound::new() }
}
