//! A probe's port resolves, but nothing answers the kubelet there. One that does not resolve is a dangling link.

use super::probed::{self, Probed};
use crate::facts::{Handler, Listener};
use crate::finding::Finding;
use crate::infer::Strength;
use crate::kube::Port;
use crate::links::Graph;

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (probed, port) in probed::all(graph) {
        if probed.probe.calls_loopback() {
            findings.extend(calls_the_node(probed));
        } else if probed.listener_on(graph, port).is_none() {
            findings.extend(
                bound_to_loopback(graph, probed, port).or_else(|| listener_moved(graph, probed, port)),
            );
        }
    }
    findings
}

fn calls_the_node(probed: Probed<'_>) -> Option<Finding> {
    if probed.pod.spec.get("hostNetwork").is_true() {
        return None;
    }
    let host = probed.probe.field("host").present()?;
    let message = format!(
        "{} calls localhost, which without hostNetwork is the node and not the pod",
        probed.subject()
    );
    let help = "drop `host` and have the listener bind the pod's address, or use an exec probe";
    Some(Finding::warning(host, message).help(help))
}

fn bound_to_loopback<'a>(graph: &'a Graph<'a>, probed: Probed<'a>, port: u16) -> Option<Finding> {
    let listener = graph.only_on_loopback(probed.pod, port)?;
    let message =
        format!("{} calls the pod's address, but its listener is bound to localhost", probed.subject());
    let help = "have the listener bind the pod's address, which exposes it, or use an exec probe";
    Some(Finding::warning(probed.probe.field("port"), message).because([listener.origin.clone()]).help(help))
}

/// The declared port and the probe kept the product's default, while a setting moved the listener.
fn listener_moved<'a>(graph: &'a Graph<'a>, probed: Probed<'a>, port: u16) -> Option<Finding> {
    let listeners = graph.listeners(probed.pod, probed.container);
    let listener = listeners.iter().find(|listener| has_left(listener, probed, port))?;
    if probed.container.declared(Port::Number(port)).is_none() || graph.may_listen_on(probed.pod, port) {
        return None;
    }
    let message = format!(
        "{} calls port {port}, but a setting has moved the listener to {}",
        probed.subject(),
        listener.port
    );
    let finding = Finding::warning(probed.probe.field("port"), message)
        .based_on(Strength::Chain)
        .because([listener.origin.clone()]);
    let risk = "the declared port, and what leads to it, stay behind";
    Some(finding.or_help(probed.move_to(graph, listener.port).map(|change| change.offer(risk))))
}

/// Whether the listener has left `port` for one that is not declared, where it would answer the probe.
fn has_left<'a>(listener: &Listener<'a>, probed: Probed<'a>, port: u16) -> bool {
    if !listener.left_ports.contains(&port) || !probed.can_call(listener) {
        return false;
    }
    if probed.pod.declared(Port::Number(listener.port)).is_some() {
        return false;
    }
    probed.probe.handler != Handler::Http || listener.serves(probed.probe.path)
}
