//! An authorization service: prints the permissions that each step changes, explains two decisions, and
//! restarts from a snapshot.

use std::error::Error;

use self::access::*;

occurs::rules! { include "../rules/access.rules"; }

fn main() -> Result<(), Box<dyn Error>> {
    let facts =
        [user("ann"), user("bo"), owner("budget", "ann"), grant("staff", Right::Read, "budget")];
    let mut world = World::new(facts)?;
    apply_actions(&mut world, &[join("bo", "finance"), join("finance", "staff")])?;
    apply_actions(&mut world, &[join("staff", "finance")])?;
    explain_decision(&world, permitted("bo", Right::Read, "budget"))?;
    apply_actions(&mut world, &[report("bo", "ann"), report("bo", "audit")])?;

    let mut snapshot = Vec::new();
    world.save(&mut snapshot)?;
    let mut world = World::load(&snapshot[..])?;
    println!("restarted at step {}", world.now());

    apply_actions(&mut world, &[report("bo", "ann")])?;
    explain_decision(&world, permitted("bo", Right::Read, "budget"))?;
    Ok(())
}

/// Takes one step unless it is invalid, and prints its change feed.
fn apply_actions(world: &mut World, actions: &[Action]) -> Result<(), occurs::Error> {
    actions.iter().for_each(|action| println!("{action}"));
    if let Some(violation) = world.step_if_valid(actions.iter().copied())?.first() {
        println!("  rejected: {violation}");
        return Ok(());
    }
    let changes = world.changes_to(Permitted::any());
    changes.added.iter().for_each(|row| println!("  + {row}"));
    changes.deleted.iter().for_each(|row| println!("  - {row}"));
    Ok(())
}

fn explain_decision(world: &World, permission: Fact) -> Result<(), occurs::Error> {
    match world.why_absent(permission)? {
        Some(denial) => print!("denied: {denial}"),
        None => print!("allowed: {}", world.why(permission, world.now())?),
    }
    Ok(())
}
