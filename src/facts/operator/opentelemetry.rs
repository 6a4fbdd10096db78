//! The OpenTelemetry operator's collector. `policies/products/agents.yaml` gives the sources.

use super::labels::{self, INSTANCE};
use super::overrides::http_probe;
use crate::facts::conventions::PortPurpose;
use crate::facts::listener::{Address, Listener, is_loopback};
use crate::facts::pod::{Container, Pod};
use crate::facts::probe::Probe;
use crate::facts::witness::{Fact, Witness};
use crate::kube::{Field, Labels, Namespace, Object, Port};

const OPERATOR: &str = "opentelemetry-operator";
const CONTAINER: &str = "otc-container";
const HEALTH_PORT: u16 = 13133;

pub(super) fn pod<'a>(resource: &'a Object<'a>, namespace: Namespace<'a>) -> Pod<'a> {
    let spec = resource.spec();
    let (mut probes, mut listeners) = (Vec::new(), Vec::new());
    if let Some(extension) = health_extension(spec.get("config")) {
        let (probe, listener) = health_check(extension);
        probes.push(probe);
        listeners.push(listener);
    }
    let container = Container {
        name: CONTAINER,
        field: spec.get(CONTAINER),
        ports: Vec::new(),
        probes,
        listeners: listeners.into(),
    };
    Pod::generated(resource, spec, pod_labels(resource, namespace), vec![container])
}

/// Of two pairs with one key, the first counts.
fn pod_labels<'a>(resource: &'a Object<'a>, namespace: Namespace<'a>) -> Labels<'a> {
    // A sidecar runs in other workloads' pods, which have their own labels.
    if resource.spec().get("mode").str() == Some("sidecar") {
        return Labels::default();
    }
    let mut labels = Labels { pairs: Vec::new(), runtime_keys: labels::COLLECTOR };
    labels.pairs.extend([
        ("app.kubernetes.io/managed-by", OPERATOR.into()),
        ("app.kubernetes.io/part-of", "opentelemetry".into()),
        ("app.kubernetes.io/component", "opentelemetry-collector".into()),
    ]);
    match namespace {
        Some(namespace) => labels.pairs.push((INSTANCE, format!("{namespace}.{}", resource.name).into())),
        None => labels.runtime_keys = labels::COLLECTOR_IN_UNKNOWN_NAMESPACE,
    }
    labels.pairs.extend(Labels::of(resource.labels()).keeping(|key| labels.get(key).is_none()).pairs);
    labels.pairs.push(("app.kubernetes.io/name", format!("{}-collector", resource.name).into()));
    labels
}

/// The settings of the health_check extension, if the collector's service turns it on.
fn health_extension(config: Field<'_>) -> Option<Field<'_>> {
    let mut enabled = config.at(&["service", "extensions"]).strings();
    let name = enabled.find(|name| name.split('/').next() == Some("health_check"))?;
    config.get("extensions").get(name).present()
}

/// The operator reads the extension's port and path, but not its host or TLS settings.
fn health_check(extension: Field<'_>) -> (Probe<'_>, Listener<'_>) {
    let endpoint = extension.get("endpoint");
    let address = Address::parse(endpoint.str().unwrap_or_default());
    let port = address.port.unwrap_or(HEALTH_PORT);
    let certificate = extension.at(&["tls", "cert_file"]).present();
    let listener = Listener {
        loopback: is_loopback(address.host),
        role: Some(PortPurpose::Health),
        tls: certificate.map(|at| Fact {
            holds: true,
            witness: Witness::new(at, "this makes the port speak TLS").by_row(OPERATOR),
        }),
        ..Listener::new(port, Witness::new(endpoint, "health_check listens here").by_row(OPERATOR))
    };
    let path = extension.get("path").str().unwrap_or("/");
    (http_probe("livenessProbe", Port::Number(port), path, endpoint), listener)
}
