//! Understands a repository: what Flux and Argo CD would render from it, and what a change does to that.

mod argo;
mod audit;
mod base;
mod builds;
mod checker;
mod checkout;
mod clusters;
mod comparison;
mod declared;
mod doubts;
mod entries;
mod fields;
mod flux;
mod follow;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod inventory;
mod layout;
mod pruning;
mod request;
mod revision;
mod unit;
mod users;
mod variants;
mod write;

pub use audit::audit;
pub use builds::{Build, builds};
pub use layout::{Cluster, Environment, Layout};
pub use request::{PLAIN_HTTP, Request};
pub use write::rewrites;
