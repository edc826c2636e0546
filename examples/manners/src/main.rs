//! Miss Manners, by forward chaining: `cargo run -p manners -- run examples/manners/guests.lp --state`

occurs::rules! {
    mod manners;
    include "../rules/manners.rules";
}

fn main() -> std::process::ExitCode {
    occurs::cli::main::<manners::Rules>()
}
