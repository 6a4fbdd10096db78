//! Runs the user's `helm` and `kustomize`, keeps the cache of charts, and applies a kustomization's patches.

pub mod chart_files;
pub mod helm;
mod helmignore;
pub mod kustomize;
pub mod manifests;
pub mod patching;
pub mod reach;
pub mod remote;
mod schema;
pub mod settings;
pub mod values;
