//! Which changes to an installed object the API server refuses: the rows of `policies/api/updates.yaml`.

mod difference;
mod refusals;
mod rows;

pub use refusals::{UpdateRefusal, is_immutable, refusals};
