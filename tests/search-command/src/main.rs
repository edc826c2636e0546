//! The shared command line, for the rule set that the environment variable `RULE_SET` names.

use std::process::ExitCode;

use occurs::cli;

occurs::rules! { mod counter; include "../cases/counter.rules"; }
occurs::rules! { mod dial; include "../cases/dial.rules"; }
occurs::rules! { mod frog; include "../cases/frog.rules"; }
occurs::rules! { mod journal; include "../cases/journal.rules"; }
occurs::rules! { mod sender; include "../cases/sender.rules"; }
occurs::rules! { mod tank; include "../cases/tank.rules"; }
occurs::rules! { mod vault; include "../cases/vault.rules"; }

fn main() -> ExitCode {
    match std::env::var("RULE_SET").as_deref() {
        Ok("counter") => cli::main::<counter::Rules>(),
        Ok("dial") => cli::main::<dial::Rules>(),
        Ok("frog") => cli::main::<frog::Rules>(),
        Ok("journal") => cli::main::<journal::Rules>(),
        Ok("sender") => cli::main::<sender::Rules>(),
        Ok("tank") => cli::main::<tank::Rules>(),
        Ok("vault") => cli::main::<vault::Rules>(),
        other => {
            eprintln!("error: RULE_SET must name a file in `cases`, but is {other:?}");
            ExitCode::FAILURE
        }
    }
}
