//! Rewrites an aggregate to a literal that binds its value, and comparisons with that value.

use occurs_terms::SyntaxError;

use super::law::{Element, Literal};
use super::term::{AGGREGATE_PREFIX, Term};
use super::{Alternatives, Instance, Normalized, Normalizer, expand_chain};
use crate::frontend::ast::{AggregateFunction, Comparison};
use crate::frontend::import::clingo::parse::tree::{
    self, Aggregate, AggregateKeyword, ElementHead, LiteralKind, Sign,
};

impl Normalizer<'_> {
    pub(super) fn expand_aggregate(&self, aggregate: &Aggregate) -> Normalized<Alternatives> {
        let Aggregate { function, span, .. } = *aggregate;
        let mut elements = Vec::new();
        for element in &aggregate.elements {
            elements.extend(self.expand_element(element, elements.len())?);
            self.check_count(elements.len())?;
        }
        if function == AggregateKeyword::PositiveSum {
            for Element { tuple, body } in &mut elements {
                let sides = |weight: &Term| [weight.clone(), Term::Integer(0)];
                let weight = tuple.iter().flatten().next().map(sides);
                body.extend(weight.map(|sides| Literal::Compare(Comparison::Greater, sides, span)));
            }
        }
        let result = Term::Variable(format!("{AGGREGATE_PREFIX}{}", span.start));
        let value = Literal::Aggregate {
            result: result.clone(),
            function: get_function(function),
            elements,
            span,
        };
        let bounds = self.expand_terms(aggregate.guards.iter().map(|(_, bound)| bound))?;
        let guards = bounds.into_iter().map(|bounds| build_guards(aggregate, &result, bounds));
        Ok(guards.map(|guards| [vec![value.clone()], guards].concat()).collect())
    }

    /// `first_index` is the number of earlier elements of the aggregate.
    fn expand_element(
        &self,
        element: &tree::Element,
        first_index: usize,
    ) -> Normalized<Vec<Element>> {
        let heads = match &element.head {
            ElementHead::Literal(literal) => self.expand_counted_literal(literal, first_index)?,
            ElementHead::Tuple(nodes) => (self.expand_terms(nodes)?.into_iter())
                .map(|Instance { terms, ranges }| Element { tuple: Some(terms), body: ranges })
                .collect(),
        };
        let conditions = self.expand_conditions(&element.conditions)?;
        self.check_count(heads.len().saturating_mul(conditions.len()))?;
        if conditions.len() > 1
            && let ElementHead::Literal(tree::Literal { kind, span, .. }) = &element.head
            && !matches!(kind, LiteralKind::Atom(_))
        {
            let message = "a counted comparison or Boolean whose condition has a pool or a negated \
                chain is not supported; use `#count`";
            return Err(SyntaxError::new(message, span.start..span.end));
        }
        let pairs = itertools::iproduct!(&heads, &conditions);
        let conjoin = |(head, conditions): (&Element, &Vec<Literal>)| Element {
            tuple: head.tuple.clone(),
            body: [&head.body[..], conditions].concat(),
        };
        Ok(pairs.map(conjoin).collect())
    }

    /// Equal atoms count once. Comparisons and Booleans of different elements count separately.
    fn expand_counted_literal(
        &self,
        literal: &tree::Literal,
        first_index: usize,
    ) -> Normalized<Vec<Element>> {
        let identify = |index: usize, terms: &[Term]| {
            Some([&[Term::Integer((first_index + index) as i128)], terms].concat())
        };
        let LiteralKind::Comparison { operands, operators } = &literal.kind else {
            let tuple =
                identify(0, &[]).filter(|_| matches!(literal.kind, LiteralKind::Boolean(_)));
            let bodies = self.expand_literal(literal)?.into_iter();
            return Ok(bodies.map(|body| Element { tuple: tuple.clone(), body }).collect());
        };
        let mut elements = Vec::new();
        for (index, instance) in self.expand_terms(operands)?.iter().enumerate() {
            let bodies = expand_chain(literal.sign, instance, operators, literal.span).into_iter();
            elements.extend(
                bodies.map(|body| Element { tuple: identify(index, &instance.terms), body }),
            );
        }
        Ok(elements)
    }
}

fn get_function(function: AggregateKeyword) -> AggregateFunction {
    match function {
        AggregateKeyword::Count => AggregateFunction::Count,
        AggregateKeyword::Sum | AggregateKeyword::PositiveSum => AggregateFunction::Sum,
        AggregateKeyword::Min => AggregateFunction::Min,
        AggregateKeyword::Max => AggregateFunction::Max,
    }
}

fn build_guards(aggregate: &Aggregate, result: &Term, bounds: Instance) -> Vec<Literal> {
    let (span, mut literals) = (aggregate.span, bounds.ranges);
    let compare =
        |operator, left: &Term, right| Literal::Compare(operator, [left.clone(), right], span);
    let guards = aggregate.guards.iter().map(|(operator, _)| *operator).zip(bounds.terms);
    if aggregate.sign != Sign::Negated || guards.len() == 1 {
        let is_negated = aggregate.sign == Sign::Negated;
        literals.extend(guards.map(|(operator, bound)| {
            compare(if is_negated { operator.negated() } else { operator }, result, bound)
        }));
        return literals;
    }
    // The bounds are evaluated outside the negation: an undefined one drops the rule instance.
    let mut tests = Vec::new();
    for (index, (operator, bound)) in guards.enumerate() {
        let variable = Term::Variable(format!("_bound{}_{index}", span.start));
        literals.push(compare(Comparison::Equal, &variable, bound));
        tests.push(compare(operator, result, variable));
    }
    literals.push(Literal::NotExists(tests, span));
    literals
}
