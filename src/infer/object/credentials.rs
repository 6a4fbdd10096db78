//! The clues for Secrets, Certificates, issuers, accounts and all else that is no Service: what
//! each holds, and who uses it.

use super::search::{Candidate, Candidates, ObjectSearch};
use super::{certificates, misplaced, names};
use crate::facts::Datum;
use crate::infer::clue::{Clue, Strength};
use crate::infer::served::Material;
use crate::infer::veto::{Doubt, Veto};
use crate::kube::{Field, Kind, Object};
use crate::links::{Call, Content, Known, Link, State, members_of};

const DOCKER_CONFIG: &str = "kubernetes.io/dockerconfigjson";
const LEGACY_DOCKER_CONFIG: &str = "kubernetes.io/dockercfg";

pub fn weigh<'a>(search: &ObjectSearch<'a>, candidates: &mut Candidates<'a>) {
    let ObjectSearch { graph, link, named } = *search;
    let calls = graph.calls_from(link.from());
    let (mut nearby, is_complete) = search.nearby();
    nearby.retain(|known| is_of_use(search, *known) && !misplaced::is_awaited(search, *known));
    if !calls.is_empty() && certificates::for_injected_ca(search, candidates, &calls) {
        nearby.clear();
    }
    if named.holds == Some(Content::KeyPair)
        && let Some(pod) = graph.pod_of(link.from())
    {
        certificates::for_mounted_key_pair(search, candidates, pod, &nearby);
    }
    for &known in &nearby {
        let candidate = candidates.of(known);
        if like_name_counts(search, known) {
            names::weigh(search, candidate, &nearby);
        }
        by_dns_names(search, candidate, &calls);
        by_other_users(search, candidate);
        by_elimination(search, candidate, is_complete && nearby.len() == 1);
    }
    candidates.retain(|candidate| candidate.has(&Clue::ToldToThePods) || is_of_use(search, candidate.value));
    for candidate in candidates.supported() {
        veto_if_taken(search, candidate);
        by_keys(search, candidate);
    }
}

/// A cluster-wide object is usually the cluster's own, unless the render has it under a release's prefix.
fn like_name_counts(search: &ObjectSearch<'_>, known: Known<'_>) -> bool {
    if !known.object.is_cluster_wide() || known.name.ends_with(search.named.name) {
        return true;
    }
    search.link.state == State::Broken || is_from_binding(search.link)
}

fn is_from_binding(link: &Link<'_>) -> bool {
    link.from().kind == Kind::Binding
}

fn is_ca<'a>(certificate: &'a Object<'a>) -> bool {
    certificate.spec().get("isCA").is_true()
}

/// Whether it holds what is needed, and could serve without waiting for the referrer.
fn is_of_use<'a>(search: &ObjectSearch<'a>, known: Known<'a>) -> bool {
    // A key pair makes no variables, so it is no stand-in for a Secret that is read whole.
    let is_read_whole = search.named.holds.is_none() && search.link.row.member.is_none();
    if is_read_whole && search.named.stated_namespace.is_none() && will_be_a_key_pair(known) {
        return false;
    }
    holds(known.object, search.named.holds) && !waits_for_referrer(search, known.object)
}

fn will_be_a_key_pair(known: Known<'_>) -> bool {
    known.made.is_some_and(|made| made.row.keys.iter().flatten().any(|key| key == "tls.key"))
}

fn holds<'a>(object: &'a Object<'a>, content: Option<Content>) -> bool {
    let secret_type = object.root().get("type").str();
    match content {
        None => secret_type != Some(DOCKER_CONFIG),
        Some(Content::KeyPair) => !is_ca(object) && has_key_pair(object),
        Some(Content::Authority) if object.kind == Kind::Certificate => is_ca(object),
        Some(Content::Authority) => has_key_pair(object),
        Some(Content::RegistryLogin) => matches!(secret_type, Some(DOCKER_CONFIG | LEGACY_DOCKER_CONFIG)),
    }
}

fn has_key_pair<'a>(object: &'a Object<'a>) -> bool {
    object.kind == Kind::Certificate
        || Datum::find(object, "tls.crt").is_some()
        || Material::of_pem(object).is_some()
}

fn waits_for_referrer<'a>(search: &ObjectSearch<'a>, object: &'a Object<'a>) -> bool {
    let graph = search.graph;
    match object.kind {
        Kind::Certificate => graph.issuer(object) == Some(search.link.from()),
        // An issuer cannot sign while its own CA waits for the same absent issuer.
        Kind::Issuer => {
            let Some(ca) = graph.signing_certificate(object) else { return false };
            graph.links_from(ca).iter().filter_map(Link::named).any(|named| named.name == search.named.name)
        }
        _ => false,
    }
}

/// A Certificate that names the Service that the referrer calls.
fn by_dns_names<'a>(search: &ObjectSearch<'a>, candidate: &mut Candidate<'a>, calls: &[Call<'a>]) {
    let dns_names = candidate.value.object.spec().get("dnsNames");
    for call in calls {
        // A Service that is stale too gives only its name.
        if call.service.is_none() && !search.is_placeholder() {
            continue;
        }
        let Some(service) = call.link.named() else { continue };
        if dns_names.strings().any(|host| host.split('.').next() == Some(service.name)) {
            candidate.support(Clue::CertificateNamesPeer, dns_names);
            return;
        }
    }
}

fn by_other_users<'a>(search: &ObjectSearch<'a>, candidate: &mut Candidate<'a>) {
    let ObjectSearch { graph, link, named } = *search;
    let (known, referrer) = (candidate.value, link.from());
    if is_from_binding(link) {
        let mut users = graph.links_naming(known);
        let namesake =
            users.find(|user| user.from().kind == Kind::Workload && user.from().name == referrer.name);
        if let Some(account) = namesake.and_then(Link::named) {
            candidate.support(Clue::UsedByNamesake, account.field);
        }
    }
    if known.name.contains(named.name)
        && let Some(sibling) = graph.links_naming(known).find(|other| fill_the_same_variable(link, other))
    {
        candidate.support(Clue::SiblingAgrees, sibling.at);
    }
    let could_run_as_it = referrer.kind == Kind::Workload && known.object.is_hook() == referrer.is_hook();
    if could_run_as_it && graph.links_naming(known).any(is_from_binding) && search.user(known).is_none() {
        candidate.support(Clue::BoundButUnused, known.object.name_field());
    }
}

/// Whether both set a variable of one name from a key of one name.
fn fill_the_same_variable<'a>(link: &Link<'a>, other: &Link<'a>) -> bool {
    link.variable().is_some() && other.variable() == link.variable() && first_key(other) == first_key(link)
}

fn first_key<'a>(link: &Link<'a>) -> Option<&'a str> {
    let (_, key) = *link.member_places().first()?;
    key.str()
}

/// It is the only one, or nothing else uses it.
fn by_elimination<'a>(search: &ObjectSearch<'a>, candidate: &mut Candidate<'a>, is_sole: bool) {
    let (known, link) = (candidate.value, search.link);
    let at = known.object.name_field();
    if is_sole && search.is_placeholder() {
        candidate.support(Clue::Only, at);
        return;
    }
    if !is_rendered_only_for_use(search, known) {
        return;
    }
    if is_sole && link.state == State::Broken {
        candidate.support(Clue::Only, at);
        return;
    }
    if known.made.is_some() || known.object.is_hook() != link.from().is_hook() {
        return;
    }
    let may_serve_the_cluster = known.object.is_cluster_wide() && !is_from_binding(link);
    if !may_serve_the_cluster && search.user(known).is_none() {
        candidate.support(Clue::Unused, at);
    }
}

/// Whether a chart would hardly render such an object unless something were to refer to it.
fn is_rendered_only_for_use(search: &ObjectSearch<'_>, known: Known<'_>) -> bool {
    if search.named.holds == Some(Content::RegistryLogin) {
        return true;
    }
    // Charts render these beside the user's own.
    if matches!(known.kind, "Secret" | "ConfigMap" | "Certificate") {
        return false;
    }
    // A workload needs nothing to scale it.
    if known.object.kind == Kind::Workload {
        return false;
    }
    // Nor does an account need a binding.
    if is_from_binding(search.link) && known.object.kind != Kind::Role {
        return search.link.state == State::Broken;
    }
    true
}

/// Passes over a candidate that is there for something else.
fn veto_if_taken<'a>(search: &ObjectSearch<'a>, candidate: &mut Candidate<'a>) {
    let ObjectSearch { graph, link, named } = *search;
    let known = candidate.value;
    if let Some(claim) = exclusive_claim(search, known) {
        candidate.veto(Veto::Claimed, claim);
    }
    let is_vague = candidate.strength() >= Some(Strength::Likeness) && !candidate.has(&Clue::Misspelling);
    if is_vague && known.name != named.name {
        for other in graph.links_naming(known) {
            if other.from() == link.from() || (is_from_binding(other) && is_from_binding(link)) {
                candidate.veto(Veto::Claimed, other.at);
                break;
            }
        }
    }
    if known.object.kind == Kind::Issuer
        && !is_ca(link.from())
        && let Some(first) = graph.links_naming(known).next()
        && graph.links_naming(known).all(|user| is_ca(user.from()))
    {
        candidate.veto(Veto::OnlySignsAuthorities, first.from().name_field());
    }
}

/// Where something uses an object that is not for sharing: by the reference's row, or as a key pair.
fn exclusive_claim<'a>(search: &ObjectSearch<'a>, known: Known<'a>) -> Option<Field<'a>> {
    let link = search.link;
    if link.row.exclusive {
        for other in search.graph.links_naming(known) {
            if other.row.policy == link.row.policy && other.from().kind_name == link.from().kind_name {
                return Some(other.at);
            }
        }
    }
    if search.named.holds == Some(Content::KeyPair) { search.user(known) } else { None }
}

/// Whether it has the keys that the reference asks for.
fn by_keys<'a>(search: &ObjectSearch<'a>, candidate: &mut Candidate<'a>) {
    let (known, link) = (candidate.value, search.link);
    let at = known.object.name_field();
    let asked = link.member_places();
    if asked.is_empty() {
        return;
    }
    let Some(row) = &link.row.member else { return };
    let Some(held) = members_of(link, known.object, known.made, &row.of) else { return };
    for (_, key) in asked {
        if !held.iter().any(|(name, _)| Some(*name) == key.str()) {
            candidate.veto(Veto::LacksMember, at);
            return;
        }
    }
    let is_weak = candidate.strength() >= Some(Strength::Agreement);
    if !is_weak || search.user(known).is_some() || !names::is_alike(search, known) {
        return;
    }
    candidate.support(Clue::HoldsTheKeys, at);
    // A chart may render its own Secret or ConfigMap even when the user names one that exists.
    candidate.doubt(Doubt::MadeByUser);
}
