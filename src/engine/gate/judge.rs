//! Puts the gate's questions to each proposal, in order.

use super::objection::{Answer, Objection};
use super::{fields, grounds, trial};
use crate::finding::{Change, Finding, Proposal, Severity};
use crate::links::Graph;
use crate::policy::Policy;

/// A proposal that has been judged. Nothing else can land, and nothing outside this file can make one.
#[derive(Debug, Clone)]
pub struct Repair {
    change: Change,
    objection: Option<Objection>,
}

impl std::ops::Deref for Repair {
    type Target = Change;

    fn deref(&self) -> &Change {
        &self.change
    }
}

impl Repair {
    pub fn is_safe(&self) -> bool {
        self.objection.is_none()
    }

    pub fn safety_word(&self) -> &'static str {
        if self.is_safe() { "safe" } else { "unsafe" }
    }

    /// What it risks, costs or leaves undone.
    pub fn note(&self) -> Option<String> {
        let mut sentences = self.notes.clone();
        let reason = self.objection.as_ref().map_or("", Objection::reason);
        if !reason.is_empty() {
            sentences.insert(0, format!("Unsafe: {reason}."));
        }
        if sentences.is_empty() { None } else { Some(sentences.join(" ")) }
    }
}

/// Takes each finding's proposal, and gives its repair in the same place. To find what a reference
/// meant proves its fault, which then becomes an error.
pub fn judge<'a>(graph: &'a Graph<'a>, findings: &mut [(&Policy, Finding)]) -> Vec<Option<Repair>> {
    let mut answers: Vec<Answer> = Vec::new();
    let mut on_trial: Vec<(usize, &Proposal)> = Vec::new();
    for (index, (policy, finding)) in findings.iter().enumerate() {
        let answer = match (&finding.proposal, policy.is_safe_by_its_author()) {
            (None, _) | (_, Some(true)) => Ok(()),
            (_, Some(false)) => Err(Objection::Risk(String::new())),
            (Some(proposal), None) => {
                on_paper(graph, finding, proposal).inspect(|()| on_trial.push((index, proposal)))
            }
        };
        answers.push(answer);
    }
    for (index, objection) in trial::objections(graph, on_trial) {
        answers[index] = Err(objection);
    }
    let mut repairs = Vec::new();
    for ((_, finding), answer) in findings.iter_mut().zip(answers) {
        let Some(proposal) = finding.proposal.take() else {
            repairs.push(None);
            continue;
        };
        if proposal.aim.is_some()
            && !finding.may_be_cured_later
            && matches!(answer, Ok(()) | Err(Objection::Cost(_)))
        {
            finding.severity = Severity::Error;
        }
        repairs.push(Some(Repair { change: proposal.change, objection: answer.err() }));
    }
    repairs
}

/// What can be answered without making the edits.
fn on_paper<'a>(graph: &'a Graph<'a>, finding: &Finding, proposal: &Proposal) -> Answer {
    if let Some(risk) = &proposal.change.risk {
        return Err(Objection::Risk(risk.clone()));
    }
    if let Some(doubt) = finding.doubt {
        return Err(Objection::Doubt(doubt));
    }
    let stakes = fields::stakes(graph, proposal);
    grounds::is_broken(proposal, stakes)?;
    grounds::is_determined(proposal, stakes)?;
    fields::does_nothing_else(graph, proposal)
}
