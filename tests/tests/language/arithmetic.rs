//! Checked arithmetic, operator precedence, and the rollback of a failed step.

use std::panic::{AssertUnwindSafe, catch_unwind};

use occurs::{Error, Fault};

use self::calculator::*;

occurs::rules! {
    pub mod calculator;
    fluent total(=> value: u8);
    fluent touched;
    fluent pair(a: i32, b: i32);
    fact divisor(value: i32);
    view ratio(value: i32);
    view mixed(value: i64);
    fn panic_on_13(value: u8) -> u8 { assert!(value != 13); value }

    op increase(amount: u8) { add touched; set total(panic_on_13(value + amount)) <- total(value); }
    op divide(part_count: u8) { set total(value / part_count) <- total(value); }
    ratio(q) <- q = a / b, q > 0, divisor(b), pair(a, b);
    mixed(-(a - b).abs() as i64 * 3_000_000_000 + (a % 4) as i64) <- pair(a, b), b > 100;
}

#[test]
fn arithmetic_error_names_rule_and_step_and_rolls_back() -> Result<(), Error> {
    let mut world = World::new([total(250)])?;
    let Err(Error::Arithmetic { fault, rule, step }) = world.step([increase(6)]) else {
        panic!("expected `Error::Arithmetic`")
    };
    assert_eq!((fault, rule.name, rule.line, step), (Fault::Overflow, "increase", 19, 1));
    assert!(rule.file.ends_with("arithmetic.rs"));
    let message = world.step([divide(0)]).unwrap_err().to_string();
    assert!(message.starts_with("division by zero in the rule `divide`"), "{message}");
    assert_eq!((world.now(), world.facts()), (0, vec![total(250)]));
    world.step([divide(2)])?;
    assert_eq!(world.facts(), [total(125)]);
    Ok(())
}

#[test]
fn panic_in_a_function_rolls_back_the_step() -> Result<(), Error> {
    let mut world = World::new([total(12)])?;
    let payload = catch_unwind(AssertUnwindSafe(|| world.step([increase(1)]))).unwrap_err();
    assert_eq!(payload.downcast_ref(), Some(&"assertion failed: value != 13"));
    world.idle()?;
    assert_eq!((world.now(), world.facts()), (1, vec![total(12)]));
    Ok(())
}

#[test]
fn guard_applies_regardless_of_literal_order() -> Result<(), Error> {
    assert_eq!(World::new([divisor(2), pair(6, 0), pair(6, 2)])?.views(), [ratio(3)]);
    Ok(())
}

#[test]
fn operator_precedence_matches_rust() -> Result<(), Error> {
    assert_eq!(World::new([pair(-7, 101)])?.views(), [mixed(-108 * 3_000_000_000 - 3)]);
    Ok(())
}
