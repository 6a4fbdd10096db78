//! Looks for the faults that show only under values that users may set.

mod blame;
mod samples;
mod search;
mod shrink;
mod variation;

pub use search::{Found, Searched, search};
