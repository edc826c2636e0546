//! Loading is linear in the instance, and a step costs the same for any number of idle robots and shelves.

use asprilo_check::a::{World, height, r#move, pickup, robot, shelf, width};
use asprilo_check::{a, b, c, m, md};
use occurs::{Error, Input, Options, RuleSet, Source, probes};

/// Returns the probe counts of loading, and of 200 steps in which two loaded robots move.
fn count_probes(idle_count: i32) -> Result<[u64; 2], Error> {
    let idle_objects = (3..idle_count + 3).flat_map(|id| [robot(id, id, 3), shelf(id, id, 4)]);
    let active_objects = [1, 2].into_iter().flat_map(|id| [robot(id, 1, id), shelf(id, 1, id)]);
    let initial_probes = probes();
    let mut world =
        World::new(idle_objects.chain(active_objects).chain([width(idle_count + 3), height(4)]))?;
    // The first step has no previous delta and is evaluated in full, so it counts as loading.
    world.step([pickup(1), pickup(2)])?;
    let probes_after_loading = probes();
    for dx in [1, -1].repeat(100) {
        assert_eq!(world.step([r#move(1, dx, 0), r#move(2, dx, 0)])?, []);
    }
    Ok([probes_after_loading - initial_probes, probes() - probes_after_loading])
}

#[test]
fn step_probe_count_is_independent_of_the_idle_object_count() -> Result<(), Error> {
    let ([small_loading, small_steps], [large_loading, large_steps]) =
        (count_probes(20)?, count_probes(2000)?);
    assert_eq!(small_steps, large_steps);
    assert!(large_loading <= 100 * small_loading);
    Ok(())
}

fn count_check_probes<R: RuleSet>(object_count: u32) -> Result<u64, Box<dyn std::error::Error>> {
    let text = String::from_iter((1..=object_count).map(|id| {
        format!(
            "init(object(node,{id}),value(at,({id},1))). init(object(robot,{id}),value(at,({id},1))).
             init(object(shelf,{id}),value(at,({id},1))). init(object(product,{id}),value(on,({id},1))).
             init(object(order,{id}),value(line,({id},1))).\n"
        )
    }));
    let input = Input::<R>::read(&[Source::new("instance.lp", text)])?;
    let initial_probes = probes();
    input.world(Options::default())?.follow(&input.plan)?;
    Ok(probes() - initial_probes)
}

#[test]
fn probe_count_of_each_domain_is_linear_in_the_instance() {
    for count_probes in [
        count_check_probes::<a::Rules>,
        count_check_probes::<b::Rules>,
        count_check_probes::<c::Rules>,
        count_check_probes::<m::Rules>,
        count_check_probes::<md::Rules>,
    ] {
        let [small, large] = [40, 400].map(|object_count| count_probes(object_count).unwrap());
        assert!(large <= 20 * small, "{small} probes for 40 objects, {large} for 400");
    }
}
