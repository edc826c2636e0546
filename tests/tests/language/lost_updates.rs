//! Two actions of one step that compute the same new value of a key from its old value.

use occurs::Error;

use self::bank::*;

occurs::rules! {
    mod bank;
    fluent balance(user: u32 => cents: i64);
    fluent visits(=> count: u32);
    fluent level(user: u32 => level: u8) else two_levels;
    fluent owner(=> user: u32);
    fact next_level(level: u8 => next: u8);
    view current_level(user: u32, level: u8);

    op pay(user: u32, _payment: u32, cents: i64) { if balance(user, old); set balance(user, old + cents); }
    op refund(user: u32, cents: i64) { set balance(user, old - cents) <- balance(user, old); }
    op reset(user: u32, _reason: u32) { if balance(user, _); set balance(user, 0); }
    op copy(from: u32, to: u32) { if balance(from, cents); set balance(to, cents); }
    op visit(_user: u32) {}
    op promote(user: u32, _manager: u32) {
        if current_level(user, old), next_level(old, new);
        set level(user, new);
    }
    op claim(user: u32, _ticket: u32) { if owner(previous), previous != user; set owner(user); }

    set visits(count + 1) <- visit(_), visits(count);
    current_level(user, level) <- level(user, level);
    never two_levels(user) <- level(user, low), level(user, high), low < high;
}

fn take_step<const N: usize>(actions: [Action; N]) -> Result<Vec<Violation>, Error> {
    let facts = [
        balance(1, 0),
        balance(2, 7),
        balance(3, 7),
        visits(0),
        level(1, 1),
        next_level(1, 2),
        owner(0),
    ];
    World::new(facts)?.step(actions)
}

#[test]
fn equal_results_are_a_lost_update() -> Result<(), Error> {
    assert_eq!(take_step([pay(1, 100, 5), pay(1, 101, 5)])?, [balance_lost_update(1)]);
    assert_eq!(take_step([pay(1, 100, 5), refund(1, -5)])?, [balance_lost_update(1)]);
    Ok(())
}

#[test]
fn different_results_violate_the_key() -> Result<(), Error> {
    assert_eq!(take_step([pay(1, 100, 5), pay(1, 101, 6)])?, [balance_key(1)]);
    Ok(())
}

#[test]
fn lost_update_is_found_through_laws_views_and_lookups() -> Result<(), Error> {
    assert_eq!(take_step([visit(1), visit(2)])?, [visits_lost_update()]);
    assert_eq!(take_step([promote(1, 8), promote(1, 9)])?, [level_lost_update(1)]);
    Ok(())
}

#[test]
fn duplicate_disjoint_and_blind_writes_are_valid() -> Result<(), Error> {
    assert_eq!(take_step([pay(1, 100, 5), pay(1, 100, 5)])?, []);
    assert_eq!(take_step([pay(2, 100, 5), pay(3, 101, 5)])?, []);
    assert_eq!(take_step([reset(2, 1), reset(2, 2)])?, []);
    assert_eq!(take_step([copy(2, 1), copy(3, 1)])?, []);
    assert_eq!(take_step([claim(1, 1), claim(1, 2)])?, []);
    Ok(())
}
