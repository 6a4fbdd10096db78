//! Tells a chart's fault from what our own odd values have brought about.

use serde_json::Value;

use super::samples::MARK;
use super::variation::{Doubt, Family, Variation};
use crate::chart::crash::{Crash, Kind};
use crate::engine::{Outcome, Verdict};
use crate::finding::Severity;
use crate::kube::Place;
use crate::yaml::steps;

/// Where a switch is printed as text.
const TEXTS: [&str; 7] = ["env", "args", "command", "data", "stringData", "annotations", "labels"];

/// A finding in a render with `varied`.
struct Suspect<'s> {
    verdict: &'s Verdict<'s>,
    object: Value,
    path: Vec<String>,
    varied: &'s [&'s Variation],
    outcome: &'s Outcome<'s>,
}

pub fn is_the_charts_fault(outcome: &Outcome<'_>, verdict: &Verdict<'_>, varied: &[&Variation]) -> bool {
    let place = &verdict.finding.place;
    let object = outcome.render_of(place.object).value(place.object).to_json();
    let suspect =
        Suspect { verdict, object, path: steps(&place.pointer).map(String::from).collect(), varied, outcome };
    if varied.iter().any(|variation| variation.family.is_made_up()) {
        return suspect.is_of_indentation();
    }
    if suspect.is_left_to_the_user() || suspect.is_about_our_value() {
        return false;
    }
    // A warning with no repair is mostly of something that whoever sets the value must bring along.
    verdict.finding.severity == Severity::Error || verdict.repair.is_some() || suspect.ignores_own_secret()
}

impl Suspect<'_> {
    fn policy(&self) -> &str {
        self.verdict.policy.id()
    }

    fn value(&self) -> Option<&Value> {
        self.object.pointer(&self.verdict.finding.place.pointer)
    }

    fn has(&self, family: Family) -> bool {
        self.varied.iter().any(|variation| variation.family == family)
    }

    /// Whatever a value holds, its parts must not run together, nor an example's land in another field.
    fn is_of_indentation(&self) -> bool {
        let is_among_texts = self.path.iter().rev().skip(1).take(1).any(|map| TEXTS.contains(&map.as_str()));
        let is_item = self.path.last().is_some_and(|last| last.parse::<usize>().is_ok());
        let is_ours = self.verdict.finding.place.pointer.contains(MARK);
        match self.policy() {
            "duplicate-entry" => !is_ours && !is_item && !is_among_texts && self.path != ["metadata", "name"],
            // Deeper in an example, or without a right place, the field may be a slip of the example itself.
            "misplaced-field" => {
                !self.has(Family::Guess) && self.verdict.repair.is_some() && !self.is_deep_in_an_example()
            }
            "template-residue" => !self.has(Family::Guess),
            _ => false,
        }
    }

    fn is_deep_in_an_example(&self) -> bool {
        let (Some(name), Some(value)) = (self.path.last(), self.value()) else { return false };
        for variation in self.varied.iter().filter(|variation| variation.family == Family::Example) {
            let example = variation.value();
            let mut tops = example.as_array().map_or(std::slice::from_ref(example), Vec::as_slice).iter();
            let entry = format!("{}:{value}", Value::from(name.as_str()));
            if example.to_string().contains(&entry) && tops.all(|top| top.get(name).is_none()) {
                return true;
            }
        }
        false
    }

    /// A field that is written but blank awaits a value, and two switches that are passed on may rule each other out.
    fn is_left_to_the_user(&self) -> bool {
        let Some(value) = self.value() else { return false };
        match self.policy() {
            "missing-field" | "volume-reference" | "certificate-issuer" => {
                is_blank(value) || value.as_object().is_some_and(|map| map.values().any(is_blank))
            }
            "conflicting-field" | "pod-start" => {
                let mut places = self.verdict.finding.places();
                let is_conflict = self.policy() == "conflicting-field";
                places.any(|place| self.is_passed_on(place) || is_conflict && self.holds_our_port(place))
            }
            _ => false,
        }
    }

    /// Whether a varied value stands there under its own name.
    fn is_passed_on(&self, place: &Place) -> bool {
        let Some(value) = self.outcome.value_at(place) else { return false };
        let name = steps(&place.pointer).last().map(String::from);
        self.varied
            .iter()
            .any(|variation| variation.key().last() == name.as_ref() && *variation.value() == value)
    }

    fn holds_our_port(&self, place: &Place) -> bool {
        let Some(value) = self.outcome.value_at(place) else { return false };
        self.varied.iter().any(|variation| variation.family == Family::Port && *variation.value() == value)
    }

    fn is_about_our_value(&self) -> bool {
        let Some(value) = self.value() else { return false };
        // Charts also write `false` for a number or name that is not set, and then `true` is no value for it.
        if *value == true && self.policy() == "value-type" {
            return !self.path.iter().any(|step| TEXTS.contains(&step.as_str()));
        }
        // A port that is passed on as `targetPort`, say, is the user's to get right.
        if value.is_number() && self.path.last().is_some_and(|last| last != "port") {
            return self.is_passed_on(&self.verdict.finding.place);
        }
        // A sample is whole and of the right shape, unless the template has put it into another field.
        if ["misplaced-field", "missing-field", "value-type", "template-residue"].contains(&self.policy()) {
            return false;
        }
        // It names what the user would bring along, or two samples have met in one list.
        let is_item = self.path.last().is_some_and(|last| last.parse::<usize>().is_ok());
        (value.is_string() || is_item) && value.to_string().contains(MARK)
    }

    /// The user has named a Secret of their own, and the render asks only for the one that it no longer has.
    fn ignores_own_secret(&self) -> bool {
        let mut names = self.varied.iter().filter_map(|variation| variation.key().last());
        self.policy() == "config-reference"
            && names.any(|name| name.to_lowercase().ends_with("existingsecret"))
            && !self.object.to_string().contains(MARK)
    }
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || value == ""
}

/// Whoever switches a part off supplies it in another way, and two examples may be two ways to say one thing.
/// So only a proved fault counts then.
pub fn is_to_be_expected(severity: Severity, needed: &[&Variation]) -> bool {
    let made_up = needed.iter().filter(|variation| variation.family.is_made_up()).count();
    severity == Severity::Warning
        && (made_up > 1 || needed.iter().any(|variation| variation.family == Family::Off))
}

/// `needed` are the fewest variations that show it.
pub fn is_the_charts_crash(crash: &Crash, needed: &[&Variation]) -> bool {
    let mut doubtful = needed.iter().filter(|variation| variation.doubt != Doubt::None).peekable();
    if doubtful.peek().is_none() {
        return true;
    }
    match &crash.kind {
        Kind::OutOfScope | Kind::NoTemplate => true,
        Kind::NilBelow(key) => doubtful.all(|variation| !key.starts_with(variation.key())),
        Kind::NoYaml => doubtful.all(|variation| variation.doubt == Doubt::Content),
        Kind::NoObject | Kind::Other => false,
    }
}
