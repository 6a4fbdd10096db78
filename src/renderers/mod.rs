//! Runs the user's `helm` and `kustomize`, keeps the caches of charts and renders, and applies a kustomization's patches.

pub mod chart_files;
pub mod chart_recipe;
pub mod helm;
mod helm_charts;
pub mod helmignore;
pub mod kept;
mod kustomization;
mod kustomize;
pub mod manifests;
pub mod overlay;
pub mod patching;
pub mod reach;
pub mod remote;
pub mod schema;
pub mod settings;
pub mod sourceignore;
pub mod values;
