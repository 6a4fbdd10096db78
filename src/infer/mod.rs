//! What a dangling reference meant. There is one guesser for each shape of target.

mod candidates;
mod clue;
pub mod member;
pub mod object;
pub mod port;
mod protocol;
pub mod selector;
mod served;
mod veto;

#[cfg(test)]
mod tests;

pub use candidates::{Choice, Guess, settle_rivals};
pub use clue::{Clue, Strength};
pub use protocol::{all_speak_tls, common_purpose, speaks_tls};
pub use served::{Material, Served};
