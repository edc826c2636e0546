//! Step semantics: simultaneous effects, laws, keys, host edits and queries.

use occurs::{Changes, Error, Event};

use self::lamps::*;

occurs::rules! {
    pub mod lamps;
    fact wired(from: u8, to: u8);
    fluent on(lamp: u8);
    fluent colour(lamp: u8 => hue: char);
    fluent tag(lamp: u8, tag: u8);
    fluent was_on(lamp: u8);
    fluent fuse(=> remaining: u8);
    fluent welded(lamp: u8);
    view dark(lamp: u8);

    op swap(a: u8, b: u8) {
        set colour(a, hue) <- colour(b, hue);
        set colour(b, hue) <- colour(a, hue);
    }
    op flicker(lamp: u8) { del on(lamp); add on(lamp); }
    op light(lamp: u8) { add on(lamp); add was_on(lamp) <- on(lamp); }
    op untag(lamp: u8) { del tag(lamp, _); }
    op paint(lamp: u8, hue: char) { set colour(lamp, hue); }

    add on(to) <- next on(from), wired(from, to);
    del tag(lamp, _) <- welded(lamp);
    set fuse(remaining - 1) <- fuse(remaining), remaining > 0;
    dark(lamp) <- colour(lamp, _), not on(lamp);
}

#[test]
fn effects_are_simultaneous() -> Result<(), Error> {
    let mut world = World::new([colour(1, 'r'), colour(2, 'g')])?;
    world.step([swap(1, 2)])?;
    assert_eq!(world.facts(), [colour(1, 'g'), colour(2, 'r')]);
    Ok(())
}

#[test]
fn add_takes_precedence_over_delete() -> Result<(), Error> {
    let mut world = World::new([on(1)])?;
    world.step([flicker(1), flicker(2)])?;
    assert_eq!(world.facts(), [on(1), on(2)]);
    assert_eq!(world.changes(), Changes { added: vec![on(2)], deleted: vec![] });
    Ok(())
}

#[test]
fn wildcard_deletes_every_match() -> Result<(), Error> {
    let mut world = World::new([tag(1, 1), tag(1, 2), tag(2, 1)])?;
    world.step([untag(1)])?;
    assert_eq!(world.facts(), [tag(2, 1)]);
    Ok(())
}

#[test]
fn effect_reads_the_pre_state() -> Result<(), Error> {
    let mut world = World::new([])?;
    world.step([light(1)])?;
    assert!(!world.contains(was_on(1)));
    world.step([light(1)])?;
    assert!(world.contains(was_on(1)));
    Ok(())
}

#[test]
fn effects_that_read_next_reach_a_least_fixpoint() -> Result<(), Error> {
    let mut world = World::new([wired(1, 2), wired(2, 3), wired(3, 2), wired(7, 8), wired(8, 7)])?;
    world.step([light(1)])?;
    assert_eq!(Vec::from_iter(world.query(On::any()).map(|row| row.lamp)), [1, 2, 3]);
    world.edit([], [on(2)])?;
    assert!(world.contains(on(2)), "a law whose body holds must rederive `on(2)`");
    world.edit([], [on(1), on(2), on(3)])?;
    assert_eq!(world.query(On::any()).len(), 0, "cyclic derivations must not keep rows of `on`");
    Ok(())
}

#[test]
fn law_applies_from_the_first_step_and_not_to_the_initial_state() -> Result<(), Error> {
    let mut world = World::new([on(1), wired(1, 2)])?;
    assert!(!world.contains(on(2)));
    world.idle()?;
    assert!(world.contains(on(2)));
    Ok(())
}

#[test]
fn state_triggered_delete_applies_in_the_first_step_without_an_add() -> Result<(), Error> {
    let mut world = World::new([welded(1), tag(1, 5)])?;
    world.edit([tag(1, 5)], [])?;
    assert!(world.contains(tag(1, 5)));
    world.idle()?;
    assert!(!world.contains(tag(1, 5)));
    Ok(())
}

#[test]
fn key_conflict_keeps_both_rows_and_is_a_violation() -> Result<(), Error> {
    let mut world = World::new([colour(1, 'r')])?;
    assert_eq!(world.step([paint(1, 'g'), paint(1, 'b')])?, [colour_key(1)]);
    assert_eq!(world.facts(), [colour(1, 'b'), colour(1, 'g')]);
    world.step([paint(1, 'r')])?;
    assert_eq!((world.facts(), world.violations()), (vec![colour(1, 'r')], vec![]));
    assert_eq!(World::new([colour(1, 'r'), colour(1, 'g')])?.violations(), [colour_key(1)]);
    Ok(())
}

#[test]
fn idle_steps_are_skipped_once_the_state_is_stable() -> Result<(), Error> {
    let (mut world, initial_probes) = (World::new([fuse(5)])?, occurs::probes());
    world.idle_until(2_000_000_000)?;
    std::assert_matches!(occurs::probes() - initial_probes, 1..500);
    assert_eq!((world.now(), world.facts()), (2_000_000_000, vec![fuse(0)]));
    assert!(world.holds(fuse(2), 3)? && world.holds(fuse(0), 1_000_000)?);
    Ok(())
}

#[test]
fn host_edits_and_actions_apply_in_one_step() -> Result<(), Error> {
    let mut world = World::new([on(1)])?;
    world.step([Event::Delete(on(1)), Event::Add(colour(1, 'r')), Light { lamp: 2 }.into()])?;
    assert_eq!((world.now(), world.facts()), (1, vec![on(2), colour(1, 'r')]));
    assert_eq!(world.views(), [dark(1)]);
    Ok(())
}

#[test]
fn editing_a_rigid_fact_or_loading_a_view_is_an_error() -> Result<(), Error> {
    let mut world = World::new([])?;
    assert_eq!(
        world.edit([on(1), wired(1, 2)], []),
        Err(Error::NotAFluent { fact: "wired(1, 2)".into() })
    );
    world.idle()?;
    assert_eq!((world.now(), world.facts()), (1, vec![]));
    std::assert_matches!(World::new([dark(1)]), Err(Error::Derived { fact }) if fact == "dark(1)");
    Ok(())
}

#[test]
fn query_filters_by_any_columns_and_returns_sorted_rows() -> Result<(), Error> {
    let world = World::new([tag(2, 1), tag(1, 2), tag(1, 1)])?;
    let query_rows =
        |query| Vec::from_iter(world.query(query).map(|Tag { lamp, tag }| (lamp, tag)));
    assert_eq!(query_rows(Tag::any()), [(1, 1), (1, 2), (2, 1)]);
    assert_eq!(query_rows(Tag::any().lamp(1)), [(1, 1), (1, 2)]);
    assert_eq!(query_rows(Tag::any().tag(1)), [(1, 1), (2, 1)]);
    assert_eq!(query_rows(Tag::any().lamp(2).tag(1)), [(2, 1)]);
    assert_eq!(query_rows(Tag::any().lamp(2).tag(2)), []);
    Ok(())
}

#[test]
fn cloned_world_steps_independently_on_another_thread() -> Result<(), Error> {
    let world = World::new([on(1)])?;
    let mut copy = world.clone();
    let thread = std::thread::spawn(move || copy.step([light(2)]).map(|_| copy.facts()));
    assert_eq!(thread.join().unwrap()?, [on(1), on(2)]);
    assert_eq!(world.facts(), [on(1)]);
    Ok(())
}

occurs::rules! {
    mod gate;
    fluent inside(guest: u8);
    op enter(guest: u8) { if not inside(guest); require invited: guest < 9; add inside(guest); }
    never in steps crowded <- count { inside(_) } > 1;
}

#[test]
fn step_if_valid_rolls_back_a_step_with_a_violation() -> Result<(), Error> {
    use gate::{crowded, enter, enter_invited, inside};
    let mut world = gate::World::with_options([], occurs::Options::default().history(false))?;
    assert_eq!(world.step_if_valid([enter(9)])?, [enter_invited(9)]);
    assert_eq!(world.step_if_valid([enter(1)])?, []);
    assert_eq!(world.step_if_valid([enter(2)])?, [crowded()]);
    assert_eq!((world.now(), world.facts(), world.violations()), (1, vec![inside(1)], vec![]));
    let mut full_world = gate::World::new([inside(1), inside(2)])?;
    assert_eq!(full_world.step_if_valid(None::<gate::Action>)?, [crowded()]);
    Ok(())
}
