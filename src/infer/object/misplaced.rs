//! The right name in the wrong place, for objects of every kind.

use super::search::{Candidates, ObjectSearch};
use crate::infer::clue::Clue;
use crate::infer::veto::Doubt;
use crate::kube::{Kind, may_be_same};
use crate::links::{Content, Known};

pub fn weigh<'a>(search: &ObjectSearch<'a>, candidates: &mut Candidates<'a>) {
    for (known, clue) in namesakes(search) {
        let is_of_wanted_kind = known.kind == search.named.kind;
        if (is_of_wanted_kind || clue == Clue::OtherKind) && search.can_reach(known) {
            let candidate = candidates.of(known);
            // Any maker may be named like its release, as the Secret that a user brings along may be.
            if clue == Clue::MakersName && known.object.kind != Kind::Certificate {
                candidate.doubt(Doubt::MadeByUser);
            }
            candidate.support(clue, known.object.name_field());
        }
    }
}

/// Each object that the written name stands for in some way, and the way.
fn namesakes<'a>(search: &ObjectSearch<'a>) -> Vec<(Known<'a>, Clue)> {
    let ObjectSearch { graph, named, .. } = *search;
    let mut found = Vec::new();
    for known in graph.known_as(named.name) {
        if known.kind == named.kind {
            if !is_another_copy(search, known) && !is_awaited(search, known) {
                found.push((known, Clue::OtherNamespace));
            }
        } else if may_be_same(known.namespace, named.namespace) {
            found.push((known, Clue::OtherKind));
        }
        if known.made.is_some() {
            found.push((Known::real(graph, known.object), Clue::NameOfWhatItMakes));
            continue;
        }
        for made in graph.made_by(known.object) {
            if may_be_meant_by_makers_name(search, made) {
                found.push((made, Clue::MakersName));
            }
        }
    }
    let respelt = named.name.trim().to_ascii_lowercase();
    if respelt != named.name {
        for known in graph.known_as(&respelt) {
            found.push((known, Clue::OtherSpelling));
        }
    }
    if let Some(written_namespace) = named.stated_namespace {
        for known in graph.known_as(written_namespace) {
            if known.namespace == Some(named.name) {
                found.push((known, Clue::Swapped));
            }
        }
    }
    for object in graph.once_named(named.name) {
        found.push((Known::real(graph, object), Clue::Renamed));
    }
    found
}

/// As a Secret is, by a reference that has the name of its Certificate.
fn may_be_meant_by_makers_name<'a>(search: &ObjectSearch<'a>, made: Known<'a>) -> bool {
    let named = search.named;
    // An Ingress or a Service is there for something else, so its name does not stand for what it makes.
    let is_built_in = !made.object.group().contains('.') || made.object.group().ends_with(".k8s.io");
    if made.name == named.name || is_built_in {
        return false;
    }
    // A Certificate is often named like the chart's other Secret, which may be the absent one.
    if made.object.kind == Kind::Certificate && named.holds.is_none() && named.stated_namespace.is_none() {
        return false;
    }
    named.holds != Some(Content::KeyPair) || search.user(made).is_none()
}

/// The reference looks where workloads run, and the namesake elsewhere has callers of its own.
fn is_another_copy<'a>(search: &ObjectSearch<'a>, known: Known<'a>) -> bool {
    let ObjectSearch { graph, link, named } = *search;
    let referrer = link.from();
    let mut like_referrers = graph
        .links_naming(known)
        .map(|other| other.from())
        .filter(|from| from.kind_name == referrer.kind_name);
    if link.row.exclusive {
        return like_referrers.next().is_some();
    }
    if named.namespace.is_none() || like_referrers.all(|other| other == referrer) {
        return false;
    }
    graph.all(Kind::Workload).iter().any(|workload| graph.namespace(workload) == named.namespace)
}

/// Pods wait for the account just where the binding looks, so it is the account that is misplaced.
pub fn is_awaited<'a>(search: &ObjectSearch<'a>, known: Known<'a>) -> bool {
    let ObjectSearch { graph, link, named } = *search;
    if link.from().kind != Kind::Binding || known.name != named.name {
        return false;
    }
    if named.namespace.is_none() || graph.links_naming(known).next().is_some() {
        return false;
    }
    let (workloads, _) = graph.nearby("Pod", named.namespace, &[named.name]);
    let mut pods = workloads.iter().filter_map(|workload| graph.pod_of(workload.object));
    pods.any(|pod| pod.spec.get("serviceAccountName").str() == Some(named.name))
}
