//! A large file that stays on disk until its text is needed.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::sync::OnceLock;
use std::thread;

use crate::facts::chunk_index::ChunkIndex;
use crate::facts::source::encoding::DecodedText;

#[derive(Debug)]
pub(crate) struct LargeFile {
    file: File,
    length: usize,
    pub(crate) text: OnceLock<DecodedText>,
    /// Set by the first complete scan in chunks.
    pub(crate) chunk_index: OnceLock<ChunkIndex>,
}

impl LargeFile {
    pub(crate) fn new(file: File, length: usize) -> Self {
        LargeFile { file, length, text: OnceLock::new(), chunk_index: OnceLock::new() }
    }

    pub(crate) fn len(&self) -> usize {
        self.length
    }

    /// Returns a reader of the bytes in `range`. Several can be used concurrently.
    pub(crate) fn read_range(&self, range: Range<usize>) -> impl Read {
        OffsetReader { file: &self.file, offset: range.start as u64 }.take(range.len() as u64)
    }

    /// Returns all bytes. Most of the time goes to page faults, so two threads read a half each.
    pub(crate) fn read_all(&self) -> io::Result<Vec<u8>> {
        // `vec!` leaves the pages untouched, but aborts if the allocation fails.
        Vec::<u8>::new().try_reserve_exact(self.length)?;
        let (mut bytes, middle) = (vec![0; self.length], self.length / 2);
        let (first, second) = bytes.split_at_mut(middle);
        let mut second_result = Ok(());
        thread::scope(|scope| {
            let read_second =
                || second_result = self.read_range(middle..self.length).read_exact(second);
            thread::Builder::new().spawn_scoped(scope, read_second)?;
            self.read_range(0..middle).read_exact(first)
        })?;
        second_result.map(|()| bytes)
    }
}

struct OffsetReader<'f> {
    file: &'f File,
    offset: u64,
}

impl Read for OffsetReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = cfg_select! {
            windows => std::os::windows::fs::FileExt::seek_read(self.file, buffer, self.offset)?,
            unix => std::os::unix::fs::FileExt::read_at(self.file, buffer, self.offset)?,
            _ => return Err(io::ErrorKind::Unsupported.into()),
        };
        self.offset += count as u64;
        // Otherwise a file that was truncated after opening would read as a shorter plan.
        if count == 0 { Err(io::ErrorKind::UnexpectedEof.into()) } else { Ok(count) }
    }
}
