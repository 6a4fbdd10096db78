//! A container's settings, wherever they stand: in flags, variables or mounted files.

mod command;
mod condition;
mod container;
mod env;
mod files;
mod hcl;
mod image;
mod key;
mod nats;
mod nginx;
mod properties;
mod reader;
mod scope;
mod setting;
mod tokens;
mod variables;

pub use condition::Truth;
pub use container::{Settings, Shared};
pub use key::Key;
pub use reader::Reader;
pub use scope::Scope;
pub use setting::Setting;
