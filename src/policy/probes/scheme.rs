//! A probe speaks HTTP to a TLS listener, or the reverse.

use super::overrides::ProbeChange;
use super::probed::{self, Probed};
use crate::facts::names::says_tls;
use crate::facts::{Fact, Handler, Witness};
use crate::finding::{Finding, Proof, Proposal};
use crate::infer::Strength;
use crate::infer::speaks_tls;
use crate::kube::{Port, is_filled_in_later};
use crate::links::Graph;

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let probes = probed::speaking(graph).into_iter();
    probes.filter_map(|(probed, port)| check_probe(graph, probed, port)).collect()
}

fn check_probe<'a>(graph: &'a Graph<'a>, probed: Probed<'a>, port: u16) -> Option<Finding> {
    let (probe, listener) = (probed.probe, probed.listener_on(graph, port));
    // That is probe-mtls's fault.
    if listener.is_some_and(|listener| listener.demands_certificate(probe.tls).is_some()) {
        return None;
    }
    if probe.field("scheme").str().is_some_and(is_filled_in_later) {
        return None;
    }
    let tls = match listener.and_then(|listener| listener.tls.clone()) {
        Some(tls) if tls.witness.doubt.is_none() => tls,
        doubtful => by_other_callers(graph, probed, port).or(doubtful)?,
    };
    if tls.holds == probe.tls || probe.handler == Handler::Grpc && !tls.holds {
        return None;
    }
    let (spoken, heard) = if tls.holds { ("plain text", "TLS") } else { ("TLS", "plain text") };
    let message = format!("{} speaks {spoken} to a port that speaks {heard}", probed.subject());
    let finding = Finding::error(probe.field("scheme"), message).because([tls.witness]);
    if !tls.holds {
        return Some(leave_tls(graph, probed, port, finding));
    }
    if probe.handler == Handler::Grpc {
        let change =
            probed.change(graph, ProbeChange::Tcp, "is now a TCP probe, as a gRPC probe cannot speak TLS");
        return Some(finding.or_help(change.map(|change| change.offer("it gives up the gRPC health check"))));
    }
    Some(finding.or_help(set_scheme(graph, probed, true)))
}

/// What the port's other callers show against an HTTP probe's scheme.
fn by_other_callers<'a>(graph: &'a Graph<'a>, probed: Probed<'a>, port: u16) -> Option<Fact<'a>> {
    if probed.probe.host.is_some() || probed.probe.handler != Handler::Http {
        return None;
    }
    match speaks_tls(graph, probed.pod, port) {
        Some(tls) if tls.witness.doubt.is_none() && tls.holds != probed.probe.tls => Some(tls),
        _ => by_sibling(probed, port),
    }
}

/// A scheme that one probe spells out and another leaves at its default was forgotten there.
fn by_sibling<'a>(Probed { pod, probe, .. }: Probed<'a>, port: u16) -> Option<Fact<'a>> {
    if probe.generated || probe.tls {
        return None;
    }
    let is_default = !probe.field("scheme").exists();
    let sibling =
        pod.http_probes_on(port).find(|other| other.tls && (is_default || other.path == probe.path))?;
    Some(Fact::new(true, sibling.field("scheme"), format!("{} calls this port over HTTPS", sibling.kind)))
}

fn set_scheme<'a>(graph: &'a Graph<'a>, probed: Probed<'a>, tls: bool) -> Result<Proposal, String> {
    let outcome = if tls { "now uses HTTPS" } else { "now uses HTTP" };
    probed
        .change(graph, ProbeChange::Scheme { tls }, outcome)
        .map(|change| change.propose(Proof::Contradiction, Strength::Agreement))
}

/// One setting, or the lack of one, does not prove plain text.
fn leave_tls<'a>(graph: &'a Graph<'a>, probed: Probed<'a>, port: u16, finding: Finding) -> Finding {
    let declared = probed.pod.declared(Port::Number(port));
    let named = declared.and_then(|declared| Some((declared.at, says_tls(declared.name?)?)));
    let cure = set_scheme(graph, probed, false);
    if let Some((at, true)) = named {
        let finding = finding.because([Witness::new(at, "but the port is named for TLS")]);
        if graph.settings(probed.pod, probed.container.field).calls_itself_over_tls(port) {
            return finding.help("the container also calls itself over TLS, so it is probably the listener's setting that is wrong");
        }
        return finding.or_help(cure).doubting("the settings contradict each other");
    }
    let witness = if let Some(sibling) = probed.pod.http_probes_on(port).find(|sibling| !sibling.tls) {
        Witness::new(sibling.field("port"), format!("{} calls it over plain HTTP", sibling.kind))
    } else if let Some((at, _)) = named {
        Witness::new(at, "the port is named for plain HTTP")
    } else {
        return finding
            .or_help(cure)
            .doubting("nothing else in the render shows that the port speaks plain text");
    };
    finding.because([witness]).or_help(cure)
}
