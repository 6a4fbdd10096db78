//! The API server refuses two fields together.

use serde_json::Value;

use super::refused;
use crate::api::refusal::Class;
use crate::facts::Witness;
use crate::finding::{Change, Finding, Proof};
use crate::infer::Strength;
use crate::links::Graph;

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for refusal in refused::refusals(graph) {
        let Class::Conflicting { with, is_decided } = refusal.class else { continue };
        let mut finding = refused::finding(graph, refusal);
        if with.exists() {
            finding = finding.because([Witness::new(with, "it conflicts with this")]);
        }
        if is_decided {
            let summary = format!("{} is gone, as it has no use here", Value::from(refusal.key));
            let change = Change::new(summary, refusal.at.remove());
            findings.push(finding.proposing(if with.exists() {
                change.propose(Proof::Refused, Strength::Misplaced)
            } else {
                change.offer("the field that would give it a use may have been forgotten")
            }));
        } else {
            findings.push(finding.help("either may be what was meant, so change or drop one yourself"));
        }
    }
    findings
}
