//! Completes a finding with what the guess says.

use serde_json::Value;

use crate::api::fields::Stakes;
use crate::finding::{Aim, Change, Finding, Proof, Proposal, Severity, TargetOrigin};
use crate::infer::{Choice, Guess, Strength};
use crate::links::{Graph, Link, Trait};

/// What is known of a dangling reference, beside the guess at what it meant.
#[derive(Clone, Copy)]
pub struct Grounds {
    pub proof: Proof,
    pub stakes: Stakes,
    /// Of the target that the guess has chosen.
    pub origin: TargetOrigin,
}

impl Grounds {
    pub fn new(proof: Proof, stakes: Stakes) -> Self {
        Self { proof, stakes, origin: TargetOrigin::Rendered }
    }
}

/// Such as `the Ingress`, or `container "web"`.
pub fn subject(link: &Link<'_>) -> String {
    if link.row.from.part == Some(Trait::Container)
        && let Some(name) = link.container_name()
    {
        return format!("container \"{name}\"");
    }
    format!("the {}", link.from().kind_name)
}

/// How to say that a target is absent.
pub fn nowhere(graph: &Graph<'_>) -> &'static str {
    if graph.context.is_complete { "anywhere" } else { "in the render" }
}

pub fn of_usual_absence(graph: &Graph<'_>, link: &Link<'_>) -> Option<Finding> {
    if !graph.context.is_complete {
        return None;
    }
    let (at, what) = if let Some(named) = link.named() {
        (named.field, format!("names the {} {}, which does not exist", named.kind, Value::from(named.name)))
    } else {
        let selected = link.selected()?;
        (selected.field, format!("has a selector that picks no {}", selected.kind))
    };
    Some(Finding::warning(at, format!("{} {what}", subject(link))))
}

/// `mend` gives the edits that aim the reference at a choice, or what the user must do instead.
pub fn conclude<'a, T>(
    link: &Link<'a>,
    mut finding: Finding,
    guess: Guess<'a, T>,
    grounds: Grounds,
    mend: impl FnOnce(&Choice<'a, T>) -> Result<Change, String>,
) -> Finding {
    match guess {
        Guess::One(choice) => {
            let risk = link.row.caveat.as_deref().or(choice.doubt.map(|doubt| doubt.risk()));
            let proposal = mend(&choice).map(|change| proposal(change, risk, grounds, &choice));
            // To see what was meant proves the fault, even where its cure is missing or has a cost.
            let is_shown = choice.strength <= Strength::Misplaced
                && risk.is_none()
                && grounds.stakes < Stakes::Privilege;
            if is_shown && !proposal.as_ref().is_ok_and(|proposal| proposal.change.risk.is_none()) {
                finding.severity = Severity::Error;
            }
            finding.based_on(choice.strength).because(choice.witnesses).or_help(proposal)
        }
        Guess::Several(witnesses) => {
            finding.because(witnesses).help("several candidates fit equally well, so the choice is yours")
        }
        Guess::None(witnesses) if witnesses.is_empty() => {
            finding.help("nothing in the render shows what was meant")
        }
        Guess::None(witnesses) => finding
            .because(witnesses)
            .help("what remains has another use, so this probably belongs to a feature that is off"),
    }
}

fn proposal<T>(change: Change, risk: Option<&str>, grounds: Grounds, choice: &Choice<'_, T>) -> Proposal {
    let aim = Aim {
        stakes: grounds.stakes,
        clues: choice.clues.clone(),
        origin: grounds.origin,
        speaks_protocol: choice.fits,
        is_unused: choice.is_unused,
    };
    let change = match risk {
        Some(risk) if change.risk.is_none() => change.risking(risk),
        _ => change,
    };
    Proposal { aim: Some(aim), ..change.propose(grounds.proof, choice.strength) }
}
