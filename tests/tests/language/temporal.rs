//! Timestamps and temporal conditions. The differential tests compare random formulas with their definitions.

use std::assert_matches;

use occurs::{Deadline, Error, Event, Options, Plan, Search, Sought};

use self::server::*;
use crate::count_probes;

occurs::rules! {
    pub mod server;
    const TIMEOUT: u32 = 30_000;
    fluent down(host: u8);
    fluent retries(host: u8 => count: u8);
    view unstable(host: u8);
    op request(id: u64) {}
    op response(id: u64) {}
    op fail(user: u32) {}
    op grant(user: u32) {}
    op revoke(user: u32) {}
    #[allow(old_timestamp)]
    op retry(host: u8) { if down(host), not once[..2] retry(host); increase retries(host, 1); }
    op serve(host: u8) { if retries(host, _); increase retries(host, 1); }

    unstable(host) <- once[0..=10] down(host);
    never unanswered(id) <- request(id), not eventually[0..=TIMEOUT] response(id);
    never brute_force(user) <- fail(user), count[0..=TIMEOUT] { fail(user) } > 1_000_000;
    never twice(user) <- revoke(user), not { not revoke(user) since grant(user) }, user = 7;
    never outage(host) <- down(host), host = 9, not eventually[0..=5] { not down(host) };
}

#[test]
fn timestamp_is_the_step_number_until_one_is_given() -> Result<(), Error> {
    let mut world = World::new([])?;
    world.idle_until(5)?;
    assert_eq!(world.timestamp(), 5);
    world.advance_time(6)?;
    world.idle_until(1 << 60)?;
    assert_eq!(world.timestamp(), 6);
    world.rewind(4)?;
    assert_eq!(world.timestamp(), 4);
    Ok(())
}

#[test]
fn invalid_timestamp_leaves_the_world_unchanged() -> Result<(), Error> {
    let mut world = World::with_options([], Options::default().timestamp(-10))?;
    world.step_at_time(-3, [request(1)])?;
    assert_eq!(
        world.step([response(1).into(), Event::Timestamp(-4)]),
        Err(Error::DecreasingTimestamp { timestamp: -4, previous: -3 })
    );
    assert_eq!(
        world.step_at_time(0, [Event::Timestamp(1)]),
        Err(Error::ConflictingTimestamps([0, 1]))
    );
    assert_eq!(
        world.deadlines(),
        [Deadline { due: 29_997, step: 1, timestamp: -3, violation: unanswered(1) }]
    );
    assert_eq!(world.advance_time(29_997)?, []);
    assert_eq!(world.step_if_valid([Event::Timestamp(i64::MAX)])?, [unanswered(1)]);
    assert_eq!(world.step_at_time(i64::MAX, [response(1)])?, [unanswered(1)]);
    assert_eq!((world.advance_time(i64::MAX)?, world.deadlines()), (vec![], vec![]));
    Ok(())
}

#[test]
fn plan_skips_to_its_deadline_and_its_trace_has_the_timestamps() -> Result<(), Error> {
    let (mut world, mut plan) = (World::new([])?, Plan::new());
    plan.push(1, request(1));
    plan.push(1 << 40, Event::Timestamp(1 << 50));
    let report = world.follow(&plan)?;
    assert_eq!(report.to_string(), "step 30002: unanswered(1)\n");
    assert!(world.explain(unanswered(1), 30_002)?.to_string().contains("by timestamp 30001"));
    assert_eq!(world.trace()?.steps().collect::<Vec<_>>(), plan.steps().collect::<Vec<_>>());
    Ok(())
}

#[test]
fn initial_state_is_a_time_point() -> Result<(), Error> {
    let mut world = World::new([down(9)])?;
    assert_eq!(world.step_at_time(6, [Event::Delete(down(9))])?, [outage(9)]);
    world.advance_time(10)?;
    assert!(world.contains(unstable(9)));
    world.advance_time(11)?;
    let why = world.why_absent(unstable(9))?.map(|why| why.to_string()).unwrap_or_default();
    assert!(why.contains("nothing matches once[0..=10] down(9)"), "{why}");
    Ok(())
}

#[test]
fn operator_reads_a_temporal_condition_in_the_old_state() -> Result<(), Error> {
    let mut world = World::new([down(1)])?;
    world.run(7)?;
    let names = world
        .trace()?
        .steps()
        .map(|(_, events)| events[0].to_string()[..5].to_owned())
        .collect::<Vec<_>>();
    assert_eq!(names, ["retry", "serve", "serve", "retry", "serve", "serve", "retry"]);
    Ok(())
}

#[test]
fn search_names_the_condition_that_it_rejects() -> Result<(), Error> {
    assert_matches!(
        World::new([])?.search(Search::new(Sought::Goal)),
        Err(Error::TemporalSearch { condition: "once[..2] retry(host)" })
    );
    Ok(())
}

/// Each timestamp has a request, a response to a recent one, and a failure of the same user.
fn run_events(
    world: &mut World,
    timestamps: std::ops::Range<i64>,
    interval: i64,
) -> Result<(), Error> {
    for index in timestamps {
        let (id, user) = (index as u64, index as u32 + 10);
        let actions = [request(id), response(id ^ 1), fail(0), grant(user), revoke(user - 1)];
        world.step_at_time(index * interval, actions)?;
    }
    Ok(())
}

#[test]
fn event_cost_is_independent_of_the_rows_in_a_window() -> Result<(), Error> {
    let measure_cost = |interval| {
        let (mut world, window_length) =
            (World::with_options([], Options::default().history(false))?, 30_000 / interval);
        run_events(&mut world, 0..2 * window_length, interval)?;
        count_probes(|| {
            run_events(&mut world, 2 * window_length..2 * window_length + 1_000, interval)
        })
    };
    let [small, large] = [measure_cost(300)?, measure_cost(3)?];
    assert!(large < small * 3 / 2, "{small} probes with 100 rows, and {large} with 10,000");
    Ok(())
}

#[test]
fn memory_follows_the_live_rows() -> Result<(), Error> {
    let mut world = World::with_options([], Options::default().history(false))?;
    // These events fill the list of endings up to `MAX_ENDINGS`.
    run_events(&mut world, 0..70_000, 300)?;
    assert_eq!(
        allocation_counter::measure(|| run_events(&mut world, 70_000..80_000, 300).unwrap())
            .bytes_current,
        0
    );
    Ok(())
}

#[test]
fn temporal_keywords_are_still_names() -> Result<(), Error> {
    occurs::rules! {
        mod names;
        fluent once(since: u8);
        fluent eventually;
        view since(once: u8);
        since(once) <- once(once), once in [1, 2], eventually or not eventually;
    }
    assert_eq!(names::World::new([names::once(1)])?.views(), [names::since(1)]);
    Ok(())
}

#[test]
fn snapshot_without_the_past_of_a_condition_is_rejected() -> Result<(), Box<dyn std::error::Error>>
{
    occurs::rules! { mod before; op grant(user: u8) {} }
    occurs::rules! { mod after; op grant(user: u8) {} view known(user: u8); known(user) <- once grant(user); }
    let [mut old, mut new] = [Vec::new(), Vec::new()];
    before::World::new([])?.save(&mut old)?;
    assert!(
        after::World::load(&old[..])
            .unwrap_err()
            .to_string()
            .contains("only the rules have `once grant(user)`")
    );
    after::World::new([])?.save(&mut new)?;
    assert_eq!(before::World::load(&new[..])?.now(), 0);
    Ok(())
}

#[test]
fn snapshot_loads_after_variables_are_renamed() -> Result<(), Box<dyn std::error::Error>> {
    occurs::rules! {
        mod before;
        op fail(user: u8, code: u8) {}
        never flood(u) <- fail(u, _), count[0..=9] { fail(u, c), c > 0 } > 1, not eventually[0..=1] fail(u, 0);
    }
    occurs::rules! {
        mod renamed;
        op fail(user: u8, code: u8) {}
        never flood(user) <- fail(user, _), count[..10] { fail(user, code), code > 0 } > 1, not eventually[..2] fail(user, 0);
    }
    occurs::rules! {
        mod swapped;
        op fail(user: u8, code: u8) {}
        never flood(u) <- fail(u, _), count[0..=9] { fail(c, u), c > 0 } > 1;
    }
    let (mut world, mut file) = (before::World::new([])?, Vec::new());
    world.step([before::fail(1, 1), before::fail(1, 2)])?;
    world.save(&mut file)?;
    assert_eq!(renamed::World::load(&file[..])?.advance_time(3)?, [renamed::flood(1)]);
    assert_matches!(
        swapped::World::load(&file[..]),
        Err(occurs::SnapshotError::OtherDeclarations { .. })
    );
    Ok(())
}

#[test]
fn explanation_names_the_events_of_a_window_in_order() -> Result<(), Error> {
    occurs::rules! {
        mod alarms;
        op fail(code: u8) {}
        never repeated(code) <- fail(code), once[15..=15] fail(code), count[0..=99] { fail(_) } > 15;
    }
    let mut world = alarms::World::with_options([], Options::default().history(false))?;
    for timestamp in 100..116 {
        world.step_at_time(timestamp, [alarms::fail(timestamp as u8 % 15)])?;
    }
    let why = world.explain(alarms::repeated(10), 16)?.to_string();
    assert!(why.contains("fail(10) at timestamp 100"), "{why}");
    let timestamps = why
        .lines()
        .filter_map(|line| line.split_once(") at step ")?.1.rsplit(' ').next()?.parse().ok());
    assert_eq!(Vec::<i64>::from_iter(timestamps), Vec::from_iter(100..112), "{why}");
    Ok(())
}

occurs::rules! {
    mod host;
    fluent admin(user: u8);
    fluent chore(id: u8);
    fluent done;
    view privileged(user: u8);
    view too_soon;
    op sudo(user: u8) {}
    op call(user: u8, function: Symbol) {}
    op read(user: u8) {}
    op retry { require patient: not too_soon; add done; }
    op tidy(id: u8) { if chore(id); del chore(id); }

    privileged(user) <- admin(user);
    privileged(user) <- sudo(user);
    too_soon <- retry, once[0..=2] sudo(_);
    never unprivileged(user) <- read(user), not once privileged(user);
    never after_file(user) <- read(user), once call(user, "fs::open");
    never after_socket(user) <- read(user), once call(user, "net::open");
    never unread(user) <- admin(user), not eventually[0..=50] read(user);
    never in steps unread_later(user) <- admin(user), not eventually[0..=50] read(user);
}

#[test]
fn similar_conditions_keep_their_own_rows_in_a_snapshot() -> Result<(), Box<dyn std::error::Error>>
{
    let (mut world, mut file) = (
        host::World::with_options(
            [host::admin(1), host::admin(2)],
            Options::default().history(false),
        )?,
        Vec::new(),
    );
    world.step([
        host::call(1, "fs::open").into(),
        Event::Delete(host::admin(1)),
        Event::Delete(host::admin(2)),
    ])?;
    world.idle()?;
    world.save(&mut file)?;
    let mut loaded = host::World::load(&file[..])?;
    assert_eq!(loaded.step([host::read(1)])?, [host::after_file(1)]);
    assert_eq!(loaded.advance_time(99)?, [host::unread(2)]);
    Ok(())
}

#[test]
fn run_retries_a_match_in_the_step_in_which_a_row_expires() -> Result<(), Error> {
    let mut world = host::World::new([host::chore(0), host::chore(1)])?;
    world.step([host::sudo(1)])?;
    world.run(100)?;
    assert_eq!(world.held_since(host::done(), world.now())?, Some(4));
    Ok(())
}

#[test]
fn answered_requests_take_no_memory_before_their_deadlines() -> Result<(), Error> {
    let mut world = World::with_options([], Options::default().history(false).timestamp(0))?;
    let mut answer_requests = |ids: std::ops::Range<u64>| {
        ids.flat_map(|id| [request(id), response(id)])
            .for_each(|action| _ = world.step([action]).unwrap());
    };
    answer_requests(0..3_000);
    assert_eq!(allocation_counter::measure(|| answer_requests(3_000..12_000)).bytes_current, 0);
    Ok(())
}
