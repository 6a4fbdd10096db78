//! The API server demands a field that an object lacks.

use foldhash::HashMap;
use serde_json::json;

use super::refused;
use crate::api::refusal::{Allowed, Class, Refusal};
use crate::finding::{Change, Finding, Proof};
use crate::infer::Strength;
use crate::kube::{Object, Pointer};
use crate::links::Graph;

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut patches = HashMap::default();
    for refusal in refused::refusals(graph) {
        let object = refusal.at.object;
        if !matches!(refusal.class, Class::Missing)
            || *patches.entry(object.id).or_insert_with(|| may_be_a_patch(graph, object))
        {
            continue;
        }
        let finding = refused::finding(graph, refusal);
        findings.push(match with_the_only_value(refusal) {
            Some(change) => finding.proposing(change.propose(Proof::Refused, Strength::Misplaced)),
            None => refused::by_hand(finding, "set it"),
        });
    }
    findings
}

/// A workload with neither a selector nor an image is what a Kustomize patch looks like.
fn may_be_a_patch<'a>(graph: &Graph<'a>, object: &'a Object<'a>) -> bool {
    if graph.context.is_complete || object.group() != "apps" || object.spec().get("selector").exists() {
        return false;
    }
    // No patch has a spec that says nothing.
    if object.value.get("spec").is_some_and(|spec| spec.pairs().is_empty()) {
        return false;
    }
    let mut containers = object.spec().at(&["template", "spec", "containers"]).items();
    !containers.any(|container| container.get("image").exists())
}

/// As when a metric has a `resource`, and lacks the `type` that says so.
fn with_the_only_value(refusal: &Refusal<'_>) -> Option<Change> {
    let Allowed::OneOf(values) = &refusal.allowed else { return None };
    let [value] = values[..] else { return None };
    let key = refusal.key;
    let summary = format!("{key} is now \"{value}\", as the fields beside it say");
    // The place of a field that is not written is its map's.
    let nearest = Pointer::try_from(refusal.at.place().pointer).ok()?.get(refusal.at.object.root());
    let edits =
        if nearest == refusal.at { nearest.replace(value) } else { nearest.merge(json!({key: value})) };
    Some(Change::new(summary, edits))
}
