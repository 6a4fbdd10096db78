//! A list entry, a key or an object is given twice.

use super::repeated_key;
use crate::api::schema::Schema;
use crate::api::shape::Departure;
use crate::facts::Witness;
use crate::finding::{Change, Finding, Proof};
use crate::infer::Strength;
use crate::kube::{Field, Kind, Object};
use crate::links::Graph;
use crate::yaml::Data;

const LOST_ON_UPGRADE: &str =
    "Helm 3 merges this list by key, so its upgrade of an installed release may drop both";

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for departure in graph.departures() {
        if let Departure::Repeat { first, again, key, list_keys } = departure {
            findings.extend(repeated_entry(*first, *again, key, list_keys));
        }
    }
    for object in graph.objects.iter().filter(|object| !object.is_context) {
        findings.extend(repeated_key::check(object));
        findings.extend(repeated_object(graph, object));
    }
    findings
}

fn repeated_entry<'a>(first: Field<'a>, again: Field<'a>, key: &str, list_keys: &[&str]) -> Option<Finding> {
    // The items of a set have no keys.
    let name = list_keys.first().map_or(again, |key| again.get(key)).json();
    let is_equal = first.json() == again.json();
    // Ports that differ are port-name's.
    if key == "ports" && !is_equal && matches!(again.object.kind, Kind::Service | Kind::Workload) {
        return None;
    }
    let is_rejected = is_always_rejected(again, key);
    let message = if name.is_null() && !list_keys.is_empty() {
        format!("{key} has two entries with the same {}", list_keys.join(" and "))
    } else {
        format!("{key} has {name} twice")
    };
    let finding = if is_rejected { Finding::error(again, message) } else { Finding::warning(again, message) };
    let finding = finding.because([Witness::new(first, "this is the first")]);
    if is_equal {
        let change = Change::new(format!("the second {name} in {key} is gone"), again.remove());
        return Some(finding.proposing(if is_rejected {
            change.propose(Proof::Refused, Strength::Misplaced)
        } else {
            change.offer(LOST_ON_UPGRADE)
        }));
    }
    if !is_rejected && key == "env" && !is_expanded(again.object, name) {
        let change = Change::new(format!("the first {name} in {key} is gone"), first.remove());
        return Some(
            finding.proposing(change.noting("The last is the one that counts.").offer(LOST_ON_UPGRADE)),
        );
    }
    Some(finding.help("the two differ, so keep the one that was meant"))
}

/// The other repeats are refused only by server-side apply.
fn is_always_rejected(entry: Field<'_>, list: &str) -> bool {
    match list {
        _ if !Schema::is_built_in(entry.object) => true,
        "volumes" | "volumeMounts" | "containers" | "initContainers" | "topologySpreadConstraints" => true,
        "imagePullSecrets" | "secrets" => false,
        "ports" if entry.get("name").exists() => true,
        _ => entry.object.kind != Kind::Workload,
    }
}

/// A variable between the two may be built from the first.
fn is_expanded(object: &Object<'_>, name: &Data) -> bool {
    object.value.to_string().contains(&format!("$({})", name.as_str().unwrap_or_default()))
}

fn repeated_object<'a>(graph: &Graph<'a>, object: &'a Object<'a>) -> Option<Finding> {
    let first = graph.copies(object).first()?;
    let is_same_hook = first.annotation("helm.sh/hook").json() == object.annotation("helm.sh/hook").json();
    if first.id >= object.id || !is_same_hook || object.name.is_empty() {
        return None;
    }
    let is_equal = first.value == object.value;
    // Helm skips a CRD of its `crds/` folders that exists already.
    if object.kind == Kind::Definition && is_equal {
        return None;
    }
    let how = if is_equal { "" } else { ", and the two differ" };
    let finding = Finding::warning(object.name_field(), format!("the render has {object} twice{how}"))
        .because([Witness::new(first.name_field(), "this is the first")]);
    Some(finding.help("drop or rename one, as an install fails on the second or lets it replace the first"))
}
