//! Recursive views with a `min` or `max` column.

use occurs::{Error, Fault};

use crate::to_strings;

test_each_back_end! {
    rules! {
        fluent source(node: u32);
        fluent edge(from: u32, to: u32, weight: i64);
        view distance(node: u32 => min cost: i64);
        distance(node, 0) <- source(node);
        distance(to, cost + weight) <- distance(from, cost), edge(from, to, weight);
        view width(node: u32 => max capacity: i64);
        width(node, i64::MAX) <- source(node);
        width(to, narrowest) <- width(from, capacity), edge(from, to, weight), limit = capacity, narrowest = limit.min(weight);
        op bridge(to: u32) { if to in 1..3, not distance(to, _); add edge(to - 1, to, 60); }
        never far(node) <- distance(node, cost), cost > 100;
    }

    fn list_distances(world: &World) -> Vec<(u32, i64)> {
        world.query(Distance::any()).map(|row| (row.node, row.cost)).collect()
    }

    #[test]
    fn absence_is_explained_by_the_best_row_or_the_missing_predecessor() -> Result<(), Error> {
        let world = World::new([source(0), edge(0, 1, 2), edge(1, 2, 0), edge(0, 2, 9), edge(7, 8, 1)])?;
        for (fact, cause) in [(distance(2, 9), "distance(2, 2)"), (distance(8, 1), "nothing matches distance(7, _)")] {
            let why = world.why_absent(fact)?.map(|why| why.to_string()).unwrap_or_default();
            assert!(why.contains(cause), "{why}");
        }
        Ok(())
    }

    #[test]
    fn best_values_are_maintained_under_insertion_deletion_and_undo() -> Result<(), Error> {
        let mut world = World::new([source(0), edge(0, 1, 4), edge(1, 2, 1), edge(2, 1, 0), edge(0, 2, 200)])?;
        assert_eq!(list_distances(&world), [(0, 0), (1, 4), (2, 5)]);
        assert!(world.contains(width(2, 200)) && world.contains(width(1, 4)));
        world.edit([edge(0, 2, 1)], [])?;
        assert_eq!(list_distances(&world), [(0, 0), (1, 1), (2, 1)]);
        assert_eq!(world.edit([], [edge(0, 2, 1), edge(0, 1, 4)])?, [far(1), far(2)]);
        assert_eq!(to_strings(world.changes_to(Distance::any().node(1)).added), ["distance(1, 200)"]);
        world.edit([], [edge(0, 2, 200)])?;
        assert_eq!(list_distances(&world), [(0, 0)], "the cycle 1-2 must not support itself");
        world.rewind(1)?;
        assert_eq!(list_distances(&world), [(0, 0), (1, 1), (2, 1)]);
        Ok(())
    }

    #[test]
    fn lattice_is_restored_from_a_snapshot_and_searched() -> Result<(), Box<dyn std::error::Error>> {
        let (mut world, mut file) = (World::new([source(0)])?, Vec::new());
        world.step([bridge(1)])?;
        world.save(&mut file)?;
        let loaded = World::load(&file[..])?;
        assert_eq!(list_distances(&loaded), [(0, 0), (1, 60)]);
        let breach = loaded.search(occurs::Search::new(occurs::Sought::Violation))?.breach;
        assert_eq!(breach.map(|breach| breach.violations), Some(vec![far(2)]));
        Ok(())
    }

    #[test]
    fn negative_cycle_is_an_error_that_rolls_back() -> Result<(), Error> {
        let mut world = World::new([source(0), edge(0, 1, 4), edge(1, 2, -3), edge(2, 3, 1)])?;
        let error = world.edit([edge(3, 1, 1)], []).unwrap_err();
        std::assert_matches!(error, Error::Arithmetic { fault: Fault::Divergence, .. });
        world.edit([edge(3, 1, 2)], [])?;
        assert_eq!(list_distances(&world), [(0, 0), (1, 4), (2, 1), (3, 2)]);
        Ok(())
    }

    #[test]
    fn proof_follows_the_best_path() -> Result<(), Error> {
        let world = World::new([source(0), edge(0, 1, 4), edge(1, 2, 1), edge(2, 1, -1), edge(0, 2, 9)])?;
        let why = world.why(distance(2, 5), 0)?.to_string();
        assert!(why.contains("edge(0, 1, 4)") && why.contains("source(0)") && !why.contains("edge(0, 2, 9)"), "{why}");
        let why_not = world.why_absent(distance(2, 9))?.map(|why| why.to_string()).unwrap_or_default();
        assert!(why_not.contains("its key has a better value"), "{why_not}");
        Ok(())
    }

    #[test]
    fn random_edits_agree_with_bellman_ford() -> Result<(), Error> {
        let (mut rng, mut edges) = (fastrand::Rng::with_seed(1), Vec::new());
        let mut world = World::new([source(0)])?;
        for _ in 0..400 {
            let mut edited = edges.clone();
            edited.retain(|_| rng.u8(..12) > 0);
            edited.extend((0..rng.u8(..4)).map(|_| (rng.u32(..NODE_COUNT), rng.u32(..NODE_COUNT), rng.i64(-1..6))));
            let [added, deleted] = [&edited, &edges].map(|list| list.iter().map(|&(from, to, weight)| edge(from, to, weight)));
            match (world.edit(added, deleted), compute_distances(&edited)) {
                (Ok(_), Some(expected)) => {
                    assert_eq!(list_distances(&world), expected, "{edited:?}");
                    edges = edited;
                }
                (Err(Error::Arithmetic { fault: Fault::Divergence, .. }), None) => {}
                (result, expected) => panic!("{result:?} for {edited:?}, but expected {expected:?}"),
            }
        }
        Ok(())
    }
}

const NODE_COUNT: u32 = 12;

/// Returns `None` if node 0 reaches a negative cycle.
fn compute_distances(edges: &[(u32, u32, i64)]) -> Option<Vec<(u32, i64)>> {
    let mut distances = std::collections::BTreeMap::from([(0, 0)]);
    for _ in 0..=NODE_COUNT {
        let previous = distances.clone();
        for (from, to, weight) in edges {
            if let Some(cost) = previous.get(from).map(|cost| cost + weight) {
                distances.entry(*to).and_modify(|best| *best = cost.min(*best)).or_insert(cost);
            }
        }
        if distances == previous {
            return Some(Vec::from_iter(distances));
        }
    }
    None
}

#[test]
fn changed_edge_costs_what_it_changes() -> Result<(), Error> {
    use on_ascent::rules::*;
    let count_edit_probes = |length: u32| {
        let chain = (1..length).map(|node| edge(node - 1, node, 0));
        let mut world = World::new(chain.chain([source(0)]))?;
        let mut replace_weight = |old, new| {
            world
                .edit([edge(length - 2, length - 1, new)], [edge(length - 2, length - 1, old)])
                .map(drop)
        };
        replace_weight(0, 1)?;
        crate::count_probes(|| replace_weight(1, 2))
    };
    assert_eq!(count_edit_probes(100)?, count_edit_probes(10_000)?);
    Ok(())
}
