//! The precedence, the types and the guards of `if`, casts, constants and Rust calls.

use std::time::Duration;

use occurs::Error;

use self::rules::*;
use crate::to_strings;

#[derive(occurs::Value)]
pub enum Level {
    High = 2,
    Low = 0,
    Medium,
}

occurs::rules! {
    mod rules;
    use std::time::Duration;
    const BASE: u8 = 2.pow(3) % 5;
    const LIMIT: u64 = max(BASE as u64, 1) * 1_000;
    fact number(x: i32);
    fact weight(x: i32 => grams: u64);
    fact delay(length: Duration);
    fact alert(level: super::Level);
    fluent once;

    view graded(x: i32, grade: i32);
    graded(x, if x > 1 { 1 } else if x > 0 { 2 } else { 3 } + 10) <- number(x);
    view ratio(name: Symbol, value: f64);
    ratio("half", (n / 2) as f64) <- n in [7];
    ratio("mean", sum { x: number(x) } as f64 / count { number(_) } as f64);
    ratio("seconds", length.as_secs() as f64) <- delay(length), length.as_millis() > 5;
    view guarded(x: i32, value: i32);
    guarded(x, if weight(x, _), 10 / x > 1 { 1 } else { 0 }) <- number(x);
    view heavy(x: i32);
    heavy(x) <- number(x), grams = if weight(x, known) { known } else { 0 }, grams > 5;
    view total(grams: u64);
    total(LIMIT + sum { if weight(x, grams) { grams } else { 1 }: number(x) });
    view highest(level: super::Level);
    highest(max { value: alert(value) });
    op reset { when once { del once; } }
}

#[test]
fn expressions_have_the_values_that_rust_gives_them() -> Result<(), Error> {
    let levels = [Level::High, Level::Low, Level::Medium].map(alert);
    let facts = [number(0), number(3), weight(3, 40), delay(Duration::from_millis(2_500))];
    let expected = [
        graded(0, 13),
        graded(3, 11),
        ratio("half", 3.0),
        ratio("mean", 1.5),
        ratio("seconds", 2.0),
        guarded(0, 0),
        guarded(3, 1),
        heavy(3),
        total(3_041),
        highest(Level::High),
    ];
    assert_eq!(
        to_strings(World::new(facts.into_iter().chain(levels))?.views()),
        to_strings(expected)
    );
    Ok(())
}
