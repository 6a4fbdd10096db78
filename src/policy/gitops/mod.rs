//! What goes wrong between the releases of a GitOps repository.

pub mod cycle;
pub mod shared_object;
