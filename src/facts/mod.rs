//! What is so in a render: its pods and Services, their settings, and what each container listens
//! on. Facts make no edits and give no advice.

mod context;
mod conventions;
mod datum;
pub mod exec_probe;
pub mod image_reference;
mod label_index;
mod listener;
mod listening;
mod mount;
pub mod names;
pub mod operator;
mod pod;
mod probe;
pub mod product;
mod service;
pub mod settings;
mod sources;
mod store;
mod target;
mod witness;
pub mod x509;

pub use context::{Context, GitOps};
pub use conventions::{CONVENTIONS, PortPurpose};
pub use datum::{Datum, decode_base64};
pub use listener::{Listener, is_loopback};
pub use mount::Mount;
pub use pod::{Container, Pod};
pub use probe::{Handler, PROBE_KINDS, Probe};
pub use service::{Service, ServicePort};
pub use store::Facts;
pub use target::{Target, TargetPort};
pub use witness::{Fact, Witness};
