//! History: queries about earlier steps, undo, rewind and traces.

use occurs::{Error, Event, Options};

use self::door::*;

occurs::rules! {
    pub mod door;
    fact hinged(door: u8);
    fluent open(door: u8);
    view draught;
    op push(door: u8) { add open(door); }
    op pull(door: u8) { del open(door); }
    draught <- open(a), open(b), a < b;
    never slammed(door) <- prev open(door), not open(door);
}

fn build_world_with_history() -> Result<World, Error> {
    let mut world = World::new([hinged(1), open(1)])?;
    world.step([push(2)])?;
    world.idle_until(10)?;
    world.step([pull(1)])?;
    Ok(world)
}

#[test]
fn holds_and_occurs_query_any_recorded_step() -> Result<(), Error> {
    let world = build_world_with_history()?;
    let find_valid_steps =
        |fact| Vec::from_iter((0..=11).filter(|step| world.holds(fact, *step).unwrap()));
    assert_eq!(find_valid_steps(open(1)), Vec::from_iter(0..=10));
    assert_eq!(find_valid_steps(draught()), Vec::from_iter(1..=10));
    assert_eq!(find_valid_steps(hinged(1)).len(), 12);
    assert_eq!(Vec::from_iter((0..=11).filter(|step| world.occurs(push(2), *step).unwrap())), [1]);
    assert_eq!(world.events(11)?, [Event::Action(pull(1))]);
    assert_eq!(world.held_since(open(2), 7)?, Some(1));
    assert_eq!(world.holds(open(1), 12), Err(Error::NoSuchStep { step: 12, first: 0, last: 11 }));
    Ok(())
}

#[test]
fn undo_restores_facts_views_and_violations() -> Result<(), Error> {
    let mut world = build_world_with_history()?;
    world.idle()?;
    world.undo()?;
    assert_eq!((world.now(), world.violations()), (11, vec![slammed(1)]));
    world.undo()?;
    assert_eq!((world.now(), world.violations(), world.views()), (10, vec![], vec![draught()]));
    assert_eq!(world.step([pull(2)])?, [slammed(2)]);
    assert!(!world.occurs(pull(1), 11)?);
    world.rewind(0)?;
    assert_eq!(world.facts(), [hinged(1), open(1)]);
    assert_eq!(world.undo(), Err(Error::NoSuchStep { step: -1, first: 0, last: 0 }));
    Ok(())
}

#[test]
fn replaying_the_trace_reproduces_the_state() -> Result<(), Error> {
    let (world, mut replayed) = (build_world_with_history()?, World::new([hinged(1), open(1)])?);
    replayed.follow(&world.trace()?)?;
    assert_eq!((replayed.now(), replayed.facts()), (world.now(), world.facts()));
    Ok(())
}

#[test]
fn without_history_only_the_current_step_is_accessible() -> Result<(), Error> {
    let mut world = World::with_options([], Options::default().history(false))?;
    world.step([push(1)])?;
    assert_eq!(world.holds(open(1), 1), Ok(true));
    assert_eq!(
        (world.holds(open(1), 0), world.undo()),
        (Err(Error::NoHistory), Err(Error::NoHistory))
    );
    Ok(())
}

#[test]
fn without_history_memory_does_not_grow_with_the_steps() -> Result<(), Error> {
    let measure_retained_bytes = |history| {
        let mut world = World::with_options([], Options::default().history(history)).unwrap();
        let mut run_steps = |step_count| {
            (0..step_count).for_each(|index| {
                _ = world.step([push(index as u8), pull((index + 9) as u8)]).unwrap()
            })
        };
        run_steps(1000);
        allocation_counter::measure(|| run_steps(5000)).bytes_current
    };
    assert!(measure_retained_bytes(false) < 1000);
    assert!(measure_retained_bytes(true) > 100_000);
    Ok(())
}
