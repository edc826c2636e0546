//! Generates rule bodies.
//!
//! All scopes draw their variables from the same few names, and bodies are shuffled. So a variable
//! that is meant to be local to an aggregate is often global, and bound by a later literal.

use super::case::{Feature, Generator};

const VARIABLES: [&str; 5] = ["X", "Y", "Z", "V", "_W"];
const COMPARISONS: [&str; 8] = ["=", "!=", "!=", "<", "<", "<=", ">", ">="];

#[derive(Clone)]
pub struct Predicate {
    /// Each `@` stands for an argument, and `$` for the step.
    pub template: String,
    pub has_step: bool,
}

#[derive(Clone, Default)]
pub struct Scope {
    /// Those that are bound.
    pub variables: Vec<&'static str>,
    /// `T` for any step, or `H` for the horizon.
    pub step: Option<&'static str>,
}

impl Predicate {
    pub fn list_declared() -> Vec<Self> {
        let templates = ["p(@)", "p(@)", "n(@)", "n(@)", "s(@)", "e(@,@)", "e(@,@)", "r(@)"];
        let templates = templates.into_iter().chain(["r(pair(@,@))"]);
        templates.map(|template| Predicate { template: template.into(), has_step: false }).collect()
    }

    pub fn list_actions() -> [Self; 4] {
        ["occurs(go(@),$)", "occurs(go(@),$)", "occurs(put(@,@),$)", "occurs(@,$)"]
            .map(|template| Predicate { template: template.into(), has_step: true })
    }
}

impl Scope {
    pub fn at_step(step: &'static str) -> Self {
        Scope { variables: Vec::new(), step: Some(step) }
    }
}

impl Generator {
    pub fn generate_body(&mut self, scope: &mut Scope) -> Vec<String> {
        let mut body = Vec::new();
        match scope.step {
            Some("H") => body.push("horizon(H)".to_owned()),
            Some(_) if self.roll(65) => body.push("time(T)".to_owned()),
            Some(_) => body.push(self.generate_step_atom(scope)),
            None => {}
        }
        let atom_count = self.choose(&[0, 1, 1, 1, 1, 2]);
        body.extend((0..atom_count).map(|_| self.generate_atom(scope, true)));
        for _ in 0..self.choose(&[1, 1, 2]) {
            body.push(match self.rng.u8(..10) {
                0..4 => self.generate_aggregate(scope),
                4 => self.generate_conditional(scope),
                5 => self.generate_assignment(scope),
                _ => self.generate_test(scope),
            });
        }
        self.rng.shuffle(&mut body);
        body
    }

    /// An atom that binds the step.
    fn generate_step_atom(&mut self, scope: &mut Scope) -> String {
        let candidates = Vec::from_iter(self.predicates.iter().filter(|one| one.has_step).cloned());
        let template = self.choose(&candidates).template.replace('$', "T");
        self.fill_arguments(&template, scope, true)
    }

    fn generate_atom(&mut self, scope: &mut Scope, may_bind: bool) -> String {
        let prefers_step = scope.step.is_some() && self.roll(50);
        let is_readable = |predicate: &&Predicate| match scope.step {
            None => !predicate.has_step,
            Some("H") if predicate.template.starts_with("occurs") => false,
            Some(_) => predicate.has_step || !prefers_step,
        };
        let candidates = Vec::from_iter(self.predicates.iter().filter(is_readable).cloned());
        let template = self.choose(&candidates).template;
        let step = match (scope.step, self.rng.u8(..10)) {
            (_, 0) if template.starts_with("holds") => "0",
            (Some("T"), 1..4) => "T-1",
            (step, _) => step.unwrap_or_default(),
        };
        self.fill_arguments(&template.replace('$', step), scope, may_bind)
    }

    fn fill_arguments(&mut self, template: &str, scope: &mut Scope, may_bind: bool) -> String {
        let (mut atom, outer) = (template.to_owned(), scope.clone());
        while atom.contains('@') {
            let argument = match self.rng.u8(..20) {
                0..3 => "_".to_owned(),
                3..14 if may_bind => self.bind_variable(scope),
                14 if may_bind => format!("{}+1", self.bind_variable(scope)),
                _ => self.generate_argument(&outer),
            };
            atom = atom.replacen('@', &argument, 1);
        }
        atom
    }

    fn bind_variable(&mut self, scope: &mut Scope) -> String {
        let variable = self.choose(&VARIABLES);
        if !scope.variables.contains(&variable) {
            scope.variables.push(variable);
        }
        variable.to_owned()
    }

    fn generate_assignment(&mut self, scope: &mut Scope) -> String {
        let value = self.generate_term(scope, 1);
        format!("{} = {value}", self.bind_variable(scope))
    }

    /// A literal that binds no variable.
    fn generate_test(&mut self, scope: &Scope) -> String {
        let sign = self.choose(&["", "", "", "not ", "not ", "not not "]);
        match self.rng.u8(..20) {
            0 => format!("{sign}{}", self.choose(&["#true", "#false"])),
            1..10 => format!("{sign}{}", self.generate_atom(&mut scope.clone(), false)),
            choice => {
                self.features.insert(Feature::TermOrder);
                let mut chain = format!("{sign}{}", self.generate_term(scope, 2));
                for _ in 0..1 + usize::from(choice > 17) {
                    let operator = self.choose(&COMPARISONS);
                    chain += &format!(" {operator} {}", self.generate_term(scope, 2));
                }
                chain
            }
        }
    }

    /// Binds local variables in `scope`.
    fn generate_condition(&mut self, scope: &mut Scope) -> String {
        let first = match self.roll(85) {
            true => self.generate_atom(scope, true),
            false => self.generate_assignment(scope),
        };
        match self.rng.u8(..10) {
            0..3 => format!("{first}, {}", self.generate_test(scope)),
            3 => format!("{first}, {}", self.generate_atom(scope, true)),
            _ => first,
        }
    }

    fn generate_conditional(&mut self, outer: &Scope) -> String {
        self.features.insert(Feature::ConditionalLiteral);
        let mut scope = outer.clone();
        let condition = self.generate_condition(&mut scope);
        format!("{} : {condition}", self.generate_test(&scope))
    }

    fn generate_aggregate(&mut self, scope: &mut Scope) -> String {
        self.features.insert(Feature::Aggregate);
        let function = self.choose(&["", "", "#count", "#count", "#sum", "#sum+", "#min", "#max"]);
        let element_count = self.choose(&[1, 1, 1, 2]);
        let elements =
            (0..element_count).map(|_| self.generate_element(scope, function.is_empty()));
        let aggregate = format!("{function}{{ {} }}", Vec::from_iter(elements).join("; "));
        if self.roll(50) {
            let unbound = VARIABLES.iter().rfind(|name| !aggregate.contains(*name));
            let variable = unbound.unwrap_or(&"N");
            scope.variables.push(variable);
            return format!("{variable} = {aggregate}");
        }
        let sign = self.choose(&["", "", "", "not "]);
        let lower = if self.roll(25) { self.generate_argument(scope) + " " } else { String::new() };
        let operator = self.choose(&COMPARISONS);
        format!("{sign}{lower}{aggregate} {operator} {}", self.generate_term(scope, 0))
    }

    fn generate_element(&mut self, outer: &Scope, counts_literals: bool) -> String {
        let mut scope = outer.clone();
        if counts_literals && self.roll(50) {
            return self.generate_atom(&mut scope, true);
        }
        let condition = self.generate_condition(&mut scope);
        let head = match self.rng.u8(..20) {
            0..7 if counts_literals => self.generate_atom(&mut scope, true),
            _ if counts_literals => self.generate_test(&scope),
            0 => String::new(),
            1..6 => format!("{},{}", self.generate_operand(&scope), self.generate_term(&scope, 1)),
            _ => self.generate_term(&scope, 1),
        };
        format!("{head} : {condition}")
    }
}
