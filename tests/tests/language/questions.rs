//! Change feeds, why-not provenance for facts, lazy queries and reseeding.

use occurs::{Changes, Error, Options, Strategy};

use self::access::*;

occurs::rules! {
    pub mod access;
    fluent member(child: Symbol, group: Symbol);
    fluent grant(group: Symbol, file: u32);
    fluent offence(user: Symbol, severity: u8);
    fluent opened(user: Symbol, file: u32);
    view within(child: Symbol, group: Symbol);
    view banned(user: Symbol);
    view may(user: Symbol, file: u32);

    within(child, group) <- member(child, group);
    within(child, outer) <- within(child, inner), member(inner, outer);
    banned(user) <- offence(user, severity), severity > 3;
    may(user, file) <- within(user, group), grant(group, file), not banned(user);
    op open(user: Symbol, file: u32) { if may(user, file); add opened(user, file); }
}

fn explain_absence(world: &World, fact: Fact) -> Result<String, Error> {
    Ok(world.why_absent(fact)?.map(|why| why.to_string()).unwrap_or_default())
}

#[test]
fn changes_of_a_view_are_typed_and_net() -> Result<(), Error> {
    let mut world = World::new([member("ann", "dev"), member("bo", "dev"), grant("dev", 1)])?;
    world.edit(
        [grant("dev", 2), offence("bo", 9), member("ann", "ops"), grant("ops", 1)],
        [grant("dev", 1)],
    )?;
    let build_row = |user: &str, file| May { user: user.into(), file };
    assert_eq!(
        world.changes_to(May::any()),
        Changes { added: vec![build_row("ann", 2)], deleted: vec![build_row("bo", 1)] }
    );
    assert_eq!(world.changes_to(May::any().user("bo")).added, []);
    world.idle()?;
    assert_eq!(world.changes_to(May::any()), Changes { added: vec![], deleted: vec![] });
    world.undo()?;
    assert_eq!(world.changes_to(May::any()).added, [build_row("ann", 2)]);
    Ok(())
}

#[test]
fn absence_is_explained_down_to_the_missing_fact() -> Result<(), Error> {
    let facts =
        [member("ann", "dev"), member("dev", "staff"), member("staff", "dev"), grant("board", 1)];
    let world = World::with_options(facts, Options::default().history(false))?;
    let why = explain_absence(&world, may("ann", 1))?;
    assert!(
        why.contains("matches grant(dev, 1)") && why.contains("matches grant(staff, 1)"),
        "{why}"
    );
    assert!(explain_absence(&world, may("cy", 1))?.contains("nothing matches member(cy, _)"));
    assert!(
        explain_absence(&world, within("ann", "board"))?
            .contains("nothing matches member(dev, board)")
    );
    assert_eq!(world.why_absent(within("ann", "staff"))?, None);
    Ok(())
}

#[test]
fn absence_is_explained_down_to_the_blocking_fact() -> Result<(), Error> {
    let mut world = World::new([member("ann", "dev"), grant("dev", 1), offence("ann", 2)])?;
    assert!(explain_absence(&world, banned("ann"))?.contains("needs `2 > 3`"));
    world.edit([offence("ann", 5)], [])?;
    let for_action = world.why_not(open("ann", 1))?.map(|why| why.to_string()).unwrap_or_default();
    for why in [explain_absence(&world, may("ann", 1))?, for_action] {
        assert!(why.contains("offence(ann, 5), added by the host at step 1"), "{why}");
    }
    Ok(())
}

#[test]
fn current_fact_is_explained_without_history() -> Result<(), Error> {
    let mut world = World::with_options([member("ann", "dev")], Options::default().history(false))?;
    assert!(world.why(within("ann", "dev"), 0)?.to_string().contains("member(ann, dev)"));
    world.edit([grant("dev", 1)], [])?;
    world.idle()?;
    assert!(world.why(may("ann", 1), 2)?.to_string().contains("grant(dev, 1)"));
    assert_eq!(world.why(grant("dev", 1), 2)?.to_string(), "grant(dev, 1)\n");
    assert_eq!(world.why(may("ann", 1), 1), Err(Error::NoHistory));
    std::assert_matches!(world.why(may("bo", 1), 2), Err(Error::DidNotHold { .. }));
    Ok(())
}

#[test]
fn iterator_reads_only_the_rows_that_are_taken() -> Result<(), Error> {
    let world = World::new((0..10_000).map(|file| grant("dev", file)))?;
    let mut first = None;
    let allocations = allocation_counter::measure(|| first = world.iter(Grant::any()).next());
    assert!(first.is_some() && allocations.bytes_total < 100, "{allocations:?}");
    assert_eq!(world.iter(Grant::any().group("dev")).count(), 10_000);
    Ok(())
}

#[test]
fn reseeded_clones_make_other_choices() -> Result<(), Error> {
    let facts = (0..50).map(|file| grant("dev", file)).chain([member("ann", "dev")]);
    let world =
        World::with_options(facts, Options::default().strategy(Strategy::Random { seed: 1 }))?;
    let run_clone = |seed| {
        let mut clone = world.clone();
        clone.set_strategy(Strategy::Random { seed });
        clone.run(10).map(|_| clone.facts())
    };
    assert_eq!(run_clone(2)?, run_clone(2)?);
    assert_ne!(run_clone(2)?, run_clone(3)?);
    Ok(())
}

#[test]
fn actions_of_a_large_step_are_found_until_it_is_undone() -> Result<(), Error> {
    let mut world = World::new([])?;
    for parity in [0, 1] {
        world.step((0..100).rev().map(|index| open("ann", 2 * index + parity)))?;
        for file in 0..200 {
            assert_eq!(world.occurs(open("ann", file), 1)?, file % 2 == parity);
        }
        world.undo()?;
    }
    Ok(())
}
