//! Runtime monitoring: applies a shop's events one per step, and prints the violations of each.
//!
//! The rules are compiled ahead of time:
//! `cargo xtask gen examples/orders/rules/shop.rules -o examples/orders/src/shop.rs`.

include!("shop.rs");

use shop::{Owed, World, cancel, pay, place, ship, stock};

fn main() -> Result<(), occurs::Error> {
    let mut world = World::new([stock("lamp", 3)])?;
    let events =
        [place(1, "lamp", 2), ship(1), pay(1), place(2, "lamp", 2), pay(2), ship(1), cancel(1)];
    for event in events {
        println!("{event}");
        for violation in world.step([event])? {
            println!("    {violation}");
        }
    }
    for Owed { order, units, .. } in world.query(Owed::any().item("lamp")) {
        println!("order {order} still waits for {units} lamps");
    }
    Ok(())
}
