//! Random goals and operators.

use super::term::{Generator, Sort};

const RELATIONS: [(&str, &[Sort]); 15] = [
    ("n", &[Sort::Integer]),
    ("n", &[Sort::Integer]),
    ("n", &[Sort::Integer]),
    ("small", &[Sort::Integer]),
    ("byte", &[Sort::Integer]),
    ("wide", &[Sort::Integer]),
    ("unsigned", &[Sort::Integer]),
    ("edge", &[Sort::Integer, Sort::Integer]),
    ("s", &[Sort::Symbol]),
    ("id", &[Sort::Id]),
    ("l", &[Sort::IntegerList]),
    ("l", &[Sort::IntegerList]),
    ("names", &[Sort::SymbolList]),
    ("card", &[Sort::Card]),
    ("pair", &[Sort::Pair]),
];
const SEPARATORS: [&str; 8] =
    [", ", ", ", ", ", ", ", ",", " /* ', */ , ", ", % it's /*\n", ", /* a /* b */ c */ "];

impl Generator {
    /// Returns an operator that is enabled only by the fact `selected(case_index)`.
    pub fn generate_operator(&mut self, case_index: usize) -> String {
        let patterns: Vec<_> = (0..self.rng.usize(1..=2))
            .map(|_| self.generate_relation(|this, sort| this.bind_variable(sort).to_owned()))
            .collect();
        let (patterns, tests) = (patterns.join(", "), self.generate_conjunction(2, 3));
        let negation = if self.has_chance(15) {
            self.nest(|this| this.generate_relation(Self::generate_pattern))
        } else {
            String::new()
        };
        let fact = match (self.choose_bound(Sort::IntegerList), self.choose_bound(Sort::Integer)) {
            _ if self.has_chance(3) => "result(Y)".to_owned(),
            (Some(list), _) if self.rng.bool() => format!("list_result({list})"),
            (_, integer) => format!("result({})", integer.unwrap_or("0")),
        };
        format!(
            "op(if([selected({case_index}), {patterns}]), not([{negation}]), test([{tests}]), effects([add({fact})])).\n"
        )
    }

    fn generate_relation(&mut self, generate_argument: fn(&mut Self, Sort) -> String) -> String {
        let (name, sorts) = self.choose(&RELATIONS);
        let arguments: Vec<_> = sorts.iter().map(|sort| generate_argument(self, *sort)).collect();
        format!("{name}({})", arguments.join(", "))
    }

    fn generate_conjunction(&mut self, max_depth: u32, max_goal_count: usize) -> String {
        let goal_count = self.rng.usize(1..=max_goal_count).min(self.rng.usize(1..=3));
        let goals: Vec<_> = (0..goal_count).map(|_| self.generate_goal(max_depth)).collect();
        goals.join(self.choose(&SEPARATORS))
    }

    fn nest(&mut self, generate: impl FnOnce(&mut Self) -> String) -> String {
        let bound_count = self.bound.len();
        let text = generate(self);
        self.bound.truncate(bound_count);
        text
    }

    fn generate_goal(&mut self, max_depth: u32) -> String {
        match self.rng.u32(..if max_depth == 0 { 14 } else { 20 }) {
            0..3 => {
                let [left, right] = [2, 1].map(|depth| self.generate_expression(depth));
                format!("{left} {} {right}", self.choose(&["<", "=<", ">", ">=", "=:=", "=\\="]))
            }
            3..5 => {
                let expression = self.generate_expression(2);
                format!("{} is {expression}", self.generate_pattern(Sort::Integer))
            }
            5..8 => self.generate_term_comparison(),
            8..11 => self.generate_list_goal(),
            11..13 => self.generate_relation(Self::generate_pattern),
            13 => self.generate_other_goal(),
            _ => self.generate_control_construct(max_depth - 1),
        }
    }

    fn generate_control_construct(&mut self, max_depth: u32) -> String {
        let generate = |this: &mut Self| this.generate_conjunction(max_depth, 2);
        match self.rng.u32(..12) {
            0..2 => self.nest(|this| format!("\\+ {}", this.generate_goal(max_depth))),
            2..4 => self.nest(|this| format!("not(({}))", generate(this))),
            4..8 => {
                let has_condition = self.rng.bool();
                let first = self.nest(|this| {
                    let condition =
                        if has_condition { generate(this) + " -> " } else { String::new() };
                    condition + &generate(this)
                });
                format!("{}({first} ; {})", self.choose(&["", "\\+ "]), self.nest(generate))
            }
            8 => {
                let condition = self.nest(generate);
                let [first, second] = [(); 2].map(|()| self.generate_expression(1));
                let (name, connective) =
                    (self.bind_variable(Sort::Integer), self.choose(&["->", ","]));
                let test = self.nest(generate);
                format!("({condition} {connective} {name} is {first} ; {name} is {second}), {test}")
            }
            9 => self.nest(|this| format!("forall(({}), ({}))", generate(this), generate(this))),
            10 => format!("({} -> {})", generate(self), generate(self)),
            _ => format!("once(({}))", generate(self)),
        }
    }

    fn generate_term_comparison(&mut self) -> String {
        let sort = self.rng.choice(&self.bound).map_or(Sort::Integer, |(_, sort)| *sort);
        let left = self.generate_value(sort);
        match self.choose(&["=", "=", "=", "\\=", "\\=", "==", "\\==", "@<", "@=<", "@>", "@>="]) {
            "=" if self.rng.bool() => format!("{} = {left}", self.generate_pattern(sort)),
            "=" => format!("{left} = {}", self.generate_pattern(sort)),
            "\\=" => self.nest(|this| format!("{left} \\= {}", this.generate_pattern(sort))),
            operator => format!("{left} {operator} {}", self.generate_value(sort)),
        }
    }

    fn generate_list_goal(&mut self) -> String {
        let has_symbols = self.choose_bound(Sort::SymbolList).is_some() || self.has_chance(15);
        let (sort, item_sort) = if has_symbols {
            (Sort::SymbolList, Sort::Symbol)
        } else {
            (Sort::IntegerList, Sort::Integer)
        };
        let list = self.generate_value(sort);
        match self.choose(&[
            "length",
            "member",
            "member",
            "memberchk",
            "nth0",
            "nth1",
            "append",
            "split",
        ]) {
            "length" => format!("length({list}, {})", self.generate_pattern(Sort::Integer)),
            "append" => format!(
                "append({list}, {}, {})",
                self.generate_value(sort),
                self.generate_pattern(sort)
            ),
            "split" => format!(
                "append({}, {}, {list})",
                self.generate_pattern(sort),
                self.generate_pattern(sort)
            ),
            name @ ("nth0" | "nth1") => {
                format!(
                    "{name}({}, {list}, {})",
                    self.generate_pattern(Sort::Integer),
                    self.generate_pattern(item_sort)
                )
            }
            name => format!("{name}({}, {list})", self.generate_pattern(item_sort)),
        }
    }

    fn generate_other_goal(&mut self) -> String {
        let [first, second] = [(); 2].map(|()| self.generate_value(Sort::Integer));
        match self.rng.u32(..7) {
            0 => self.choose(&["true", "fail", "!"]).to_owned(),
            1..3 => format!(
                "between({}, 3, {})",
                self.choose(&["-2", "0", "1", "7"]),
                self.generate_pattern(Sort::Integer)
            ),
            3 => {
                let name = self.bind_variable(Sort::Integer);
                format!("n({name}), halve({name}, {})", self.generate_pattern(Sort::Integer))
            }
            4 => format!("({second} =:= 0 -> true ; {first} mod {second} > 0)"),
            _ => format!(
                "{second} {} 0, {first} div {second} < 2",
                self.choose(&["=\\=", ">", ">="])
            ),
        }
    }
}
