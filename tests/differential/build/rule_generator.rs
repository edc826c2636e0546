//! Generates small random rule sets over the values 0, 1 and 2: views, operators, laws and checks.
//!
//! A relation that is named after a language feature is derived only by rules that use the feature,
//! so a change to the relation shows that a test covered it.

use crate::body_generator::{Relation, RuleGenerator};

const DECLARATIONS: &str = "\
enum Tree { Leaf(i32), Pair(Tree, Tree) }
const ONE: i32 = 1;
struct Cell { x: i32, y: i32 }
fluent mark(a: i32, b: Option<Cell>);
fluent total(a: i32 => b: i32);
fact base(a: i32, b: i32);
fluent flag(a: i32);
fluent link(a: i32, b: i32);
fluent slot(a: i32 => b: i32);
fluent tree(a: i32, b: Tree);
";

const MAX_ATTEMPTS: usize = 100;

/// The state prefixes of a literal in an effect's condition. Repetition weights the choice.
const EFFECT_PREFIXES: &[&str] = &["", "", "", "next "];

const VIEW_FEATURES: [&str; 8] = [
    "selfjoin",
    "lattice",
    "disjunction",
    "recursion",
    "negation",
    "aggregate",
    "repeated",
    "constant",
];

/// Generates four items. An item that `is_compilable` rejects, such as one with a cycle through
/// negation, is regenerated up to `MAX_ATTEMPTS` times.
pub fn generate_rule_set(seed: u64, is_compilable: impl Fn(&str) -> bool) -> String {
    // Each item costs build time, so the features are distributed over the rule sets by seed.
    let [first_feature, second_feature] =
        [seed, seed / 8 + seed + 1].map(|index| VIEW_FEATURES[index as usize % 8]);
    let item_generators: [&dyn Fn(&mut RuleGenerator) -> Item; 4] = [
        &|generator| generator.generate_view(first_feature),
        &|generator| generator.generate_operator("work", EFFECT_PREFIXES),
        &|generator| match seed % 5 {
            0 => generator.generate_post_state_laws(),
            1 => generator.generate_add_delete_conflict(),
            2 => generator.generate_view(second_feature),
            _ => generator.generate_law(),
        },
        &|generator| {
            if seed.is_multiple_of(3) {
                generator.generate_law()
            } else {
                generator.generate_check()
            }
        },
    ];
    generate_items(seed, &item_generators, is_compilable)
}

/// Generates a model for search: two operators, a view, an invariant and a goal.
pub fn generate_search_model(seed: u64, is_searchable: impl Fn(&str) -> bool) -> String {
    let generate_operator = |generator: &mut RuleGenerator, name: &str| {
        let (item, priority) =
            (generator.generate_operator(name, &[""]), u8::from(generator.rng.u8(..5) == 0));
        let cost = generator.choose(&["0", "1", "5"]);
        Item { text: format!("#[priority({priority})] #[cost({cost})] {}", item.text), ..item }
    };
    let generate_check = |generator: &mut RuleGenerator, head: &str| Item {
        text: format!("{head} <- {};", generator.generate_body(&[""], false)),
        declared_relation: None,
    };
    let item_generators: [&dyn Fn(&mut RuleGenerator) -> Item; _] = [
        &|_| Item { text: SHUFFLE_OPERATOR.to_owned(), declared_relation: None },
        &|generator| {
            generator.generate_view(
                ["recursion", "negation", "aggregate", "disjunction"][seed as usize % 4],
            )
        },
        &|generator| generate_operator(generator, "first"),
        &|generator| generate_operator(generator, "second"),
        &|generator| generate_check(generator, "never broken"),
        &|generator| generate_check(generator, "goal reached"),
    ];
    generate_items(seed, &item_generators, is_searchable)
}

/// It keeps the state space from being trivial.
const SHUFFLE_OPERATOR: &str = "#[cost(a + 1)] op shuffle(a: i32, b: i32) { if base(a, b); set slot(a, b); add link(b, a) <- flag(a); del link(a, _); }";

fn generate_items(
    seed: u64,
    item_generators: &[&dyn Fn(&mut RuleGenerator) -> Item],
    is_compilable: impl Fn(&str) -> bool,
) -> String {
    let relations = [("base", 2), ("flag", 1), ("link", 2), ("slot", 2), ("tree", 2), ("mark", 2)];
    let relations =
        relations.map(|(name, arity)| Relation { name: name.to_owned(), arity }).to_vec();
    let mut generator = RuleGenerator::new(seed, relations);
    let mut text = DECLARATIONS.to_owned();
    for generate_item in item_generators {
        let accepted = (0..MAX_ATTEMPTS)
            .map(|_| generate_item(&mut generator))
            .find(|item| is_compilable(&format!("{text}{}\n", item.text)));
        if let Some(item) = accepted {
            text = format!("{text}{}\n", item.text);
            generator.relations.extend(item.declared_relation);
        }
    }
    text
}

struct Item {
    text: String,
    declared_relation: Option<Relation>,
}

impl RuleGenerator {
    fn generate_view(&mut self, feature: &str) -> Item {
        let name = format!("{feature}_{}", self.relations.len());
        let mut text = format!("view {name}(a: i32, b: i32);");
        if feature == "lattice" {
            return self.generate_lattice(name);
        } else if feature == "recursion" {
            let recursive_atom =
                self.choose(&["link(y, z)", "slot(y, z)", "{name}(y, z)"]).replace("{name}", &name);
            self.begin_rule(&[""], &["x", "y", "z"]);
            let guard = if self.rng.bool() {
                format!(", {}", self.generate_condition())
            } else {
                String::new()
            };
            text += &format!(
                "\n{name}(x, y) <- link(x, y);\n{name}(x, z) <- {name}(x, y), {recursive_atom}{guard};"
            );
        }
        for _ in 0..if feature == "recursion" { 0 } else { self.rng.usize(1..=2) } {
            let body = self.generate_feature_body(feature);
            text += &format!(
                "\n{name}({}, {}) <- {body};",
                self.generate_value(),
                self.generate_value()
            );
        }
        Item { text, declared_relation: Some(Relation { name, arity: 2 }) }
    }

    fn generate_lattice(&mut self, name: String) -> Item {
        let (function, value) = self.choose(&[
            ("min", "y + x % 2"),
            ("min", "y + 1"),
            ("min", "y.max(z)"),
            ("max", "y.min(z)"),
            ("max", "(y + 1).min(2)"),
        ]);
        self.begin_rule(&[""], &["x", "z"]);
        let guard = if self.rng.bool() { self.generate_condition() } else { "x != z".to_owned() };
        let text = format!(
            "view {name}(a: i32 => {function} b: i32);\n{name}(x, y) <- slot(x, y);\n\
             {name}(z, {value}) <- {name}(x, y), link(x, z), {guard};"
        );
        Item { text, declared_relation: Some(Relation { name, arity: 2 }) }
    }

    fn generate_feature_body(&mut self, feature: &str) -> String {
        let name = self.choose(&["link", "slot"]);
        if feature == "selfjoin" && self.rng.bool() {
            if self.rng.bool() {
                self.begin_rule(&[""], &["x", "y", "z"]);
                return format!(
                    "{name}(y, x), {name}(z, x), y {} z",
                    self.choose(&["<", "<=", "!="])
                );
            }
            self.begin_rule(&[""], &["x"]);
            return format!("{name}(y, x), {name}(z, x), y != z, {}", self.generate_condition());
        }
        let (leading_atoms, variables): (_, &[_]) = match feature {
            "selfjoin" => {
                (format!("{name}(x, y), {name}({}, z)", self.choose(&["x", "y"])), &["x", "y", "z"])
            }
            "repeated" => (format!("{name}(x, x)"), &["x"]),
            "constant" => (format!("{name}({}, x)", self.rng.u8(..3)), &["x"]),
            _ => (format!("{name}(x, y)"), &["x", "y"]),
        };
        self.begin_rule(&[""], variables);
        let condition = match feature {
            "negation" => self.generate_negation(),
            "aggregate" => self.generate_aggregate(),
            "disjunction" => self.generate_disjunction(),
            _ => self.generate_condition(),
        };
        format!("{leading_atoms}, {condition}")
    }

    fn generate_operator(&mut self, name: &str, effect_prefixes: &'static [&'static str]) -> Item {
        self.begin_rule(if self.rng.clone().u8(..6) == 0 { effect_prefixes } else { &[""] }, &[]);
        let mut conditions =
            if self.rng.u8(..4) == 0 { vec![] } else { vec![self.generate_atom(true)] };
        let parameter =
            self.bound_variables.first().cloned().unwrap_or_else(|| self.bind_variable());
        conditions.extend(self.rng.bool().then(|| self.generate_condition()));
        let mut statements = Vec::from_iter(
            (!conditions.is_empty()).then(|| format!("if {};", conditions.join(", "))),
        );
        self.state_prefixes = effect_prefixes;
        for _ in 0..self.rng.usize(1..=3) {
            let outer_variables = self.bound_variables.clone();
            let guard = (self.rng.u8(..3) == 0).then(|| self.generate_condition());
            statements.push(match guard {
                Some(guard) if self.rng.bool() => format!("require sound: {guard};"),
                Some(guard) if self.rng.u8(..4) == 0 => format!("never risky <- {guard};"),
                Some(guard) => format!("{} <- {guard};", self.generate_effect()),
                None => format!("{};", self.generate_effect()),
            });
            self.bound_variables = outer_variables;
        }
        Item {
            text: format!("op {name}({parameter}: i32) {{\n    {}\n}}", statements.join("\n    ")),
            declared_relation: None,
        }
    }

    fn generate_post_state_laws(&mut self) -> Item {
        self.begin_rule(EFFECT_PREFIXES, &["x", "y"]);
        let (name, condition) = (self.choose(&["link", "slot"]), self.generate_condition());
        let text = format!(
            "fluent next_0(a: i32);\nadd next_0(x) <- next {name}(x, y), {condition};\ndel next_0(x) <- not next flag(x), next_0(x);"
        );
        Item { text, declared_relation: Some(Relation { name: "next_0".to_owned(), arity: 1 }) }
    }

    /// Generates laws that add and delete the same fact in one step.
    fn generate_add_delete_conflict(&mut self) -> Item {
        self.begin_rule(EFFECT_PREFIXES, &["x"]);
        let text = format!(
            "fluent both_0(a: i32);\nadd both_0(x) <- flag(x), {{ {} }} or x = 0;\ndel both_0(_);",
            self.generate_condition()
        );
        Item { text, declared_relation: Some(Relation { name: "both_0".to_owned(), arity: 1 }) }
    }

    fn generate_law(&mut self) -> Item {
        let body = self.generate_body(&["", "next "], true);
        Item { text: format!("{} <- {body};", self.generate_effect()), declared_relation: None }
    }

    fn generate_check(&mut self) -> Item {
        let scope = self.choose(&["", "", "", "in steps ", "at start ", "at end "]);
        let reads_step = !scope.starts_with("at") && self.rng.u8(..4) > 0;
        let body = self.generate_body(if reads_step { &["", "prev "] } else { &[""] }, reads_step);
        Item {
            text: format!("never {scope}broken({}) <- {body};", self.generate_value()),
            declared_relation: None,
        }
    }

    fn generate_body(
        &mut self,
        state_prefixes: &'static [&'static str],
        reads_actions: bool,
    ) -> String {
        self.begin_rule(state_prefixes, &[]);
        let mut literals = vec![self.generate_atom(true), self.generate_condition()];
        if reads_actions && self.rng.u8(..3) == 0 {
            literals.push(format!("{}work({})", self.choose(&["", "not "]), self.generate_value()));
        }
        self.rng.shuffle(&mut literals);
        literals.join(", ")
    }

    fn generate_effect(&mut self) -> String {
        let [a, b] = [self.generate_value(), self.generate_value()];
        match self.rng.u8(..12) {
            11 => format!("add mark({a}, Some(Cell {{ x: {b}, y: {a} }}))"),
            9 | 10 => format!("increase total({a}, {b} - 1)"),
            0 => format!("add flag({a})"),
            1 => format!("del flag({a})"),
            2 | 3 => format!("add link({a}, {b})"),
            4 => format!("del link({a}, {b})"),
            5 => format!("del link(_, {b})"),
            6 => format!("del tree({a}, Pair(_, _))"),
            _ => format!("set slot({a}, {b})"),
        }
    }
}
