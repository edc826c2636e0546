//! Detects a symbol that is written both as `a` and as `"a"`.
//!
//! The two are different terms in clingo, but one `Symbol`, which always prints as `a`. A plan or
//! a trace that was printed for an instance with `"a"` therefore has `a`, and must stay readable.

use std::convert::Infallible;

use memchr::memmem;
use occurs_terms::{Node, NodeKind, is_plain_name};

use crate::facts::Warning;
use crate::facts::source::Source;
use crate::model::{Place, QuotingLog, ReadError, Symbol};

/// A conflict within one source is an error. One between sources is an error if `is_strict`, and
/// otherwise a warning.
pub(crate) fn check_quoting(
    logs: &[(&Source, QuotingLog)],
    is_strict: bool,
) -> Result<Vec<Warning>, ReadError> {
    let (mut combined, mut warnings) = (QuotingLog::default(), Vec::new());
    logs.iter().for_each(|(_, log)| combined.merge_log(log));
    for (source, log) in logs {
        let within_source = log.find_conflict(log);
        let Some(symbol) = within_source.or_else(|| log.find_conflict(&combined)) else { continue };
        let (string, location) = (format!("\"{symbol}\""), locate_string(source, symbol)?);
        let message = format!(
            "the input has both `{string}` and `{symbol}`, which are one symbol here but two in clingo"
        );
        if is_strict || within_source.is_some() {
            let error = ReadError::new(message).with_location(location);
            return Err(error.with_help("write both the same way, or rename one"));
        }
        warnings.push(Warning { message, place: location });
    }
    Ok(warnings)
}

/// Reports a fact that quotes a template's keyword: as an error if `is_strict`, else as a warning.
pub(crate) fn check_quoted_keyword(location: Place, is_strict: bool) -> Result<Warning, ReadError> {
    let message =
        "this fact has a string where its format template has a name; clingo distinguishes them";
    if is_strict {
        return Err(ReadError::new(message).with_location(location).with_help("remove the quotes"));
    }
    Ok(Warning { message: message.to_owned(), place: Some(location) })
}

/// Imported laws order and print `"a"` as `a`, which clingo does not, so such a string is an error.
pub(crate) fn reject_quoted_names(logs: &[(&Source, QuotingLog)]) -> Result<(), ReadError> {
    for (source, log) in logs {
        let Some(symbol) = log.find_quoted_name() else { continue };
        let message = format!(
            "the imported laws cannot tell the string `\"{symbol}\"` from the name `{symbol}`, as clingo does"
        );
        let location = locate_string(source, symbol)?;
        return Err(ReadError::new(message).with_location(location).with_help("remove the quotes"));
    }
    Ok(())
}

fn locate_string(source: &Source, symbol: Symbol) -> Result<Option<Place>, ReadError> {
    source.load_text()?;
    let string = format!("\"{symbol}\"");
    let start = memmem::find(source.text().as_bytes(), string.as_bytes());
    Ok(start.map(|start| source.locate_span(start..start + string.len())))
}

/// Replaces each string in `term` that needs no quotes by the name with the same text.
pub(crate) fn remove_quotes(term: &Node) -> Node {
    match &term.kind {
        NodeKind::Text(text) if is_plain_name(text) => {
            Node { kind: NodeKind::Compound(text.clone(), Vec::new()), span: term.span.clone() }
        }
        _ => {
            let Ok(copy) = term.try_map_parts(|part| Ok::<_, Infallible>(remove_quotes(part)));
            copy
        }
    }
}
