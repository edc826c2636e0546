//! Shortest paths in a random graph, against ascent's own lattice.

use anyhow::Result;
use ascent::Dual;
use fastrand::Rng;
use occurs::Options;

use crate::Bench;
use crate::comparison::{Row, Target};
use crate::measurement::{Measurement, compute_median};

occurs::rules! {
    mod graph;
    fluent source(node: u32);
    fluent edge(from: u32, to: u32, weight: u32);
    view distance(node: u32 => min cost: u32);

    distance(node, 0) <- source(node);
    distance(to, cost + weight) <- distance(from, cost), edge(from, to, weight);
}

ascent::ascent! {
    struct Baseline;
    relation edge(u32, u32, u32);
    lattice distance(u32, Dual<u32>);

    distance(0, Dual(0));
    distance(to, Dual(cost + weight)) <-- distance(from, ?Dual(cost)), edge(from, to, weight);
}

const NODE_COUNT: u32 = 100_000;
const EDGES_PER_NODE: u32 = 4;
const EDIT_COUNT: usize = 201;

/// The output of each implementation: the sorted pairs of a node and its cost.
type Distances = Vec<(u32, u32)>;

pub fn compare_with_ascent(bench: &Bench) -> Result<()> {
    let mut rng = Rng::with_seed(bench.seed);
    let generate_edge = |index| graph::Edge {
        from: index % NODE_COUNT,
        to: rng.u32(..NODE_COUNT),
        weight: rng.u32(1..=100),
    };
    let mut edges = Vec::from_iter((0..NODE_COUNT * EDGES_PER_NODE).map(generate_edge));
    rng.shuffle(&mut edges);
    let row = Row {
        name: "Shortest paths, 100k nodes",
        baseline_name: "Ascent's lattice",
        target: Some(Target::MaxTimeRatio(1.0)),
    };
    let load_graph = || {
        Ok(Measurement::try_measure(|| build_world(&edges))?.map(|world| read_distances(&world)))
    };
    bench.compare(row, load_graph, || Ok(run_baseline(&edges)))?;

    let mut edited = edges.clone();
    edited[..EDIT_COUNT].iter_mut().for_each(|edge| edge.weight = rng.u32(1..=100));
    let edit_graph = || {
        let mut world = build_world(&edges)?;
        let time_edit = |(&old, &new): (&graph::Edge, &graph::Edge)| {
            Ok(Measurement::try_measure(|| Ok(world.edit([new.into()], [old.into()])?))?.cost.time)
        };
        let times =
            edges.iter().zip(&edited).take(EDIT_COUNT).map(time_edit).collect::<Result<_>>()?;
        Ok(Measurement::new(compute_median(times), read_distances(&world)))
    };
    let row = Row {
        name: "Shortest paths, one changed edge, median",
        baseline_name: "Ascent's lattice, run again",
        target: Some(Target::MinSpeedup(100)),
    };
    bench.compare(row, edit_graph, || Ok(run_baseline(&edited))).map(drop)
}

fn build_world(edges: &[graph::Edge]) -> Result<graph::World> {
    let facts = edges.iter().map(|&edge| edge.into()).chain([graph::source(0)]);
    Ok(graph::World::with_options(facts, Options::default().history(false))?)
}

fn read_distances(world: &graph::World) -> Distances {
    world.query(graph::Distance::any()).map(|row| (row.node, row.cost)).collect()
}

fn run_baseline(edges: &[graph::Edge]) -> Measurement<Distances> {
    let edge = edges.iter().map(|edge| (edge.from, edge.to, edge.weight)).collect();
    let mut program = Baseline { edge, ..Baseline::default() };
    Measurement::measure(|| program.run()).map(|()| {
        let mut distances =
            Vec::from_iter(program.distance.iter().map(|(node, Dual(cost))| (*node, *cost)));
        distances.sort_unstable();
        distances
    })
}
