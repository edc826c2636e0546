//! Two encodings give the same `err` atoms as in clingo.

use std::collections::BTreeSet;
use std::process::Command;

use fastrand::Rng;
use occurs::{Input, Options, RuleSet, Source};

occurs::rules! {
    mod lifts;
    include "lifts.rules";
}

occurs::rules! {
    mod blocks;
    include "blocks.rules";
}

occurs::rules! {
    #[backend(crepe)]
    mod crepe_blocks;
    include "blocks.rules";
}

fn collect_atoms<R: RuleSet>(facts: &str) -> Vec<String> {
    let input = Input::<R>::read(&[Source::new("facts.lp", facts)]).unwrap();
    let report = input.world(Options::default()).unwrap().follow(&input.plan).unwrap();
    let mut atoms: Vec<_> = report.atoms().collect();
    atoms.sort();
    atoms
}

#[test]
fn violations_print_as_the_err_heads_of_their_laws() {
    let facts = "init(lift(1),floor(0)). init(person(ann),waits(0)). init(person(ann),weight(160)).
        occurs(person(ann),board(1),1). occurs(lift(1),go(2),2).";
    let expected = [
        "err(go,fast,(2,1))",
        "err(static,abandoned,1)",
        "err(static,abandoned,2)",
        "err(static,heavy,(1,10,1))",
        "err(static,heavy,(1,10,2))",
        "err(static,rush,(1,1))",
    ];
    assert_eq!(collect_atoms::<lifts::Rules>(facts), expected);
}

#[test]
fn frame_rules_determine_which_fluents_persist() {
    let facts = "block(a;b). init(on(a,b)). init(on(b,1)). init(wet(a)). init(ringing). occurs(put(a,1),2).";
    let expected =
        ["err(goal,wet,(b,2))", "err(put,smeared,(a,2))", "err(static,shared,(1,(a,b),2))"];
    assert_eq!(collect_atoms::<blocks::Rules>(facts), expected);
    assert_eq!(collect_atoms::<crepe_blocks::Rules>(facts), expected);
}

/// Returns the `err` atoms of clingo's answer set, or `None` if the program is unsatisfiable.
fn solve_with_clingo(encoding: &str, facts: &str) -> Option<Vec<String>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, facts).unwrap();
    let encoding = format!("{}/tests/imports/{encoding}", env!("CARGO_MANIFEST_DIR"));

    let output = Command::new("python3")
        .args(["-m", "clingo", "-V0", &encoding])
        .arg(file.path())
        .output()
        .unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.contains("SATISFIABLE"), "{}", String::from_utf8_lossy(&output.stderr));
    let mut atoms: Vec<_> =
        text.split_whitespace().filter(|atom| atom.starts_with("err(")).map(String::from).collect();
    atoms.sort();
    (!text.contains("UNSATISFIABLE")).then_some(atoms)
}

/// Repeats each pattern up to its maximum count, with a random choice for each `{a|b}` and a random
/// step for `T`.
fn generate_facts(rng: &mut Rng, patterns: &[(&str, usize)]) -> String {
    let mut facts = String::new();
    for pattern in patterns
        .iter()
        .flat_map(|(pattern, max_count)| vec![pattern; rng.usize(..=*max_count)])
        .collect::<Vec<_>>()
    {
        for part in pattern.split(['{', '}']) {
            let choice = rng.choice(part.split('|').collect::<Vec<_>>()).unwrap();
            facts += &choice.replace('T', &rng.u8(1..=8).to_string());
        }
    }
    facts
}

fn assert_agrees_with_clingo(
    encoding: &str,
    check_count: usize,
    patterns: &[(&str, usize)],
    backends: &[fn(&str) -> Vec<String>],
) {
    let mut violated_checks = BTreeSet::new();
    for seed in 0..60 {
        let facts = generate_facts(&mut Rng::with_seed(seed), patterns);
        let expected = solve_with_clingo(encoding, &facts);
        for actual in backends.iter().map(|backend| backend(&facts)) {
            violated_checks
                .extend(actual.iter().map(|atom| atom.split(',').take(2).collect::<String>()));
            let is_unsatisfiable = actual.iter().any(|atom| atom.starts_with("err(constraint,"));
            assert_eq!((!is_unsatisfiable).then_some(actual), expected, "{facts}");
        }
    }
    assert_eq!(violated_checks.len(), check_count, "{violated_checks:?}");
}

#[test]
#[ignore = "needs clingo: pip install clingo"]
fn the_lifts_agree_with_clingo_on_random_plans() {
    let patterns = [
        ("init(lift({1|2|west}),floor({0|1|3})).", 3),
        (
            "init(person({ann|bo|7}),{waits(0)|waits(2)|rides(1)|wants(2)|weight(80)|weight(130)}).",
            12,
        ),
        ("occurs(lift({1|2|west}),go({1|-1|1|-1|0|2}),T).", 10),
        ("occurs(person({ann|bo|7}),{leave|board(1)|board(west)},T).", 8),
    ];
    assert_agrees_with_clingo("lifts.lp", 18, &patterns, &[collect_atoms::<lifts::Rules>]);
}

#[test]
#[ignore = "needs clingo: pip install clingo"]
fn the_blocks_agree_with_clingo_on_random_plans() {
    let patterns = [
        ("block({a|b|c}).", 8),
        ("init(on({a|b|c},{a|b|1|2})).", 4),
        ("init({wet(a)|ringing}).", 1),
        ("occurs(put({a|b|c},{a|c|1|1|2|3}),T).", 10),
        ("occurs(paint({a|b|c}),T).", 3),
    ];
    assert_agrees_with_clingo(
        "blocks.lp",
        10,
        &patterns,
        &[collect_atoms::<blocks::Rules>, collect_atoms::<crepe_blocks::Rules>],
    );
}
