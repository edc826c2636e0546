//! The output of the example.

use std::process::Command;

use occurs_tests::run_command;

#[test]
fn each_violation_is_printed_after_the_event_that_causes_it() {
    let output = run_command(&mut Command::new(env!("CARGO_BIN_EXE_orders")), "");
    let expected = r#"place(1, lamp, 2)
ship(1)
    ship: failed(1, "stage(order, Paid)")
pay(1)
place(2, lamp, 2)
pay(2)
    oversold(lamp, 1)
ship(1)
cancel(1)
    cancel: failed(1, "stage in [Placed, Paid]")
order 2 still waits for 2 lamps
"#;
    assert_eq!((output.status, output.stdout.as_str()), (0, expected));
}
