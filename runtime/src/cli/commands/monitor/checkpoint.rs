//! The snapshot file of a monitor.

use std::io::ErrorKind;
use std::path::Path;

use occurs_support::write_atomically;

use crate::cli::commands::job::convert_error;
use crate::model::{Kind, ReadError, Record};
use crate::program::RuleSet;
use crate::world::{Options, SnapshotError, World};

/// Returns `None` if there is no file at `path`.
pub(super) fn load_checkpoint<R: RuleSet>(path: &Path) -> Result<Option<World<R>>, ReadError> {
    match std::fs::read(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        bytes => {
            let world = bytes.map_err(SnapshotError::Io).and_then(|bytes| World::load(&bytes[..]));
            world.map(Some).map_err(|cause| {
                ReadError::new(format!("cannot resume from {}: {cause}", path.display()))
            })
        }
    }
}

/// Fails unless `resumed` has the rigid facts that `initial_facts` give, since no step can change them.
pub(super) fn check_rigid_facts<R: RuleSet>(
    resumed: &World<R>,
    initial_facts: &[R::Fact],
) -> Result<(), ReadError> {
    let initial =
        World::<R>::with_options(initial_facts.iter().copied(), Options::default().history(false))
            .map_err(convert_error)?;
    for (name, world, other) in
        [("`--facts`", &initial, resumed), ("the checkpoint", resumed, &initial)]
    {
        let is_unique = |fact: &R::Fact| fact.schema().kind == Kind::Fact && !other.contains(*fact);
        if let Some(fact) = world.facts().into_iter().find(is_unique) {
            return Err(ReadError::new(format!("cannot resume: only {name} has `{fact}`"))
                .with_help("restore the facts, or start again with another `--checkpoint`"));
        }
    }
    Ok(())
}

pub(super) fn save_checkpoint<R: RuleSet>(path: &Path, world: &World<R>) -> Result<(), ReadError> {
    let mut bytes = Vec::new();
    let result = world.save(&mut bytes).and_then(|()| Ok(write_atomically(path, bytes)?));
    result.map_err(|cause| ReadError::new(format!("cannot write {}: {cause}", path.display())))
}
