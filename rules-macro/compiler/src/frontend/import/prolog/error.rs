//! The error that ends the parsing of a clause or the translation of a goal.

use crate::diagnostics::{Diagnostics, Span};

pub type Result<T> = std::result::Result<T, Error>;

pub struct Error {
    span: Span,
    message: String,
    help: Option<String>,
    /// An unknown name, and the names that may have been meant.
    misspelling: Option<Box<(String, Vec<String>)>>,
}

impl Error {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Error { span, message: message.into(), help: None, misspelling: None }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Error { help: Some(help.into()), ..self }
    }

    pub fn with_suggestion(self, name: &str, candidates: Vec<String>) -> Self {
        Error { misspelling: Some(Box::new((name.to_owned(), candidates))), ..self }
    }

    pub fn report(self, diagnostics: &mut Diagnostics) {
        let diagnostic = diagnostics.error(self.span, self.message);
        if let Some((name, candidates)) = self.misspelling.as_deref() {
            diagnostic.suggest(name, candidates.iter().map(String::as_str));
        }
        diagnostic.help.extend(self.help);
    }
}
