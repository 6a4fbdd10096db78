//! The policies that hold a render against the one that is installed.

mod commands;
pub mod immutable_field;
pub mod loss;
pub mod ownership;
pub mod regenerated_secret;
