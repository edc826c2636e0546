//! Operators whose matches all depend on one row. A change to that row invalidates the operator's
//! activations, and the agenda enumerates them lazily.

use occurs::{Error, Search, Sought};
use proptest::prelude::{prop, prop_assert_eq, proptest};

use self::queue::*;

occurs::rules! {
    pub mod queue;
    fluent turn(=> number: u8);
    fluent waiting(guest: u8, table: u8);
    fluent taken(table: u8);

    op seat {
        if turn(number), waiting(guest, table), not taken(table);
        del waiting(guest, _);
        add taken(table);
        set turn(number + 1);
    }
    op clear { if taken(table), waiting(_, table); del taken(table); }
}

occurs::rules! {
    mod tank;
    fluent level(=> litres: u8);
    op fill { if level(litres), litres < 6; set level(litres + 2); }
    op draw { if level(litres), litres > 0; set level(litres - 1); }
    fluent previous_level(=> litres: u8);
    set previous_level(litres) <- level(litres);
}

proptest! {
    #[test]
    fn incremental_agenda_fires_the_same_match_as_a_new_world(
        rounds in prop::collection::vec(prop::collection::vec((0..6_u8, 0..4_u8), 0..4), 1..20),
    ) {
        let mut world = World::new([turn(0)])?;
        for arrivals in rounds {
            world.edit(arrivals.into_iter().map(|(guest, table)| waiting(guest, table)), [])?;
            for _ in 0..2 {
                let expected = World::new(world.facts())?.enabled()?.next();
                prop_assert_eq!(world.fire()?, expected);
            }
        }
    }
}

#[test]
fn search_reaches_every_state_when_a_law_applies_in_every_step() -> Result<(), Error> {
    let findings = tank::World::new([tank::level(0)])?.search(Search::new(Sought::Everything))?;
    // The initial state, and the results of six fills, seven draws and an idle step at each of eight levels.
    assert_eq!(findings.states, 1 + 6 + 7 + 8);
    Ok(())
}
