//! Checks that every variable is bound in its scope, and sorts literals by their dependencies.
//!
//! As in clingo, a variable belongs to the outermost scope in which it occurs outside aggregate
//! elements and conditional literals.

use std::collections::BTreeSet;

use crate::diagnostics::Span;
use crate::frontend::ast::{Arithmetic, Comparison};
use crate::frontend::import::clingo::normalize::law::Literal;
use crate::frontend::import::clingo::normalize::term::{AGGREGATE_PREFIX, Term, is_anonymous};

pub type Variables = BTreeSet<String>;

pub struct UnsafeVariable {
    pub name: String,
    pub span: Span,
}

/// Sorts `body` so that each literal follows those that bind its inputs. `outputs` must be bound by
/// `body` or be in `outer`; `span` locates them.
pub fn sort_scope(
    body: &mut Vec<Literal>,
    outputs: &[Term],
    outer: &Variables,
    span: Span,
) -> Result<(), UnsafeVariable> {
    let mut owned = collect_variables(outputs);
    owned.extend(body.iter().flat_map(get_own_variables));
    let (mut bound, mut pending) = (outer.clone(), std::mem::take(body));
    while let Some(first) = pending.first() {
        let ready = (pending.iter().enumerate())
            .filter_map(|(index, literal)| Some((index, orient(literal, &owned, &bound)?)))
            .min_by_key(|(_, literal)| get_priority(literal));
        let Some((index, mut literal)) = ready else {
            let unbound = pending.iter().flat_map(get_own_variables).collect();
            return find_unbound(&unbound, &bound, first.get_span());
        };
        pending.remove(index);
        sort_inner_scopes(&mut literal, &bound)?;
        bound.extend(get_own_variables(&literal));
        body.push(literal);
    }
    find_unbound(&collect_variables(outputs), &bound, span)
}

fn find_unbound(names: &Variables, bound: &Variables, span: Span) -> Result<(), UnsafeVariable> {
    let Some(name) = names.difference(bound).next() else { return Ok(()) };
    let is_generated = !name.trim_start_matches(['_', '\'']).starts_with(char::is_uppercase);
    Err(UnsafeVariable { name: if is_generated { "_".to_owned() } else { name.clone() }, span })
}

fn sort_inner_scopes(literal: &mut Literal, bound: &Variables) -> Result<(), UnsafeVariable> {
    match literal {
        Literal::NotExists(body, span) => sort_scope(body, &[], bound, *span),
        Literal::Aggregate { elements, span, .. } => elements.iter_mut().try_for_each(|element| {
            let tuple = element.tuple.as_deref().unwrap_or_default();
            sort_scope(&mut element.body, tuple, bound, *span)
        }),
        _ => Ok(()),
    }
}

/// The variables that `literal` makes part of its scope. All are bound after it.
fn get_own_variables(literal: &Literal) -> Variables {
    match literal {
        Literal::NotExists(..) => Variables::new(),
        Literal::Aggregate { result, .. } => collect_variables([result]),
        Literal::Negated { atom, .. } => {
            collect_variables([&atom.term]).into_iter().filter(|name| !is_anonymous(name)).collect()
        }
        _ => collect_variables(literal.terms()),
    }
}

/// Returns `literal` in a form that can be evaluated with the variables in `bound`, if it has one.
fn orient(literal: &Literal, owned: &Variables, bound: &Variables) -> Option<Literal> {
    let is_bound = |term: &Term| collect_variables([term]).is_subset(bound);
    let is_ready = match literal {
        Literal::Atom(_) => true,
        Literal::Compare(_, [left, _], _) if is_aggregate_result(left) && !is_bound(left) => false,
        Literal::Compare(Comparison::Equal, sides, _) => sides.iter().any(is_bound),
        Literal::Range([_, bounds @ ..], _) => bounds.iter().all(is_bound),
        Literal::Compute([_, operation], _) if is_bound(operation) => true,
        Literal::Compute([result, operation], span) => {
            let solved = solve_equation(operation, result.clone()).filter(|_| is_bound(result));
            return solved.map(|sides| Literal::Compute(sides, *span));
        }
        _ => {
            collect_variables(literal.terms()).intersection(owned).all(|name| bound.contains(name))
        }
    };
    is_ready.then(|| literal.clone())
}

/// Whether `term` is a variable that only its aggregate may bind.
fn is_aggregate_result(term: &Term) -> bool {
    matches!(term, Term::Variable(name) if name.starts_with(AGGREGATE_PREFIX))
}

/// Solves `operation = value` for the variable of `operation`, if it only adds and negates.
fn solve_equation(operation: &Term, value: Term) -> Option<[Term; 2]> {
    use Arithmetic::{Add, Negate, Subtract};
    let Term::Arithmetic(operator, operands) = operation else {
        return matches!(operation, Term::Variable(_)).then(|| [operation.clone(), value]);
    };
    let (operand, inverse, inverse_operands) = match (operator, &operands[..]) {
        (Negate, [operand]) => (operand, Negate, vec![value]),
        (Add, [operand, constant @ Term::Integer(_)] | [constant @ Term::Integer(_), operand]) => {
            (operand, Subtract, vec![value, constant.clone()])
        }
        (Subtract, [operand, constant @ Term::Integer(_)]) => {
            (operand, Add, vec![value, constant.clone()])
        }
        (Subtract, [constant @ Term::Integer(_), operand]) => {
            (operand, Subtract, vec![constant.clone(), value])
        }
        _ => return None,
    };
    solve_equation(operand, Term::Arithmetic(inverse, inverse_operands))
}

/// Atoms go first, since their columns give variables their types. Tests go last.
fn get_priority(literal: &Literal) -> u8 {
    match literal {
        Literal::Atom(_) => 0,
        Literal::Compare(Comparison::Equal, ..) | Literal::Compute(..) => 1,
        Literal::Range(..) => 2,
        Literal::Aggregate { .. } => 3,
        _ => 4,
    }
}

fn collect_variables<'t>(terms: impl IntoIterator<Item = &'t Term>) -> Variables {
    terms.into_iter().flat_map(Term::variables).map(str::to_owned).collect()
}
