//! Kubernetes objects in a render: their kinds, identity, fields, selectors and releases.

mod checksum;
mod edit;
mod field;
mod groups;
mod index;
mod kinds;
mod later;
mod metadata;
mod object;
mod paths;
mod pointer;
mod release;
mod render;
mod selector;
mod skim;

pub use checksum::{Checksum, sha256};
pub use edit::{Edit, apply};
pub use field::{Field, Place, Port};
pub use groups::{Cache, Group, Groups, group, members};
pub use index::{Index, Namespace, SYSTEM_NAMESPACE, may_be_same};
pub use kinds::{Kind, KindRow, Kinds, Scope, resource_of};
pub use later::is_filled_in_later;
pub use object::{
    Identity, LAST_APPLIED, Object, ObjectId, PREVIOUS, Sweep, split_api_version, without_secret_values,
};
pub use pointer::Pointer;
pub use release::RELEASE_LABELS;
pub use render::{Render, Unreadable};
pub use selector::{Labels, Selector};
pub use skim::Depth;
