//! The policies for monitors whose scrapes fail.

pub mod auth;
mod listeners;
pub mod path;
pub mod scheme;
pub mod selector;
pub mod server_name;
pub mod timeout;
