//! Bank-Vaults' Vault. `policies/products/vault.yaml` gives the sources.

use super::installed::Installed;
use super::labels;
use super::overrides::{http_probe, named, overridden};
use crate::facts::conventions::PortPurpose;
use crate::facts::listener::{Address, Listener};
use crate::facts::pod::{Container, DeclaredPort, Pod};
use crate::facts::probe::{PROBE_KINDS, Probe};
use crate::facts::witness::{Fact, Witness};
use crate::kube::{Field, Labels, Object, Port};

pub const OPERATOR: &str = "vault-operator";
const API_PORT: u16 = 8200;
pub const STARTUP_PATH: &str = "/v1/sys/init";
const HEALTH_PATH: &str = "/v1/sys/health";
/// The operator appends these to the Service, whatever `servicePorts` holds.
const OWN_SERVICE_PORTS: [(&str, u16); 2] = [("metrics", 9091), ("statsd", 9102)];

fn is_on(setting: Field<'_>) -> bool {
    setting.text().is_some_and(|text| ["true", "t", "1"].contains(&text.to_ascii_lowercase().as_str()))
}

pub(super) fn pod<'a>(installed: &Installed<'a>, resource: &'a Object<'a>) -> Pod<'a> {
    let spec = resource.spec();
    let tcp = spec.at(&["config", "listener", "tcp"]);
    let tls = !is_on(tcp.get("tls_disable"));
    let api_name = api_port_name(installed, spec, tls);
    // Before 1.9 the operator ignores the override, which then reads as a field that is absent.
    let takes_override = installed.is_at_least(OPERATOR, 1, 9) != Some(false);
    let written = spec.get(if takes_override { "vaultContainerSpec" } else { "" });

    let mut container = Container::read(written);
    container.name = "vault";
    container.ports.extend(ports(spec, api_name));
    container.probes.clear();
    let has_startup_probe = installed.is_at_least(OPERATOR, 1, 20) != Some(false);
    let setting = spec.get("servicePorts").present().unwrap_or(tcp);
    for kind in PROBE_KINDS {
        if kind != "startupProbe" || has_startup_probe {
            let path = if kind == "startupProbe" { STARTUP_PATH } else { HEALTH_PATH };
            let generated = Probe { tls, ..http_probe(kind, Port::Name(api_name), path, setting) };
            container.probes.extend(with_overrides(generated, written, spec));
        }
    }
    container.listeners = vec![listener(tcp, tls)].into();

    let mut pairs = Labels::of(spec.get("vaultLabels")).pairs;
    pairs.extend([("app.kubernetes.io/name", "vault".into()), ("vault_cr", resource.name.into())]);
    Pod::generated(resource, spec, Labels { pairs, runtime_keys: labels::VAULT }, vec![container])
}

/// Istio reads a port's protocol from its name.
fn api_port_name(installed: &Installed<'_>, spec: Field<'_>, tls: bool) -> &'static str {
    let knows_istio =
        installed.version(OPERATOR).is_none_or(|version| version >= semver::Version::new(0, 6, 3));
    match (spec.get("istioEnabled").is_true() && knows_istio, tls) {
        (false, _) => "api-port",
        (true, false) => "http-api-port",
        (true, true) => "https-api-port",
    }
}

/// `servicePorts` replaces the default ports.
fn ports<'a>(spec: Field<'a>, api_name: &'a str) -> Vec<DeclaredPort<'a>> {
    let service_ports = spec.get("servicePorts");
    if service_ports.entries().next().is_none() {
        return vec![DeclaredPort { name: Some(api_name), number: API_PORT, protocol: "TCP", at: spec }];
    }
    let mut ports = Vec::new();
    for (name, at) in service_ports.entries() {
        if let Some(number) = at.port_number() {
            ports.push(DeclaredPort { name: Some(name), number, protocol: "TCP", at });
        }
    }
    ports
}

/// `vaultContainerSpec` is merged in first, and then the container in `vaultPodSpec`.
fn with_overrides<'a>(generated: Probe<'a>, container_spec: Field<'a>, spec: Field<'a>) -> Option<Probe<'a>> {
    let in_pod_spec = named(spec.at(&["vaultPodSpec", "containers"]), "vault");
    let mut probe = overridden(overridden(generated, container_spec)?, in_pod_spec)?;
    // A number in the override is silently ignored.
    if probe.port.name().is_none() {
        probe.port = generated.port;
    }
    Some(probe)
}

fn listener(tcp: Field<'_>, tls: bool) -> Listener<'_> {
    let address = tcp.get("address");
    let port = address.str().and_then(|text| Address::parse(text).port).unwrap_or(API_PORT);
    let demands = tcp.get("tls_require_and_verify_client_cert");
    Listener {
        role: Some(PortPurpose::Web),
        paths: vec!["/v1/sys/"],
        tls: Some(Fact {
            holds: tls,
            witness: Witness::new(tcp.get("tls_disable"), "tls_disable decides whether this port speaks TLS")
                .by_row(OPERATOR),
        }),
        client_certificate: Some(Fact {
            holds: is_on(demands),
            witness: Witness::new(demands, "this setting refuses a client with no certificate")
                .by_row(OPERATOR),
        }),
        ..Listener::new(port, Witness::new(address, "Vault's API listens on this port").by_row(OPERATOR))
    }
}

/// The entries of `servicePorts` that clash with a port of the operator's own, and that port.
pub fn port_collisions<'a>(
    resource: &'a Object<'a>,
) -> impl Iterator<Item = (&'a str, Field<'a>, (&'static str, u16))> {
    resource.spec().get("servicePorts").entries().filter_map(|(name, at)| {
        let mut appended = OWN_SERVICE_PORTS.into_iter();
        let clash = appended.find(|(taken, number)| *taken == name || at.port_number() == Some(*number))?;
        Some((name, at, clash))
    })
}
