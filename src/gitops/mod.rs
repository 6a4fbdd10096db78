//! Understands a repository: what Flux and Argo CD would render from it.

mod argo;
mod audit;
mod builds;
mod checkout;
mod declared;
mod entries;
mod flux;
mod follow;
mod inventory;
mod request;
mod revision;
mod substitute;
mod unit;
mod users;
mod variants;
mod write;

pub use audit::audit;
pub use builds::{Build, builds};
pub use request::Request;
pub use write::rewrites;
