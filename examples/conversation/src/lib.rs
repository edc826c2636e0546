//! Two conversants, each with blanks in their copy of a letter sequence, exchange acts until it is
//! mutually known.
//!
//! ```
//! use conversation::Conversation;
//! use conversation::rules::Conversant;
//!
//! let mut conversation = Conversation::new("cat__".parse()?, "_a_ch".parse()?, Conversant::B)?;
//! conversation.hold(|_, _| {})?;
//! assert_eq!(conversation.agreement().as_deref(), Some("catch"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![deny(missing_docs)]

mod conversation;
mod copy;
mod utterance;

pub use crate::conversation::{Conversation, Error, initial_memory};
pub use crate::copy::OwnCopy;
pub use crate::utterance::utterance;

macro_rules! define_rules {
    ($backend:ident) => {
        occurs::rules! {
            /// The operators, and their types and relations.
            #[backend($backend)]
            pub mod rules;
            include "../rules/conversation.rules";
        }
    };
}

cfg_select! {
    all(feature = "crepe", not(feature = "reference")) => { define_rules!(crepe); }
    all(feature = "reference", not(feature = "crepe")) => { define_rules!(reference); }
    _ => { define_rules!(ascent); }
}
