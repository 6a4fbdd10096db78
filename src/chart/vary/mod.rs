//! Looks for the faults that show only under values that users may set.

mod blame;
mod candidates;
mod mixes;
mod packs;
mod record;
pub mod samples;
mod search;
mod shrink;
mod variation;
mod ways;

pub use record::Found;
pub use samples::MARK;
pub use search::search;
pub use variation::Flag;
