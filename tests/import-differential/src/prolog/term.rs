//! Random terms. Most are well typed and instantiated; the rest probe what must be rejected.

use fastrand::Rng;

/// Several of these collide after case conversion, or become Rust keywords.
const VARIABLE_NAMES: [&str; 18] = [
    "X", "Y", "Z", "_x", "_X", "__x", "_1", "_first", "_First", "Ab", "AB", "A_b", "Self",
    "_self_", "Type", "Row", "Été", "X_2",
];
const SMALL_INTEGERS: [&str; 16] = [
    "0", "1", "2", "2", "3", "7", "-1", "-7", "0'a", "0x7", "0b10", "0o3", "3'21", "9_7", "9 7",
    "0'\\a",
];
const UNUSUAL_NUMBERS: [&str; 10] = [
    "255",
    "256",
    "2147483647",
    "-2147483648",
    "4 294 967 296",
    "9223372036854775807",
    "0'''",
    "2.0",
    "1e2",
    "- 7",
];
const ATOMS: [&str; 17] = [
    "a",
    "a",
    "b",
    "b",
    "aB",
    "'a'",
    "'\\x61\\'",
    "'\\142\\'",
    "'\\u0061'",
    "'a\\c  B'",
    "'it''s'",
    "'B'",
    "'[]'",
    "'2'",
    "é",
    "'/* % '",
    "mod",
];
const BINARY_OPERATORS: [&str; 14] =
    ["+", "+", "-", "-", "*", "*", "//", "//", "mod", "mod", "rem", "div", "/\\", "\\/"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Integer,
    Symbol,
    Id,
    IntegerList,
    SymbolList,
    Card,
    Pair,
}

pub struct Generator {
    pub rng: Rng,
    /// The variables that earlier goals have bound.
    pub bound: Vec<(&'static str, Sort)>,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        Generator { rng: Rng::with_seed(seed), bound: Vec::new() }
    }

    pub fn choose<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    pub fn has_chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    pub fn choose_bound(&mut self, sort: Sort) -> Option<&'static str> {
        let names = self.bound.iter().filter(|(_, known)| *known == sort).map(|(name, _)| *name);
        self.rng.choice(names.collect::<Vec<_>>())
    }

    /// Returns an unbound variable, which counts as bound from here on.
    pub fn bind_variable(&mut self, sort: Sort) -> &'static str {
        let is_unbound = |name: &&str| self.bound.iter().all(|(known, _)| known != name);
        let names: Vec<_> = VARIABLE_NAMES.into_iter().filter(is_unbound).collect();
        // Early names are likelier, so that a name recurs inside and outside a negation.
        let candidate_count = if self.rng.bool() { 2 } else { names.len() };
        let Some(&name) = self.rng.choice(&names[..candidate_count.min(names.len())]) else {
            return "_";
        };
        self.bound.push((name, sort));
        name
    }

    pub fn generate_pattern(&mut self, sort: Sort) -> String {
        match self.rng.u32(..10) {
            0..4 => self.bind_variable(sort).to_owned(),
            4 => "_".to_owned(),
            5..7 => self.generate_structure(sort, Self::generate_pattern),
            _ => self.generate_value(sort),
        }
    }

    pub fn generate_value(&mut self, sort: Sort) -> String {
        match (self.rng.u32(..100), self.choose_bound(sort)) {
            (0, _) => self.choose(&VARIABLE_NAMES).to_owned(),
            (1, _) => self
                .choose(&["_", "3 + 4", "\"a\"", "[]", "a", "[_|_]", "faceDown", "'Joker'"])
                .to_owned(),
            (..70, Some(name)) => name.to_owned(),
            _ => self.generate_structure(sort, Self::generate_value),
        }
    }

    fn generate_structure(
        &mut self,
        sort: Sort,
        generate_part: fn(&mut Self, Sort) -> String,
    ) -> String {
        match sort {
            Sort::Integer if self.has_chance(8) => self.choose(&UNUSUAL_NUMBERS).to_owned(),
            Sort::Integer => self.choose(&SMALL_INTEGERS).to_owned(),
            Sort::Symbol => self.choose(&ATOMS).to_owned(),
            Sort::Id => {
                let sort = self.choose(&[Sort::Integer, Sort::Symbol]);
                self.generate_value(sort)
            }
            Sort::IntegerList | Sort::SymbolList => {
                let item_sort =
                    if sort == Sort::IntegerList { Sort::Integer } else { Sort::Symbol };
                let items: Vec<_> =
                    (0..self.rng.usize(..4)).map(|_| generate_part(self, item_sort)).collect();
                let has_tail = !items.is_empty() && self.has_chance(35);
                let tail = if has_tail {
                    format!("| {}", generate_part(self, sort))
                } else {
                    String::new()
                };
                format!("[{}{tail}]", items.join(", "))
            }
            Sort::Card if self.rng.bool() => self.choose(&["joker", "face_down"]).to_owned(),
            Sort::Card => format!("pip({})", generate_part(self, Sort::Integer)),
            Sort::Pair => {
                format!(
                    "({}, {})",
                    generate_part(self, Sort::Integer),
                    generate_part(self, Sort::Symbol)
                )
            }
        }
    }

    /// Operands are seldom parenthesized, so that operator precedence decides the meaning.
    pub fn generate_expression(&mut self, max_depth: u32) -> String {
        if max_depth == 0 || self.has_chance(25) {
            return self.generate_value(Sort::Integer);
        }
        let [left, right] = [(); 2].map(|()| self.generate_expression(max_depth - 1));
        match self.rng.u32(..40) {
            0 => format!("{left} / {right}"),
            1..4 => format!(
                "{left} {} {}",
                self.choose(&["^", "**", "<<", ">>"]),
                self.choose(&["0", "1", "2", "2", "-1"])
            ),
            4..8 => format!("{}({left}, {right})", self.choose(&["min", "max", "mod", "-"])),
            8..12 => format!("{}({left})", self.choose(&["abs", "sign", "-", "- ", "\\", "+"])),
            12..14 => format!("- {left}"),
            14..20 => format!("({left} {} {right})", self.choose(&BINARY_OPERATORS)),
            _ => format!("{left} {} {right}", self.choose(&BINARY_OPERATORS)),
        }
    }
}
