//! Moves arithmetic out of atoms, comparisons and tuples, into literals of its own.
//!
//! clingo drops the instance of the innermost scope in which an operation is undefined, even if the
//! operation is under `not`. A separate literal in that scope has the same effect.

use crate::diagnostics::{Diagnostics, Span};
use crate::frontend::import::clingo::normalize::law::{Atom, Element, Law, Literal, TimeReference};
use crate::frontend::import::clingo::normalize::term::Term;

/// The prefix of the variables that replace arithmetic.
pub const COMPUTED_PREFIX: &str = "_computed";

/// Also gives every aggregate element an explicit tuple.
pub fn hoist_arithmetic(law: &mut Law, diagnostics: &mut Diagnostics) {
    let mut hoister = Hoister { variable_count: 0, diagnostics };
    hoister.hoist_in_scope(&mut law.body);
    hoister.hoist_term(&mut law.head.term, law.head.span, &mut law.body);
}

struct Hoister<'d> {
    variable_count: usize,
    diagnostics: &'d mut Diagnostics,
}

impl Hoister<'_> {
    fn hoist_in_scope(&mut self, body: &mut Vec<Literal>) {
        let mut computations = Vec::new();
        for literal in body.iter_mut() {
            let span = literal.get_span();
            match literal {
                Literal::NotExists(inner, _) => self.hoist_in_scope(inner),
                Literal::Aggregate { elements, .. } => self.hoist_in_elements(elements, span),
                _ => {
                    for term in literal.terms_mut() {
                        self.hoist_term(term, span, &mut computations);
                    }
                }
            }
        }
        body.extend(computations);
    }

    fn hoist_in_elements(&mut self, elements: &mut [Element], span: Span) {
        self.check_counted_atoms(elements);
        for Element { tuple, body } in elements {
            self.hoist_in_scope(body);
            let tuple = tuple.get_or_insert_with(|| build_atom_tuple(body));
            tuple.iter_mut().for_each(|term| self.hoist_term(term, span, body));
        }
    }

    fn hoist_term(&mut self, term: &mut Term, span: Span, computations: &mut Vec<Literal>) {
        if !term.is_operation() {
            let parts = term.parts_mut().iter_mut();
            return parts.for_each(|part| self.hoist_term(part, span, computations));
        }
        self.variable_count += 1;
        let variable = Term::Variable(format!("{COMPUTED_PREFIX}{}", self.variable_count));
        let operation = std::mem::replace(term, variable.clone());
        computations.push(Literal::Compute([variable, operation], span));
    }

    /// `holds(F,0)` and `holds(F,T)` are one atom at step 0, but have different tuples.
    fn check_counted_atoms(&mut self, elements: &[Element]) {
        let counted = elements.iter().filter(|element| element.tuple.is_none());
        let atoms: Vec<&Atom> = counted.flat_map(|element| element.body[0].atoms()).collect();
        let initial = atoms.iter().find(|atom| atom.time == TimeReference::Initial);
        let is_stepwise =
            |atom: &&Atom| matches!(atom.time, TimeReference::Current | TimeReference::Previous);
        if let Some(initial) = initial
            && atoms.iter().copied().filter(is_stepwise).any(|atom| atom.name() == initial.name())
        {
            let message = "counting `holds` at step 0 and at a variable step in one `{ ... }` is \
                not supported";
            self.diagnostics.error(initial.span, message);
        }
    }
}

/// Identifies the literal that `body` begins with by its sign, its step and its atom.
fn build_atom_tuple(body: &[Literal]) -> Vec<Term> {
    let (sign, atom) = match body.first() {
        Some(Literal::Atom(atom)) => ("positive", atom),
        Some(Literal::Negated { atom, is_double: false }) => ("negated", atom),
        Some(Literal::Negated { atom, is_double: true }) => ("doubly_negated", atom),
        _ => return Vec::new(),
    };
    let functor = format!("{sign}_{:?}_{}", atom.time, atom.name());
    vec![Term::Compound(functor, vec![Term::tuple(atom.term.parts().to_vec())])]
}
