//! The policies for probes that the kubelet cannot get through.

pub mod auth;
pub mod exec;
pub mod mtls;
mod overrides;
pub mod path;
pub mod port;
pub mod probed;
pub mod scheme;
