//! Policies: pure functions from a graph to findings. `dangling` serves all that follow reference
//! rows. The other folders hold, by subject, those for links that resolve but whose two ends disagree.

mod catalogue;
mod certificates;
pub mod dangling;
mod definition;
mod gitops;
mod pods;
mod prefix;
mod probes;
mod routes;
mod scrapes;
mod shape;
mod upgrades;
pub mod user;
mod workloads;

pub use catalogue::{TEMPLATE_ERROR, UNUSED_VALUE, built_in};
pub use definition::{Description, Mode, Policy, Subject};
pub use shape::removed_api::KUBERNETES;
pub use upgrades::loss::ID as UPGRADE_LOSS;
pub use upgrades::regenerated_secret::ID as REGENERATED_SECRET;
