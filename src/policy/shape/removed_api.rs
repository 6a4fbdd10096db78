//! An object has an API version that the cluster no longer serves.

use serde_json::{Value, json};

use super::ingress;
use crate::api::removal::{Removal, Reshape};
use crate::facts::product::parse_version;
use crate::finding::{Change, Finding, Proof};
use crate::infer::Strength;
use crate::kube::{Edit, Field, Labels, Object};
use crate::links::Graph;

pub const KUBERNETES: &str = "kubernetes";

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let cluster = graph.context.assumptions.get(KUBERNETES).cloned().flatten();
    let mut findings = Vec::new();
    for object in graph.objects {
        let Some(row) = Removal::of(object) else { continue };
        let at = object.root().get("apiVersion");
        let message = format!(
            "Kubernetes {} and later do not serve this kind as {}",
            row.removed_in, object.api_version
        );
        if cluster.is_none() {
            let help = match moved(object, row) {
                Ok(_) => "to have it converted, give the cluster's version with --assume kubernetes=VERSION"
                    .to_owned(),
                Err(help) => help,
            };
            findings.push(Finding::warning(at, message).help(help));
        } else if cluster >= parse_version(&row.removed_in) {
            findings.push(Finding::error(at, message).or_help(
                moved(object, row).map(|change| change.propose(Proof::Refused, Strength::Misplaced)),
            ));
        }
    }
    findings
}

fn moved<'a>(object: &'a Object<'a>, row: &Removal) -> Result<Change, String> {
    let successor =
        row.successor.as_deref().ok_or_else(|| by_hand(row.by_hand.as_deref().unwrap_or_default()))?;
    let root = object.root();
    let mut edits = root.get("apiVersion").replace(successor);
    edits.extend(root.merge(old_defaults(object, row)));
    edits.extend(row.drops.iter().flat_map(|path| path.set(root, Value::Null)));
    edits.extend(match row.reshape {
        Some(Reshape::Workload) => selector(object),
        Some(Reshape::Ingress) => ingress::converted(object.spec()).map_err(by_hand)?,
        Some(Reshape::Budget) => without_empty_selector(object.spec().get("selector")),
        None => Vec::new(),
    });
    let summary = match row.risk {
        Some(_) => format!("the apiVersion is now {successor}"),
        None => format!("the apiVersion is now {successor}, with the defaults of {}", object.api_version),
    };
    Ok(Change { risk: risk(object, row, successor), ..Change::new(summary, edits) })
}

fn by_hand(reason: &str) -> String {
    format!("migrate it by hand: {reason}")
}

fn risk<'a>(object: &'a Object<'a>, row: &Removal, successor: &str) -> Option<String> {
    if let Some(dropped) = row.drops.iter().find(|path| path.get(object.root()).exists()) {
        return Some(format!(
            "{successor} has no {}, so what is written there is dropped",
            dropped.last_step()
        ));
    }
    if row.reshape == Some(Reshape::Budget) && selects_by_unknown_fields(object.spec().get("selector")) {
        return Some(format!("the selector has no known field, and in {successor} it then picks every pod"));
    }
    row.risk.clone()
}

fn is_empty(selector: Field<'_>) -> bool {
    selector.json().is_object()
        && selector.get("matchLabels").entries().next().is_none()
        && selector.get("matchExpressions").items().next().is_none()
}

/// As with labels that stand in place of `matchLabels`.
fn selects_by_unknown_fields(selector: Field<'_>) -> bool {
    is_empty(selector)
        && selector.entries().any(|(key, _)| !matches!(key, "matchLabels" | "matchExpressions"))
}

/// As one merge patch, since two defaults may need the same map created.
fn old_defaults<'a>(object: &'a Object<'a>, row: &Removal) -> Value {
    let is_recreated = object.spec().at(&["strategy", "type"]).str() == Some("Recreate");
    let mut patch = json!({});
    for (path, value) in &row.defaults {
        let is_forbidden = is_recreated && path.to_string().contains("/rollingUpdate/");
        if !is_forbidden && !path.get(object.root()).exists() {
            json_patch::merge(&mut patch, &path.nested(value.clone()));
        }
    }
    patch
}

/// It defaulted to all of the pods' labels.
fn selector<'a>(workload: &'a Object<'a>) -> Vec<Edit> {
    let labels = Labels::of(workload.spec().at(&["template", "metadata", "labels"]));
    if workload.spec().get("selector").exists() || labels.pairs.is_empty() {
        return Vec::new();
    }
    workload.spec().merge(json!({"selector": {"matchLabels": Labels::default().changes_to(&labels)}}))
}

/// An empty one selected no pods, and would now select all.
fn without_empty_selector(selector: Field<'_>) -> Vec<Edit> {
    if is_empty(selector) && !selects_by_unknown_fields(selector) { selector.remove() } else { Vec::new() }
}
