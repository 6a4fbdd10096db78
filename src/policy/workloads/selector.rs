//! A workload's own selector misses its pods, cannot survive an upgrade, or is another workload's too.

use serde_json::json;

use crate::api::update;
use crate::facts::{Pod, Witness};
use crate::finding::{Change, Finding, Proof};
use crate::infer::Strength;
use crate::kube::{Field, Labels, Selector, is_filled_in_later};
use crate::links::Graph;

/// Helm fills these with the chart's or the application's version.
const VERSIONED: [&str; 3] = ["helm.sh/chart", "chart", "app.kubernetes.io/version"];

/// A workload that finds its pods by a selector.
struct Workload<'a> {
    pod: &'a Pod<'a>,
    /// The map of labels that it selects.
    at: Field<'a>,
    selector: Selector<'a>,
}

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for pod in graph.pods() {
        findings.extend(lacks_selector(pod));
        if graph.installed_self(pod.owner).is_none() {
            findings.extend(
                pod.owner.spec().get("volumeClaimTemplates").items().filter_map(claim_holds_a_version),
            );
        }
        let Some(workload) = read(pod) else { continue };
        if workload.selector.matches(&pod.labels) {
            findings.extend(holds_a_version(&workload).or_else(|| is_shared(graph, &workload)));
        } else {
            findings.extend(misses_its_pods(graph, &workload));
        }
    }
    findings
}

fn read<'a>(pod: &'a Pod<'a>) -> Option<Workload<'a>> {
    if pod.generated || pod.runs_to_completion() {
        return None;
    }
    let field = pod.owner.spec().get("selector").present()?;
    let is_plain = matches!(pod.owner.kind_name, "ReplicationController" | "DeploymentConfig");
    let (at, selector) = if is_plain {
        (field, Selector::of_map(field))
    } else {
        (field.get("matchLabels"), Selector::of(field))
    };
    if selector.labels.pairs.iter().chain(&pod.labels.pairs).any(|(_, value)| is_filled_in_later(value)) {
        return None;
    }
    Some(Workload { pod, at, selector })
}

/// With no image, the object may be a patch.
fn has_an_image(pod: &Pod<'_>) -> bool {
    pod.containers.iter().any(|container| !container.image().is_empty())
}

/// Before `apps/v1` it defaulted to the pods' labels.
fn lacks_selector(pod: &Pod<'_>) -> Option<Finding> {
    let spec = pod.owner.spec();
    if pod.owner.api_version != "apps/v1" || spec.get("selector").exists() || !has_an_image(pod) {
        return None;
    }
    let stable = pod.labels.keeping(|key| !VERSIONED.contains(&key));
    if stable.pairs.is_empty() {
        return None;
    }
    let edits = spec.merge(json!({"selector": {"matchLabels": Labels::default().changes_to(&stable)}}));
    let change = Change::new("the selector now has the pods' labels", edits);
    let risk = "a workload that was installed under an older API version has a selector already, which cannot change";
    let finding = Finding::error(spec, "the workload has no selector, so the API server rejects it");
    Some(finding.proposing(change.offer(risk)))
}

/// The side that a Service agrees with stays, unless the workload's own labels take the other.
fn misses_its_pods<'a>(graph: &'a Graph<'a>, workload: &Workload<'a>) -> Option<Finding> {
    let Workload { pod, at, selector } = workload;
    if pod.labels.pairs.is_empty() && !has_an_image(pod) && !graph.context.is_complete {
        return None;
    }
    let finding = Finding::error(
        *at,
        "the selector does not match the workload's own pods, so the API server rejects it",
    );
    let wanted = selector.labels.keeping(|key| selector.labels.get(key) != pod.labels.get(key));
    let mut relabelled = wanted.clone();
    relabelled.pairs.extend(pod.labels.keeping(|key| wanted.get(key).is_none()).pairs);
    if !selector.matches(&relabelled) {
        return Some(finding.help("change its matchExpressions, or the pods' labels, so that they agree"));
    }
    let relabel = Change::new(
        "the pods now have the labels that the selector asks for",
        pod.owner
            .pod_template()?
            .merge(json!({"metadata": {"labels": Labels::default().changes_to(&wanted)}})),
    );
    let differing = pod.labels.keeping(|key| wanted.get(key).is_some());
    let reselect =
        Change::new("the selector now has the pods' labels", at.merge(wanted.changes_to(&differing)));
    let on_workload = Labels::of(pod.owner.labels());
    let is_contested = differing.pairs.iter().any(|(key, value)| on_workload.get(key) == Some(value));
    let for_selector = service_that_prefers(graph, pod, &relabelled, &pod.labels);
    let for_pods = service_that_prefers(graph, pod, &pod.labels, &relabelled);
    let finding = finding.based_on(Strength::Agreement);
    Some(match (for_selector, for_pods) {
        (Some(witness), None) if !is_contested => {
            finding.because([witness]).proposing(relabel.propose(Proof::Refused, Strength::Agreement))
        }
        (None, Some(witness)) => {
            finding.because([witness]).proposing(reselect.propose(Proof::Refused, Strength::Agreement))
        }
        (None, None) if differing.pairs.is_empty() => {
            finding.proposing(relabel.propose(Proof::Refused, Strength::Agreement))
        }
        _ => finding
            .based_on(Strength::Sole)
            .proposing(relabel.offer("nothing shows which of the two sides is right")),
    })
}

/// A Service that would select the pod with `these` labels, and not with `those`.
fn service_that_prefers<'a>(
    graph: &'a Graph<'a>,
    pod: &Pod<'a>,
    these: &Labels<'a>,
    those: &Labels<'a>,
) -> Option<Witness<'a>> {
    let (nearby, _) = graph.nearby("Service", graph.namespace(pod.owner), &[pod.owner.name]);
    for service in nearby.iter().filter_map(|known| graph.service(known.object)) {
        if service.selects_pods() && service.selector.matches(these) && !service.selector.matches(those) {
            return Some(Witness::new(
                service.object.spec().get("selector"),
                "this Service selects by those labels",
            ));
        }
    }
    None
}

fn with_a_version<'a>(labels: &Labels<'a>) -> Labels<'a> {
    labels.keeping(|key| VERSIONED.contains(&key) && labels.get(key).is_some_and(|value| value.contains('.')))
}

/// With the installed render in sight, `immutable-field` keeps the labels that the cluster has.
fn claim_holds_a_version(template: Field<'_>) -> Option<Finding> {
    let at = template.at(&["metadata", "labels"]);
    let versioned = with_a_version(&Labels::of(at));
    let (key, _) = versioned.pairs.first()?;
    let message = format!(
        "a claim template cannot change, but its label {key} changes with each version, so the next upgrade fails"
    );
    let change = Change::new(
        "the claim template no longer holds a version",
        at.merge(versioned.changes_to(&Labels::default())),
    );
    Some(
        Finding::warning(at.get(key), message)
            .proposing(change.propose(Proof::Contradiction, Strength::Misplaced)),
    )
}

fn holds_a_version(workload: &Workload<'_>) -> Option<Finding> {
    if !update::is_immutable(workload.pod.owner, "/spec/selector") {
        return None;
    }
    let selected = &workload.selector.labels;
    let versioned = with_a_version(selected);
    let (key, _) = versioned.pairs.first()?;
    let message = format!(
        "the selector cannot change, but its label {key} changes with each version, so the next upgrade fails"
    );
    let finding = Finding::warning(workload.at.get(key), message);
    if versioned.pairs.len() == selected.pairs.len() {
        return Some(finding.help("select by a label that stays the same, such as app.kubernetes.io/name"));
    }
    let edits = workload.at.merge(versioned.changes_to(&Labels::default()));
    Some(
        finding.proposing(
            Change::new("the selector no longer holds a version", edits)
                .propose(Proof::Contradiction, Strength::Misplaced),
        ),
    )
}

fn is_shared<'a>(graph: &'a Graph<'a>, workload: &Workload<'a>) -> Option<Finding> {
    let owner = workload.pod.owner;
    let selected = graph.select_pods(&workload.selector, graph.namespace(owner));
    let twin = selected.into_iter().filter_map(read).find(|other| follows_its_twin(workload, other))?;
    let message = format!(
        "{} has the same selector, so logs, autoscalers and budgets mix up their pods",
        twin.pod.owner
    );
    let finding = Finding::warning(workload.at, message).because([Witness::new(twin.at, "this is the same")]);
    Some(
        finding.help(
            "a selector cannot change once the workload exists, so add a label before the first install",
        ),
    )
}

fn follows_its_twin<'a>(one: &Workload<'a>, other: &Workload<'a>) -> bool {
    let (one, other) = (one.pod.owner, other.pod.owner);
    // The first by name stays silent, so that each pair is told once.
    one.name > other.name
        && one.kind_name == other.kind_name
        && one.spec().get("selector").json() == other.spec().get("selector").json()
}
