//! Reads a Go template for the values that it uses. It runs nothing, so it only proposes: a render is the proof.

mod syntax;
#[cfg(test)]
mod tests;
mod uses;

pub use uses::{Condition, How, ITEM, Use, Wanted, uses_in};
