//! `#[cfg]`. A macro cannot evaluate a predicate, so a rule set is compiled once for each of its values.

use syn::Meta;

/// The predicates that have been assumed so far.
#[derive(Clone, Default)]
pub struct Configuration {
    pub assumptions: Vec<Assumption>,
    /// The first predicate that parsing met and that has no assumption.
    pub undecided: Option<String>,
}

#[derive(Clone)]
pub struct Assumption {
    pub predicate: String,
    pub is_true: bool,
}

impl Assumption {
    /// The predicate that holds if the assumption does.
    pub fn format_condition(&self) -> String {
        if self.is_true { self.predicate.clone() } else { format!("not({})", self.predicate) }
    }
}

impl Configuration {
    /// Removes each `#[cfg]` from `attributes`, and returns whether all hold.
    pub(super) fn evaluate_attributes(&mut self, attributes: &mut Vec<syn::Attribute>) -> bool {
        let mut is_enabled = true;
        attributes.retain(|attribute| match &attribute.meta {
            Meta::List(list) if list.path.is_ident("cfg") => {
                is_enabled = is_enabled && self.evaluate_predicate(list.tokens.to_string());
                false
            }
            _ => true,
        });
        is_enabled
    }

    fn evaluate_predicate(&mut self, predicate: String) -> bool {
        let assumption =
            self.assumptions.iter().find(|assumption| assumption.predicate == predicate);
        if assumption.is_none() {
            self.undecided.get_or_insert(predicate);
        }
        assumption.is_some_and(|assumption| assumption.is_true)
    }
}
