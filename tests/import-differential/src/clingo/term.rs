//! Generates terms. Values stay small, since an overflow in one case would fail its whole batch.

use super::body::Scope;
use super::case::{Feature, Generator, INTEGERS, SYMBOLS};

impl Generator {
    /// `depth` bounds the nesting of tuples and compounds.
    pub fn generate_term(&mut self, scope: &Scope, depth: u8) -> String {
        match self.rng.u8(..20) {
            0..3 if depth > 0 => {
                let name = self.choose(&["", "", "g", "pair"]);
                let first = self.generate_term(scope, depth - 1);
                match self.roll(60) {
                    true => format!("{name}({first},{})", self.generate_term(scope, depth - 1)),
                    false => format!("{name}({first}{})", if name.is_empty() { "," } else { "" }),
                }
            }
            3..5 => self.choose(&SYMBOLS).to_owned(),
            5 => self.choose(&["#inf", "#sup", "()"]).to_owned(),
            _ => self.generate_argument(scope),
        }
    }

    /// A scalar, or an interval or a pool of scalars.
    pub fn generate_argument(&mut self, scope: &Scope) -> String {
        let (feature, separator) = match self.rng.u8(..16) {
            0..2 => (Feature::Interval, ".."),
            2 => (Feature::Pool, ";"),
            3..6 => return self.generate_arithmetic(scope, 1),
            _ => return self.generate_operand(scope),
        };
        self.features.insert(feature);
        format!("({}{separator}{})", self.generate_operand(scope), self.generate_operand(scope))
    }

    pub fn generate_operand(&mut self, scope: &Scope) -> String {
        match (self.rng.u8(..20), scope.step) {
            (0..13, _) if !scope.variables.is_empty() => self.choose(&scope.variables),
            (13, Some(step)) => step,
            (14, _) => "k",
            _ => self.choose(&INTEGERS),
        }
        .to_owned()
    }

    fn generate_arithmetic(&mut self, scope: &Scope, depth: u8) -> String {
        self.features.insert(Feature::Arithmetic);
        let left = match depth > 0 && self.roll(25) {
            true => self.generate_arithmetic(scope, depth - 1),
            false => self.generate_operand(scope),
        };
        match self.choose(&["+", "+", "-", "-", "*", "/", "\\", "&", "?", "^", "**", "unary"]) {
            "**" => format!("({left} ** {})", self.rng.i8(-1..=2)),
            "unary" => self.choose(&["|@|", "(-@)", "(~@)"]).replace('@', &left),
            operator => format!("({left} {operator} {})", self.generate_operand(scope)),
        }
    }
}
