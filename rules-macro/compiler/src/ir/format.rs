//! Formats the intermediate representation as rule text, for messages and for `Emit::Ir`.

use itertools::Itertools;

use super::{
    Atom, Branch, Conditional, Constant, Constructor, Enum, Field, HeadKind, Literal, Operation,
    Program, RelationId, Rule, SignedSum, Source, StateVersion, Subquery, Term, Type, VariableId,
    Variables,
};
use crate::frontend::ast::{Method, format_application, format_disjunction};

impl Program {
    pub fn format_type(&self, ty: &Type) -> String {
        match ty {
            Type::Integer(integer) => integer.name().to_owned(),
            Type::Bool => "bool".to_owned(),
            Type::Char => "char".to_owned(),
            Type::Symbol => "Symbol".to_owned(),
            Type::Id => "Id".to_owned(),
            Type::Text => "Text".to_owned(),
            Type::Float(float) => float.get_primitive_name().to_owned(),
            Type::Bytes(length) => format!("[u8; {length}]"),
            Type::Option(item) => format!("Option<{}>", self.format_type(item)),
            Type::Tuple(items) => {
                format!("({})", items.iter().map(|item| self.format_type(item)).format(", "))
            }
            Type::List(item) => format!("List<{}>", self.format_type(item)),
            Type::Enum(id) => self[*id].name.to_string(),
            Type::Foreign(path) => path.clone(),
            Type::Unknown => "_".to_owned(),
        }
    }

    pub fn format_relation_name(&self, id: RelationId) -> String {
        let name = &self[id].name;
        self[id].get_check().map_or(name.to_string(), |check| format!("{}::{name}", check.group))
    }

    /// `robot(id: u32 => x: i32)`
    pub fn format_signature(&self, id: RelationId) -> String {
        let columns = self[id].columns.iter();
        let mut columns: Vec<_> = columns
            .map(|column| format!("{}: {}", column.name, self.format_type(&column.ty)))
            .collect();
        if let Some(key) = self[id].key {
            let [key, rest] = [&columns[..key], &columns[key..]].map(|part| part.join(", "));
            let lattice = self[id]
                .lattice
                .map(|lattice| format!("{} ", lattice.function))
                .unwrap_or_default();
            columns = vec![format!("{key} => {lattice}{rest}").trim_start().to_owned()];
        }
        format_application(self.format_relation_name(id), columns)
    }

    /// `Money { cents: i64 }` or `Tree { Leaf(i32) }`
    pub fn format_definition(&self, declared: &Enum) -> String {
        let format_field = |field: &Field| {
            let label = field.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
            label + &self.format_type(&field.ty)
        };
        let mut variants = declared.variants.iter().map(|variant| {
            let mut fields = variant.fields.iter().map(format_field);
            if declared.is_struct {
                fields.join(", ")
            } else {
                format_application(&variant.name, fields)
            }
        });
        format!("{} {{ {} }}", declared.name, variants.join(", "))
    }

    /// Formats `subquery` as a message template, with a `{name}` placeholder for each input.
    pub fn format_subquery(&self, variables: &Variables, subquery: &Subquery) -> String {
        let (mut placeholders, mut body) = (variables.clone(), subquery.body.clone());
        for id in &subquery.inputs {
            placeholders.0[id.0].name = Some(format!("{{{}}}", variables.get_name(*id)));
        }
        body.iter_mut()
            .flat_map(Literal::atoms_mut)
            .for_each(|atom| atom.state_version = StateVersion::Post);
        Printer { window_style: WindowStyle::Condition, ..self.printer(&placeholders) }
            .format_body(&body)
    }

    /// Formats `columns` and `bodies` with the variables numbered in order of occurrence.
    pub fn format_canonically(
        &self,
        variables: &Variables,
        columns: &[Term],
        bodies: &[&[Literal]],
    ) -> String {
        fn list_variables(literal: &Literal) -> Vec<VariableId> {
            literal
                .variables()
                .into_iter()
                .chain(literal.list_nested().flat_map(list_variables))
                .collect()
        }
        let (mut renamed, literals) = (variables.clone(), bodies.iter().copied().flatten());
        let used =
            columns.iter().flat_map(Term::variables).chain(literals.flat_map(list_variables));
        for (number, id) in used.unique().enumerate() {
            renamed.0[id.0].name = Some(format!("v{number}"));
        }
        let printer = Printer { window_style: WindowStyle::Signature, ..self.printer(&renamed) };
        let bodies = bodies.iter().map(|body| printer.format_body(body));
        format!("({}) <- {}", printer.format_terms(columns).format(", "), bodies.format("; "))
    }

    pub fn printer<'p>(&'p self, variables: &'p Variables) -> Printer<'p> {
        Printer { program: self, variables, window_style: WindowStyle::Name }
    }
}

pub struct Printer<'p> {
    program: &'p Program,
    variables: &'p Variables,
    window_style: WindowStyle,
}

/// How the relation of a temporal condition is printed.
#[derive(Clone, Copy)]
enum WindowStyle {
    Name,
    Condition,
    Signature,
}

impl Printer<'_> {
    pub fn format_rule(&self, rule: &Rule) -> String {
        let keyword = match rule.head_kind {
            HeadKind::Derive => "",
            HeadKind::Add => "add ",
            HeadKind::Delete => "del ",
            HeadKind::Set => "set ",
            HeadKind::Increase => "increase ",
            HeadKind::Perform => "action ",
            HeadKind::Start => "add at start ",
        };
        let arrow = if rule.body.is_empty() { "" } else { " <- " };
        format!("{keyword}{}{arrow}{};", self.format_atom(&rule.head), self.format_body(&rule.body))
    }

    fn format_body(&self, body: &[Literal]) -> String {
        body.iter().map(|literal| self.format_literal(literal)).join(", ")
    }

    pub fn format_atom(&self, atom: &Atom) -> String {
        let relation = &self.program[atom.relation];
        let name = match (&relation.window, self.window_style) {
            (Some(window), WindowStyle::Condition) => {
                let arguments = relation.columns.iter().zip(self.format_terms(&atom.arguments));
                return arguments.fold(
                    window.condition_text.clone(),
                    |text, (column, argument)| {
                        text.replace(&format!("{{{}}}", column.name), &argument)
                    },
                );
            }
            (Some(window), WindowStyle::Signature) => format!("[{}]", window.signature),
            _ => self.program.format_relation_name(atom.relation),
        };
        let marker = if atom.state_version == StateVersion::Pre { "prev " } else { "" };
        format!("{marker}{}", format_application(name, self.format_terms(&atom.arguments)))
    }

    fn format_literal(&self, literal: &Literal) -> String {
        match literal {
            Literal::Atom(atom) => self.format_atom(atom),
            Literal::Compare(comparison, left, right) => {
                format!("{} {comparison} {}", self.format_term(left), self.format_term(right))
            }
            Literal::Or(disjunction) => format_disjunction(
                disjunction
                    .branches
                    .iter()
                    .map(|branch| branch.iter().map(|inner| self.format_literal(inner))),
            ),
            Literal::Compute { result, operation, operands: terms } => {
                let mut operands = self.format_terms(terms);
                let value = match *operation {
                    Operation::Arithmetic(arithmetic) | Operation::Total(arithmetic) => {
                        arithmetic.format_operation(operands)
                    }
                    Operation::Field(index) => {
                        let name =
                            self.program.get_field_name(&self.variables.get_type(&terms[0]), index);
                        format!("{}.{name}", operands.join(""))
                    }
                    Operation::Conditional(call) => {
                        self.format_conditional(&self.program.conditionals[call.index], operands)
                    }
                    Operation::Clock(value) => format!("{}()", value.get_name()),
                    Operation::Sum(sum) => format_sum(sum, operands),
                    Operation::Length => Method::Length.format_call(operands),
                    Operation::Append => Method::Append.format_call(operands),
                    Operation::Cast => {
                        let ty = self.program.format_type(&self.variables[*result].ty);
                        format!("{} as {ty}", operands.join(""))
                    }
                    Operation::Call(function) => self.program[function].format_call(operands),
                };
                format!("{} = {value}", self.format_term(&Term::Variable(*result)))
            }
            Literal::Member(pattern, source, operands) => {
                let mut operands = self.format_terms(operands);
                let source = match *source {
                    Source::Items => format!("[{}]", operands.format(", ")),
                    Source::Range { inclusive } => {
                        operands.join(if inclusive { "..=" } else { ".." })
                    }
                    Source::List => operands.join(""),
                    Source::Get => Method::Get.format_call(operands),
                    Source::Splits => Method::Splits.format_call(operands),
                    Source::Call(function) => self.program[function].format_call(operands),
                };
                format!("{} in {source}", self.format_term(pattern))
            }
            Literal::Not(subquery) => match subquery.as_atom() {
                Some(atom) => format!("not {}", self.format_atom(atom)),
                None => format!("not {{ {} }}", self.format_body(&subquery.body)),
            },
            Literal::Aggregate(aggregate) => {
                let [result, value] = [&Term::Variable(aggregate.result), &aggregate.value]
                    .map(|term| self.format_term(term));
                let body = self.format_body(&aggregate.subquery.body);
                let label =
                    if aggregate.value == Term::unit() { String::new() } else { value + ": " };
                format!("{result} = {} {{ {label}{body} }}", aggregate.function)
            }
        }
    }

    fn format_conditional(
        &self,
        conditional: &Conditional,
        arguments: impl Iterator<Item = String>,
    ) -> String {
        let mut variables = conditional.variables.clone();
        for (parameter, argument) in conditional.parameters.iter().zip(arguments) {
            variables.0[parameter.0].name = Some(argument);
        }
        let printer = self.program.printer(&variables);
        let [first, second] = conditional.branches.each_ref().map(|Branch { literals, value }| {
            let literals = literals.iter().map(|literal| printer.format_literal(literal));
            literals.chain([printer.format_term(value)]).join("; ")
        });
        format!(
            "if {} {{ {first} }} else {{ {second} }}",
            printer.format_body(&conditional.condition)
        )
    }

    fn format_terms(&self, terms: &[Term]) -> impl Iterator<Item = String> {
        terms.iter().map(|term| self.format_term(term))
    }

    pub fn format_term(&self, term: &Term) -> String {
        match term {
            Term::Wildcard => "_".to_owned(),
            Term::Variable(id) => self.variables.get_name(*id),
            Term::Constant(constant) => format_constant(constant),
            Term::Compound(Constructor::Tuple, items) => {
                format!("({})", self.format_terms(items).format(", "))
            }
            Term::Compound(Constructor::Cons, parts) => {
                format!("[{}]", self.format_terms(parts).format(", .."))
            }
            Term::Compound(Constructor::Some, fields) => {
                format_application("Some", self.format_terms(fields))
            }
            Term::Compound(Constructor::Variant(owner, index), fields) => format_application(
                &self.program[*owner].variants[*index].name,
                self.format_terms(fields),
            ),
        }
    }
}

fn format_sum(sum: SignedSum, operands: impl Iterator<Item = String>) -> String {
    let signed = operands.enumerate().map(|(index, operand)| {
        format!("{} {operand}", if sum.subtracted.contains(index) { '-' } else { '+' })
    });
    signed.format(" ").to_string().trim_start_matches("+ ").to_owned()
}

fn format_constant(value: &Constant) -> String {
    match value {
        Constant::Integer(value, _) => value.to_string(),
        Constant::Bool(value) => value.to_string(),
        Constant::Char(value) => format!("{value:?}"),
        Constant::Symbol(text) | Constant::Text(text) => format!("{text:?}"),
        Constant::Id(inner) => format_constant(inner),
        Constant::EmptyList(_) => "[]".to_owned(),
        Constant::None(_) => "None".to_owned(),
        Constant::LargeInteger(value) => value.to_string(),
        Constant::Float(bits, _) => format!("{:?}", f64::from_bits(*bits)),
        Constant::Bytes(bytes) => format!("b\"{}\"", bytes.escape_ascii()),
        Constant::Rust(constant) => constant.path.trim_start_matches("self::").to_owned(),
    }
}
