//! Compiles the input of the macro to tokens.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{LitBool, LitStr, Token};

use crate::diagnostics::Sources;
use crate::driver::{Compilation, Settings};
use crate::frontend::ast::Backend;
use crate::frontend::parse::Assumption;
use crate::limits::with_large_stack;

/// Expands `occurs::rules!`. If the rules have errors, the output also contains a stub module with
/// the declared types, to prevent follow-on errors in the code that uses it.
pub fn expand(input: TokenStream) -> TokenStream {
    with_large_stack(|| compile_macro_input(input))
}

fn compile_macro_input(input: TokenStream) -> TokenStream {
    let (assumptions, items) = split_assumptions(input.clone());
    let compilation = Compilation::new(Sources::for_macro(), &Settings::default(), |loader| {
        loader.configuration.assumptions = assumptions;
        loader.load_inline(items);
    });
    if let Some(predicate) = compilation.configuration.undecided {
        return emit_alternatives(&predicate, &input);
    }
    let backend = &compilation.program.header.attributes.backend;
    let dependency_error = (*backend != Backend::Crepe && lacks_ascent()).then(|| {
        let message = "the generated code needs `ascent` as a direct dependency: run `cargo add ascent --no-default-features`";
        quote!(::core::compile_error!(#message);)
    });
    let module = if dependency_error.is_some() {
        compilation.emit_stub()
    } else {
        compilation.emit_tokens()
    };
    let sources = &compilation.sources;
    let messages = compilation.diagnostics.iter().map(|diagnostic| diagnostic.to_tokens(sources));
    let files = sources.files().iter().map(|file| file.path.to_string_lossy());
    quote! {
        #dependency_error
        #(#messages)*
        #(const _: &[u8] = ::core::include_bytes!(#files);)*
        #module
    }
}

/// Invokes the macro again for each value of `predicate`. Rustc expands only the one that applies.
fn emit_alternatives(predicate: &str, input: &TokenStream) -> TokenStream {
    let emit_invocation = |is_true| {
        let condition = Assumption { predicate: predicate.to_owned(), is_true }.format_condition();
        let condition: TokenStream = condition.parse().unwrap_or_default();
        quote!(
            #[cfg(#condition)]
            ::occurs::rules! { @ #predicate #is_true #input }
        )
    };
    [true, false].into_iter().map(emit_invocation).collect()
}

/// Separates the prefixes that `emit_alternatives` has added from the user's items.
fn split_assumptions(input: TokenStream) -> (Vec<Assumption>, TokenStream) {
    if input.clone().into_iter().next().is_none_or(|first| first.to_string() != "@") {
        return (Vec::new(), input);
    }
    let parse = |input: ParseStream| {
        let mut assumptions = Vec::new();
        while input.parse::<Option<Token![@]>>()?.is_some() {
            let (predicate, is_true) =
                (input.parse::<LitStr>()?.value(), input.parse::<LitBool>()?.value);
            assumptions.push(Assumption { predicate, is_true });
        }
        Ok((assumptions, input.parse()?))
    };
    parse.parse2(input.clone()).unwrap_or((Vec::new(), input))
}

/// A macro runs in rustc, whose arguments name the dependencies. Another host has neither of the two.
fn lacks_ascent() -> bool {
    let has_dependency = |name: &str| {
        std::env::args_os().any(|argument| {
            argument.to_string_lossy().split_once('=').is_some_and(|(found, _)| found == name)
        })
    };
    has_dependency("occurs") && !has_dependency("ascent")
}
