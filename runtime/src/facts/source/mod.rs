//! Opens fact files, and maps byte offsets to source locations.

mod encoding;
pub(super) mod large_file;

use std::borrow::Cow;
use std::fs::{File, Metadata};
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use occurs_terms::{Parser, SyntaxError, Token};

use crate::facts::source::encoding::{DecodedText, decode, decode_bytes};
use crate::facts::source::large_file::LargeFile;
use crate::model::{Place, ReadError};

/// A source of at least this size is read in chunks, and stays on disk if possible.
pub(super) const LARGE_SOURCE_BYTES: usize = 1 << 20;

/// The text of a fact file, with its name for messages.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) path: PathBuf,
    content: Content,
    /// The line number of the start of the text. It exceeds 1 only in an excerpt.
    first_line: usize,
}

#[derive(Clone, Debug)]
enum Content {
    Text(DecodedText),
    Large(Arc<LargeFile>),
    /// A pipe that held nothing but whitespace.
    BlankPipe,
}

impl Source {
    /// Creates a source from a string.
    pub fn new(name: impl Into<PathBuf>, text: impl Into<String>) -> Source {
        let content = Content::Text(DecodedText::from(text.into()));
        Source { path: name.into(), content, first_line: 1 }
    }

    /// A source with the same name whose `text` is derived from this one's.
    pub(crate) fn with_text(&self, text: String) -> Source {
        let content = Content::Text(DecodedText { text, is_lossy: self.is_lossy() });
        Source { path: self.path.clone(), content, first_line: 1 }
    }

    /// A source with the same name whose `text` is the part of this one's from `first_line` on.
    pub(crate) fn create_excerpt(&self, text: String, first_line: usize) -> Source {
        Source { first_line, ..self.with_text(text) }
    }

    /// Returns the text, unless it is that of a large file.
    pub(crate) fn into_text(self) -> Option<String> {
        if let Content::Text(decoded) = self.content { Some(decoded.text) } else { None }
    }

    pub(crate) fn is_lossy(&self) -> bool {
        self.get_decoded_text().is_some_and(|decoded| decoded.is_lossy)
    }

    /// Opens a file, or reads standard input if the path is `-`. A file of 1 MiB or more stays open, and
    /// is read when its facts are.
    pub fn open(path: impl AsRef<Path>) -> Result<Source, ReadError> {
        let (path, content) = match path.as_ref() {
            path if path == Path::new("-") => {
                (Path::new("<stdin>"), decode(io::stdin(), 0).map(classify_piped_text))
            }
            path => (path, File::open(path).and_then(open_content)),
        };
        let content = content.map_err(|cause| create_io_error(path, &cause))?;
        Ok(Source { path: path.to_owned(), content, first_line: 1 })
    }

    /// The file name in messages.
    pub fn name(&self) -> Cow<'_, str> {
        self.path.to_string_lossy()
    }

    /// Returns the decoded text, for a parser of another format. It may start with a byte-order mark.
    pub fn read_text(&self) -> Result<&str, ReadError> {
        self.reject_blank_pipe()?;
        self.load_text()?;
        Ok(self.text())
    }

    /// Returns a prefix of the text, for format detection: all of it, or the first
    /// `byte_count` bytes of a large file that is not loaded.
    pub fn read_prefix(&self, byte_count: u64) -> Result<Cow<'_, str>, ReadError> {
        let Some(file) = self.get_unloaded_file() else { return Ok(self.text().into()) };
        let length = byte_count.min(file.len() as u64) as usize;
        let prefix = decode(file.read_range(0..length), length);
        Ok(prefix.map_err(|cause| create_io_error(&self.path, &cause))?.text.into())
    }

    pub(crate) fn is_blank_pipe(&self) -> bool {
        matches!(self.content, Content::BlankPipe)
    }

    /// A solver that fails prints nothing, which must not pass as an empty plan.
    pub(crate) fn reject_blank_pipe(&self) -> Result<(), ReadError> {
        let cause = "it is empty; the command that writes to it may have failed";
        if self.is_blank_pipe() {
            Err(create_io_error(&self.path, &io::Error::other(cause)))
        } else {
            Ok(())
        }
    }

    /// Returns the file if it is large and its text is not loaded.
    pub(crate) fn get_unloaded_file(&self) -> Option<&LargeFile> {
        match &self.content {
            Content::Large(file) if file.text.get().is_none() => Some(file),
            _ => None,
        }
    }

    pub(crate) fn load_text(&self) -> Result<(), ReadError> {
        let Some(file) = self.get_unloaded_file() else { return Ok(()) };
        let text = file.read_all().map(decode_bytes);
        let text = text.map_err(|cause| create_io_error(&self.path, &cause))?;
        file.text.get_or_init(|| text);
        Ok(())
    }

    /// Empty for a large file until `load_text` is called.
    pub(crate) fn text(&self) -> &str {
        self.get_decoded_text().map_or("", |decoded| &decoded.text)
    }

    fn get_decoded_text(&self) -> Option<&DecodedText> {
        match &self.content {
            Content::Text(decoded) => Some(decoded),
            Content::Large(file) => file.text.get(),
            Content::BlankPipe => None,
        }
    }

    /// Rejects a string with undecodable bytes, because different bytes would become one symbol.
    /// They are harmless in a comment or a script, and a syntax error anywhere else.
    pub(crate) fn validate_encoding(&self) -> Result<(), ReadError> {
        let Some(DecodedText { text, is_lossy: true }) = self.get_decoded_text() else {
            return Ok(());
        };
        let mut parser = Parser::new(text, 0);
        while !parser.at_end() {
            if parser.peek() == Some(Token::Text)
                && parser.text().contains(char::REPLACEMENT_CHARACTER)
            {
                let error = ReadError::new("this string is not valid UTF-8")
                    .with_location(self.locate_span(parser.span()));
                return Err(error.with_help("save the file as UTF-8"));
            }
            parser.advance();
        }
        Ok(())
    }

    /// Adds the location of `error`, and help if the text there shows its cause.
    pub(crate) fn locate_error(&self, SyntaxError { message, span }: SyntaxError) -> ReadError {
        let location = self.locate_span(span.clone());
        let has_other_encoding = location.excerpt.contains(['\0', char::REPLACEMENT_CHARACTER]);
        let error = ReadError::new(message).with_location(location);
        if has_other_encoding {
            error.with_help("the file may have another encoding; save it as UTF-8")
        } else if Parser::new(self.text(), span.start).at_end() {
            error.with_help("the file may have been cut off")
        } else {
            error
        }
    }

    /// Returns the location of the byte range `span` of [`read_text`](Source::read_text).
    ///
    /// # Panics
    ///
    /// If `span.start` is not a character boundary of the text.
    pub fn locate_span(&self, span: Range<usize>) -> Place {
        /// The characters kept before the span, because one line can hold a whole plan.
        const CONTEXT_CHARACTERS: usize = 100;
        let (before, after) = self.text().split_at(span.start);
        let prefix =
            before.chars().rev().take_while(|c| !matches!(c, '\n' | '\r')).take(CONTEXT_CHARACTERS);
        let prefix_length: usize = prefix.map(char::len_utf8).sum();
        let suffix =
            after.chars().take_while(|c| !matches!(c, '\n' | '\r')).take(2 * CONTEXT_CHARACTERS);
        let suffix_length: usize = suffix.map(char::len_utf8).sum();
        Place {
            file: self.name().into_owned(),
            line: self.first_line + memchr::memchr_iter(b'\n', before.as_bytes()).count(),
            excerpt: self.text()[span.start - prefix_length..span.start + suffix_length].to_owned(),
            span: prefix_length..prefix_length + span.len().min(suffix_length),
        }
    }
}

fn open_content(file: File) -> io::Result<Content> {
    let metadata = file.metadata()?;
    Ok(match usize::try_from(metadata.len()).unwrap_or(usize::MAX) {
        length @ LARGE_SOURCE_BYTES.. if metadata.is_file() => {
            Content::Large(Arc::new(LargeFile::new(file, length)))
        }
        _ if is_pipe(&metadata) => classify_piped_text(decode(file, 0)?),
        length => Content::Text(decode(file, length)?),
    })
}

fn is_pipe(metadata: &Metadata) -> bool {
    cfg_select! {
        unix => std::os::unix::fs::FileTypeExt::is_fifo(&metadata.file_type()),
        _ => !metadata.is_file(),
    }
}

fn classify_piped_text(decoded: DecodedText) -> Content {
    if decoded.text.trim().is_empty() { Content::BlankPipe } else { Content::Text(decoded) }
}

fn create_io_error(path: &Path, cause: &io::Error) -> ReadError {
    ReadError::new(format!("cannot read {}: {cause}", path.display()))
}
