//! The right name or number, in the wrong layer or field.

use std::rc::Rc;

use super::offer::{Candidate, Offer};
use super::request::{CallPurpose, Request};
use crate::facts::{Pod, ServicePort};
use crate::infer::clue::Clue;
use crate::kube::Port;

pub fn weigh<'a>(request: &Request<'a>, candidate: &mut Candidate<'a>) {
    let Some(written) = request.port.wanted else { return };
    let offer = Rc::clone(&candidate.value);
    let unquoted = written.digits().map_or(written, Port::Number);
    if unquoted != written && unquoted == Port::Number(offer.number) {
        candidate.support(Clue::Quoted, offer.at);
    } else if offer.is_declared() && unquoted.matches(offer.name, offer.number) {
        candidate.support(Clue::OtherField, offer.at);
    }
    if offer.ports.iter().any(|port| port.of_service().is_some()) {
        if offer.ports.iter().any(|port| port.of_service().is_some() && port.leads_to(unquoted)) {
            candidate.support(Clue::ContainersPort, offer.at);
        }
        return;
    }
    for &(pod, number) in &offer.backends {
        if matches!(request.call, CallPurpose::Probe(..))
            && !offer.is_declared()
            && let Some(declared) = pod.declared(written)
            && declared.number == number
        {
            candidate.support(Clue::OtherContainer, declared.at);
        }
        if may_have_a_services_port(request, &offer, pod, number)
            && let Some(service_port) = service_port_leading_to(request, pod, number, unquoted)
        {
            candidate.support(Clue::ServicesPort, service_port.at);
        }
    }
}

/// Whether the caller could have been given a Service's port in place of this port of the pod.
fn may_have_a_services_port<'a>(
    request: &Request<'a>,
    offer: &Offer<'a>,
    pod: &'a Pod<'a>,
    number: u16,
) -> bool {
    if matches!(request.call, CallPurpose::Forward) {
        return false;
    }
    offer.is_declared() && !request.serves_other_paths(pod, number)
}

/// A Service's port with the `written` name or number, that leads to the pod's port `number`.
fn service_port_leading_to<'a>(
    request: &Request<'a>,
    pod: &'a Pod<'a>,
    number: u16,
    written: Port<'_>,
) -> Option<&'a ServicePort<'a>> {
    for service in request.graph.services_of(pod) {
        if let Some(service_port) = service.port(written)
            && pod.resolve(service_port.target) == Some(number)
        {
            return Some(service_port);
        }
    }
    None
}
