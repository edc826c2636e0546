//! Selects the rules that a search can ground to a propositional program.
//!
//! That requires that each successor follows from the old state and one firing, and that each check reads one
//! state or one firing. Grounding also visits unreachable values, so no rule may call a function, or do work that
//! the grounder cannot count.

use crate::analysis::stratify::Layer;
use crate::ir::{
    AggregateFunction, Atom, HeadKind, Literal, Operation, Program, RelationId, RelationKind, Rule,
    Source, StateVersion, TemporalKind, Term,
};

/// What the instances of a rule mean.
#[derive(Clone, Copy, PartialEq)]
pub enum GroundRole {
    View {
        stratum: usize,
        is_recursive: bool,
    },
    /// They enable a firing.
    Activation,
    Add,
    Delete,
    /// A firing raises a violation.
    Failure,
    Invariant,
    /// A goal is unmet.
    Goal,
}

pub struct GroundRule {
    pub role: GroundRole,
    /// It reads only the post-state, which stands for the state of the search.
    pub rule: Rule,
}

/// Returns the rules with each activation first, or `None` if the program cannot be grounded.
pub fn plan_grounding(program: &Program, layers: &[Layer]) -> Option<Vec<GroundRule>> {
    let has_unsupported_relation = program.relations.iter().any(|relation| {
        relation.window.is_some()
            || relation.lattice.is_some()
            || matches!(relation.kind, RelationKind::Performed(_))
    });
    (!has_unsupported_relation && !program.operators.is_empty() && program.is_incremental())
        .then_some(())?;
    let mut rules = Vec::new();
    for operator in &program.operators {
        let firing = operator.firing.as_ref().filter(|firing| firing.postconditions.is_empty())?;
        rules.push(GroundRule {
            role: GroundRole::Activation,
            rule: firing.activation_rule.clone(),
        });
    }
    for (number, stratum) in layers.iter().flat_map(|layer| &layer.strata).enumerate() {
        let view = GroundRole::View { stratum: number, is_recursive: stratum.is_recursive };
        for rule in stratum
            .relations
            .iter()
            .flat_map(|id| program.get_rules(*id))
            .filter(|rule| affects_search(program, rule))
        {
            rules.push(GroundRule { role: select_role(program, rule, view)?, rule: rule.clone() });
            rules.last_mut()?.rule.read_post_state();
        }
    }
    let costs = program.operators.iter().filter_map(|operator| operator.cost.as_ref());
    let mut literals = rules
        .iter()
        .flat_map(|ground| &ground.rule.body)
        .chain(costs.flat_map(|cost| &cost.literals));
    literals.all(|literal| is_supported(program, literal)).then_some(rules)
}

/// Whether the rows of `id` are the same in every state of a search.
pub fn is_constant(program: &Program, id: RelationId) -> bool {
    program[id].temporal_kind == TemporalKind::Rigid
        || (program[id].is_fluent()
            && program.get_rules(id).all(|rule| rule.head_kind == HeadKind::Start))
}

pub fn is_match(program: &Program, id: RelationId) -> bool {
    program.operators.iter().any(|operator| operator.matched == id)
}

/// One firing cannot lose an update, and its activation implies its `require`s.
fn affects_search(program: &Program, rule: &Rule) -> bool {
    let head = &program[rule.head.relation];
    rule.head_kind != HeadKind::Start
        && !matches!(head.temporal_kind, TemporalKind::Rigid | TemporalKind::Start)
        && !is_match(program, rule.head.relation)
        && !(rule.origin.is_requirement && head.get_check().is_some())
        && rule
            .atoms()
            .chain([&rule.head])
            .all(|atom| program[atom.relation].updated_fluent.is_none())
}

fn select_role(program: &Program, rule: &Rule, view: GroundRole) -> Option<GroundRole> {
    let head = &program[rule.head.relation];
    if rule.head_kind == HeadKind::Derive && head.temporal_kind != TemporalKind::Event {
        rule.atoms().all(|atom| !program.reads_step(atom)).then_some(())?;
        return Some(match head.temporal_kind {
            _ if head.get_check().is_none() => view,
            TemporalKind::End => GroundRole::Goal,
            _ => GroundRole::Invariant,
        });
    }
    // A subquery is read only where its enclosing body holds, so its relation need not depend on the firing.
    let is_subquery = |id: RelationId| {
        program[id].subquery_text.is_some() && program[id].temporal_kind == TemporalKind::Event
    };
    let is_known_before = |atom: &&Atom| {
        atom.state_version == StateVersion::Pre
            || program[atom.relation].temporal_kind == TemporalKind::Rigid
            || is_subquery(atom.relation)
    };
    let [matched] = Vec::from_iter(rule.atoms().filter(|atom| !is_known_before(atom)))[..] else {
        return None;
    };
    (is_match(program, matched.relation) && rule.body.contains(&Literal::Atom(matched.clone())))
        .then_some(())?;
    match rule.head_kind {
        HeadKind::Add => Some(GroundRole::Add),
        HeadKind::Delete => Some(GroundRole::Delete),
        _ if head.get_check().is_some() => Some(GroundRole::Failure),
        _ => is_subquery(rule.head.relation).then_some(view),
    }
}

fn is_supported(program: &Program, literal: &Literal) -> bool {
    let reads_state = || !literal.atoms().iter().all(|atom| is_constant(program, atom.relation));
    match literal {
        Literal::Aggregate(aggregate)
            if aggregate.function != AggregateFunction::Count && reads_state() =>
        {
            false
        }
        Literal::Compute { operation: Operation::Append, .. } => false,
        _ => !literal.has_call() && !literal.list_nested().any(has_unbounded_work),
    }
}

fn has_unbounded_work(literal: &Literal) -> bool {
    match literal {
        Literal::Compute { operation, .. } => *operation == Operation::Append,
        Literal::Member(Term::Variable(_), Source::Range { .. }, bounds) => {
            bounds.iter().any(|bound| !bound.variables().is_empty())
        }
        _ => literal.list_nested().any(has_unbounded_work),
    }
}
