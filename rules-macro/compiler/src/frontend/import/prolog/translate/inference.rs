//! Types for terms that no declaration constrains directly, such as the list in `member(X, [a, b])`.

use std::collections::HashMap;

use itertools::Itertools;

use super::Translator;
use super::predicate::{parse_arithmetic_comparison, parse_term_comparison};
use super::scope::Binding;
use crate::frontend::ast::HeadKind;
use crate::frontend::import::prolog::error::{Error, Result};
use crate::frontend::import::prolog::operator::Operator;
use crate::frontend::import::prolog::signatures::Signatures;
use crate::frontend::import::prolog::syntax::{Term, TermKind};
use crate::frontend::import::prolog::types::{Interval, Type};
use crate::limits::{MAX_TYPE_PARTS, describe_type_limit};

/// The types that the uses of each variable suggest. A wrong hint causes a rejection, never a wrong result.
pub struct TypeHints<'t> {
    signatures: &'t Signatures,
    types: HashMap<&'t str, Type>,
    /// The variables that an `add` or an `action` stores.
    stored_types: HashMap<&'t str, Type>,
    goal_occurrence_counts: HashMap<&'t str, usize>,
}

impl<'t> TypeHints<'t> {
    pub fn new(operator: &'t Operator, signatures: &'t Signatures) -> Self {
        let mut hints = TypeHints {
            signatures,
            types: HashMap::new(),
            stored_types: HashMap::new(),
            goal_occurrence_counts: operator.list_goals().flat_map(Term::list_variables).counts(),
        };
        let (deletes, adds): (Vec<_>, Vec<_>) =
            operator.effects.iter().partition(|effect| effect.head_kind == HeadKind::Delete);
        adds.iter().for_each(|effect| hints.visit_goal(&effect.fact, false));
        hints.stored_types = hints.types.clone();
        let goals = operator.list_goals().chain(deletes.iter().map(|effect| &effect.fact));
        for propagates in [false, true, true] {
            goals.clone().for_each(|goal| hints.visit_goal(goal, propagates));
        }
        hints
    }

    pub fn find_type(&self, variable: &str) -> Option<&Type> {
        self.types.get(variable)
    }

    pub fn find_stored_type(&self, variable: &str) -> Option<&Type> {
        self.stored_types.get(variable)
    }

    /// Whether an effect stores `variable`, and no goal but the one that binds it mentions it.
    pub fn is_stored_untested(&self, variable: &str) -> bool {
        self.stored_types.contains_key(variable)
            && self.goal_occurrence_counts.get(variable) == Some(&1)
    }

    /// If `propagates`, built-in predicates pass hints between their arguments.
    fn visit_goal(&mut self, goal: &'t Term, propagates: bool) {
        let Some((name, arguments)) = goal.as_compound() else { return };
        if let Some(types) = self.signatures.find_argument_types(name, arguments.len()) {
            return arguments.iter().zip(types).for_each(|(term, ty)| self.record_type(term, ty));
        }
        match (name, arguments) {
            ("," | ";" | "->" | "\\+" | "not" | "once" | "forall", _) => {
                arguments.iter().for_each(|inner| self.visit_goal(inner, propagates))
            }
            _ if !propagates => {}
            ("member" | "memberchk" | "nth0" | "nth1", [.., first, second]) => {
                let (item, list) =
                    if name.starts_with("nth") { (second, first) } else { (first, second) };
                self.record_type(item, &self.get_variable_type(list).get_item_type());
                self.record_type(list, &Type::List(self.get_variable_type(item).into()));
            }
            _ if name == "is" || parse_arithmetic_comparison(name).is_some() => {
                let variables = goal.list_variables();
                if let Some(ty) = variables.iter().find_map(|name| self.types.get(name)).cloned() {
                    variables
                        .into_iter()
                        .for_each(|name| _ = self.types.entry(name).or_insert(ty.clone()));
                }
            }
            _ if ["=", "\\=", "append"].contains(&name)
                || parse_term_comparison(name).is_some() =>
            {
                let types = arguments.iter().map(|argument| self.get_variable_type(argument));
                let ty = types.fold(Type::Unknown, |ty, other| ty.merge(other, |first, _| first));
                arguments.iter().for_each(|argument| self.record_type(argument, &ty));
            }
            _ => {}
        }
    }

    fn get_variable_type(&self, term: &Term) -> Type {
        let TermKind::Variable(name) = &term.kind else { return Type::Unknown };
        self.find_type(name).cloned().unwrap_or(Type::Unknown)
    }

    fn record_type(&mut self, term: &'t Term, ty: &Type) {
        let parts: Vec<(&Term, &Type)> = match (&term.kind, ty) {
            (TermKind::Variable(name), _) if ty.all_leaves(&|leaf| *leaf != Type::Unknown) => {
                self.types.entry(name).or_insert_with(|| ty.clone());
                return;
            }
            (TermKind::List(items, tail), Type::List(item_type)) => {
                let items = items.iter().map(|item| (item, &**item_type));
                items.chain(tail.as_deref().map(|tail| (tail, ty))).collect()
            }
            (TermKind::Compound(..), Type::Tuple(types)) => {
                term.split_commas(types.len()).into_iter().zip(types).collect()
            }
            (TermKind::Compound(functor, fields), Type::Enum(enum_name)) => {
                let variant = self.signatures.find_variant(enum_name, functor);
                fields.iter().zip(variant.into_iter().flat_map(|variant| &variant.fields)).collect()
            }
            _ => Vec::new(),
        };
        parts.into_iter().for_each(|(part, ty)| self.record_type(part, ty));
    }
}

/// The sources of a type, from the highest precedence to the lowest.
#[derive(Clone, Copy, PartialEq, Eq)]
enum TypeSource {
    /// Bound variables that no conversion applies to.
    FixedVariable,
    Hint,
    /// Bound integers and symbols.
    ConvertibleVariable,
    Literal,
}

impl Translator<'_> {
    /// Returns the common type of `terms`. Each of `items` is an element of that type, a list.
    pub(super) fn infer_type(&self, terms: &[&Term], items: &[&Term]) -> Result<Type> {
        use TypeSource::*;
        let types = [FixedVariable, Hint, ConvertibleVariable, Literal].map(|source| {
            let lists = items.iter().map(|item| Type::List(self.infer_from(item, source).into()));
            widen_all(terms.iter().map(|term| self.infer_from(term, source)).chain(lists))
        });
        // A variable that cannot be converted keeps its type, and a symbol or an integer can widen to `Id`.
        let [fixed, hint, convertible, literal] = types;
        let widen_to_id = |first: Type, second| match first.clone().widen(second) {
            Type::Id => Type::Id,
            _ => first,
        };
        let flexible = hint.merge(convertible, widen_to_id).merge(literal, widen_to_id);
        let ty = fixed.merge(flexible, |first, _| first).fill_unknown();
        let part_count = ty.count_parts();
        (part_count <= MAX_TYPE_PARTS)
            .then_some(ty)
            .ok_or_else(|| Error::new(terms[0].span, describe_type_limit(part_count)))
    }

    fn infer_from(&self, term: &Term, source: TypeSource) -> Type {
        match (&term.kind, source) {
            (TermKind::Variable(name), _) => self.infer_variable(name, source),
            (TermKind::List(items, tail), _) => {
                let item_type = widen_all(items.iter().map(|item| self.infer_from(item, source)));
                let tail_type = tail.iter().map(|tail| self.infer_from(tail, source));
                widen_all(tail_type.chain([Type::List(item_type.into())]))
            }
            (TermKind::Compound(functor, fields), _) if functor == "," && fields.len() == 2 => {
                let items = term.split_commas(usize::MAX).into_iter();
                Type::Tuple(items.map(|item| self.infer_from(item, source)).collect())
            }
            (TermKind::Compound(functor, fields), TypeSource::Literal) => {
                let variants = self.signatures.variants.iter();
                let variants = variants.filter(|variant| {
                    variant.functor == *functor && variant.fields.len() == fields.len()
                });
                match variants.exactly_one() {
                    Ok(variant) => Type::Enum(variant.enum_name.clone()),
                    Err(_) if fields.is_empty() => Type::Symbol,
                    Err(_) => Type::Unknown,
                }
            }
            (&TermKind::Integer(value), TypeSource::Literal) => {
                Interval::from_value(value).find_type(None).map_or(Type::Unknown, Type::Integer)
            }
            _ => Type::Unknown,
        }
    }

    fn infer_variable(&self, name: &str, source: TypeSource) -> Type {
        let ty = match (self.scope.bindings.get(name), source) {
            (None, TypeSource::Hint) => self.hints.find_type(name).cloned(),
            (Some(Binding::Value { ty: Type::Symbol, .. }), _) => {
                (source == TypeSource::ConvertibleVariable).then_some(Type::Symbol)
            }
            (Some(Binding::Value { ty, .. }), TypeSource::FixedVariable) => Some(ty.clone()),
            (Some(Binding::Integer { value, .. }), TypeSource::ConvertibleVariable) => {
                value.range.find_type(value.as_input().map(|input| input.ty)).map(Type::Integer)
            }
            _ => None,
        };
        ty.unwrap_or(Type::Unknown)
    }
}

fn widen_all(types: impl Iterator<Item = Type>) -> Type {
    types.fold(Type::Unknown, |ty, other| ty.merge(other, Type::widen))
}
