//! Text rendering of proof trees.

use std::fmt::{self, Display, Formatter};

use super::{Binding, Claim, Explanation, Node, Reason};
use crate::model::{Kind, Record};
use crate::program::RuleSet;

/// Deeper nodes are not indented further, which bounds the line width.
const MAX_INDENT_LEVEL: usize = 20;

/// Prints the message, the rule and one line per premise. The subtree of a fluent is summarized by
/// the actions that set it.
impl<R: RuleSet> Display for Explanation<R> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(root) = self.nodes.first() else { return Ok(()) };
        match (&root.reason, &root.claim) {
            (Reason::Rule { rule, bindings, .. }, _) => {
                write!(f, "{}\n  by the rule at {}:{}", self.sentence(), rule.file, rule.line)?;
                let values: Vec<_> = bindings
                    .iter()
                    .map(|Binding { name, value }| format!("{name} = {value:#}"))
                    .collect();
                writeln!(
                    f,
                    "{}{}",
                    if values.is_empty() { "" } else { ", with " },
                    values.join(", ")
                )?;
            }
            _ => writeln!(f, "{}", self.format_node(root))?,
        }
        let mut is_expanded = vec![false; self.nodes.len()];
        let mut stack: Vec<_> = root.premises.iter().rev().map(|premise| (*premise, 1)).collect();
        while let Some((index, depth)) = stack.pop() {
            let Some(node) = self.nodes.get(index) else { continue };
            writeln!(
                f,
                "{}- {}",
                "  ".repeat(MAX_INDENT_LEVEL.min(depth)),
                self.format_node(node)
            )?;
            if !node.is_fluent() && !std::mem::replace(&mut is_expanded[index], true) {
                stack.extend(node.premises.iter().rev().map(|premise| (*premise, depth + 1)));
            }
        }
        Ok(())
    }
}

impl<R: RuleSet> Explanation<R> {
    fn format_node(&self, node: &Node<R>) -> String {
        let Node { claim, step, .. } = node;
        match (claim, &node.reason) {
            (Claim::Action(..), _) => format!("the action {claim}"),
            (Claim::Fact(_), Reason::Start) => format!("{claim}, from the start"),
            (Claim::Fact(_), Reason::Host) => format!("{claim}, added by the host at step {step}"),
            (Claim::Fact(_), Reason::Rule { rule, sentence, .. }) => {
                let actions = self.list_causing_actions(node);
                let cause = if actions.is_empty() {
                    format!("the rule at {}:{}", rule.file, rule.line)
                } else {
                    actions.join(" and ")
                };
                match sentence {
                    _ if node.is_fluent() => format!("{claim}, set at step {step} by {cause}"),
                    Some(sentence) => format!("{claim}: {sentence}"),
                    None => format!("{claim}, by {cause}"),
                }
            }
            _ => claim.to_string(),
        }
    }

    /// Returns the actions among the transitive premises of `fluent` in the step that set it.
    fn list_causing_actions(&self, fluent: &Node<R>) -> Vec<String> {
        let (mut actions, mut stack, mut visited) =
            (Vec::new(), vec![fluent], rustc_hash::FxHashSet::default());
        while let Some(node) = stack.pop().filter(|_| fluent.is_fluent()) {
            if let Claim::Action(..) = node.claim {
                actions.push(node.claim.to_string());
            } else {
                let premises =
                    node.premises.iter().rev().filter(|premise| visited.insert(**premise));
                stack.extend(
                    premises
                        .filter_map(|premise| self.nodes.get(*premise))
                        .filter(|premise| premise.step == fluent.step),
                );
            }
        }
        actions
    }
}

impl<R: RuleSet> Node<R> {
    fn is_fluent(&self) -> bool {
        matches!(self.claim, Claim::Fact(fact) if fact.schema().kind == Kind::Fluent)
    }
}

impl<R: RuleSet> Display for Claim<R> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Claim::Violation(violation) => Display::fmt(violation, f),
            Claim::Fact(fact) => Display::fmt(fact, f),
            Claim::Action(event, Some(place)) => write!(f, "{event} ({place})"),
            Claim::Action(event, None) => Display::fmt(event, f),
            Claim::Absence(pattern) => write!(f, "nothing matches {pattern}"),
            Claim::Aggregate(text) | Claim::Failure(text) | Claim::Temporal(text) => {
                f.write_str(text)
            }
            Claim::Nearest(fact) => write!(f, "the nearest row is {fact}"),
        }
    }
}
