//! Parses `use` declarations.

use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Ident, Result, Token, UseTree};

use super::{RuleParser, eat_token};
use crate::frontend::ast::{Import, Name, Use};

impl RuleParser<'_> {
    pub(super) fn parse_use(&mut self, input: ParseStream) -> Result<Use> {
        eat_token::<Token![::]>(input);
        let (tree, mut imports) = (input.parse()?, Vec::new());
        self.collect_imports(&tree, &[], &mut imports);
        Ok(Use { tree: self.capture_rust(tree.into_token_stream()), imports })
    }

    fn collect_imports(&mut self, tree: &UseTree, prefix: &[&Ident], imports: &mut Vec<Import>) {
        let (item, alias) = match tree {
            UseTree::Path(path) => {
                return self.collect_imports(
                    &path.tree,
                    &[prefix, &[&path.ident]].concat(),
                    imports,
                );
            }
            UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|item| self.collect_imports(item, prefix, imports));
            }
            UseTree::Glob(_) => {
                return imports.push(Import { name: None, path: join_path(prefix) });
            }
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(rename) => (&rename.ident, Some(&rename.rename)),
        };
        let path = if item == "self" { prefix.to_vec() } else { [prefix, &[item]].concat() };
        if let Some(alias) = alias.or(path.last().copied()).filter(|alias| *alias != "_") {
            let name =
                Name { text: alias.unraw().to_string(), span: self.register_span(alias.span()) };
            imports.push(Import { name: Some(name), path: join_path(&path) });
        }
    }
}

fn join_path(segments: &[&Ident]) -> String {
    Vec::from_iter(segments.iter().map(|segment| segment.unraw().to_string())).join("::")
}
