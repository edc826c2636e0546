//! Lints: warnings about valid rules that are probably mistakes. The resolver reports
//! `lone_variable`.

mod dead_code;
mod old_timestamp;
mod shadowing;

pub use self::dead_code::check_resolved;
pub use self::old_timestamp::check_intervals;
pub use self::shadowing::check_lowered;
