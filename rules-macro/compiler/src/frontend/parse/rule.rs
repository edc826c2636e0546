//! Parses operators, effects, derivation rules and checks.

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Result, Token, token};

use super::{RuleParser, eat_keyword, eat_token, eat_word, peek_word};
use crate::frontend::ast::{
    Attributes, Check, Condition, Head, HeadKind, Operator, Parameter, Rule, Scope, Statement,
};

const EFFECT_KEYWORDS: [(&str, HeadKind); 4] = [
    ("increase", HeadKind::Increase),
    ("add", HeadKind::Add),
    ("del", HeadKind::Delete),
    ("set", HeadKind::Set),
];

impl RuleParser<'_> {
    pub(super) fn parse_operator(&mut self, input: ParseStream) -> Result<Operator> {
        let name = self.parse_name(input)?;
        let parameters =
            input.peek(token::Paren).then(|| self.parse_parenthesized(input, Self::parse_column));
        let (parameters, _) = parameters.transpose()?.unwrap_or_default();
        let format_templates = self.parse_format_templates(input)?;
        let (mut conditions, mut statements) = (Vec::new(), Vec::new());
        let content;
        syn::braced!(content in input);
        while !content.is_empty() {
            let is_negation = peek_word(&content).is_some_and(|word| word == "not");
            if is_negation || eat_word(&content, "if") || eat_word(&content, "test") {
                conditions.extend(self.parse_body(&content)?);
            } else {
                statements.extend(self.parse_statement(&content)?);
            }
        }
        Ok(Operator {
            name,
            parameters,
            format_templates,
            conditions,
            statements,
            match_fields: Vec::new(),
        })
    }

    /// Returns `None` for a statement that `#[cfg]` disables.
    fn parse_statement(&mut self, input: ParseStream) -> Result<Option<Statement>> {
        let mut attributes = input.call(syn::Attribute::parse_outer)?;
        let is_enabled = self.configuration.evaluate_attributes(&mut attributes);
        let attributes = self.parse_attributes(&attributes, &["says"])?;
        let statement = self.parse_bare_statement(input, attributes)?;
        Ok(is_enabled.then_some(statement))
    }

    fn parse_bare_statement(
        &mut self,
        input: ParseStream,
        attributes: Attributes,
    ) -> Result<Statement> {
        let rule = if eat_word(input, "when") {
            return self.parse_nested(input, |parser| parser.parse_when(input));
        } else if eat_keyword(input, "require") {
            let check = self.parse_check(input, Scope::Always, true)?;
            if !eat_token::<Token![:]>(input) {
                return Err(input.error("expected `:`, as in `require name: conditions;`"));
            }
            Rule { head: Head::Check(check), body: self.parse_body(input)? }
        } else if eat_keyword(input, "never") {
            let check = self.parse_check(input, Scope::Always, false)?;
            self.parse_rule(input, Head::Check(check))?
        } else if let Some(head_kind) = parse_effect_keyword(input)
            .or_else(|| eat_keyword(input, "action").then_some(HeadKind::Perform))
        {
            let head = Head::Atom(head_kind, self.parse_atom(input)?);
            self.parse_rule(input, head)?
        } else {
            return Err(input.error(
                "expected `if`, `require`, `never`, `when`, `add`, `del`, `set`, `increase` or `action`",
            ));
        };
        Ok(Statement::Rule(attributes, rule))
    }

    fn parse_when(&mut self, input: ParseStream) -> Result<Statement> {
        let (conditions, mut statements) = (self.parse_conditions(input)?, Vec::new());
        let content;
        syn::braced!(content in input);
        while !content.is_empty() {
            statements.extend(self.parse_statement(&content)?);
        }
        Ok(Statement::When(conditions, statements))
    }

    /// Parses a rule outside any operator.
    pub(super) fn parse_top_level_rule(&mut self, input: ParseStream) -> Result<Rule> {
        let head = if let Some(head_kind) = parse_effect_keyword(input) {
            let head_kind = match (head_kind, parse_scope(input)?) {
                (_, Scope::Always) => head_kind,
                (HeadKind::Add, Scope::Start) => HeadKind::Start,
                _ => {
                    return Err(input
                        .error("of the effects, only `add` can be limited, and only `at start`"));
                }
            };
            Head::Atom(head_kind, self.parse_atom(input)?)
        } else if eat_keyword(input, "never") {
            let scope = parse_scope(input)?;
            Head::Check(self.parse_check(input, scope, false)?)
        } else if eat_keyword(input, "goal") {
            Head::Check(self.parse_check(input, Scope::End, true)?)
        } else if input.peek2(Ident::peek_any) || !input.peek(Ident::peek_any) {
            return Err(input.error(
                "expected a rule, or `fact`, `fluent`, `view`, `enum`, `struct`, `type`, `const`, `use`, `fn`, `op`, \
                 `add`, `del`, `set`, `increase`, `never`, `goal` or `include`",
            ));
        } else {
            Head::Atom(HeadKind::Derive, self.parse_atom(input)?)
        };
        self.parse_rule(input, head)
    }

    fn parse_rule(&mut self, input: ParseStream, head: Head) -> Result<Rule> {
        if eat_token::<Token![;]>(input) {
            Ok(Rule { head, body: Vec::new() })
        } else if eat_token::<Token![<-]>(input) {
            Ok(Rule { head, body: self.parse_body(input)? })
        } else {
            Err(input.error("expected `<-` or `;`"))
        }
    }

    fn parse_body(&mut self, input: ParseStream) -> Result<Vec<Condition>> {
        let conditions = self.parse_conditions(input)?;
        if eat_token::<Token![;]>(input) {
            Ok(conditions)
        } else {
            Err(input.error("expected `,` or `;`"))
        }
    }

    fn parse_check(
        &mut self,
        input: ParseStream,
        scope: Scope,
        requires_body: bool,
    ) -> Result<Check> {
        let (mut group, mut name) = (None, self.parse_name(input)?);
        if eat_token::<Token![::]>(input) {
            group = Some(std::mem::replace(&mut name, self.parse_name(input)?));
        }
        let parameter_list = input
            .peek(token::Paren)
            .then(|| self.parse_parenthesized(input, Self::parse_parameter));
        let parameters = parameter_list.transpose()?.map(|(parameters, _)| parameters);
        let format_template =
            eat_token::<Token![as]>(input).then(|| self.parse_string(input)).transpose()?;
        Ok(Check { group, name, scope, requires_body, parameters, format_template })
    }

    fn parse_parameter(&mut self, input: ParseStream) -> Result<Parameter> {
        let is_labelled = input.peek2(Token![:]) && !input.peek2(Token![::]);
        let label = is_labelled.then(|| self.parse_name(input)).transpose()?;
        if is_labelled {
            input.parse::<Token![:]>()?;
        }
        Ok(Parameter { label, value: self.parse_expr(input)? })
    }
}

fn parse_effect_keyword(input: ParseStream) -> Option<HeadKind> {
    EFFECT_KEYWORDS
        .into_iter()
        .find(|(word, _)| eat_keyword(input, word))
        .map(|(_, head_kind)| head_kind)
}

fn parse_scope(input: ParseStream) -> Result<Scope> {
    let scope = if eat_keyword(input, "at") {
        let scopes = [("start", Scope::Start), ("end", Scope::End)];
        scopes.into_iter().find(|(word, _)| eat_word(input, word)).map(|(_, scope)| scope)
    } else if eat_token::<Token![in]>(input) {
        eat_word(input, "steps").then_some(Scope::Steps)
    } else {
        Some(Scope::Always)
    };
    scope.ok_or_else(|| input.error("expected `at start`, `in steps` or `at end`"))
}
