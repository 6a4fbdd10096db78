//! References as data: the rows that say where one is written and what makes its target, and the
//! links that they become, each resolved once.

pub mod address;
mod calls;
mod catalogue;
mod definition_row;
mod definitions;
mod extract;
mod graph;
mod link;
mod local_hosts;
mod made;
mod members;
mod mentions;
mod namespace;
mod operated;
mod permissions;
mod port_row;
mod ports;
mod previous;
mod provider;
#[cfg(test)]
mod provider_tests;
mod reference;
mod resolve;
mod rows;
mod scrapes;
mod surroundings;
mod table;
mod trust;
mod when;

pub use calls::Call;
pub use catalogue::Known;
pub use graph::Graph;
pub use link::{Link, MemberLink, Named, Outside, PortLink, Selected, State};
pub use members::members_of;
pub use mentions::Mention;
pub use permissions::WRITING_VERBS;
pub use port_row::{Layer, PortForm, Takes};
pub use ports::can_reach;
pub use previous::outlives_its_release;
pub use provider::Provider;
pub use reference::{Absent, Content, Members, PlainText, Reference, ReplicaRange, Speaks, Syntax};
pub use rows::{RowFile, Rows};
pub use scrapes::Endpoint;
pub use surroundings::Surroundings;
pub use trust::{Authority, INJECT_FROM, INJECT_FROM_SECRET};
pub use when::Trait;
