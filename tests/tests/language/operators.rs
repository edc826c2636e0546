//! Operator semantics: preconditions (`if`), requirements (`require`), and actions versus firings.

use occurs::Error;

use self::store::*;
use crate::to_strings;

occurs::rules! {
    pub mod store;
    fact open(room: u8);
    fluent at(item: char, room: u8);
    fluent held(item: char);
    fluent heavy(item: char);
    fluent noise(room: u8);

    op take_all(room: u8) {
        test room > 0;
        if at(item, room), open(room);
        not heavy(item);
        require free_hands: not held(_);
        require light(item): not { at(other, room), heavy(other), other != item };
        del at(item, room);
        add held(item);
    }

    op drop_all(room: u8) {
        when held(item) {
            del held(item);
            add at(item, room);
        }
        never crowded(room, items) <- items = count { next at(_, room) }, items > 2;
    }

    add noise(room) <- take_all(room);
}

#[test]
fn action_applies_all_its_matches() -> Result<(), Error> {
    let mut world = World::new([open(1), at('a', 1), at('b', 1), at('c', 2)])?;
    assert_eq!(world.step([take_all(1)])?, []);
    assert_eq!(world.facts(), [open(1), at('c', 2), held('a'), held('b'), noise(1)]);
    Ok(())
}

#[test]
fn firing_applies_one_match() -> Result<(), Error> {
    let mut world = World::new([open(1), at('a', 1), at('b', 1)])?;
    world.step([TakeAllMatch { room: 1, item: 'b' }])?;
    assert_eq!(world.facts(), [open(1), at('a', 1), held('b'), noise(1)]);
    let violations = world.step([TakeAllMatch { room: 1, item: 'b' }])?;
    assert_eq!(violations, [take_all_failed(1, "at(item, room)")]);
    Ok(())
}

#[test]
fn failed_if_names_its_first_false_condition_and_has_no_effect() -> Result<(), Error> {
    let mut world = World::new([open(1), at('a', 1), heavy('a'), at('b', 2)])?;
    let initial_facts = world.facts();
    assert_eq!(
        to_strings(world.step([0, 1, 2, 3].map(take_all))?),
        [
            r#"take_all: failed(0, "room > 0")"#,
            r#"take_all: failed(1, "not heavy(item)")"#,
            r#"take_all: failed(2, "open(room)")"#,
            r#"take_all: failed(3, "at(item, room)")"#,
        ]
    );
    assert_eq!(world.facts(), initial_facts);
    Ok(())
}

#[test]
fn failed_require_is_reported_by_name_and_effects_apply() -> Result<(), Error> {
    let mut world = World::new([open(1), held('z'), at('a', 1), at('h', 1), heavy('h')])?;
    assert_eq!(world.step([take_all(1)])?, [take_all_free_hands(1), take_all_light('a')]);
    assert!(world.contains(held('a')));
    Ok(())
}

#[test]
fn check_in_an_operator_can_read_the_post_state() -> Result<(), Error> {
    let mut world = World::new([held('a'), held('b'), at('c', 4)])?;
    assert_eq!(
        world.step([drop_all(4)])?,
        [Violation::DropAllCrowded(DropAllCrowded { room: 4, items: 3 })]
    );
    assert_eq!((world.idle()?, world.violations()), (vec![], vec![]));
    Ok(())
}
