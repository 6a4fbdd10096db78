//! The one place where a proposal becomes a repair, and where that is judged safe or unsafe. It
//! asks four questions, and the first objection is the reason that the user reads.
//!
//! 1. Is it broken? (`grounds`)
//! 2. Is the cure determined? (`grounds`)
//! 3. What else does it do, to the edited fields (`fields`) and to the links (`links`)?
//! 4. Is it enough? (`trial`)

mod fields;
mod grounds;
mod judge;
mod links;
mod objection;
mod trial;

pub use judge::{Repair, judge};
