//! The policies for certificates, their issuers, and the webhooks that depend on them.

pub mod called_names;
pub mod dns_names;
pub mod inject_ca;
pub mod issuer;
pub mod replica_ca;
mod trust;
pub mod webhook;
