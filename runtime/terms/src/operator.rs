//! The binary operators of terms.

use std::fmt::{self, Display, Formatter};

/// An operator between two terms. It prints as it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// `..`
    Interval,
    /// `^`
    BitXor,
    /// `?`
    BitOr,
    /// `&`
    BitAnd,
    /// `+`
    Add,
    /// `-`
    Subtract,
    /// `*`
    Multiply,
    /// `/`, which rounds towards zero.
    Divide,
    /// `\`, whose result has the sign of the dividend.
    Remainder,
    /// `**`, which is right-associative.
    Power,
}

impl Operator {
    pub(crate) fn from_text(text: &str) -> Option<Self> {
        Some(match text {
            ".." => Self::Interval,
            "^" => Self::BitXor,
            "?" => Self::BitOr,
            "&" => Self::BitAnd,
            "+" => Self::Add,
            "-" => Self::Subtract,
            "*" => Self::Multiply,
            "/" => Self::Divide,
            "\\" => Self::Remainder,
            "**" => Self::Power,
            _ => return None,
        })
    }

    /// The unary operators bind tighter than all of these, so `-2**2` is 4.
    pub(crate) fn get_precedence(self) -> u8 {
        match self {
            Self::Interval => 1,
            Self::BitXor => 2,
            Self::BitOr => 3,
            Self::BitAnd => 4,
            Self::Add | Self::Subtract => 5,
            Self::Multiply | Self::Divide | Self::Remainder => 6,
            Self::Power => 7,
        }
    }
}

impl Display for Operator {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Interval => "..",
            Self::BitXor => "^",
            Self::BitOr => "?",
            Self::BitAnd => "&",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "\\",
            Self::Power => "**",
        })
    }
}
