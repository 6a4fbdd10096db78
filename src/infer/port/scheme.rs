//! Whether a port speaks the caller's protocol: HTTP or not, and TLS or not.

use super::offer::{Candidate, Offer};
use super::request::{CallPurpose, Request};
use crate::facts::names::{says_tls, words};
use crate::facts::{CONVENTIONS, PortPurpose};
use crate::infer::clue::Clue;
use crate::infer::protocol::{self, speaks_tls};
use crate::infer::veto::Veto;

pub fn weigh<'a>(request: &Request<'a>, candidate: &mut Candidate<'a>, offer: &Offer<'a>) {
    let is_http = speaks_http(request, offer);
    if request.speaks_http
        && !is_http
        && let Some(purpose @ (PortPurpose::Wire | PortPurpose::Grpc)) = offer.role()
    {
        candidate.veto(Veto::OtherProtocol(purpose), offer.at);
    }
    let mirrors_front = offer.has_number_of(request) || offer.has_name_of(request);
    let wants_tls = request.tls.or(request.named_tls) == Some(true);
    if !mirrors_front && is_named_for_other_scheme(request, offer) {
        candidate.veto(Veto::NamedForOtherScheme, offer.at);
    } else if is_http && wants_tls && named_tls(offer) == Some(true) {
        candidate.support(Clue::NamedForProtocol, offer.at);
    }
    if request.speaks_http {
        candidate.fits |= is_http;
    } else {
        candidate.fits |= request.purpose.is_some() && offer.role() == request.purpose;
    }
}

/// What the port's name, or else its number, says about TLS.
pub fn named_tls(offer: &Offer<'_>) -> Option<bool> {
    if let Some(by_name) = offer.name.and_then(says_tls) {
        return Some(by_name);
    }
    if CONVENTIONS.tls_numbers.contains(&offer.number) {
        return Some(true);
    }
    if offer.number == CONVENTIONS.scheme_defaults.http { Some(false) } else { None }
}

fn is_named_for_other_scheme<'a>(request: &Request<'a>, offer: &Offer<'a>) -> bool {
    match named_tls(offer) {
        Some(true) if request.named_tls == Some(false) => true,
        Some(true) => request.tls == Some(false) && !is_tls_known(request, offer),
        // `http` is too common a name to prove plain text against a caller that states TLS.
        Some(false) => request.named_tls == Some(true) && !matches!(request.call, CallPurpose::Scrape),
        None => false,
    }
}

/// Whether more than a name shows if a pod behind the port speaks TLS.
fn is_tls_known<'a>(request: &Request<'a>, offer: &Offer<'a>) -> bool {
    offer.backends.iter().any(|&(pod, number)| speaks_tls(request.graph, pod, number).is_some())
}

/// What the pods show counts before the port's name, and holds only if it does for all of them.
pub fn speaks_http<'a>(request: &Request<'a>, offer: &Offer<'a>) -> bool {
    let by_name = is_named_for_http(offer);
    let mut backends = offer.backends.iter();
    (by_name || !offer.backends.is_empty())
        && backends.all(|&(pod, number)| protocol::speaks_http(request.graph, pod, number).unwrap_or(by_name))
}

/// An unknown purpose is no evidence of HTTP.
fn is_named_for_http(offer: &Offer<'_>) -> bool {
    let purpose = offer.role();
    if purpose.is_some_and(PortPurpose::speaks_http) {
        return true;
    }
    for name in offer.names() {
        if words(name).iter().any(|word| word.starts_with("http")) {
            return true;
        }
    }
    if offer.at.get("appProtocol").str().unwrap_or_default().starts_with("http") {
        return true;
    }
    purpose.is_none()
        && (CONVENTIONS.http_numbers.contains(&offer.number)
            || CONVENTIONS.tls_numbers.contains(&offer.number))
}
