//! Tells a chart's fault from what our own odd values have brought about.

use super::variation::{Family, Variation};
use crate::engine::{Outcome, Verdict};
use crate::finding::Severity;
use crate::yaml::steps;

/// Where a switch is printed as text.
const TEXTS: [&str; 7] = ["env", "args", "command", "data", "stringData", "annotations", "labels"];

pub fn is_the_charts_fault(outcome: &Outcome<'_>, verdict: &Verdict<'_>, varied: &[&Variation]) -> bool {
    let (finding, place) = (&verdict.finding, &verdict.finding.place);
    let path: Vec<String> = steps(&place.pointer).map(String::from).collect();
    let Some(value) = outcome.render_of(place.object).value(place.object).pointer(&place.pointer) else {
        return true;
    };
    // Charts also write `false` for a number or name that is not set, and then `true` is no value for it.
    let is_no_switch = value.is_true()
        && verdict.policy.id() == "value-type"
        && !path.iter().any(|step| TEXTS.contains(&step.as_str()));
    // A value that is passed on under its own name, such as `targetPort`, is the user's to get right.
    let is_passed_on = |own: &&Variation| {
        own.family == Family::Port
            && own.sets(&value.to_json())
            && own.key().last() == path.last()
            && path.last().is_some_and(|last| last != "port")
    };
    // A warning with no repair is mostly of something that whoever sets the value must bring along.
    (finding.severity == Severity::Error || verdict.repair.is_some())
        && !is_no_switch
        && !varied.iter().any(is_passed_on)
}

/// Whoever switches a part off supplies it in another way, so only a proved fault counts then.
pub fn is_to_be_expected<'v>(severity: Severity, mut needed: impl Iterator<Item = &'v Variation>) -> bool {
    severity == Severity::Warning && needed.any(|own| own.family == Family::Off)
}
