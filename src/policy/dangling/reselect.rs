//! The edits that make a selector pick what it meant.

use serde_json::json;

use crate::facts::Target;
use crate::facts::names::is_volatile_label;
use crate::finding::{Change, NEEDS_NAMESPACE};
use crate::kube::Labels;
use crate::links::{Graph, Link, Selected, Speaks, can_reach};

/// Labels that say what an object is, and stay the same from one chart version to the next.
const STABLE: [&str; 6] = [
    "app.kubernetes.io/name",
    "app.kubernetes.io/instance",
    "app.kubernetes.io/component",
    "app",
    "release",
    "component",
];

pub fn reselect<'a>(
    graph: &'a Graph<'a>,
    link: &Link<'a>,
    selected: &Selected<'a>,
    target: Target<'a>,
) -> Result<Change, String> {
    let object = target.object();
    if let Some(path) = &link.row.to.namespaces
        && selected.selector.matches(&target.labels())
    {
        let namespace = graph.namespace(object).ok_or(NEEDS_NAMESPACE)?;
        let edits = path.set(link.at, json!({"matchNames": [namespace]}));
        return Ok(Change::new(format!("the selector now looks in the namespace \"{namespace}\""), edits));
    }
    if let Some(change) = relabel_pods(link, selected, target) {
        return Ok(change);
    }
    let Some(labels) = labels_to_select(graph, link, selected, target) else {
        return Err(format!("no labels set {object} apart; give it one to select"));
    };
    let mut changes = selected.selector.labels.changes_to(&labels);
    if link.row.to.labels.is_none() {
        changes = json!({"matchLabels": changes});
    }
    let what = if target.pod().is_some() { "the pods of " } else { "" };
    Ok(Change::new(format!("the selector now picks {what}{object}"), selected.field.merge(changes)))
}

/// Where the workload has the labels and its pods merely lack them. That keeps the selector as
/// narrow as its author wrote it.
fn relabel_pods<'a>(link: &Link<'a>, selected: &Selected<'a>, target: Target<'a>) -> Option<Change> {
    let (workload, wanted, on_pods) = (target.object(), &selected.selector.labels, target.labels());
    if link.row.speaks.is_some() || link.row.to.selector.is_none() || workload == link.from() {
        return None;
    }
    let conflicts =
        wanted.pairs.iter().any(|(key, value)| on_pods.get(key).is_some_and(|other| other != value));
    if conflicts || !selected.selector.matches(&Labels::of(workload.labels())) {
        return None;
    }
    let edits =
        workload.pod_template()?.merge(json!({"metadata": {"labels": Labels::default().changes_to(wanted)}}));
    Some(Change::new(format!("the pods now have the labels that {} selects", link.from()), edits))
}

/// The fewest of the target's labels that pick it alone, starting with the keys that were written.
fn labels_to_select<'a>(
    graph: &'a Graph<'a>,
    link: &Link<'a>,
    selected: &Selected<'a>,
    target: Target<'a>,
) -> Option<Labels<'a>> {
    let (written, available) = (&selected.selector.labels, target.labels());
    let finding_its_pods = Labels::of(target.object().spec().at(&["selector", "matchLabels"]));
    let all_stable = available.keeping(|key| written.get(key).is_some() || !is_volatile_label(key));
    // With fewer labels than before, a scrape could pick another release's objects, which we cannot see.
    let is_scrape = link.row.speaks == Some(Speaks::Metrics);
    let fewest = if is_scrape { written.pairs.len().min(all_stable.pairs.len()).max(1) } else { 1 };
    let choices = [
        available.keeping(|key| written.get(key).is_some()),
        available.keeping(|key| written.get(key).is_some() || finding_its_pods.get(key).is_some()),
        available.keeping(|key| written.get(key).is_some() || STABLE.contains(&key)),
        all_stable,
    ];
    for labels in choices.into_iter().filter(|labels| labels.pairs.len() >= fewest) {
        let selector = selected.selector.with_labels(labels.clone());
        let mut picked = graph.select(selected.kind, &selector, &selected.namespaces);
        if is_scrape {
            picked.retain(|other| can_reach(graph, link, *other).is_some());
        } else {
            picked
                .retain(|other| *other == target || !other.pod().is_some_and(|pod| pod.runs_to_completion()));
        }
        if picked == [target] {
            return Some(labels);
        }
    }
    None
}
