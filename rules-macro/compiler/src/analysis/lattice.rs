//! Checks that the rules of recursive lattices are monotone, and classifies their cycles.
//!
//! A rule is monotone if better values in its recursive atoms keep each match, and give its head a
//! value that is no worse. Only then is the fixpoint independent of the order of evaluation.

use std::collections::BTreeMap;

use super::stratify::{Layer, Stratum};
use crate::diagnostics::Diagnostics;
use crate::ir::{
    AggregateFunction, Arithmetic, Comparison, Constant, CycleKind, Literal, Operation, Program,
    Rule, Term, Type, VariableId,
};

/// How a value changes as the recursive atoms improve.
#[derive(Clone, Copy)]
struct Flow {
    is_decreasing: bool,
    /// It changes with each change of those that it depends on, without rounding or saturation.
    is_strict: bool,
    /// It is no better than any of those.
    is_dominated: bool,
    /// The recursive atoms that it depends on, as a bit mask of their positions.
    sources: u128,
}

pub fn check_lattices(program: &mut Program, layers: &[Layer], diagnostics: &mut Diagnostics) {
    for stratum in layers.iter().flat_map(|layer| &layer.strata) {
        if let Some(cycles) = check_stratum(program, stratum, diagnostics) {
            for id in &stratum.relations {
                program[*id].lattice.iter_mut().for_each(|lattice| lattice.cycles = cycles);
            }
        }
    }
}

/// Returns `None` if `stratum` has no lattice, or has an error.
fn check_stratum(
    program: &Program,
    stratum: &Stratum,
    diagnostics: &mut Diagnostics,
) -> Option<CycleKind> {
    let relations = || stratum.relations.iter().map(|id| &program[*id]);
    let lattice = relations().find(|relation| relation.lattice.is_some())?;
    if let Some(plain) = relations().find(|relation| relation.lattice.is_none()) {
        diagnostics
            .error(plain.name.span, format!("`{}` is in a cycle with the lattice `{}`, so it would keep superseded values", plain.name, lattice.name))
            .help("give it a `min` or `max` column too, or move its conditions into the lattice's rules");
        return None;
    }
    let (mut are_strict, mut are_dominated) = (true, true);
    for rule in stratum.relations.iter().flat_map(|id| program.get_rules(*id)) {
        let mut analysis = FlowAnalysis { program, rule, flows: BTreeMap::new(), copy_count: 0 };
        let Some(flow) = analysis.analyze_rule(stratum) else {
            diagnostics
                .error(rule.head.span, format!("this rule of the lattice `{}` may not be monotone", program[rule.head.relation].name))
                .help("a value of the recursion can reach the head's value only outside an `if` or a call: through `+`, `-`, `min`, `max` and `as` on numbers, or `*` and `/` by a number that is unsigned or tested with `>= 0`")
                .help("a comparison must still hold when that value improves, as `cost < 100` does for `min`");
            return None;
        };
        (are_strict, are_dominated) =
            (are_strict && flow.is_strict, are_dominated && flow.is_dominated);
    }
    Some(match (are_dominated, are_strict) {
        (true, _) => CycleKind::Dominated,
        (false, true) => CycleKind::Neutral,
        (false, false) => CycleKind::Improving,
    })
}

struct FlowAnalysis<'a> {
    program: &'a Program,
    rule: &'a Rule,
    flows: BTreeMap<VariableId, Flow>,
    /// The number of equations that copy one of `flows`. Each has that among its outputs.
    copy_count: usize,
}

impl FlowAnalysis<'_> {
    /// Returns the flow into the head's value, or `None` if the rule may not be monotone.
    fn analyze_rule(&mut self, stratum: &Stratum) -> Option<Flow> {
        let (rule, mut all_sources) = (self.rule, 0);
        let atoms = rule.body.iter().filter_map(Literal::as_atom);
        for (index, atom) in
            atoms.filter(|atom| stratum.relations.contains(&atom.relation)).enumerate()
        {
            let (is_decreasing, sources) = (
                self.program[atom.relation].lattice?.function == AggregateFunction::Min,
                1 << index.min(127),
            );
            all_sources |= sources;
            match atom.arguments.last()? {
                Term::Wildcard => {}
                Term::Variable(id) => {
                    _ = self.flows.insert(
                        *id,
                        Flow { is_decreasing, is_strict: true, is_dominated: true, sources },
                    )
                }
                _ => return None,
            }
        }
        for literal in Literal::select_evaluable(&rule.body, &mut Default::default()) {
            self.analyze_literal(literal)?;
        }
        let (value, key) = rule.head.arguments.split_last()?;
        let definitions =
            rule.body.iter().flat_map(Literal::outputs).chain(key.iter().flat_map(Term::variables));
        (definitions.filter(|id| self.flows.contains_key(id)).count()
            == self.flows.len() + self.copy_count)
            .then_some(())?;
        let is_decreasing =
            self.program[rule.head.relation].lattice?.function == AggregateFunction::Min;
        let flow = self.get_flow(value)?.unwrap_or(Flow {
            is_decreasing,
            is_strict: true,
            is_dominated: true,
            sources: 0,
        });
        let uses_all = flow.sources == all_sources;
        (flow.is_decreasing == is_decreasing).then_some(Flow {
            is_strict: flow.is_strict && uses_all,
            is_dominated: flow.is_dominated && uses_all,
            ..flow
        })
    }

    /// Returns `Some(None)` for a term that is independent, and `None` for a compound one that is not.
    fn get_flow(&self, term: &Term) -> Option<Option<Flow>> {
        match term {
            Term::Variable(id) => Some(self.flows.get(id).copied()),
            _ => term.variables().iter().all(|id| !self.flows.contains_key(id)).then_some(None),
        }
    }

    fn analyze_literal(&mut self, literal: &Literal) -> Option<()> {
        match literal {
            Literal::Compare(Comparison::Equal, Term::Variable(left), Term::Variable(right))
                if self.flows.contains_key(left) != self.flows.contains_key(right) =>
            {
                let flow = *self.flows.get(left).or(self.flows.get(right))?;
                self.flows.extend([(*left, flow), (*right, flow)]);
                self.copy_count += 1;
                Some(())
            }
            _ if literal.inputs().iter().all(|id| !self.flows.contains_key(id)) => Some(()),
            Literal::Compute { result, operation, operands } => {
                let flow =
                    self.analyze_operation(*operation, operands, &self.rule.variables[*result].ty)?;
                self.flows.insert(*result, flow).is_none().then_some(())
            }
            Literal::Compare(Comparison::Less | Comparison::AtMost, lesser, greater)
            | Literal::Compare(Comparison::Greater | Comparison::AtLeast, greater, lesser) => {
                let stays_true = self.get_flow(lesser)?.is_none_or(|flow| flow.is_decreasing)
                    && self.get_flow(greater)?.is_none_or(|flow| !flow.is_decreasing);
                stays_true.then_some(())
            }
            _ => None,
        }
    }

    fn analyze_operation(
        &self,
        operation: Operation,
        operands: &[Term],
        ty: &Type,
    ) -> Option<Flow> {
        let mut flows = Vec::new();
        for (index, operand) in operands.iter().enumerate() {
            let Some(flow) = self.get_flow(operand)? else { continue };
            let others = || (0..operands.len()).filter(|other| *other != index);
            let is_negated = |index| is_subtracted(operation, index);
            let (is_strict, is_dominated) = match operation {
                Operation::Cast => (
                    matches!(
                        (self.rule.variables.get_type(operand), ty),
                        (Type::Integer(_), Type::Integer(_))
                    ),
                    false,
                ),
                Operation::Sum(_) => (true, false),
                Operation::Arithmetic(arithmetic) | Operation::Total(arithmetic) => {
                    match arithmetic {
                        Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Negate => {
                            (matches!(ty, Type::Integer(_)), false)
                        }
                        Arithmetic::SaturatingAdd | Arithmetic::SaturatingSubtract => {
                            (false, false)
                        }
                        Arithmetic::Min | Arithmetic::Max => {
                            (false, (arithmetic == Arithmetic::Max) == flow.is_decreasing)
                        }
                        Arithmetic::Multiply if self.is_non_negative(&operands[1 - index]) => {
                            (false, false)
                        }
                        Arithmetic::Divide if index == 0 && self.is_non_negative(&operands[1]) => {
                            (false, false)
                        }
                        Arithmetic::ShiftRight if index == 0 => (false, false),
                        _ => return None,
                    }
                }
                _ => return None,
            };
            let adds_cost = is_addition(operation)
                && !is_negated(index)
                && others().all(|other| {
                    self.is_non_negative(&operands[other])
                        && is_negated(other) != flow.is_decreasing
                });
            let is_lossless_cast = operation == Operation::Cast && is_strict;
            flows.push(Flow {
                is_decreasing: flow.is_decreasing != is_negated(index),
                is_strict: flow.is_strict && is_strict,
                is_dominated: flow.is_dominated && (is_dominated || adds_cost || is_lossless_cast),
                ..flow
            });
        }
        let first = *flows.first()?;
        flows.into_iter().try_fold(first, |all, flow| {
            (all.is_decreasing == flow.is_decreasing).then_some(Flow {
                is_strict: all.is_strict && flow.is_strict,
                is_dominated: all.is_dominated && flow.is_dominated,
                sources: all.sources | flow.sources,
                ..all
            })
        })
    }

    fn is_non_negative(&self, term: &Term) -> bool {
        let is_tested = |literal: &Literal| match literal {
            Literal::Compare(
                Comparison::Greater | Comparison::AtLeast,
                greater,
                Term::Constant(lesser),
            )
            | Literal::Compare(
                Comparison::Less | Comparison::AtMost,
                Term::Constant(lesser),
                greater,
            ) => greater == term && is_non_negative_constant(lesser),
            Literal::Compute { result, operation: Operation::Cast, operands } => {
                *term == Term::Variable(*result) && self.is_non_negative(&operands[0])
            }
            _ => false,
        };
        matches!(self.rule.variables.get_type(term), Type::Integer(integer) if !integer.is_signed())
            || matches!(term, Term::Constant(constant) if is_non_negative_constant(constant))
            || self.rule.body.iter().any(is_tested)
    }
}

fn is_non_negative_constant(constant: &Constant) -> bool {
    match constant {
        Constant::Integer(value, _) => *value >= 0,
        Constant::Float(bits, _) => f64::from_bits(*bits) >= 0.0,
        _ => false,
    }
}

fn is_addition(operation: Operation) -> bool {
    use Arithmetic::{Add, SaturatingAdd, SaturatingSubtract, Subtract};
    matches!(
        operation,
        Operation::Sum(_)
            | Operation::Arithmetic(Add | Subtract)
            | Operation::Total(Add | Subtract | SaturatingAdd | SaturatingSubtract)
    )
}

fn is_subtracted(operation: Operation, index: usize) -> bool {
    match operation {
        Operation::Sum(sum) => sum.subtracted.contains(index),
        Operation::Arithmetic(arithmetic) | Operation::Total(arithmetic) => {
            matches!(
                (arithmetic, index),
                (Arithmetic::Subtract | Arithmetic::SaturatingSubtract, 1)
                    | (Arithmetic::Negate, _)
            )
        }
        _ => false,
    }
}
