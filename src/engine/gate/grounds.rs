//! The first two questions: is it broken, and is the cure determined?

use std::collections::BTreeSet;

use super::objection::{Answer, Objection};
use crate::api::fields::Stakes;
use crate::finding::{Proof, Proposal, TargetOrigin};
use crate::infer::{Clue, Strength};

const CHANGES_PRIVILEGE: &str = "it changes who is selected, admitted or allowed";
const FAILS_UPGRADE: &str = "the field cannot change once the object exists, so an upgrade fails";

/// The clues by which a rendered object is the absent one: it differs only by its namespace, the
/// release's prefix or a placeholder, or the reference names the next link of its own chain.
const SAME_OBJECT: [Clue; 12] = [
    Clue::OtherNamespace,
    Clue::ToldToThePods,
    Clue::Swapped,
    Clue::LabelsElsewhere,
    Clue::Renamed,
    Clue::ReleasePrefix,
    Clue::Placeholder,
    Clue::OtherSpelling,
    Clue::MakersName,
    Clue::NameOfWhatItMakes,
    Clue::LabelsAsAnnotations,
    Clue::LabelsOfOtherLayer,
];

fn clues(proposal: &Proposal) -> &[Clue] {
    proposal.aim.as_ref().map_or(&[], |aim| &aim.clues)
}

fn doubt_unless(holds: bool, doubt: &'static str) -> Answer {
    if holds { Ok(()) } else { Err(Objection::Doubt(doubt)) }
}

pub fn is_broken(proposal: &Proposal, stakes: Stakes) -> Answer {
    match (proposal.proof, stakes) {
        (Proof::Refused, _) => Ok(()),
        // An object that the API server accepts may be installed, and doing just what was intended.
        (_, Stakes::Privilege) => Err(Objection::Doubt(CHANGES_PRIVILEGE)),
        (_, Stakes::Upgrade) => Err(Objection::Doubt(FAILS_UPGRADE)),
        (Proof::ClosedReference | Proof::Contradiction | Proof::NoSuchTarget, _) => Ok(()),
        (Proof::Absent, _) => doubt_unless(
            proposal.strength == Strength::Chain
                || clues(proposal).iter().any(|clue| SAME_OBJECT.contains(clue)),
            "what it names may exist outside the render",
        ),
        (Proof::UndeclaredPort, _) => doubt_unless(
            proposal.strength <= Strength::Misplaced,
            "the container may listen on the written number all the same",
        ),
        (Proof::None, _) => Err(Objection::Doubt("nothing shows that it fails as it is")),
    }
}

pub fn is_determined(proposal: &Proposal, stakes: Stakes) -> Answer {
    target_will_exist(proposal)?;
    if proposal.strength <= Strength::Misplaced {
        return Ok(());
    }
    let agrees = proposal.strength == Strength::Agreement;
    let is_closed = matches!(proposal.proof, Proof::Refused | Proof::ClosedReference);
    let speaks_protocol = proposal.aim.as_ref().is_some_and(|aim| aim.speaks_protocol);
    match stakes {
        Stakes::Scrape => {
            doubt_unless(agrees || speaks_protocol, "nothing shows that metrics are served there")
        }
        Stakes::Pod => doubt_unless(
            agrees || speaks_protocol,
            "it is a guess, and a wrong one can break a pod that runs",
        ),
        Stakes::Traffic => {
            let is_confirmed = agrees || speaks_protocol && independent_clues(proposal) >= 2;
            doubt_unless(
                is_closed && is_confirmed || clues(proposal).contains(&Clue::ReleasePrefix),
                "it is a guess, and a wrong one sends traffic where it does not belong",
            )
        }
        Stakes::Credentials => {
            let is_unused = proposal.aim.as_ref().is_some_and(|aim| aim.is_unused);
            doubt_unless(
                is_closed && is_unused && proposal.strength <= Strength::Likeness,
                "it is a guess, and a wrong one swaps the credentials or settings in use",
            )
        }
        Stakes::Privilege => doubt_unless(agrees, CHANGES_PRIVILEGE),
        Stakes::Upgrade => doubt_unless(agrees, FAILS_UPGRADE),
    }
}

/// A provider row is written to excuse a finding, so it says only that an object may exist.
fn target_will_exist(proposal: &Proposal) -> Answer {
    match proposal.aim.as_ref().map_or(TargetOrigin::Rendered, |aim| aim.origin) {
        TargetOrigin::Rendered => Ok(()),
        TargetOrigin::Provided => doubt_unless(
            // A reference that names the maker leads through it to what it makes.
            proposal.strength == Strength::Chain || clues(proposal).contains(&Clue::MakersName),
            "the new target is not in the render; an operator may make it",
        ),
        TargetOrigin::Unconfirmed => {
            Err(Objection::Doubt("no source confirms that an operator makes the new target"))
        }
    }
}

fn independent_clues(proposal: &Proposal) -> usize {
    BTreeSet::from_iter(clues(proposal).iter().map(Clue::source)).len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::finding::{Aim, Change};

    const STRENGTHS: [(Strength, &str); 5] = [
        (Strength::Chain, "chain"),
        (Strength::Misplaced, "misplaced"),
        (Strength::Agreement, "agreement"),
        (Strength::Likeness, "likeness"),
        (Strength::Sole, "sole"),
    ];

    /// The weakest evidence on which both questions pass, after checking that all stronger does too.
    fn weakest(proof: Proof, stakes: Stakes, change: fn(&mut Aim)) -> &'static str {
        let mut aim = Aim {
            stakes,
            clues: Vec::new(),
            origin: TargetOrigin::Rendered,
            speaks_protocol: false,
            is_unused: false,
        };
        change(&mut aim);
        let mut passed = Vec::new();
        for (strength, _) in STRENGTHS {
            let proposal =
                Proposal { aim: Some(aim.clone()), ..Change::new("", Vec::new()).propose(proof, strength) };
            passed.push(is_broken(&proposal, stakes).and(is_determined(&proposal, stakes)).is_ok());
        }
        assert!(passed.is_sorted_by(|stronger, weaker| stronger >= weaker), "{passed:?}");
        passed.iter().rposition(|passes| *passes).map_or("never", |last| STRENGTHS[last].1)
    }

    fn two_clues(aim: &mut Aim) {
        aim.clues = vec![Clue::Misspelling, Clue::Only];
    }

    fn two_clues_and_the_protocol(aim: &mut Aim) {
        two_clues(aim);
        aim.speaks_protocol = true;
    }

    #[test]
    fn a_scrape_or_probe_takes_weak_evidence_only_for_a_port_that_speaks_its_protocol() {
        for stakes in [Stakes::Scrape, Stakes::Pod] {
            assert_eq!(weakest(Proof::ClosedReference, stakes, |_| {}), "agreement");
            assert_eq!(weakest(Proof::ClosedReference, stakes, |aim| aim.speaks_protocol = true), "sole");
        }
    }

    #[test]
    fn traffic_takes_weak_evidence_only_for_a_closed_reference_and_twice_over() {
        assert_eq!(weakest(Proof::ClosedReference, Stakes::Traffic, two_clues), "agreement");
        assert_eq!(
            weakest(Proof::ClosedReference, Stakes::Traffic, |aim| aim.speaks_protocol = true),
            "agreement"
        );
        assert_eq!(weakest(Proof::ClosedReference, Stakes::Traffic, two_clues_and_the_protocol), "sole");
        assert_eq!(weakest(Proof::NoSuchTarget, Stakes::Traffic, two_clues_and_the_protocol), "misplaced");
    }

    #[test]
    fn an_absent_name_is_broken_only_by_a_chain_or_as_the_same_object() {
        assert_eq!(weakest(Proof::Absent, Stakes::Scrape, two_clues_and_the_protocol), "chain");
        assert_eq!(weakest(Proof::Absent, Stakes::Traffic, |aim| aim.clues.push(Clue::OtherKind)), "chain");
        assert_eq!(
            weakest(Proof::Absent, Stakes::Traffic, |aim| aim.clues.push(Clue::OtherNamespace)),
            "misplaced"
        );
        assert_eq!(
            weakest(Proof::Absent, Stakes::Credentials, |aim| aim.clues.push(Clue::ReleasePrefix)),
            "misplaced"
        );
    }

    #[test]
    fn an_undeclared_number_moves_only_on_proof() {
        for stakes in [Stakes::Scrape, Stakes::Pod, Stakes::Traffic] {
            assert_eq!(weakest(Proof::UndeclaredPort, stakes, two_clues_and_the_protocol), "misplaced");
        }
    }

    #[test]
    fn credentials_take_likeness_only_for_a_closed_reference_and_an_unused_target() {
        assert_eq!(
            weakest(Proof::NoSuchTarget, Stakes::Credentials, |aim| aim.is_unused = true),
            "misplaced"
        );
        assert_eq!(weakest(Proof::ClosedReference, Stakes::Credentials, |_| {}), "misplaced");
        assert_eq!(
            weakest(Proof::ClosedReference, Stakes::Credentials, |aim| aim.is_unused = true),
            "likeness"
        );
    }

    #[test]
    fn privilege_and_immutable_fields_change_only_in_an_object_that_is_refused() {
        for stakes in [Stakes::Privilege, Stakes::Upgrade] {
            assert_eq!(weakest(Proof::ClosedReference, stakes, two_clues_and_the_protocol), "never");
            assert_eq!(weakest(Proof::Refused, stakes, |_| {}), "agreement");
        }
    }

    #[test]
    fn what_a_provider_may_make_is_a_target_only_at_the_end_of_a_chain() {
        let (proof, stakes) = (Proof::NoSuchTarget, Stakes::Credentials);
        assert_eq!(weakest(proof, stakes, |aim| aim.origin = TargetOrigin::Provided), "chain");
        assert_eq!(weakest(proof, stakes, |aim| aim.origin = TargetOrigin::Unconfirmed), "never");
    }
}
