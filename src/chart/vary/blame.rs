//! Tells a chart's fault from what our own odd values have brought about.

use serde_json::Value;

use super::variation::{Family, Variation};
use crate::engine::{Outcome, Verdict};
use crate::finding::Severity;
use crate::yaml::steps;

/// A text of `policies/charts/samples.yaml` that names an object.
const SAMPLE: &str = "sample-of-your-own";
/// Where a switch is printed as text.
const TEXTS: [&str; 7] = ["env", "args", "command", "data", "stringData", "annotations", "labels"];

pub fn is_the_charts_fault(outcome: &Outcome<'_>, verdict: &Verdict<'_>, varied: &[&Variation]) -> bool {
    let (finding, place) = (&verdict.finding, &verdict.finding.place);
    if is_left_to_the_user(outcome, verdict, varied) {
        return false;
    }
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
    let is_our_sample = value.as_str().is_some_and(|text| text.starts_with(SAMPLE));
    // A warning with no repair is mostly of something that whoever sets the value must bring along.
    (finding.severity == Severity::Error
        || verdict.repair.is_some()
        || ignores_own_secret(outcome, verdict, varied))
        && !is_our_sample
        && !is_no_switch
        && !varied.iter().any(is_passed_on)
}

/// A field that is written but blank awaits a value, and a switch that is passed on is the user's to get right.
fn is_left_to_the_user(outcome: &Outcome<'_>, verdict: &Verdict<'_>, varied: &[&Variation]) -> bool {
    let (finding, place) = (&verdict.finding, &verdict.finding.place);
    let is_blank = |value: &Value| value.is_null() || value == "";
    match verdict.policy.id() {
        "missing-field" => {
            let Some(value) = outcome.render_of(place.object).value(place.object).pointer(&place.pointer)
            else {
                return false;
            };
            let value = value.to_json();
            let mut fields = value.as_object().into_iter().flatten();
            is_blank(&value) || fields.any(|(name, own)| is_blank(own) && finding.message.contains(name))
        }
        "conflicting-field" => {
            let mut names = varied.iter().filter_map(|own| own.key().last());
            names.any(|name| finding.message.contains(&format!("\"{name}\"")))
        }
        _ => false,
    }
}

/// The user has named a Secret of their own, and the render asks only for the one that it no longer has.
fn ignores_own_secret(outcome: &Outcome<'_>, verdict: &Verdict<'_>, varied: &[&Variation]) -> bool {
    let names_one = |own: &&Variation| {
        own.key().last().is_some_and(|name| name.to_lowercase().ends_with("existingsecret"))
    };
    let object = outcome.render_of(verdict.finding.place.object).value(verdict.finding.place.object);
    verdict.policy.id() == "config-reference"
        && varied.iter().any(names_one)
        && !object.to_json().to_string().contains(SAMPLE)
}

/// Whoever switches a part off supplies it in another way, so only a proved fault counts then.
pub fn is_to_be_expected<'v>(severity: Severity, mut needed: impl Iterator<Item = &'v Variation>) -> bool {
    severity == Severity::Warning && needed.any(|own| own.family == Family::Off)
}
