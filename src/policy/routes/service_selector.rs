//! A Service also selects pods that do not serve its port, or a sibling's in place of its own. One
//! that selects nothing is a dangling link.

use crate::facts::{Pod, Service, Witness};
use crate::finding::{Change, Finding};
use crate::infer::Strength;
use crate::kube::{Kind, Port};
use crate::links::Graph;

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let shared = graph.services().iter().filter(|service| service.pods.len() > 1 && !service.is_headless());
    let mut findings = Vec::from_iter(shared.filter_map(|service| check_service(graph, service)));
    findings.extend(graph.services().iter().filter_map(|service| selects_a_sibling(graph, service)));
    findings
}

/// As when a template is copied for another component, and its selector is forgotten.
fn selects_a_sibling<'a>(graph: &'a Graph<'a>, service: &Service<'a>) -> Option<Finding> {
    let [sibling] = service.pods[..] else { return None };
    if sibling.owner.name == service.object.name {
        return None;
    }
    let namesake =
        graph.pod_of(graph.find(Kind::Workload, graph.namespace(service.object), service.object.name)?)?;
    let wanted = &service.selector.labels;
    let differing = namesake
        .labels
        .keeping(|key| wanted.get(key).is_some_and(|value| namesake.labels.get(key) != Some(value)));
    // The Service's own labels must take the side of its namesake.
    let [(key, value)] = &differing.pairs[..] else { return None };
    let has_the_rest = wanted.pairs.iter().all(|(key, _)| namesake.labels.get(key).is_some());
    if namesake.runs_to_completion() || !has_the_rest || service.labels.get(key) != Some(value) {
        return None;
    }
    let at = service.object.spec().at(&["selector", key]);
    let message =
        format!("the Service selects the pods of {}, and not those of {}", sibling.owner, namesake.owner);
    let change = Change::new(
        format!("the selector now picks the pods of {}", namesake.owner),
        at.replace(value.as_ref()),
    );
    let finding = Finding::warning(at, message).based_on(Strength::Agreement).because([Witness::new(
        namesake.owner.name_field(),
        format!("this has the Service's own name and {key}"),
    )]);
    Some(finding.proposing(change.offer("it moves traffic that is answered today")))
}

fn check_service<'a>(graph: &'a Graph<'a>, service: &Service<'a>) -> Option<Finding> {
    for port in &service.ports {
        // A name leaves out the pods that lack it, but a number goes to all.
        let Port::Number(number) = port.target else { continue };
        if !service.pods.iter().any(|pod| pod.declared(port.target).is_some()) {
            continue;
        }
        let Some(pod) = service.pods.iter().find(|pod| serves_other_ports(graph, service, pod, number))
        else {
            continue;
        };
        let message =
            format!("the Service also selects the pods of {}, which do not serve port {number}", pod.owner);
        let finding = Finding::warning(service.object.spec().get("selector"), message)
            .because([Witness::new(pod.owner.name_field(), "these pods declare other ports")]);
        return Some(
            finding.help("select a label that only the right pods have, or target the port by name"),
        );
    }
    None
}

/// Whether the pod has ports, but none of the Service's, and nothing suggests that it listens on `number`.
fn serves_other_ports<'a>(
    graph: &'a Graph<'a>,
    service: &Service<'a>,
    pod: &'a Pod<'a>,
    number: u16,
) -> bool {
    if pod.ports().next().is_none() || !pod.ports_are_known() {
        return false;
    }
    if service.ports.iter().any(|port| pod.declared(port.target).is_some()) {
        return false;
    }
    graph.listener(pod, number, false).is_none() && !graph.may_listen_on(pod, number)
}
