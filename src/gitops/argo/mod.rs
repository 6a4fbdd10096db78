//! What Argo CD would render. Read in its repo server and its ApplicationSet controller.

pub mod application;
mod chart;
mod clusters;
mod directory;
mod generators;
mod git_generator;
mod kustomize;
pub mod set;
mod source;
mod template;
