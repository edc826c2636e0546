use insta::assert_snapshot;

use crate::ir::{Firing, Literal};
use crate::test_support::{find_relation, format_rules, lower_rules};

fn format_lowered(text: &str) -> String {
    format_rules(&lower_rules(text).0)
}

fn lower_firing(operator: &str) -> Option<Firing> {
    lower_rules(&format!("fluent p(x: u8); fluent q(x: u8); {operator}"))
        .0
        .operators
        .remove(0)
        .firing
}

/// The `limit` and `is_monotone` of each aggregate in a rule with this body.
fn collect_count_limits(body: &str) -> Vec<Option<(usize, bool)>> {
    let (program, _) = lower_rules(&format!("fluent p(x: i32); view v; v <- {body};"));
    let limits = program.rules[0].body.iter().filter_map(|literal| match literal {
        Literal::Aggregate(aggregate) => Some(aggregate.count_limit),
        _ => None,
    });
    limits.map(|limit| limit.map(|limit| (limit.limit, limit.is_monotone))).collect()
}

fn has_lost_update_check(operators: &str) -> bool {
    let (program, _) = lower_rules(&format!("fluent stock(item: u8 => n: i32); {operators}"));
    program.relations.iter().any(|relation| relation.name.text == "stock_lost_update")
}

#[test]
fn operator_derives_effects_from_matches() {
    assert_snapshot!(format_lowered(
        "fluent at(x: u8); fact edge(x: u8, y: u8);
        op go(to: u8) { if at(from), edge(from, to); del at(from); add at(to); }"
    ));
}

#[test]
fn firing_requires_that_the_pre_state_binds_every_parameter() {
    assert!(lower_firing("op o(x: u8) { if p(x); add q(x); }").is_some());
    assert!(lower_firing("op o(x: u8) { if not p(x); add q(x); }").is_none());
    assert!(lower_firing("op o(x: u8) { if next p(x); add q(x); }").is_none());
}

#[test]
fn only_a_possibly_ineffective_operator_has_reactivation_rules() {
    let effective = lower_firing("op o(x: u8) { if p(x); del p(x); }").unwrap();
    assert_eq!((effective.always_has_effect, effective.reactivation_rules.len()), (true, 0));
    let idempotent = lower_firing("op o(x: u8) { if p(x); add q(x); }").unwrap();
    assert_eq!((idempotent.always_has_effect, idempotent.reactivation_rules.len()), (false, 1));
}

#[test]
fn event_triggered_set_deletes_any_old_value() {
    assert_snapshot!(format_lowered(
        "fluent level(id: u8 => n: u8); op reset(id: u8) { set level(id, 0); }"
    ));
}

#[test]
fn state_triggered_set_deletes_only_a_different_value() {
    assert_snapshot!(format_lowered(
        "fluent level(id: u8 => n: u8); fluent off(id: u8); set level(id, 0) <- off(id);"
    ));
}

#[test]
fn only_a_subquery_with_a_join_gets_an_auxiliary_relation() {
    assert_snapshot!(format_lowered(
        "fluent p(x: u8); fluent e(x: u8, y: u8); view a(x: u8); view b(x: u8); view c(n: u32);
        a(x) <- p(x), not e(x, _);
        b(x) <- p(x), not { e(x, y), p(y) };
        c(n) <- n = count { e(x, _), p(x) };"
    ));
}

#[test]
fn count_that_is_compared_with_a_constant_has_a_limit() {
    assert_eq!(collect_count_limits("count { p(_) } > 2"), [Some((3, true))]);
    assert_eq!(collect_count_limits("count { p(_) } <= 1"), [Some((2, false))]);
    assert_eq!(collect_count_limits("count { p(1) } + count { p(2) } > 1"), [Some((2, true)); 2]);
}

#[test]
fn aggregate_whose_exact_value_is_used_has_no_limit() {
    assert_eq!(collect_count_limits("count { p(_) } != 2"), [None]);
    assert_eq!(collect_count_limits("n = count { p(_) }, n > 2, p(n)"), [None]);
    assert_eq!(collect_count_limits("sum { x: p(x) } > 2"), [None]);
}

#[test]
fn lost_update_check_is_omitted_if_it_cannot_fail() {
    assert!(!has_lost_update_check("op put(item: u8, n: i32) { set stock(item, n); }"));
    assert!(!has_lost_update_check("op take(i: u8) { if stock(i, n); set stock(i, n - 1); }"));
}

#[test]
fn read_modify_write_by_distinct_actions_gets_a_lost_update_check() {
    let take = "op take(who: u8, i: u8) { if stock(i, n); set stock(i, n - 1); }";
    assert!(has_lost_update_check(take));
    let (program, _) = lower_rules(&format!("fluent stock(item: u8 => n: i32); {take}"));
    let writes = find_relation(&program, "stock_write");
    assert_eq!(program[writes].updated_fluent, Some(find_relation(&program, "stock")));
    assert_snapshot!(format_rules(&program));
}
