//! The policies for an object's own shape: what the API server rejects, or silently trims.

pub mod conflicting_field;
pub mod duplicate_entry;
mod ingress;
pub mod invalid_value;
pub mod misplaced_field;
pub mod missing_field;
pub mod port_name;
mod refused;
pub mod removed_api;
mod repeated_key;
pub mod template_residue;
pub mod value_type;
