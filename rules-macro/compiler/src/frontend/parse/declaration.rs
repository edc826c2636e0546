//! Parses items, and the declarations of relations, types and functions.

use quote::ToTokens;
use syn::parse::ParseStream;
use syn::spanned::Spanned;
use syn::{Error, Result, Token, token};

use super::{RuleParser, eat_keyword, eat_token, eat_word};
use crate::frontend::ast::{
    AggregateFunction, Column, DeclarationKind, Enum, Function, Header, Item, ItemKind, Name,
    Relation, Variant,
};
use crate::limits::MAX_ROW_LENGTH;

impl RuleParser<'_> {
    /// Returns `None` for an item that `#[cfg]` disables.
    pub(super) fn parse_item(&mut self, input: ParseStream) -> Result<Option<Item>> {
        let span = self.register_span(input.span());
        let mut raw_attributes = input.call(syn::Attribute::parse_outer)?;
        let visibility: syn::Visibility = input.parse()?;
        let kind = if eat_token::<Token![mod]>(input) {
            let attributes = self.parse_attributes(&raw_attributes, &["allow", "backend"])?;
            let visibility = self.capture_rust(visibility.into_token_stream());
            let header =
                Header { attributes, visibility, name: self.parse_name(input)?, laws: None };
            input.parse::<Token![;]>()?;
            ItemKind::Header(header)
        } else if matches!(visibility, syn::Visibility::Inherited) {
            if !self.configuration.evaluate_attributes(&mut raw_attributes) {
                return input.parse::<proc_macro2::TokenStream>().map(|_| None);
            }
            self.parse_item_kind(input)?
        } else {
            return Err(Error::new(
                visibility.span(),
                "a declaration takes no visibility: every item of a rule set is public",
            ));
        };
        let allowed: &[&str] = match kind {
            ItemKind::Operator(_) => &["allow", "priority", "level", "cost"],
            ItemKind::Relation(Relation { kind: DeclarationKind::Fact, .. }) => {
                &["allow", "leftover"]
            }
            ItemKind::Header(_) => &["allow", "backend"],
            ItemKind::Rule(_) => &["allow", "says"],
            _ => &["allow"],
        };
        Ok(Some(Item { attributes: self.parse_attributes(&raw_attributes, allowed)?, kind, span }))
    }

    fn parse_item_kind(&mut self, input: ParseStream) -> Result<ItemKind> {
        let kind = if eat_keyword(input, "op") {
            return self.parse_operator(input).map(ItemKind::Operator);
        } else if eat_keyword(input, "enum") {
            return self.parse_enum(input).map(ItemKind::Enum);
        } else if eat_keyword(input, "struct") {
            return self.parse_struct(input).map(ItemKind::Enum);
        } else if eat_keyword(input, "const") {
            let declaration = self.parse_column(input)?;
            input.parse::<Token![=]>()?;
            ItemKind::Const(declaration, self.parse_expr(input)?)
        } else if eat_keyword(input, "use") || (input.peek2(Token![::]) && eat_word(input, "use")) {
            ItemKind::Use(self.parse_use(input)?)
        } else if eat_keyword(input, "fn") {
            return self.parse_function(input).map(ItemKind::Function);
        } else if eat_keyword(input, "fact") {
            self.parse_relation(input, DeclarationKind::Fact)?
        } else if eat_keyword(input, "fluent") {
            self.parse_relation(input, DeclarationKind::Fluent)?
        } else if eat_keyword(input, "view") {
            self.parse_relation(input, DeclarationKind::View)?
        } else if eat_keyword(input, "type") {
            let name = self.parse_name(input)?;
            input.parse::<Token![=]>()?;
            ItemKind::Alias(name, self.parse_type(input)?)
        } else if input.peek2(syn::LitStr) && eat_word(input, "include") {
            ItemKind::Include(self.parse_string(input)?)
        } else {
            return self.parse_top_level_rule(input).map(ItemKind::Rule);
        };
        input.parse::<Token![;]>().map(|_| kind)
    }

    fn parse_relation(&mut self, input: ParseStream, kind: DeclarationKind) -> Result<ItemKind> {
        let name = self.parse_name(input)?;
        let (mut columns, mut key, mut lattice) = (Vec::new(), None, None);
        if input.peek(token::Paren) {
            let content;
            syn::parenthesized!(content in input);
            while !content.is_empty() {
                if key.is_none() && eat_token::<Token![=>]>(&content) {
                    key = Some(columns.len());
                }
                let span = content.span();
                let function = [AggregateFunction::Min, AggregateFunction::Max]
                    .into_iter()
                    .find(|function| eat_keyword(&content, &function.to_string()));
                columns.push(self.parse_column(&content)?);
                if function.is_some() {
                    eat_token::<Token![,]>(&content);
                    let is_only_value = key == Some(columns.len() - 1) && content.is_empty();
                    if kind != DeclarationKind::View
                        || !is_only_value
                        || columns.len() > MAX_ROW_LENGTH
                    {
                        return Err(Error::new(
                            span,
                            format!(
                                "`min` and `max` apply to the only column after `=>`, in a view of at most {MAX_ROW_LENGTH} columns"
                            ),
                        ));
                    }
                    lattice = function;
                }
                if !content.is_empty() && (key.is_some() || !content.peek(Token![=>])) {
                    content.parse::<Token![,]>()?;
                }
            }
        }
        let has_check = key.is_some() && lattice.is_none() && eat_token::<Token![else]>(input);
        let key_check = has_check.then(|| self.parse_name(input)).transpose()?;
        let format_templates = self.parse_format_templates(input)?;
        Ok(ItemKind::Relation(Relation {
            kind,
            name,
            columns,
            key,
            lattice,
            key_check,
            format_templates,
        }))
    }

    pub(super) fn parse_format_templates(&mut self, input: ParseStream) -> Result<Vec<Name>> {
        let mut format_templates = Vec::new();
        let mut has_next = eat_token::<Token![as]>(input);
        while has_next {
            format_templates.push(self.parse_string(input)?);
            has_next = eat_token::<Token![|]>(input);
        }
        Ok(format_templates)
    }

    pub(super) fn parse_column(&mut self, input: ParseStream) -> Result<Column> {
        let (docs, name) = (self.parse_docs(input)?, self.parse_name(input)?);
        if !eat_token::<Token![:]>(input) {
            return Err(input.error(format!("expected `:` and the type of `{name}`")));
        }
        Ok(Column { docs, name, ty: self.parse_type(input)? })
    }

    fn parse_enum(&mut self, input: ParseStream) -> Result<Enum> {
        let name = self.parse_name(input)?;
        let content;
        syn::braced!(content in input);
        let variants = self.parse_comma_separated(&content, Self::parse_variant)?;
        Ok(Enum { name, struct_fields: None, variants })
    }

    fn parse_struct(&mut self, input: ParseStream) -> Result<Enum> {
        let name = self.parse_name(input)?;
        if !input.peek(token::Brace) {
            return Err(input
                .error(format!("expected named fields, as in `struct {name} {{ value: i32 }}`")));
        }
        let content;
        syn::braced!(content in input);
        let columns = self.parse_comma_separated(&content, Self::parse_column)?;
        let fields = columns.iter().map(|column| column.ty.clone()).collect();
        let variants = vec![Variant { docs: Vec::new(), name: name.clone(), fields }];
        Ok(Enum { name, struct_fields: Some(columns), variants })
    }

    fn parse_variant(&mut self, input: ParseStream) -> Result<Variant> {
        let (docs, name) = (self.parse_docs(input)?, self.parse_name(input)?);
        let fields =
            input.peek(token::Paren).then(|| self.parse_parenthesized(input, Self::parse_type));
        Ok(Variant { docs, name, fields: fields.transpose()?.unwrap_or_default().0 })
    }

    fn parse_function(&mut self, input: ParseStream) -> Result<Function> {
        let name = self.parse_name(input)?;
        let (parameters, _) = self.parse_parenthesized(input, Self::parse_column)?;
        input.parse::<Token![->]>()?;
        let (cardinality, result) = self.parse_return_type(input)?;
        let body = if eat_token::<Token![;]>(input) {
            None
        } else if input.peek(token::Brace) {
            let block: syn::Block = input.fork().parse()?;
            input.parse::<proc_macro2::Group>()?;
            Some(self.capture_rust(block.into_token_stream()))
        } else {
            return Err(input.error("expected `;` or a body"));
        };
        Ok(Function { name, parameters, cardinality, result, body })
    }
}
