use insta::assert_snapshot;
use itertools::Itertools;

use super::join_order::order_joins;
use super::{DeltaRule, DeltaSource, PlanOperator, Probe, plan_program};
use crate::diagnostics::Span;
use crate::ir::{Atom, Bound, Program, Rule};
use crate::test_support::{find_relation, lower_rules};

const DECLARATIONS: &str = "fluent p(x: i32); fluent e(x: i32, y: i32); \
    fluent at(id: i32 => x: i32); view v(x: i32); view w(x: i32, y: i32);";

/// Formats the delta rules for `relation`, one on each line.
fn format_delta_rules(relation: &str, rules: &str) -> String {
    let (program, layers) = lower_rules(&format!("{DECLARATIONS} {rules}"));
    let (plan, relation) = (plan_program(&program, &layers), find_relation(&program, relation));
    let mut lines = Vec::new();
    for layer in &plan.layers {
        let later = layer.strata.iter().flat_map(|plan| {
            [
                ("overdelete", &plan.overdelete),
                ("support", &plan.supports),
                ("rederive", &plan.rederive),
                ("insert_recursive", &plan.insert_recursive),
            ]
        });
        for (pass, rules) in [("propagate", &layer.propagate_deltas)].into_iter().chain(later) {
            let rules = rules.iter().filter(|rule| rule.heads[0].atom.relation == relation);
            lines
                .extend(rules.map(|rule| format!("{pass}: {}", format_delta_rule(&program, rule))));
        }
    }
    lines.join("\n")
}

fn format_delta_rule(program: &Program, rule: &DeltaRule) -> String {
    let (printer, head) = (program.printer(&rule.variables), &rule.heads[0]);
    let source = match &rule.source {
        DeltaSource::Once(mode) => format!("{mode:?}"),
        DeltaSource::Candidates => "Candidates".to_owned(),
        DeltaSource::Changes { relation, rows, .. } => {
            let atom = Atom::new(*relation, rule.pattern.clone(), Span::default());
            format!("{rows:?} {}", printer.format_atom(&atom))
        }
    };
    let operators = rule.operators.iter().map(|operator| format_operator(program, operator));
    let body = [source].into_iter().chain(operators).join(", ");
    let target =
        rule.deletion_source.as_ref().map_or(format!("{:?}", head.target), |_| "Signed".into());
    format!("{target} {} <- {body}", printer.format_atom(&head.atom))
}

fn format_operator(program: &Program, operator: &PlanOperator) -> String {
    let (kind, Probe { relation, version, access, range, .. }) =
        match operator.without_error_guard() {
            PlanOperator::Join(probe) => ("join", probe),
            PlanOperator::SemiJoin(probe, _) => ("semijoin", probe),
            PlanOperator::AntiJoin(probe, _) => ("antijoin", probe),
            PlanOperator::Aggregate(probe, _) => ("aggregate", probe),
            PlanOperator::MaintainedAggregate(aggregate) => ("maintained", &aggregate.probe),
            PlanOperator::AggregateChange(aggregate) => ("changed", &aggregate.probe),
            PlanOperator::Intersection(probe, _) => ("intersection", probe),
            PlanOperator::RankTest { .. } => return "rank".to_owned(),
            PlanOperator::Pure(_) | PlanOperator::Guarded(..) => return "pure".to_owned(),
        };
    let range = match range {
        Some(range) if range.counterpart.is_some() => " difference",
        Some(_) => " range",
        None => "",
    };
    format!("{kind} {version:?} {} {access:?}{range}", program[*relation].name)
}

/// Formats `v(x) <- body` with its literals in evaluation order.
fn format_join_order(body: &str) -> String {
    let (program, _) = lower_rules(&format!("{DECLARATIONS} v(x) <- {body};"));
    let rule = program.get_rules(find_relation(&program, "v")).next().unwrap();
    let body = order_joins(&program, &rule.body, &Bound::new(), &rule.head.variables());
    program.printer(&rule.variables).format_rule(&Rule { body, ..rule.clone() })
}

#[test]
fn each_atom_has_a_signed_variant() {
    assert_snapshot!(format_delta_rules("v", "v(x) <- p(x), e(x, _);"));
}

#[test]
fn variants_that_can_fail_are_not_merged() {
    assert_snapshot!(format_delta_rules("v", "v(x * y) <- e(x, y);"));
}

#[test]
fn negation_reverses_the_delta_polarity() {
    assert_snapshot!(format_delta_rules("v", "v(x) <- p(x), not e(x, _);"));
}

#[test]
fn recursive_view_is_overdeleted_and_rederived() {
    assert_snapshot!(format_delta_rules("v", "v(x) <- p(x); v(y) <- v(x), e(x, y);"));
}

#[test]
fn event_triggered_rule_has_one_variant() {
    assert_snapshot!(format_delta_rules("p", "op go(x: i32) {} add p(y) <- e(x, y), go(x);"));
}

#[test]
fn symmetric_self_join_has_variants_for_one_atom() {
    assert_snapshot!(format_delta_rules("v", "v(x) <- e(a, x), e(b, x), a != b;"));
}

#[test]
fn ordered_self_join_is_symmetrized() {
    assert_snapshot!(format_delta_rules("w", "w(a, b) <- e(a, x), e(b, x), a < b;"));
}

#[test]
fn threshold_delta_visits_only_the_difference_of_two_ranges() {
    assert_snapshot!(format_delta_rules("v", "v(id) <- at(id, due), p(now), now - due > 30;"));
}

#[test]
fn aggregate_delta_skips_unchanged_groups() {
    assert_snapshot!(format_delta_rules("w", "w(x, max { y: e(x, y) }) <- p(x);"));
}

#[test]
fn set_is_one_update() {
    assert_snapshot!(format_delta_rules("at", "op go(id: i32) { set at(id, 0); }"));
}

#[test]
fn probe_by_declared_key_adds_no_index() {
    let (program, layers) =
        lower_rules(&format!("{DECLARATIONS} v(x) <- e(_, x), at(x, 1), p(x);"));
    let indices = plan_program(&program, &layers).indices;
    let list_keys = |name| {
        let indices = indices.get_indices(find_relation(&program, name));
        indices.iter().map(|index| index.get_key_columns().unwrap()).collect_vec()
    };
    assert_eq!(["at", "e", "p"].map(list_keys), [vec![vec![0]], vec![vec![1]], vec![]]);
}

#[test]
fn atom_with_a_constant_precedes_a_full_scan() {
    assert_snapshot!(format_join_order("e(x, _), e(1, x)"), @"v(x) <- e(1, x), e(x, _);");
}

#[test]
fn connected_atom_precedes_a_cross_product() {
    assert_snapshot!(format_join_order("p(x), e(y, _), e(x, y)"), @"v(x) <- p(x), e(x, y), e(y, _);");
}

#[test]
fn comparison_and_key_probe_precede_a_join() {
    assert_snapshot!(format_join_order("p(x), e(x, _), at(x, _), x > 0"), @"v(x) <- p(x), x > 0, at(x, _), e(x, _);");
}

#[test]
fn division_follows_the_test_that_guards_it() {
    assert_snapshot!(format_join_order("p(y), x = 6 / y, y != 0"), @"v(x) <- p(y), y != 0, x = 6 / y;");
}

#[test]
fn sum_is_solved_for_its_unbound_operand() {
    assert_snapshot!(format_join_order("p(x + 1), p(x)"), @"v(x) <- p(_1), x = _1 - 1, p(x);");
}
