//! Miss Manners: neighbours must differ in sex and share a hobby.

use anyhow::{Result, ensure};
use fastrand::Rng;
use occurs::{Options, Strategy};

use self::dinner::{Phase, Printed, World};
use super::clips::Program;
use super::{FiringResult, build_row, measure_run};
use crate::Bench;
use crate::comparison::Target;
use crate::measurement::Measurement;

occurs::rules! {
    mod dinner;
    include "manners.rules";
}

/// Far more firings than a run needs.
const MAX_FIRINGS: u64 = 1_000_000;

/// A guest's name is its index in the guest list.
struct Guest {
    sex: u32,
    hobbies: Vec<u32>,
}

/// A seat number, and the name of its guest.
type SeatAssignment = (u32, u32);

pub fn measure_manners(bench: &Bench, guest_count: u32) -> Result<()> {
    let guests = generate_guests(guest_count, &mut Rng::with_seed(bench.seed));
    // The engines break ties differently, so they agree on the firings but not on the seating.
    let validate_seating = |measurement: Measurement<FiringResult<Vec<SeatAssignment>>>| {
        ensure!(
            is_valid_seating(&guests, &measurement.output.1),
            "a seating of {guest_count} guests is not valid"
        );
        Ok(measurement.map(|(firings, _)| firings))
    };
    bench.compare(
        build_row(&format!("Miss Manners, {guest_count} guests"), Some(Target::MinSpeedup(100))),
        || validate_seating(run_occurs(&guests)?),
        || validate_seating(run_clips(bench, &guests)?),
    )?;
    Ok(())
}

/// Each guest has two or three of three hobbies. Any two guests then share one, so no run backtracks,
/// and the firing count does not depend on conflict resolution.
fn generate_guests(guest_count: u32, rng: &mut Rng) -> Vec<Guest> {
    let generate_guest = |name| {
        let omitted_hobby = rng.u32(..4);
        Guest { sex: name % 2, hobbies: (0..3).filter(|hobby| *hobby != omitted_hobby).collect() }
    };
    let mut guests: Vec<_> = (0..guest_count).map(generate_guest).collect();
    rng.shuffle(&mut guests);
    guests
}

fn iterate_guest_rows(guests: &[Guest]) -> impl Iterator<Item = [u32; 3]> {
    (0..).zip(guests).flat_map(|(name, Guest { sex, hobbies })| {
        hobbies.iter().map(move |hobby| [name, *sex, *hobby])
    })
}

fn run_occurs(guests: &[Guest]) -> Result<Measurement<FiringResult<Vec<SeatAssignment>>>> {
    use dinner::{context, counter, guest, last_seat};
    let facts = iterate_guest_rows(guests).map(|[name, sex, hobby]| guest(name, sex, hobby));
    let facts = facts.chain([last_seat(guests.len() as u32), counter(1), context(Phase::Start)]);
    let options = Options::default().history(false).strategy(Strategy::Recency);
    measure_run(World::with_options(facts, options)?, MAX_FIRINGS, |world| {
        world.query(Printed::any()).map(|row| (row.seat, row.name)).collect()
    })
}

fn run_clips(
    bench: &Bench,
    guests: &[Guest],
) -> Result<Measurement<FiringResult<Vec<SeatAssignment>>>> {
    let mut facts: Vec<_> = iterate_guest_rows(guests)
        .map(|[name, sex, hobby]| format!("(guest (name {name}) (sex {sex}) (hobby {hobby}))"))
        .collect();
    facts.push(format!("(last_seat (seat {}))", guests.len()));
    facts.extend(["(count (next 1))", "(context (phase start))"].map(str::to_owned));
    let program =
        Program { rules: include_str!("manners.clp"), facts: &facts, output_template: "printed" };
    Ok(program.run(bench, MAX_FIRINGS)?.map(|(firings, slots)| {
        (firings, slots.as_chunks().0.iter().map(|&[seat, name]| (seat, name)).collect())
    }))
}

fn is_valid_seating(guests: &[Guest], assignments: &[SeatAssignment]) -> bool {
    let mut assignments = assignments.to_vec();
    assignments.sort_unstable();
    let mut names: Vec<_> = assignments.iter().map(|(_, name)| *name as usize).collect();
    let is_compatible = |left: &Guest, right: &Guest| {
        left.sex != right.sex && left.hobbies.iter().any(|hobby| right.hobbies.contains(hobby))
    };
    let are_neighbours_compatible =
        names.array_windows().all(|&[left, right]| is_compatible(&guests[left], &guests[right]));
    names.sort_unstable();
    are_neighbours_compatible
        && names.into_iter().eq(0..guests.len())
        && assignments.iter().map(|(seat, _)| *seat as usize).eq(1..=guests.len())
}
