//! The ports that a reference could be pointed at.

use std::rc::Rc;

use super::request::{CallPurpose, Request};
use crate::facts::{Container, Pod, PortPurpose, Target, TargetPort};
use crate::infer::candidates;
use crate::infer::clue::Clue;
use crate::infer::veto::Veto;
use crate::kube::{Field, Port};
use crate::links::Layer;

pub type Candidate<'a> = candidates::Candidate<'a, Rc<Offer<'a>>>;

/// A port that a reference could be pointed at. One name reaches the ports that have it on all
/// targets, so they are one offer.
pub struct Offer<'a> {
    pub name: Option<&'a str>,
    pub number: u16,
    pub at: Field<'a>,
    /// Empty for a listener that the targets do not declare.
    pub ports: Vec<TargetPort<'a>>,
    /// Each pod that answers, and its port.
    pub backends: Vec<(&'a Pod<'a>, u16)>,
}

impl PartialEq for Offer<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.at, self.name, self.number) == (other.at, other.name, other.number)
    }
}

impl<'a> Offer<'a> {
    /// Whether it stands in the `ports` of a Service or container.
    pub fn is_declared(&self) -> bool {
        !self.ports.is_empty()
    }

    /// Its names on the Service and on the containers behind it.
    pub fn names(&self) -> Vec<&'a str> {
        self.ports.iter().flat_map(TargetPort::names).collect()
    }

    /// What its names, or else its number, say that it is for.
    pub fn role(&self) -> Option<PortPurpose> {
        PortPurpose::of_any(self.names().into_iter().map(Some)).or(PortPurpose::of_number(self.number))
    }

    /// Whether it has the name of the Service port that is to lead to it.
    pub fn has_name_of(&self, request: &Request<'a>) -> bool {
        self.name.is_some() && self.name == request.front_name
    }

    /// Likewise its number.
    pub fn has_number_of(&self, request: &Request<'a>) -> bool {
        request.front_number == Some(self.number)
    }

    pub fn is_probed_over_http(&self) -> bool {
        self.backends.iter().any(|(pod, number)| pod.http_probes_on(*number).next().is_some())
    }

    pub fn reaches_several_ports_of_a_pod(&self) -> bool {
        let mut backends: Vec<(usize, u16)> =
            self.backends.iter().map(|(pod, number)| (pod.owner.id, *number)).collect();
        backends.sort_unstable();
        backends.dedup();
        backends.windows(2).any(|pair| pair[0].0 == pair[1].0)
    }
}

/// The declared ports of the request's targets, and then the undeclared ones.
pub fn all<'a>(request: &Request<'a>) -> Vec<Offer<'a>> {
    let link = request.link;
    // A container's port can be called by its number, whether it is declared or not.
    let takes_any_number =
        link.row.port.as_ref().is_none_or(|row| row.first_form().layer == Layer::Container);
    let mut offers = Vec::new();
    for &target in link.targets.iter() {
        for port in declared_ports(request, target) {
            if port.protocol == request.port.protocol {
                add_declared(&mut offers, port, takes_any_number);
            }
        }
    }
    if !takes_any_number {
        return offers;
    }
    for pod in link.targets.iter().filter_map(|target| target.pod()) {
        for (number, at) in numbers_in_use(request, pod) {
            let is_offered = offers.iter().any(|offer| offer.number == number);
            if !is_offered && request.port.wanted != Some(Port::Number(number)) {
                let backends = vec![(pod, number)];
                offers.push(Offer { name: None, number, at, ports: Vec::new(), backends });
            }
        }
    }
    offers
}

/// A probe sees only its own container. Any other caller sees the whole pod.
fn containers_in_reach<'a>(request: &Request<'a>, pod: &'a Pod<'a>) -> &'a [Container<'a>] {
    match request.call {
        CallPurpose::Probe(container, _) => std::slice::from_ref(container),
        _ => &pod.containers,
    }
}

fn declared_ports<'a>(request: &Request<'a>, target: Target<'a>) -> Vec<TargetPort<'a>> {
    let mut ports = Vec::new();
    if target.service().is_some() {
        ports.extend(target.ports());
    }
    if let Some(pod) = target.pod() {
        for container in containers_in_reach(request, pod) {
            ports.extend(container.ports.iter().map(|port| target.declaring(port)));
        }
    }
    ports
}

fn add_declared<'a>(offers: &mut Vec<Offer<'a>>, port: TargetPort<'a>, joins_by_number: bool) {
    for offer in offers.iter_mut() {
        let has_same_name = port.name.is_some() && offer.name == port.name;
        if has_same_name || (joins_by_number && offer.number == port.number) {
            offer.ports.push(port);
            offer.backends.extend(port.backends());
            return;
        }
    }
    offers.push(Offer {
        name: port.name,
        number: port.number,
        at: port.at,
        ports: vec![port],
        backends: port.backends(),
    });
}

/// The numbers on which a pod may answer though it does not declare them, and where each is written.
fn numbers_in_use<'a>(request: &Request<'a>, pod: &'a Pod<'a>) -> Vec<(u16, Field<'a>)> {
    let mut numbers = Vec::new();
    if let Some(written @ Port::Name(_)) = request.port.wanted
        && let Some(quoted_number) = written.digits()
    {
        numbers.push((quoted_number, request.port.field));
    }
    for container in containers_in_reach(request, pod) {
        for listener in request.graph.listeners(pod, container) {
            if request.port.protocol == "TCP" && pod.may_show(listener) {
                numbers.push((listener.port, listener.origin.at));
            }
        }
    }
    let CallPurpose::Probe(container, _) = request.call else { return numbers };
    if let Some(of_other_container) = request.port.wanted.and_then(|written| pod.declared(written)) {
        numbers.push((of_other_container.number, of_other_container.at));
    }
    for probe in &container.probes {
        if let Some(number) = container.resolve(probe.port) {
            numbers.push((number, probe.at));
        }
    }
    numbers
}

/// A port with the wanted purpose is supported, and one that cannot serve it is passed over.
pub fn weigh_purpose(candidate: &mut Candidate<'_>, wanted: Option<PortPurpose>) {
    let (Some(purpose), Some(wanted)) = (candidate.value.role(), wanted) else { return };
    let at = candidate.value.at;
    if !purpose.can_serve(wanted) {
        candidate.veto(Veto::OtherRole(purpose), at);
    } else if purpose == wanted && purpose != PortPurpose::Wire {
        candidate.support(Clue::SameRole(purpose), at);
    }
}
