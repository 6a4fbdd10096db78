//! Which key, volume or listener of its target a reference meant.

use super::candidates::{Candidate, Candidates, Guess};
use super::clue::{Clue, Strength};
use super::veto::{Doubt, Veto};
use crate::facts::names;
use crate::kube::Field;
use crate::links::{Graph, Link, MemberLink, Members, State, members_of};

/// A reference that finds its member of the same target.
struct Use<'a> {
    link: &'a Link<'a>,
    member: &'a MemberLink<'a>,
}

pub fn guess<'a>(graph: &'a Graph<'a>, link: &'a Link<'a>, member: &MemberLink<'a>) -> Guess<'a, &'a str> {
    let (Some(row), Some(target)) = (&link.row.member, link.targets.first()) else {
        return Guess::None(Vec::new());
    };
    let held = members_of(link, target.object(), link.made, &row.of).unwrap_or_default();
    let others = graph.links_to(target.object()).chain(graph.links_from(link.from()));
    let uses = working_uses(others, link, &row.of);
    let mut candidates = Candidates::default();
    let mut unused = Vec::new();
    for &(name, at) in &held {
        let candidate = candidates.of(name);
        by_name(candidate, at, member.wanted, link);
        candidate.is_unused = true;
        for other in uses.iter().filter(|other| other.member.wanted == name) {
            candidate.is_unused = false;
            by_other_use(candidate, link, member, other);
        }
        candidate.fits = candidate.is_unused && candidate.strength().is_some();
        if candidate.is_unused {
            unused.push((name, at));
        }
    }
    for candidate in candidates.supported() {
        let is_vague = candidate.strength() == Some(Strength::Likeness) && !candidate.has(&Clue::Misspelling);
        if is_vague && swaps_a_word(candidate.value, member.wanted) {
            candidate.doubt(Doubt::OtherWord);
        }
    }
    // Services and probes use a port too, and are not among these uses.
    if row.of != Members::Ports
        && let [(name, at)] = unused[..]
    {
        candidates.of(name).support(Clue::Unused, at);
    }
    candidates.decide()
}

fn working_uses<'a>(
    others: impl Iterator<Item = &'a Link<'a>>,
    link: &Link<'a>,
    members: &Members,
) -> Vec<Use<'a>> {
    let mut uses = Vec::new();
    for other in others {
        if other.targets != link.targets || other.row.member.as_ref().is_none_or(|row| row.of != *members) {
            continue;
        }
        for member in &other.members {
            if member.state == State::Resolved {
                uses.push(Use { link: other, member });
            }
        }
    }
    uses
}

/// A use with the same destination agrees. Any other by the same referrer has a claim on the member.
fn by_other_use<'a>(
    candidate: &mut Candidate<'a, &'a str>,
    link: &Link<'a>,
    member: &MemberLink<'a>,
    other: &Use<'a>,
) {
    let theirs = destination(other.link, other.member);
    if theirs.is_some() && theirs == destination(link, member) {
        candidate.support(Clue::SiblingAgrees, other.member.field);
    } else if other.link.from() == link.from() && candidate.strength() > Some(Strength::Agreement) {
        candidate.veto(Veto::Claimed, other.member.field);
    }
}

/// Where the container finds the member: at a mount's path, or in a variable.
fn destination<'a>(link: &Link<'a>, member: &MemberLink<'a>) -> Option<&'a str> {
    member.at.get("mountPath").str().or_else(|| link.variable())
}

/// As `admin-password` does for `user-password`. `db-pass` for `db-password` only shortens one.
fn swaps_a_word(name: &str, wanted: &str) -> bool {
    let (words, wanted_words) = (names::words(name), names::words(wanted));
    if wanted_words.is_subset(&words) {
        return false;
    }
    words.iter().any(|word| !wanted_words.iter().any(|other| are_forms_of_one_word(word, other)))
}

fn are_forms_of_one_word(one: &str, other: &str) -> bool {
    one.starts_with(other) || other.starts_with(one)
}

fn by_name<'a>(candidate: &mut Candidate<'a, &'a str>, at: Field<'a>, wanted: &str, link: &Link<'a>) {
    let name = candidate.value;
    let (words, wanted_words) = (names::words(name), names::words(wanted));
    if names::letters(name).eq(names::letters(wanted)) {
        candidate.support(Clue::OtherSpelling, at);
    } else if names::is_misspelling(name, wanted) {
        candidate.support(Clue::Misspelling, at);
    }
    // `password` and `user` are both `db-…`, and no stand-ins for each other.
    let ends_alike = names::last_word(name) == names::last_word(wanted);
    if words.is_subset(&wanted_words) || wanted_words.is_subset(&words) || ends_alike {
        candidate.support(Clue::LikeName(names::likeness(name, wanted)), at);
    }
    let Some(variable) = link.variable() else { return };
    if words.len() > 1 && words.is_subset(&names::words(variable)) {
        candidate.support(Clue::NamedByVariable, at);
    }
    if candidate.strength().is_some() {
        candidate.support(Clue::LikeReferrer(names::likeness(name, variable)), at);
    }
}
