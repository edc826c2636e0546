//! Replaces a file atomically.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

/// Writes `contents` to a temporary file and renames that to `path`, so that a failure leaves no
/// partial file.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    let directory = Path::new(".").join(path.parent().unwrap_or(path));
    // `File::create_new` applies the umask, whereas `tempfile` would make the file private.
    let mut file = tempfile::Builder::new().make_in(directory, |path| File::create_new(path))?;
    file.write_all(contents.as_ref())?;
    file.as_file().sync_data()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
