//! Imported Prolog operators fire with their tests, effects and attributes.

use occurs::{Error, Kind, Record};

use self::stacks::Card::{Joker, Pip};
use self::stacks::*;

occurs::rules! {
    mod stacks;
    enum Card { Joker, Pip(i32) }
    fact dealer(name: Symbol);
    fluent deck(cards: List<Card>);
    fluent hand(holder: Symbol, cards: List<Card>);
    fluent note(word: Symbol);
    fluent score(points: i32);
    fn worth(spots: i32) -> i32 { 2 * spots }
    fn is_unlucky(points: i32) -> bool { points == 18 }
    include "stacks.pl";
}

fn fire_until_quiescent(world: &mut World) -> Vec<&'static str> {
    std::iter::from_fn(|| world.fire().unwrap()).map(|firing| firing.schema().name).collect()
}

#[test]
fn imported_operators_fire_with_their_tests_and_attributes() -> Result<(), Error> {
    let mut world = World::new([dealer("north"), deck([Pip(3), Joker, Pip(2), Pip(9)])])?;
    assert_eq!(fire_until_quiescent(&mut world), ["cut", "deal", "count", "count"]);
    let expected = [
        dealer("north"),
        deck([Pip(9), Pip(3)]),
        hand("north", [Pip(2), Pip(3)]),
        note("dealt"),
        score(16),
        score(28),
    ];
    assert_eq!(world.facts(), expected);
    assert_eq!(deal().schema().kind, Kind::Action { level: Some("table") });
    Ok(())
}

#[test]
fn every_goal_of_a_not_section_must_fail() -> Result<(), Error> {
    for blocking_fact in [note("closed"), hand("north", [Pip(1)])] {
        let mut world =
            World::new([dealer("north"), deck([Pip(2), Pip(9), Pip(3)]), blocking_fact])?;
        assert_eq!(fire_until_quiescent(&mut world), [""; 0]);
    }
    Ok(())
}
