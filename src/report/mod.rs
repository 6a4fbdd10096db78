//! An outcome in each of its forms. None of them shows a credential, and in all of them a
//! user's text stays text.

pub mod audit;
pub mod baseline;
pub mod changes;
mod coverage;
pub mod diff;
mod entry;
pub mod explain;
pub mod fingerprint;
pub mod github;
pub mod json;
pub mod junit;
pub mod krm;
mod locate;
pub mod markdown;
pub mod patches;
pub mod picture;
pub mod redact;
pub mod sarif;
pub mod summary;
pub mod text;
mod wiring;

pub use entry::{command_line, count, entries};
