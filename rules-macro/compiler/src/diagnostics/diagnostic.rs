//! Collects errors and warnings, and renders them as text or as tokens that rustc reports.

use std::fmt::Write;

use occurs_support::{Level, Message, Snippet, find_suggestion};
use proc_macro2::TokenStream;
use quote::quote_spanned;

use super::source::{Sources, Span};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    pub span: Span,
    pub message: String,
    pub help: Vec<String>,
    pub severity: Severity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning(Lint),
}

/// A kind of warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lint {
    LoneVariable,
    NeverFilled,
    ShadowedOperator,
    NeverMatches,
    OldTimestamp,
}

impl Lint {
    pub const ALL: [Lint; 5] = [
        Lint::LoneVariable,
        Lint::NeverFilled,
        Lint::ShadowedOperator,
        Lint::NeverMatches,
        Lint::OldTimestamp,
    ];

    /// The name that `#[allow]` accepts.
    pub fn name(self) -> &'static str {
        match self {
            Lint::LoneVariable => "lone_variable",
            Lint::NeverFilled => "never_filled",
            Lint::ShadowedOperator => "shadowed_operator",
            Lint::NeverMatches => "never_matches",
            Lint::OldTimestamp => "old_timestamp",
        }
    }
}

#[derive(Default)]
pub struct Diagnostics {
    entries: Vec<Diagnostic>,
}

impl Diagnostics {
    pub fn error(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        let (message, index) = (message.into(), self.entries.len());
        self.entries.push(Diagnostic { span, message, help: vec![], severity: Severity::Error });
        &mut self.entries[index]
    }

    pub fn warning(
        &mut self,
        lint: Lint,
        span: Span,
        message: impl Into<String>,
    ) -> &mut Diagnostic {
        let warning = self.error(span, message);
        warning.severity = Severity::Warning(lint);
        warning
    }

    pub fn has_errors(&self) -> bool {
        self.entries.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    pub fn append(&mut self, mut other: Diagnostics) {
        self.entries.append(&mut other.entries);
    }

    /// Removes duplicates and the warnings for which `is_allowed` holds, and sorts by span.
    pub fn into_sorted(mut self, is_allowed: impl Fn(Lint, Span) -> bool) -> Vec<Diagnostic> {
        self.entries.retain_mut(|diagnostic| match diagnostic.severity {
            Severity::Error => true,
            Severity::Warning(lint) => !is_allowed(
                lint,
                diagnostic.help(format!("`#[allow({})]` silences this", lint.name())).span,
            ),
        });
        self.entries.sort();
        self.entries.dedup();
        self.entries
    }
}

impl Diagnostic {
    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help.push(help.into());
        self
    }

    /// Suggests the candidate with the smallest edit distance to `name`, if it is close enough.
    pub fn suggest<'c>(
        &mut self,
        name: &str,
        candidates: impl IntoIterator<Item = &'c str>,
    ) -> &mut Self {
        match find_suggestion(name, candidates) {
            Some(candidate) => self.help(format!("did you mean `{candidate}`?")),
            None => self,
        }
    }

    /// Renders in rustc's format. Inline rules get no snippet, because rustc adds one.
    pub fn render(&self, sources: &Sources) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning(_) => Level::WARNING,
        };
        let file = self.span.file.map(|file| sources.file(file));
        let path = file.map_or_default(|file| sources.format_path(&file.path));
        let span = self.span.start..self.span.end;
        let snippet =
            file.map(|file| Snippet { path: &path, text: &file.text, first_line: 1, span });
        Message { level, title: &self.message, snippet, help: &self.help }.render(false)
    }

    /// Returns code that makes rustc report this diagnostic at the user's tokens.
    pub fn to_tokens(&self, sources: &Sources) -> TokenStream {
        let mut message = self.message.clone();
        if self.span.file.is_some() {
            let rendered = self.render(sources);
            rendered.split_once(": ").map_or("", |(_, rest)| rest).clone_into(&mut message);
        } else {
            self.help.iter().for_each(|help| _ = write!(message, "\nhelp: {help}"));
        }
        let [first, last] = sources.get_token_spans(self.span);
        if self.severity != Severity::Error {
            // On stable Rust, a macro can emit a warning only through `#[deprecated]`.
            return quote_spanned!(first=> const _: () = { #[deprecated(note = #message)] const fn rule() {} rule() };);
        }
        let mut tokens = quote_spanned!(first=> ::core::compile_error!);
        tokens.extend(quote_spanned!(last=> { #message }));
        tokens
    }
}
