//! The clues that a like name gives, for objects of every kind.

use super::search::{Candidate, ObjectSearch};
use crate::facts::names::{self, is_misspelling, likeness};
use crate::infer::clue::Clue;
use crate::kube::{Kind, Object};
use crate::links::Known;

/// In percent of their words. Credentials need more than a last word in common.
const LEAST_LIKENESS_OF_CREDENTIALS: u32 = 50;

/// Weighs the name of one of the `nearby` objects.
pub fn weigh<'a>(search: &ObjectSearch<'a>, candidate: &mut Candidate<'a>, nearby: &[Known<'a>]) {
    let known = candidate.value;
    let referrer = search.link.from();
    let wanted = search.named.name;
    let at = known.object.name_field();
    if adds_release_prefix(referrer, known.name, wanted)
        || adds_release_prefix(referrer, wanted, known.name)
        || lacks_full_name(referrer, known, wanted)
    {
        candidate.support(Clue::ReleasePrefix, at);
    }
    if is_misspelling(known.name, wanted) {
        candidate.support(Clue::Misspelling, at);
    }
    let is_address = search.named.address().is_some();
    let is_alike = if is_address { has_a_parents_name(known.name, wanted) } else { are_alike(known, wanted) };
    if is_alike {
        candidate.support(Clue::LikeName(likeness(known.name, wanted)), at);
    }
    if is_address || known.name != referrer.name {
        return;
    }
    // `shop-proxy` for `shop` names another component, such as a login proxy, that is off or elsewhere.
    if is_alike || search.is_placeholder() {
        candidate.support(Clue::ReferrersName, at);
    } else if known.kind != "Secret" && !nearby.iter().any(|other| are_alike(*other, wanted)) {
        candidate.support(Clue::LikeReferrer(likeness(known.name, wanted)), at);
    }
}

/// Whether `long` is `short` behind a prefix of the referrer's release.
fn adds_release_prefix<'a>(referrer: &'a Object<'a>, long: &str, short: &str) -> bool {
    let Some(added) = long.strip_suffix(short).and_then(|rest| rest.strip_suffix('-')) else { return false };
    referrer.prefixes().any(|prefix| prefix == added)
}

/// Whether the names are alike, or the written one says nothing.
pub fn is_alike(search: &ObjectSearch<'_>, known: Known<'_>) -> bool {
    let wanted = search.named.name;
    search.is_placeholder() || are_alike(known, wanted) || is_misspelling(known.name, wanted)
}

fn are_alike(known: Known<'_>, wanted: &str) -> bool {
    // The name of the kind fits all its objects, so it counts for nothing.
    let suffix = format!("-{}", known.kind.trim_start_matches("Cluster").to_ascii_lowercase());
    let name = known.name.strip_suffix(&suffix).unwrap_or(known.name);
    let wanted = wanted.strip_suffix(&suffix).unwrap_or(wanted);
    if !names::are_alike(name, wanted) {
        return false;
    }
    if known.kind == "Service" || likeness(name, wanted) >= LEAST_LIKENESS_OF_CREDENTIALS {
        return true;
    }
    name.contains(wanted) || wanted.contains(name)
}

/// `shop-app-redis` for `shop-redis`: a subchart's host, built from its parent's full name. Any other
/// likeness between hosts more often marks a sibling that is off.
fn has_a_parents_name(name: &str, wanted: &str) -> bool {
    if name.split('-').next() != wanted.split('-').next()
        || names::last_word(name) != names::last_word(wanted)
    {
        return false;
    }
    let (words, wanted_words) = (names::words(name), names::words(wanted));
    words.is_subset(&wanted_words) || wanted_words.is_subset(&words)
}

/// A CRD is often copied into a chart untemplated, with no label or prefix to tell its release. It then
/// says `webhook-service` for `shop-app-webhook-service`, of the release `shop` and the chart `app`.
fn lacks_full_name<'a>(referrer: &'a Object<'a>, known: Known<'a>, wanted: &str) -> bool {
    if referrer.kind != Kind::Definition || referrer.release().is_some() {
        return false;
    }
    let Some(release) = known.object.release() else { return false };
    let chart = known.object.labels().get("app.kubernetes.io/name").str().unwrap_or_default();
    known.name == format!("{release}-{wanted}") || known.name == format!("{release}-{chart}-{wanted}")
}
