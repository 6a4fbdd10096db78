//! What the settings of the listener behind a port say for and against it.

use std::rc::Rc;

use super::metrics::{METRICS_PATH, scrape_annotation};
use super::offer::{Candidate, Offer};
use super::request::{CallPurpose, Request};
use crate::facts::{CONVENTIONS, Container, Handler, Listener, Pod, PortPurpose, Probe, names};
use crate::infer::clue::Clue;
use crate::infer::protocol::speaks_tls;
use crate::infer::veto::Veto;
use crate::kube::Port;

pub fn weigh<'a>(request: &Request<'a>, candidate: &mut Candidate<'a>) {
    let offer = Rc::clone(&candidate.value);
    for &(pod, number) in &offer.backends {
        if let Some(caller_speaks_tls) = request.tls
            && let Some(tls) = speaks_tls(request.graph, pod, number)
            && tls.holds != caller_speaks_tls
        {
            candidate.veto(Veto::CrossesTls, tls.witness.at);
        }
        let Some(listener) = request.listener(pod, number) else {
            if let Some(local) = request.graph.listener(pod, number, true)
                && local.loopback
            {
                candidate.veto(Veto::Loopback, local.origin.at);
            }
            continue;
        };
        match request.call {
            CallPurpose::Probe(container, probe) => {
                for_probe(request, candidate, pod, container, probe, listener);
            }
            CallPurpose::Forward => for_service(request, candidate, pod, listener),
            _ => by_purpose(request, candidate, listener),
        }
    }
    if matches!(request.call, CallPurpose::Scrape)
        && let Some(annotation) = offer.ports.iter().find_map(scrape_annotation)
    {
        candidate.support(Clue::Annotated, annotation);
    }
}

fn for_probe<'a>(
    request: &Request<'a>,
    candidate: &mut Candidate<'a>,
    pod: &'a Pod<'a>,
    container: &'a Container<'a>,
    probe: &Probe<'a>,
    listener: &Listener<'a>,
) {
    let of_container = request.graph.listeners(pod, container);
    if of_container.iter().all(|other| other.port != listener.port) {
        return;
    }
    // A container that declares other ports has probably moved away from the default.
    if listener.by_default && !candidate.value.is_declared() && !container.ports.is_empty() {
        return;
    }
    let answers = match probe.handler {
        Handler::Http => listener.serves(probe.path),
        Handler::Grpc => listener.role == Some(PortPurpose::Grpc),
        Handler::Tcp => false,
    };
    let may_answer = probe.handler == Handler::Tcp || may_be_main(listener.role, probe);
    if answers {
        let clue = if listener.by_default { Clue::LikelyListener } else { Clue::ListenerAnswers };
        candidate.support_by(clue, &listener.origin);
    } else if may_answer && container.ports.is_empty() {
        candidate.support_by(Clue::OnlyListener, &listener.origin);
        candidate.fits |= listener.role == Some(PortPurpose::Web);
    }
    if has_moved_from_probed_port(&candidate.value, pod, container, probe, listener) {
        candidate.support_by(Clue::MainListenerMoved, &listener.origin);
    }
}

/// Whether a port with this purpose may be the application's main one, as far as the probe goes.
fn may_be_main(purpose: Option<PortPurpose>, probe: &Probe<'_>) -> bool {
    match purpose {
        None | Some(PortPurpose::Web) => true,
        Some(PortPurpose::Wire) => probe.handler == Handler::Tcp,
        Some(_) => false,
    }
}

/// Whether a setting moved the listener to the offered port, and left the probe at the old number.
fn has_moved_from_probed_port<'a>(
    offer: &Offer<'a>,
    pod: &Pod<'a>,
    container: &Container<'a>,
    probe: &Probe<'a>,
    listener: &Listener<'a>,
) -> bool {
    let Port::Number(probed) = probe.port else { return false };
    if !offer.is_declared() || listener.by_default {
        return false;
    }
    if listener.left_ports.contains(&probed) {
        return true;
    }
    if pod.containers.len() != 1 || container.ports.len() != 1 {
        return false;
    }
    if !CONVENTIONS.main_numbers.contains(&probed) && PortPurpose::of_number(probed).is_none() {
        return false;
    }
    if !may_be_main(listener.role, probe) || !may_be_main(offer.name.and_then(PortPurpose::of), probe) {
        return false;
    }
    let is_named_for_tls = offer.name.and_then(names::says_tls) == Some(true);
    listener.speaks_tls().unwrap_or(is_named_for_tls) == probe.tls
}

fn for_service<'a>(
    request: &Request<'a>,
    candidate: &mut Candidate<'a>,
    pod: &'a Pod<'a>,
    listener: &Listener<'a>,
) {
    let is_declared = candidate.value.is_declared();
    let is_configured = !listener.by_default;
    let has_other_purpose = match (listener.role, request.purpose) {
        (Some(served), Some(wanted)) => wanted != PortPurpose::Web && !served.can_serve(wanted),
        _ => false,
    };
    if is_configured && request.front_number == Some(listener.port) && !has_other_purpose {
        candidate.support_by(Clue::ListenerHasOwnNumber, &listener.origin);
    }
    if let Some(served @ (PortPurpose::Metrics | PortPurpose::Webhook | PortPurpose::Health)) = listener.role
        && request.purpose == Some(served)
    {
        // Only a webhook's call proves what the port is for; a name merely suggests it.
        if is_configured && (request.tls.is_some() || is_declared) {
            candidate.support_by(Clue::ListenerInRole(served), &listener.origin);
        } else if is_configured || request.wanted_name().is_some() {
            candidate.support_by(Clue::LikelyListener, &listener.origin);
        }
    }
    if is_configured && is_declared && is_the_only_web_port(request, pod, listener) {
        candidate.support_by(Clue::MainListenerMoved, &listener.origin);
    }
}

/// Whether a Service that forwards to a number can only have meant the pod's one port, which is probed.
fn is_the_only_web_port<'a>(request: &Request<'a>, pod: &Pod<'a>, listener: &Listener<'a>) -> bool {
    if request.wanted_name().is_some() {
        return false;
    }
    if pod.ports().count() != 1 || !pod.is_probed_on(listener.port) {
        return false;
    }
    matches!(request.purpose, None | Some(PortPurpose::Web))
        && matches!(listener.role, None | Some(PortPurpose::Web))
}

fn by_purpose<'a>(request: &Request<'a>, candidate: &mut Candidate<'a>, listener: &Listener<'a>) {
    let (Some(served), Some(wanted)) = (listener.role, request.purpose) else { return };
    if served == wanted && served != PortPurpose::Web {
        candidate.support_by(Clue::LikelyListener, &listener.origin);
        return;
    }
    let serves_metrics_too = wanted == PortPurpose::Metrics && listener.serves(METRICS_PATH);
    let is_named_for_it = candidate.value.role() == Some(wanted);
    if !served.can_serve(wanted) && !serves_metrics_too && !is_named_for_it {
        candidate.veto(Veto::OtherRole(served), listener.origin.at);
    }
}
