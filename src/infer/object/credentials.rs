//! The clues for Secrets, Certificates, issuers, accounts and all else that is no Service: what
//! each holds, and who uses it.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use super::names;
use super::search::{Search, tellings};
use crate::facts::names::{are_alike, covers, is_substituted_later, suggests_tls, words};
use crate::facts::{Datum, Pod};
use crate::infer::clue::{Clue, Strength};
use crate::infer::served::{Material, Served};
use crate::infer::veto::{Doubt, Veto};
use crate::kube::{Kind, Object, may_be_same};
use crate::links::{Authority, Call, Content, INJECT_FROM, Known, Link, State, members_of};

pub fn weigh(search: &mut Search<'_>) {
    let (graph, link, named) = (search.graph, search.link, search.named);
    let calls = graph.calls_from(link.from());
    let (mut nearby, is_all) = search.nearby();
    nearby.retain(|known| is_of_use(search, *known) && !names::is_awaited(search, *known));
    if !calls.is_empty() && by_served_certificate(search, &calls) {
        nearby.clear();
    }
    if let Some(pod) = graph.pod_of(link.from()).filter(|_| named.holds == Some(Content::KeyPair)) {
        by_pods_services(search, pod, &nearby);
    }
    for &known in &nearby {
        // A cluster-wide object is usually the cluster's own, unless the render has it under a release's prefix.
        let is_plausible = !known.object.is_cluster_wide()
            || known.name.ends_with(named.name)
            || link.state == State::Broken;
        if is_plausible || link.from().kind == Kind::Binding {
            names::resemblance(search, known, &nearby);
        }
        by_use(search, known, &calls, is_all && nearby.len() == 1);
    }
    let mut candidates = std::mem::take(&mut search.candidates);
    candidates.retain(|candidate| candidate.has(&Clue::ToldToThePods) || is_of_use(search, candidate.value));
    let supported: Vec<Known<'_>> = candidates.supported().map(|candidate| candidate.value).collect();
    search.candidates = candidates;
    supported.into_iter().for_each(|known| judge(search, known));
}

/// Whether it holds what is needed, and could serve without waiting for the referrer.
fn is_of_use<'a>(search: &Search<'a>, known: Known<'a>) -> bool {
    let (graph, object) = (search.graph, known.object);
    let is_authority = object.spec().get("isCA").is_true();
    let of_type = |name: &str| object.root().get("type").str() == Some(name);
    let has_key_pair = || {
        object.kind == Kind::Certificate
            || Datum::find(object, "tls.crt").is_some()
            || Material::of_pem(object).is_some()
    };
    let holds_it = match search.named.holds {
        None => !of_type("kubernetes.io/dockerconfigjson"),
        Some(Content::KeyPair) => !is_authority && has_key_pair(),
        Some(Content::Authority) => {
            if object.kind == Kind::Certificate {
                is_authority
            } else {
                has_key_pair()
            }
        }
        Some(Content::RegistryLogin) => {
            of_type("kubernetes.io/dockerconfigjson") || of_type("kubernetes.io/dockercfg")
        }
    };
    // An issuer cannot sign while its own CA waits for the same absent issuer.
    let waits = |signer: &'a Object<'a>| {
        graph
            .links_from(signer)
            .iter()
            .any(|other| other.named().is_some_and(|own| own.name == search.named.name))
    };
    let is_circular = match object.kind {
        Kind::Issuer => graph.signing_certificate(object).is_some_and(waits),
        _ => object.kind == Kind::Certificate && graph.issuer(object) == Some(search.link.from()),
    };
    holds_it && !is_circular
}

/// Whether the caller has what it needs without an injected CA.
pub fn has_own_bundle(calls: &[Call<'_>]) -> bool {
    calls.iter().any(|call| {
        call.trusted().is_some()
            || call.skips_verification()
            || call.ca_bundle().str().is_some_and(is_substituted_later)
    })
}

/// For a CA that is injected into a webhook. True if that settles it, so that like names do not count.
fn by_served_certificate<'a>(search: &mut Search<'a>, calls: &[Call<'a>]) -> bool {
    let (graph, named) = (search.graph, search.named);
    let pods = || calls.iter().filter_map(|call| call.service).flat_map(|service| service.pods.iter());
    let is_malformed = search.link.state == State::Broken || search.is_placeholder();
    if let Some(at) =
        tellings(graph, named).find(|at| pods().any(|pod| pod.owner == at.object) && named.kind == "Secret")
    {
        let known = Known { kind: named.kind, name: named.name, ..Known::real(graph, at.object) };
        if is_malformed || !may_be_same(known.namespace, named.namespace) {
            search.candidates.of(known).support(Clue::ToldToThePods, at);
        }
        return true;
    }
    let served = Served::to_all(graph, calls);
    let Some((served, serving)) = served.as_ref().and_then(|served| Some((served, served.certificate()?)))
    else {
        return has_own_bundle(calls)
            || !is_malformed && served.is_some_and(|served| served.strength == Strength::Chain);
    };
    for candidate in
        search.candidates.supported().filter(|candidate| candidate.value.object.kind == Kind::Certificate)
    {
        if graph.have_one_authority(serving, candidate.value.object) == Some(true) {
            candidate.support(Clue::SignsWhatIsServed, candidate.value.object.name_field());
        }
    }
    let known =
        graph.made_by(serving).find(|made| made.kind == named.kind).unwrap_or(Known::real(graph, serving));
    // With a root outside the render, an unlike name may be that root's.
    let may_name_root = !is_malformed
        && !matches!(graph.authority(serving), Authority::Root(_))
        && !are_alike(known.name, named.name);
    let is_elsewhere = !may_be_same(known.namespace, named.namespace)
        || graph.links_naming(known).any(|own| own.from().kind == Kind::Issuer);
    let signs_with_it =
        |issuer: &'a Object<'a>| issuer.spec().at(&["ca", "secretName"]).str() == Some(named.name);
    let may_be_right = may_name_root && is_elsewhere || graph.issuer(serving).is_some_and(signs_with_it);
    if !has_own_bundle(calls) && !may_be_right {
        let candidate = search.candidates.of(known);
        let is_new = candidate.strength().is_none();
        candidate.support(Clue::ServedByWebhook, served.mount.name);
        (may_name_root && is_new).then(|| candidate.doubt(Doubt::RootElsewhere));
    }
    true
}

/// The words of a Secret's name that say what it is for.
fn subject(secret: &str) -> BTreeSet<SmolStr> {
    let mut words = words(secret);
    words.retain(|word| !suggests_tls(word) && word != "secret");
    words
}

/// For a mounted key pair.
fn by_pods_services<'a>(search: &mut Search<'a>, pod: &'a Pod<'a>, nearby: &[Known<'a>]) {
    let (graph, named) = (search.graph, search.named);
    for service in graph.services_of(pod) {
        for call in graph.calls_to(service) {
            let is_this_mount =
                |served: Served<'a>| served.mount.name == named.field && served.strength == Strength::Chain;
            let injected =
                graph.injected(call.caller).filter(|_| Served::to(graph, call).is_some_and(is_this_mount));
            for secret in injected.into_iter().flat_map(|certificate| graph.made_by(certificate)) {
                if graph.links_naming(secret).next().is_none() {
                    search
                        .candidates
                        .of(secret)
                        .support(Clue::InjectedForThisMount, call.caller.annotation(INJECT_FROM));
                }
            }
        }
        for &known in nearby
            .iter()
            .filter(|known| are_alike(known.name, named.name) || subject(known.name) == subject(named.name))
        {
            let listed = known.object.spec().get("dnsNames");
            if graph.hosts(service.object).iter().any(|host| covers(listed.strings(), host)) {
                search.candidates.of(known).support(Clue::CertificateNamesPeer, listed);
            }
        }
    }
}

fn by_use<'a>(search: &mut Search<'a>, known: Known<'a>, calls: &[Call<'a>], is_sole: bool) {
    let (graph, link, named) = (search.graph, search.link, search.named);
    let (at, is_placeholder, is_unused) =
        (known.object.name_field(), search.is_placeholder(), search.user(known).is_none());
    let candidate = search.candidates.of(known);
    let listed = known.object.spec().get("dnsNames");
    let names_callee = |call: &Call<'a>| {
        // A Service that is stale too gives only its name.
        let called =
            call.link.named().map(|own| own.name).filter(|_| call.service.is_some() || is_placeholder);
        listed.strings().any(|name| name.split('.').next() == called)
    };
    if calls.iter().any(names_callee) {
        candidate.support(Clue::CertificateNamesPeer, listed);
    }
    let namesake = graph
        .links_naming(known)
        .find(|other| other.from().name == link.from().name && other.from().kind == Kind::Workload);
    if let Some(own) = namesake.filter(|_| link.from().kind == Kind::Binding).and_then(Link::named) {
        candidate.support(Clue::UsedByNamesake, own.field);
    }
    let asked = |link: &Link<'a>| link.member_places().first().and_then(|(_, key)| key.str());
    let fills_the_same = |other: &&Link<'a>| {
        link.variable().is_some() && (other.variable(), asked(other)) == (link.variable(), asked(link))
    };
    if let Some(other) =
        graph.links_naming(known).find(fills_the_same).filter(|_| known.name.contains(named.name))
    {
        candidate.support(Clue::SiblingAgrees, other.at);
    }
    let is_bound = graph.links_naming(known).any(|other| other.from().kind == Kind::Binding);
    if is_unused
        && is_bound
        && link.from().kind == Kind::Workload
        && known.object.is_hook() == link.from().is_hook()
    {
        candidate.support(Clue::BoundButUnused, at);
    }
    // An unused Secret or ConfigMap says little: charts render them beside the user's own.
    // Nor does an account that a binding could take, or a workload that nothing scales.
    let is_scarce = !matches!(known.kind, "Secret" | "ConfigMap" | "Certificate")
        && known.object.kind != Kind::Workload
        && (link.from().kind != Kind::Binding
            || known.object.kind == Kind::Role
            || link.state == State::Broken)
        || named.holds == Some(Content::RegistryLogin);
    let is_local = !known.object.is_cluster_wide() || link.from().kind == Kind::Binding;
    if is_sole && (is_placeholder || link.state == State::Broken && is_scarce) {
        candidate.support(Clue::Only, at);
    } else if is_unused
        && is_scarce
        && is_local
        && known.object.is_hook() == link.from().is_hook()
        && known.made.is_none()
    {
        candidate.support(Clue::Unused, at);
    }
}

fn judge<'a>(search: &mut Search<'a>, known: Known<'a>) {
    let (graph, link, named) = (search.graph, search.link, search.named);
    let (user, is_alike) = (search.user(known), names::is_alike(search, known));
    let candidate = search.candidates.of(known);
    let rival = graph.links_naming(known).find(|other| {
        link.row.exclusive
            && other.row.policy == link.row.policy
            && other.from().kind_name == link.from().kind_name
    });
    if let Some(claim) =
        rival.map(|other| other.at).or(user.filter(|_| named.holds == Some(Content::KeyPair)))
    {
        candidate.veto(Veto::Claimed, claim);
    }
    let is_vague = candidate.strength() >= Some(Strength::Likeness) && !candidate.has(&Clue::Misspelling);
    let has_other_job = |other: &&Link<'a>| {
        other.from() == link.from() || other.from().kind == Kind::Binding && link.from().kind == Kind::Binding
    };
    if let Some(other) =
        graph.links_naming(known).find(has_other_job).filter(|_| is_vague && known.name != named.name)
    {
        candidate.veto(Veto::Claimed, other.at);
    }
    let mut users = graph.links_naming(known).map(Link::from).peekable();
    let is_authority = |certificate: &'a Object<'a>| certificate.spec().get("isCA").is_true();
    if let Some(first) =
        users.peek().copied().filter(|_| known.object.kind == Kind::Issuer && !is_authority(link.from()))
    {
        users.all(is_authority).then(|| candidate.veto(Veto::OnlySignsAuthorities, first.name_field()));
    }
    let asked = link.member_places();
    let held = link.row.member.as_ref().and_then(|row| members_of(known.object, known.made, &row.of));
    let Some(held) = held.filter(|_| !asked.is_empty()) else { return };
    if !asked.iter().all(|(_, key)| held.iter().any(|(own, _)| Some(*own) == key.str())) {
        candidate.veto(Veto::LacksMember, known.object.name_field());
    } else if user.is_none() && is_alike && candidate.strength() >= Some(Strength::Agreement) {
        candidate.support(Clue::HoldsTheKeys, known.object.name_field());
        // A chart may render its own Secret or ConfigMap even when the user names one that exists.
        let is_charts_name = link.from().prefixes().any(|prefix| named.name.starts_with(prefix))
            && known.name.starts_with(named.name);
        (known.kind == "Secret" || !is_charts_name).then(|| candidate.doubt(Doubt::MadeByUser));
    }
}
