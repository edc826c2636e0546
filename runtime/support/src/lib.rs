//! Message formatting and file output that the occurs compiler, runtime and tools share.

#![deny(missing_docs)]
#![forbid(unsafe_code)]

#[cfg(feature = "atomic-write")]
mod atomic_write;
mod snippet;
mod suggestion;

use std::fmt::Display;

#[cfg(feature = "atomic-write")]
pub use self::atomic_write::write_atomically;
pub use self::snippet::{Level, Message, Snippet};
pub use self::suggestion::{compute_edit_distance, find_suggestion, measure_typo};

/// Formats `count` with the singular or the plural of `noun`.
///
/// ```
/// assert_eq!([0, 1].map(|count| occurs_support::format_count(count, "rule")), ["0 rules", "1 rule"]);
/// ```
pub fn format_count<N: Display + PartialEq + From<u8>>(count: N, noun: &str) -> String {
    format!("{count} {noun}{}", if count == N::from(1) { "" } else { "s" })
}

/// Removes the module paths from the text of a type.
///
/// ```
/// assert_eq!(occurs_support::remove_paths("Option<std::time::Duration>"), "Option<Duration>");
/// ```
pub fn remove_paths(text: &str) -> String {
    let Some((before, after)) = text.rsplit_once("::") else { return text.to_owned() };
    remove_paths(before.trim_end_matches(|last: char| last.is_alphanumeric() || last == '_'))
        + after
}
