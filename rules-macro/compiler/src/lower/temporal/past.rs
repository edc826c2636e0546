//! Lowers `once`, `since` and the window of an aggregate.

use super::builder::{RuleBuilder, build_integer, format_row_time};
use crate::ir::{
    ClockValue, HeadKind, Literal, Origin, Program, RelationId, STEP_COLUMN, TIMESTAMP_COLUMN,
    Term, Window,
};
use crate::resolve::{Interval, PastCondition};

struct PastLowerer<'p> {
    builder: RuleBuilder<'p>,
    condition: &'p PastCondition,
}

pub fn lower_past_condition(program: &mut Program, condition: &PastCondition) {
    let PastCondition { relation, interval, operand, counts_steps, .. } = condition;
    let (name, values) = (&program[*relation].name, Term::from_variables(&condition.columns));
    let origin = Origin::new(name, name.span);
    let builder = RuleBuilder::new(program, origin, condition.variables.clone(), values);
    let alternatives = builder.list_alternatives(*relation, operand);
    let mut lowerer = PastLowerer { builder, condition };
    // Only the existence of a recent match matters.
    let is_existential = interval.max.is_some() && !counts_steps;
    if interval.min > 0 {
        let active = if is_existential {
            lowerer.declare_projected_fluent()
        } else {
            lowerer.use_result_as_fluent()
        };
        lowerer.add_delay(active);
    } else if is_existential
        && alternatives.iter().all(|body| lowerer.builder.reads_single_state(body))
    {
        lowerer.record_endings(alternatives);
    } else {
        let head_kind = if is_existential { HeadKind::Set } else { HeadKind::Add };
        lowerer.builder.program[*relation].key = is_existential.then_some(condition.columns.len());
        lowerer.use_result_as_fluent();
        lowerer.builder.record_matches(head_kind, *relation, operand, &[], true);
    }
}

impl PastLowerer<'_> {
    fn use_result_as_fluent(&mut self) -> RelationId {
        let PastCondition { relation, interval, .. } = *self.condition;
        self.define_fluent(relation, self.describe_result(true), interval.max);
        relation
    }

    /// Declares a fluent that may have several timestamps for one match, and makes the result a view of it.
    fn declare_projected_fluent(&mut self) -> RelationId {
        let fluent = self.builder.declare_relation("recent", &[TIMESTAMP_COLUMN]);
        let operand_text = self.builder.format_template(&self.condition.operand);
        let row_text = format!("{operand_text} at timestamp {{{TIMESTAMP_COLUMN}}}");
        let window = Window { row_text, ..self.describe_part("recent") };
        self.define_fluent(fluent, window, self.condition.interval.max);
        self.builder.set_window(self.condition.relation, self.describe_result(false));
        self.derive_result(fluent);
        fluent
    }

    fn derive_result(&mut self, source: RelationId) {
        let head = self.builder.build_untimed_atom(self.condition.relation, build_integer(0));
        let source = self.builder.build_untimed_atom(source, Term::Wildcard);
        self.builder.add_rule(HeadKind::Derive, head, vec![Literal::Atom(source)]);
    }

    fn define_fluent(&mut self, fluent: RelationId, window: Window, max_age: Option<i64>) {
        self.builder.set_window(fluent, Window { max_age, ..window });
        if let Some(terminator) = &self.condition.terminator {
            self.builder.delete_matches(fluent, &terminator.body);
        }
    }

    /// Keeps each match in a fluent until it is old enough for `active`.
    fn add_delay(&mut self, active: RelationId) {
        let PastCondition { interval, operand, counts_steps, .. } = self.condition;
        let clock_columns = &[STEP_COLUMN, TIMESTAMP_COLUMN][usize::from(!counts_steps)..];
        let delayed = self.builder.declare_relation("delayed", clock_columns);
        self.define_fluent(delayed, self.describe_part("delayed"), Some(interval.min - 1));
        self.builder.record_matches(HeadKind::Add, delayed, operand, &[], true);
        self.transfer_rows(delayed, active, None, *interval);
    }

    /// For an operand that reads one state, stores a match only when it ends, with the timestamp of its last step.
    fn record_endings(&mut self, alternatives: Vec<Vec<Literal>>) {
        let (recent, current) =
            (self.declare_projected_fluent(), self.builder.declare_relation("current", &[]));
        self.builder.program[current].is_auxiliary_view = true;
        for body in alternatives {
            self.builder.add_rule(HeadKind::Derive, self.builder.build_atom(current), body);
        }
        self.derive_result(current);
        let timestamp = self.builder.bind_timestamp(ClockValue::PreviousTimestamp);
        self.transfer_rows(current, recent, Some(timestamp), self.condition.interval);
    }

    /// Adds to `target` the rows that leave `source` with an age in `interval`, unless the step ends the `since`.
    fn transfer_rows(
        &mut self,
        source: RelationId,
        target: RelationId,
        timestamp: Option<Literal>,
        interval: Interval,
    ) {
        let mut body = self.builder.build_deleted_row(source);
        body.extend(timestamp.into_iter().chain(self.builder.build_age_test(interval)));
        body.extend(self.condition.terminator.clone().map(Literal::Not));
        self.builder.add_rule(HeadKind::Add, self.builder.build_atom(target), body);
    }

    fn describe_result(&self, is_fluent: bool) -> Window {
        let PastCondition { interval, operand, terminator, counts_steps, .. } = self.condition;
        let (operand_text, interval_text) =
            (self.builder.format_template(operand), format_interval(*interval));
        let group =
            |text: &String, count| if count == 1 { text.clone() } else { format!("{{ {text} }}") };
        let right = format!("{interval_text} {}", group(&operand_text, operand.len()));
        let condition_text = match terminator {
            _ if *counts_steps => format!("{operand_text} in the window {interval_text}"),
            None => format!("once{right}"),
            Some(terminator) => match &terminator.body[..] {
                [Literal::Not(left)] => format!(
                    "{} since{right}",
                    group(&self.builder.format_template(&left.body), left.body.len())
                ),
                _ => format!(
                    "{} since{right}",
                    self.builder.format_template(&[Literal::Not(terminator.clone())])
                ),
            },
        };
        let row_text = match interval.max {
            _ if *counts_steps => format!("{operand_text} {}", format_row_time()),
            Some(_) if is_fluent => {
                format!("{condition_text}, last at timestamp {{{TIMESTAMP_COLUMN}}}")
            }
            _ => condition_text.clone(),
        };
        let ending_text = terminator.as_ref().map(|terminator| {
            self.builder.format_template(&terminator.body)
                + if is_fluent { "" } else { " or its age" }
        });
        Window { is_fluent, condition_text, row_text, ending_text, ..self.describe_part("result") }
    }

    fn describe_part(&self, role: &str) -> Window {
        let PastCondition { text, interval, operand, terminator, counts_steps, .. } =
            self.condition;
        let bodies =
            [&operand[..], terminator.as_ref().map_or(&[][..], |terminator| &terminator.body)];
        let signature = format!(
            "{}{} {}: {role}",
            if *counts_steps { "window" } else { "since" },
            format_interval(*interval),
            self.builder.format_canonically(&bodies)
        );
        let (condition_text, row_text) = Default::default();
        Window {
            signature,
            source_text: text.clone(),
            is_fluent: true,
            condition_text,
            row_text,
            ending_text: None,
            max_age: None,
            deadline: None,
        }
    }
}

fn format_interval(interval: Interval) -> String {
    match interval {
        Interval { min: 0, max: None } => String::new(),
        Interval { min, max: None } => format!("[{min}..]"),
        Interval { min, max: Some(max) } => format!("[{min}..={max}]"),
    }
}
