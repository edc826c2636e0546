//! Declares relations, actions and functions, before any rule is resolved.

use super::Resolver;
use super::format_template::resolve_format_templates;
use super::symbol_table::Symbol;
use crate::frontend::ast::{self, Attributes, DeclarationKind, Item, ItemKind, Name};
use crate::ir::{
    Column, CycleKind, Function, FunctionBody, FunctionId, Lattice, Relation, RelationId,
    RelationKind, TemporalKind,
};

impl Resolver<'_> {
    /// Returns the relation that each item declares, if it does.
    pub(super) fn declare_items(&mut self, items: &[Item]) -> Vec<Option<RelationId>> {
        self.declare_types(items);
        self.declare_constants(items);
        let declare = |item: &Item| match &item.kind {
            ItemKind::Relation(relation) => self.declare_relation(&item.attributes, relation),
            ItemKind::Operator(operator) => self.declare_action(&item.attributes, operator),
            ItemKind::Function(function) => {
                self.declare_function(&item.attributes, function);
                None
            }
            _ => None,
        };
        items.iter().map(declare).collect()
    }

    fn declare_relation(
        &mut self,
        attributes: &Attributes,
        relation: &ast::Relation,
    ) -> Option<RelationId> {
        let (kind, temporal_kind) = match relation.kind {
            DeclarationKind::Fact => (RelationKind::Fact, TemporalKind::Rigid),
            DeclarationKind::Fluent => (RelationKind::Fluent, TemporalKind::State),
            DeclarationKind::View => (RelationKind::View, TemporalKind::State),
        };
        let columns = self.resolve_columns(&relation.columns);
        let mut declared = Relation::new(relation.name.clone(), kind, temporal_kind, columns);
        declared.key = relation.key;
        declared.lattice =
            relation.lattice.map(|function| Lattice { function, cycles: CycleKind::Improving });
        self.register_relation(declared, attributes, &relation.format_templates)
    }

    fn declare_action(
        &mut self,
        attributes: &Attributes,
        operator: &ast::Operator,
    ) -> Option<RelationId> {
        let columns = self.resolve_columns(&operator.parameters);
        let action = Relation::new(
            operator.name.clone(),
            RelationKind::Action,
            TemporalKind::Event,
            columns,
        );
        self.register_relation(action, attributes, &operator.format_templates)
    }

    fn register_relation(
        &mut self,
        mut relation: Relation,
        attributes: &Attributes,
        template_literals: &[Name],
    ) -> Option<RelationId> {
        relation.docs.clone_from(&attributes.docs);
        relation.leftover = attributes.leftover;
        relation.format_templates =
            resolve_format_templates(&relation, template_literals, self.diagnostics);
        let symbol = Symbol::Relation(RelationId(self.program.relations.len()));
        self.register_symbol(&relation.name, symbol).then(|| self.program.declare(relation))
    }

    fn resolve_columns(&mut self, columns: &[ast::Column]) -> Vec<Column> {
        let names = self.resolve_field_names(columns).into_iter().zip(columns);
        names
            .map(|((name, docs), column)| Column { name, docs, ty: self.resolve_type(&column.ty) })
            .collect()
    }

    /// Returns a distinct name for each of `columns`, with its documentation.
    pub(super) fn resolve_field_names(
        &mut self,
        columns: &[ast::Column],
    ) -> Vec<(String, Vec<String>)> {
        let mut declared = Vec::new();
        for column in columns {
            let mut name = column.name.to_string();
            if declared.iter().any(|(existing, _)| *existing == name) {
                self.report_duplicate(&column.name);
                name = format!("{name}_{}", declared.len());
            }
            declared.push((name, column.docs.clone()));
        }
        declared
    }

    fn declare_function(&mut self, attributes: &Attributes, function: &ast::Function) {
        let ast::Function { name, parameters, cardinality, result, body } = function;
        let columns = self.resolve_columns(parameters).into_iter().zip(parameters);
        let parameters = columns.map(|(Column { name: text, ty, .. }, parameter)| {
            (Name { text, span: parameter.name.span }, ty)
        });
        let function = Function {
            name: name.clone(),
            docs: attributes.docs.clone(),
            parameters: parameters.collect(),
            cardinality: *cardinality,
            result: self.resolve_type(result),
            body: body.clone().map_or(FunctionBody::External, FunctionBody::Block),
        };
        if self.register_symbol(name, Symbol::Function(FunctionId(self.program.functions.len()))) {
            self.program.functions.push(function);
        }
    }

    fn register_symbol(&mut self, name: &Name, symbol: Symbol) -> bool {
        let first = self.symbols.values.get(&name.text).map(|first| match *first {
            Symbol::Relation(relation) => self.program[relation].name.span,
            Symbol::Function(function) => self.program[function].name.span,
        });
        let Some(first) = first.map(|first| self.sources.locate(first)) else {
            return self.symbols.values.insert(name.to_string(), symbol).is_none();
        };
        self.diagnostics
            .error(name.span, format!("`{name}` is declared twice"))
            .help(format!("the first is at {}:{}", first.file, first.line));
        false
    }

    pub(super) fn report_duplicate(&mut self, name: &Name) {
        self.diagnostics.error(name.span, format!("`{name}` is declared twice"));
    }
}
