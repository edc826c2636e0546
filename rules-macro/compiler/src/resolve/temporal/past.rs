//! Resolves `once`, `since` and windows. Each becomes an atom of a hidden relation, whose rules lowering adds.

use itertools::Itertools;

use super::Interval;
use crate::diagnostics::Span;
use crate::frontend::ast::{Name, Temporal, TemporalOperator};
use crate::ir::{
    Atom, Bound, Column, IntegerType, Literal, Relation, RelationId, RelationKind, STEP_COLUMN,
    StateVersion, Subquery, TIMESTAMP_COLUMN, TemporalKind, Term, Type, VariableId, Variables,
};
use crate::limits::MAX_TEMPORAL_COLUMNS;
use crate::resolve::scope::Scope;

/// `once`, `since`, or the body of a windowed aggregate.
pub struct PastCondition {
    /// It has `columns`, then a step if `counts_steps`, and then a timestamp if that or `interval.max` is set.
    pub relation: RelationId,
    pub text: String,
    pub interval: Interval,
    pub operand: Vec<Literal>,
    /// For `since`, the negation of its left operand.
    pub terminator: Option<Subquery>,
    /// Whether the matches of different steps are distinct.
    pub counts_steps: bool,
    pub columns: Vec<VariableId>,
    pub variables: Variables,
}

impl Scope<'_> {
    pub fn resolve_past_condition(&mut self, temporal: &Temporal, span: Span) -> Option<Literal> {
        let keyword = match temporal.operator {
            TemporalOperator::Once => "once",
            TemporalOperator::Since(_) => "since",
            TemporalOperator::Window => "window",
            TemporalOperator::Eventually => {
                self.diagnostics
                    .error(span, "`eventually` is known only later, so it cannot be used here")
                    .help("it is a negated condition of a `never` outside operators, not nested and not `at start` or `at end`: `never late(id) <- request(id), not eventually[0..=30] response(id);`");
                return None;
            }
        };
        let (interval, counts_steps) =
            (self.resolve_interval(temporal.interval.as_ref()), keyword == "window");
        // The operands are evaluated after each step, as the body of a view is.
        let state_version = std::mem::replace(&mut self.state_version, StateVersion::Post);
        let outer_literals = std::mem::take(&mut self.literals);
        self.resolve_conditions(&temporal.operand);
        let mut operand = std::mem::replace(&mut self.literals, outer_literals);
        let terminator = match &temporal.operator {
            TemporalOperator::Since(left) => Some(negate_subquery(self.resolve_subquery(left))),
            _ => None,
        };
        self.state_version = state_version;
        let columns = self.select_stored_variables(&mut operand, counts_steps);
        self.check_bound_in_operand(&operand, terminator.as_ref(), span)?;
        self.check_column_count(columns.len(), span)?;

        let (interval, mut relation_columns) = (interval?, self.variables.to_columns(&columns));
        let clock_columns = [
            (STEP_COLUMN, counts_steps),
            (TIMESTAMP_COLUMN, counts_steps || interval.max.is_some()),
        ];
        let clock_columns = clock_columns.into_iter().filter(|(_, is_present)| *is_present);
        relation_columns.extend(
            clock_columns.map(|(name, _)| Column::new(name, Type::Integer(IntegerType::I64))),
        );
        let mut arguments = Term::from_variables(&columns);
        arguments.resize(relation_columns.len(), Term::Wildcard);
        let relation = RelationId(self.program.relations.len() + self.definitions.relations.len());
        let name = Name { text: keyword.to_owned(), span };
        self.definitions.relations.push(Relation::new(
            name,
            RelationKind::Hidden,
            TemporalKind::State,
            relation_columns,
        ));
        let (text, variables) = (temporal.to_string(), self.variables.clone());
        self.definitions.past_conditions.push(PastCondition {
            relation,
            text,
            interval,
            operand,
            terminator,
            counts_steps,
            columns,
            variables,
        });
        Some(Literal::Atom(Atom { state_version, ..Atom::new(relation, arguments, span) }))
    }

    /// Returns the named variables of `operand`. With `counts_matches`, also the others that distinguish matches.
    fn select_stored_variables(
        &mut self,
        operand: &mut [Literal],
        counts_matches: bool,
    ) -> Vec<VariableId> {
        let mut stored = Vec::new();
        for literal in operand {
            if let Literal::Atom(atom) = literal
                && counts_matches
                && atom.relation.0 < self.program.relations.len()
            {
                self.program.name_wildcards(atom, &mut self.variables);
            }
            let is_generator = matches!(literal, Literal::Atom(_) | Literal::Member(..));
            let outputs = literal.outputs().into_iter();
            stored.extend(outputs.filter(|id| {
                self.variables[*id].name.is_some() || (counts_matches && is_generator)
            }));
        }
        stored.into_iter().unique().collect()
    }

    fn check_bound_in_operand(
        &mut self,
        operand: &[Literal],
        terminator: Option<&Subquery>,
        span: Span,
    ) -> Option<()> {
        let mut bound = Bound::new();
        Literal::select_evaluable(operand, &mut bound);
        let inputs =
            terminator.into_iter().flat_map(|terminator| terminator.inputs.iter().copied());
        let mut used = operand
            .iter()
            .flat_map(Literal::variables)
            .chain(inputs)
            .filter(|id| !bound.contains(id));
        let Some(name) = used.find_map(|id| self.variables[id].name.as_ref()) else {
            return Some(());
        };
        if !self.has_dropped_literal {
            let part = if terminator.is_some() {
                "the right operand of `since`"
            } else {
                "this temporal condition"
            };
            self.diagnostics
                .error(span, format!("{part} must bind `{name}`"))
                .help(format!("its matches are stored at earlier steps, where `{name}` could otherwise have infinitely many values"))
                .help("add a relation that binds it, or move a test or a `not` outside");
        }
        None
    }

    pub(super) fn check_column_count(&mut self, count: usize, span: Span) -> Option<()> {
        if count > MAX_TEMPORAL_COLUMNS {
            self.diagnostics
                .error(span, format!("a temporal condition stores at most {MAX_TEMPORAL_COLUMNS} values, but this one has {count}"))
                .help("move its conditions into a view that has only the columns which you need");
        }
        (count <= MAX_TEMPORAL_COLUMNS).then_some(())
    }
}

fn negate_subquery(subquery: Subquery) -> Subquery {
    match &subquery.body[..] {
        [Literal::Not(inner)] => inner.clone(),
        _ => Subquery { inputs: subquery.inputs.clone(), body: vec![Literal::Not(subquery)] },
    }
}
