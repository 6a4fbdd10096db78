//! Whether a port is shown to serve metrics.

use crate::facts::names::last_word;
use crate::facts::{Pod, PortPurpose, Target, TargetPort};
use crate::kube::{Field, Port};
use crate::links::Graph;

/// What Prometheus scrapes when a monitor gives no path.
pub const METRICS_PATH: &str = "/metrics";

/// The `prometheus.io/port` annotation that names a port, on its own object or on a pod behind it.
pub fn scrape_annotation<'a>(port: &TargetPort<'a>) -> Option<Field<'a>> {
    let annotations = port.target.object().root().at(&["metadata", "annotations"]);
    if let Some(annotation) = annotation_naming(annotations, port.number) {
        return Some(annotation);
    }
    port.backends().into_iter().find_map(|(pod, number)| annotation_naming(pod.annotations(), number))
}

fn annotation_naming(annotations: Field<'_>, number: u16) -> Option<Field<'_>> {
    let annotation = annotations.get("prometheus.io/port");
    if annotation.port()?.digits()? == number { Some(annotation) } else { None }
}

/// By its names, those of its Service or container, an annotation, or its listener.
pub fn serves_metrics<'a>(graph: &'a Graph<'a>, port: &TargetPort<'a>) -> bool {
    if port.role() == Some(PortPurpose::Metrics) {
        return true;
    }
    if let Target::Service(service) = port.target
        && service.ports.len() == 1
        && is_named_for_metrics(service.object.name)
    {
        return true;
    }
    if scrape_annotation(port).is_some() {
        return true;
    }
    let backends = port.backends();
    !backends.is_empty() && backends.into_iter().all(|(pod, number)| pod_serves_metrics(graph, pod, number))
}

fn pod_serves_metrics<'a>(graph: &'a Graph<'a>, pod: &'a Pod<'a>, number: u16) -> bool {
    if let Some(listener) = graph.listener(pod, number, false)
        && (listener.role == Some(PortPurpose::Metrics) || listener.serves(METRICS_PATH))
    {
        return true;
    }
    if pod.http_probes_on(number).any(|probe| probe.path.ends_with(METRICS_PATH)) {
        return true;
    }
    let port = Port::Number(number);
    for container in pod.containers_with(port) {
        let is_its_only_port = container.ports.len() == 1 && container.declared(port).is_some();
        if is_its_only_port && is_named_for_metrics(container.name) {
            return true;
        }
    }
    false
}

/// Only the last word counts: a name starts with its release's, which may be anything.
fn is_named_for_metrics(name: &str) -> bool {
    last_word(name).and_then(PortPurpose::of) == Some(PortPurpose::Metrics)
}
