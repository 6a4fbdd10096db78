//! Policies that users write in YAML and CEL.

mod expression;
mod file;
mod functions;
mod patch;
mod rule;
mod value;

pub use file::load;
pub use rule::Rule;
