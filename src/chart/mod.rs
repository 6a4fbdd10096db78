//! Looks into a chart: the line that wrote a fault, the values that cause or fix it, unused values, and `--vary`.

mod cause;
mod crash;
mod cure;
mod fault;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
pub mod inspect;
pub mod line;
mod reading;
pub mod remarks;
pub mod scratch;
mod template;
pub mod trials;
mod unused;
pub mod values_files;
mod vary;
