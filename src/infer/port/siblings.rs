//! What the other callers of a port say. One that does the same agrees; any other has a claim on it.

use std::rc::Rc;

use super::metrics::METRICS_PATH;
use super::offer::{Candidate, Offer};
use super::request::{CallPurpose, Request};
use crate::facts::{Container, Handler, PortPurpose, Probe};
use crate::infer::clue::Clue;
use crate::infer::veto::Veto;
use crate::kube::{Field, Kind, Port};
use crate::links::{Link, PortLink};

pub fn weigh<'a>(request: &Request<'a>, candidate: &mut Candidate<'a>) {
    if let CallPurpose::Probe(container, probe) = request.call {
        among_probes(request, candidate, container, probe);
        return;
    }
    let offer = Rc::clone(&candidate.value);
    for port in &offer.ports {
        for (sibling, sibling_port) in request.graph.callers(port) {
            if !are_siblings(request.link, sibling) {
                continue;
            }
            if does_the_same(request, sibling, sibling_port) {
                candidate.support(Clue::SiblingAgrees, sibling_port.field);
            } else if has_a_claim(request, &offer, sibling, sibling_port) {
                candidate.veto(Veto::Claimed, sibling_port.field);
                // Policies that span a namespace have as many siblings as it has pods, times their own number.
                if !may_have_twins(request) {
                    return;
                }
            }
        }
    }
}

fn may_have_twins(request: &Request<'_>) -> bool {
    matches!(request.call, CallPurpose::Forward | CallPurpose::Webhook)
        || request.link.from().kind == Kind::Ingress
}

/// A chart often offers its metrics both ways, so an annotation is no rival of a monitor.
fn are_siblings(link: &Link<'_>, other: &Link<'_>) -> bool {
    link.row.port_policy() == other.row.port_policy() && is_annotation(link) == is_annotation(other)
}

fn is_annotation(link: &Link<'_>) -> bool {
    link.row.to.own
}

fn does_the_same<'a>(request: &Request<'a>, sibling: &Link<'a>, sibling_port: &PortLink<'a>) -> bool {
    match request.call {
        CallPurpose::Forward => is_same_port_of_a_like_service(request, sibling_port),
        // One that spells out another port means another listener.
        CallPurpose::Webhook if request.port.field.exists() => false,
        CallPurpose::Webhook => is_from_api_service(sibling) == is_from_api_service(request.link),
        _ => request.link.is_twin_of(sibling),
    }
}

fn is_from_api_service(link: &Link<'_>) -> bool {
    link.from().kind == Kind::ApiService
}

fn is_same_port_of_a_like_service<'a>(request: &Request<'a>, other: &PortLink<'a>) -> bool {
    if request.wanted_name().is_none() || other.at.object.kind != Kind::Service {
        return false;
    }
    // A Service that is open to the world has another job than one that is not.
    if is_public(request.port.at) && !is_public(other.at) {
        return false;
    }
    other.at.get("name").str() == request.front_name
        && other.at.get("port").port_number() == request.front_number
}

fn is_public(service_port: Field<'_>) -> bool {
    matches!(service_port.object.spec().get("type").str(), Some("LoadBalancer" | "NodePort"))
}

fn has_a_claim<'a>(
    request: &Request<'a>,
    offer: &Offer<'a>,
    sibling: &Link<'a>,
    sibling_port: &PortLink<'a>,
) -> bool {
    match request.call {
        CallPurpose::Forward => !mirrors_service_port(request, offer, sibling),
        // An exporter may serve several paths on one port.
        CallPurpose::Scrape => {
            sibling_port.at.get("path").str().unwrap_or(METRICS_PATH) == request.path.unwrap_or(METRICS_PATH)
        }
        _ => true,
    }
}

/// Against another port of the same Service it takes both the name and the number.
fn mirrors_service_port<'a>(request: &Request<'a>, offer: &Offer<'a>, sibling: &Link<'a>) -> bool {
    if sibling.from() == request.link.from() {
        offer.has_name_of(request) && offer.has_number_of(request)
    } else {
        offer.has_name_of(request) || offer.has_number_of(request)
    }
}

fn among_probes<'a>(
    request: &Request<'a>,
    candidate: &mut Candidate<'a>,
    container: &'a Container<'a>,
    probe: &Probe<'a>,
) {
    let Some(&(pod, number)) = candidate.value.backends.first() else { return };
    for sibling in &container.probes {
        if container.resolve(sibling.port) != Some(number) || request.serves_other_paths(pod, number) {
            continue;
        }
        if let Some(clue) = clue_from_sibling(probe, sibling, &candidate.value) {
            candidate.support(clue, sibling.field("port"));
        }
    }
}

/// Containers often check liveness on one port and readiness on another, so a sibling only
/// agrees if it asks the same kind of question.
fn clue_from_sibling(probe: &Probe<'_>, sibling: &Probe<'_>, offer: &Offer<'_>) -> Option<Clue> {
    if let Port::Number(_) = probe.port {
        // Of two numbers, only the declared one can be the better.
        if offer.is_declared() && get_the_same_page(probe, sibling) {
            return Some(Clue::SiblingAgrees);
        }
        return None;
    }
    // A TCP probe asks no question, so nothing shows that it has its sibling's job.
    if probe.handler == Handler::Tcp {
        return Some(Clue::SiblingCallsIt);
    }
    if probe.handler == sibling.handler && have_like_paths(probe, sibling) {
        return Some(Clue::SiblingAgrees);
    }
    if probe.handler == Handler::Http && sibling.handler != Handler::Grpc && !probe.path.contains("metrics") {
        return Some(Clue::SiblingCallsIt);
    }
    None
}

/// Any server has a `/`, so that does not count.
fn get_the_same_page(probe: &Probe<'_>, sibling: &Probe<'_>) -> bool {
    let both_use_http = probe.handler == Handler::Http && sibling.handler == Handler::Http;
    both_use_http && sibling.path == probe.path && probe.path != "/"
}

fn have_like_paths(probe: &Probe<'_>, sibling: &Probe<'_>) -> bool {
    if first_segment(probe.path) == first_segment(sibling.path) {
        return true;
    }
    let health = Some(PortPurpose::Health);
    PortPurpose::of(probe.path) == health && PortPurpose::of(sibling.path) == health
}

fn first_segment(path: &str) -> Option<&str> {
    path.trim_start_matches('/').split(['/', '?']).next()
}
