//! The clues that names give, for objects of every kind.

use super::search::Search;
use crate::facts::Pod;
use crate::facts::names::{self, is_misspelling, likeness};
use crate::infer::clue::Clue;
use crate::kube::{Kind, may_be_same};
use crate::links::{Content, Known, Link};

/// The right name, in the wrong place.
pub fn misplaced<'a>(search: &mut Search<'a>) {
    let (graph, named) = (search.graph, search.named);
    let mut found = Vec::new();
    for known in graph.known_as(named.name) {
        if known.kind == named.kind {
            let is_meant = !is_another_copy(search, known) && !is_awaited(search, known);
            found.extend(is_meant.then_some((known, Clue::OtherNamespace)));
        } else if may_be_same(known.namespace, named.namespace) {
            found.push((known, Clue::OtherKind));
        }
        // A Certificate is often named like the chart's other Secret, which may be the absent one.
        let is_telling = known.object.kind != Kind::Certificate
            || named.holds.is_some()
            || named.stated_namespace.is_some();
        let made = graph.made_by(known.object).filter(|_| known.made.is_none() && is_telling);
        let is_free =
            |made: &Known<'a>| named.holds != Some(Content::KeyPair) || search.user(*made).is_none();
        found.extend(
            made.filter(is_free).filter(|made| made.name != named.name).map(|made| (made, Clue::MakersName)),
        );
        found.extend(known.made.map(|_| (Known::real(graph, known.object), Clue::NameOfWhatItMakes)));
    }
    let respelt = named.name.trim().to_ascii_lowercase();
    if respelt != named.name {
        found.extend(graph.known_as(&respelt).map(|known| (known, Clue::OtherSpelling)));
    }
    let swapped = named.stated_namespace.into_iter().flat_map(|name| graph.known_as(name));
    found.extend(
        swapped.filter(|known| known.namespace == Some(named.name)).map(|known| (known, Clue::Swapped)),
    );
    found.extend(
        graph.once_named(named.name).iter().map(|object| (Known::real(graph, object), Clue::Renamed)),
    );
    found.retain(|(known, clue)| {
        search.can_reach(*known) && (known.kind == named.kind || *clue == Clue::OtherKind)
    });
    for (known, clue) in found {
        search.candidates.of(known).support(clue, known.object.name_field());
    }
}

/// The reference looks where workloads run, and the namesake elsewhere has callers of its own.
fn is_another_copy<'a>(search: &Search<'a>, known: Known<'a>) -> bool {
    let Search { graph, link, named, .. } = search;
    let is_inhabited = || {
        let mut workloads = graph.all(Kind::Workload).iter();
        named.namespace.is_some() && workloads.any(|workload| graph.namespace(workload) == named.namespace)
    };
    let is_rival = |other: &Link<'a>| {
        other.from().kind_name == link.from().kind_name && (link.row.exclusive || other.from() != link.from())
    };
    graph.links_naming(known).any(is_rival) && (link.row.exclusive || is_inhabited())
}

/// Pods wait for the account just where the binding looks, so it is the account that is misplaced.
pub fn is_awaited<'a>(search: &Search<'a>, known: Known<'a>) -> bool {
    let Search { graph, link, named, .. } = search;
    let runs_as_it = |pod: &Pod<'a>| pod.spec.get("serviceAccountName").str() == Some(named.name);
    link.from().kind == Kind::Binding
        && known.name == named.name
        && graph.links_naming(known).next().is_none()
        && named.namespace.is_some_and(|_| {
            let (nearby, _) = graph.nearby("Pod", named.namespace, &[named.name]);
            nearby.iter().filter_map(|own| graph.pod_of(own.object)).any(runs_as_it)
        })
}

/// The kind's own name fits all its objects, so it counts for nothing. Credentials need more than a last word in common.
fn are_alike(known: Known<'_>, wanted: &str) -> bool {
    let suffix = format!("-{}", known.kind.trim_start_matches("Cluster").to_ascii_lowercase());
    let [own, wanted] = [known.name, wanted].map(|name| name.strip_suffix(&suffix).unwrap_or(name));
    let is_close = known.kind == "Service"
        || likeness(own, wanted) >= 50
        || own.contains(wanted)
        || wanted.contains(own);
    names::are_alike(own, wanted) && is_close
}

/// `shop-app-redis` for `shop-redis`: a subchart's host, built from its parent's full name. Any other
/// likeness between hosts more often marks a sibling that is off.
fn has_a_parents_name(own: &str, wanted: &str) -> bool {
    let (ours, theirs) = (names::words(own), names::words(wanted));
    own.split('-').next() == wanted.split('-').next()
        && names::last_word(own) == names::last_word(wanted)
        && (ours.is_subset(&theirs) || theirs.is_subset(&ours))
}

/// Whether the names are alike, or the written one says nothing.
pub fn is_alike(search: &Search<'_>, known: Known<'_>) -> bool {
    let wanted = search.named.name;
    search.is_placeholder() || are_alike(known, wanted) || is_misspelling(known.name, wanted)
}

/// Weighs the name of one of the `nearby` objects.
pub fn resemblance<'a>(search: &mut Search<'a>, known: Known<'a>, nearby: &[Known<'a>]) {
    let (from, wanted, at) = (search.link.from(), search.named.name, known.object.name_field());
    let (is_placeholder, is_address) = (search.is_placeholder(), search.named.address().is_some());
    let candidate = search.candidates.of(known);
    let is_prefixed = |long: &str, short: &str| {
        let prefix = long.strip_suffix(short).and_then(|rest| rest.strip_suffix('-'));
        prefix.is_some_and(|prefix| from.prefixes().any(|own| own == prefix))
    };
    if is_prefixed(known.name, wanted) || is_prefixed(wanted, known.name) {
        candidate.support(Clue::ReleasePrefix, at);
    }
    if is_misspelling(known.name, wanted) {
        candidate.support(Clue::Misspelling, at);
    }
    let is_alike = if is_address { has_a_parents_name(known.name, wanted) } else { are_alike(known, wanted) };
    if is_alike {
        candidate.support(Clue::LikeName(likeness(known.name, wanted)), at);
    }
    if known.name == from.name && !is_address {
        // `shop-proxy` for `shop` names another component, such as a login proxy, that is off or elsewhere.
        if is_alike || is_placeholder {
            candidate.support(Clue::ReferrersName, at);
        } else if !nearby.iter().any(|other| are_alike(*other, wanted)) && known.kind != "Secret" {
            candidate.support(Clue::LikeReferrer(likeness(known.name, wanted)), at);
        }
    }
}
