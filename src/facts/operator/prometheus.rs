//! prometheus-operator's Prometheus, PrometheusAgent and Alertmanager.
//! `policies/products/prometheus.yaml` gives the sources.

use super::installed::Installed;
use super::labels;
use super::overrides::{http_probe, named, overridden};
use crate::facts::conventions::PortPurpose;
use crate::facts::listener::{Listener, PathPrefix};
use crate::facts::pod::{Container, DeclaredPort, Pod};
use crate::facts::probe::PROBE_KINDS;
use crate::facts::witness::{Fact, Witness};
use crate::kube::{Field, Kind, Labels, Object, Port};

pub const OPERATOR: &str = "prometheus-operator";
const RELOADER: &str = "config-reloader";
const PROMETHEUS_PORT: u16 = 9090;
const ALERTMANAGER_PORT: u16 = 9093;
pub const RELOADER_PORT: u16 = 8080;
const RELOADER_DEPENDS_ON_VERSION: &str = "the config reloader speaks TLS only from 0.71; state the version with --assume prometheus-operator=VERSION";
const WITHOUT_STARTUP: &[&str] = &["readinessProbe", "livenessProbe"];
/// The values of `clientAuthType` that refuse a client with no certificate.
const DEMANDING: [&str; 3] = ["RequireAndVerifyClientCert", "RequireAnyClientCert", "RequireClientCert"];

/// A container that the operator generates.
struct Generated<'a> {
    name: &'a str,
    port_name: &'a str,
    port: u16,
    /// What stands for its port in the resource.
    port_at: Field<'a>,
    probes: &'static [&'static str],
    /// Whether the operator turns its probes to HTTPS under `web.tlsConfig`.
    probes_follow_tls: bool,
}

pub(super) fn pod<'a>(installed: &Installed<'a>, resource: &'a Object<'a>) -> Pod<'a> {
    let spec = resource.spec();
    let server = server(resource);
    let mut containers = vec![container(spec, &server, server_listener(spec, server.port))];
    if installed.is_at_least(OPERATOR, 0, 43) != Some(false) {
        containers.push(container(spec, &reloader(installed, resource), reloader_listener(installed, spec)));
    }
    for written in spec.get("containers").items() {
        let Some(name) = written.get("name").str() else { continue };
        if ![server.name, RELOADER, "thanos-sidecar"].contains(&name) {
            containers.push(Container::read(written));
        }
    }
    Pod::generated(resource, spec, pod_labels(resource, server.name), containers)
}

fn server<'a>(resource: &'a Object<'a>) -> Generated<'a> {
    let port_at = resource.spec().get("portName");
    let port_name = port_at.str().unwrap_or("web");
    if resource.kind != Kind::Alertmanager {
        return Generated {
            name: "prometheus",
            port_name,
            port: PROMETHEUS_PORT,
            port_at,
            probes: &PROBE_KINDS,
            probes_follow_tls: true,
        };
    }
    let probes = if resource.spec().get("listenLocal").is_true() { &[] } else { WITHOUT_STARTUP };
    Generated {
        name: "alertmanager",
        port_name,
        port: ALERTMANAGER_PORT,
        port_at,
        probes,
        probes_follow_tls: true,
    }
}

/// Its probes stay on plain HTTP, and so only matter from 0.71, where it serves with the server's web config.
fn reloader<'a>(installed: &Installed<'a>, resource: &'a Object<'a>) -> Generated<'a> {
    let probes = if !has_reloader_probes(installed) || installed.is_at_least(OPERATOR, 0, 71) != Some(true) {
        &[]
    } else if installed.is_at_least(OPERATOR, 0, 84) == Some(true) {
        &PROBE_KINDS
    } else {
        WITHOUT_STARTUP
    };
    let port_at = resource.root().get("kind");
    Generated {
        name: RELOADER,
        port_name: "reloader-web",
        port: RELOADER_PORT,
        port_at,
        probes,
        probes_follow_tls: false,
    }
}

/// The generated container, with the user's entry of the same name merged in.
fn container<'a>(spec: Field<'a>, generated: &Generated<'a>, listener: Listener<'a>) -> Container<'a> {
    let written = named(spec.get("containers"), generated.name);
    let is_local = spec.get("listenLocal").is_true();
    let tls = spec.at(&["web", "tlsConfig"]);
    let mut container = Container::read(written);
    container.name = generated.name;
    container.probes.clear();
    for kind in generated.probes {
        let mut probe = http_probe(
            kind,
            Port::Name(generated.port_name),
            probe_path(generated, kind),
            tls.get("clientAuthType"),
        );
        if is_local {
            // The probes then run curl against plain http://localhost.
            probe.port = Port::Number(generated.port);
            probe.host = Some("localhost");
        } else {
            probe.tls = generated.probes_follow_tls && tls.exists();
        }
        container.probes.extend(overridden(probe, written));
    }
    if !is_local {
        container.ports.push(DeclaredPort {
            name: Some(generated.port_name),
            number: generated.port,
            protocol: "TCP",
            at: generated.port_at,
        });
    }
    container.listeners = vec![listener].into();
    container
}

/// Without the `routePrefix` that the operator puts before it.
fn probe_path(generated: &Generated<'_>, kind: &str) -> &'static str {
    match (generated.name, kind) {
        (RELOADER, _) => "/healthz",
        (_, "livenessProbe") => "/-/healthy",
        _ => "/-/ready",
    }
}

/// Of two pairs with one key, the first counts, so the operator's come before those of `podMetadata`.
fn pod_labels<'a>(resource: &'a Object<'a>, name: &'a str) -> Labels<'a> {
    let is_agent = resource.kind_name == "PrometheusAgent";
    let mut pairs = vec![
        ("app.kubernetes.io/name", if is_agent { "prometheus-agent" } else { name }.into()),
        ("app.kubernetes.io/instance", resource.name.into()),
        ("app.kubernetes.io/managed-by", OPERATOR.into()),
    ];
    if !is_agent {
        pairs.push((name, resource.name.into()));
    }
    let mut runtime_keys = labels::ALERTMANAGER;
    if resource.kind != Kind::Alertmanager {
        pairs.push(("operator.prometheus.io/name", resource.name.into()));
        runtime_keys = labels::PROMETHEUS;
    }
    pairs.extend(Labels::of(resource.spec().at(&["podMetadata", "labels"])).pairs);
    Labels { pairs, runtime_keys }
}

fn server_listener(spec: Field<'_>, port: u16) -> Listener<'_> {
    let route_prefix = spec.get("routePrefix");
    let witness = Witness::new(route_prefix, "routePrefix gives the server a path prefix").by_row(OPERATOR);
    Listener {
        prefix: PathPrefix::parse(route_prefix.str().unwrap_or_default(), true, witness),
        paths: vec!["/metrics", "/-/"],
        ..with_web_config(spec, port)
    }
}

fn reloader_listener<'a>(installed: &Installed<'a>, spec: Field<'a>) -> Listener<'a> {
    let mut listener = Listener { role: Some(PortPurpose::Admin), ..with_web_config(spec, RELOADER_PORT) };
    match installed.is_at_least(OPERATOR, 0, 71) {
        Some(true) => {}
        Some(false) => {
            listener.client_certificate = None;
            if let Some(tls) = &mut listener.tls {
                tls.holds = false;
                tls.witness.says = "before 0.71, the operator's config reloader ignores this".to_owned();
            }
        }
        None => {
            for fact in listener.tls.iter_mut().chain(&mut listener.client_certificate) {
                fact.witness.doubt = Some(RELOADER_DEPENDS_ON_VERSION);
            }
        }
    }
    listener
}

fn with_web_config(spec: Field<'_>, port: u16) -> Listener<'_> {
    let tls = spec.at(&["web", "tlsConfig"]);
    let client_auth = tls.get("clientAuthType");
    let demands = client_auth.str().is_some_and(|kind| DEMANDING.contains(&kind));
    Listener {
        loopback: spec.get("listenLocal").is_true(),
        role: Some(PortPurpose::Web),
        // Without web.tlsConfig, a mesh or an added proxy may still terminate TLS on this port.
        tls: tls.present().map(|tls| Fact {
            holds: true,
            witness: Witness::new(tls, "web.tlsConfig makes this port speak TLS").by_row(OPERATOR),
        }),
        client_certificate: Some(Fact {
            holds: demands,
            witness: Witness::new(client_auth, "this clientAuthType refuses a client with no certificate")
                .by_row(OPERATOR),
        }),
        ..Listener::new(
            port,
            Witness::new(spec, "the operator makes it listen on this port").by_row(OPERATOR),
        )
    }
}

fn has_reloader_probes(installed: &Installed<'_>) -> bool {
    installed.arguments(OPERATOR).any(|argument| {
        matches!(argument, "--enable-config-reloader-probes" | "--enable-config-reloader-probes=true")
    })
}
