//! Looks into a chart: the line that wrote a fault, the value that fixes it, and `--vary`.

mod cure;
mod fault;
pub mod line;
pub mod scratch;
pub mod trace;
pub mod trials;
mod vary;
