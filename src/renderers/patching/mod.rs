//! `--patches`: applies the `patches` of a kustomization to a render, with Kustomize's results but without
//! running it. Where Kustomize and the standards that it names differ, Kustomize counts, so that a release
//! does not change when it moves from a Kustomize wrapper.

mod apply;
mod builtin;
mod file;
mod json6902;
mod merge;
mod references;
mod resource;
mod target;
mod text;

pub use apply::apply;
