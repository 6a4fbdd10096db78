//! YAML as Kubernetes reads it, and small edits to its text. Knows no Kubernetes kinds.

mod arrange;
mod budget;
mod comment;
mod data;
mod document;
mod embedded;
mod encoding;
mod error;
mod event;
mod json;
mod layout;
#[allow(unsafe_code)]
mod libyaml;
mod lines;
mod mask;
mod moved;
mod name;
mod outline;
mod own_file;
mod parse;
mod pointer;
mod read;
mod repeats;
mod routine;
mod scalar;
mod skip;
mod splice;
mod stream;
mod suggestion;
mod tree;
mod write;

#[cfg(test)]
mod tests;

pub use budget::{Budget, DEFAULT_MAX_BYTES};
pub use comment::Comment;
pub use data::Data;
pub use document::{Document, is_encrypted};
pub use embedded::Embedded;
pub use encoding::Encoding;
pub use error::ReadError;
pub use lines::LineIndex;
pub use own_file::{MAX_OWN_FILE_BYTES, OwnFile, one_or_many};
pub use pointer::{child_pointer, push_step, steps};
pub use scalar::{number, plain};
pub use skip::Skip;
pub use stream::{MAX_DOCUMENTS, split};
pub use suggestion::{nearest, with_suggestion};
pub use tree::{Node, Tree};
pub use write::{block_text, flow_text, printable, without_log_commands};
