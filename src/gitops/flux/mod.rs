//! What Flux would render. Read in kustomize-controller, helm-controller and fluxcd/pkg.

pub mod kustomization;
pub mod release;
mod source;
pub mod substitute;
pub mod values;
