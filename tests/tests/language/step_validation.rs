//! Which violations a step reports, and which steps `step_if_valid` rejects.

use occurs::Error;

occurs::rules! {
    mod yard;
    fluent at(robot: u32 => x: i32);
    fluent parked(robot: u32);
    op drive(robot: u32, dx: i32) { if at(robot, x); set at(robot, x + dx); }
    never jump(robot) <- prev at(robot, from), at(robot, to), (to - from).abs() > 1;
    never stalled(robot) <- parked(robot), not drive(robot, _);
}

#[test]
fn transition_check_is_reported_in_every_step_that_violates_it() -> Result<(), Error> {
    use yard::*;
    let mut world = World::new([at(1, 0)])?;
    assert_eq!(world.step([drive(1, 5)])?, [jump(1)]);
    assert_eq!(world.step([drive(1, 7)])?, [jump(1)]);
    assert_eq!(world.step_if_valid([drive(1, 100)])?, [jump(1)]);
    assert!(world.contains(at(1, 12)));
    assert_eq!(world.step_if_valid([drive(1, 1)])?, []);
    Ok(())
}

#[test]
fn transition_check_is_reported_for_skipped_idle_steps() -> Result<(), Error> {
    use yard::*;
    let mut world = World::new([at(1, 0), parked(1)])?;
    assert_eq!(world.idle_until(10)?, [stalled(1)]);
    assert_eq!(world.idle_until(1_000_000_000)?, [stalled(1)]);
    assert_eq!(world.idle()?, [stalled(1)]);
    assert_eq!(world.idle_until(world.now())?, []);
    Ok(())
}

macro_rules! test_new_matches {
    ($module:ident, $backend:ident) => {
        mod $module {
            use occurs::Error;

            use self::bank::*;

            occurs::rules! {
                #[backend($backend)]
                mod bank;
                fluent balance(user: u32 => cents: i64);
                fluent loan(user: u32, id: u32);
                fluent insured(id: u32);
                fluent inside(user: u32);
                fluent load(item: u32, kilos: u32);
                op pay(user: u32, _payment: u32, cents: i64) { if balance(user, old); set balance(user, old + cents); }
                never overdrawn(user) <- balance(user, cents), cents < 0;
                never uninsured(user) <- loan(user, id), not insured(id);
                never crowded <- count { inside(_) } > 1;
                never overloaded <- sum { kilos: load(_, kilos) } > 10;
            }

            fn try_edit(world: &mut World, added: &[Fact], deleted: &[Fact]) -> Result<Vec<Violation>, Error> {
                let added = added.iter().copied().map(occurs::Event::Add);
                world.step_if_valid(added.chain(deleted.iter().copied().map(occurs::Event::Delete)))
            }

            #[test]
            fn new_value_is_a_new_match() -> Result<(), Error> {
                let mut world = World::new([balance(1, -1), balance(2, 0)])?;
                assert_eq!(world.step_if_valid([pay(1, 100, -1_000_000)])?, [overdrawn(1)]);
                assert_eq!((world.now(), world.contains(balance(1, -1))), (0, true));
                assert_eq!(world.step_if_valid([pay(2, 101, 5)])?, []);
                assert_eq!(world.step_if_valid([pay(1, 102, 0)])?, []);
                assert_eq!(world.step_if_valid([pay(1, 103, 5)])?, []);
                assert_eq!((world.now(), world.facts()), (3, vec![balance(1, 4), balance(2, 5)]));
                Ok(())
            }

            #[test]
            fn insertion_or_deletion_is_rejected_only_if_it_creates_a_match() -> Result<(), Error> {
                let mut world = World::new([loan(1, 1), loan(1, 2), loan(1, 3), insured(3)])?;
                assert_eq!(try_edit(&mut world, &[loan(1, 4)], &[])?, [uninsured(1)]);
                assert_eq!(try_edit(&mut world, &[], &[insured(3)])?, [uninsured(1)]);
                assert_eq!(try_edit(&mut world, &[], &[loan(1, 2)])?, []);
                assert_eq!((world.now(), world.violations()), (1, vec![uninsured(1)]));
                Ok(())
            }

            #[test]
            fn violated_count_may_only_decrease_and_violated_sum_may_not_change() -> Result<(), Error> {
                let mut world = World::new([inside(1), inside(2), inside(3), load(1, 20)])?;
                assert_eq!(try_edit(&mut world, &[inside(4)], &[])?, [crowded()]);
                assert_eq!(try_edit(&mut world, &[inside(4)], &[inside(3)])?, [crowded()]);
                assert_eq!(try_edit(&mut world, &[], &[inside(3)])?, []);
                assert_eq!(try_edit(&mut world, &[load(2, 1)], &[])?, [overloaded()]);
                assert_eq!(try_edit(&mut world, &[load(2, 0)], &[])?, []);
                Ok(())
            }
        }
    };
}

test_new_matches!(on_ascent, ascent);
test_new_matches!(on_crepe, crepe);
test_new_matches!(on_reference, reference);
