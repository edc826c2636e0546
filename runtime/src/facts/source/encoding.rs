//! Decodes the bytes of a file.

use std::io::{self, Read};

#[derive(Clone, Debug)]
pub(crate) struct DecodedText {
    pub(crate) text: String,
    /// Whether some bytes were undecodable, and are U+FFFD in `text`.
    pub(crate) is_lossy: bool,
}

impl From<String> for DecodedText {
    fn from(text: String) -> Self {
        DecodedText { text: occurs_terms::normalize_line_endings(text), is_lossy: false }
    }
}

/// Reads and decodes all of `reader`. `length` is the expected number of bytes.
pub(crate) fn decode(mut reader: impl Read, length: usize) -> io::Result<DecodedText> {
    let mut bytes = Vec::new();
    bytes.try_reserve(length)?;
    reader.read_to_end(&mut bytes)?;
    Ok(decode_bytes(bytes))
}

/// Decodes UTF-8, or UTF-16 with a byte-order mark.
pub(crate) fn decode_bytes(bytes: Vec<u8>) -> DecodedText {
    String::from_utf8(bytes).map(DecodedText::from).unwrap_or_else(|error| {
        let (text, _, is_lossy) = encoding_rs::UTF_8.decode(error.as_bytes());
        DecodedText { is_lossy, ..text.into_owned().into() }
    })
}
