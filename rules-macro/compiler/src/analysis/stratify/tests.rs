use itertools::Itertools;

use super::Stratum;
use crate::test_support::{compile_rules, format_diagnostics, lower_rules};

/// One line per layer. A recursive stratum is in braces.
fn format_layers(text: &str) -> Vec<String> {
    let (program, layers) = lower_rules(text);
    let format_stratum = |stratum: &Stratum| {
        let names = stratum.relations.iter().map(|id| &program[*id].name).join(" ");
        if stratum.is_recursive { format!("{{{names}}}") } else { names }
    };
    let format_strata = |strata: &[Stratum]| strata.iter().map(format_stratum).join(", ");
    layers
        .iter()
        .map(|layer| format!("{:?}: {}", layer.phase, format_strata(&layer.strata)))
        .collect()
}

fn format_errors(text: &str) -> String {
    format_diagnostics(&compile_rules(text).diagnostics)
}

#[test]
fn independent_strata_share_a_layer() {
    let text = "fluent p(x: u8); view c(x: u8); view a(x: u8); view b(x: u8);
        c(x) <- a(x), not b(x); a(x) <- p(x), x > 1; b(x) <- p(x), x > 2;";
    assert_eq!(format_layers(text), ["Step: p", "Step: a, b", "Step: c"]);
}

#[test]
fn mutually_recursive_views_form_one_stratum() {
    let text = "fluent edge(x: u8, y: u8); view even(x: u8); view odd(x: u8);
        even(0); odd(y) <- even(x), edge(x, y); even(y) <- odd(x), edge(x, y);";
    assert_eq!(format_layers(text), ["Step: edge", "Step: {even odd}"]);
}

#[test]
fn depth_restarts_in_each_phase() {
    let text = "fact node(x: u8); fluent on(x: u8); view large(x: u8); view lit(x: u8);
        large(x) <- node(x), x > 9; lit(x) <- large(x), on(x); goal done <- lit(10);";
    let expected = ["Load: node", "Load: large", "Step: on", "Step: lit", "End: done"];
    assert_eq!(format_layers(text), expected);
}

#[test]
fn pre_state_atom_is_not_a_dependency() {
    let text = "fluent on(x: u8); fluent seen(x: u8); add seen(x) <- on(x), not seen(x);";
    assert_eq!(format_layers(text), ["Step: on, seen"]);
}

#[test]
fn cycle_through_negation_omits_auxiliary_relations() {
    let text = "fluent p(x: u8); view a(x: u8); view b(x: u8);
        a(x) <- p(x), not { b(x), p(x) }; b(x) <- a(x);";
    let expected = "these rules form a cycle through negation\nthe cycle is a <- not b <- a";
    assert_eq!(format_errors(text), expected);
}

#[test]
fn cycle_through_an_aggregate_is_an_error() {
    let errors = format_errors("view size(n: u32); size(n) <- n = count { size(_) };");
    assert!(errors.ends_with("the cycle is size <- an aggregate of size"), "{errors}");
}

#[test]
fn cycle_through_a_delete_is_an_error() {
    let errors = format_errors("fluent on(x: u8); del on(x) <- next on(x);");
    assert!(errors.contains("the cycle is on <- a delete that reads on"), "{errors}");
}
