//! Hints for parse errors that come from the syntax of Rust or of other rule languages.

use proc_macro2::TokenTree;

/// Pairs of a token pattern and its hint. In a pattern, `_` matches any one token.
const SYNTAX_HINTS: &[(&str, &str)] = &[
    ("const _ =", "a constant has a type: `const LIMIT: u32 = 3;`"),
    ("const _ : &", "a string constant is a `Symbol`: `const NAME: Symbol = \"ann\";`"),
    ("< - -", "the arrow is `<-`"),
    (") : -", "the arrow is `<-`"),
    (") < =", "the arrow is `<-`"),
    (") = >", "the head comes first: `head(x) <- body(x);`"),
    (") - >", "the head comes first: `head(x) <- body(x);`"),
    (") if", "the arrow is `<-`: `head(x) <- body(x);`"),
    ("& &", "conditions are joined by `,`"),
    (") and", "conditions are joined by `,`"),
    ("| |", "for either of two conditions, write `a(x) or b(x)`"),
    ("| _ <", "for either of two conditions, write `x < 1 or x > 5`"),
    ("| _ >", "for either of two conditions, write `x < 1 or x > 5`"),
    ("| _ =", "for either of two conditions, write `x = 1 or x = 5`"),
    (") | not", "for either of two conditions, write `a(x) or not b(x)`"),
    (
        "( _ ( _ ) or",
        "braces group conditions, and `or` needs none: `a(x), b(x) or { c(x), d(x) }`",
    ),
    ("or ( _ (", "braces group conditions: `a(x) or { b(x), c(x) }`"),
    ("not ( _ (", "braces group conditions: `not { a(x), b(x) }`"),
    ("let _ =", "`y = x + 1` binds `y`, without `let`"),
    ("not in", "`not` goes first: `not x in [1, 2]`"),
    ("< _ <", "write the two comparisons apart, with `,` between"),
    ("; } else", "write `when c { ... }` and `when not c { ... }`"),
    ("match _ {", "write `if pattern = value { a } else { b }`"),
    ("+ =", "write `increase balance(key, amount);`"),
    ("decrease _ (", "write `increase` with a negative amount, for a signed column"),
    ("count { _ :", "`count` takes only conditions: `count { p(x) }`"),
    (") , if", "a test needs no `if`: `a(x), x > 1`"),
    (". . }", "a relation's named columns are in parentheses: `order(id: id, ..)`"),
    ("prev once", "define a view with the temporal condition, and read that with `prev`"),
    ("prev {", "`prev` precedes one relation; for more conditions, define a view"),
    (") until", "the only condition on the future is `not eventually[0..=30] b(x)`"),
    ("always (", "the only condition on the future is `not eventually[0..=30] b(x)`"),
    ("historically _", "write `not once { known(x), not a(x) }`"),
    ("relation _ (", "declare a relation with `fact`, `fluent` or `view`"),
    ("lattice _ (", "a lattice is a keyed view: `view distance(node: u32 => min cost: u64);`"),
];

/// Returns the hint for an `item` that failed to parse.
pub fn find_hint(item: &[TokenTree]) -> Option<&'static str> {
    let tokens = flatten_tokens(item.iter().cloned());
    let contains_pattern = |pattern: &str| {
        let pattern: Vec<_> = pattern.split(' ').collect();
        let is_match = |(expected, token): (&&str, &String)| *expected == "_" || expected == token;
        tokens.windows(pattern.len()).any(|window| pattern.iter().zip(window).all(is_match))
    };
    if ["fn _ (", "List <", "Option <"].into_iter().any(contains_pattern) {
        None
    } else if contains_pattern("enum _ {") {
        contains_pattern("{ _ :").then_some("a variant's fields have no names: `Held(u8)`")
    } else {
        SYNTAX_HINTS.iter().find(|(pattern, _)| contains_pattern(pattern)).map(|(_, hint)| *hint)
    }
}

fn flatten_tokens(tokens: impl Iterator<Item = TokenTree>) -> Vec<String> {
    let flatten_token = |token| {
        let TokenTree::Group(group) = token else { return vec![token.to_string()] };
        let is_brace = group.delimiter() == proc_macro2::Delimiter::Brace;
        let [open, close] = if is_brace { ["{", "}"] } else { ["(", ")"] }.map(str::to_owned);
        [vec![open], flatten_tokens(group.stream().into_iter()), vec![close]].concat()
    };
    tokens.flat_map(flatten_token).collect()
}
