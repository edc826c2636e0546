//! Rewrites rules to laws without constants, pools, intervals and comparison chains.
//!
//! The alternatives of a pool or an interval belong to the innermost scope around it: they are
//! copies of the rule, of the aggregate element, or of the conditional literal.

mod aggregate;
pub mod convert;
pub mod law;
pub mod program;
pub mod term;

use itertools::Itertools;
use occurs_terms::{Constants, Expansion, Node, SyntaxError};

use self::convert::convert_term;
use self::law::{Atom, Law, Literal};
use self::term::Term;
use super::parse::tree::{self, BodyLiteral, Head, LiteralKind, Rule, Sign};
use crate::diagnostics::Span;
use crate::frontend::ast::Comparison;
use crate::frontend::import::create_span;

/// The number of alternatives that the pools of one rule may expand to.
const MAX_ALTERNATIVES: usize = 10_000;

/// A disjunction of conjunctions.
type Alternatives = Vec<Vec<Literal>>;

type Normalized<T> = Result<T, SyntaxError>;

/// One alternative of some terms, with the literals that bind the variables for its intervals.
#[derive(Clone)]
struct Instance {
    terms: Vec<Term>,
    ranges: Vec<Literal>,
}

fn normalize_rule(rule: &Rule, constants: &Constants) -> Normalized<Vec<Law>> {
    let normalizer = Normalizer { rule, constants };
    let bodies = rule.body.iter().map(|literal| normalizer.expand_body_literal(literal));
    let bodies = normalizer.conjoin(bodies)?;
    let heads = normalizer.expand_head()?;
    normalizer.check_count(heads.len().saturating_mul(bodies.len()))?;
    let laws = heads.iter().cartesian_product(&bodies).map(|((head, ranges), body)| Law {
        head: head.clone(),
        body: [&body[..], ranges].concat(),
        span: rule.span,
    });
    Ok(laws.collect())
}

struct Normalizer<'r> {
    rule: &'r Rule,
    constants: &'r Constants,
}

impl Normalizer<'_> {
    /// A constraint gets the head `err(constraint,violated,Line)`.
    fn expand_head(&self) -> Normalized<Vec<(Atom, Vec<Literal>)>> {
        match self.rule.head {
            Head::Atom(ref node) => self.expand_atom(node),
            Head::Constraint { line, span } => {
                let [group, name] = ["constraint", "violated"].map(Term::symbol);
                let arguments = vec![group, name, Term::Integer(line as i128)];
                Ok(vec![(Atom::new(Term::Compound("err".to_owned(), arguments), span), Vec::new())])
            }
        }
    }

    fn expand_body_literal(&self, literal: &BodyLiteral) -> Normalized<Alternatives> {
        match literal {
            BodyLiteral::Simple(literal) => self.expand_literal(literal),
            BodyLiteral::Conditional(literal, conditions) => {
                Ok(vec![self.expand_conditional(literal, conditions)?])
            }
            BodyLiteral::Aggregate(aggregate) => self.expand_aggregate(aggregate),
        }
    }

    /// `a : b` holds if there is no match of `b` for which every alternative of `a` fails.
    fn expand_conditional(
        &self,
        literal: &tree::Literal,
        conditions: &[tree::Literal],
    ) -> Normalized<Vec<Literal>> {
        let negate = |conjunction| Literal::NotExists(conjunction, literal.span);
        let failures = self.expand_literal(literal)?.into_iter().map(negate).collect();
        let counterexamples =
            self.conjoin([self.expand_conditions(conditions), Ok(vec![failures])]);
        Ok(counterexamples?.into_iter().map(negate).collect())
    }

    fn expand_conditions(&self, conditions: &[tree::Literal]) -> Normalized<Alternatives> {
        self.conjoin(conditions.iter().map(|condition| self.expand_literal(condition)))
    }

    fn expand_literal(&self, literal: &tree::Literal) -> Normalized<Alternatives> {
        let tree::Literal { sign, span, .. } = *literal;
        Ok(match &literal.kind {
            LiteralKind::Boolean(value) if *value != (sign == Sign::Negated) => vec![Vec::new()],
            LiteralKind::Boolean(_) => Vec::new(),
            LiteralKind::Atom(node) => (self.expand_atom(node)?.into_iter())
                .map(|(atom, ranges)| [vec![apply_sign(sign, atom)], ranges].concat())
                .collect(),
            LiteralKind::Comparison { operands, operators } => {
                let instances = self.expand_terms(operands)?;
                let expand = |instance| expand_chain(sign, instance, operators, span);
                instances.iter().flat_map(expand).collect()
            }
        })
    }

    fn expand_atom(&self, node: &Node) -> Normalized<Vec<(Atom, Vec<Literal>)>> {
        let instances = self.expand_pools(&self.constants.substitute_in_atom(node)?)?;
        let span = create_span(self.rule.file, &node.span);
        let build = |Instance { mut terms, ranges }| (Atom::new(terms.remove(0), span), ranges);
        Ok(instances.into_iter().map(build).collect())
    }

    fn expand_terms<'n>(
        &self,
        nodes: impl IntoIterator<Item = &'n Node>,
    ) -> Normalized<Vec<Instance>> {
        let mut product = vec![Instance { terms: Vec::new(), ranges: Vec::new() }];
        for node in nodes {
            let factor = self.expand_pools(&self.constants.substitute_in_term(node)?)?;
            self.check_count(product.len() * factor.len())?;
            let concatenate = |(left, right): (&Instance, &Instance)| Instance {
                terms: [&left.terms[..], &right.terms].concat(),
                ranges: [&left.ranges[..], &right.ranges].concat(),
            };
            product = product.iter().cartesian_product(&factor).map(concatenate).collect();
        }
        Ok(product)
    }

    fn expand_pools(&self, node: &Node) -> Normalized<Vec<Instance>> {
        let expansion = Expansion::of_pools(node);
        self.check_count(expansion.get_count().try_into().unwrap_or(usize::MAX))?;
        let convert = |alternative: Node| {
            let mut intervals = Vec::new();
            let terms = vec![convert_term(&alternative, &mut intervals)?];
            let ranges = (intervals.into_iter()).map(|interval| {
                Literal::Range(interval.terms, create_span(self.rule.file, &interval.span))
            });
            Ok(Instance { terms, ranges: ranges.collect() })
        };
        expansion.iter().map(convert).collect()
    }

    /// Distributes a conjunction over the alternatives of its `factors`.
    fn conjoin(
        &self,
        factors: impl IntoIterator<Item = Normalized<Alternatives>>,
    ) -> Normalized<Alternatives> {
        factors.into_iter().try_fold(vec![Vec::new()], |product: Alternatives, factor| {
            let factor = factor?;
            self.check_count(product.len().saturating_mul(factor.len()))?;
            let pairs = product.iter().cartesian_product(&factor);
            Ok(pairs.map(|(left, right)| [&left[..], right].concat()).collect())
        })
    }

    fn check_count(&self, alternative_count: usize) -> Normalized<()> {
        if alternative_count <= MAX_ALTERNATIVES {
            return Ok(());
        }
        let message = format!(
            "the pools of this law expand to at least {alternative_count} alternatives; the limit is {MAX_ALTERNATIVES}"
        );
        Err(SyntaxError::new(message, self.rule.span.start..self.rule.span.end))
    }
}

fn apply_sign(sign: Sign, atom: Atom) -> Literal {
    match sign {
        Sign::Positive => Literal::Atom(atom),
        Sign::Negated => Literal::Negated { atom, is_double: false },
        Sign::DoublyNegated => Literal::Negated { atom, is_double: true },
    }
}

/// A chain is a conjunction of comparisons, so its negation has one alternative for each.
fn expand_chain(
    sign: Sign,
    Instance { terms, ranges }: &Instance,
    operators: &[Comparison],
    span: Span,
) -> Alternatives {
    let pairs = operators.iter().zip(terms.array_windows());
    let compare = |operator, sides: &[Term; 2]| Literal::Compare(operator, sides.clone(), span);
    let alternatives: Alternatives = match sign {
        Sign::Negated => {
            pairs.map(|(operator, sides)| vec![compare(operator.negated(), sides)]).collect()
        }
        _ => vec![pairs.map(|(operator, sides)| compare(*operator, sides)).collect()],
    };
    alternatives.into_iter().map(|tests| [&tests[..], ranges].concat()).collect()
}
