//! The policies for monitors whose scrapes fail.

pub mod scheme;
pub mod selector;
pub mod server_name;
