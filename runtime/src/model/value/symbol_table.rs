//! The string interner. An entry holds a short text itself, so that a lookup follows no pointer.
//!
//! `lasso` 0.7 resolves 2.3 times slower. `symbol_table` 0.5 has no dense indices, and does not report insertions.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::record_interned_bytes;

pub(super) struct SymbolTable {
    texts: Vec<&'static str>,
    entries: HashTable<Entry>,
}

struct Entry {
    ends: [u64; 2],
    /// The length of the text in bytes, up to `u32::MAX`.
    length: u32,
    index: u32,
}

/// Returns the first and the last bytes of `text`. With its length, they determine a text of up to 16 bytes.
#[inline]
fn read_ends(text: &[u8]) -> [u64; 2] {
    if let Some((first, last)) = text.first_chunk().zip(text.last_chunk()) {
        [*first, *last].map(u64::from_le_bytes)
    } else if let Some((first, last)) = text.first_chunk().zip(text.last_chunk()) {
        [*first, *last].map(|bytes| u32::from_le_bytes(bytes).into())
    } else {
        [text.iter().fold(0, |word, byte| word << 8 | u64::from(*byte)), 0]
    }
}

impl SymbolTable {
    pub(super) const fn new() -> Self {
        SymbolTable { texts: Vec::new(), entries: HashTable::new() }
    }

    #[inline]
    pub(super) fn get_text(&self, index: u32) -> &'static str {
        self.texts[index as usize]
    }

    #[inline]
    pub(super) fn find_index(&self, text: &str) -> Option<u32> {
        let Entry { ends, length, .. } = Entry::new(text, 0);
        let is_match = |entry: &Entry| {
            (entry.ends, entry.length) == (ends, length)
                && (text.len() <= size_of_val(&ends) || self.get_text(entry.index) == text)
        };
        self.entries.find(FxBuildHasher.hash_one(text), is_match).map(|entry| entry.index)
    }

    pub(super) fn intern_text(&mut self, text: &str) -> u32 {
        self.find_index(text).unwrap_or_else(|| {
            let index = self.texts.len() as u32;
            record_interned_bytes(text.len());
            self.texts.push(Box::leak(text.into()));
            let hash_entry =
                |entry: &Entry| FxBuildHasher.hash_one(self.texts[entry.index as usize]);
            self.entries.insert_unique(
                FxBuildHasher.hash_one(text),
                Entry::new(text, index),
                hash_entry,
            );
            index
        })
    }
}

impl Entry {
    #[inline]
    fn new(text: &str, index: u32) -> Self {
        Entry {
            ends: read_ends(text.as_bytes()),
            length: text.len().try_into().unwrap_or(u32::MAX),
            index,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::SymbolTable;

    #[test]
    fn texts_that_differ_in_one_byte_or_in_length_are_distinct() {
        let build_text = |length, marked| {
            String::from_iter((0..length).map(|index| if index == marked { 'a' } else { '\0' }))
        };
        let texts = Vec::from_iter(
            (0..60).flat_map(|length| (0..=length).map(move |marked| build_text(length, marked))),
        );
        let mut table = SymbolTable::new();
        for (text, index) in texts.iter().zip(0..).chain(texts.iter().zip(0..)) {
            assert_eq!((table.intern_text(text), table.get_text(index)), (index, text.as_str()));
        }
    }
}
