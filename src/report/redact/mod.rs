//! The one redaction. Every format, message and command passes through it.
//!
//! A value is hidden by its place (`places`), by the look of a URL or a `password=` (`patterns`), or as
//! a copy of one that is known to be private (`known`).

mod excerpt;
mod known;
mod names;
mod patterns;
mod places;
mod redaction;
mod voice;

pub use excerpt::{masked, shown};
pub use names::may_be_credential;
pub use patterns::{HIDDEN, credentials_in};
pub use places::credentials_among;
pub use redaction::{Private, Reader, Redaction};
pub use voice::{Voice, copies_a_certificate};
