//! An HTTP or gRPC probe calls a listener that demands a client certificate, which the kubelet
//! does not have.

use super::overrides::ProbeChange;
use super::probed::{self, Probed};
use crate::facts::{Handler, Listener};
use crate::finding::{Finding, Proof};
use crate::infer::Strength;
use crate::links::Graph;

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let probes = probed::speaking(graph).into_iter();
    probes.filter_map(|(probed, port)| check_probe(graph, probed, port)).collect()
}

fn check_probe<'a>(graph: &'a Graph<'a>, probed: Probed<'a>, port: u16) -> Option<Finding> {
    let listener = probed.listener_on(graph, port)?;
    let demand = listener.demands_certificate(probed.probe.tls)?;
    let message = format!(
        "{} calls a port that demands a client certificate, and the kubelet has none",
        probed.subject()
    );
    let mut finding = Finding::error(probed.probe.field("port"), message).because([demand.clone()]);
    if listener.by_host && probed.probe.sends_header("host") {
        finding = finding.doubting("the probe's Host header may pick a server that admits it");
    }
    let change = if let Some(plain) = plain_listener(graph, probed) {
        finding = finding.because([plain.origin.clone()]);
        let port = probed.container.spell(plain.port);
        let outcome =
            format!("now calls the plain listener on port {port}, which needs no client certificate");
        probed.change(graph, ProbeChange::Move(port), &outcome)
    } else {
        probed.change(graph, ProbeChange::Tcp, "is now a TCP probe, as its port demands a client certificate")
    };
    Some(finding.or_help(change.map(|change| change.propose(Proof::Contradiction, Strength::Chain))))
}

/// The one plain listener that is known to serve the probe's path.
fn plain_listener<'a>(graph: &'a Graph<'a>, probed: Probed<'a>) -> Option<&'a Listener<'a>> {
    if probed.probe.handler != Handler::Http {
        return None;
    }
    let mut plain = Vec::new();
    for listener in graph.listeners(probed.pod, probed.container) {
        let is_set_to_plain = listener.speaks_tls() == Some(false) && !listener.by_default;
        if is_set_to_plain && listener.serves(probed.probe.path) && probed.can_call(listener) {
            plain.push(listener);
        }
    }
    let [only] = plain[..] else { return None };
    Some(only)
}
