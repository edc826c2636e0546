//! Lowers an operator to rules. Its matches are derived from its input actions and its conditions;
//! its effects and checks are derived from its matches.

use super::dependency_graph::DependencyGraph;
use super::subquery::SubqueryLowerer;
use super::{append_suffix, declare_auxiliary, firing, normalize_state_versions, precondition};
use crate::ir::{
    Atom, HeadKind, Literal, Operator, Origin, Program, Relation, RelationId, RelationKind, Rule,
    TemporalKind, Term, VariableId,
};
use crate::resolve::{OperatorDefinition, build_default_template};

pub fn lower_operator(
    program: &mut Program,
    dependencies: &mut DependencyGraph,
    mut definition: OperatorDefinition,
) -> Operator {
    definition
        .conditions
        .iter_mut()
        .for_each(|condition| normalize_state_versions(program, &mut condition.literals));
    definition
        .statements
        .iter_mut()
        .for_each(|rule| normalize_state_versions(program, &mut rule.body));
    let (action, priority, level) =
        (definition.action, definition.priority, definition.level.clone());
    let mut operator = Operator {
        action,
        matched: action,
        input: action,
        priority,
        level,
        cost: definition.cost.take(),
        firing: None,
        preconditions: None,
    };
    let can_fire = firing::can_fire(program, &definition);
    if can_fire || !definition.conditions.is_empty() {
        operator.input =
            definition.declare_event_relation(program, "given", &definition.parameters);
        operator.matched = definition.declare_match_relation(program, can_fire);
        dependencies.add_edge(operator.matched, action);
        let input = definition.build_literal(operator.input, &definition.parameters);
        definition.lower_conditions(program, dependencies, (!can_fire).then(|| input.clone()));
        definition.derive_matches(program, &operator, input);
        if can_fire {
            operator.firing =
                Some(firing::build_firing(program, dependencies, &mut definition, &operator));
        }
        operator.preconditions = precondition::build_preconditions(program, &definition);
    }
    let matched = definition.build_literal(operator.matched, &definition.bindings);
    if operator.matched != action && dependencies.is_read(action) {
        let head = definition.build_atom(action, &definition.parameters);
        program.rules.push(definition.build_rule(program, head, vec![matched.clone()]));
    }
    for mut rule in definition.statements {
        rule.body.insert(0, matched.clone());
        program.rules.push(rule);
    }
    operator
}

impl OperatorDefinition {
    /// Declares an auxiliary relation whose rows exist for one step.
    pub(super) fn declare_event_relation(
        &self,
        program: &mut Program,
        suffix: &str,
        columns: &[VariableId],
    ) -> RelationId {
        let name = append_suffix(&program[self.action].name, suffix);
        declare_auxiliary(program, name, TemporalKind::Event, self.variables.to_columns(columns))
    }

    fn declare_match_relation(&self, program: &mut Program, can_fire: bool) -> RelationId {
        if !can_fire {
            return self.declare_event_relation(program, "match", &self.bindings);
        }
        let (name, columns) =
            (program[self.action].name.clone(), self.variables.to_columns(&self.bindings));
        let mut relation = Relation::new(name, RelationKind::Firing, TemporalKind::Event, columns);
        relation.docs = vec![format!(" One match of the operator `{}`.", relation.name)];
        relation.format_templates = vec![build_default_template(&relation, Some("fired"))];
        program.declare(relation)
    }

    pub(super) fn create_lowerer<'p>(
        &self,
        program: &'p mut Program,
        dependencies: &'p DependencyGraph,
    ) -> SubqueryLowerer<'p> {
        let (variables, origin) = (self.variables.clone(), self.build_origin(program));
        SubqueryLowerer { program, dependencies, variables, origin, head: self.action }
    }

    /// Lowers the conditions once, so that all rules of the operator share their auxiliary
    /// relations.
    fn lower_conditions(
        &mut self,
        program: &mut Program,
        dependencies: &DependencyGraph,
        input: Option<Literal>,
    ) {
        let mut lowerer = self.create_lowerer(program, dependencies);
        let mut lowered = lowerer.lower_body(self.collect_literals(), input.as_slice()).into_iter();
        for condition in &mut self.conditions {
            condition.literals =
                lowered.by_ref().take(condition.literals.len()).flatten().collect();
        }
        self.variables = lowerer.variables;
    }

    pub(super) fn derive_matches(
        &self,
        program: &mut Program,
        operator: &Operator,
        input: Literal,
    ) {
        let body = [vec![input], self.collect_literals()].concat();
        program.rules.push(self.build_rule(
            program,
            self.build_atom(operator.matched, &self.bindings),
            body,
        ));
    }

    pub(super) fn collect_literals(&self) -> Vec<Literal> {
        self.conditions.iter().flat_map(|condition| condition.literals.clone()).collect()
    }

    pub(super) fn build_atom(&self, relation: RelationId, variables: &[VariableId]) -> Atom {
        Atom::new(relation, Term::from_variables(variables), self.span)
    }

    pub(super) fn build_literal(&self, relation: RelationId, variables: &[VariableId]) -> Literal {
        Literal::Atom(self.build_atom(relation, variables))
    }

    pub(super) fn build_rule(&self, program: &Program, head: Atom, body: Vec<Literal>) -> Rule {
        let (variables, origin) = (self.variables.clone(), self.build_origin(program));
        Rule { head_kind: HeadKind::Derive, head, body, variables, origin }
    }

    fn build_origin(&self, program: &Program) -> Origin {
        Origin::new(&program[self.action].name, self.span)
    }
}
