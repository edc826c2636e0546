//! `World::save` and `World::load`. The differential tests also reload their worlds at random points.

use std::assert_matches;
use std::error::Error;

use occurs::{Event, Options, SnapshotError, Strategy};

use self::kitchen::*;

#[derive(occurs::Value)]
pub struct Heat(u8);

macro_rules! define_kitchen {
    ($module:ident $($rule:tt)*) => {
        occurs::rules! {
            pub mod $module;
            fact cook(name: Symbol);
            fact first_heat(pot: u8, heat: super::Heat);
            fluent heat(pot: u8 => heat: super::Heat);
            fluent level(pot: u8 => litres: i8);
            fluent stirred(name: Symbol, pots: List<u8>);
            fluent opening;
            $($rule)*
        }
    };
}

define_kitchen! {
    kitchen
    first_heat(pot, heat) <- prev heat(pot, heat);
    add at start opening;
    del opening;
    op pour(pot: u8, litres: i8) { if level(pot, old), litres in [-1, 1], (old + litres).abs() < 4; set level(pot, old + litres); }
    op stir(name: Symbol, pot: u8) { if cook(name), level(pot, _), not stirred(name, [pot]); del stirred(name, _); add stirred(name, [pot]); }
    set level(pot, litres - 1) <- level(pot, litres), litres > 3;
    never dry(pot) <- level(pot, litres), litres < 0;
    never jump(pot) <- prev level(pot, old), level(pot, new), new > old + 1;
    never at start cold(pot) <- level(pot, _), not heat(pot, _);
}

define_kitchen! {
    changed_rules
    view full(pot: u8);
    full(pot) <- level(pot, litres), litres >= 2;
    op pour(pot: u8, litres: i8) { set level(pot, litres); }
}

define_kitchen! { other_declarations fluent lid(pot: u8); }

type TestResult = Result<(), Box<dyn Error>>;

fn build_world(options: Options) -> Result<World, occurs::Error> {
    World::with_options(
        [cook("ann"), cook("Bo B"), heat(0, Heat(9)), level(0, 1), level(1, 0)],
        options,
    )
}

fn save_world<R: occurs::RuleSet>(world: &occurs::World<R>) -> Result<Vec<u8>, SnapshotError> {
    let mut file = Vec::new();
    world.save(&mut file).map(|()| file)
}

/// Applies the command that `seed` selects, and formats all that can be observed after it.
fn apply_random_command(world: &mut World, seed: u64) -> String {
    let mut rng = fastrand::Rng::with_seed(seed);
    let (pot, litres) = (rng.u8(..3), rng.i8(-2..7));
    let old_levels = Vec::from_iter(world.query(Level::any().pot(pot)).map(Fact::from));
    let result = match rng.u8(..9) {
        0 => format!("{:?}", world.edit([level(pot, litres), heat(pot, Heat(pot))], old_levels)),
        1 => format!("{:?}", world.idle_until(world.now() + rng.i64(..).rem_euclid(6))),
        2 => format!(
            "{:?}",
            world.step([Event::from(pour(pot, 1)), Event::Delete(heat(0, Heat(9)))])
        ),
        3 => format!("{:?}", world.step_if_valid([pour(pot, -1)])),
        4 => format!("{:?}", world.undo()),
        _ => format!("{:?}", world.fire()),
    };
    result + &describe_world(world)
}

fn describe_world(world: &World) -> String {
    let past = (world.holds(level(0, 1), world.now() / 2), world.trace().map(|plan| plan.len()));
    format!("{world:?} {:?} {:?} {past:?}", world.violations(), world.changes())
}

#[test]
fn loaded_world_behaves_as_the_saved_one() -> TestResult {
    for seed in 0..180 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let strategy =
            [Strategy::InOrder, Strategy::Recency, Strategy::Random { seed }][seed as usize % 3];
        let options =
            Options::default().strategy(strategy).history(rng.bool()).start(rng.i64(-3..3));
        let mut saved = build_world(options)?;
        let mut loaded = saved.clone();
        for index in 0..40 {
            if rng.u8(..6) == 0 {
                loaded = World::load(&save_world(&saved)?[..])?;
                assert_eq!(
                    describe_world(&loaded),
                    describe_world(&saved),
                    "seed {seed}, command {index}"
                );
            }
            let command = rng.u64(..);
            assert_eq!(
                apply_random_command(&mut loaded, command),
                apply_random_command(&mut saved, command),
                "seed {seed}, command {index}"
            );
        }
    }
    Ok(())
}

fn build_version_1_world() -> Result<World, occurs::Error> {
    let mut world = build_world(Options::default().strategy(Strategy::Recency))?;
    world.run(3)?;
    world.edit(
        [level(0, 3), stirred("ann", [1, 2])],
        Vec::from_iter(world.query(Level::any().pot(0)).map(Fact::from)),
    )?;
    Ok(world)
}

const VERSION_1: &[u8] = include_bytes!("version_1.snapshot");

#[test]
fn snapshot_of_version_1_loads() -> TestResult {
    let (mut loaded, mut expected) = (World::load(VERSION_1)?, build_version_1_world()?);
    assert_eq!((loaded.now(), loaded.violations()), (4, vec![jump(0)]));
    assert_eq!(describe_world(&loaded), describe_world(&expected));
    assert_eq!((loaded.fire()?, loaded.fire()?), (expected.fire()?, expected.fire()?));
    Ok(())
}

#[test]
fn every_truncation_and_every_changed_byte_is_an_error() {
    for index in 0..VERSION_1.len() {
        assert_matches!(World::load(&VERSION_1[..index]), Err(SnapshotError::Truncated));
        let mut damaged = VERSION_1.to_vec();
        damaged[index] ^= 1 << (index % 8);
        match World::load(&damaged[..]) {
            result if index < 8 => assert_matches!(result, Err(SnapshotError::NotASnapshot)),
            result => assert_matches!(result, Err(SnapshotError::Damaged)),
        }
    }
}

#[test]
fn later_format_version_is_named() {
    let mut file = VERSION_1.to_vec();
    file[8] = 2;
    let checksum = crc32fast::hash(&file[..20]);
    file[20..24].copy_from_slice(&checksum.to_le_bytes());
    assert_matches!(World::load(&file[..]), Err(SnapshotError::UnsupportedVersion { version: 2 }));
}

#[test]
fn snapshot_loads_after_the_rules_change() -> TestResult {
    let loaded = changed_rules::World::load(VERSION_1)?;
    assert_eq!(
        crate::to_strings(loaded.facts()),
        crate::to_strings(build_version_1_world()?.facts())
    );
    assert_eq!((loaded.now(), loaded.views()), (4, vec![changed_rules::full(0)]));
    Ok(())
}

#[test]
fn rigid_facts_are_derived_by_the_loading_rules() -> TestResult {
    occurs::rules! { mod before; fact staff(id: u8); fact allowed(id: u8); allowed(id) <- staff(id); }
    occurs::rules! { mod after; fact staff(id: u8); fact allowed(id: u8); allowed(id + 10) <- staff(id); }
    let saved = before::World::new([before::staff(1), before::staff(2), before::allowed(2)])?;
    let resaved = before::World::load(&save_world(&saved)?[..])?;
    assert_eq!(resaved.facts(), saved.facts());
    assert_eq!(
        after::World::load(&save_world(&resaved)?[..])?.facts(),
        after::World::new([after::staff(1), after::staff(2), after::allowed(2)])?.facts()
    );
    let overflowing = save_world(&before::World::new([before::staff(250)])?)?;
    assert_matches!(after::World::load(&overflowing[..]), Err(SnapshotError::Rules(_)));
    Ok(())
}

#[test]
fn other_declarations_are_named() {
    assert_eq!(
        other_declarations::World::load(VERSION_1).unwrap_err().to_string(),
        "the snapshot is for other declarations; only the rules have `fluent lid(pot: u8)`"
    );
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Opaque;

impl occurs::Value for Opaque {}

#[test]
fn value_that_cannot_be_read_fails_on_saving() -> TestResult {
    occurs::rules! { mod opaque; fluent holds_value(value: crate::snapshots::Opaque); }
    let world = opaque::World::new([opaque::holds_value(Opaque)])?;
    assert_matches!(save_world(&world), Err(SnapshotError::Unreadable { .. }));
    Ok(())
}
