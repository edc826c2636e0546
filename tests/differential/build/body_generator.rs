//! Generates the literals and terms of random rule bodies, and tracks which variables are bound.

use fastrand::Rng;

#[derive(Clone)]
pub struct Relation {
    pub name: String,
    pub arity: usize,
}

pub struct RuleGenerator {
    pub rng: Rng,
    /// The relations that an atom may refer to.
    pub relations: Vec<Relation>,
    pub bound_variables: Vec<String>,
    /// The prefixes (`prev `, `next ` or none) that an atom may have in the current rule.
    pub state_prefixes: &'static [&'static str],
    variable_count: usize,
}

impl RuleGenerator {
    pub fn new(seed: u64, relations: Vec<Relation>) -> Self {
        RuleGenerator {
            rng: Rng::with_seed(seed),
            relations,
            bound_variables: Vec::new(),
            state_prefixes: &[""],
            variable_count: 0,
        }
    }

    /// Starts a rule in which `variables` are bound and atoms take one of `state_prefixes`.
    pub fn begin_rule(&mut self, state_prefixes: &'static [&'static str], variables: &[&str]) {
        (self.state_prefixes, self.bound_variables) =
            (state_prefixes, variables.iter().map(ToString::to_string).collect());
    }

    pub fn generate_condition(&mut self) -> String {
        match self.rng.u8(..9) {
            8 => self.generate_disjunction(),
            0 | 1 => self.generate_negation(),
            2 => self.generate_aggregate(),
            3 => format!(
                "{} {} {}",
                self.generate_value(),
                self.choose(&["<", "!=", ">="]),
                self.generate_value()
            ),
            _ => self.generate_atom(true),
        }
    }

    /// The branches bind no variable for the rest of the body, or both bind the same one.
    pub fn generate_disjunction(&mut self) -> String {
        let [(left, left_value), (right, right_value)] = [(); 2].map(|()| self.generate_subquery());
        if self.rng.bool() {
            return format!("{{ {left} }} or {{ {right} }}");
        }
        let shared = self.bind_variable();
        format!("{{ {left}, {shared} = {left_value} }} or {{ {right}, {shared} = {right_value} }}")
    }

    pub fn generate_negation(&mut self) -> String {
        if self.rng.u8(..3) > 0 {
            format!("not {}", self.generate_atom(false))
        } else {
            format!("not {{ {} }}", self.generate_subquery().0)
        }
    }

    pub fn generate_aggregate(&mut self) -> String {
        let (body, value) = self.generate_subquery();
        let aggregate = match self.choose(&["count", "sum", "min", "max"]) {
            "count" => format!("count {{ {body} }}"),
            function => format!("{function} {{ {value}: {body} }}"),
        };
        if self.rng.bool() {
            return format!(
                "{aggregate} {} {}",
                self.choose(&["<", "<=", ">", ">="]),
                self.rng.u8(1..3)
            );
        }
        format!("{} = {aggregate} % 3", self.bind_variable())
    }

    /// Returns a body with local variables, and a value that may use them.
    fn generate_subquery(&mut self) -> (String, String) {
        let outer_variables = self.bound_variables.clone();
        let mut literals = vec![self.generate_atom(true)];
        literals.extend(self.rng.bool().then(|| self.generate_condition()));
        let value = self.generate_value();
        self.bound_variables = outer_variables;
        (literals.join(", "), value)
    }

    pub fn generate_atom(&mut self, may_bind: bool) -> String {
        let Relation { name, arity } =
            self.relations[self.rng.usize(..self.relations.len())].clone();
        let mut arguments: Vec<_> = (0..arity).map(|_| self.generate_argument(may_bind)).collect();
        if name == "tree" {
            arguments[1] =
                self.choose(&["Leaf(#)", "Pair(Leaf(#), _)"]).replace('#', &arguments[1]);
        }
        if name == "mark" {
            let patterns = ["Some(Cell { x: #, .. })", "Some(Cell { y: #, x: ONE })"];
            arguments[1] = self.choose(&patterns).replace('#', &arguments[1]);
        }
        if arity == 2 && self.rng.u8(..8) == 0 {
            arguments = vec![format!("b: {}", arguments[1]), format!("a: {}", arguments[0])];
            arguments
                .iter_mut()
                .filter(|last| *last == "a: _")
                .for_each(|last| *last = "..".to_owned());
        }
        format!("{}{name}({})", self.choose(self.state_prefixes), arguments.join(", "))
    }

    fn generate_argument(&mut self, may_bind: bool) -> String {
        match self.rng.u8(..10) {
            0 | 1 => "_".to_owned(),
            2 if !self.bound_variables.is_empty() => {
                format!("{} {} 1", self.generate_value(), self.choose(&["+", "-"]))
            }
            sample if may_bind && (sample < 6 || self.bound_variables.is_empty()) => {
                self.bind_variable()
            }
            _ => self.generate_value(),
        }
    }

    pub fn bind_variable(&mut self) -> String {
        self.variable_count += 1;
        self.bound_variables.push(format!("v{}", self.variable_count));
        format!("v{}", self.variable_count)
    }

    pub fn generate_value(&mut self) -> String {
        match self.rng.u8(..6) {
            sample if sample == 0 || self.bound_variables.is_empty() => {
                self.rng.u8(..3).to_string()
            }
            1 if self.rng.bool() => self.generate_expression(),
            _ => self.choose_variable(),
        }
    }

    /// Its value is in 0..=2 if the values of its variables are.
    fn generate_expression(&mut self) -> String {
        let (a, b) = (self.choose_variable(), self.generate_value());
        match self.rng.u8(..10) {
            5 => format!("((({a} | {b}) ^ ({a} << 1)) >> 1 & 1)"),
            6 => format!("(({a} as i128 * (1 << 100) >> 100) as i32)"),
            7 => format!("(({a} as f64 / 2.0 + 0.5) as i32)"),
            8 => format!("({a}.clamp(0, 2) + u8::MIN as i32)"),
            9 => format!("(Cell {{ x: {a}, y: {b} }}).y"),
            0 => format!("{a}.min({b})"),
            1 => format!("{a}.max({b})"),
            2 => format!("({a} & {b})"),
            3 => format!("({a}, {b}).1"),
            _ => format!("(if {a} > 0 {{ 2 / {a} }} else {{ {b} }})"),
        }
    }

    fn choose_variable(&mut self) -> String {
        self.bound_variables[self.rng.usize(..self.bound_variables.len())].clone()
    }

    pub fn choose<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }
}
