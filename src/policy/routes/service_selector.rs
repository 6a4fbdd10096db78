//! A Service also selects pods that do not serve its port. One that selects nothing is a dangling link.

use crate::facts::{Pod, Service, Witness};
use crate::finding::Finding;
use crate::kube::Port;
use crate::links::Graph;

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let shared = graph.services().iter().filter(|service| service.pods.len() > 1 && !service.is_headless());
    shared.filter_map(|service| check_service(graph, service)).collect()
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
