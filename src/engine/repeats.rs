//! A fault that has a policy of its own is not reported again as the API server's refusal.

use foldhash::HashSet;
use json_patch::PatchOperation;

use super::verdict::Verdict;
use crate::finding::Severity;
use crate::kube::{Object, Place};
use crate::yaml::Data;

const GENERAL_POLICIES: [&str; 3] = ["invalid-value", "missing-field", "conflicting-field"];

fn is_general(verdict: &Verdict<'_>) -> bool {
    verdict.policy.is_built_in() && GENERAL_POLICIES.contains(&verdict.policy.id())
}

/// Drops a refusal of a field that another policy's error is about, or that its repair writes.
pub fn drop_repeats(objects: &[Object<'_>], verdicts: &mut Vec<Verdict<'_>>) {
    if !verdicts.iter().any(is_general) {
        return;
    }
    confirm_warnings(objects, verdicts);
    let (mut told, mut filled) = (HashSet::default(), HashSet::default());
    for verdict in verdicts.iter() {
        if is_general(verdict) || !verdict.policy.is_built_in() || verdict.finding.severity != Severity::Error
        {
            continue;
        }
        told.insert(verdict.finding.place.clone());
        for edit in verdict.repair.iter().flat_map(|repair| &repair.edits) {
            told.insert(Place { object: edit.object, pointer: edit.path().to_owned() });
            // A missing field is reported at its map.
            if let (PatchOperation::Add(_), Some((map, _))) = (&edit.operation, edit.path().rsplit_once('/'))
            {
                filled.insert(Place { object: edit.object, pointer: map.to_owned() });
            }
        }
    }
    verdicts.retain(|verdict| {
        let place = &verdict.finding.place;
        let is_filled = verdict.policy.id() == "missing-field" && filled.contains(place);
        !is_general(verdict) || !told.contains(place) && !is_filled
    });
}

/// Another policy's warning about an empty field is an error, if the server demands what it lacks.
fn confirm_warnings(objects: &[Object<'_>], verdicts: &mut [Verdict<'_>]) {
    let mut demanded = HashSet::default();
    for verdict in verdicts.iter() {
        let place = &verdict.finding.place;
        let is_missing = is_general(verdict) && verdict.policy.id() == "missing-field";
        if is_missing && objects[place.object].value.pointer(&place.pointer).is_some_and(is_empty) {
            demanded.insert(place.clone());
        }
    }
    for verdict in verdicts.iter_mut() {
        if verdict.policy.is_built_in() && !is_general(verdict) && demanded.contains(&verdict.finding.place) {
            verdict.finding.severity = Severity::Error;
        }
    }
}

fn is_empty(value: &Data) -> bool {
    value.is_null() || value.is_object() && value.pairs().iter().all(|(_, child)| child.is_null())
}
