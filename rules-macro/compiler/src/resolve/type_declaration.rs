//! Declares imports, enums, structs and type aliases, and marks the recursive fields that must be interned.

use std::collections::HashSet;

use super::Resolver;
use crate::diagnostics::Diagnostics;
use crate::frontend::ast::{self, Item, ItemKind, Name};
use crate::ir::{Alias, Enum, EnumId, Field, Type, Variant};
use crate::limits::{MAX_TYPE_PARTS, describe_type_limit};

impl Resolver<'_> {
    pub(super) fn declare_types(&mut self, items: &[Item]) {
        self.declare_imports(items);
        let (mut enums, mut aliases) = (Vec::new(), Vec::new());
        for Item { attributes, kind, .. } in items {
            match kind {
                ItemKind::Enum(declared @ ast::Enum { name, struct_fields, .. })
                    if self.register_type(name, Type::Enum(EnumId(enums.len()))) =>
                {
                    let docs = attributes.docs.clone();
                    self.program.enums.push(Enum {
                        name: name.clone(),
                        is_struct: struct_fields.is_some(),
                        docs,
                        variants: vec![],
                    });
                    enums.push(declared);
                }
                ItemKind::Alias(name, ty) if self.register_type(name, Type::Unknown) => {
                    aliases.push((attributes, name, ty));
                }
                _ => {}
            }
        }
        let mut unresolved: HashSet<_> =
            aliases.iter().map(|(_, name, _)| name.text.as_str()).collect();
        while !aliases.is_empty() {
            let next = aliases.iter().position(|(.., ty)| !refers_to_any(ty, &unresolved));
            let (attributes, name, ty) = aliases.remove(next.unwrap_or(0));
            unresolved.remove(name.text.as_str());
            if next.is_none() {
                self.diagnostics.error(name.span, format!("the type `{name}` is recursive"));
            }
            let mut ty = self.resolve_type(ty);
            if ty.count_parts() > MAX_TYPE_PARTS {
                self.diagnostics.error(name.span, describe_type_limit(ty.count_parts()));
                ty = Type::Unknown;
            }
            self.symbols.types.insert(name.to_string(), ty.clone());
            self.program.aliases.push(Alias {
                name: name.clone(),
                docs: attributes.docs.clone(),
                ty,
            });
        }
        for (index, declared) in enums.into_iter().enumerate() {
            let mut variants = self.resolve_variants(&declared.variants);
            let columns =
                self.resolve_field_names(declared.struct_fields.as_deref().unwrap_or_default());
            for (field, (name, docs)) in
                variants.iter_mut().flat_map(|variant| &mut variant.fields).zip(columns)
            {
                (field.name, field.docs) = (Some(name), docs);
            }
            self.program.enums[index].variants = variants;
        }
        intern_recursive_fields(&mut self.program.enums);
    }

    fn resolve_variants(&mut self, variants: &[ast::Variant]) -> Vec<Variant> {
        let mut declared = Vec::<Variant>::new();
        for ast::Variant { docs, name, fields } in variants {
            if declared.iter().any(|existing| existing.name.text == name.text) {
                self.report_duplicate(name);
                continue;
            }
            if !name.text.starts_with(char::is_uppercase) || name.text == "Self" {
                let message = "the name of a variant or a struct starts with an uppercase letter, and is not `Self`";
                self.diagnostics.error(name.span, message);
                continue;
            }
            let fields = fields
                .iter()
                .map(|ty| Field {
                    name: None,
                    docs: Vec::new(),
                    ty: self.resolve_type(ty),
                    is_interned: false,
                })
                .collect();
            let variant = Variant { name: name.clone(), docs: docs.clone(), fields };
            let printed = variant.get_printed_name();
            if let Some(existing) =
                declared.iter().find(|existing| existing.get_printed_name() == printed)
            {
                let message = format!(
                    "the variants `{}` and `{name}` both print as `{printed}`",
                    existing.name
                );
                self.diagnostics
                    .error(name.span, message)
                    .help("rename one: fact files could not distinguish them");
            }
            declared.push(variant);
        }
        declared
    }

    pub(super) fn resolve_type(&mut self, ty: &ast::Type) -> Type {
        visit_type(ty, &mut |part| {
            let (ast::Type::Rust(name) | ast::Type::Named(name, _)) = part else { return };
            if let Type::Foreign(text) =
                self.symbols.resolve_type(part, &mut Diagnostics::default())
                && self.program.foreign_types.iter().all(|existing| existing.text != text)
            {
                self.program.foreign_types.push(Name { text, span: name.span });
            }
        });
        self.symbols.resolve_type(ty, self.diagnostics)
    }

    fn declare_imports(&mut self, items: &[Item]) {
        for item in items {
            let ItemKind::Use(ast::Use { tree, imports }) = &item.kind else { continue };
            self.program.uses.push(tree.clone());
            for ast::Import { name, path } in imports {
                let path = self.symbols.expand_path(path);
                match name {
                    Some(name) if self.symbols.imports.contains_key(&name.text) => {
                        self.report_duplicate(name)
                    }
                    Some(name) => {
                        self.symbols.imports.insert(name.to_string(), path);
                        self.program.imported_names.push(name.clone());
                    }
                    None if self.symbols.glob_import.is_some() => {
                        self.diagnostics
                            .error(item.span, "a rule set can import `*` from only one module")
                            .help("import the other items by name");
                    }
                    None => self.symbols.glob_import = Some(path),
                }
            }
        }
    }

    fn register_type(&mut self, name: &Name, ty: Type) -> bool {
        let is_unused = !self.symbols.types.contains_key(&name.text);
        if is_unused {
            self.symbols.types.insert(name.to_string(), ty);
        } else {
            self.diagnostics.error(name.span, format!("the type `{name}` is already declared"));
        }
        is_unused
    }
}

fn visit_type(ty: &ast::Type, visitor: &mut impl FnMut(&ast::Type)) {
    visitor(ty);
    if let ast::Type::Named(_, parts) | ast::Type::Tuple(_, parts) = ty {
        parts.iter().for_each(|part| visit_type(part, visitor));
    }
}

fn refers_to_any(ty: &ast::Type, names: &HashSet<&str>) -> bool {
    let mut found = false;
    visit_type(ty, &mut |part| {
        found |= matches!(part, ast::Type::Named(name, _) if names.contains(name.text.as_str()))
    });
    found
}

fn intern_recursive_fields(enums: &mut [Enum]) {
    for enum_index in 0..enums.len() {
        for variant in 0..enums[enum_index].variants.len() {
            for field in 0..enums[enum_index].variants[variant].fields.len() {
                let mut inline_enums = HashSet::new();
                collect_inline_enums(
                    &enums[enum_index].variants[variant].fields[field].ty,
                    enums,
                    &mut inline_enums,
                );
                enums[enum_index].variants[variant].fields[field].is_interned =
                    inline_enums.contains(&EnumId(enum_index));
            }
        }
    }
}

/// Collects the enums that a value of `ty` stores inline. A list stores its elements indirectly.
fn collect_inline_enums(ty: &Type, enums: &[Enum], inline_enums: &mut HashSet<EnumId>) {
    match ty {
        Type::Tuple(items) => {
            items.iter().for_each(|item| collect_inline_enums(item, enums, inline_enums))
        }
        Type::Option(item) => collect_inline_enums(item, enums, inline_enums),
        Type::Enum(id) if inline_enums.insert(*id) => {
            let fields = enums[id.0].variants.iter().flat_map(|variant| &variant.fields);
            fields.for_each(|field| collect_inline_enums(&field.ty, enums, inline_enums));
        }
        _ => {}
    }
}
