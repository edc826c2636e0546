//! The access property: a user reads a file only while logged in, and while the file is open.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use rustc_hash::FxHashSet;

use self::rules::*;
use super::{TimedEvent, run_by_hand, run_rules};
use crate::comparison::{Row, Target};
use crate::measurement::Measurement;
use crate::{Bench, python};

occurs::rules! {
    mod rules;
    op login(user: u32) {}
    op logout(user: u32) {}
    op open(file: u32) {}
    op close(file: u32) {}
    op read(user: u32, file: u32) {}

    never denied(user, file) <-
        read(user, file), not { not logout(user) since login(user), not close(file) since open(file) };
}

const EVENT_COUNT: usize = 1_100_000;
const ID_COUNT: u32 = 100_000;
/// Reelay takes minutes for the whole log.
const REELAY_EVENT_COUNT: usize = 110_000;

pub fn measure_access(bench: &Bench) -> Result<()> {
    let events = generate_events(&mut Rng::with_seed(bench.seed));
    let row = Row {
        name: "The access property, 1.1M events",
        baseline_name: "Two hash sets",
        target: Some(Target::MaxTimeRatio(1.5)),
    };
    let violation_count =
        bench.compare(row, || run_rules::<Rules>(&events), || run_hash_sets(&events))?;
    ensure!(violation_count > 0, "the log has no violation");
    let row = Row {
        name: "Its first 110k events",
        baseline_name: "Reelay",
        target: Some(Target::MinSpeedup(100)),
    };
    if !python::has_module("reelay") {
        row.print_skipped("the Python package `reelay` is not installed");
        return Ok(());
    }
    let events = &events[..REELAY_EVENT_COUNT];
    bench.compare(row, || run_rules::<Rules>(events), || run_reelay(bench, events)).map(drop)
}

/// Most reads are by a user and of a file that recent events have named.
fn generate_events(rng: &mut Rng) -> Vec<TimedEvent<Action>> {
    let mut recent = [[0; 64]; 2];
    let mut generate_action = || {
        let (id, index) = (rng.u32(..ID_COUNT), rng.usize(..recent[0].len()));
        match rng.u8(..10) {
            0 | 1 => {
                recent[0][index] = id;
                login(id)
            }
            2 | 3 => {
                recent[1][index] = id;
                open(id)
            }
            4 => logout(id),
            5 => close(id),
            _ => read(recent[0][index], recent[1][rng.usize(..recent[1].len())]),
        }
    };
    (0..EVENT_COUNT as i64)
        .map(|timestamp| TimedEvent { timestamp, action: generate_action() })
        .collect()
}

fn run_hash_sets(events: &[TimedEvent<Action>]) -> Result<Measurement<usize>> {
    let (mut users, mut files) = (FxHashSet::default(), FxHashSet::default());
    run_by_hand(events, |event| {
        match event.action {
            Action::Login(Login { user }) => users.insert(user),
            Action::Logout(Logout { user }) => users.remove(&user),
            Action::Open(Open { file }) => files.insert(file),
            Action::Close(Close { file }) => files.remove(&file),
            Action::Read(Read { user, file }) => {
                return usize::from(!users.contains(&user) || !files.contains(&file));
            }
        };
        0
    })
}

fn run_reelay(bench: &Bench, events: &[TimedEvent<Action>]) -> Result<Measurement<usize>> {
    let path = bench.directory.join("access.jsonl");
    std::fs::write(&path, super::command::format_log(events))?;
    let output =
        python::create_command().args(["-c", include_str!("run_reelay.py")]).arg(path).output()?;
    ensure!(output.status.success(), "Reelay: {}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8(output.stdout)?;
    let (nanoseconds, count) =
        text.trim().split_once(' ').context("`run_reelay.py` must print a time and a count")?;
    Ok(Measurement::new(Duration::from_nanos(nanoseconds.parse()?), count.parse()?))
}
