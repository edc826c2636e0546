//! Limits on the size of a rule set, which bound the compiler's time, memory and stack use.

/// The maximum nesting depth of terms, conditions and types.
pub const MAX_DEPTH: usize = 64;

/// The maximum nesting depth of brackets, including those in the body of a Rust function.
pub const MAX_BRACKETS: usize = 256;

/// The maximum number of tokens in an item.
pub const MAX_TOKENS: usize = 10_000;

/// The maximum number of conditions in a body. Planning takes about O(n⁴) time in that number.
pub const MAX_CONDITIONS: usize = 128;

/// The maximum number of nodes in a type. Each alias or inference pass can double that number.
pub const MAX_TYPE_PARTS: usize = 256;

/// The maximum number of elements in a tuple type.
pub const MAX_TUPLE_LENGTH: usize = 8;

/// The maximum number of elements in a list literal, whose term nests as deep as it is long.
pub const MAX_LIST_LENGTH: usize = 128;

/// The maximum number of nodes in the value of a `const`. Each constant can double that number.
pub const MAX_CONSTANT_PARTS: usize = 512;

/// The maximum number of values that a temporal condition stores for a match. With a step and a timestamp,
/// they fill the longest row that is not nested.
pub const MAX_TEMPORAL_COLUMNS: usize = 10;

/// The maximum number of `not eventually` in a check. Their rules grow with the square of that number.
pub const MAX_DEADLINES: usize = 4;

/// The maximum number of `#[cfg]` predicates for `generate`, whose output doubles with each.
pub const MAX_CFG_PREDICATES: usize = 4;

/// The capacity of the runtime's `Text`.
pub const MAX_TEXT_BYTES: usize = 64;

/// Calls `compile` on a stack that is large enough to parse `MAX_TOKENS` nested unary operators.
pub fn with_large_stack<T>(compile: impl FnOnce() -> T) -> T {
    stacker::grow(384 << 20, compile)
}

pub fn describe_condition_limit() -> String {
    format!("a body has at most {MAX_CONDITIONS} conditions; move some of them into a view")
}

pub fn describe_type_limit(part_count: usize) -> String {
    format!("a type has at most {MAX_TYPE_PARTS} parts, but this one has {part_count}")
}

/// A stored row nests its further columns in its last. The standard traits are implemented for
/// tuples of up to 12, and a Datalog relation adds a column.
pub const MAX_ROW_LENGTH: usize = 11;
