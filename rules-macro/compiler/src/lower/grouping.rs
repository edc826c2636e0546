//! Builds the rules that aggregate a relation by its first columns.

use crate::ir::{
    Aggregate, AggregateFunction, Atom, Column, HeadKind, Literal, Origin, Program, RelationId,
    Rule, StateVersion, Subquery, Term, VariableId, Variables,
};

/// Builds a body whose first variables are a key. The column after the key is the aggregated value.
pub struct GroupingRule<'g> {
    program: &'g Program,
    origin: Origin,
    pub variables: Variables,
    pub key: Vec<Term>,
    pub body: Vec<Literal>,
}

impl<'g> GroupingRule<'g> {
    /// The key is that of the relation `keyed`.
    pub fn new(program: &'g Program, keyed: RelationId, origin: Origin) -> Self {
        let mut rule = GroupingRule {
            program,
            origin,
            variables: Variables::default(),
            key: Vec::new(),
            body: Vec::new(),
        };
        for column in &program[keyed].columns[..program[keyed].key.unwrap_or_default()] {
            let variable = rule.add_variable(&column.name, column);
            rule.key.push(Term::Variable(variable));
        }
        rule
    }

    fn add_variable(&mut self, name: &str, column: &Column) -> VariableId {
        let id = self.variables.add_temporary(column.ty.clone());
        self.variables.0[id.0].name = Some(name.to_owned());
        id
    }

    fn build_atom(&self, relation: RelationId, values: Vec<Term>) -> Atom {
        let mut arguments = [self.key.clone(), values].concat();
        arguments.resize(self.program[relation].columns.len(), Term::Wildcard);
        Atom::new(relation, arguments, self.origin.span)
    }

    /// Binds the key to each group of `relation`.
    pub fn push_groups(&mut self, relation: RelationId) {
        self.body.push(Literal::Atom(self.build_atom(relation, Vec::new())));
    }

    /// Aggregates the group in `relation`, and returns the result.
    pub fn push_aggregate(
        &mut self,
        function: AggregateFunction,
        relation: RelationId,
        state_version: StateVersion,
    ) -> Term {
        let column = &self.program[relation].columns[self.key.len()];
        let value = Term::Variable(self.add_variable(&column.name, column));
        let atom = Atom { state_version, ..self.build_atom(relation, vec![value.clone()]) };
        let subquery =
            Subquery::from_body(|variable| variable.0 < self.key.len(), vec![Literal::Atom(atom)]);
        let result = self.variables.add_temporary(column.ty.clone());
        self.body.push(Literal::Aggregate(Aggregate {
            result,
            function,
            value,
            subquery,
            count_limit: None,
        }));
        Term::Variable(result)
    }

    /// The head has the key, and then `values`.
    pub fn into_rule(self, head_kind: HeadKind, relation: RelationId, values: Vec<Term>) -> Rule {
        let head = self.build_atom(relation, values);
        Rule { head_kind, head, body: self.body, variables: self.variables, origin: self.origin }
    }
}
