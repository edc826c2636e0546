//! Classifies, checks and rewrites normalized laws, so that the translation handles one literal at a time.

pub mod built_in;
pub mod frame_rule;
pub mod hoist;
pub mod recursion;
pub mod safety;
mod step_elimination;
pub mod template;
pub mod temporal;
