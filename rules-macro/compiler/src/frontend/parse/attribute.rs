//! Parses attributes and doc comments.

use quote::ToTokens;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Error, Ident, Meta, Result, Token};

use super::RuleParser;
use crate::diagnostics::Lint;
use crate::frontend::ast::{Attributes, Backend};

impl RuleParser<'_> {
    /// Doc comments are allowed everywhere; other attributes only if they are in `allowed`.
    pub(super) fn parse_attributes(
        &mut self,
        raw_attributes: &[syn::Attribute],
        allowed: &[&str],
    ) -> Result<Attributes> {
        let mut attributes = Attributes::default();
        for attribute in raw_attributes {
            let name = attribute.path().to_token_stream().to_string();
            match (&attribute.meta, name.as_str()) {
                (Meta::NameValue(doc), "doc") => {
                    let text: syn::LitStr = syn::parse2(doc.value.to_token_stream())?;
                    attributes.docs.push(text.value());
                }
                (_, "priority") if allowed.contains(&"priority") => {
                    attributes.priority = attribute.parse_args::<syn::LitInt>()?.base10_parse()?;
                }
                (_, "cost") if allowed.contains(&"cost") => {
                    attributes.cost = Some(
                        attribute.parse_args_with(|input: ParseStream| self.parse_expr(input))?,
                    );
                }
                (Meta::Path(_), "leftover") if allowed.contains(&"leftover") => {
                    attributes.leftover = true
                }
                (_, "backend") if allowed.contains(&"backend") => {
                    let choices = [
                        ("ascent", Backend::Ascent),
                        ("reference", Backend::Reference),
                        ("crepe", Backend::Crepe),
                    ];
                    attributes.backend = parse_choice(&attribute.parse_args()?, &choices)?;
                }
                (_, "allow") if allowed.contains(&"allow") => {
                    for word in attribute
                        .parse_args_with(Punctuated::<Ident, Token![,]>::parse_terminated)?
                    {
                        attributes
                            .allowed
                            .push(parse_choice(&word, &Lint::ALL.map(|lint| (lint.name(), lint)))?);
                    }
                }
                (_, "says") if allowed.contains(&"says") => {
                    attributes.message_template = Some(
                        attribute.parse_args_with(|input: ParseStream| self.parse_string(input))?,
                    );
                }
                (_, "level") if allowed.contains(&"level") => {
                    let level =
                        attribute.parse_args_with(|input: ParseStream| self.parse_name(input))?;
                    attributes.level = Some(level.text);
                }
                _ => {
                    let message = format!("there is no attribute `{name}` for this kind of item");
                    return Err(Error::new(attribute.path().span(), message));
                }
            }
        }
        Ok(attributes)
    }

    pub(super) fn parse_docs(&mut self, input: ParseStream) -> Result<Vec<String>> {
        Ok(self.parse_attributes(&input.call(syn::Attribute::parse_outer)?, &[])?.docs)
    }
}

fn parse_choice<T: Copy>(word: &Ident, choices: &[(&str, T)]) -> Result<T> {
    choices.iter().find(|(name, _)| word == name).map(|(_, value)| *value).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
        Error::new(word.span(), format!("expected one of `{}`", names.join("`, `")))
    })
}
