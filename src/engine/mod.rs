//! Check, exempt, gate, choose repairs, splice, verify, and repeat until nothing changes.

mod annotate;
mod check;
mod choose;
mod claims;
mod coverage;
mod exempt;
mod gate;
mod land;
mod outcome;
mod plan;
mod remark;
mod repeats;
mod run;
mod upgrade;
mod verdict;

#[cfg(test)]
mod tests;

pub use coverage::{Coverage, Gap, qualified};
pub use exempt::Exemption;
pub use gate::Repair;
pub use outcome::Outcome;
pub use plan::Plan;
pub use verdict::{Fate, Verdict};
