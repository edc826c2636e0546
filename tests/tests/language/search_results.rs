//! Breadth-first search: shortest plans, counterexamples and dead ends, each verified by replay.

use occurs::{Error, Options, Search, Sought, Trace};

use self::jugs::*;

occurs::rules! {
    pub mod jugs;
    fact size(jug: u8 => litres: u8);
    fact target(litres: u8);
    fact fragile(jug: u8, litres: u8);
    fact drain;
    fluent holds(jug: u8 => litres: u8);

    op fill(jug: u8) { if size(jug, litres); set holds(jug, litres); }
    op empty(jug: u8) { if drain, size(jug, _); set holds(jug, 0); }
    op pour(from: u8, to: u8) {
        if holds(from, source_litres), holds(to, destination_litres), size(to, capacity), from != to;
        when poured = min { amount: amount in [source_litres, capacity - destination_litres] } {
            set holds(from, source_litres - poured);
            set holds(to, destination_litres + poured);
        }
    }
    never cracked(jug) <- holds(jug, litres), fragile(jug, litres);
    goal measured <- target(litres), holds(_, litres);
}

fn build_world<const N: usize>(extra_facts: [Fact; N]) -> World {
    World::new([size(1, 3), size(2, 5), holds(1, 0), holds(2, 0)].into_iter().chain(extra_facts))
        .unwrap()
}

fn replay_violations(world: &World, trace: &Trace<Rules>) -> Vec<Violation> {
    let report = world.clone().follow(&trace.plan(world.now())).unwrap();
    report.incidents().iter().map(|incident| incident.violation).collect()
}

#[test]
fn shortest_plan_reaches_the_goal_and_avoids_violations() -> Result<(), Error> {
    for (world, length) in [
        (build_world([drain(), target(4)]), 6),
        (build_world([drain(), target(4), fragile(2, 2)]), 8),
    ] {
        let plan = world.search(Search::new(Sought::Goal))?.plan.unwrap();
        assert_eq!((plan.0.len(), replay_violations(&world, &plan)), (length, vec![]));
    }
    Ok(())
}

#[test]
fn shortest_counterexample_reproduces_its_violation() -> Result<(), Error> {
    let world = build_world([target(0), fragile(1, 1)]);
    let counterexample = world.search(Search::new(Sought::Violation))?.breach.unwrap();
    assert_eq!((counterexample.trace.0.len(), &counterexample.violations), (4, &vec![cracked(1)]));
    assert!(replay_violations(&world, &counterexample.trace).contains(&cracked(1)));
    Ok(())
}

#[test]
fn every_state_is_counted_once() -> Result<(), Error> {
    let result = build_world([drain(), target(7)]).search(Search::new(Sought::Goal))?;
    assert_eq!(
        (result.plan, result.states, result.is_exhaustive, result.can_loop),
        (None, 16, true, true)
    );
    Ok(())
}

#[test]
fn dead_ends_and_unfired_operators_are_reported() -> Result<(), Error> {
    let mut world = build_world([target(7)]);
    let result = world.search(Search::new(Sought::Everything))?;
    assert_eq!((result.dead_end_count, result.unfired), (1, vec!["empty"]));
    world.follow(&result.dead_ends[0].plan(0))?;
    assert_eq!((world.fire()?, world.unmet_goals()?), (None, vec![measured()]));
    Ok(())
}

#[test]
fn depth_and_state_limits_make_a_search_non_exhaustive() -> Result<(), Error> {
    for search in [Search::new(Sought::Goal).max_depth(5), Search::new(Sought::Goal).max_states(6)]
    {
        let result = build_world([drain(), target(4)]).search(search)?;
        assert_eq!((result.plan, result.is_exhaustive), (None, false));
    }
    Ok(())
}

#[test]
fn search_requires_history() -> Result<(), Error> {
    let without_history = World::with_options([], Options::default().history(false))?;
    assert_eq!(without_history.search(Search::new(Sought::Goal)), Err(Error::NoHistory));
    Ok(())
}

occurs::rules! {
    mod counter;
    fluent total(=> value: u8);
    op increase { if total(value), amount in 1..=100; set total(value + amount); }
    op reset(value: u8) { set total(value); }
}

#[test]
fn arithmetic_error_reports_the_step_of_its_path() -> Result<(), Error> {
    let result = counter::World::new([counter::total(0)])?.search(Search::new(Sought::Everything));
    std::assert_matches!(result, Err(Error::Arithmetic { step: 3, .. }));
    Ok(())
}

#[test]
fn operators_with_unbound_parameters_are_reported_as_untried() -> Result<(), Error> {
    let result = counter::World::new([])?.search(Search::new(Sought::Everything))?;
    assert_eq!((result.unfired, result.untried), (vec!["increase", "reset"], vec!["reset"]));
    Ok(())
}
