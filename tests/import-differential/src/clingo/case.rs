//! Generates the laws, the facts and the plans of one case.
//!
//! The predicates that a case derives end in its seed, so that cases can share a rule set.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::body::{Predicate, Scope};

pub const SHARED_DECLARATIONS: &str = "\
fact p(x: Id); fact n(x: i32); fact s(x: Symbol); fact e(x: i32, y: i32);
fact r(x: Id, y: i32) as \"r(pair(X,Y))\";
op go(x: i32) {} op put(x: Id, y: i32) {} op wait {}
";

const PRELUDE: &str = "\
#const k = 2.
horizon(H) :- H = #max{ 0; T : occurs(_,T) }. time(1..H) :- horizon(H).
holds(F,0) :- init(F).
";

const GENERAL_FRAME_RULE: &str = "holds(F,T) :- holds(F,T-1), not ab(F,T), time(T).\n";

const INPUT_COUNT: usize = 4;

pub const INTEGERS: [&str; 8] = ["-1", "0", "1", "1", "2", "2", "3", "4"];
pub const SYMBOLS: [&str; 5] = ["a", "b", "zed", "\"B\"", "\"a b\""];

pub struct Case {
    pub seed: u64,
    pub has_general_frame_rule: bool,
    /// Those in addition to `SHARED_DECLARATIONS`.
    pub declarations: String,
    pub laws: String,
    /// Each has facts and a plan.
    pub inputs: Vec<String>,
    pub features: BTreeSet<Feature>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    Aggregate,
    Arithmetic,
    ConditionalLiteral,
    FrameRule,
    Horizon,
    Interval,
    Pool,
    Steps,
    TermOrder,
}

pub struct Generator {
    pub rng: Rng,
    pub features: BTreeSet<Feature>,
    /// Those that a body can read.
    pub predicates: Vec<Predicate>,
    seed: u64,
    laws: Vec<String>,
}

impl Case {
    pub fn generate(seed: u64) -> Self {
        let (rng, predicates) = (Rng::with_seed(seed), Predicate::list_declared());
        let mut generator =
            Generator { rng, features: BTreeSet::new(), predicates, seed, laws: Vec::new() };
        let is_temporal = generator.roll(45);
        let has_general_frame_rule = is_temporal && generator.roll(30);
        let column_type = generator.choose(&["i32", "Id", "Id"]);
        if is_temporal {
            generator.generate_temporal_laws(has_general_frame_rule);
        } else {
            generator.generate_static_laws();
        }
        let fluent_type = is_temporal.then_some(column_type);
        Case {
            seed,
            has_general_frame_rule,
            declarations: fluent_type.map_or_default(|ty| format!("fluent f{seed}(x: {ty});\n")),
            inputs: (0..INPUT_COUNT).map(|_| generator.generate_input(fluent_type)).collect(),
            laws: generator.laws.join("\n") + "\n",
            features: generator.features,
        }
    }

    pub fn format_prelude(&self) -> String {
        format!("{PRELUDE}{}", if self.has_general_frame_rule { GENERAL_FRAME_RULE } else { "" })
    }
}

impl Generator {
    /// Returns `true` with a probability of `percent`.
    pub fn roll(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    pub fn choose<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())].clone()
    }

    fn generate_static_laws(&mut self) {
        let seed = self.seed;
        if self.roll(25) {
            let terms = [(); 3].map(|()| self.generate_term(&Scope::default(), 1));
            self.laws.push(format!("q{seed}({}).", terms.join("; ")));
            self.add_predicate(format!("q{seed}(@)"), false);
        } else if self.roll(25) {
            self.generate_law(&format!("q{seed}(@)"), Scope::default());
            if self.roll(30) {
                self.laws.push(format!("q{seed}(Y) :- q{seed}(X), e(X,Y)."));
            }
            self.add_predicate(format!("q{seed}(@)"), false);
        }
        for _ in 0..1 + usize::from(self.roll(10)) {
            self.generate_law(&format!("err(case{seed},a,@)"), Scope::default());
        }
    }

    fn generate_temporal_laws(&mut self, has_general_frame_rule: bool) {
        let seed = self.seed;
        self.features.insert(Feature::Steps);
        self.predicates.extend(Predicate::list_actions());
        self.add_predicate(format!("holds(f{seed}(@),$)"), true);
        self.generate_fluent_laws(has_general_frame_rule);
        if self.roll(30) {
            self.generate_law(&format!("h{seed}(@,T)"), Scope::at_step("T"));
            match self.rng.u8(..6) {
                0 => self.laws.push(format!("h{seed}(X,T) :- h{seed}(X,T-1), time(T).")),
                1 => self.laws.push(format!("h{seed}(X,0) :- n(X).")),
                2 => self.laws.push(format!("h{seed}(X,T) :- holds(f{seed}(X),T).")),
                _ => {}
            }
            self.add_predicate(format!("h{seed}(@,$)"), true);
        }
        match self.rng.u8(..10) {
            0..3 => self.generate_final_check(),
            3 => self.generate_law(&format!("err(case{seed},a,@)"), Scope::at_step("T")),
            _ => self.generate_law(&format!("err(case{seed},a,(@,T))"), Scope::at_step("T")),
        }
    }

    fn generate_fluent_laws(&mut self, has_general_frame_rule: bool) {
        let fluent = format!("f{}", self.seed);
        let exception = self.choose(&[
            "not occurs(go(X),T)",
            "not occurs(put(X,_),T)",
            "not occurs(wait,T-1)",
            "not occurs(go(X+1),T)",
            "not n(X), not occurs(wait,T)",
            "X != T",
            "#true",
        ]);
        if has_general_frame_rule {
            self.features.insert(Feature::FrameRule);
            self.laws.push(format!("ab({fluent}(X),T) :- occurs(go(X),T)."));
            if self.roll(30) {
                self.generate_law(&format!("ab({fluent}(#),T)"), Scope::at_step("T"));
            }
        } else if self.roll(65) {
            self.features.insert(Feature::FrameRule);
            let kept = format!("holds({fluent}(X),T-1), {exception}");
            self.laws.push(format!("holds({fluent}(X),T) :- {kept}, time(T)."));
        }
        match self.rng.u8(..10) {
            0..3 => self.generate_law(&format!("holds({fluent}(#),T)"), Scope::at_step("T")),
            3..5 => self.laws.push(format!("holds({fluent}(X),T) :- occurs(put(_,X),T).")),
            5 => self.laws.push(format!("holds({fluent}(X),T+1) :- occurs(go(X),T), time(T+1).")),
            6 => self.laws.push(format!("holds({fluent}(X),0) :- e(X,_).")),
            _ => {}
        }
    }

    fn generate_final_check(&mut self) {
        let seed = self.seed;
        self.features.insert(Feature::Horizon);
        if self.roll(40) {
            self.generate_law(&format!("ever{seed}(@)"), Scope::at_step("T"));
            self.add_predicate(format!("ever{seed}(@)"), false);
        }
        self.generate_law(&format!("err(case{seed},a,(@,H))"), Scope::at_step("H"));
    }

    /// Adds the predicate three times, so that bodies are likely to read it.
    fn add_predicate(&mut self, template: String, has_step: bool) {
        self.predicates.extend(vec![Predicate { template, has_step }; 3]);
    }

    /// In `head`, `@` stands for any term and `#` for a scalar.
    fn generate_law(&mut self, head: &str, mut scope: Scope) {
        let mut body = self.generate_body(&mut scope).join("; ");
        let term = match self.rng.u8(..4) {
            _ if head.contains('#') => self.generate_operand(&scope),
            0 => self.generate_term(&scope, 1),
            _ => format!("({})", scope.variables.join(",")),
        };
        if head.starts_with("holds") && body.contains("holds") {
            // Recursion through arithmetic could derive infinitely many atoms.
            body += &format!("; -9 < {term} < 9");
        }
        self.laws.push(format!("{} :- {body}.", head.replace(['@', '#'], &term)));
    }

    fn generate_input(&mut self, fluent_type: Option<&str>) -> String {
        let (ids, steps) = ([&INTEGERS[1..7], &SYMBOLS].concat(), ["1", "1", "2", "3", "4", "6"]);
        let mut facts = [
            self.generate_facts("p(@)", &[&ids], 5),
            self.generate_facts("n(@)", &[&INTEGERS], 5),
            self.generate_facts("s(@)", &[&SYMBOLS], 4),
            self.generate_facts("e(@,@)", &[&INTEGERS, &INTEGERS], 7),
            self.generate_facts("r(pair(@,@))", &[&ids, &INTEGERS], 4),
        ]
        .concat();
        if let Some(ty) = fluent_type {
            let values = if ty == "Id" { &ids[..] } else { &INTEGERS };
            facts += &self.generate_facts(&format!("init(f{}(@))", self.seed), &[values], 4);
            facts += &self.generate_facts("occurs(go(@),@)", &[&INTEGERS, &steps], 5);
            facts += &self.generate_facts("occurs(put(@,@),@)", &[&ids, &INTEGERS, &steps], 3);
            facts += &self.generate_facts("occurs(wait,@)", &[&steps], 1);
        }
        facts
    }

    /// Each `@` of `template` gets a value from the corresponding item of `domains`.
    fn generate_facts(&mut self, template: &str, domains: &[&[&str]], max_count: usize) -> String {
        let fact_count = self.rng.usize(..=max_count);
        let mut fill = |fact: String, domain: &&[&str]| fact.replacen('@', self.choose(domain), 1);
        (0..fact_count)
            .map(|_| domains.iter().fold(template.to_owned(), &mut fill) + ". ")
            .collect()
    }
}
