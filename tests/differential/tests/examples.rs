//! Compares the back ends on the rule sets of the examples.

use conversation::initial_memory;
use conversation::rules::Conversant;
use occurs::Record;
use occurs_differential::{BackendSet, Coverage, InputDomain};

/// Defines `$name::build_backends()`, which has the module `$incremental` and the rules in `$file` on each `$backend`.
macro_rules! define_oracles {
    ($name:ident, $incremental:path, $file:literal, $($backend:ident),+) => {
        mod $name {
            // Linting these expansions would take as long as building them. `random_rule_sets` lints some.
            $(
                #[cfg(not(clippy))]
                occurs::rules! { #[backend($backend)] mod $backend; include $file; }
                #[cfg(clippy)]
                use self::incremental as $backend;
            )+
            use $incremental as incremental;

            pub fn build_backends() -> super::BackendSet {
                super::BackendSet::new::<incremental::Rules>($file)
                    $(.with_oracle::<$backend::Rules>(stringify!($backend)))+
            }
        }
    };
}

occurs::rules! { mod manners_rules; include "../../../examples/manners/rules/manners.rules"; }
occurs::rules! { mod river_rules; include "../../../examples/river/rules/river.rules"; }
occurs::rules! { mod shapes_rules; include "shapes.rules"; }
occurs::rules! { mod shop_rules; include "../../../examples/orders/rules/shop.rules"; }

// Stock ascent takes minutes to build the larger rule sets. `cargo xtask conformance` runs them on it.
define_oracles!(a, asprilo_check::a, "../../../examples/asprilo/rules/a/checker.rules", crepe);
#[cfg(feature = "all-domains")]
define_oracles!(b, asprilo_check::b, "../../../examples/asprilo/rules/b/checker.rules", crepe);
#[cfg(feature = "all-domains")]
define_oracles!(c, asprilo_check::c, "../../../examples/asprilo/rules/c/checker.rules", crepe);
define_oracles!(m, asprilo_check::m, "../../../examples/asprilo/rules/m/checker.rules", crepe);
#[cfg(feature = "all-domains")]
define_oracles!(md, asprilo_check::md, "../../../examples/asprilo/rules/md/checker.rules", crepe);
define_oracles!(
    conversant,
    conversation::rules,
    "../../../examples/conversation/rules/conversation.rules",
    crepe
);
define_oracles!(
    manners,
    super::manners_rules,
    "../../../examples/manners/rules/manners.rules",
    crepe,
    reference
);
define_oracles!(
    river,
    super::river_rules,
    "../../../examples/river/rules/river.rules",
    crepe,
    reference
);
define_oracles!(
    shop,
    super::shop_rules,
    "../../../examples/orders/rules/shop.rules",
    crepe,
    reference
);
define_oracles!(shapes, super::shapes_rules, "shapes.rules", crepe);

fn build_domain(values: &[&str]) -> InputDomain {
    InputDomain {
        values: values.iter().map(ToString::to_string).collect(),
        ..InputDomain::default()
    }
}

fn assert_equivalent(mut backends: BackendSet, domain: &InputDomain, changed_relations: &[&str]) {
    let mut coverage = Coverage::default();
    backends.assert_equivalent(domain, 8, 40, &mut coverage);
    for name in changed_relations {
        assert!(
            coverage.insertion_counts.contains_key(*name)
                && coverage.deletion_counts.contains_key(*name),
            "{name}: {coverage:?}"
        );
    }
    assert!(coverage.violation_count > 0 && coverage.undo_count > 0, "{coverage:?}");
}

#[test]
fn back_ends_agree_on_the_warehouse_domains() {
    let domain = build_domain(&["0", "1", "1", "2", "-1"]);
    assert_equivalent(a::build_backends(), &domain, &["init", "stocks"]);
    assert_equivalent(m::build_backends(), &domain, &["init"]);
}

/// Their rules are mostly those of A and M, and take a minute to build. `cargo xtask differential` runs it.
#[cfg(feature = "all-domains")]
#[test]
fn back_ends_agree_on_the_other_warehouse_domains() {
    let domain = build_domain(&["0", "1", "1", "2", "-1"]);
    for backends in [b::build_backends(), c::build_backends(), md::build_backends()] {
        assert_equivalent(backends, &domain, &["init"]);
    }
}

#[test]
fn back_ends_agree_on_the_shapes_with_their_own_plans() {
    let domain =
        build_domain(&["0", "1", "1", "2", "2", "3", "3", "4", "4", "5", "6", "7", "-1", "-126"]);
    let mut coverage = Coverage::default();
    shapes::build_backends().assert_equivalent(&domain, 12, 100, &mut coverage);
    for name in
        ["totals", "in_window", "any_late", "expired", "earliest", "triangle", "path", "odd"]
    {
        assert!(coverage.deletion_counts.contains_key(name), "{name}: {coverage:?}");
    }
}

#[test]
fn back_ends_agree_on_the_shop() {
    let domain = build_domain(&["1", "2", "3", "lamp", "desk", "placed", "paid"]);
    assert_equivalent(shop::build_backends(), &domain, &["stage", "stock", "owed"]);
}

#[test]
fn back_ends_agree_on_manners() {
    let domain = build_domain(&["1", "2", "3", "f", "m"]);
    assert_equivalent(manners::build_backends(), &domain, &["seated", "tried"]);
}

#[test]
fn back_ends_agree_on_the_river_crossing() {
    let domain = build_domain(&["near", "far", "goat", "wolf"]);
    assert_equivalent(river::build_backends(), &domain, &["boat", "on"]);
}

/// Random beliefs would match nothing, so each command sequence begins in the middle of a real conversation.
#[test]
fn back_ends_agree_on_the_conversation() {
    let mut domain = build_domain(&[
        "a",
        "b",
        "1",
        "2",
        "true",
        "goal_true",
        "turn(a)",
        "turn(b)",
        "acknowledge(b)",
    ]);
    let copies = ["a_cd__", "ab_def"].map(|copy| copy.parse().unwrap());
    let mut dialogue =
        conversation::Conversation::new(copies[0], copies[1], Conversant::B).unwrap();
    let format_facts =
        |facts: Vec<conversation::rules::Fact>| facts.iter().map(|fact| fact.spell(0)).collect();
    domain.initial_states.push(format_facts(initial_memory(
        Conversant::A,
        copies[0],
        Conversant::A,
    )));
    dialogue
        .hold(|dialogue, _| {
            domain
                .initial_states
                .extend(dialogue.agents.ids().map(|id| format_facts(dialogue.agents[id].facts())))
        })
        .unwrap();
    let backends = conversant::build_backends();
    assert_equivalent(backends, &domain, &["believe", "act"]);
}
