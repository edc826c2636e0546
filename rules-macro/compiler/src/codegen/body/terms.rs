//! Terms as values and as patterns.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::{BodyWriter, Clause, Local};
use crate::codegen::context::{Module, VariantShape, emit_tuple};
use crate::ir::{Constant, Constructor, Term, Type};

/// What a Rust pattern receives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    Value,
    /// A reference, as the clause of an ascent rule binds. The pattern must be an identifier.
    Reference,
    /// The `Interned` of a recursive field.
    Interned,
}

impl BodyWriter<'_> {
    pub fn emit_type(&self, ty: &Type) -> TokenStream {
        Module::Engine.emit_type(self.context.program, ty)
    }

    /// The value of a ground term.
    pub fn emit_value(&self, term: &Term) -> TokenStream {
        match term {
            Term::Wildcard => quote!(_),
            Term::Variable(id) => match self.locals.get(id) {
                Some(Local { name, binding: Binding::Value }) => quote!(#name),
                Some(Local { name, .. }) => quote!(*#name),
                None => quote!(_),
            },
            Term::Constant(constant) => self.emit_constant(constant),
            Term::Compound(Constructor::Tuple, items) => self.emit_row(items),
            Term::Compound(Constructor::Cons, parts) => {
                let parts = self.emit_values(parts);
                quote!(List::cons(#(#parts),*))
            }
            Term::Compound(constructor, fields) => {
                let fields = self
                    .emit_values(fields)
                    .into_iter()
                    .zip(self.list_field_bindings(*constructor));
                let fields = fields.map(|(value, binding)| match binding {
                    Binding::Interned => quote!(Interned::new(#value)),
                    _ => value,
                });
                let value = self.emit_constructor(*constructor, fields.collect());
                // A struct literal cannot stand in the condition of an `if`.
                let is_struct = matches!(constructor, Constructor::Variant(id, _) if self.context.program[*id].is_struct);
                if is_struct { quote!((#value)) } else { value }
            }
        }
    }

    pub fn emit_values(&self, terms: &[Term]) -> Vec<TokenStream> {
        terms.iter().map(|term| self.emit_value(term)).collect()
    }

    pub fn emit_row(&self, terms: &[Term]) -> TokenStream {
        emit_tuple(self.emit_values(terms))
    }

    /// The argument of a Datalog atom. A variable stands bare, as the engine copies it.
    pub fn emit_argument(&self, term: &Term) -> TokenStream {
        match term {
            Term::Variable(id) if let Some(Local { name, .. }) = self.locals.get(id) => {
                quote!(#name)
            }
            _ => self.emit_value(term),
        }
    }

    /// Whether `term` is ground, and can be built without interning.
    pub fn is_known(&self, term: &Term) -> bool {
        term.is_ground(&self.bound) && !self.context.program.is_interning(term)
    }

    fn emit_constant(&self, constant: &Constant) -> TokenStream {
        match constant {
            Constant::Integer(value, ty) => {
                format!("{value}{}", ty.name()).parse().unwrap_or_default()
            }
            Constant::Bool(value) => quote!(#value),
            Constant::Char(value) => quote!(#value),
            Constant::Symbol(text) => {
                let symbol = self.context.constants.intern_symbol(text);
                quote!(*#symbol)
            }
            Constant::Id(inner) => {
                let inner = self.emit_constant(inner);
                quote!(Id::from(#inner))
            }
            Constant::EmptyList(item) => {
                let item = self.emit_type(item);
                quote!(List::<#item>::new())
            }
            Constant::None(item) => {
                let item = self.emit_type(item);
                quote!(None::<#item>)
            }
            Constant::LargeInteger(value) => quote!(#value),
            Constant::Float(bits, float) => {
                let (ty, value) = (
                    self.emit_type(&Type::Float(*float)),
                    Literal::f64_unsuffixed(f64::from_bits(*bits)),
                );
                quote!(#ty::new(#value))
            }
            Constant::Text(text) => quote!(rt::build_text(#text)),
            Constant::Bytes(bytes) => {
                let bytes = Literal::byte_string(bytes);
                quote!(*#bytes)
            }
            Constant::Rust(constant) => self.context.constants.intern_rust_constant(constant),
        }
    }

    fn list_field_bindings(&self, constructor: Constructor) -> Vec<Binding> {
        let Constructor::Variant(owner, index) = constructor else {
            return vec![Binding::Value; 2];
        };
        let fields = &self.context.program[owner].variants[index].fields;
        fields
            .iter()
            .map(|field| if field.is_interned { Binding::Interned } else { Binding::Value })
            .collect()
    }

    /// A variant with these fields, or for a list the result of `split_first`.
    fn emit_constructor(&self, constructor: Constructor, fields: Vec<TokenStream>) -> TokenStream {
        match constructor {
            Constructor::Variant(owner, index) => {
                let (ty, declared) =
                    (self.emit_type(&Type::Enum(owner)), &self.context.program[owner]);
                VariantShape::new(declared, index).emit(&ty, fields)
            }
            Constructor::Some => quote!(Some(#(#fields),*)),
            Constructor::Cons | Constructor::Tuple => quote!(Some((#(#fields),*))),
        }
    }

    /// Returns an irrefutable pattern for `term`, and appends to `clauses` the tests that it leaves.
    pub fn bind_pattern(
        &mut self,
        term: &Term,
        binding: Binding,
        clauses: &mut Vec<Clause>,
    ) -> TokenStream {
        match term {
            Term::Wildcard => quote!(_),
            Term::Variable(id) if binding != Binding::Interned && !self.bound.contains(id) => {
                let name = self.bind_variable(*id, binding);
                quote!(#name)
            }
            Term::Compound(Constructor::Tuple, items) if binding == Binding::Value => {
                self.bind_row(items, clauses)
            }
            _ => {
                let name = self.claim_name("part");
                let value = if binding == Binding::Value { quote!(#name) } else { quote!(*#name) };
                self.match_value(term, value, clauses);
                quote!(#name)
            }
        }
    }

    pub fn bind_row(&mut self, terms: &[Term], clauses: &mut Vec<Clause>) -> TokenStream {
        emit_tuple(
            terms.iter().map(|term| self.bind_pattern(term, Binding::Value, clauses)).collect(),
        )
    }

    /// Returns the clause that `build_clause` makes of a pattern for `term`, and then the tests of `term`.
    pub fn bind_term(
        &mut self,
        term: &Term,
        build_clause: impl FnOnce(TokenStream) -> Clause,
    ) -> Vec<Clause> {
        let mut clauses = Vec::new();
        let pattern = self.bind_pattern(term, Binding::Value, &mut clauses);
        clauses.insert(0, build_clause(pattern));
        clauses
    }

    /// Returns a clause that iterates over `rows`, which are references, and then the tests of `terms`.
    pub fn bind_rows(&mut self, terms: &[Term], rows: TokenStream) -> Vec<Clause> {
        self.bind_term(&Term::Compound(Constructor::Tuple, terms.to_vec()), |pattern| {
            Clause::For(quote!(&#pattern), rows)
        })
    }

    /// Appends the clauses that match `term` against `value`.
    pub fn match_value(&mut self, term: &Term, value: TokenStream, clauses: &mut Vec<Clause>) {
        match term {
            Term::Wildcard => {}
            Term::Variable(id) if !self.bound.contains(id) => {
                clauses.extend(self.bind_term(term, |pattern| Clause::Let(pattern, value)));
            }
            Term::Compound(Constructor::Tuple, _) => {
                clauses.extend(self.bind_term(term, |pattern| Clause::Let(pattern, value)))
            }
            Term::Compound(constructor, parts) => {
                let (mut tests, parts) =
                    (Vec::new(), parts.iter().zip(self.list_field_bindings(*constructor)));
                let patterns = parts
                    .map(|(part, binding)| self.bind_pattern(part, binding, &mut tests))
                    .collect();
                let value = if *constructor == Constructor::Cons {
                    quote!((#value).split_first())
                } else {
                    value
                };
                clauses.push(Clause::IfLet(self.emit_constructor(*constructor, patterns), value));
                clauses.extend(tests);
            }
            Term::Variable(_) | Term::Constant(_) => {
                let expected = self.emit_value(term);
                clauses.push(Clause::If(quote!(#value == #expected)));
            }
        }
    }
}
