//! What a port's name says about whether it would answer a probe.

use std::rc::Rc;

use super::offer::{Candidate, Offer, weigh_purpose};
use super::request::Request;
use super::scheme::{named_tls, speaks_http};
use crate::facts::names::likeness;
use crate::facts::{Handler, PortPurpose};
use crate::infer::clue::Clue;
use crate::infer::veto::Veto;

pub fn weigh<'a>(
    request: &Request<'a>,
    candidate: &mut Candidate<'a>,
    handler: Handler,
    offers: &[Rc<Offer<'a>>],
) {
    let offer = Rc::clone(&candidate.value);
    let purpose = offer.role();
    let shares_a_word = match (request.wanted_name(), offer.name) {
        (Some(wanted), Some(name)) => likeness(wanted, name) > 0,
        _ => false,
    };
    // The stock name of a chart's scaffold says nothing against any HTTP port.
    let is_stock_name = request.purpose == Some(PortPurpose::Web)
        && purpose.is_some_and(|purpose| purpose.speaks_http() || purpose == PortPurpose::Admin);
    if purpose == request.purpose || !(is_stock_name || shares_a_word) {
        weigh_purpose(candidate, request.purpose);
    }
    let is_for_health = purpose == Some(PortPurpose::Health);
    let end_of_path = request.path.unwrap_or_default().rsplit('/').next();
    if is_for_health && offer.name.is_some() && offer.name == end_of_path {
        candidate.support(Clue::NamedByPath, offer.at);
    }
    match handler {
        Handler::Http => for_http_probe(request, candidate, &offer, offers),
        Handler::Grpc => {
            if let Some(purpose @ (PortPurpose::Health | PortPurpose::Grpc)) = purpose {
                candidate.support(Clue::SameRole(purpose), offer.at);
            }
            candidate.fits |= purpose == Some(PortPurpose::Grpc);
        }
        Handler::Tcp => {
            if is_for_health {
                candidate.support(Clue::SameRole(PortPurpose::Health), offer.at);
            }
            // Every port speaks TCP, so that says nothing for one port among several.
            candidate.fits = is_for_health || shares_a_word || has_one_declared_port(offers);
        }
    }
}

fn for_http_probe<'a>(
    request: &Request<'a>,
    candidate: &mut Candidate<'a>,
    offer: &Offer<'a>,
    offers: &[Rc<Offer<'a>>],
) {
    let Some(purpose) = offer.role() else { return };
    let is_plain = request.tls == Some(false);
    let asks_for_metrics = request.path.unwrap_or_default().contains("metrics");
    match purpose {
        PortPurpose::Webhook if is_plain => {
            let may_be_plain = named_tls(offer) == Some(false) || offer.is_probed_over_http();
            if !may_be_plain {
                candidate.veto(Veto::NamedForOtherScheme, offer.at);
            }
        }
        PortPurpose::Web if is_plain || offers.iter().all(|other| named_tls(other) != Some(true)) => {
            candidate.support(Clue::NamedForProtocol, offer.at);
        }
        PortPurpose::Metrics if asks_for_metrics => {
            if has_one_declared_port(offers) {
                // That outweighs a sibling container's port name, which a copied probe often keeps.
                candidate.support(Clue::OtherField, offer.at);
                candidate.support(Clue::NamedByPath, offer.at);
            } else {
                candidate.support(Clue::SameRole(purpose), offer.at);
            }
        }
        _ if asks_for_metrics => {}
        PortPurpose::Health => candidate.support(Clue::SameRole(purpose), offer.at),
        PortPurpose::Admin if speaks_http(request, offer) => {
            candidate.support(Clue::NamedForProtocol, offer.at);
        }
        PortPurpose::Metrics if is_plain && is_main_port_recognised(offers) => {
            candidate.support(Clue::NamedForProtocol, offer.at);
        }
        _ => {}
    }
}

fn has_one_declared_port(offers: &[Rc<Offer<'_>>]) -> bool {
    offers.iter().filter(|offer| offer.is_declared()).count() == 1
}

/// Health is served beside metrics about as often as on the main port, whatever that is called. So
/// the metrics port gets no clue while a port of unknown purpose, which gets none, may be the main one.
fn is_main_port_recognised(offers: &[Rc<Offer<'_>>]) -> bool {
    let mut all_are_recognised = true;
    for offer in offers.iter().filter(|offer| offer.is_declared()) {
        match offer.role() {
            Some(PortPurpose::Web) => return true,
            Some(_) => {}
            None => all_are_recognised = false,
        }
    }
    all_are_recognised
}
