//! A StatefulSet's `serviceName` is missing, or names a Service that gives its pods no names.

use serde_json::json;

use crate::facts::{Pod, Service, Witness};
use crate::finding::{Change, Finding, Proof};
use crate::infer::Strength;
use crate::kube::Field;
use crate::links::Graph;

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for pod in graph.pods().iter().filter(|pod| pod.owner.kind_name == "StatefulSet") {
        match pod.owner.spec().get("serviceName").str() {
            None => findings.extend(missing(graph, pod)),
            Some(_) => findings.extend(unfit(graph, pod)),
        }
    }
    findings
}

/// Whether the field is the `serviceName` of a single pod that nothing calls by name.
pub fn is_unused_service_name<'a>(graph: &'a Graph<'a>, field: Field<'a>) -> bool {
    let (owner, service) = (field.object, field.str().unwrap_or_default());
    if owner.kind_name != "StatefulSet" || field != owner.spec().get("serviceName") {
        return false;
    }
    let replicas = owner.spec().get("replicas");
    let is_single = !replicas.exists() || replicas.json().as_u64().is_some_and(|count| count <= 1);
    if !is_single || graph.links_to(owner).any(|link| link.row.scales.is_some()) {
        return false;
    }
    // Its own settings may build its name from a variable and the Service's.
    let (first_pod, in_domain) = (format!("{}-0.", owner.name), format!(".{service}"));
    let (neighbours, _) = graph.nearby("Pod", graph.namespace(owner), &[owner.name]);
    for pod in neighbours.iter().filter_map(|known| graph.pod_of(known.object)) {
        for container in &pod.containers {
            let settings = graph.settings(pod, container.field);
            if settings.contains(&first_pod) || pod.owner == owner && settings.contains(&in_domain) {
                return false;
            }
        }
    }
    true
}

fn missing<'a>(graph: &'a Graph<'a>, pod: &'a Pod<'a>) -> Option<Finding> {
    let spec = pod.owner.spec();
    // Only peers need names.
    if spec.get("replicas").json().as_u64()? <= 1 {
        return None;
    }
    let mut services: Vec<&Service<'a>> = graph.services_of(pod).collect();
    if services.iter().any(|service| service.is_headless()) {
        services.retain(|service| service.is_headless());
    }
    let [service] = services[..] else { return None };
    let name = service.object.name;
    let change =
        Change::new(format!("serviceName is now \"{name}\""), spec.merge(json!({"serviceName": name})));
    let message = "the StatefulSet has no serviceName, so its pods get no DNS names";
    let finding = Finding::warning(spec.get("serviceName"), message)
        .based_on(Strength::Agreement)
        .because([Witness::new(service.object.name_field(), "this Service selects these very pods")]);
    Some(finding.proposing(change.propose(Proof::Contradiction, Strength::Agreement)))
}

/// Harmless while nothing calls a pod by name, so it takes a sign that something does.
fn unfit<'a>(graph: &'a Graph<'a>, pod: &'a Pod<'a>) -> Option<Finding> {
    let written = pod.owner.spec().get("serviceName");
    let mut links = graph.links_from(pod.owner).iter();
    let link = links.find(|link| link.named().is_some_and(|named| named.field == written))?;
    let governing = link.target()?.service()?;
    let fault = if !governing.is_headless() {
        "is not headless"
    } else if !governing.pods.contains(&pod) {
        "does not select these pods"
    } else {
        return None;
    };
    let mut headless = graph.services_of(pod).filter(|service| service.is_headless());
    let meant = headless.find(|service| service.pods.len() == 1 && graph.mentions(pod, service.object.name));
    if meant.is_none() && (!graph.context.is_complete || is_unused_service_name(graph, written)) {
        return None;
    }
    let witness = meant.map(|service| {
        Witness::new(service.object.name_field(), "the pods find each other through this one")
    });
    let finding = Finding::warning(written, format!("serviceName names {}, which {fault}", governing.object));
    let help = "name a headless Service that selects these pods; if the StatefulSet is installed, it must be created anew";
    Some(finding.because(witness).help(help))
}
