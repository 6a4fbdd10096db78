//! The names by which the API server calls a Certificate's holder. Two policies need to know them.

use crate::facts::names::covers;
use crate::facts::{Mount, TargetPort};
use crate::infer::{Served, Strength};
use crate::kube::Object;
use crate::links::{Authority, Call, Graph};

/// Whether a Certificate that is served on one of `ports` also fails a webhook of the same pods.
pub fn lacks_a_called_name<'a>(
    graph: &'a Graph<'a>,
    certificate: &'a Object<'a>,
    ports: &[TargetPort<'a>],
) -> bool {
    for (pod, _) in ports.iter().flat_map(TargetPort::backends) {
        let services = graph.services_of(pod).filter(|service| !graph.is_repeat(service.object));
        for call in services.flat_map(|service| graph.calls_to(service)) {
            if lacked_name(graph, call).is_some_and(|(lacking, _)| lacking == certificate) {
                return true;
            }
        }
    }
    false
}

/// The Certificate that answers a call, and the called name, if it lacks that.
pub fn lacked_name<'a>(graph: &'a Graph<'a>, call: Call<'a>) -> Option<(&'a Object<'a>, String)> {
    if call.skips_verification() {
        return None;
    }
    let host = call.host(graph)?;
    let injected = graph.injected(call.caller);
    let served = Served::to(graph, call);
    let certificate = match &served {
        Some(served) => confirmed_certificate(graph, served, injected)?,
        None => injected.filter(|injected| is_held_behind(graph, call, injected))?,
    };
    // Two releases may write one Secret.
    if graph.are_of_two_releases(call.service?.object, certificate) || may_cover(certificate, &host) {
        return None;
    }
    // With the right Certificate injected and another one mounted, it is the mount that is wrong.
    if let Some(injected) = injected
        && Some(injected) != served.as_ref().and_then(Served::certificate)
        && covers(injected.spec().get("dnsNames").strings(), &host)
    {
        return None;
    }
    Some((certificate, host))
}

/// A merely likely mount needs the injection to confirm it.
fn confirmed_certificate<'a>(
    graph: &'a Graph<'a>,
    served: &Served<'a>,
    injected: Option<&'a Object<'a>>,
) -> Option<&'a Object<'a>> {
    let certificate = served.certificate()?;
    if served.strength == Strength::Chain || shares_root(graph, injected?, certificate) {
        return Some(certificate);
    }
    None
}

fn may_cover<'a>(certificate: &'a Object<'a>, host: &str) -> bool {
    let mut listed = certificate.spec().get("dnsNames").strings();
    covers(listed.clone(), host) || listed.any(|name| certificate.awaits_a_value_in(name))
}

fn shares_root<'a>(graph: &'a Graph<'a>, one: &'a Object<'a>, other: &'a Object<'a>) -> bool {
    one == other
        || matches!(graph.authority(one), root @ Authority::Root(_) if root == graph.authority(other))
}

/// The pods mount its Secret, or are told its name and read it through the API.
fn is_held_behind<'a>(graph: &'a Graph<'a>, call: Call<'a>, certificate: &'a Object<'a>) -> bool {
    let (Some(service), Some(secret)) = (call.service, certificate.spec().get("secretName").str()) else {
        return false;
    };
    if certificate.spec().get("isCA").is_true() || !graph.are_neighbours(certificate, service.object) {
        return false;
    }
    let mut pods = service.pods.iter();
    pods.any(|pod| {
        Mount::secrets(pod).any(|mount| mount.source_name() == secret) || graph.mentions(pod, secret)
    })
}
