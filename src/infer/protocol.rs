//! What a port is shown to speak. Behind a Service, that is only what all of its pods agree on.

use crate::facts::{Fact, Pod, PortPurpose, names};
use crate::kube::Port;
use crate::links::Graph;

/// By its listener's settings, or else by how it is called.
pub fn speaks_tls<'a>(graph: &'a Graph<'a>, pod: &'a Pod<'a>, port: u16) -> Option<Fact<'a>> {
    let stated = graph.listener(pod, port, false).and_then(|listener| listener.tls.clone());
    match stated {
        Some(fact) if fact.witness.doubt.is_none() => Some(fact),
        doubtful => by_callers(graph, pod, port).or(doubtful),
    }
}

fn by_callers<'a>(graph: &'a Graph<'a>, pod: &'a Pod<'a>, port: u16) -> Option<Fact<'a>> {
    // A Service may lead a webhook astray, so the port's own name must agree.
    let name = pod.declared(Port::Number(port)).and_then(|declared| declared.name);
    let is_named_so = name.is_some_and(|name| {
        PortPurpose::of(name) == Some(PortPurpose::Webhook) || names::says_tls(name) == Some(true)
    });
    if is_named_so && let Some(call) = graph.call_reaching(pod, port) {
        return Some(Fact::new(
            true,
            call.reference(),
            "the API server calls this port, and only ever over TLS",
        ));
    }
    let first = pod.http_probes_on(port).next()?;
    if pod.http_probes_on(port).any(|probe| probe.tls != first.tls) {
        return None;
    }
    let scheme = if first.tls { "HTTPS" } else { "plain HTTP" };
    let says = format!("{} calls this port over {scheme}", first.kind);
    Some(Fact::new(first.tls, first.field("scheme"), says))
}

/// `None` unless it is known of every backend, and the same. If it is in doubt of one, it is of all.
pub fn all_speak_tls<'a>(graph: &'a Graph<'a>, backends: &[(&'a Pod<'a>, u16)]) -> Option<Fact<'a>> {
    let mut agreed: Option<Fact<'a>> = None;
    for &(pod, number) in backends {
        let fact = speaks_tls(graph, pod, number)?;
        match &agreed {
            Some(earlier) if earlier.holds != fact.holds => return None,
            Some(earlier) if earlier.witness.doubt.is_some() || fact.witness.doubt.is_none() => {}
            _ => agreed = Some(fact),
        }
    }
    agreed
}

/// By its listener's settings or its probes. A port that is only ever probed over TCP does not,
/// whatever it is called. `None` if neither tells.
pub fn speaks_http<'a>(graph: &'a Graph<'a>, pod: &'a Pod<'a>, port: u16) -> Option<bool> {
    if let Some(listener) = graph.listener(pod, port, false)
        && (!listener.paths.is_empty() || listener.role.is_some_and(PortPurpose::speaks_http))
    {
        return Some(true);
    }
    if pod.is_probed_on(port) { Some(pod.http_probes_on(port).next().is_some()) } else { None }
}

/// What the listeners of all backends are for.
pub fn common_purpose<'a>(graph: &'a Graph<'a>, backends: &[(&'a Pod<'a>, u16)]) -> Option<PortPurpose> {
    let mut purposes = backends.iter().map(|&(pod, number)| graph.listener(pod, number, false)?.role);
    let first = purposes.next()??;
    if purposes.all(|other| other == Some(first)) { Some(first) } else { None }
}
