//! The directive `#include`.

use std::collections::BTreeSet;
use std::env;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::{Parser, SyntaxError};

/// What an `#include` names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Include {
    /// `#include "path".`
    File {
        /// The path, for [`find_included_files`].
        path: String,
        /// The bytes of the string.
        span: Range<usize>,
    },
    /// `#include <incmode>.`, clingo's built-in loop for incremental solving.
    IncrementalMode,
}

impl Parser<'_> {
    /// Reads an `#include` directive, from its keyword to its dot.
    pub fn parse_include(&mut self) -> Result<Include, SyntaxError> {
        self.expect("#include")?;
        let span = self.span();
        let include = if self.eat("<") {
            self.expect("incmode")?;
            self.expect(">")?;
            Include::IncrementalMode
        } else {
            Include::File { path: self.parse_string()?, span }
        };
        self.expect(".").map(|()| include)
    }
}

/// The distinct existing files that `#include "path"` can mean, in clingo's search order: relative
/// to the working directory, to `including_directory`, and to each directory of `CLINGOPATH`.
///
/// clingo reads the first, unless it has already read a file with the same canonical path.
pub fn find_included_files(path: &str, including_directory: &Path) -> Vec<PathBuf> {
    let library_path = env::var_os("CLINGOPATH").unwrap_or_default();
    let directories = [PathBuf::new(), including_directory.to_owned()];
    let mut canonical_paths = BTreeSet::new();
    (directories.into_iter().chain(env::split_paths(&library_path)))
        .map(|directory| directory.join(path))
        .filter(|file| file.canonicalize().is_ok_and(|file| canonical_paths.insert(file)))
        .collect()
}
