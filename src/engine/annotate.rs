//! Records on each mended object the policies that mended it.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::land;
use super::outcome::Outcome;
use crate::kube::{Edit, Kinds, ObjectId};

const ANNOTATION: &str = "kubemend/mended";

pub fn annotate(outcome: &mut Outcome<'_>, kinds: &Kinds) {
    let mut policies: BTreeMap<ObjectId, BTreeSet<&str>> = BTreeMap::new();
    for (verdict, repair) in outcome.landed() {
        for edit in &repair.edits {
            policies.entry(edit.object).or_default().insert(verdict.policy.id());
        }
    }
    let objects = outcome.mended.objects(kinds);
    let mut edits: Vec<Edit> = Vec::new();
    for (id, mut ids) in policies {
        if let Some(earlier) = objects[id].annotation(ANNOTATION).str() {
            ids.extend(earlier.split(','));
        }
        let listed = Vec::from_iter(ids).join(",");
        edits.extend(objects[id].root().merge(json!({"metadata": {"annotations": {ANNOTATION: listed}}})));
    }
    outcome.annotations = land::without_comments(&mut outcome.mended, edits);
}
