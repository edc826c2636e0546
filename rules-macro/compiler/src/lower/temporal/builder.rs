//! Builds the relations and the rules of one temporal condition.

use occurs_support::remove_paths;

use crate::frontend::ast::Name;
use crate::ir::{
    Arithmetic, Atom, ClockValue, Column, Comparison, Constant, HeadKind, IntegerType, Literal,
    Operation, Origin, Program, RelationId, Rule, STEP_COLUMN, StateVersion, Subquery,
    TIMESTAMP_COLUMN, TemporalKind, Term, Type, VariableId, Variables, Window,
};
use crate::lower::{declare_auxiliary, normalize_state_versions};
use crate::resolve::{Interval, split_disjunctions};

pub struct RuleBuilder<'p> {
    pub program: &'p mut Program,
    pub origin: Origin,
    variables: Variables,
    /// The values of a row, before its step and its timestamp.
    values: Vec<Term>,
    /// The step and the timestamp of a row.
    step: VariableId,
    timestamp: VariableId,
    /// The timestamp of the current step, and the age of a row in it.
    now: VariableId,
    age: VariableId,
}

impl<'p> RuleBuilder<'p> {
    pub fn new(
        program: &'p mut Program,
        origin: Origin,
        mut variables: Variables,
        values: Vec<Term>,
    ) -> Self {
        let [step, timestamp, now, age] =
            [(); 4].map(|()| variables.add_temporary(Type::Integer(IntegerType::I64)));
        RuleBuilder { program, origin, variables, values, step, timestamp, now, age }
    }

    /// Declares a hidden relation for `values`, followed by the columns `clock_columns`.
    pub fn declare_relation(&mut self, suffix: &str, clock_columns: &[&str]) -> RelationId {
        let build_column = |(index, value): (usize, &Term)| match value {
            Term::Variable(id) => {
                Column::new(self.variables.get_name(*id), self.variables[*id].ty.clone())
            }
            _ => Column::new(format!("_value_{index}"), self.variables.get_type(value)),
        };
        let clock_columns =
            clock_columns.iter().map(|name| Column::new(*name, Type::Integer(IntegerType::I64)));
        let columns =
            self.values.iter().enumerate().map(build_column).chain(clock_columns).collect();
        let name = Name { text: format!("{}_{suffix}", self.origin.name), span: self.origin.span };
        declare_auxiliary(self.program, name, TemporalKind::State, columns)
    }

    /// Sets the description of `relation`, and makes its signature depend on its layout.
    pub fn set_window(&mut self, relation: RelationId, mut window: Window) {
        let types = self.program[relation]
            .columns
            .iter()
            .map(|column| remove_paths(&self.program.format_type(&column.ty)));
        let max_age =
            window.max_age.map(|max_age| format!(", up to age {max_age}")).unwrap_or_default();
        window.signature += &format!(" ({}{max_age})", Vec::from_iter(types).join(", "));
        self.program[relation].is_auxiliary_view = !window.is_fluent;
        self.program[relation].window = Some(window);
    }

    /// Formats `body` with a placeholder for each variable of `values`.
    pub fn format_template(&self, body: &[Literal]) -> String {
        let inputs = self.values.iter().flat_map(Term::variables).collect();
        self.program.format_subquery(&self.variables, &Subquery { inputs, body: body.to_vec() })
    }

    /// Formats `values` and `bodies` independently of the names of their variables.
    pub fn format_canonically(&self, bodies: &[&[Literal]]) -> String {
        self.program.format_canonically(&self.variables, &self.values, bodies)
    }

    pub fn build_atom(&self, relation: RelationId) -> Atom {
        let clock_columns = self.program[relation].columns[self.values.len()..].iter();
        let clock_values = clock_columns.map(|column| {
            Term::Variable(if column.name == STEP_COLUMN { self.step } else { self.timestamp })
        });
        Atom::new(
            relation,
            self.values.iter().cloned().chain(clock_values).collect(),
            self.origin.span,
        )
    }

    /// As `build_atom`, with `filler` for the step and the timestamp.
    pub fn build_untimed_atom(&self, relation: RelationId, filler: Term) -> Atom {
        let mut atom = self.build_atom(relation);
        atom.arguments[self.values.len()..].fill(filler);
        atom
    }

    pub fn build_old_row(&self, relation: RelationId) -> Literal {
        Literal::Atom(Atom { state_version: StateVersion::Pre, ..self.build_atom(relation) })
    }

    /// Matches a row of `relation` that the step deletes.
    pub fn build_deleted_row(&self, relation: RelationId) -> Vec<Literal> {
        vec![self.build_old_row(relation), Literal::negate_atom(self.build_atom(relation))]
    }

    pub fn bind_timestamp(&self, value: ClockValue) -> Literal {
        read_clock(self.timestamp, value)
    }

    /// Tests the age of the row whose timestamp is bound.
    pub fn build_age_test(&self, Interval { min, max }: Interval) -> Vec<Literal> {
        let (operation, operands) = (
            Operation::Total(Arithmetic::SaturatingSubtract),
            Term::from_variables(&[self.now, self.timestamp]),
        );
        let mut literals = vec![
            read_clock(self.now, ClockValue::Timestamp),
            Literal::Compute { result: self.age, operation, operands },
        ];
        let bounds = [(Comparison::AtLeast, (min > 0).then_some(min)), (Comparison::AtMost, max)];
        literals.extend(bounds.into_iter().filter_map(|(comparison, bound)| {
            Some(Literal::Compare(comparison, Term::Variable(self.age), build_integer(bound?)))
        }));
        literals
    }

    /// Returns the disjunctive normal form of `body`.
    pub fn list_alternatives(&self, relation: RelationId, body: &[Literal]) -> Vec<Vec<Literal>> {
        let mut rule = self.build_rule(HeadKind::Add, self.build_atom(relation), body.to_vec());
        normalize_state_versions(self.program, &mut rule.body);
        split_disjunctions(rule).into_iter().map(|rule| rule.body).collect()
    }

    pub fn reads_single_state(&self, body: &[Literal]) -> bool {
        !body.iter().flat_map(Literal::atoms).any(|atom| self.program.reads_step(atom))
    }

    /// A view that reads the step in only some of its rules has rows in the initial state.
    fn may_hold_initially(&self, body: &[Literal]) -> bool {
        body.iter().flat_map(Literal::atoms).all(|atom| {
            !self.program.reads_step(atom)
                || self.program[atom.relation].temporal_kind == TemporalKind::Transition
        })
    }

    /// Inserts into `relation` a row for each match of `operand` and `guard`, in every step. With
    /// `includes_start`, also in the initial state.
    pub fn record_matches(
        &mut self,
        head_kind: HeadKind,
        relation: RelationId,
        operand: &[Literal],
        guard: &[Literal],
        includes_start: bool,
    ) {
        let head = self.build_atom(relation);
        let clock =
            [(self.step, ClockValue::Step), (self.timestamp, ClockValue::Timestamp)].into_iter();
        let clock = Vec::from_iter(
            clock
                .filter(|(id, _)| head.variables().contains(id))
                .map(|(id, value)| read_clock(id, value)),
        );
        for alternative in self.list_alternatives(relation, operand) {
            let mut body = [&alternative, guard, &clock].concat();
            if includes_start && self.may_hold_initially(&alternative) {
                self.add_rule(HeadKind::Start, head.clone(), body.clone());
            }
            // A match that persists has a new timestamp in each step.
            if !clock.is_empty() && !self.program.is_event_triggered(&alternative) {
                body.insert(0, self.build_tick());
            }
            self.add_rule(head_kind, head.clone(), body);
        }
    }

    /// Deletes the rows of `relation` for which `condition` holds.
    pub fn delete_matches(&mut self, relation: RelationId, condition: &[Literal]) {
        let head = self.build_atom(relation);
        for mut body in self.list_alternatives(relation, condition) {
            let mut bound = Default::default();
            let is_safe = Literal::select_evaluable(&body, &mut bound).len() == body.len();
            if !is_safe || head.variables().iter().any(|id| !bound.contains(id)) {
                body.push(self.build_old_row(relation));
            }
            self.add_rule(HeadKind::Delete, head.clone(), body);
        }
    }

    fn build_tick(&mut self) -> Literal {
        let name = Name { text: "tick".to_owned(), span: self.origin.span };
        let tick = self.program.tick.unwrap_or_else(|| {
            declare_auxiliary(self.program, name, TemporalKind::Event, Vec::new())
        });
        self.program.tick = Some(tick);
        Literal::Atom(Atom::new(tick, Vec::new(), self.origin.span))
    }

    pub fn add_rule(&mut self, head_kind: HeadKind, head: Atom, body: Vec<Literal>) {
        let rule = self.build_rule(head_kind, head, body);
        self.program.rules.push(rule);
    }

    fn build_rule(&self, head_kind: HeadKind, head: Atom, body: Vec<Literal>) -> Rule {
        Rule {
            head_kind,
            head,
            body,
            variables: self.variables.clone(),
            origin: self.origin.clone(),
        }
    }
}

/// The end of the template for a row that has a step and a timestamp.
pub fn format_row_time() -> String {
    format!("at step {{{STEP_COLUMN}}}, timestamp {{{TIMESTAMP_COLUMN}}}")
}

pub fn build_integer(value: i64) -> Term {
    Term::Constant(Constant::Integer(value.into(), IntegerType::I64))
}

fn read_clock(result: VariableId, value: ClockValue) -> Literal {
    Literal::Compute { result, operation: Operation::Clock(value), operands: Vec::new() }
}
