//! The functions of the ascent programs, in groups that rustc compiles in parallel.
//!
//! A method is in the codegen unit of its type's module. So after the first group, each is the methods of
//! a type in a module of its own, while its code stays in `engine`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

/// A group is closed once it has this many delta rules.
const MIN_RULES_PER_UNIT: usize = 40;

#[derive(Default)]
pub struct Functions {
    items: Vec<TokenStream>,
    function_count: usize,
    /// The number of the open group, and of its rules.
    unit_number: usize,
    rule_count: usize,
}

impl Functions {
    /// Adds a function of `rule_count` rules that `emit` writes for a given name, and returns its path.
    pub fn add_function(
        &mut self,
        stem: &str,
        rule_count: usize,
        emit: impl FnOnce(&Ident) -> TokenStream,
    ) -> TokenStream {
        if self.rule_count >= MIN_RULES_PER_UNIT {
            (self.unit_number, self.rule_count) = (self.unit_number + 1, 0);
            let unit = self.get_unit_name();
            self.items.push(quote!(mod #unit { pub struct Programs; }));
        }
        let (name, unit) = (format_ident!("{stem}_{}", self.function_count), self.get_unit_name());
        let function = emit(&name);
        self.function_count += 1;
        self.rule_count += rule_count;
        if self.unit_number == 0 {
            self.items.push(function);
            return quote!(#name);
        }
        self.items.push(quote!(impl #unit::Programs { #function }));
        quote!(#unit::Programs::#name)
    }

    fn get_unit_name(&self) -> Ident {
        format_ident!("codegen_unit_{}", self.unit_number)
    }

    pub fn into_items(self) -> Vec<TokenStream> {
        self.items
    }
}
