//! Symmetric self-joins, for which the planner omits redundant delta rules, against nested loops.

use itertools::{Itertools, iproduct};
use occurs::{Error, probes};
use proptest::prelude::{prop, prop_assert_eq, proptest};

use self::ring::*;

occurs::rules! {
    pub mod ring;
    fact stride(length: i32);
    fluent at(runner: u8, position: i32);
    view met(a: u8, b: u8);
    view alone(runner: u8);
    view led(a: u8, b: u8);

    met(a, b) <- at(a, position), at(b, position), a < b;
    alone(a) <- at(a, position), not { at(b, position), b != a };
    led(a, b) <- stride(ahead - behind), at(a, ahead), at(b, behind);
    never passed(a, b) <- prev at(a, x), at(a, y), prev at(b, y), at(b, x), a < b, stride(y - x);
}

type Positions = Vec<(u8, i32)>;

fn build_facts(positions: &Positions) -> impl Iterator<Item = Fact> {
    positions.iter().map(|(runner, position)| at(*runner, *position))
}

fn sort_unique<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.sorted().dedup().collect()
}

fn compute_expected_views(post_state: &Positions) -> Vec<Fact> {
    let pairs = || iproduct!(post_state, post_state);
    let meetings = pairs().filter(|((a, x), (b, y))| a < b && x == y).map(|(a, b)| met(a.0, b.0));
    let leads = pairs().filter(|(a, b)| a.1 - b.1 == 1).map(|(a, b)| led(a.0, b.0));
    let isolated =
        post_state.iter().filter(|(a, x)| post_state.iter().all(|(b, y)| a == b || x != y));
    sort_unique(meetings.chain(leads).chain(isolated.map(|(runner, _)| alone(*runner))))
}

fn compute_expected_violations(pre_state: &Positions, post_state: &Positions) -> Vec<Violation> {
    let passes = iproduct!(pre_state, pre_state).filter(|&(&(a, x), &(b, y))| {
        a < b && y - x == 1 && post_state.contains(&(a, y)) && post_state.contains(&(b, x))
    });
    sort_unique(passes.map(|(a, b)| passed(a.0, b.0)))
}

proptest! {
    #[test]
    fn pairs_are_inserted_and_deleted_for_a_delta_on_either_side(
        states in prop::collection::vec(prop::collection::vec((0..3_u8, 0..3), 0..7), 1..8),
    ) {
        let (mut world, mut pre_state) = (World::new([stride(1)])?, Positions::new());
        for post_state in states {
            world.edit(build_facts(&post_state), build_facts(&pre_state))?;
            prop_assert_eq!(world.views(), compute_expected_views(&post_state));
            prop_assert_eq!(world.violations(), compute_expected_violations(&pre_state, &post_state));
            pre_state = post_state;
        }
    }
}

#[test]
fn self_join_on_a_difference_uses_an_index() -> Result<(), Error> {
    let count_edit_probes = |row_count: i32| {
        let other_rows = (1..row_count).map(|position| at(0, 10 * position));
        let mut world = World::new(other_rows.chain([stride(1)]))?;
        world.idle()?;
        let initial_probes = probes();
        world.edit([at(1, 11)], [])?;
        assert!(world.contains(led(1, 0)));
        Ok::<_, Error>(probes() - initial_probes)
    };
    std::assert_matches!(count_edit_probes(2000)?, 1..100);
    Ok(())
}
