//! The reader of fact files: formats, expansion limits, warnings and errors.

use occurs::{Input, Reader, Record, Source, Statement};

use self::parcels::*;
use crate::to_strings;

occurs::rules! {
    pub mod parcels;
    enum Wrap { Bare, Boxed(Wrap, u8) }
    fluent at(parcel: Id, x: i32, y: i32)
        as "init(parcel(Parcel),value(position,(X,Y)))" | "init(parcel(Parcel),value(position,xy(Y,X)))";
    fact label(text: Symbol, codes: List<(u8, bool)>, wrap: Wrap);
    #[leftover]
    fact mentioned(parcel: Id) as "init(parcel(Parcel),_)";
    op lift(parcel: Id) {}
}

fn read_with(reader: Reader, text: &str) -> Result<Input<Rules>, String> {
    reader.read(&[Source::new("in.lp", text)]).map_err(|error| error.to_string())
}

fn read(text: &str) -> Result<Input<Rules>, String> {
    read_with(Reader::default(), text)
}

/// The facts, and then the actions.
fn list_statements(text: &str) -> Vec<String> {
    let input = read(text).unwrap();
    let actions = input
        .plan
        .steps()
        .flat_map(|(step, events)| events.iter().map(move |event| format!("{step}: {event}")));
    to_strings(&input.facts).into_iter().chain(actions).collect()
}

const AT: &str = "init(parcel(1),value(position,(2,3)))";

#[test]
fn equivalent_file_formats_give_the_same_statements() {
    let forms = [
        format!("{AT}.\noccurs(lift(1),4).\n"),
        format!("\u{feff}occurs(lift(1),4).\r\n{AT}.\r\n"),
        "% a note\n init ( parcel( 1 ) , value(position, xy(3, 2))) . %* occurs(lift(9),9). *% occurs(lift(1), % here\n 4).".to_owned(),
        format!("#program base. #show occurs/2. {AT}. #program plan(t). occurs(lift(first),2*2). #const first=1."),
        format!("{AT} occurs(lift(1),4)"),
        format!("clingo version 5.8.0\nReading from x.lp\nSolving...\nAnswer: 1\noccurs(lift(7),1)\nAnswer: 2\n{AT} occurs(lift(1),4)\nSATISFIABLE\n\nModels       : 2\n"),
        format!(r#"{{"Solver":"clingo","Call":[{{"Witnesses":[{{"Value":[]}},{{"Value":["{AT}","occurs(lift(1),4)"]}}]}}]}}"#),
        format!("{AT}. near(A,B) :- init(A,_), init(B,_). :- near(A,A). occurs(lift(1),4)."),
    ];
    for text in forms {
        assert_eq!(list_statements(&text), ["at(1, 2, 3)", "4: lift(1)"], "{text}");
    }
}

#[test]
fn intervals_and_pools_are_expanded_up_to_a_limit() {
    assert_eq!(
        list_statements("occurs(lift(a;b),1..2)."),
        ["1: lift(a)", "1: lift(b)", "2: lift(a)", "2: lift(b)"]
    );
    assert!(
        read("occurs(lift(1..100000),1..100000).")
            .unwrap_err()
            .contains("the limit is 4000000 facts")
    );
}

#[test]
fn long_pools_and_many_intervals_are_fully_expanded() {
    let ids: Vec<_> = (0..30_000).map(|id| id.to_string()).collect();
    assert_eq!(read(&format!("occurs(lift(({})),1).", ids.join(";"))).unwrap().plan.len(), 30_000);
    let rows = (1..=30).map(|step| format!("occurs(lift(1..1000),{step}). "));
    let plan = read(&String::from_iter(rows)).unwrap().plan;
    assert_eq!(Vec::from_iter(plan.steps().map(|(_, events)| events.len())), [1000; 30]);
}

#[test]
fn expansion_past_a_limit_is_rejected() {
    let doublings = (0..60).map(|level| format!("#const c{}=(c{level},c{level}). ", level + 1));
    let long = "a".repeat(100_000);
    let texts = [
        ("occurs(lift(1..1000),1). ".repeat(5_000), "4000000 facts"),
        (format!("label({long},[(1..3000000,true)],bare)."), "400000000 bytes"),
        (format!("{}occurs(lift(c60),1).", String::from_iter(doublings)), "1000000 bytes"),
        (format!("#const a={long}. {}", "label(a,[1..0],bare). ".repeat(5_000)), "400000000 bytes"),
        (format!("init({long}({}1),1).", "1;".repeat(50_000)), "repeat function names"),
    ];
    for (text, expected) in texts {
        let message = read(&text).unwrap_err();
        assert!(message.contains(expected) && message.contains("in.lp:1"), "{message}");
    }
}

#[test]
fn a_constant_may_be_redefined_with_an_equal_value_and_shadows_a_keyword() {
    assert_eq!(
        list_statements("#const a=1. #const n=a. #const n=1. occurs(lift(n),1)."),
        ["1: lift(1)"]
    );
    assert_eq!(list_statements(&format!("#const position=mass. {AT}.")), ["mentioned(1)"]);
}

#[test]
fn printed_facts_round_trip() {
    let wrap = Wrap::Boxed(Wrap::Boxed(Wrap::Bare.into(), 1).into(), 2);
    for text in ["plain", "Two \"words\"\\\n", "", "7", "größe"] {
        let fact = label(text, [(1, true), (2, false)], wrap);
        assert_eq!(read(&format!("{}.", fact.spell(0))).unwrap().facts, [fact]);
    }
    assert_eq!(
        Statement::<Rules>::parse(&lift("p").spell(3)),
        Some(Statement::Event(3, lift("p").into()))
    );
}

#[test]
fn unknown_facts_are_skipped_with_one_warning_per_kind() {
    let input = read("init(parcel(1),value(mass,3)).\ninit(parcel(2),value(mass,4)).\ninit(parcel(3),value(positon,0)).").unwrap();
    assert_eq!(input.facts, [1, 2, 3].map(mentioned));
    assert_eq!(
        to_strings(input.warnings),
        [
            "in.lp:1: skipped 2 facts of the unknown kind `init(_,value(mass,_))`",
            "in.lp:3: skipped 1 fact of the unknown kind `init(_,value(positon,_))`; did you mean `position`?",
        ]
    );
}

#[test]
fn an_invalid_plan_is_rejected_with_its_line_number() {
    let cases = [
        ("occurs(drop(1),1).", "matches no operator"),
        ("occurs(lift(1),-1).", "expected a step"),
        ("occurs(lift(1),soon).", "expected a step"),
        ("occurs_horizon(soon).", "expected a step"),
        ("occurs_horizon(-1).", "expected a step"),
        ("occurs_horizon(9223372036854775807).", "expected a step"),
        ("occurs(lift(1),1", "cut off"),
        ("occurs(lift(P),1).", "found the variable `P`"),
        ("occurs(lift(1),T) :- time(T).", "could derive `occurs`"),
        ("init(parcel(1),value(position,(1,2,3))).", "matches no format template"),
        ("init(parcel(1),value(position,(1,9999999999))).", "matches no format template"),
        ("occurs1(lift(1),1).", "--plan-predicate occurs1"),
        ("moves(lift(1), %* a note *% 1..2).", "--plan-predicate moves"),
        ("UNSATISFIABLE", "no answer"),
        ("lift(1,4).", "its action is written `occurs(lift(Parcel),T)`"),
        ("label(7,[],bare).", "with Text: Symbol, Codes: List<(u8, bool)>, Wrap: Wrap"),
        ("#const n=f(1). #const n=1.", "two values"),
        ("#const n=m+1. #const n=m+2. #const m=1.", "two values"),
    ];
    for (text, expected) in cases {
        let message = read(&format!("{AT}.\n{text}")).unwrap_err();
        assert!(message.contains(expected) && message.contains("in.lp:2"), "{message}");
    }
}

#[test]
fn the_horizon_fact_extends_the_plan() {
    let cases = [
        ("occurs_horizon(5).", 5),
        ("occurs(lift(1),2). occurs_horizon(7). occurs_horizon(4).", 7),
        ("occurs(lift(1),9). occurs_horizon(4).", 9),
        ("#const n=3. occurs_horizon(n+1).", 4),
    ];
    for (text, expected) in cases {
        let input = read(&format!("{AT}. {text}")).unwrap();
        let report = input.world(Default::default()).unwrap().follow(&input.plan).unwrap();
        assert_eq!((input.plan.horizon(), report.horizon()), (Some(expected), expected), "{text}");
        assert_eq!(input.warnings, []);
    }
}

#[test]
fn the_plan_predicate_can_be_overridden() {
    let text = "occurs(lift(1),1). moves(lift(2),1). moves(lift(3),2).";
    assert_eq!(read(text).unwrap().renamed[0].count, 2);
    assert_eq!(read_with(Reader::default().plan_predicate("moves"), text).unwrap().plan.len(), 2);
    assert!(read_with(Reader::default().ignore_plan(), text).unwrap().plan.is_empty());
}

#[test]
fn a_statement_is_located_in_an_included_file() {
    let directory = tempfile::tempdir().unwrap();
    let [outer, inner] = ["outer.lp", "inner.lp"].map(|name| directory.path().join(name));
    std::fs::write(&outer, "#include \"inner.lp\".").unwrap();
    std::fs::write(&inner, format!("{AT}.\noccurs(lift(1),4).")).unwrap();
    let targets = [4, 5, 4].map(|step| Statement::<Rules>::Event(step, lift(1).into()));
    let locations = Reader::default().locate(&[Source::open(outer).unwrap()], &targets).unwrap();
    assert!(
        matches!(&locations[..], [Some(location), None, Some(duplicate)] if location == duplicate && location.line == 2 && location.file.ends_with("inner.lp"))
    );
}

#[test]
fn a_deep_term_is_rejected_without_a_stack_overflow() {
    let deep = format!("label(a,[],{}bare{}).", "boxed(".repeat(200_000), ",1)".repeat(200_000));
    assert!(read(&deep).unwrap_err().contains("128"));
}

occurs::rules! {
    mod crates;
    fact mass(kilos: u32) as "init(weighs,amount((kg,Kilos)))";
}

#[test]
fn a_malformed_fact_is_rejected_if_its_template_has_a_keyword_in_a_tuple() {
    let source = Source::new("in.lp", "init(weighs,amount((kg,1))). init(weighs,3).");
    assert!(
        Input::<crates::Rules>::read(&[source])
            .unwrap_err()
            .message
            .contains("matches no format template")
    );
}
