//! The syntax tree of a term.

use std::fmt::{self, Display, Formatter};
use std::ops::Range;

use crate::Operator;
use crate::term::{write_quoted, write_sequence};

/// A syntax tree node of a term.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    /// The syntactic form.
    pub kind: NodeKind,
    /// The byte range in the text.
    pub span: Range<usize>,
}

impl Node {
    /// The direct subterms.
    #[doc(alias = "children")]
    pub fn parts(&self) -> Vec<&Node> {
        use NodeKind::*;
        match &self.kind {
            Integer(_) | Text(_) | Variable(_) | Infimum | Supremum => Vec::new(),
            Compound(_, parts) | Call(_, parts) | Tuple(parts) | Pool(parts) => {
                parts.iter().collect()
            }
            List(items, rest) => items.iter().chain(rest.as_deref()).collect(),
            Infix(_, left, right) => vec![left, right],
            Negative(operand) | Complement(operand) | Absolute(operand) => vec![operand],
        }
    }

    /// Copies this node with `transform` applied to each of its [`parts`](Self::parts), in order.
    pub fn try_map_parts<E>(
        &self,
        mut transform: impl FnMut(&Node) -> Result<Node, E>,
    ) -> Result<Node, E> {
        use NodeKind::*;
        let mut map_all =
            |parts: &[Node]| parts.iter().map(&mut transform).collect::<Result<_, E>>();
        let kind = match &self.kind {
            Integer(_) | Text(_) | Variable(_) | Infimum | Supremum => self.kind.clone(),
            Compound(name, parts) => Compound(name.clone(), map_all(parts)?),
            Call(name, parts) => Call(name.clone(), map_all(parts)?),
            Tuple(parts) => Tuple(map_all(parts)?),
            Pool(parts) => Pool(map_all(parts)?),
            List(items, rest) => {
                List(map_all(items)?, rest.as_deref().map(transform).transpose()?.map(Box::new))
            }
            Infix(operator, left, right) => {
                Infix(*operator, transform(left)?.into(), transform(right)?.into())
            }
            Negative(operand) => Negative(transform(operand)?.into()),
            Complement(operand) => Complement(transform(operand)?.into()),
            Absolute(operand) => Absolute(transform(operand)?.into()),
        };
        Ok(Node { kind, span: self.span.clone() })
    }

    /// The name, if this is a name without arguments.
    pub fn as_name(&self) -> Option<&str> {
        match &self.kind {
            NodeKind::Compound(name, arguments) if arguments.is_empty() => Some(name),
            _ => None,
        }
    }
}

/// Prints clingo syntax without spaces. Every binary operation is in parentheses.
impl Display for Node {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        use NodeKind::*;
        match &self.kind {
            Integer(value) => value.fmt(f),
            Text(text) => write_quoted(text, f),
            Variable(name) => f.write_str(name),
            Infimum => f.write_str("#inf"),
            Supremum => f.write_str("#sup"),
            Compound(name, parts) if parts.is_empty() => f.write_str(name),
            Compound(name, parts) => {
                f.write_str(name).and_then(|()| write_sequence("(", parts, ")", f))
            }
            Call(name, parts) => {
                write!(f, "@{name}").and_then(|()| write_sequence("(", parts, ")", f))
            }
            Tuple(items) => {
                write_sequence("(", items, if items.len() == 1 { ",)" } else { ")" }, f)
            }
            List(items, None) => write_sequence("[", items, "]", f),
            List(items, Some(rest)) => write_sequence("[", items, &format!("|{rest}]"), f),
            Pool(parts) => {
                write!(f, "({})", Vec::from_iter(parts.iter().map(Node::to_string)).join(";"))
            }
            Infix(operator, left, right) => write!(f, "({left}{operator}{right})"),
            Negative(operand) => write!(f, "-{operand}"),
            Complement(operand) => write!(f, "~{operand}"),
            Absolute(operand) => write!(f, "|{operand}|"),
        }
    }
}

/// The forms of a term.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// `12` or `-12`.
    Integer(i128),
    /// `"text"`, without its quotes and escapes.
    Text(String),
    /// `X` or `_`.
    Variable(String),
    /// `name(a, b)`, or a bare `name`.
    Compound(String, Vec<Node>),
    /// `(a, b)`, `(a,)` or `()`.
    Tuple(Vec<Node>),
    /// `[a, b]` or `[a, b | Rest]`.
    List(Vec<Node>, Option<Box<Node>>),
    /// `(a; b)`: each of the alternatives.
    Pool(Vec<Node>),
    /// `a + b`.
    Infix(Operator, Box<Node>, Box<Node>),
    /// `-a`.
    Negative(Box<Node>),
    /// `|a|`.
    Absolute(Box<Node>),
    /// `~a`: the bitwise complement.
    Complement(Box<Node>),
    /// `#inf` or `#infimum`: the least term.
    Infimum,
    /// `#sup` or `#supremum`: the greatest term.
    Supremum,
    /// `@name(a, b)` or `@name`: a call of a function that a script defines.
    Call(String, Vec<Node>),
}
