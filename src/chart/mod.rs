//! Looks into a chart: the line that wrote a fault, the value that fixes it, unused values, and `--vary`.

mod crash;
mod cure;
mod fault;
pub mod line;
mod reading;
pub mod remarks;
pub mod scratch;
pub mod trace;
pub mod trials;
pub mod unused;
mod vary;
