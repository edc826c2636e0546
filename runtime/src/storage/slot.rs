//! The unit of a table's storage.

use super::layout::Version;

pub(crate) type SlotIndex = u32;

/// A bit mask of the versions that contain a row.
pub(super) type Versions = u8;

pub(super) const PRE: Versions = Version::Pre as u8;
pub(super) const POST: Versions = Version::Post as u8;

/// A slot in no version is free.
#[derive(Clone, Copy)]
pub(super) struct Slot<R> {
    pub(super) row: R,
    pub(super) versions: Versions,
}

impl<R> Slot<R> {
    #[inline(always)]
    pub(super) fn is_in(&self, version: Version) -> bool {
        self.versions & version as u8 == version as u8
    }
}
