//! The ways in which a probe is changed.

use serde_json::{Value, json};

use crate::facts::Probe;
use crate::finding::Change;
use crate::kube::{Edit, Port};

const TCP_COST: &str =
    "A TCP probe proves only that the port is open, and each one may log a handshake error.";

#[derive(Clone, Copy)]
pub enum ProbeChange<'a> {
    Port(Port<'a>),
    Scheme {
        tls: bool,
    },
    /// To a plain HTTP listener.
    Move(Port<'a>),
    Tcp,
}

impl ProbeChange<'_> {
    /// As a JSON Merge Patch of the probe.
    pub(super) fn patch(self, probe: &Probe<'_>) -> Value {
        let key = probe.handler.key();
        match self {
            Self::Port(port) => json!({key: {"port": port.json()}}),
            Self::Scheme { tls } => json!({key: {"scheme": if tls { "HTTPS" } else { "HTTP" }}}),
            Self::Move(port) if probe.tls => json!({key: {"port": port.json(), "scheme": "HTTP"}}),
            Self::Move(port) => json!({key: {"port": port.json()}}),
            Self::Tcp => json!({key: null, "tcpSocket": {"port": probe.port.json(), "host": probe.host}}),
        }
    }

    pub(super) fn described(self, summary: String, edits: Vec<Edit>) -> Change {
        let change = Change::new(summary, edits);
        if matches!(self, Self::Tcp) { change.noting(TCP_COST) } else { change }
    }
}
