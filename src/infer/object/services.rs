//! The clues that only a Service gives: its ports, its pods and its other callers.

use super::search::{Candidate, Candidates, ObjectSearch};
use super::service_port::{has_port, port_on};
use super::{names, webhooks};
use crate::facts::{PortPurpose, Service, ServicePort};
use crate::infer::clue::Clue;
use crate::infer::veto::{Doubt, Veto};
use crate::kube::{Field, Kind, may_be_same};
use crate::links::{Call, Graph, Known};

pub fn weigh<'a>(search: &ObjectSearch<'a>, candidates: &mut Candidates<'a>) {
    let ObjectSearch { graph, link, .. } = *search;
    let call = Call::of(link);
    if call.is_some_and(|call| webhooks::trusts_another_release(search, call)) {
        candidates.clear();
        return;
    }
    let (mut nearby, is_complete) = search.nearby();
    if let Some(call) = call {
        nearby.extend(webhooks::named_by_trusted_certificate(graph, call));
    }
    let with_port: Vec<Known<'a>> =
        nearby.iter().copied().filter(|known| has_port(graph, link, *known)).collect();
    for &known in &nearby {
        let Some(service) = rendered_service(graph, known) else { continue };
        if let Some(call) = call {
            webhooks::by_certificate(search, candidates, call, service);
        }
        if with_port.contains(&known) {
            names::weigh(search, candidates.of(known), &with_port);
            let is_sole = is_complete && with_port.iter().all(|other| *other == known);
            by_use(search, candidates, service, is_sole);
        }
    }
    let supported: Vec<Known<'a>> = candidates.supported().map(|candidate| candidate.value).collect();
    for known in supported {
        let Some(service) = rendered_service(graph, known) else { continue };
        match call {
            Some(call) => webhooks::judge(search, candidates, call, service),
            None => judge(search, candidates, service),
        }
    }
}

/// `None` for a Service that an operator makes, whose ports and pods the render does not show.
fn rendered_service<'a>(graph: &'a Graph<'a>, known: Known<'a>) -> Option<&'a Service<'a>> {
    if known.made.is_some() {
        return None;
    }
    graph.service(known.object)
}

/// Who else leads to the Service, and whom it leads to.
fn by_use<'a>(
    search: &ObjectSearch<'a>,
    candidates: &mut Candidates<'a>,
    service: &'a Service<'a>,
    is_sole: bool,
) {
    let ObjectSearch { graph, link, named } = *search;
    let known = Known::real(graph, service.object);
    let candidate = candidates.of(known);
    if link.from().kind != Kind::Workload
        && let Some(pod) = service.pods.iter().find(|pod| pod.owner.name == named.name)
    {
        candidate.support(Clue::WorkloadsName, pod.owner.name_field());
    }
    let at = service.object.name_field();
    if named.field == link.from().spec().get("serviceName") {
        if !could_govern(search, candidate, service) {
            candidates.remove(&known);
            return;
        }
        candidate.support(Clue::SelectsThesePods, at);
        if service.is_headless() {
            candidate.support(Clue::Headless, at);
        }
        return;
    }
    if named.address().is_some() || !has_related_name(search, known) {
        return;
    }
    if is_sole {
        candidate.support(Clue::Only, at);
    }
    if let Some(call) = Call::of(link) {
        webhooks::by_use(search, candidate, call, service);
    }
}

/// Whether it would be of use as the `serviceName` of the StatefulSet that refers.
fn could_govern<'a>(search: &ObjectSearch<'a>, candidate: &Candidate<'a>, service: &Service<'a>) -> bool {
    let stateful_set = search.link.from();
    if !service.pods.iter().any(|pod| pod.owner == stateful_set) {
        return false;
    }
    if candidate.has(&Clue::ReleasePrefix) || candidate.has(&Clue::Misspelling) {
        return true;
    }
    // Only a headless Service gives pods names, and only peers need them.
    let has_peers = stateful_set.spec().get("replicas").json().as_u64().is_some_and(|count| count > 1);
    service.is_headless() && has_peers
}

/// An unrelated name is another release's Service, or that of a component that is off.
fn has_related_name<'a>(search: &ObjectSearch<'a>, known: Known<'a>) -> bool {
    if names::is_alike(search, known) {
        return true;
    }
    if Call::of(search.link).is_none() || !may_be_same(known.namespace, search.named.namespace) {
        return false;
    }
    search.is_named_for(PortPurpose::Webhook) || known.name == search.link.from().name
}

/// What speaks against a Service, for any caller but the API server.
fn judge<'a>(search: &ObjectSearch<'a>, candidates: &mut Candidates<'a>, service: &'a Service<'a>) {
    let ObjectSearch { graph, link, named } = *search;
    let known = Known::real(graph, service.object);
    if known.name == named.name && !has_port(graph, link, known) {
        candidates.remove(&known);
        return;
    }
    let candidate = candidates.of(known);
    if let Some(claim) = claim_of_rival(search, known) {
        candidate.veto(Veto::Claimed, claim);
    }
    let is_named_for_it = known.name == link.from().name
        || candidate.has(&Clue::Renamed)
        || candidate.has(&Clue::ReleasePrefix);
    if !is_named_for_it {
        let purpose = port_on(graph, link, service).and_then(ServicePort::role);
        if purpose == Some(PortPurpose::Metrics) && !search.is_named_for(PortPurpose::Metrics) {
            candidate.veto(Veto::OtherRole(PortPurpose::Metrics), service.object.name_field());
        }
        if service.is_headless() && !candidate.has(&Clue::Headless) {
            candidate.doubt(Doubt::Headless);
        }
    }
}

/// Where another reference of this kind names the Service, if only one may have it.
fn claim_of_rival<'a>(search: &ObjectSearch<'a>, known: Known<'a>) -> Option<Field<'a>> {
    let link = search.link;
    if !link.row.exclusive {
        return None;
    }
    let mut others = search.graph.links_naming(known);
    let rival = others.find(|other| other.row.policy == link.row.policy && !link.is_twin_of(other))?;
    Some(rival.named()?.field)
}
