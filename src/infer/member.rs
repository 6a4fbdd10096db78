//! Which key, volume or listener of its target a reference meant.

use smol_str::SmolStr;

use super::candidates::{Candidate, Candidates, Guess};
use super::clue::{Clue, Strength};
use super::veto::{Doubt, Veto};
use crate::facts::names;
use crate::kube::Field;
use crate::links::{Graph, Link, MemberLink, State, members_of};

/// The fields that say what a use of a member is for. Two uses that agree in one have the same job.
fn job<'a>(member: &MemberLink<'a>, link: &Link<'a>) -> Option<&'a str> {
    member.at.get("mountPath").str().or_else(|| link.variable())
}

pub fn guess<'a>(graph: &'a Graph<'a>, link: &'a Link<'a>, member: &MemberLink<'a>) -> Guess<'a, &'a str> {
    let (Some(row), Some(target)) = (&link.row.member, link.targets.first()) else {
        return Guess::None(Vec::new());
    };
    let known = members_of(target.object(), link.made, &row.of).unwrap_or_default();
    let others = graph.links_to(target.object()).chain(graph.links_from(link.from()));
    let uses: Vec<(&'a Link<'a>, &'a MemberLink<'a>)> = others
        .filter(|other| {
            other.targets == link.targets && other.row.member.as_ref().is_some_and(|own| own.of == row.of)
        })
        .flat_map(|other| other.members.iter().map(move |own| (other, own)))
        .filter(|(_, own)| own.state == State::Resolved)
        .collect();
    let mut candidates = Candidates::default();
    for &(name, at) in &known {
        let candidate = candidates.of(name);
        by_name(candidate, at, member.wanted, link);
        candidate.is_unused = true;
        candidate.fits = candidate.strength().is_some();
        for (other, own) in uses.iter().filter(|(_, own)| own.wanted == name) {
            (candidate.is_unused, candidate.fits) = (false, false);
            if job(own, other).is_some() && job(own, other) == job(member, link) {
                candidate.support(Clue::SiblingAgrees, own.field);
            } else if other.from() == link.from() && candidate.strength() > Some(Strength::Agreement) {
                candidate.veto(Veto::Claimed, own.field);
            }
        }
    }
    candidates.supported().for_each(|candidate| doubt_a_swapped_word(candidate, member.wanted));
    let is_used = |name: &str| uses.iter().any(|(_, own)| own.wanted == name);
    let mut unused = known.iter().filter(|(name, _)| !is_used(name));
    if let (Some(&(name, at)), None) = (unused.next(), unused.next()) {
        candidates.of(name).support(Clue::Unused, at);
    }
    candidates.decide()
}

fn doubt_a_swapped_word<'a>(candidate: &mut Candidate<'a, &'a str>, wanted: &str) {
    let (own, asked) = (names::words(candidate.value), names::words(wanted));
    let is_a_form_of = |word: &SmolStr| {
        asked.iter().any(|other| other.starts_with(word.as_str()) || word.starts_with(other.as_str()))
    };
    let is_swapped = !asked.is_subset(&own) && !own.iter().all(is_a_form_of);
    if is_swapped && candidate.strength() == Some(Strength::Likeness) && !candidate.has(&Clue::Misspelling) {
        candidate.doubt(Doubt::OtherWord);
    }
}

fn by_name<'a>(candidate: &mut Candidate<'a, &'a str>, at: Field<'a>, wanted: &str, link: &Link<'a>) {
    let name = candidate.value;
    let (own, asked) = (names::words(name), names::words(wanted));
    if names::letters(name).eq(names::letters(wanted)) {
        candidate.support(Clue::OtherSpelling, at);
    } else if names::is_misspelling(name, wanted) {
        candidate.support(Clue::Misspelling, at);
    }
    // `password` and `user` are both `db-…`, and no stand-ins for each other.
    let ends_alike = names::last_word(name) == names::last_word(wanted);
    if own.is_subset(&asked) || asked.is_subset(&own) || ends_alike {
        candidate.support(Clue::LikeName(names::likeness(name, wanted)), at);
    }
    if link.variable().is_some_and(|variable| own.len() > 1 && own.is_subset(&names::words(variable))) {
        candidate.support(Clue::NamedByVariable, at);
    }
    if let Some(variable) = link.variable().filter(|_| candidate.strength().is_some()) {
        candidate.support(Clue::LikeReferrer(names::likeness(name, variable)), at);
    }
}
