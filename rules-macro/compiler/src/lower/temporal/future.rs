//! Lowers a check with `not eventually`.
//!
//! The bounds of its intervals divide the ages into *stages*, each with a fluent of the pending matches. An
//! expectation deletes rows from the stages in its interval. A row that outlives the last is a violation.

use itertools::Itertools;

use super::builder::{RuleBuilder, format_row_time};
use crate::ir::{
    Deadline, HeadKind, Literal, Origin, Program, RelationId, Rule, STEP_COLUMN, Scope, Subquery,
    TIMESTAMP_COLUMN, Window,
};
use crate::resolve::{Expectation, Interval, Obligation};

struct Stage<'o> {
    fluent: RelationId,
    ages: Interval,
    expected: Vec<&'o Subquery>,
}

pub fn lower_obligation(program: &mut Program, obligation: &Obligation) {
    let Obligation { trigger, future } = obligation;
    let includes_start = is_checked_at_start(program, trigger);
    let origin = Origin { message_template: None, ..trigger.origin.clone() };
    let mut builder =
        RuleBuilder::new(program, origin, trigger.variables.clone(), future.columns.clone());
    let bounds =
        future.expectations.iter().flat_map(|expected| [expected.min_age, expected.max_age + 1]);
    let bounds = bounds.chain([0]).sorted().dedup().collect_vec();
    let overdue = Interval { min: bounds[bounds.len() - 1], max: None };
    let deadline = Deadline { check: trigger.head.relation, max_age: overdue.min - 1 };
    let stages = bounds
        .array_windows()
        .map(|&[min, end]| declare_stage(&mut builder, obligation, min, end - 1, deadline))
        .collect_vec();

    builder.record_matches(
        HeadKind::Add,
        stages[0].fluent,
        &trigger.body,
        &stages[0].build_guard(),
        includes_start,
    );
    for [source, target] in stages.iter().array_combinations() {
        let body = [
            builder.build_deleted_row(source.fluent),
            builder.build_age_test(target.ages),
            target.build_guard(),
        ];
        builder.add_rule(HeadKind::Add, builder.build_atom(target.fluent), body.concat());
    }
    builder.origin = trigger.origin.clone();
    for stage in &stages {
        let body = [builder.build_deleted_row(stage.fluent), builder.build_age_test(overdue)];
        builder.add_rule(HeadKind::Derive, trigger.head.clone(), body.concat());
    }
}

fn is_checked_at_start(program: &Program, trigger: &Rule) -> bool {
    program[trigger.head.relation].get_check().is_some_and(|check| check.scope == Scope::Always)
}

fn declare_stage<'o>(
    builder: &mut RuleBuilder,
    obligation: &'o Obligation,
    min_age: i64,
    max_age: i64,
    deadline: Deadline,
) -> Stage<'o> {
    let Obligation { trigger, future } = obligation;
    let fluent = builder.declare_relation("pending", &[STEP_COLUMN, TIMESTAMP_COLUMN]);
    let format_operand = |expected: &Expectation| builder.format_template(&expected.operand.body);
    let (trigger_text, expected_text) = (
        builder.format_template(&trigger.body),
        future.expectations.iter().map(format_operand).join(" or "),
    );
    let operands = future.expectations.iter().map(|expected| &expected.operand.body[..]);
    let bodies = [&trigger.body[..]].into_iter().chain(operands).collect_vec();
    let intervals = future
        .expectations
        .iter()
        .map(|expected| format!("[{}..={}]", expected.min_age, expected.max_age));
    let trigger_text = if trigger_text.is_empty() { "the check".to_owned() } else { trigger_text };
    let scope = if is_checked_at_start(builder.program, trigger) { "" } else { "in steps " };
    let window = Window {
        signature: format!(
            "{scope}eventually{} {}",
            intervals.format(""),
            builder.format_canonically(&bodies)
        ),
        source_text: future.text.clone(),
        is_fluent: true,
        condition_text: String::new(),
        row_text: format!(
            "{trigger_text} {}, needs {expected_text} by timestamp {{_deadline}}",
            format_row_time()
        ),
        ending_text: None,
        max_age: Some(max_age),
        deadline: Some(deadline),
    };
    builder.set_window(fluent, window);
    let active = future
        .expectations
        .iter()
        .filter(|expected| (expected.min_age..=expected.max_age).contains(&min_age));
    let expected = active.map(|expected| &expected.operand).collect_vec();
    expected.iter().for_each(|operand| builder.delete_matches(fluent, &operand.body));
    Stage { fluent, ages: Interval { min: min_age, max: Some(max_age) }, expected }
}

impl Stage<'_> {
    /// Tests that no expectation is met in the step in which a row enters the stage.
    fn build_guard(&self) -> Vec<Literal> {
        self.expected.iter().map(|operand| Literal::Not((*operand).clone())).collect()
    }
}
