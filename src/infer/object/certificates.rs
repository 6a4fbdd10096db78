//! The clues that the certificate behind a webhook or Service gives, for an injected CA and for a
//! mounted key pair.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use super::makers::settings_that_ask_for;
use super::search::{Candidates, ObjectSearch};
use crate::facts::Pod;
use crate::facts::names::{are_alike, covers, suggests_tls, words};
use crate::infer::clue::{Clue, Strength};
use crate::infer::served::Served;
use crate::infer::veto::Doubt;
use crate::kube::{Field, Kind, Object, is_filled_in_later, may_be_same};
use crate::links::{Authority, Call, INJECT_FROM, Known, State};

/// Whether the caller has what it needs without an injected CA.
pub fn has_own_bundle(calls: &[Call<'_>]) -> bool {
    calls.iter().any(|call| {
        call.trusted().is_some()
            || call.skips_verification()
            || call.ca_bundle().str().is_some_and(is_filled_in_later)
    })
}

/// For a CA that is injected into a webhook. True if that settles it, so that like names do not count.
pub fn for_injected_ca<'a>(
    search: &ObjectSearch<'a>,
    candidates: &mut Candidates<'a>,
    calls: &[Call<'a>],
) -> bool {
    let ObjectSearch { graph, named, .. } = *search;
    if let Some(setting) = setting_of_called_pods(search, calls) {
        let secret = Known { kind: named.kind, name: named.name, ..Known::real(graph, setting.object) };
        if cannot_be_right(search) || !may_be_same(secret.namespace, named.namespace) {
            candidates.of(secret).support(Clue::ToldToThePods, setting);
        }
        return true;
    }
    let Some(served) = Served::to_all(graph, calls) else { return has_own_bundle(calls) };
    let Some(certificate) = served.certificate() else {
        let is_shown = served.strength == Strength::Chain && !cannot_be_right(search);
        return is_shown || has_own_bundle(calls);
    };
    for candidate in candidates.supported() {
        let other = candidate.value.object;
        if other.kind == Kind::Certificate && graph.have_one_authority(certificate, other) == Some(true) {
            candidate.support(Clue::SignsWhatIsServed, other.name_field());
        }
    }
    if !has_own_bundle(calls) {
        offer_served_certificate(search, candidates, certificate, served.mount.name);
    }
    true
}

/// No object outside the render could make the reference work.
fn cannot_be_right(search: &ObjectSearch<'_>) -> bool {
    search.link.state == State::Broken || search.is_placeholder()
}

/// The setting that tells the webhook's own pods to keep the wanted Secret.
fn setting_of_called_pods<'a>(search: &ObjectSearch<'a>, calls: &[Call<'a>]) -> Option<Field<'a>> {
    if search.named.kind != "Secret" {
        return None;
    }
    for setting in settings_that_ask_for(search.graph, search.named) {
        for service in calls.iter().filter_map(|call| call.service) {
            if service.pods.iter().any(|pod| pod.owner == setting.object) {
                return Some(setting);
            }
        }
    }
    None
}

/// Supports the Certificate that the webhook serves, or its Secret, unless the written name may be its CA's.
fn offer_served_certificate<'a>(
    search: &ObjectSearch<'a>,
    candidates: &mut Candidates<'a>,
    certificate: &'a Object<'a>,
    mount: Field<'a>,
) {
    let ObjectSearch { graph, named, .. } = *search;
    if let Some(issuer) = graph.issuer(certificate)
        && issuer.spec().at(&["ca", "secretName"]).str() == Some(named.name)
    {
        return;
    }
    let made = graph.made_by(certificate).find(|made| made.kind == named.kind);
    let known = made.unwrap_or(Known::real(graph, certificate));
    // With a root outside the render, an unlike name may be that root's.
    let root_is_outside = !matches!(graph.authority(certificate), Authority::Root(_));
    let may_name_root = root_is_outside && !cannot_be_right(search) && !are_alike(known.name, named.name);
    if may_name_root {
        let is_used_by_issuer = graph.links_naming(known).any(|link| link.from().kind == Kind::Issuer);
        if is_used_by_issuer || !may_be_same(known.namespace, named.namespace) {
            return;
        }
    }
    let candidate = candidates.of(known);
    if may_name_root && candidate.strength().is_none() {
        candidate.doubt(Doubt::RootElsewhere);
    }
    candidate.support(Clue::ServedByWebhook, mount);
}

/// For a key pair that a pod mounts: the certificates that its Services and their callers expect.
pub fn for_mounted_key_pair<'a>(
    search: &ObjectSearch<'a>,
    candidates: &mut Candidates<'a>,
    pod: &'a Pod<'a>,
    nearby: &[Known<'a>],
) {
    let ObjectSearch { graph, named, .. } = *search;
    for service in graph.services_of(pod) {
        for call in graph.calls_to(service) {
            by_injected_certificate(search, candidates, call);
        }
        for &known in nearby {
            if !are_alike(known.name, named.name) && subject(known.name) != subject(named.name) {
                continue;
            }
            let dns_names = known.object.spec().get("dnsNames");
            if graph.hosts(service.object).iter().any(|host| covers(dns_names.strings(), host)) {
                candidates.of(known).support(Clue::CertificateNamesPeer, dns_names);
            }
        }
    }
}

/// If this mount answers the call, it should hold the Certificate that the caller trusts.
fn by_injected_certificate<'a>(search: &ObjectSearch<'a>, candidates: &mut Candidates<'a>, call: Call<'a>) {
    let graph = search.graph;
    let Some(certificate) = graph.injected(call.caller) else { return };
    let Some(served) = Served::to(graph, call) else { return };
    if served.mount.name != search.named.field || served.strength != Strength::Chain {
        return;
    }
    for secret in graph.made_by(certificate) {
        if graph.links_naming(secret).next().is_none() {
            candidates.of(secret).support(Clue::InjectedForThisMount, call.caller.annotation(INJECT_FROM));
        }
    }
}

/// The words of a Secret's name that say what it is for.
fn subject(secret: &str) -> BTreeSet<SmolStr> {
    let mut words = words(secret);
    words.retain(|word| !suggests_tls(word) && word != "secret");
    words
}
