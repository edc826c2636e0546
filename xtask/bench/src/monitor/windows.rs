//! Deadlines and a sliding window.

use std::collections::VecDeque;

use anyhow::{Result, ensure};
use fastrand::Rng;
use occurs::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{TimedEvent, run_by_hand, run_rules};
use crate::Bench;
use crate::comparison::{Row, Target};
use crate::measurement::Measurement;

occurs::rules! {
    mod requests;
    const TIMEOUT: i64 = 4_000_000;
    op request(id: u64) {}
    op response(id: u64) {}
    never unanswered(id) <- request(id), not eventually[0..=TIMEOUT] response(id);
}

occurs::rules! {
    mod logins;
    const MINUTE: i64 = 60_000;
    op fail(user: u32) {}
    op succeed(user: u32) {}
    never brute_force(user) <- fail(user), count[0..=MINUTE] { fail(user) } > 5;
}

const EVENT_COUNT: i64 = 2_000_000;
const TARGET: Option<Target> = Some(Target::MaxTimeRatio(2.0));

pub fn measure_windows(bench: &Bench) -> Result<()> {
    let (rng, mut violation_counts) = (&mut Rng::with_seed(bench.seed), Vec::new());
    for pending_count in [5_000, 500_000] {
        let events = generate_requests(rng, pending_count);
        let row = Row {
            name: &format!("2M events, {pending_count} deadlines pending"),
            baseline_name: "A queue and a hash set",
            target: TARGET,
        };
        violation_counts.push(bench.compare(
            row,
            || run_rules::<requests::Rules>(&events),
            || check_deadlines(&events),
        )?);
    }
    let mut generate_action =
        || [logins::fail, logins::succeed][rng.usize(..4) / 3](rng.u32(..20_000));
    let events = Vec::from_iter(
        (0..EVENT_COUNT).map(|timestamp| TimedEvent { timestamp, action: generate_action() }),
    );
    let row = Row {
        name: "2M events, five failures in a minute",
        baseline_name: "A queue and a hash map",
        target: TARGET,
    };
    violation_counts.push(bench.compare(
        row,
        || run_rules::<logins::Rules>(&events),
        || count_failures(&events),
    )?);
    ensure!(!violation_counts.contains(&0), "a log has no violation");
    Ok(())
}

/// A response comes `pending_count` requests later, except to one request in a thousand.
fn generate_requests(rng: &mut Rng, pending_count: i64) -> Vec<TimedEvent<requests::Action>> {
    let interval = requests::TIMEOUT / pending_count / 3;
    let generate_event = |index: i64| {
        let answered = index / 2 - pending_count;
        let action = match index % 2 {
            0 => requests::request(index as u64 / 2),
            _ if answered < 0 || rng.u32(..1_000) == 0 => requests::response(u64::MAX),
            _ => requests::response(answered as u64),
        };
        TimedEvent { timestamp: index * (interval + 1), action }
    };
    (0..EVENT_COUNT).map(generate_event).collect()
}

fn check_deadlines(events: &[TimedEvent<requests::Action>]) -> Result<Measurement<usize>> {
    let (mut queue, mut pending) = (VecDeque::<(Timestamp, u64)>::new(), FxHashSet::default());
    run_by_hand(events, |&TimedEvent { timestamp, action }| {
        let mut violation_count = 0;
        while let Some((_, id)) =
            queue.pop_front_if(|(start, _)| timestamp - *start > requests::TIMEOUT)
        {
            violation_count += usize::from(pending.remove(&id));
        }
        match action {
            requests::Action::Request(requests::Request { id }) => {
                pending.insert(id);
                queue.push_back((timestamp, id));
            }
            requests::Action::Response(requests::Response { id }) => _ = pending.remove(&id),
        }
        violation_count
    })
}

fn count_failures(events: &[TimedEvent<logins::Action>]) -> Result<Measurement<usize>> {
    let (mut queue, mut counts) =
        (VecDeque::<(Timestamp, u32)>::new(), FxHashMap::<u32, u32>::default());
    run_by_hand(events, |&TimedEvent { timestamp, action }| {
        while let Some((_, user)) =
            queue.pop_front_if(|(start, _)| timestamp - *start > logins::MINUTE)
        {
            *counts.entry(user).or_default() -= 1;
        }
        let logins::Action::Fail(logins::Fail { user }) = action else { return 0 };
        queue.push_back((timestamp, user));
        let count = counts.entry(user).or_default();
        *count += 1;
        usize::from(*count > 5)
    })
}
