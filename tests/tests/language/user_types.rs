//! `#[derive(Value)]`, `Uuid`, `Text`, and the feature `serde`.

use std::error::Error;

use occurs::{Options, Record, Report, Statement, Symbol, Text};
use serde_json::json;
use uuid::Uuid;

use self::sessions::*;

#[derive(occurs::Value)]
pub struct Cents(i64);

#[derive(occurs::Value)]
pub enum Role {
    Guest,
    Payer { limit: Cents, is_verified: bool },
}

occurs::rules! {
    pub mod sessions;
    fluent session(id: uuid::Uuid => token: Text, role: super::Role);
    fluent seen(name: Symbol, tags: List<Id>, parent: Option<u8>);
    view token_in_use(token: Text);
    token_in_use(token) <- session(_, token, _);
    op login(id: uuid::Uuid, token: Text) { set session(id, token, super::Role::Guest); }
    op logout(id: uuid::Uuid) { if session(id, _, _); del session(id, _, _); }
    never reserved(id) <- session(id, "root", _);
}

const PAYER: Role = Role::Payer { limit: Cents(250), is_verified: true };

#[test]
fn derived_value_prints_reads_and_sorts() -> Result<(), Box<dyn Error>> {
    let fact = session(Uuid::from_u128(1), "a b".parse::<Text>()?, PAYER);
    let text = r#"session("00000000-0000-0000-0000-000000000001","a b",payer(cents(250),true))"#;
    assert_eq!(fact.spell(0), text);
    assert!(matches!(Statement::<Rules>::parse(text), Some(Statement::Fact(read)) if read == fact));
    assert_eq!(format!("{PAYER:?}"), "Payer { limit: Cents(250), is_verified: true }");
    assert!(Role::Guest < PAYER && PAYER < Role::Payer { limit: Cents(251), is_verified: false });
    Ok(())
}

#[test]
fn symbol_converts_from_strings() {
    let name = String::from("ann");
    assert_eq!([Symbol::from(&name), Symbol::from(name)], [Symbol::new("ann"); 2]);
}

#[test]
fn records_and_reports_round_trip_through_json() -> Result<(), Box<dyn Error>> {
    let fact = seen("Ann \"A\"", [occurs::Id::from(1), "1".into()], Some(2));
    let value = json!({"Seen": {"name": "Ann \"A\"", "tags": [1, "1"], "parent": 2}});
    assert_eq!(serde_json::to_value(fact)?, value);
    assert_eq!(serde_json::from_value::<Fact>(value)?, fact);
    let fact = session(Uuid::max(), Text::new("t")?, PAYER);
    assert_eq!(serde_json::from_str::<Fact>(&serde_json::to_string(&fact)?)?, fact);

    let action = json!({"Login": {"token": "root", "id": Uuid::nil().to_string()}});
    let report = World::new([])?.check([[serde_json::from_value::<Action>(action)?]])?;
    assert!(!report.is_valid());
    assert_eq!(
        serde_json::from_str::<Report<Violation>>(&serde_json::to_string(&report)?)?,
        report
    );
    Ok(())
}

#[test]
fn every_float_round_trips_through_json() -> Result<(), Box<dyn Error>> {
    for value in [f64::INFINITY, f64::NEG_INFINITY, f64::NAN, 3.0, 910.637_184_381_755_9] {
        let value = Some(occurs::F64::new(value));
        assert_eq!(serde_json::from_str::<Option<_>>(&serde_json::to_string(&value)?)?, value);
    }
    Ok(())
}

#[test]
fn malformed_json_names_the_cause() {
    for (value, cause) in [
        (json!({"Logoff": {}}), "expected one of `Login`, `Logout`"),
        (json!({"Logout": {}}), "missing field `id`"),
        (json!({"Logout": {"id": "7"}}), "cannot read \"7\""),
    ] {
        let message = serde_json::from_value::<Action>(value).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn ever_new_ids_take_constant_memory() -> Result<(), Box<dyn Error>> {
    let mut world = World::with_options([], Options::default().history(false))?;
    let mut run_sessions = |numbers: std::ops::Range<u128>| {
        for number in numbers {
            let token = Text::new(&format!("{number:064}")).unwrap();
            world.step([login(Uuid::from_u128(number), token)]).unwrap();
            world.step([logout(Uuid::from_u128(number.saturating_sub(50)))]).unwrap();
        }
    };
    run_sessions(0..2_000);
    assert_eq!(allocation_counter::measure(|| run_sessions(2_000..12_000)).bytes_current, 0);
    Ok(())
}

#[test]
fn query_for_an_unknown_name_keeps_nothing() -> Result<(), Box<dyn Error>> {
    let mut world = World::new([seen("ann", [], None)])?;
    let early_pattern = Seen::any().name("not interned yet");
    assert_eq!(world.query(early_pattern).len(), 0);
    assert_eq!(Symbol::find("not interned yet"), None);
    world.edit([seen("not interned yet", [], None)], [])?;
    assert_eq!(world.query(early_pattern).len(), 1);
    Ok(())
}
