//! The transitions that a search takes, and its limits.

use occurs::{Error, Search, SearchLimit, Sought};

occurs::rules! {
    mod ranked;
    fluent state(=> value: u8);
    fact is_armed;
    #[allow(shadowed_operator)]
    op succeed { if state(0); set state(1); }
    #[priority(1)]
    op crash { if state(0), is_armed; set state(2); }
    #[priority(2)]
    op keep { if state(0); set state(0); }
    never reached_one <- state(1);
}

#[test]
fn only_firings_of_the_highest_priority_with_an_effect_are_taken() -> Result<(), Error> {
    use ranked::*;
    let search = Search::new(Sought::Everything);
    assert_eq!(World::new([state(0), is_armed()])?.search(search)?.breach, None);
    assert_eq!(World::new([state(0)])?.search(search)?.breach.unwrap().violations, [reached_one()]);
    Ok(())
}

#[test]
fn violation_in_a_start_state_after_step_zero_is_reported() -> Result<(), Error> {
    use ranked::*;
    let mut world = World::new([state(0)])?;
    world.step([succeed()])?;
    let counterexample = world.search(Search::new(Sought::Violation))?.breach.unwrap();
    assert_eq!(
        (counterexample.trace.steps().count(), counterexample.violations),
        (0, vec![reached_one()])
    );
    Ok(())
}

occurs::rules! {
    mod tank;
    fluent level(=> litres: u32);
    fluent open;
    fluent closed;
    view rose;
    op open_valve { if not open, not closed; add open; }
    op close_valve { if open, level(3); del open; add closed; }
    set level(litres + 1) <- open, level(litres), litres < 100;
    rose <- prev level(before), level(after), before < after;
    never overflow <- level(litres), litres > 5;
    goal just_closed <- closed, rose;
}

#[test]
fn idle_steps_are_part_of_a_trace() -> Result<(), Error> {
    use tank::*;
    let world = World::new([level(0)])?;
    let result = world.search(Search::new(Sought::Everything))?;
    let report = world.clone().follow(&result.breach.unwrap().trace.plan(0))?;
    assert_eq!(report.to_string(), "step 7: overflow\nstep 7: just_closed\n");
    let plan = result.plan.unwrap();
    let is_firing = Vec::from_iter(plan.steps().map(|(_, firing)| firing.is_some()));
    assert_eq!(is_firing, [true, false, false, false, true]);
    assert!(world.clone().follow(&plan.plan(0))?.is_valid());
    Ok(())
}

occurs::rules! {
    mod lamp;
    fluent lit;
    view switched_on;
    op switch_off { if lit; del lit; }
    op switch_on { if not lit; add lit; }
    switched_on <- lit, not prev lit;
    goal blinked <- switched_on;
}

#[test]
fn goal_that_reads_the_pre_state_is_found_in_a_visited_state() -> Result<(), Error> {
    let result = lamp::World::new([lamp::lit()])?.search(Search::new(Sought::Goal))?;
    assert_eq!(result.plan.map(|plan| plan.0.len()), Some(2));
    Ok(())
}

occurs::rules! {
    mod journal;
    fluent clock(=> n: u32);
    fluent logged(n: u32);
    op tick { if clock(n); set clock(n + 1); add logged(n); never late <- n == 3; }
}

#[test]
fn never_in_an_operator_reports_a_firing_and_does_not_disable_it() -> Result<(), Error> {
    let outcome = journal::World::new([journal::clock(0)])?.run(5)?;
    assert_eq!((outcome.firings, outcome.report.incidents().len()), (5, 1));
    Ok(())
}

#[test]
fn search_result_names_the_limit_that_was_reached() -> Result<(), Error> {
    let (world, search) =
        (journal::World::new([journal::clock(4)])?, Search::new(Sought::Everything));
    let limits = [
        (search.max_states(10), SearchLimit::States),
        (search.max_depth(10), SearchLimit::Depth),
        (search.max_memory(100_000), SearchLimit::Memory),
    ];
    for (search, expected) in limits {
        let result = world.search(search)?;
        assert_eq!((result.limit, result.is_exhaustive), (Some(expected), false));
    }
    Ok(())
}
