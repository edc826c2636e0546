//! Benchmarks the deletion of one edge from the transitive closure against differential-dataflow.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::Result;
use differential_dataflow::VecCollection;
use differential_dataflow::consolidation::consolidate;
use differential_dataflow::input::Input;
use differential_dataflow::operators::iterate::Variable;
use fastrand::Rng;
use occurs::Options;
use timely::order::Product;

use super::closure::{generate_edges, graph, read_closure};
use super::{Pair, sort_rows};
use crate::Bench;
use crate::comparison::{Row, Target};
use crate::measurement::{Measurement, compute_median};

const DELETION_COUNT: usize = 201;

/// The output of each implementation is the closure after all deletions.
pub fn compare_with_dataflow(bench: &Bench) -> Result<()> {
    let mut edges = sort_rows(generate_edges(bench.seed));
    // In differential-dataflow, one deletion would leave the other copies of a repeated edge.
    edges.dedup();
    Rng::with_seed(bench.seed).shuffle(&mut edges);
    let row = Row {
        name: "Transitive closure, one deleted edge, median",
        baseline_name: "differential-dataflow, one worker",
        target: Some(Target::MinSpeedup(5)),
    };
    bench.compare(row, || run_occurs(&edges), || Ok(run_dataflow(edges.clone()))).map(drop)
}

fn run_occurs(edges: &[Pair]) -> Result<Measurement<Vec<Pair>>> {
    let facts = edges.iter().map(|&(from, to)| graph::edge(from, to));
    let mut world = graph::World::with_options(facts.clone(), Options::default().history(false))?;
    let time_deletion =
        |edge| Ok(Measurement::try_measure(|| Ok(world.edit([], [edge])?))?.cost.time);
    let times = facts.take(DELETION_COUNT).map(time_deletion).collect::<Result<_>>()?;
    Ok(Measurement::new(compute_median(times), sort_rows(read_closure(&world))))
}

fn run_dataflow(edges: Vec<Pair>) -> Measurement<Vec<Pair>> {
    timely::execute_directly(move |worker| {
        let updates = Rc::new(RefCell::new(Vec::new()));
        let (mut input, probe) = worker.dataflow::<u32, _, _>(|scope| {
            let (input, edges) = scope.new_collection();
            let updates = Rc::clone(&updates);
            let closure = build_closure(edges)
                .inspect(move |&(row, _, weight)| updates.borrow_mut().push((row, weight)));
            (input, closure.probe().0)
        });
        let mut apply_updates = |edges: &[Pair], weight| {
            edges.iter().for_each(|&edge| input.update(edge, weight));
            input.advance_to(input.time() + 1);
            input.flush();
            worker.step_while(|| probe.less_than(input.time()));
        };
        apply_updates(&edges, 1);
        let time_deletion = |&edge| Measurement::measure(|| apply_updates(&[edge], -1)).cost.time;
        let times = edges[..DELETION_COUNT].iter().map(time_deletion).collect();
        let mut rows = updates.take();
        consolidate(&mut rows);
        Measurement::new(compute_median(times), rows.into_iter().map(|(row, _)| row).collect())
    })
}

/// The edges are arranged once, outside the loop. Inside it, paths are keyed by their last node.
fn build_closure(edges: VecCollection<'_, u32, Pair>) -> VecCollection<'_, u32, Pair> {
    let outer_scope = edges.scope();
    let edges_by_source = edges.clone().arrange_by_key();
    let reversed_paths = outer_scope.iterative::<u32, _, _>(|scope| {
        let (variable, paths) = Variable::new(scope, Product::new(0, 1));
        let next_paths = VecCollection::<_, Pair>::arrange_by_key(paths)
            .join_core(edges_by_source.enter(scope), |_, &from, &to| Some((to, from)))
            .concat(edges.map(|(from, to)| (to, from)).enter(scope))
            .distinct();
        variable.set(next_paths.clone());
        next_paths.leave(outer_scope)
    });
    reversed_paths.map(|(to, from)| (from, to))
}
