//! The source map: the files and macro tokens of a rule set, and spans in them.

use std::env;
use std::path::{Path, PathBuf};

/// A source range: byte offsets in `file`, or indices of macro tokens if `file` is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: Option<FileId>,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn contains(self, inner: Span) -> bool {
        self.file == inner.file && (self.start..=self.end).contains(&inner.start)
    }

    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(usize);

pub struct File {
    /// Canonical, so that every `include` of a file yields the same path.
    pub path: PathBuf,
    pub text: String,
    /// The span of the first `include` of this file.
    pub included_at: Option<Span>,
}

/// A file and a line, as messages print them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub file: String,
    pub line: usize,
}

#[derive(Default)]
pub struct Sources {
    files: Vec<File>,
    tokens: Vec<proc_macro2::Span>,
    /// The directory that paths in messages are relative to.
    root: PathBuf,
    /// Whether a path outside `root` stays absolute, as it does in rustc's messages.
    keeps_external_paths: bool,
}

impl Sources {
    pub fn relative_to(root: &Path) -> Self {
        Sources { root: root.canonicalize().unwrap_or_default(), ..Sources::default() }
    }

    /// Formats paths as rustc does, relative to the working directory.
    pub fn for_macro() -> Self {
        Sources { keeps_external_paths: true, ..Sources::relative_to(Path::new(".")) }
    }

    pub fn add(&mut self, file: File) -> FileId {
        self.files.push(file);
        FileId(self.files.len() - 1)
    }

    pub fn files(&self) -> &[File] {
        &self.files
    }

    pub fn file(&self, FileId(index): FileId) -> &File {
        &self.files[index]
    }

    /// Converts the span of a token. A macro token is stored, so that its span can be recovered.
    pub fn register_span(&mut self, file: Option<FileId>, token: proc_macro2::Span) -> Span {
        let range = match file {
            Some(_) => token.byte_range(),
            None => {
                self.tokens.push(token);
                self.tokens.len() - 1..self.tokens.len() - 1
            }
        };
        Span { file, start: range.start, end: range.end }
    }

    /// Returns the first and last macro token of `span`. A span in a file maps to its `include`.
    pub fn get_token_spans(&self, span: Span) -> [proc_macro2::Span; 2] {
        let token =
            |index| self.tokens.get(index).copied().unwrap_or_else(proc_macro2::Span::call_site);
        match span.file.map(|file| self.file(file).included_at) {
            None => [token(span.start), token(span.end)],
            Some(Some(include)) => self.get_token_spans(include),
            Some(None) => [proc_macro2::Span::call_site(); 2],
        }
    }

    /// Returns the directory that an `include` at `span` is relative to.
    pub fn get_include_directory(&self, span: Span) -> PathBuf {
        let file = match span.file {
            Some(file) => Some(self.file(file).path.clone()),
            None => self.get_token_spans(span)[0].local_file(),
        };
        let directory = file.as_deref().and_then(Path::parent).map(Path::to_owned);
        directory.unwrap_or_else(get_manifest_directory)
    }

    /// Formats `path` for messages, with `/` as the separator on every platform.
    pub fn format_path(&self, path: &Path) -> String {
        let relative = pathdiff::diff_paths(path, &self.root);
        let relative =
            relative.filter(|_| !self.keeps_external_paths || path.starts_with(&self.root));
        relative.as_deref().unwrap_or(path).to_string_lossy().replace('\\', "/")
    }

    pub fn locate(&self, span: Span) -> Location {
        let Some(file) = span.file.map(|file| self.file(file)) else {
            let [token, _] = self.get_token_spans(span);
            return Location { file: token.file(), line: token.start().line };
        };
        let line = 1 + file.text.bytes().take(span.start).filter(|byte| *byte == b'\n').count();
        Location { file: self.format_path(&file.path), line }
    }

    /// Returns the name of the file that contains `span`, without its directory and extension.
    pub fn get_file_stem(&self, span: Span) -> Option<String> {
        Some(self.file(span.file?).path.file_stem()?.to_string_lossy().into_owned())
    }
}

fn get_manifest_directory() -> PathBuf {
    env::var_os("CARGO_MANIFEST_DIR").map_or_else(|| ".".into(), PathBuf::from)
}
