//! What the caller of a port asks of it.

use crate::facts::names::says_tls;
use crate::facts::{CONVENTIONS, Container, Handler, Listener, Pod, PortPurpose, Probe};
use crate::kube::{Field, Kind, Pointer, Port};
use crate::links::{Graph, Link, PortLink, Speaks};

/// Who calls a port, and so which clues count.
#[derive(Clone, Copy)]
pub enum CallPurpose<'a> {
    Probe(&'a Container<'a>, &'a Probe<'a>),
    Scrape,
    /// The API server calls a webhook or an aggregated API.
    Webhook,
    /// It offers the port in turn, as a Service does.
    Forward,
    /// An Ingress, a route or any other caller.
    Route,
}

/// A reference whose port dangles, with all that it says about the port that it needs.
pub struct Request<'a> {
    pub graph: &'a Graph<'a>,
    pub link: &'a Link<'a>,
    pub port: &'a PortLink<'a>,
    pub call: CallPurpose<'a>,
    /// What the port is called for.
    pub purpose: Option<PortPurpose>,
    pub speaks_http: bool,
    /// Whether the caller speaks TLS, where that is stated.
    pub tls: Option<bool>,
    /// Whether the names that it uses say so.
    pub named_tls: Option<bool>,
    pub path: Option<&'a str>,
    /// The name under which the caller offers the port in turn, such as a Service port's `name`.
    pub front_name: Option<&'a str>,
    /// Likewise its number, such as a Service port's `port`.
    pub front_number: Option<u16>,
}

impl<'a> Request<'a> {
    pub fn of(graph: &'a Graph<'a>, link: &'a Link<'a>, port: &'a PortLink<'a>) -> Self {
        let row = link.row.port.as_ref();
        let front_name = field(port, row.and_then(|row| row.own_name.as_ref())).and_then(Field::str);
        let front_number = field(port, row.and_then(|row| row.own_number.as_ref()));
        let wanted_name = port.wanted.and_then(Port::name);
        let mut request = Self {
            graph,
            link,
            port,
            call: CallPurpose::Route,
            purpose: PortPurpose::of_any([front_name, wanted_name]),
            speaks_http: matches!(link.row.speaks, Some(Speaks::Http | Speaks::Metrics | Speaks::Webhook)),
            tls: None,
            named_tls: front_name.and_then(says_tls).or_else(|| wanted_name.and_then(says_tls)),
            path: field(port, row.and_then(|row| row.path.as_ref())).and_then(Field::str),
            front_name,
            front_number: front_number.and_then(Field::port_number),
        };
        match (port.probe, link.row.speaks) {
            (Some((container, probe)), _) => request.describe_probe(container, probe),
            (_, Some(Speaks::Metrics)) => request.describe_scrape(),
            (_, Some(Speaks::Webhook)) => request.describe_webhook(),
            _ if request.front_number.is_some() => request.describe_forward(),
            _ => request.describe_route(),
        }
        request
    }

    fn describe_probe(&mut self, container: &'a Container<'a>, probe: &'a Probe<'a>) {
        let probe = most_informative_probe(container, probe);
        self.call = CallPurpose::Probe(container, probe);
        self.speaks_http = probe.handler == Handler::Http;
        self.tls = if probe.handler == Handler::Tcp { None } else { Some(probe.tls) };
        self.named_tls = None;
        self.path = if self.speaks_http { Some(probe.path) } else { None };
    }

    fn describe_scrape(&mut self) {
        self.call = CallPurpose::Scrape;
        self.purpose = Some(PortPurpose::Metrics);
        let pointer = self.link.row.port.as_ref().and_then(|row| row.scheme.as_ref());
        let scheme = field(self.port, pointer).and_then(Field::str).unwrap_or_default();
        // A scrape with the wrong scheme is mended by itself, once it has its port.
        self.named_tls = if scheme.eq_ignore_ascii_case("https") { Some(true) } else { None };
    }

    fn describe_webhook(&mut self) {
        self.call = CallPurpose::Webhook;
        self.purpose = Some(PortPurpose::Webhook);
        self.tls = Some(true);
    }

    fn describe_forward(&mut self) {
        self.call = CallPurpose::Forward;
        if let Some(service) = self.graph.service(self.link.from()) {
            for call in self.graph.calls_to(service) {
                if call.port().is_none_or(|port| port.at != self.port.at) {
                    continue;
                }
                self.tls = Some(true);
                // An aggregated API often has a listener of its own, beside the webhooks'.
                if call.caller.kind != Kind::ApiService {
                    self.purpose = Some(PortPurpose::Webhook);
                }
            }
        }
        self.speaks_http = self.purpose.is_some_and(PortPurpose::speaks_http);
    }

    fn describe_route(&mut self) {
        let protocol = self.backend_protocol().unwrap_or_default();
        if self.link.row.speaks == Some(Speaks::Grpc) || protocol.starts_with("GRPC") {
            self.speaks_http = false;
            self.purpose.get_or_insert(PortPurpose::Grpc);
        } else if self.speaks_http {
            self.purpose.get_or_insert(PortPurpose::Web);
        }
        if protocol == "HTTPS" {
            self.named_tls = Some(true);
        } else if self.named_tls.is_none() {
            self.named_tls = match self.port.wanted {
                Some(Port::Number(number)) if number == CONVENTIONS.scheme_defaults.http => Some(false),
                Some(Port::Number(number)) if number == CONVENTIONS.scheme_defaults.https => Some(true),
                _ => None,
            };
        }
    }

    /// The value of an ingress controller's `…backend-protocol` annotation.
    fn backend_protocol(&self) -> Option<&'a str> {
        let mut annotations = self.link.from().root().at(&["metadata", "annotations"]).entries();
        let (_, value) = annotations.find(|(key, _)| key.ends_with("backend-protocol"))?;
        value.str()
    }

    pub fn wanted_name(&self) -> Option<&'a str> {
        self.port.wanted.and_then(Port::name)
    }

    fn calls_loopback(&self) -> bool {
        matches!(self.call, CallPurpose::Probe(_, probe) if probe.calls_loopback())
    }

    /// What would answer this caller on a pod's port.
    pub fn listener(&self, pod: &'a Pod<'a>, number: u16) -> Option<&'a Listener<'a>> {
        self.graph.listener(pod, number, self.calls_loopback())
    }

    /// Whether what listens on a port is known, and is not known to serve the path.
    pub fn serves_other_paths(&self, pod: &'a Pod<'a>, number: u16) -> bool {
        let Some(path) = self.path else { return false };
        let Some(listener) = self.listener(pod, number) else { return false };
        if listener.role == Some(PortPurpose::Web) || listener.paths.is_empty() {
            return false;
        }
        !listener.serves(path)
    }
}

/// A field beside the written port, if the reference's row has a pointer to it.
fn field<'a>(port: &PortLink<'a>, pointer: Option<&Pointer>) -> Option<Field<'a>> {
    Some(pointer?.get(port.at))
}

/// A TCP probe gives nothing away, so it follows an HTTP probe that asks for the same port.
fn most_informative_probe<'a>(container: &'a Container<'a>, probe: &'a Probe<'a>) -> &'a Probe<'a> {
    if probe.handler != Handler::Tcp {
        return probe;
    }
    let mut probes = container.probes.iter();
    probes.find(|other| other.port == probe.port && other.handler == Handler::Http).unwrap_or(probe)
}
