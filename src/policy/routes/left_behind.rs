//! A setting has moved a listener or bound it to loopback, and a Service or monitor still leads to where it was.

use std::rc::Rc;

use foldhash::HashSet;
use serde_json::json;

use crate::facts::{Listener, Pod, Service, ServicePort, Target, Witness};
use crate::finding::{Change, Finding, Proof};
use crate::infer::Strength;
use crate::kube::{Field, Port};
use crate::links::Graph;

pub fn check_services<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let (mut findings, mut seen) = (Vec::new(), HashSet::default());
    // Services with one broad selector share their pods, which are asked about once for each port.
    let mut asked: HashSet<(*const [&'a Pod<'a>], Port<'a>)> = HashSet::default();
    for service in graph.services() {
        for port in service.tcp_ports() {
            if !asked.insert((Rc::as_ptr(&service.pods), port.target)) {
                continue;
            }
            for (pod, number) in service.backends(port) {
                if seen.insert((pod.owner.id, number)) {
                    findings.extend(unanswered(graph, pod, number));
                }
            }
        }
    }
    findings
}

/// A ServiceMonitor's port is a Service's, and is told there.
pub fn check_monitors<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let (mut findings, mut asked) = (Vec::new(), HashSet::default());
    for endpoint in graph.endpoints() {
        if !asked.insert(std::ptr::from_ref(endpoint.scraped)) || endpoint.is_redirected(graph) {
            continue;
        }
        let names_a_port =
            ["port", "portNumber", "targetPort"].iter().any(|key| endpoint.at.get(key).exists());
        if !names_a_port {
            continue;
        }
        for port in endpoint.scraped {
            if let Target::Pod(pod) = port.target
                && fronting(graph, pod, port.number).is_empty()
            {
                findings.extend(unanswered(graph, pod, port.number));
            }
        }
    }
    findings
}

/// The ports of Services that lead to a port of the pod.
fn fronting<'a>(
    graph: &'a Graph<'a>,
    pod: &'a Pod<'a>,
    number: u16,
) -> Vec<(&'a Service<'a>, &'a ServicePort<'a>)> {
    let mut found = Vec::new();
    for service in graph.services_of(pod) {
        let ports = service.tcp_ports().filter(|port| pod.resolve(port.target) == Some(number));
        found.extend(ports.map(|port| (service, port)));
    }
    found
}

fn unanswered<'a>(graph: &'a Graph<'a>, pod: &'a Pod<'a>, number: u16) -> Option<Finding> {
    if pod.generated || graph.listener(pod, number, false).is_some() {
        return None;
    }
    match graph.only_on_loopback(pod, number) {
        Some(listener) => Some(bound_to_loopback(graph, pod, listener)),
        None => moved(graph, pod, number),
    }
}

fn callers<'a>(graph: &'a Graph<'a>, pod: &'a Pod<'a>, number: u16) -> Vec<Witness<'a>> {
    let mut fronts = fronting(graph, pod, number);
    fronts.sort_by_key(|(service, _)| service.object.name);
    fronts.iter().map(|(_, port)| Witness::new(port.at, "this leads to that port")).collect()
}

fn bound_to_loopback<'a>(graph: &'a Graph<'a>, pod: &'a Pod<'a>, listener: &Listener<'a>) -> Finding {
    let at: Field<'a> =
        pod.declared(Port::Number(listener.port)).map_or(pod.owner.name_field(), |port| port.at);
    let port = if pod.may_show(listener) { format!("port {}", listener.port) } else { "a port".to_owned() };
    Finding::warning(
        at,
        format!("{port} is called at the pod's address, but its listener is bound to localhost"),
    )
    .because([listener.origin.clone()])
    .because(callers(graph, pod, listener.port))
    .help("have the server listen on 0.0.0.0, which exposes the port, or drop what calls it")
}

/// The declared port has kept the product's default. To move it takes all along that names it.
fn moved<'a>(graph: &'a Graph<'a>, pod: &'a Pod<'a>, number: u16) -> Option<Finding> {
    let container = pod
        .containers_with(Port::Number(number))
        .find(|container| container.declared(Port::Number(number)).is_some())?;
    let declared = container.tcp_ports().find(|port| port.number == number)?;
    let mut left =
        graph.listeners(pod, container).iter().filter(|listener| listener.left_ports.contains(&number));
    let listener = left.next()?;
    if left.next().is_some() || listener.loopback || !pod.may_show(listener) {
        return None;
    }
    if pod.declared(Port::Number(listener.port)).is_some() || graph.may_listen_on(pod, number) {
        return None;
    }
    let (at, new) = (declared.at.get("containerPort"), listener.port);
    let mut change = Change::new(
        format!("the declared port {number} is now {new}, where the server listens"),
        at.replace(new),
    );
    for probe in
        container.probes.iter().filter(|probe| probe.port == Port::Number(number) && probe.calls_own_pod())
    {
        change.edits.extend(probe.field("port").replace(new));
    }
    for (service, port) in fronting(graph, pod, number) {
        if port.target != Port::Number(number) || graph.is_repeat(service.object) {
            continue;
        }
        change.edits.extend(port.at.merge(json!({"targetPort": new})));
        if service.pods.len() > 1 {
            change = change.risking("the Service also selects other pods, which may still listen there");
        }
    }
    if !fronting(graph, pod, new).is_empty() {
        change = change.risking("another Service leads to the new port already");
    }
    if declared.at.get("hostPort").exists() || pod.spec.get("hostNetwork").is_true() {
        change = change.risking("the port is also the node's");
    }
    let finding = Finding::error(
        at,
        format!("port {number} is still called, but a setting has moved the listener to {new}"),
    )
    .based_on(Strength::Chain)
    .because([listener.origin.clone()])
    .because(callers(graph, pod, number));
    Some(finding.proposing(change.propose(Proof::Contradiction, Strength::Chain)))
}
