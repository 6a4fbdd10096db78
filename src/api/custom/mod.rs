//! What the API server demands of a custom resource whose CRD is in sight.

mod definition;
pub mod format;
mod functions;
mod keywords;
mod node;
pub mod pattern;
mod rule;

pub use definition::{Unchecked, check};
