//! Generates random Datalog rules over binary relations, and formats them for either engine.

use std::fmt::{self, Display, Formatter};

use fastrand::Rng;

pub const INPUT_COUNT: usize = 8;
const RULES_PER_VIEW: usize = 2;

#[derive(Clone, Copy)]
pub enum Relation {
    Input(usize),
    Derived(usize),
}

#[derive(Clone, Copy)]
pub enum Dialect {
    Occurs,
    Ascent,
}

/// Every head has the variables `a` and `b`.
#[derive(Clone)]
pub struct Rule {
    head: Relation,
    body: Vec<Literal>,
}

#[derive(Clone, Copy)]
enum Literal {
    Positive(Relation, char, char),
    Negated(Relation, char, char),
    Less(char, char),
    NotEqual(char, u32),
}

#[derive(Clone)]
pub struct Rules(Vec<Rule>);

impl Rules {
    pub fn new(count: usize, seed: u64) -> Rules {
        let mut rng = Rng::with_seed(seed);
        Rules((0..count).map(|rule_index| Rule::new(rule_index, &mut rng)).collect())
    }

    /// Returns the rules with the literal `a != edit_number` appended to the middle one.
    pub fn with_edit(&self, edit_number: u32) -> Rules {
        let mut rules = self.clone();
        rules.0[self.0.len() / 2].body.push(Literal::NotEqual('a', edit_number));
        rules
    }

    pub fn iterate_views(&self) -> impl Iterator<Item = Relation> {
        (0..self.0.len().div_ceil(RULES_PER_VIEW)).map(Relation::Derived)
    }

    /// Formats the declarations and the rules, one per line.
    pub fn to_source(&self, dialect: Dialect) -> String {
        let relations = (0..INPUT_COUNT).map(Relation::Input).chain(self.iterate_views());
        let declarations = relations.map(|relation| relation.format_declaration(dialect));
        let lines = declarations.chain(self.0.iter().map(|rule| rule.to_source(dialect)));
        lines.collect::<Vec<_>>().join("\n")
    }
}

impl Rule {
    /// The body reads inputs and earlier views, which keeps negation stratified. A view's later rules
    /// may also read that view.
    fn new(rule_index: usize, rng: &mut Rng) -> Rule {
        use Literal::{Less, Negated, Positive};
        let view = rule_index / RULES_PER_VIEW;
        let head = Relation::Derived(view);
        let [p, q, r] = [(); 3].map(|()| match view > 0 && rng.u8(..3) == 0 {
            true => Relation::Derived(rng.usize(..view)),
            false => Relation::Input(rng.usize(..INPUT_COUNT)),
        });
        let may_recurse = !rule_index.is_multiple_of(RULES_PER_VIEW);
        let body = match rng.u8(..if may_recurse { 8 } else { 6 }) {
            0 => vec![Positive(p, 'a', 'c'), Positive(q, 'c', 'b')],
            1 => vec![Positive(p, 'a', 'c'), Positive(q, 'b', 'c'), Less('a', 'b')],
            2 => vec![Positive(p, 'a', 'c'), Positive(q, 'c', 'd'), Positive(r, 'd', 'b')],
            3 => vec![Positive(p, 'a', 'b'), Positive(q, 'b', 'c'), Positive(r, 'a', 'c')],
            4 => vec![Positive(p, 'c', 'a'), Positive(q, 'c', 'b'), Negated(r, 'a', 'b')],
            5 => vec![Positive(p, 'a', 'b'), Negated(q, 'b', 'a')],
            _ => vec![Positive(head, 'a', 'c'), Positive(p, 'c', 'b')],
        };
        Rule { head, body }
    }

    fn to_source(&self, dialect: Dialect) -> String {
        let body: Vec<_> = self.body.iter().map(|literal| literal.to_source(dialect)).collect();
        let arrow = match dialect {
            Dialect::Occurs => "<-",
            Dialect::Ascent => "<--",
        };
        format!("{}(a, b) {arrow} {};", self.head, body.join(", "))
    }
}

impl Literal {
    fn to_source(self, dialect: Dialect) -> String {
        match (self, dialect) {
            (Literal::Positive(relation, x, y), _) => format!("{relation}({x}, {y})"),
            (Literal::Negated(relation, x, y), Dialect::Occurs) => {
                format!("not {relation}({x}, {y})")
            }
            (Literal::Negated(relation, x, y), Dialect::Ascent) => format!("!{relation}({x}, {y})"),
            (Literal::Less(x, y), Dialect::Occurs) => format!("{x} < {y}"),
            (Literal::Less(x, y), Dialect::Ascent) => format!("if {x} < {y}"),
            (Literal::NotEqual(x, value), Dialect::Occurs) => format!("{x} != {value}"),
            (Literal::NotEqual(x, value), Dialect::Ascent) => format!("if *{x} != {value}"),
        }
    }
}

impl Relation {
    /// The second half of the inputs are fluents, so the last input can be edited.
    fn format_declaration(self, dialect: Dialect) -> String {
        let keyword = match (dialect, self) {
            (Dialect::Ascent, _) => return format!("relation {self}(u32, u32);"),
            (_, Relation::Input(index)) if index < INPUT_COUNT / 2 => "fact",
            (_, Relation::Input(_)) => "fluent",
            (_, Relation::Derived(_)) => "view",
        };
        format!("{keyword} {self}(a: u32, b: u32);")
    }
}

impl Display for Relation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Relation::Input(index) => write!(f, "input{index}"),
            Relation::Derived(index) => write!(f, "derived{index}"),
        }
    }
}
