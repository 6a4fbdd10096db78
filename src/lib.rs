//! kubemend follows the references between the objects of a Kubernetes render, and mends the
//! broken ones. Its interface is the command line; the library only holds the code behind it.

// A module imports only those above it.
mod yaml;

mod kube;

mod api;

mod facts;

mod links;

mod infer;

mod finding;

mod policy;

mod engine;

mod report;

mod system;

mod renderers;

mod chart;

mod gitops;

mod cli;

#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;

pub use cli::run;
