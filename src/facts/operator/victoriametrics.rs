//! The VictoriaMetrics operator's VMAgent, VMAlert, VMAlertmanager, VMAuth and VMSingle.
//! `policies/products/storage.yaml` gives the sources.

use super::labels;
use super::overrides::http_probe;
use crate::facts::conventions::PortPurpose;
use crate::facts::listener::Listener;
use crate::facts::pod::{Container, DeclaredPort, Pod};
use crate::facts::probe::{Handler, PROBE_KINDS, Probe};
use crate::facts::witness::{Fact, Witness};
use crate::kube::{Field, Labels, Object, Port};

const OPERATOR: &str = "victoriametrics-operator";
const VERSIONS_DIFFER: &str = "newer operators probe a TLS port over TCP, unless the resource sets a probe";

/// The server that a resource describes.
struct Server<'a> {
    spec: Field<'a>,
    container_name: &'static str,
    port_name: &'a str,
    port: u16,
    health_path: &'static str,
    /// Under the PROXY protocol, the operator probes over TCP.
    expects_proxy_header: bool,
    /// The setting that turns TLS on.
    tls: Option<Field<'a>>,
    /// The setting that demands a client certificate.
    client_certificate: Option<Field<'a>>,
}

pub(super) fn pod<'a>(resource: &'a Object<'a>) -> Pod<'a> {
    let server = Server::read(resource);
    let Server { spec, container_name: name, port_name, port, .. } = server;
    let container = Container {
        name,
        field: spec.get(name),
        ports: vec![DeclaredPort {
            name: Some(port_name),
            number: port,
            protocol: "TCP",
            at: spec.get("port"),
        }],
        probes: PROBE_KINDS.into_iter().filter_map(|kind| server.probe(kind)).collect(),
        listeners: vec![server.listener()].into(),
    };
    Pod::generated(resource, spec, pod_labels(resource), vec![container])
}

/// Of two pairs with one key, the first counts.
fn pod_labels<'a>(resource: &'a Object<'a>) -> Labels<'a> {
    let mut labels = Labels { pairs: Vec::new(), runtime_keys: labels::VICTORIAMETRICS };
    labels.pairs.extend([
        ("app.kubernetes.io/name", resource.kind_name.to_lowercase().into()),
        ("app.kubernetes.io/instance", resource.name.into()),
        ("app.kubernetes.io/component", "monitoring".into()),
        ("managed-by", "vm-operator".into()),
    ]);
    labels.pairs.extend(Labels::of(resource.spec().at(&["podMetadata", "labels"])).pairs);
    labels
}

/// A flag may list one value for each address, and the resource's port is the first address.
fn if_on(flag: Field<'_>) -> Option<Field<'_>> {
    let first = flag.str()?.split(',').next()?;
    if first.trim().eq_ignore_ascii_case("true") { Some(flag) } else { None }
}

impl<'a> Server<'a> {
    fn read(resource: &'a Object<'a>) -> Self {
        let spec = resource.spec();
        let (container_name, port_name, default_port) = match resource.kind_name {
            "VMAlertmanager" => ("alertmanager", spec.get("portName").str().unwrap_or("web"), 9093),
            "VMAlert" => ("vmalert", "http", 8080),
            "VMAuth" => ("vmauth", "http", 8427),
            "VMSingle" => ("vmsingle", "http", 8429),
            _ => ("vmagent", "http", 8429),
        };
        let port = spec.get("port").port().and_then(Port::digits).unwrap_or(default_port);
        let (web, flags) = (spec.at(&["webConfig", "tls_server_config"]), spec.get("extraArgs"));
        let mut server = Self {
            spec,
            container_name,
            port_name,
            port,
            health_path: "/health",
            tls: if_on(flags.get("tls")),
            client_certificate: if_on(flags.get("mtls")),
            expects_proxy_header: spec.get("useProxyProtocol").is_true()
                || if_on(flags.get("httpListenAddr.useProxyProtocol")).is_some(),
        };
        // Alertmanager is Prometheus' own, and takes none of those flags.
        if resource.kind_name == "VMAlertmanager" {
            let client_auth = web.get("client_auth_type");
            server.health_path = "/-/healthy";
            server.tls = web.present();
            server.client_certificate = if client_auth.str() == Some("RequireAndVerifyClientCert") {
                Some(client_auth)
            } else {
                None
            };
            server.expects_proxy_header = false;
        }
        server
    }

    fn probe(&self, kind: &'static str) -> Option<Probe<'a>> {
        let written = self.spec.get(kind);
        if ["httpGet", "tcpSocket", "exec"].iter().any(|handler| written.get(handler).exists()) {
            return Probe::read(self.spec, kind).map(|probe| self.completed(probe));
        }
        if kind == "startupProbe" || (kind == "livenessProbe" && self.container_name == "vmsingle") {
            return None;
        }
        // The probes then call another listener.
        if self.spec.get("internalListenPort").exists() {
            return None;
        }
        let at = self.client_certificate.unwrap_or(self.spec);
        let mut probe = http_probe(kind, Port::Number(self.port), self.health_path, at);
        if self.expects_proxy_header {
            probe.handler = Handler::Tcp;
        } else {
            probe.tls = self.tls.is_some();
        }
        Some(probe)
    }

    /// The operator fills in the scheme and path that a written probe leaves out.
    fn completed(&self, mut probe: Probe<'a>) -> Probe<'a> {
        if probe.handler != Handler::Http {
            return probe;
        }
        if probe.field("scheme").str().is_none() {
            probe.tls = self.tls.is_some();
        }
        if probe.field("path").str().is_none() {
            probe.path = self.health_path;
        }
        probe
    }

    fn listener(&self) -> Listener<'a> {
        let sets_a_probe = PROBE_KINDS.iter().any(|kind| self.spec.get(kind).exists());
        let doubt = if sets_a_probe { None } else { Some(VERSIONS_DIFFER) };
        let witness = Witness::new(self.spec.get("port"), "the operator makes it listen on this port");
        Listener {
            role: Some(PortPurpose::Web),
            paths: vec!["/metrics", "/health", "/-/"],
            tls: self.tls.map(|at| fact(at, "this makes the port speak TLS", None)),
            client_certificate: self
                .client_certificate
                .map(|at| fact(at, "this refuses a client with no certificate", doubt)),
            ..Listener::new(self.port, witness.by_row(OPERATOR))
        }
    }
}

fn fact<'a>(at: Field<'a>, says: &str, doubt: Option<&'static str>) -> Fact<'a> {
    Fact { holds: true, witness: Witness { doubt, ..Witness::new(at, says).by_row(OPERATOR) } }
}
