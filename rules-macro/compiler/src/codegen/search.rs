//! The items of `Activations` that only a search uses: the costs of firings, and the instances of rules.

use itertools::Itertools;
use proc_macro2::TokenStream;
use quote::quote;

use super::body::{BodyWriter, Clause, nest_clauses};
use super::context::{CodegenContext, Module, emit_number};
use crate::ir::{Atom, Bound, Cost, Literal, Operator, Origin, RelationId, Term};
use crate::planner::PlanOperator;
use crate::planner::grounding::{GroundRole, GroundRule, is_constant, is_match};
use crate::planner::join_order::order_joins;

pub fn emit_search_items(context: &CodegenContext) -> TokenStream {
    // Rules with errors have no plan, and would not compile.
    let operators = context.list_firing_operators().filter(|_| !context.plan.layers.is_empty());
    let cost_arms = operators
        .filter_map(|firing| {
            Some(emit_cost_arm(context, firing.operator, firing.operator.cost.as_ref()?))
        })
        .collect_vec();
    let costs = (!cost_arms.is_empty()).then(|| {
        quote! {
            const HAS_COSTS: bool = true;

            fn compute_cost(firing: &super::Firing, cx: &rt::Context) -> Option<u64> {
                match *firing { #(#cost_arms)* _ => return Some(1) }
                None
            }
        }
    });
    let grounding = (!context.plan.ground_rules.is_empty()).then(|| emit_grounding(context));
    quote!(#costs #grounding)
}

fn emit_cost_arm(context: &CodegenContext, operator: &Operator, cost: &Cost) -> TokenStream {
    let origin = Origin::new(&context.program[operator.action].name, cost.span);
    let (mut writer, mut clauses) =
        (BodyWriter::new(context, &cost.variables).with_error_origin(Some(&origin)), Vec::new());
    let (pattern, row) = (
        writer.bind_row(&Term::from_variables(&cost.bindings), &mut clauses),
        context.emit_row_of_record(operator.matched),
    );
    clauses.extend(cost.literals.iter().flat_map(|literal| writer.write_pure(literal)));
    let (variant, value) =
        (context.emit_variant(operator.matched, quote!(record)), writer.emit_value(&cost.value));
    let computation = nest_clauses(clauses, quote!(return Some(#value);));
    quote!(#variant => { let #pattern = #row; #computation })
}

fn emit_grounding(context: &CodegenContext) -> TokenStream {
    let program = context.program;
    let fluents =
        program.relation_ids().filter(|id| program[*id].is_fluent() && !is_constant(program, *id));
    let facts = fluents.map(|id| {
        let (number, table) = (emit_number(id.0), context.emit_table(id));
        quote!(grounder.add_facts(#number, &#table);)
    });
    let rules = context.plan.ground_rules.iter().map(|rule| emit_rule(context, rule));
    quote! {
        const CAN_BE_GROUNDED: bool = true;

        #[inline]
        fn ground_rules(&self, cx: &rt::Context, grounder: &mut rt::Grounder) {
            let tables = &self.tables;
            #(#facts)*
            #(#rules)*
        }
    }
}

struct RuleGrounding<'r> {
    writer: BodyWriter<'r>,
    clauses: Vec<Clause>,
    premises: Vec<TokenStream>,
}

fn emit_rule(context: &CodegenContext, GroundRule { role, rule }: &GroundRule) -> TokenStream {
    let writer = BodyWriter::new(context, &rule.variables).with_error_origin(Some(&rule.origin));
    let mut grounding = RuleGrounding { writer, clauses: Vec::new(), premises: Vec::new() };
    for literal in order_joins(context.program, &rule.body, &Bound::new(), &rule.head.variables()) {
        grounding.write_literal(&literal);
    }
    let role = match *role {
        GroundRole::View { stratum, is_recursive } => {
            quote!(View { stratum: #stratum, is_recursive: #is_recursive })
        }
        GroundRole::Activation => quote!(Activation),
        GroundRole::Add => quote!(Add),
        GroundRole::Delete => quote!(Delete),
        GroundRole::Failure => quote!(Failure),
        GroundRole::Invariant => quote!(Invariant),
        GroundRole::Goal => quote!(Goal),
    };
    let RuleGrounding { writer, clauses, premises } = grounding;
    let (number, row) = (emit_number(rule.head.relation.0), writer.emit_row(&rule.head.arguments));
    let row_type = Module::Engine.emit_row_type(context.program, rule.head.relation);
    nest_clauses(
        clauses,
        quote!(grounder.add_rule::<#row_type>(rt::Role::#role, #number, #row, &[#(rt::Premise::#premises),*]);),
    )
}

impl RuleGrounding<'_> {
    fn write_literal(&mut self, literal: &Literal) {
        let CodegenContext { program, plan, .. } = self.writer.context;
        let atom = literal.atoms().first().copied();
        let Some(atom) = atom.filter(|atom| !is_constant(program, atom.relation)) else {
            let probe = atom.map(|atom| {
                plan.indices.plan_existing_probe(
                    program,
                    self.writer.variables,
                    atom,
                    self.writer.bound(),
                )
            });
            for clause in self.writer.write_loop(&PlanOperator::new(probe, literal.clone())) {
                let count = matches!(clause, Clause::For(..)).then(|| {
                    Clause::Let(
                        quote!(()),
                        quote!(if !grounder.count_visit() {
                            return;
                        }),
                    )
                });
                self.clauses.extend([clause].into_iter().chain(count));
            }
            return;
        };
        let Some(subquery) = literal.as_subquery() else { return self.write_join(atom) };
        let (atoms, mut inner, mut clauses) =
            (self.writer.claim_name("atoms"), self.writer.clone(), Vec::new());
        let pattern = inner.bind_row(&atom.arguments, &mut clauses);
        let test = inner.emit_row_test(
            clauses,
            &subquery.body.iter().filter(|inner| inner.is_test()).cloned().collect_vec(),
        );
        let (number, row_type) = self.emit_relation(atom.relation);
        self.clauses.push(Clause::Let(
            quote!(#atoms),
            quote!(grounder.select_atoms::<#row_type>(#number, |&#pattern| { #test })),
        ));
        let Literal::Aggregate(aggregate) = literal else {
            return self.premises.push(quote!(Count(&#atoms, 0)));
        };
        let count = self.writer.claim_name("count");
        self.clauses.push(Clause::For(quote!(#count), quote!(0..=#atoms.len())));
        self.clauses.extend(self.writer.write_cast(aggregate.result, quote!(#count)));
        self.premises.push(quote!(Count(&#atoms, #count)));
    }

    fn write_join(&mut self, atom: &Atom) {
        let (id, mut tests, (number, row_type)) =
            (self.writer.claim_name("atom"), Vec::new(), self.emit_relation(atom.relation));
        let pattern = self.writer.bind_row(&atom.arguments, &mut tests);
        self.clauses.push(Clause::For(
            quote!((#id, #pattern)),
            quote!(grounder.list_atoms::<#row_type>(#number)),
        ));
        self.clauses.extend(tests);
        self.premises.push(if is_match(self.writer.context.program, atom.relation) {
            quote!(Fires(#id))
        } else {
            quote!(Holds(#id))
        });
    }

    fn emit_relation(&self, id: RelationId) -> (proc_macro2::Literal, TokenStream) {
        (emit_number(id.0), Module::Engine.emit_row_type(self.writer.context.program, id))
    }
}
