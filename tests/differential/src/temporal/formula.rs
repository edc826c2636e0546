//! Random temporal formulas with the one free variable `x`. The build script includes this file too.

use std::fmt::{self, Display, Formatter};

use fastrand::Rng;

pub const DECLARATIONS: &str = "\
fact domain(x: i32);
fluent active(x: i32);
op first(x: i32) {}
op second(x: i32) {}
op pair(x: i32, y: i32) {}
";

const CHECKS_PER_RULE_SET: usize = 4;

#[derive(Clone, Copy)]
pub struct Interval {
    pub min: i64,
    pub max: Option<i64>,
}

pub enum Formula {
    /// The action `first(x)` or `second(x)`.
    Action(&'static str),
    /// The fluent `active(x)`.
    Active,
    Not(Box<Formula>),
    And(Box<[Formula; 2]>),
    Or(Box<[Formula; 2]>),
    Once(Interval, Box<Formula>),
    Since(Interval, Box<[Formula; 2]>),
    /// The formula held in at least two steps.
    Count(Interval, Box<Formula>),
    /// The `sum`, `min` or `max` of `y` in `pair(x, y)` is at least 2.
    Aggregate(&'static str, Interval),
}

/// `never in steps check(x) <- trigger, not eventually ...`
pub struct Check {
    pub trigger: Formula,
    pub expectations: Vec<(Interval, Formula)>,
}

pub fn generate_checks(seed: u64) -> Vec<Check> {
    let rng = &mut Rng::with_seed(seed);
    let mut generate_check = |index| {
        let count = if index == 0 { 1 + usize::from(seed % 3 == 2) } else { 0 };
        let expectations =
            (0..count).map(|_| (generate_interval(rng, true), generate_formula(rng, 1))).collect();
        let trigger = if index == 0 { generate_formula(rng, 1) } else { generate_temporal(rng, 2) };
        Check { trigger, expectations }
    };
    (0..CHECKS_PER_RULE_SET).map(&mut generate_check).collect()
}

fn generate_formula(rng: &mut Rng, depth: u8) -> Formula {
    match rng.u8(..if depth == 0 { 3 } else { 9 }) {
        0 => Formula::Action("first"),
        1 => Formula::Action("second"),
        2 => Formula::Active,
        3 | 4 => Formula::Not(generate_formula(rng, depth - 1).into()),
        5 => Formula::And([(); 2].map(|()| generate_formula(rng, depth - 1)).into()),
        6 => Formula::Or([(); 2].map(|()| generate_formula(rng, depth - 1)).into()),
        _ => generate_temporal(rng, depth),
    }
}

fn generate_temporal(rng: &mut Rng, depth: u8) -> Formula {
    let interval = generate_interval(rng, false);
    match rng.u8(..8) {
        0 | 1 => Formula::Once(interval, generate_formula(rng, depth - 1).into()),
        2..=5 => {
            Formula::Since(interval, [(); 2].map(|()| generate_formula(rng, depth - 1)).into())
        }
        6 => Formula::Count(interval, generate_formula(rng, depth - 1).into()),
        _ => Formula::Aggregate(["sum", "min", "max"][rng.usize(..3)], interval),
    }
}

fn generate_interval(rng: &mut Rng, is_bounded: bool) -> Interval {
    let min = if rng.bool() { 0 } else { rng.i64(1..4) };
    Interval { min, max: (is_bounded || rng.u8(..3) > 0).then(|| min + rng.i64(0..5)) }
}

impl Formula {
    fn binds_variable(&self) -> bool {
        match self {
            Formula::Action(_) | Formula::Active | Formula::Once(..) | Formula::Since(..) => true,
            Formula::And(operands) => operands.iter().any(Formula::binds_variable),
            Formula::Or(operands) => operands.iter().all(Formula::binds_variable),
            Formula::Not(_) | Formula::Count(..) | Formula::Aggregate(..) => false,
        }
    }

    fn format_binding(&self) -> String {
        if self.binds_variable() { self.to_string() } else { format!("domain(x), {self}") }
    }
}

impl Display for Formula {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Formula::Action(name) => write!(f, "{name}(x)"),
            Formula::Active => f.write_str("active(x)"),
            Formula::Not(operand) => write!(f, "not {{ {operand} }}"),
            Formula::And(operands) => write!(f, "{}, {}", operands[0], operands[1]),
            Formula::Or(operands) => write!(f, "{{ {} }} or {{ {} }}", operands[0], operands[1]),
            Formula::Once(interval, operand) => {
                write!(f, "once{interval} {{ {} }}", operand.format_binding())
            }
            Formula::Since(interval, operands) => write!(
                f,
                "{{ {} }} since{interval} {{ {} }}",
                operands[0],
                operands[1].format_binding()
            ),
            Formula::Count(interval, operand) => {
                write!(f, "count{interval} {{ {} }} >= 2", operand.format_binding())
            }
            Formula::Aggregate(function, interval) => {
                write!(f, "{function}{interval} {{ y: pair(x, y) }} >= 2")
            }
        }
    }
}

impl Display for Interval {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "[{}..{}]", self.min, self.max.map(|max| format!("={max}")).unwrap_or_default())
    }
}

impl Display for Check {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.trigger.format_binding())?;
        self.expectations.iter().try_for_each(|(interval, expected)| {
            write!(f, ", not eventually{interval} {{ {expected} }}")
        })
    }
}

pub fn format_rule_set(checks: &[Check]) -> String {
    let rules = checks
        .iter()
        .enumerate()
        .map(|(index, check)| format!("never in steps check_{index}(x) <- {check};\n"));
    DECLARATIONS.to_owned() + &String::from_iter(rules)
}
