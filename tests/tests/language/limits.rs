//! Deep values do not overflow the stack, and a world without history uses bounded memory.

use occurs::{Error, Interned, List, Options, Record, Strategy, Value};

use self::heap::*;

occurs::rules! {
    pub mod heap;
    enum Nest { Egg(u8), Around(Nest), Among(List<Nest>) }
    fluent nest(shape: Nest);
    fluent ticket(number: u64, desk: Symbol);
    fluent served(=> number: u64);
    view busy(desk: Symbol);

    op wrap { if nest(shape); del nest(shape); add nest(Around(shape)); }
    op serve(number: u64) { if ticket(number, desk); del ticket(number, desk); set served(number); }
    busy(desk) <- ticket(_, desk);
    never lined(shape) <- nest(shape), served(0);
}

const DEPTH: usize = 100_000;

fn build_deep_value(leaf_value: u8) -> Nest {
    (0..DEPTH).fold(Nest::Egg(leaf_value), |inner, level| match level < DEPTH / 2 {
        true => Nest::Around(Interned::new(inner)),
        false => Nest::Among(List::from([inner])),
    })
}

#[test]
fn a_deep_value_is_compared_printed_explained_and_dropped() -> Result<(), Error> {
    let world = World::new([nest(build_deep_value(2)), nest(build_deep_value(1)), served(0)])?;
    assert!(world.facts()[..2] == [nest(build_deep_value(1)), nest(build_deep_value(2))]);
    assert_eq!(nest(build_deep_value(1)).spell(0).matches('(').count(), DEPTH + 2);
    assert_eq!(format!("{:?}", build_deep_value(1)).matches('(').count(), DEPTH + 1);
    assert!(world.explain(lined(build_deep_value(1)), 0)?.to_string().contains("egg(1)"));

    let (left, right) = (build_deep_value(1).to_term(), build_deep_value(2).to_term());
    assert!(left < right && left == left.clone());
    assert_eq!(format!("{left:?}").matches("Integer").count(), 1);
    assert_eq!(std::collections::HashSet::from([left, right]).len(), 2);
    Ok(())
}

#[test]
fn rules_build_values_deeper_than_a_file_may_hold() -> Result<(), Error> {
    let mut world = World::new([nest(Nest::Egg(0))])?;
    world.run(20_000)?;
    assert_eq!(world.facts()[0].to_string().matches("around").count(), 20_000);
    Ok(())
}

#[test]
fn a_long_list_is_compared_and_printed() {
    let [left, right] = [0, 1].map(|last| (0..200_000).chain([last]).collect::<List<u32>>());
    assert!(left < right);
    assert!(left.to_term().to_string().ends_with(",199999,0]"));
}

#[test]
fn with_no_history_a_world_does_not_grow_whether_or_not_it_fires() -> Result<(), Error> {
    for strategy in [Strategy::InOrder, Strategy::Recency, Strategy::Random { seed: 1 }] {
        for is_firing in [false, true] {
            let options = Options::default().history(false).strategy(strategy);
            let mut world = World::with_options([], options)?;
            // After the first `fire`, the agenda is maintained in every step.
            world.fire()?;
            let mut apply_edits = |numbers: std::ops::Range<u64>| {
                for number in numbers {
                    let (new, old) = (ticket(number + 3, "post"), ticket(number, "post"));
                    world.edit([new], [old]).unwrap();
                    if is_firing && number % 2 == 0 {
                        world.fire().unwrap();
                    }
                }
            };
            apply_edits(1..2_000);
            let growth = allocation_counter::measure(|| apply_edits(2_000..22_000)).bytes_current;
            assert!(growth < 50_000, "{strategy:?}, {is_firing}: {growth} bytes");
        }
    }
    Ok(())
}
