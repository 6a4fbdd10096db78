//! The policies for pods that the API server accepts, and that do not start or get the wrong settings.

pub mod image;
pub mod late_variable;
pub mod service_link;
pub mod start;
pub mod sub_path;
