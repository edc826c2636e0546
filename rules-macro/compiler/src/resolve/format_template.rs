//! Format templates: the syntax of a relation's rows in fact files, declared with `as "..."`.

use heck::ToUpperCamelCase;
use itertools::Itertools;
use occurs_terms::{Node, NodeKind, Parser, Term};

use crate::diagnostics::Diagnostics;
use crate::frontend::ast::Name;
use crate::ir::{Relation, RelationKind, Scope, TemplatePart};

/// Parses the templates in `literals`. Returns the default template if there are none.
pub fn resolve_format_templates(
    relation: &Relation,
    literals: &[Name],
    diagnostics: &mut Diagnostics,
) -> Vec<Vec<TemplatePart>> {
    if literals.is_empty() && relation.get_check().is_some() {
        return vec![build_error_template(relation)];
    } else if literals.is_empty() {
        let wrapper = (relation.kind == RelationKind::Action).then_some("occurs");
        return vec![build_default_template(relation, wrapper)];
    }
    let parse_literal = |text: &Name| {
        let template = TemplateBuilder { relation, parts: Vec::new() }.parse_template(&text.text);
        template.map_err(|message| _ = diagnostics.error(text.span, message)).ok()
    };
    literals.iter().filter_map(parse_literal).collect()
}

/// `name(A,B)`, or `wrapper(name(A,B),T)`.
pub fn build_default_template(relation: &Relation, wrapper: Option<&str>) -> Vec<TemplatePart> {
    let mut builder = TemplateBuilder { relation, parts: Vec::new() };
    if let Some(wrapper) = wrapper {
        builder.parts.extend([wrapper, "("].map(|text| TemplatePart::Text(text.to_owned())));
    }
    builder.push_text(&relation.name.text);
    for column in 0..relation.columns.len() {
        builder.push_text(if column == 0 { "(" } else { "," });
        builder.parts.push(TemplatePart::Column(column));
    }
    builder.push_text(if relation.columns.is_empty() { "" } else { ")" });
    if wrapper.is_some() {
        builder.push_text(",");
        builder.parts.extend([TemplatePart::Step, TemplatePart::Text(")".to_owned())]);
    }
    builder.parts
}

/// `err(group,name,(A,B,T))`. A single parameter has no parentheses, and the start has no step.
pub fn build_error_template(relation: &Relation) -> Vec<TemplatePart> {
    let Some(check) = relation.get_check() else { return Vec::new() };
    let [group, name] = [&check.group, &relation.name.text].map(|word| Term::Symbol(word.clone()));
    let step = (check.scope != Scope::Start).then_some(TemplatePart::Step);
    let parameters: Vec<_> =
        (0..relation.columns.len()).map(TemplatePart::Column).chain(step).collect();
    let (open, close) = if parameters.len() == 1 { ("", ")") } else { ("(", "))") };
    let parameters =
        Itertools::intersperse(parameters.into_iter(), TemplatePart::Text(",".to_owned()));
    let [opening, closing] =
        [format!("err({group},{name},{open}"), close.to_owned()].map(TemplatePart::Text);
    [opening].into_iter().chain(parameters).chain([closing]).collect()
}

struct TemplateBuilder<'r> {
    relation: &'r Relation,
    parts: Vec<TemplatePart>,
}

impl TemplateBuilder<'_> {
    fn parse_template(mut self, text: &str) -> Result<Vec<TemplatePart>, String> {
        let node = Parser::whole_term(text)
            .map_err(|error| format!("in this format template: {}", error.message))?;
        let NodeKind::Compound(name, arguments) = &node.kind else {
            return Err(
                "a format template begins with a predicate, as in `at(Id,(X,Y))`".to_owned()
            );
        };
        self.push_text(name);
        if self.relation.kind == RelationKind::Action && !arguments.is_empty() {
            // The predicate is a separate part, because the fact parser can be configured with
            // another.
            self.parts.push(TemplatePart::Text(String::new()));
        }
        if !arguments.is_empty() {
            self.push_enclosed("(", arguments, ")")?;
        }
        let columns = self
            .get_variable_names()
            .enumerate()
            .map(|(index, name)| (TemplatePart::Column(index), name));
        let step = (self.relation.kind == RelationKind::Action)
            .then(|| (TemplatePart::Step, "Step".to_owned()));
        for (part, name) in columns.chain(step) {
            match self.parts.iter().filter(|candidate| **candidate == part).count() {
                0 => return Err(format!("this format template lacks `{name}`")),
                1 => {}
                _ => return Err(format!("this format template has `{name}` more than once")),
            }
        }
        Ok(self.parts)
    }

    fn get_variable_names(&self) -> impl Iterator<Item = String> {
        self.relation.columns.iter().map(|column| column.name.to_upper_camel_case())
    }

    fn push_text(&mut self, text: &str) {
        match self.parts.last_mut() {
            Some(TemplatePart::Text(last)) => last.push_str(text),
            _ => self.parts.push(TemplatePart::Text(text.to_owned())),
        }
    }

    fn push_enclosed(&mut self, open: &str, nodes: &[Node], close: &str) -> Result<(), String> {
        self.push_text(open);
        for (index, node) in nodes.iter().enumerate() {
            self.push_text(if index == 0 { "" } else { "," });
            self.push_node(node)?;
        }
        self.push_text(close);
        Ok(())
    }

    fn push_node(&mut self, node: &Node) -> Result<(), String> {
        match &node.kind {
            NodeKind::Integer(value) => self.push_text(&value.to_string()),
            NodeKind::Infimum | NodeKind::Supremum => self.push_text(&node.to_string()),
            NodeKind::Text(text) => self.push_text(&Term::Symbol(text.clone()).to_string()),
            NodeKind::Variable(name) => self.parts.push(self.resolve_variable(name)?),
            NodeKind::Compound(name, arguments) if arguments.is_empty() => self.push_text(name),
            NodeKind::Compound(name, arguments) => {
                self.push_enclosed(&format!("{name}("), arguments, ")")?
            }
            NodeKind::Tuple(items) => {
                self.push_enclosed("(", items, if items.len() == 1 { ",)" } else { ")" })?;
            }
            NodeKind::List(items, None) => self.push_enclosed("[", items, "]")?,
            _ => {
                return Err(
                    "a format template has only names, numbers, tuples, lists and variables".into(),
                );
            }
        }
        Ok(())
    }

    fn resolve_variable(&self, name: &str) -> Result<TemplatePart, String> {
        match self.get_variable_names().position(|variable| variable == name) {
            Some(column) => Ok(TemplatePart::Column(column)),
            None if name == "_" => Ok(TemplatePart::Any),
            None if matches!(
                self.relation.kind,
                RelationKind::Action | RelationKind::Violation(_)
            ) && matches!(name, "T" | "Step") =>
            {
                Ok(TemplatePart::Step)
            }
            None => {
                let names: Vec<_> = self.get_variable_names().chain(["_".to_owned()]).collect();
                Err(format!(
                    "`{name}` is not a column; this format template can use `{}`",
                    names.join("`, `")
                ))
            }
        }
    }
}
