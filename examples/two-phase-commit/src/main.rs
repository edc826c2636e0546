//! Model-checks two-phase commit:
//! `cargo run -p two-phase-commit -- search examples/two-phase-commit/managers.lp --for violation`

occurs::rules! {
    mod commit;
    include "../rules/commit.rules";
}

fn main() -> std::process::ExitCode {
    occurs::cli::main::<commit::Rules>()
}
