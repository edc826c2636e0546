//! Monitors an audit log: `cargo run -p audit -- monitor examples/audit/events.jsonl --explain`.

occurs::rules! { include "../rules/audit.rules"; }

fn main() -> std::process::ExitCode {
    occurs::cli::main::<audit::Rules>()
}
