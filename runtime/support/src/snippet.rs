//! Renders an error or a warning with a source snippet, in rustc's format.

use std::ops::Range;

pub use annotate_snippets::Level;
use annotate_snippets::{AnnotationKind, Element, Group, Origin, Renderer};

/// An error or a warning.
pub struct Message<'m> {
    /// The severity.
    pub level: Level<'m>,
    /// The first line.
    pub title: &'m str,
    /// The source text that the message refers to.
    pub snippet: Option<Snippet<'m>>,
    /// The `help:` entries.
    pub help: &'m [String],
}

/// Source text with one underlined span.
pub struct Snippet<'s> {
    /// The file name to print.
    pub path: &'s str,
    /// A file, or an excerpt of one. If it is empty, only the location is shown.
    pub text: &'s str,
    /// The 1-based line number at which `text` starts.
    pub first_line: usize,
    /// The byte range in `text`. It is widened to character boundaries.
    pub span: Range<usize>,
}

impl Message<'_> {
    /// Returns the text, with ANSI colours if `is_styled`.
    pub fn render(self, is_styled: bool) -> String {
        let snippet = self.snippet.map(|Snippet { path, text, first_line, span }| {
            if text.is_empty() {
                return Element::from(Origin::path(path).line(first_line));
            }
            let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
            let source = annotate_snippets::Snippet::source(text).path(path).line_start(first_line);
            source.annotation(AnnotationKind::Primary.span(span)).into()
        });
        let group = Group::with_title(self.level.primary_title(self.title))
            .elements(snippet)
            .elements(self.help.iter().map(|help| Level::HELP.message(help)));
        if is_styled { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}
