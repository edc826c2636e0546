//! A river-crossing puzzle, by search: `cargo run -p river -- search examples/river/farm.lp`

occurs::rules! {
    mod river;
    include "../rules/river.rules";
}

fn main() -> std::process::ExitCode {
    occurs::cli::main::<river::Rules>()
}
