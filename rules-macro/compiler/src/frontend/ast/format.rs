//! Formats syntax as source text, which reports use to name a failed precondition.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::{
    AggregateFunction, Arithmetic, Comparison, Condition, ConditionKind, Expr, ExprKind, Method,
    Name, StateVersion, TemporalOperator, Type,
};

impl Display for Condition {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.kind {
            ConditionKind::Atom(state_version, atom) => {
                let marker = if *state_version == Some(StateVersion::Post) { "next " } else { "" };
                write!(f, "{marker}{}", format_application(&atom.name, &atom.arguments))
            }
            ConditionKind::Temporal(temporal) => temporal.fmt(f),
            ConditionKind::Not(inner) => write!(f, "not {inner}"),
            ConditionKind::NotAll(conditions) => {
                write!(f, "not {{ {} }}", conditions.iter().format(", "))
            }
            ConditionKind::Compare(comparison, left, right) => {
                write!(f, "{left} {comparison} {right}")
            }
            ConditionKind::In(item, source) => write!(f, "{item} in {source}"),
            ConditionKind::Or(branches) => f.write_str(&format_disjunction(
                branches.iter().map(|branch| branch.iter().map(Condition::to_string)),
            )),
        }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.kind {
            ExprKind::Wildcard => f.write_str("_"),
            ExprKind::Variable(name) => f.write_str(name),
            ExprKind::Integer(value) => value.fmt(f),
            ExprKind::LargeInteger(value) => value.fmt(f),
            ExprKind::Float(value) => write!(f, "{value:?}"),
            ExprKind::Bytes(bytes) => write!(f, "b\"{}\"", bytes.escape_ascii()),
            ExprKind::If(conditions, branches) => {
                let (conditions, [first, second]) = (conditions.iter().format(", "), &**branches);
                write!(f, "if {conditions} {{ {first} }} else {{ {second} }}")
            }
            ExprKind::Struct(name, fields) => {
                write!(f, "{name} {{ {} }}", fields.iter().format(", "))
            }
            ExprKind::Labelled(label, value) => write!(f, "{label}: {value}"),
            ExprKind::Rest => f.write_str(".."),
            ExprKind::Field(value, field) => write!(f, "{}.{field}", format_operand(value)),
            ExprKind::Path(path, None) => path.fmt(f),
            ExprKind::Path(path, Some(arguments)) => {
                write!(f, "{path}({})", arguments.iter().format(", "))
            }
            ExprKind::RustMethod(method, operands) => {
                f.write_str(&format_method_call(method, operands.iter().map(format_operand)))
            }
            ExprKind::Reference(value) => write!(f, "&{}", format_operand(value)),
            ExprKind::Text(text) => write!(f, "{text:?}"),
            ExprKind::Char(character) => write!(f, "{character:?}"),
            ExprKind::Bool(value) => value.fmt(f),
            ExprKind::Tuple(items) => write!(f, "({})", items.iter().format(", ")),
            ExprKind::List(items, rest) => {
                let rest = rest.iter().map(|rest| format!("..{rest}"));
                write!(f, "[{}]", items.iter().map(Expr::to_string).chain(rest).format(", "))
            }
            ExprKind::Variant { name, fields: arguments, .. }
            | ExprKind::Call(name, arguments)
            | ExprKind::Word(name, arguments) => f.write_str(&format_application(name, arguments)),
            ExprKind::Arithmetic(arithmetic, operands) => {
                f.write_str(&arithmetic.format_operation(operands.iter().map(format_operand)))
            }
            ExprKind::Method(method, operands) => {
                f.write_str(&method.format_call(operands.iter().map(format_operand)))
            }
            ExprKind::Cast(value, ty) => write!(f, "{} as {ty}", format_operand(value)),
            ExprKind::Range { from, to, inclusive } => {
                write!(f, "{from}..{}{to}", if *inclusive { "=" } else { "" })
            }
            ExprKind::Aggregate(function, value, conditions) => {
                let value = value.iter().map(|value| format!("{value}: ")).join("");
                let (interval, conditions) = match &conditions[..] {
                    [Condition { kind: ConditionKind::Temporal(window), .. }]
                        if matches!(window.operator, TemporalOperator::Window) =>
                    {
                        (window.interval.iter().join(""), &window.operand)
                    }
                    _ => (String::new(), conditions),
                };
                write!(f, "{function}{interval} {{ {value}{} }}", conditions.iter().format(", "))
            }
        }
    }
}

fn format_operand(expr: &Expr) -> String {
    match &expr.kind {
        ExprKind::Arithmetic(arithmetic, operands)
            if operands.len() == 2 && arithmetic.get_method_name().is_none() =>
        {
            format!("({expr})")
        }
        _ => expr.to_string(),
    }
}

/// Formats `a or { b, c }`.
pub fn format_disjunction(branches: impl Iterator<Item = impl Iterator<Item = String>>) -> String {
    let format_branch = |conditions: Vec<String>| match &conditions[..] {
        [condition] => condition.clone(),
        _ => format!("{{ {} }}", conditions.join(", ")),
    };
    branches.map(|branch| format_branch(branch.collect())).join(" or ")
}

/// Formats `receiver.method(arguments)`. The first of `operands` is the receiver.
pub fn format_method_call(
    method: impl Display,
    mut operands: impl Iterator<Item = String>,
) -> String {
    format!("{}.{method}({})", operands.next().unwrap_or_default(), operands.format(", "))
}

/// Formats `name(a, b)`, or `name` if there are no `arguments`.
pub fn format_application(
    name: impl Display,
    arguments: impl IntoIterator<Item: Display>,
) -> String {
    match arguments.into_iter().join(", ") {
        arguments if arguments.is_empty() => name.to_string(),
        arguments => format!("{name}({arguments})"),
    }
}

impl Arithmetic {
    pub fn format_operation(self, mut operands: impl Iterator<Item = String>) -> String {
        let symbol = match self {
            Arithmetic::Add => " + ",
            Arithmetic::Subtract => " - ",
            Arithmetic::Multiply => " * ",
            Arithmetic::Divide => " / ",
            Arithmetic::Remainder => " % ",
            Arithmetic::Negate => return format!("-{}", operands.join("")),
            Arithmetic::ShiftLeft => " << ",
            Arithmetic::ShiftRight => " >> ",
            Arithmetic::BitAnd => " & ",
            Arithmetic::BitOr => " | ",
            Arithmetic::BitXor => " ^ ",
            Arithmetic::Not => return format!("!{}", operands.join("")),
            _ => return format_method_call(self.get_method_name().unwrap_or_default(), operands),
        };
        operands.join(symbol)
    }

    pub fn get_method_name(self) -> Option<&'static str> {
        let mut methods = Arithmetic::METHODS.into_iter();
        methods.find(|(_, arithmetic, _)| *arithmetic == self).map(|(name, ..)| name)
    }
}

impl Display for Comparison {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Comparison::Equal => "==",
            Comparison::Unequal => "!=",
            Comparison::Less => "<",
            Comparison::AtMost => "<=",
            Comparison::Greater => ">",
            Comparison::AtLeast => ">=",
        })
    }
}

impl Display for AggregateFunction {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            AggregateFunction::Count => "count",
            AggregateFunction::Sum => "sum",
            AggregateFunction::Min => "min",
            AggregateFunction::Max => "max",
        })
    }
}

impl Display for Name {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Type::Named(name, items) if !items.is_empty() => {
                write!(f, "{name}<{}>", items.iter().format(", "))
            }
            Type::Named(name, _) | Type::Rust(name) => name.fmt(f),
            Type::Bytes(_, length) => write!(f, "[u8; {length}]"),
            Type::Tuple(_, items) => write!(f, "({})", items.iter().format(", ")),
        }
    }
}

impl Display for Method {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Method::Length => "len",
            Method::Get => "get",
            Method::Append => "append",
            Method::Splits => "splits",
        })
    }
}

impl Method {
    pub fn format_call(self, operands: impl Iterator<Item = String>) -> String {
        format_method_call(self, operands)
    }
}
