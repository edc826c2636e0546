//! Conflict resolution strategies.

/// The conflict resolution strategy: which of the enabled matches of the highest priority fires.
///
/// ```
#[doc = house!()]
/// use occurs::{Options, Strategy};
///
/// let options = Options::default().strategy(Strategy::Random { seed: 7 });
/// let mut world = World::with_options([door(1), door(2), open(1)], options)?;
/// assert_eq!(world.fire()?.map(Action::from), Some(push(2)));
/// # Ok::<(), occurs::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(alias = "ConflictResolution")]
pub enum Strategy {
    /// The least match by source order, then by arguments.
    #[default]
    InOrder,
    /// The most recently activated match. Ties are resolved as by `InOrder`.
    Recency,
    /// A uniformly random match.
    Random {
        /// The seed of the random number generator. Equal seeds give equal runs.
        seed: u64,
    },
}
