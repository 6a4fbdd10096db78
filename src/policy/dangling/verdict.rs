//! Completes a finding with what the guess says.

use serde_json::Value;

use crate::api::fields::Stakes;
use crate::finding::{Aim, Change, Finding, Proof, Proposal, Severity, TargetOrigin};
use crate::infer::{Choice, Guess, Strength};
use crate::links::{Graph, Link, Trait};
use crate::yaml::steps;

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

/// What holds the reference: `the Ingress`, `container "web"`, or `an anti-affinity term of the Deployment`.
pub fn subject(link: &Link<'_>) -> String {
    let holder = match link.container_name() {
        Some(name) if link.row.from.part == Some(Trait::Container) => format!("container \"{name}\""),
        _ => format!("the {}", link.from().kind_name),
    };
    match part_of_pod(link) {
        Some(part) => format!("{part} of {holder}"),
        None => holder,
    }
}

/// A workload has a selector and ports of its own, which these parts must not be taken for.
fn part_of_pod(link: &Link<'_>) -> Option<&'static str> {
    link.row.from.part?;
    steps(&link.at.place().pointer).find_map(|step| match step.as_str() {
        "podAntiAffinity" => Some("an anti-affinity term"),
        "podAffinity" => Some("an affinity term"),
        "topologySpreadConstraints" => Some("a topology spread constraint"),
        "lifecycle" => Some("a lifecycle hook"),
        _ => None,
    })
}

/// What the user can do about a name that no object has.
pub fn name_help(graph: &Graph<'_>, kind: &str) -> String {
    if graph.context.is_complete {
        format!("correct the name, or create the {kind}")
    } else {
        format!("correct the name, create the {kind}, or pass it with --context if it exists elsewhere")
    }
}

pub const SELECTOR_HELP: &str = "make the selector match the labels of what it is meant for";

/// How to say that a target is absent.
pub fn nowhere(graph: &Graph<'_>) -> &'static str {
    if graph.context.is_complete { "anywhere" } else { "in the render" }
}

pub fn of_usual_absence(graph: &Graph<'_>, link: &Link<'_>) -> Option<Finding> {
    if !graph.context.is_complete {
        return None;
    }
    if let Some(named) = link.named() {
        let message = format!(
            "{} names the {} {}, which does not exist",
            subject(link),
            named.kind,
            Value::from(named.name)
        );
        return Some(Finding::warning(named.field, message).help(name_help(graph, named.kind)));
    }
    let selected = link.selected()?;
    let message = format!("{} has a selector that picks no {}", subject(link), selected.kind);
    Some(Finding::warning(selected.field, message).help(SELECTOR_HELP))
}

/// `mend` gives the edits that aim the reference at a choice, or what the user must do instead.
/// `by_hand` is what the user can do where the guess has no choice.
pub fn conclude<'a, T>(
    link: &Link<'a>,
    mut finding: Finding,
    guess: Guess<'a, T>,
    grounds: Grounds,
    by_hand: &str,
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
            finding.because(witnesses).help("several candidates fit equally well, so choose one yourself")
        }
        Guess::None(witnesses) if witnesses.is_empty() => {
            finding.help(format!("nothing in the render shows what was meant; {by_hand}"))
        }
        Guess::None(witnesses) => {
            finding.because(witnesses).help(format!("nothing else in the render fits; {by_hand}"))
        }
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
