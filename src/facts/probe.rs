//! A container's probes.

use super::listener::is_loopback;
use crate::kube::{Field, Port};

pub const PROBE_KINDS: [&str; 3] = ["startupProbe", "readinessProbe", "livenessProbe"];

/// How a probe calls its port. An `exec` probe has none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Handler {
    Http,
    Grpc,
    Tcp,
}

impl Handler {
    pub const ALL: [Self; 3] = [Self::Http, Self::Grpc, Self::Tcp];

    pub fn key(self) -> &'static str {
        match self {
            Self::Http => "httpGet",
            Self::Grpc => "grpc",
            Self::Tcp => "tcpSocket",
        }
    }
}

/// A probe that calls a port.
#[derive(Clone, Copy)]
pub struct Probe<'a> {
    pub kind: &'static str,
    pub handler: Handler,
    pub port: Port<'a>,
    pub path: &'a str,
    pub tls: bool,
    pub host: Option<&'a str>,
    /// The probe, or the setting from which an operator generates it.
    pub at: Field<'a>,
    pub generated: bool,
}

impl<'a> Probe<'a> {
    pub(super) fn read(container: Field<'a>, kind: &'static str) -> Option<Self> {
        let at = container.get(kind);
        let handler = Handler::ALL.into_iter().find(|handler| at.get(handler.key()).exists())?;
        let action = at.get(handler.key());
        Some(Self {
            kind,
            handler,
            port: action.get("port").port()?,
            path: action.get("path").str().unwrap_or("/"),
            tls: is_word(action.get("scheme"), "HTTPS") || is_word(action.get("mode"), "TLS"),
            host: action.get("host").str(),
            at,
            generated: false,
        })
    }

    /// The handler's field, to point at.
    pub fn field(&self, key: &str) -> Field<'a> {
        self.at.get(self.handler.key()).get(key)
    }

    /// The same for all of an operator's probes, which are found and mended as one.
    pub fn label(&self) -> &'static str {
        if self.generated { "each generated probe" } else { self.kind }
    }

    pub fn calls_loopback(&self) -> bool {
        self.host.is_some_and(is_loopback)
    }

    /// A probe with a host of its own may call anything.
    pub fn calls_own_pod(&self) -> bool {
        self.host.is_none() || self.calls_loopback()
    }

    pub fn sends_header(&self, wanted: &str) -> bool {
        let mut names = self.field("httpHeaders").items().filter_map(|header| header.get("name").str());
        names.any(|name| name.eq_ignore_ascii_case(wanted))
    }
}

fn is_word(field: Field<'_>, word: &str) -> bool {
    field.str().is_some_and(|text| text.eq_ignore_ascii_case(word))
}
