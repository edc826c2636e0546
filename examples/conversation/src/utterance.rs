//! Formats performed acts as lines of dialogue.

use crate::OwnCopy;
use crate::rules::{Act, Content, Fact, Marks};

/// Formats the fact `performed` as a line of dialogue, such as `a: Next is "c".`
#[doc(alias = "format_utterance")]
pub fn utterance(performed: Fact) -> String {
    match performed {
        Fact::Act(Act { actor, content, .. }) => {
            format!("{actor}: {}", format_act(content).unwrap_or_else(|| content.to_string()))
        }
        other => other.to_string(),
    }
}

fn format_act(act: Content) -> Option<String> {
    Some(match (act, get_innermost_content(act)) {
        (Content::Acknowledge(_), _) => "Yes.".to_owned(),
        (Content::Assert(..), Content::Letter(_, mark)) => {
            format!("Next is \"{}\".", OwnCopy([mark].into()))
        }
        (Content::Assert(..), Content::Subsequence(index, marks)) => {
            format!("At {} I have \"{}\".", format_positions(index, marks), OwnCopy(marks))
        }
        (Content::Request(..), Content::Subsequence(index, marks)) => {
            format!("What do you have at {}?", format_positions(index, marks))
        }
        (Content::ConfirmMutual(_), Content::Subsequence(index, marks)) => {
            format!("So we both have \"{}\" at {}.", OwnCopy(marks), format_positions(index, marks))
        }
        _ => return None,
    })
}

/// Unwraps the nested acts and beliefs of `content`.
fn get_innermost_content(content: Content) -> Content {
    match content {
        Content::NextLetter(inner)
        | Content::ConfirmMutual(inner)
        | Content::Assert(inner, _)
        | Content::Request(inner, _)
        | Content::Act(_, inner, _)
        | Content::Believe(_, inner, _) => get_innermost_content(*inner),
        _ => content,
    }
}

fn format_positions(first: u32, marks: Marks) -> String {
    match marks.len() {
        0 | 1 => format!("position {first}"),
        length => format!("positions {first} to {}", first as usize + length - 1),
    }
}
