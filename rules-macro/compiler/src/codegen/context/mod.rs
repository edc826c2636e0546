//! What every part of the code generator reads: the program, its plan, and the Rust names of its items.

mod constants;
mod storage_names;
mod tasks;
mod types;
mod variant_shape;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

pub use self::constants::ConstantPool;
pub use self::storage_names::StorageNames;
pub use self::tasks::{MAX_RULES_PER_PROGRAM, StepTasks, Task, list_tasks};
pub use self::types::{MAX_ROW_LENGTH, Module, emit_tuple, get_foreign_alias, pack_columns};
pub use self::variant_shape::{Fields, VariantShape};
use crate::analysis::naming::{ApiEnum, RelationNames, ident};
use crate::diagnostics::Sources;
use crate::ir::{Firing, Operator, Origin, Program, RelationId, RelationKind, TemporalKind};
use crate::planner::QueryPlan;

/// The name of the macro that stands for a comment until the module is formatted.
pub const COMMENT_MARKER: &str = "__comment";

pub struct CodegenContext<'c> {
    pub program: &'c Program,
    pub plan: &'c QueryPlan<'c>,
    pub sources: &'c Sources,
    pub storage_names: StorageNames,
    pub constants: ConstantPool,
    pub step_tasks: StepTasks<'c>,
    /// The relations whose tables are part of the state, in the order of their numbers. Those of the
    /// goals exist only while goals are evaluated.
    pub state_relations: Vec<RelationId>,
    api_names: &'c [RelationNames],
    has_comments: bool,
}

impl<'c> CodegenContext<'c> {
    pub fn new(
        program: &'c Program,
        api_names: &'c [RelationNames],
        plan: &'c QueryPlan,
        sources: &'c Sources,
    ) -> Self {
        let (storage_names, constants) = (StorageNames::new(program), ConstantPool::default());
        let mut context = CodegenContext {
            program,
            plan,
            sources,
            storage_names,
            constants,
            step_tasks: StepTasks::new(program, plan),
            state_relations: Vec::new(),
            api_names,
            has_comments: false,
        };
        let in_state = program
            .relation_ids()
            .filter(|id| context.is_stored(*id) && !context.is_goal_relation(*id));
        context.state_relations = in_state.collect();
        context
    }

    /// The number of a relation's table in the schedule.
    pub fn get_table_number(&self, relation: RelationId) -> usize {
        self.state_relations.partition_point(|other| *other < relation)
    }

    /// The number of words in the schedule's bit sets.
    pub fn count_schedule_words(&self) -> usize {
        self.state_relations.len().max(self.step_tasks.tasks.len()).div_ceil(u64::BITS as usize)
    }

    /// The bit mask of the tables of `relations`, as an array of words.
    pub fn emit_table_mask(&self, relations: &[RelationId]) -> TokenStream {
        let numbers = relations.iter().map(|id| self.get_table_number(*id));
        emit_bit_mask(numbers, self.count_schedule_words())
    }

    pub fn with_comments(self) -> Self {
        CodegenContext { has_comments: true, ..self }
    }

    pub fn emit_comment(&self, text: &str) -> Option<TokenStream> {
        let marker = ident(COMMENT_MARKER);
        self.has_comments.then(|| quote!(#marker!(#text);))
    }

    /// A comment with the name, the file and the line of a rule.
    pub fn emit_source_comment(&self, origin: &Origin) -> Option<TokenStream> {
        let location = self.has_comments.then(|| self.sources.locate(origin.span))?;
        self.emit_comment(&format!(
            "{}, {}:{}",
            origin.name,
            location.file.escape_debug(),
            location.line
        ))
    }

    pub fn get_api_names(&self, relation: RelationId) -> &RelationNames {
        &self.api_names[relation.0]
    }

    /// The public struct of a relation, as the engine names it.
    pub fn emit_record_type(&self, relation: RelationId) -> TokenStream {
        let name = &self.get_api_names(relation).row;
        quote!(super::#name)
    }

    /// The variant of a public relation in its enum, around `inner`.
    pub fn emit_variant(&self, relation: RelationId, inner: TokenStream) -> TokenStream {
        let owner = ApiEnum::from_relation(&self.program[relation]).map(ApiEnum::ident);
        let variant = &self.get_api_names(relation).variant;
        quote!(super::#owner::#variant(#inner))
    }

    /// The relation's struct with these field values, converted to the type that the caller expects.
    pub fn emit_record(
        &self,
        relation: RelationId,
        values: impl IntoIterator<Item = TokenStream>,
    ) -> TokenStream {
        let fields = self
            .list_fields(relation)
            .into_iter()
            .zip(values)
            .map(|(field, value)| emit_field(&field, value));
        let record = self.emit_record_type(relation);
        quote!(#record { #(#fields),* }.into())
    }

    pub fn list_fields(&self, relation: RelationId) -> Vec<Ident> {
        self.program[relation].columns.iter().map(|column| ident(&column.name)).collect()
    }

    /// The table row of `relation` that takes its columns from the fields of the variable `record`.
    pub fn emit_row_of_record(&self, relation: RelationId) -> TokenStream {
        emit_tuple(self.list_fields(relation).iter().map(|field| quote!(record.#field)).collect())
    }

    /// The relations of a public enum, in the order of its variants.
    pub fn list_members(&self, api_enum: ApiEnum) -> Vec<RelationId> {
        let relations: Vec<_> = match api_enum {
            ApiEnum::Firing => {
                self.program.operators.iter().map(|operator| operator.matched).collect()
            }
            _ => self.program.relation_ids().collect(),
        };
        relations
            .into_iter()
            .filter(|id| ApiEnum::from_relation(&self.program[*id]) == Some(api_enum))
            .collect()
    }

    pub fn list_relations(&self, has_kind: impl Fn(&RelationKind) -> bool) -> Vec<RelationId> {
        self.program.relation_ids().filter(|id| has_kind(&self.program[*id].kind)).collect()
    }

    /// The operators that can fire, each with its index in the firing order.
    pub fn list_firing_operators(&self) -> impl Iterator<Item = FiringOperator<'c>> + use<'c> {
        let operators = self.program.operators.iter().enumerate();
        operators.filter_map(|(index, operator)| {
            Some(FiringOperator { index, operator, firing: operator.firing.as_ref()? })
        })
    }

    /// An action with conditions has a table only if some rule reads it.
    pub fn is_stored(&self, relation: RelationId) -> bool {
        self.program[relation].kind != RelationKind::Action
            || self.program.operators.iter().any(|operator| operator.input == relation)
            || self.program.get_rules(relation).next().is_some()
    }

    pub fn has_goals(&self) -> bool {
        self.program.relation_ids().any(|id| self.is_goal_relation(id))
    }

    pub fn is_goal_relation(&self, relation: RelationId) -> bool {
        self.program[relation].temporal_kind == TemporalKind::End
    }

    /// The table of `relation`, where `tables` and `goal_tables` are in scope.
    pub fn emit_table(&self, relation: RelationId) -> TokenStream {
        let field = self.storage_names.get_table(relation);
        if self.is_goal_relation(relation) {
            quote!(goal_tables.#field)
        } else {
            quote!(tables.#field)
        }
    }

    pub fn emit_buffer(&self, relation: RelationId) -> TokenStream {
        let field = self.storage_names.get_table(relation);
        quote!(buffers.#field)
    }
}

pub struct FiringOperator<'p> {
    pub index: usize,
    pub operator: &'p Operator,
    pub firing: &'p Firing,
}

impl FiringOperator<'_> {
    pub fn emit_rank(&self) -> TokenStream {
        let (priority, index) =
            (Literal::i32_unsuffixed(self.operator.priority), emit_number(self.index));
        quote!(rt::Rank::new(#priority, #index))
    }
}

/// `field: value`, or `field` alone if `value` is the variable of that name.
pub fn emit_field(field: &Ident, value: TokenStream) -> TokenStream {
    if *field == value.to_string() { value } else { quote!(#field: #value) }
}

/// An array of `word_count` words in which the bits `numbers` are set.
pub fn emit_bit_mask(numbers: impl Iterator<Item = usize>, word_count: usize) -> TokenStream {
    let (mut words, word_length) = (vec![0_u64; word_count], u64::BITS as usize);
    for number in numbers {
        words[number / word_length] |= 1 << (number % word_length);
    }
    let words = words.iter().filter_map(|word| format!("{word:#x}").parse::<Literal>().ok());
    quote!([#(#words),*])
}

pub fn emit_number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

pub fn emit_disjunction(tests: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    tests.into_iter().reduce(|left, right| quote!(#left || #right)).unwrap_or_else(|| quote!(false))
}

pub fn emit_conjunction(tests: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    tests.into_iter().reduce(|left, right| quote!(#left && #right)).unwrap_or_else(|| quote!(true))
}
