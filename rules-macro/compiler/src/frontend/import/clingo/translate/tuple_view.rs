//! Gives an aggregate set semantics by deriving its tuples into views, which deduplicate them.

use super::Translator;
use super::aggregate::{ElementExpansion, build_aggregate};
use super::auxiliary::{build_atom, build_condition, build_general_atom};
use super::bindings::Bindings;
use super::derived_view::FlatTerm;
use super::item::GeneratedItem;
use crate::diagnostics::Span;
use crate::frontend::ast::{
    AggregateFunction, DeclarationKind, Expr, ExprKind, Head, HeadKind, StateVersion, Type,
};
use crate::frontend::import::clingo::normalize::term::Term;
use crate::frontend::import::declarations::Sort;

impl<'d> Translator<'d> {
    /// Returns one aggregate for each tuple shape, since tuples of different shapes are distinct.
    pub(super) fn aggregate_distinct_tuples(
        &mut self,
        tuples: Vec<ElementExpansion<'d>>,
        function: AggregateFunction,
        span: Span,
        outer: &mut Bindings<'d>,
    ) -> Vec<Expr> {
        let mut groups = Vec::<(FlatTerm, Vec<(Vec<Term>, Bindings)>)>::new();
        for ElementExpansion { tuple, bindings, .. } in tuples {
            let flat_term = FlatTerm::flatten(&tuple, &bindings);
            let group_index = groups.iter_mut().position(|(group, _)| {
                flat_term.widen(&group.shape, &mut group.types, &bindings, self.declarations)
            });
            outer.close_scope(&bindings);
            let member = (flat_term.scalars.clone(), bindings);
            match group_index {
                Some(index) => groups[index].1.push(member),
                None => groups.push((flat_term, vec![member])),
            }
        }
        let mut types = groups.iter().flat_map(|(group, _)| &group.types);
        if groups.len() > 1
            && let Some(ty) = types.find(|ty| outer.get_sort(ty) == Sort::Other)
        {
            outer.reject_mixed_types::<()>(ty, span);
        }
        groups
            .into_iter()
            .map(|(group, members)| {
                self.aggregate_tuple_view(&group.types, members, function, span, outer)
            })
            .collect()
    }

    /// Declares a view of the tuples of `members`, and returns the aggregate over it. Its rules
    /// repeat the enclosing body, which binds the global variables of the elements.
    fn aggregate_tuple_view(
        &mut self,
        types: &[Type],
        members: Vec<(Vec<Term>, Bindings)>,
        function: AggregateFunction,
        span: Span,
        outer: &mut Bindings<'d>,
    ) -> Expr {
        let name = format!("imported_tuples_{}", self.generated_items.len());
        let (inputs, input_types): (Vec<_>, Vec<_>) =
            outer.types.iter().map(|(name, ty)| (Term::Variable(name.clone()), ty.clone())).unzip();
        let columns = [&input_types[..], types].concat();
        self.generated_items.push(GeneratedItem::from_relation(
            DeclarationKind::View,
            &name,
            &columns,
            span,
        ));
        for (scalars, mut bindings) in members {
            let head = build_atom(
                &name,
                bindings.build_exprs(&[&inputs[..], &scalars].concat(), &columns, span),
                span,
            );
            self.add_rule(
                Head::Atom(HeadKind::Derive, head),
                bindings.conditions,
                Some(&name),
                &bindings.reads,
                span,
            );
        }
        let (mut rows, mut inner) = (build_general_atom(&name, columns.len(), span), outer.clone());
        rows.arguments
            .iter_mut()
            .skip(inputs.len())
            .zip(0..)
            .for_each(|(column, index)| column.kind = ExprKind::Variable(format!("_tuple{index}")));
        rows.arguments.splice(..inputs.len(), outer.build_exprs(&inputs, &input_types, span));
        inner.types.extend(types.first().map(|weight| ("_tuple0".to_owned(), weight.clone())));
        inner.reads.insert(name);
        let (tuple, exact_conditions) = (
            Term::tuple(vec![Term::Variable("_tuple0".to_owned())]),
            Some(vec![build_condition(Some(StateVersion::Post), rows)]),
        );
        build_aggregate(
            ElementExpansion { tuple, bindings: inner, exact_conditions },
            function,
            span,
            outer,
        )
    }
}
