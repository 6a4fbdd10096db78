//! What a port's names say for and against it, to each kind of caller.

use std::rc::Rc;

use super::metrics::{METRICS_PATH, serves_metrics};
use super::offer::{Candidate, Offer, weigh_purpose};
use super::probes;
use super::request::{CallPurpose, Request};
use super::scheme::{self, named_tls};
use crate::facts::names::{is_misspelling, likeness, words};
use crate::facts::{CONVENTIONS, PortPurpose};
use crate::infer::clue::Clue;
use crate::infer::protocol::all_speak_tls;
use crate::infer::served::Served;
use crate::infer::veto::{Doubt, Veto};
use crate::kube::{Field, Port};

pub fn weigh<'a>(request: &Request<'a>, candidate: &mut Candidate<'a>, offers: &[Rc<Offer<'a>>]) {
    let offer = Rc::clone(&candidate.value);
    if !offer.is_declared() {
        return;
    }
    let name = offer.name.unwrap_or_default();
    for asked in [request.wanted_name(), request.front_name].into_iter().flatten() {
        if asked == name {
            continue;
        }
        if is_misspelling(name, asked) {
            candidate.support(Clue::Misspelling, offer.at);
        } else {
            candidate.support(Clue::LikeName(likeness(name, asked)), offer.at);
        }
    }
    scheme::weigh(request, candidate, &offer);
    match request.call {
        CallPurpose::Probe(_, probe) => probes::weigh(request, candidate, probe.handler, offers),
        CallPurpose::Scrape => for_scrape(request, candidate, &offer),
        CallPurpose::Forward => for_service(request, candidate, &offer),
        CallPurpose::Webhook => for_webhook(request, candidate, &offer),
        CallPurpose::Route => for_route(request, candidate, &offer),
    }
}

fn for_scrape<'a>(request: &Request<'a>, candidate: &mut Candidate<'a>, offer: &Offer<'a>) {
    weigh_purpose(candidate, request.purpose);
    candidate.fits = offer.ports.iter().all(|port| serves_metrics(request.graph, port));
    if !candidate.fits && names_an_exporter(request, offer) {
        candidate.veto(Veto::NoSignOfMetrics, offer.at);
    }
    let scheme_agrees = named_tls(offer) != Some(true) || request.named_tls == Some(true);
    if offer.role() == Some(PortPurpose::Web) && scheme_agrees {
        candidate.support(Clue::NamedForProtocol, offer.at);
    }
    if offer.role() != Some(PortPurpose::Metrics)
        && let Some(metrics_port) = metrics_port_of_pods(offer)
    {
        candidate.veto(Veto::ServedElsewhere, metrics_port);
    }
}

/// A monitor is often rendered while its exporter is off. Unless it asks for the web port under another
/// name, or the pods' settings speak of metrics, the application's own port is no stand-in.
fn names_an_exporter<'a>(request: &Request<'a>, offer: &Offer<'a>) -> bool {
    let (Some(wanted), Some(name)) = (request.wanted_name(), offer.name) else { return false };
    if PortPurpose::of(wanted) == Some(PortPurpose::Web) || is_misspelling(name, wanted) {
        return false;
    }
    // A path of its own says that the application serves them.
    if request.path.is_some_and(|path| path != METRICS_PATH) {
        return false;
    }
    !offer.backends.iter().any(|&(pod, _)| request.graph.mentions(pod, "metrics"))
}

/// Where a pod behind the offer declares a port that is named for metrics.
fn metrics_port_of_pods<'a>(offer: &Offer<'a>) -> Option<Field<'a>> {
    for (pod, _) in &offer.backends {
        for port in pod.ports() {
            if port.name.and_then(PortPurpose::of) == Some(PortPurpose::Metrics) {
                return Some(port.at);
            }
        }
    }
    None
}

fn for_service<'a>(request: &Request<'a>, candidate: &mut Candidate<'a>, offer: &Offer<'a>) {
    if may_be_scaffold_leftover(request, offer) {
        return;
    }
    if offer.has_name_of(request) {
        candidate.support(Clue::SameName, offer.at);
    }
    if is_namesake_in_another_container(request, offer) {
        candidate.doubt(Doubt::OtherContainer);
    }
    let asks_by_name = request.wanted_name().is_some();
    let is_named_otherwise = match (request.front_name, offer.name) {
        (Some(front_name), Some(name)) => likeness(front_name, name) == 0,
        _ => false,
    };
    let has_same_number = offer.has_number_of(request);
    if has_same_number && (asks_by_name || !is_named_otherwise) {
        candidate.support(Clue::SameNumber, offer.at);
    }
    let has_same_purpose = offer.role() == request.purpose;
    let wants_web = request.purpose == Some(PortPurpose::Web);
    // A Service's `http` or `https` is too common a name to rule out a port with the same number.
    if has_same_purpose || !(wants_web && has_same_number) {
        weigh_purpose(candidate, request.purpose);
    }
    let is_called_by_webhook = request.tls.is_some() && request.purpose == Some(PortPurpose::Webhook);
    if is_called_by_webhook && has_same_purpose && asks_by_name {
        candidate.support(Clue::NamedForCaller, offer.at);
    }
    if let Some(name) = offer.name
        && words(name).len() > 1
    {
        candidate.support(Clue::LikeReferrer(likeness(name, request.link.from().name)), offer.at);
    }
    // A Service for metrics is often there while its exporter is off, and a web port need not serve them.
    if !has_same_purpose && !wants_web {
        candidate.fits = false;
    }
    if request.wanted_name().is_some_and(names_a_feature) {
        candidate.fits = false;
    }
}

/// Where two containers have a port for one purpose, one name gets a prefix, as in `proxy-status` beside
/// `status`. The Service's other ports show which container it is for.
fn is_namesake_in_another_container<'a>(request: &Request<'a>, offer: &Offer<'a>) -> bool {
    let (Some(wanted), Some(name)) = (request.wanted_name(), offer.name) else { return false };
    let Some(&(pod, _)) = offer.backends.first() else { return false };
    let Some(container) = pod.containers_with(Port::Name(name)).next() else { return false };
    let fronted: Vec<_> = request.link.ports.iter().flat_map(|port| port.reached.iter()).collect();
    wanted.ends_with(name)
        && !fronted.is_empty()
        && fronted.iter().all(|port| container.declared(Port::Number(port.number)).is_none())
}

/// A scaffold's `http` port is often left at a number that nothing listens on, and a template often
/// declares the Service's own number. Neither says anything against a number that someone wrote.
fn may_be_scaffold_leftover<'a>(request: &Request<'a>, offer: &Offer<'a>) -> bool {
    let is_written_number = request.wanted_name().is_none() && request.port.field.exists();
    let may_be_copied = offer.role() == Some(PortPurpose::Web) || offer.has_number_of(request);
    if !is_written_number || !may_be_copied {
        return false;
    }
    for &(pod, number) in &offer.backends {
        if pod.is_probed_on(number) || request.graph.mentions(pod, &number.to_string()) {
            return false;
        }
    }
    true
}

/// `console` and `api` are both for HTTP, but neither stands in for the other, as `http` and `web` do.
fn names_a_feature(name: &str) -> bool {
    PortPurpose::of(name) == Some(PortPurpose::Web)
        && words(name).iter().any(|word| !CONVENTIONS.generic_web_words.contains(word.as_str()))
}

fn for_webhook<'a>(request: &Request<'a>, candidate: &mut Candidate<'a>, offer: &Offer<'a>) {
    weigh_purpose(candidate, request.purpose);
    let serves_tls = may_serve_tls(request, offer);
    if serves_tls {
        candidate.support(Clue::SpeaksTls, offer.at);
    }
    if pods_have_another_webhook_port(offer) {
        candidate.doubt(Doubt::OtherListener);
    }
    // A caller that spells out a port of its own means a listener of its own.
    let default_port = request.link.row.port.as_ref().and_then(|row| row.default);
    candidate.fits = serves_tls && request.port.wanted == default_port.map(Port::Number);
}

fn pods_have_another_webhook_port(offer: &Offer<'_>) -> bool {
    for &(pod, number) in &offer.backends {
        for port in pod.ports().filter(|port| port.number != number) {
            let purpose = port.name.and_then(PortPurpose::of).or(PortPurpose::of_number(port.number));
            if purpose == Some(PortPurpose::Webhook) {
                return true;
            }
        }
    }
    false
}

fn may_serve_tls<'a>(request: &Request<'a>, offer: &Offer<'a>) -> bool {
    if offer.role() == Some(PortPurpose::Webhook) || named_tls(offer) == Some(true) {
        return true;
    }
    if offer.ports.iter().any(|port| Served::on(request.graph, port, PortPurpose::Webhook).is_some()) {
        return true;
    }
    match all_speak_tls(request.graph, &offer.backends) {
        Some(tls) => tls.holds,
        None => {
            !offer.backends.is_empty()
                && offer.backends.iter().all(|(_, number)| CONVENTIONS.tls_numbers.contains(number))
        }
    }
}

fn for_route<'a>(request: &Request<'a>, candidate: &mut Candidate<'a>, offer: &Offer<'a>) {
    weigh_purpose(candidate, request.purpose);
    if request.wanted_name().is_some_and(names_a_feature) || offer.name.is_some_and(names_a_feature) {
        candidate.fits = false;
    } else if request.speaks_http && offer.role().is_none() && candidate.fits {
        candidate.support(Clue::NamedForProtocol, offer.at);
    }
}
