//! Greedy search on random blocks-world and logistics problems.

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use occurs::{Algorithm, RuleSet, Search, Sought, World};

use crate::Bench;
use crate::comparison::Row;
use crate::measurement::{Cost, Measurement};

occurs::rules! {
    mod blocks;
    fact target(upper: u8, lower: u8);
    fluent on(upper: u8 => lower: u8);
    fluent on_table(block: u8);
    fluent clear(block: u8);
    fluent holding(=> block: u8);

    op pick_up(block: u8) { if clear(block), on_table(block), not holding(_); del clear(block); del on_table(block); add holding(block); }
    op put_down(block: u8) { if holding(block); del holding(block); add clear(block); add on_table(block); }
    op unstack(upper: u8, lower: u8) {
        if clear(upper), on(upper, lower), not holding(_);
        del clear(upper); del on(upper, lower); add holding(upper); add clear(lower);
    }
    op stack(upper: u8, lower: u8) {
        if holding(upper), clear(lower);
        del holding(upper); del clear(lower); add clear(upper); add on(upper, lower);
    }
    goal built <- not { target(upper, lower), not on(upper, lower) };
}

occurs::rules! {
    mod logistics;
    fact route(vehicle: u8, place: u8);
    fact destination(package: u8 => place: u8);
    fluent position(vehicle: u8 => place: u8);
    fluent at(package: u8 => place: u8);
    fluent inside(package: u8 => vehicle: u8);

    op travel(vehicle: u8, to: u8) { if position(vehicle, from), route(vehicle, to), to != from; set position(vehicle, to); }
    op load(package: u8, vehicle: u8) { if at(package, place), position(vehicle, place); del at(package, place); add inside(package, vehicle); }
    op unload(package: u8, vehicle: u8) { if inside(package, vehicle), position(vehicle, place); del inside(package, vehicle); add at(package, place); }
    never at end undelivered(package) <- destination(package, place), not at(package, place);
}

const OBJECT_COUNT: u8 = 20;
const PROBLEM_COUNT: usize = 11;
/// Each city has a truck and three places, of which the first is its airport.
const CITY_COUNT: u8 = 7;
const AIRPLANE_COUNT: u8 = 2;

pub fn measure_planning(bench: &Bench) -> Result<()> {
    let rng = &mut Rng::with_seed(bench.seed);
    measure_problems("Greedy, 20 blocks, the slowest of 11", || {
        Ok(blocks::World::new(generate_blocks(rng))?)
    })?;
    measure_problems("Greedy, logistics with 20 packages, the slowest of 11", || {
        Ok(logistics::World::new(generate_logistics(rng))?)
    })
}

fn measure_problems<R: RuleSet>(
    name: &str,
    mut generate_world: impl FnMut() -> Result<World<R>>,
) -> Result<()> {
    let solve_problem = |_| {
        let mut world = generate_world()?;
        let Measurement { cost, output } = Measurement::try_measure(|| {
            Ok(world.search(Search::new(Sought::Goal).algorithm(Algorithm::Greedy))?)
        })?;
        let plan =
            output.plan.with_context(|| format!("{name}: no plan in {} states", output.states))?;
        ensure!(world.follow(&plan.plan(0))?.is_valid(), "{name}: a plan is invalid");
        Ok(cost)
    };
    let mut costs = (0..PROBLEM_COUNT).map(solve_problem).collect::<Result<Vec<Cost>>>()?;
    costs.sort_by_key(|cost| cost.time);
    Row { name, baseline_name: "The median", target: None }
        .print(costs[PROBLEM_COUNT - 1], costs[PROBLEM_COUNT / 2]);
    Ok(())
}

/// Returns about four towers, each from the bottom.
fn generate_towers(rng: &mut Rng) -> Vec<Vec<u8>> {
    let mut blocks = Vec::from_iter(0..OBJECT_COUNT);
    rng.shuffle(&mut blocks);
    blocks.chunk_by(|_, _| rng.u8(..6) > 0).map(<[u8]>::to_vec).collect()
}

fn generate_blocks(rng: &mut Rng) -> Vec<blocks::Fact> {
    let mut facts = Vec::new();
    for tower in generate_towers(rng) {
        facts.extend([blocks::on_table(tower[0]), blocks::clear(tower[tower.len() - 1])]);
        facts.extend(tower.array_windows().map(|&[lower, upper]| blocks::on(upper, lower)));
    }
    for tower in generate_towers(rng) {
        facts.extend(tower.array_windows().map(|&[lower, upper]| blocks::target(upper, lower)));
    }
    facts
}

fn generate_logistics(rng: &mut Rng) -> Vec<logistics::Fact> {
    let mut facts = Vec::new();
    for city in 0..CITY_COUNT {
        facts.extend((0..3).map(|place| logistics::route(city, 3 * city + place)));
        facts.extend(
            (0..AIRPLANE_COUNT).map(|airplane| logistics::route(CITY_COUNT + airplane, 3 * city)),
        );
        facts.push(logistics::position(city, 3 * city + rng.u8(..3)));
    }
    facts.extend(
        (0..AIRPLANE_COUNT)
            .map(|airplane| logistics::position(CITY_COUNT + airplane, 3 * rng.u8(..CITY_COUNT))),
    );
    for package in 0..OBJECT_COUNT {
        facts.extend(
            [logistics::at, logistics::destination]
                .map(|build_fact| build_fact(package, rng.u8(..3 * CITY_COUNT))),
        );
    }
    facts
}
