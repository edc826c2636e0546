//! Forward chaining: the agenda, conflict resolution strategies, and stop reasons.

use occurs::{Error, Kind, Options, Record, Stop, Strategy, probes};
use proptest::prelude::{Just, any, prop, prop_assert, prop_assert_eq, prop_oneof, proptest};
use proptest::strategy::Strategy as _;

use self::chores::*;
use crate::to_strings;

occurs::rules! {
    pub mod chores;
    fact limit(max_value: u32);
    fluent dirty(dish: u32);
    fluent wet(dish: u32);
    fluent seen(dish: u32);
    fluent alarm;
    fluent counter(=> value: u32);
    fluent weight(dish: u32);
    fluent loaded(dish: u32);

    op inspect { if wet(dish); add seen(dish); }
    #[level(kitchen)]
    op wash(dish: u32) { if dirty(dish); require quiet: not alarm; del dirty(dish); add wet(dish); }
    #[priority(1)]
    op silence { if alarm, limit(_); del alarm; }
    op tick { if counter(value), limit(max_value), value < max_value; set counter(value + 1); }
    op load {
        if weight(dish), not loaded(dish);
        require fits: sum { loaded_dish: next loaded(loaded_dish) } <= 10;
        add loaded(dish);
    }
    goal counted <- counter(3);
}

/// Fires up to 100 times, and returns the formatted firings.
fn fire_all(world: &mut World) -> Vec<String> {
    to_strings(std::iter::from_fn(|| world.fire().unwrap()).take(100))
}

#[test]
fn operators_fire_by_priority_then_source_order_then_arguments() -> Result<(), Error> {
    let mut world = World::new([limit(0), dirty(2), dirty(1), wet(9), alarm()])?;
    assert_eq!(
        fire_all(&mut world),
        ["silence", "inspect(9)", "wash(1)", "inspect(1)", "wash(2)", "inspect(2)"]
    );
    assert!(world.occurs(wash(1), 3)?);
    assert_eq!(wash(1).schema().kind, Kind::Action { level: Some("kitchen") });
    Ok(())
}

#[test]
fn enabled_matches_are_typed_and_satisfy_their_requirements() -> Result<(), Error> {
    let mut world = World::new([dirty(1), wet(2), alarm(), weight(11), weight(4)])?;
    let expected = [InspectMatch { dish: 2 }.into(), Firing::Load(LoadMatch { dish: 4 })];
    assert_eq!(Vec::from_iter(world.enabled()?), expected);
    world.edit([], [alarm()])?;
    assert!(world.enabled()?.map(Action::from).any(|action| action == wash(1)));
    world.undo()?;
    assert_eq!(Vec::from_iter(world.enabled()?), expected);
    Ok(())
}

#[test]
fn match_is_skipped_while_it_has_no_effect() -> Result<(), Error> {
    let mut world = World::new([wet(1), seen(1), weight(6), weight(7)])?;
    assert_eq!(fire_all(&mut world), ["load(6)"]);
    world.edit([], [seen(1), loaded(6), weight(6)])?;
    assert_eq!(fire_all(&mut world), ["inspect(1)", "load(7)"]);
    Ok(())
}

#[test]
fn recency_strategy_fires_the_newest_activation_first() -> Result<(), Error> {
    let mut world =
        World::with_options([wet(1), wet(2)], Options::default().strategy(Strategy::Recency))?;
    world.fire()?;
    world.edit([dirty(5)], [])?;
    assert_eq!(fire_all(&mut world), ["wash(5)", "inspect(5)", "inspect(2)"]);
    Ok(())
}

#[test]
fn random_strategy_is_determined_by_its_seed() {
    let fire_with_seed = |seed| {
        let options = Options::default().strategy(Strategy::Random { seed });
        fire_all(&mut World::with_options((0..8).map(wet), options).unwrap())
    };
    assert_eq!((fire_with_seed(1).len(), fire_with_seed(1)), (8, fire_with_seed(1)));
    assert_ne!(fire_with_seed(1), fire_with_seed(2));
}

#[test]
fn run_with_delegates_conflict_resolution_to_the_closure() -> Result<(), Error> {
    let mut world = World::new([wet(1), wet(2), wet(3)])?;
    let outcome =
        world.run_with(10, |_, choices| choices.last().copied().filter(|_| choices.len() > 1))?;
    assert_eq!((outcome.stop, outcome.firings), (Stop::Declined, 2));
    assert_eq!(to_strings(world.query(Seen::any())), ["seen(2)", "seen(3)"]);
    Ok(())
}

#[test]
fn outcome_reports_the_stop_reason() -> Result<(), Error> {
    let world = World::new([counter(0), limit(5)])?;
    let outcomes = [
        world.clone().run(9)?,
        world.clone().run(5)?,
        world.clone().run(4)?,
        world.clone().run_to_goal(9)?,
    ];
    let expected = [
        (Stop::Quiescent, 5, false),
        (Stop::Quiescent, 5, false),
        (Stop::Budget, 4, false),
        (Stop::Goal, 3, true),
    ];
    assert_eq!(
        outcomes.map(|outcome| (outcome.stop, outcome.firings, outcome.report.is_valid())),
        expected
    );
    Ok(())
}

#[test]
fn run_cost_is_linear_in_the_firing_count() -> Result<(), Error> {
    let count_run_probes = |dish_count| {
        let (mut world, initial_probes) = (World::new((0..dish_count).map(dirty))?, probes());
        assert_eq!(world.run(u64::MAX)?.firings, 2 * u64::from(dish_count));
        Ok::<_, Error>(probes() - initial_probes)
    };
    let (small, large) = (count_run_probes(400)?, count_run_probes(4000)?);
    assert!(small >= 400 && large <= 12 * small, "{small} probes for 400 rows, {large} for 4000");
    Ok(())
}

proptest! {
    #[test]
    fn replaying_a_trace_reproduces_the_report_and_the_state(
        rows in prop::collection::vec((0..7_usize, 0..8_u32), 0..16),
        strategy in prop_oneof![Just(Strategy::InOrder), Just(Strategy::Recency), any::<u64>().prop_map(|seed| Strategy::Random { seed })],
        firing_limit in 0..30_u64,
    ) {
        let relations = [limit, dirty, wet, seen, weight, counter, |_| alarm()];
        let initial_facts: Vec<_> = rows.into_iter().map(|(relation, value)| relations[relation](value)).collect();
        let mut world = World::with_options(initial_facts.clone(), Options::default().strategy(strategy))?;
        let (outcome, mut replayed) = (world.run(firing_limit)?, World::new(initial_facts)?);
        let report = replayed.follow(&world.trace()?)?;
        let is_goal_or_key_violation = |violation| matches!(violation, Violation::Counted(_) | Violation::CounterKey(_));
        prop_assert!(report.incidents().iter().all(|incident| is_goal_or_key_violation(incident.violation)));
        prop_assert_eq!((report, replayed.facts()), (outcome.report, world.facts()));
    }
}
