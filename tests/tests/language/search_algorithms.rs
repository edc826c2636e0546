//! Costs, heuristics, liveness, threads and interrupts, on random graphs and against naive computations.

use std::ops::ControlFlow;

use fastrand::Rng;
use occurs::__private::Grounding;
use occurs::{
    Algorithm, Error, Fault, Findings, Lasso, Record, Search, SearchHooks, SearchLimit, Sought,
    Trace,
};

use self::graph::*;

occurs::rules! {
    pub mod graph;
    fact arc(from: u16, to: u16, is_fair: bool, weight: i32);
    fact target(node: u16);
    fluent at(=> node: u16);

    #[cost(weight)]
    op walk(to: u16) { if at(from), arc(from, to, false, weight); set at(to); }
    op progress(to: u16) { if at(from), arc(from, to, true, _); set at(to); }
    goal arrived <- at(node), target(node);
}

const SPACES: [Grounding; 2] = [Grounding::Never, Grounding::IfPossible];

struct Graph {
    arcs: Vec<Arc>,
    targets: Vec<u16>,
}

impl Graph {
    fn generate(rng: &mut Rng, node_count: u16, arc_count: usize) -> Self {
        let arcs = (0..arc_count).map(|_| Arc {
            from: rng.u16(..node_count),
            to: rng.u16(..node_count),
            is_fair: rng.u8(..3) == 0,
            weight: rng.i32(0..9),
        });
        Graph {
            arcs: arcs.filter(|arc| arc.from != arc.to).collect(),
            targets: vec![rng.u16(1..node_count)],
        }
    }

    fn from_pairs(pairs: &[(u16, u16)], target: u16) -> Self {
        Graph {
            arcs: pairs
                .iter()
                .map(|&(from, to)| Arc { from, to, is_fair: to == target, weight: 1 })
                .collect(),
            targets: vec![target],
        }
    }

    fn build_world(&self) -> World {
        World::new(
            self.arcs
                .iter()
                .map(|arc| Fact::from(*arc))
                .chain(self.targets.iter().copied().map(target))
                .chain([at(0)]),
        )
        .unwrap()
    }

    /// Returns the least cost from `start` to each of the first 16 nodes, through `is_allowed` ones.
    fn compute_costs(&self, start: u16, is_allowed: impl Fn(u16) -> bool) -> [Option<u64>; 16] {
        let mut costs = [None; 16];
        costs[start as usize] = Some(0);
        for arc in
            std::iter::repeat_n(&self.arcs, costs.len()).flatten().filter(|arc| is_allowed(arc.to))
        {
            let cost = costs[arc.from as usize]
                .map(|cost| cost + if arc.is_fair { 1 } else { arc.weight as u64 });
            costs[arc.to as usize] = cost.into_iter().chain(costs[arc.to as usize]).min();
        }
        costs
    }

    fn compute_goal_cost(&self, start: u16) -> Option<u64> {
        self.compute_costs(start, |_| true)[self.targets[0] as usize]
    }

    /// Whether a cycle can visit exactly the nodes of the bit mask `nodes`, and be fair to `progress` if `is_fair`.
    fn has_cycle_on(&self, nodes: u16, is_fair: bool) -> bool {
        let (contains, members) = (
            |node: u16| nodes >> node & 1 == 1,
            Vec::from_iter((0..16).filter(|node| nodes >> node & 1 == 1)),
        );
        let is_connected = members.iter().all(|from| {
            members.iter().all(|to| self.compute_costs(*from, contains)[*to as usize].is_some())
        });
        let is_satisfied = |node: &u16| {
            let mut fair_arcs = self.arcs.iter().filter(|arc| arc.is_fair && arc.from == *node);
            fair_arcs.clone().next().is_none() || fair_arcs.any(|arc| contains(arc.to))
        };
        members.len() > 1 && is_connected && (!is_fair || members.iter().any(is_satisfied))
    }
}

fn get_node(world: &World) -> u16 {
    world.query(At::any()).map(|row| row.node).sum()
}

/// Takes the steps of `trace`, and returns the nodes after them.
fn follow_trace(world: &mut World, trace: &Trace<Rules>) -> Vec<u16> {
    let take_step = |step: &occurs::Move<Rules>| {
        assert_eq!(world.step([step.firing]), Ok(vec![]));
        get_node(world)
    };
    trace.0.iter().map(take_step).collect()
}

#[test]
fn best_first_search_finds_each_plan_within_the_depth_limit() -> Result<(), Error> {
    for (seed, max_depth) in (0..150).zip((1..5).cycle()) {
        let graph = Graph::generate(&mut Rng::with_seed(seed), 8, 22);
        // The node and the cost of each walk of at most `max_depth` arcs.
        let mut walks = std::collections::BTreeSet::from([(0, 0)]);
        for _ in 0..max_depth {
            for (node, cost) in walks.clone() {
                let arcs = graph.arcs.iter().filter(|arc| arc.from == node);
                walks.extend(
                    arcs.map(|arc| {
                        (arc.to, cost + if arc.is_fair { 1 } else { arc.weight as u64 })
                    }),
                );
            }
        }
        let expected =
            walks.iter().find(|(node, _)| *node == graph.targets[0]).map(|(_, cost)| *cost);
        let find_plan = |algorithm| {
            let (mut world, search) =
                (graph.build_world(), Search::new(Sought::Goal).max_depth(max_depth));
            let plan = world
                .search(search.algorithm(algorithm).grounding(SPACES[seed as usize / 4 % 2]))?
                .plan;
            if let Some(trace) = &plan {
                assert!(
                    trace.0.len() <= max_depth as usize && world.follow(&trace.plan(0))?.is_valid()
                );
            }
            Ok::<_, Error>(plan)
        };
        assert_eq!(
            find_plan(Algorithm::AStar)?.map(|plan| plan.cost()).transpose()?,
            expected,
            "seed {seed}"
        );
        assert_eq!(find_plan(Algorithm::Greedy)?.is_some(), expected.is_some(), "seed {seed}");
    }
    Ok(())
}

#[test]
fn a_star_finds_a_cheapest_plan_with_any_admissible_heuristic()
-> Result<(), Box<dyn std::error::Error>> {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let (graph, search) =
            (Graph::generate(rng, 10, 25), Search::new(Sought::Goal).algorithm(Algorithm::AStar));
        // It is inconsistent, so states are reached again at a lower cost.
        let hooks = SearchHooks::default().heuristic(|state: &World| {
            graph.compute_goal_cost(get_node(state)).map_or(99, |cost| rng.u64(..=cost))
        });
        let world = graph.build_world();
        for findings in [
            world.search_with(search, hooks)?,
            world.search(search.grounding(SPACES[1]))?,
            world.search(search)?,
        ] {
            assert_eq!(
                findings.plan.as_ref().map(Trace::cost).transpose()?,
                graph.compute_goal_cost(0),
                "seed {seed}"
            );
            assert_eq!(
                (findings.is_optimal, findings.is_exhaustive),
                (findings.plan.is_some(), findings.plan.is_none())
            );
            assert!(findings.plan.is_none_or(|plan| {
                world.clone().follow(&plan.plan(0)).is_ok_and(|report| report.is_valid())
            }));
        }
        assert!(
            !world.search(Search::new(Sought::Goal))?.is_optimal,
            "the fewest steps may cost more"
        );
    }
    Ok(())
}

#[test]
fn liveness_agrees_with_a_naive_computation() -> Result<(), Error> {
    for seed in 0..300 {
        let (graph, is_fair) =
            (Graph::generate(&mut Rng::with_seed(seed), 6, 4 + seed as usize % 9), seed % 2 == 0);
        let (mut world, costs) =
            (graph.build_world(), graph.compute_costs(0, |node| !graph.targets.contains(&node)));
        let pending: u16 = (0..6).filter(|node| costs[*node].is_some()).map(|node| 1 << node).sum();
        let search =
            Search::new(Sought::Everything).liveness(if is_fair { &["progress"] } else { &[] });
        let liveness =
            world.search(search.grounding(SPACES[seed as usize / 2 % 2]))?.liveness.unwrap();

        let has_trap =
            (0..6).any(|node| pending >> node & 1 == 1 && graph.compute_goal_cost(node).is_none());
        let trap_end =
            liveness.trap.map(|trap| follow_trace(&mut world.clone(), &trap).pop().unwrap_or(0));
        assert_eq!(
            trap_end.map(|node| graph.compute_goal_cost(node)),
            has_trap.then_some(None),
            "seed {seed}"
        );
        let has_lasso =
            (0..64).any(|nodes| nodes & !pending == 0 && graph.has_cycle_on(nodes, is_fair));
        assert_eq!(liveness.lasso.is_some(), has_lasso, "seed {seed}");
        if let Some(Lasso { prefix, cycle }) = liveness.lasso {
            let [prefix_nodes, nodes] =
                [&prefix, &cycle].map(|trace| follow_trace(&mut world, trace));
            assert_eq!(nodes.last(), Some(prefix_nodes.last().unwrap_or(&0)), "seed {seed}");
            assert!(
                !prefix_nodes.iter().chain(&nodes).any(|node| graph.targets.contains(node)),
                "seed {seed}"
            );
            let is_disabled = nodes
                .iter()
                .any(|node| !graph.arcs.iter().any(|arc| arc.is_fair && arc.from == *node));
            assert!(
                !is_fair
                    || is_disabled
                    || cycle.0.iter().any(|step| step.firing.schema().name == "progress"),
                "seed {seed}"
            );
        }
    }
    Ok(())
}

#[test]
fn three_kinds_of_cycle_give_three_answers() -> Result<(), Error> {
    let classify = |pairs: &[(u16, u16)], fair_operators| {
        let findings = Graph::from_pairs(pairs, 9)
            .build_world()
            .search(Search::new(Sought::Everything).liveness(fair_operators))?;
        assert!(findings.can_loop);
        Ok::<_, Error>(
            findings.liveness.map(|liveness| [liveness.trap.is_some(), liveness.lasso.is_some()]),
        )
    };
    let retry = [(0, 1), (1, 0), (0, 9), (1, 9)];
    assert_eq!(classify(&[(0, 9), (0, 1), (1, 2), (2, 1)], &["progress"])?, Some([true, true]));
    assert_eq!(
        (classify(&retry, &[])?, classify(&retry, &["progress"])?),
        (Some([false, true]), Some([false, false]))
    );
    assert_eq!(classify(&[(0, 9), (9, 1), (1, 2), (2, 1)], &[])?, Some([false, false]));
    Ok(())
}

occurs::rules! {
    mod lamps;
    fact lamp(id: u8);
    fluent lit(id: u8);
    op light(id: u8) { if lamp(id), not lit(id); add lit(id); }
    op dim(id: u8) { if lit(id), lit(next_id), next_id = id + 1; del lit(id); }
    never glare <- count { lit(_) } > 11, lit(0);
    goal bright <- not { lamp(id), id > 1, not lit(id) };
}

fn build_lamps(count: u8) -> Result<lamps::World, Error> {
    lamps::World::new((0..count).map(lamps::lamp))
}

#[test]
fn findings_are_the_same_for_any_number_of_threads() -> Result<(), Error> {
    for (grounding, lamp_count) in SPACES.into_iter().zip([12, 16]) {
        for search in [
            Search::new(Sought::Everything),
            Search::new(Sought::Violation),
            Search::new(Sought::Goal).max_states(1 << (lamp_count - 1)),
        ] {
            let run_search = |threads| {
                build_lamps(lamp_count)?.search(search.grounding(grounding).threads(threads))
            };
            let expected = run_search(1)?;
            assert!(expected.states > 1 << (lamp_count - 2));
            assert_eq!(run_search(3)?, expected);
        }
    }
    Ok(())
}

#[test]
fn greedy_search_counts_the_unmet_parts_of_one_goal() -> Result<(), Error> {
    let mut world = lamps::World::new((1..60).map(lamps::lamp))?;
    let findings =
        world.search(Search::new(Sought::Goal).algorithm(Algorithm::Greedy).max_states(20_000))?;
    assert!(!findings.is_optimal && world.follow(&findings.plan.unwrap().plan(0))?.is_valid());
    Ok(())
}

#[test]
fn interrupted_search_reports_what_it_has_found() -> Result<(), Box<dyn std::error::Error>> {
    let hooks = SearchHooks::default().progress(|count| {
        if count > 3_000 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let Findings { limit, is_exhaustive, can_loop, states, .. } =
        build_lamps(40)?.search_with(Search::new(Sought::Goal), hooks)?;
    assert_eq!((limit, is_exhaustive, can_loop), (Some(SearchLimit::Interrupt), false, true));
    assert!((3_000..100_000).contains(&states));
    Ok(())
}

#[test]
fn arithmetic_error_has_a_trace() {
    let mut graph = Graph::from_pairs(&[(0, 1), (1, 2), (2, 3)], 3);
    graph.arcs[1].weight = -1;
    let search =
        Search::new(Sought::Goal).algorithm(Algorithm::AStar).grounding(Grounding::IfPossible);
    let failure = graph.build_world().search_with(search, SearchHooks::default()).unwrap_err();
    std::assert_matches!(failure.error, Error::Arithmetic { fault: Fault::Overflow, step: 2, .. });
    assert_eq!(follow_trace(&mut graph.build_world(), &failure.trace), [1, 2]);
}
