//! Run-time support for imported clingo laws.

use occurs_terms::is_plain_name;

use crate::model::Id;

/// The metadata of imported laws that the fact reader requires. In clingo, laws and facts are one
/// program, so a fact file can alter the laws in ways that compiled rules cannot reproduce.
#[derive(Clone, Copy)]
pub struct LawInterface {
    /// The `#const` directives of the laws.
    pub constants: &'static str,
    /// The names in the laws, whose values a fact file must not change with `#const`.
    pub names: &'static [&'static str],
    /// The atoms that the laws read or derive. A fact that matches one must not be skipped.
    pub patterns: &'static [LawPattern],
    /// The predicates `f` for which the fact `init(f(..))` is read as `f(..)`.
    pub init_predicates: &'static [&'static str],
    /// Whether two checks can print the same atom.
    pub may_repeat_atoms: bool,
}

/// An atom of the laws.
pub struct LawPattern {
    /// The atom, with `_` for each variable and each computation.
    pub text: &'static str,
    /// Whether the atom matches the rows of a `#[leftover]` relation.
    pub reads_leftover: bool,
}

/// Ranks integers before names, and names before strings. The compiler ranks all other terms.
#[inline]
pub fn get_type_rank(id: Id) -> i32 {
    id.as_symbol().map_or(1, |symbol| if is_plain_name(symbol.as_str()) { 3 } else { 4 })
}

/// clingo's `base ** exponent`, or `None` if that is undefined. The result saturates, so that the
/// caller's checked cast to `i32` reports an overflow.
#[inline]
pub fn compute_power(base: i32, exponent: i32) -> Option<i64> {
    let Ok(exponent) = u32::try_from(exponent) else { return (base != 0).then_some(0) };
    Some(i64::from(base).saturating_pow(exponent))
}
