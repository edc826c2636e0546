//! Run-time reflection on facts, actions and violations: schemas and format templates.

use std::fmt::{self, Debug, Display, Formatter, Write};
use std::hash::Hash;

use occurs_terms::Term;

use crate::model::Step;

/// A fact, an action, a firing or a violation of some rule set.
///
/// ```
#[doc = house!()]
/// use occurs::{Record, Term};
///
/// assert_eq!(push(2).schema().columns, ["door"]);
/// assert_eq!(push(2).values(), [Term::Integer(2)]);
/// assert_eq!(push(2).spell(7), "occurs(push(2),7)");
/// # Ok::<(), occurs::Error>(())
/// ```
pub trait Record: Copy + Ord + Hash + Debug + Display + Send + Sync + 'static {
    /// Returns the schema of the record's relation.
    fn schema(&self) -> &'static Schema;

    /// Returns the fields, in the order of [`Schema::columns`].
    fn values(&self) -> Vec<Term>;

    /// Formats the record by its first template, without the final dot. Only the templates of
    /// actions and violations use `step`.
    #[doc(alias = "format")]
    fn spell(&self, step: Step) -> String {
        let (schema, values) = (self.schema(), self.values());
        let pieces = schema.spellings.first().copied().unwrap_or_default();
        let mut text = String::with_capacity(64);
        for piece in pieces {
            _ = match *piece {
                Piece::Text(part) => text.write_str(part),
                Piece::Column(column) => write!(text, "{}", values[column]),
                Piece::Step => write!(text, "{step}"),
                Piece::Any => text.write_char('0'),
            };
        }
        text
    }
}

/// The declaration of a relation.
#[derive(Debug, PartialEq, Eq)]
pub struct Schema {
    /// The name of the relation.
    pub name: &'static str,
    /// The kind of the relation.
    pub kind: Kind,
    /// The column names.
    pub columns: &'static [&'static str],
    /// The column types, as source text.
    pub types: &'static [&'static str],
    /// The format templates for fact files. Input may match any; output uses the first.
    #[doc(alias = "format_templates")]
    pub spellings: &'static [&'static [Piece]],
}

/// The kind of a relation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "RelationKind")]
pub enum Kind {
    /// A rigid relation: part of the initial state, and never changed.
    Fact,
    /// Changed by effects.
    Fluent,
    /// Derived from each state.
    View,
    /// An operator with its parameters.
    Action {
        /// The operator's `#[level]`.
        level: Option<&'static str>,
    },
    /// An operator with every variable of one match.
    Firing {
        /// The operator's `#[priority]`, or 0.
        priority: i32,
    },
    /// A check that failed.
    Violation {
        /// The first argument of its `err` atom.
        group: &'static str,
        /// The states in which the check applies.
        scope: Scope,
    },
}

/// The states in which a check applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// At the start and after every step.
    Always,
    /// At the start only.
    Start,
    /// After every step, but not at the start.
    Steps,
    /// After the last step of a plan.
    End,
}

/// A segment of a format template.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "TemplateSegment")]
pub enum Piece {
    /// Literal text. Input may differ from it in whitespace.
    Text(&'static str),
    /// The value of the column with this index.
    Column(usize),
    /// The step of an action or a violation.
    Step,
    /// Any term, which is ignored.
    Any,
}

impl Schema {
    /// Whether the output template contains the step number.
    pub(crate) fn prints_step(&self) -> bool {
        self.spellings.first().is_some_and(|pieces| pieces.contains(&Piece::Step))
    }

    /// Returns the format templates as terms with variables, such as `at(Id,(X,Y))`.
    pub fn templates(&self) -> impl Iterator<Item = String> {
        let format_piece = |piece: &Piece| match *piece {
            Piece::Text(text) => text.to_owned(),
            Piece::Column(column) => format_variable(self.columns[column]),
            Piece::Step => "T".to_owned(),
            Piece::Any => "_".to_owned(),
        };
        self.spellings.iter().map(move |pieces| pieces.iter().map(format_piece).collect())
    }
}

/// Returns the variable that represents `column` in a template: `_robot` becomes `Robot`.
pub(crate) fn format_variable(column: &str) -> String {
    let mut characters = column.trim_start_matches('_').chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// Formats `record` in rule syntax: `collision(1, 2)`.
pub fn display(record: &impl Record, f: &mut Formatter<'_>) -> fmt::Result {
    let (name, values) = (record.schema().name, record.values());
    if values.is_empty() { f.write_str(name) } else { write!(f, "{:#}", Term::apply(name, values)) }
}
