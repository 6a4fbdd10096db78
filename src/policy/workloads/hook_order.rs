//! A pre-install hook needs an object that Helm creates after it, or a workload needs a post-install hook.

use serde_json::json;

use crate::api::fields::Stakes;
use crate::facts::Witness;
use crate::finding::{Change, Finding};
use crate::kube::{Kind, Object};
use crate::links::{Absent, Content, Graph, Link};

const HOOK: &str = "helm.sh/hook";
const WEIGHT: &str = "helm.sh/hook-weight";

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for workload in graph.all(Kind::Workload) {
        // Helm waits for these two kinds before it goes on.
        if matches!(workload.kind_name, "Job" | "Pod") && runs_before_install(workload) {
            findings.extend(graph.links_from(workload).iter().filter_map(|link| late_need(graph, link)));
            findings.extend(graph.links_to(workload).filter_map(|link| late_policy(workload, link)));
        } else if matches!(workload.kind_name, "Deployment" | "StatefulSet" | "DaemonSet")
            && !workload.is_hook()
        {
            findings
                .extend(graph.links_from(workload).iter().filter_map(|link| needs_a_later_hook(graph, link)));
        }
    }
    findings
}

fn runs_only_after_install<'a>(object: &'a Object<'a>) -> bool {
    let Some(events) = object.mark(HOOK).and_then(|events| events.str()) else { return false };
    events.split(',').any(|event| event.trim() == "post-install") && !runs_before_install(object)
}

/// A pod starts without these.
fn is_dispensable(link: &Link<'_>) -> bool {
    let Some(named) = link.named() else { return true };
    link.row.stakes != Stakes::Credentials
        || link.is_optional()
        || named.holds == Some(Content::RegistryLogin)
        || named.name == "default"
}

fn needs_a_later_hook<'a>(graph: &'a Graph<'a>, link: &Link<'a>) -> Option<Finding> {
    let (named, hook) = (link.named()?, link.targets.first()?.object());
    if is_dispensable(link) || !runs_only_after_install(hook) || graph.are_of_two_releases(link.from(), hook)
    {
        return None;
    }
    let mut sources = graph.known_as(named.name).filter(|known| known.kind == named.kind);
    if hook.is_context || sources.any(|known| !runs_only_after_install(known.object)) {
        return None;
    }
    let message = format!(
        "the pods need {hook}, a post-install hook, and under --wait Helm runs that only once they are ready"
    );
    let finding = Finding::warning(named.field, message)
        .because([Witness::new(hook.annotation(HOOK), "this comes too late")]);
    Some(finding.help("drop its helm.sh/hook annotation, so that Helm creates it with the rest"))
}

fn runs_before_install<'a>(object: &'a Object<'a>) -> bool {
    let events = object.annotation(HOOK).str().unwrap_or_default();
    events.split(',').any(|event| event.trim() == "pre-install")
}

fn weight<'a>(object: &'a Object<'a>) -> i32 {
    object.annotation(WEIGHT).text().and_then(|text| text.parse().ok()).unwrap_or(0)
}

/// Helm sorts hooks by weight and then by name. Only between two of one name does the kind decide.
fn comes_before<'a>(object: &'a Object<'a>, hook: &'a Object<'a>) -> bool {
    runs_before_install(object) && (weight(object), object.name) <= (weight(hook), hook.name)
}

/// A network policy that is a hook, and is there for this hook's pods alone.
fn late_policy<'a>(hook: &'a Object<'a>, link: &Link<'a>) -> Option<Finding> {
    let policy = link.from();
    let is_late = policy.kind == Kind::NetworkPolicy && policy.is_hook() && !runs_before_install(policy);
    if !is_late || link.targets.len() > 1 || link.row.absent == Absent::Usual {
        return None;
    }
    let (events, wanted) = (policy.annotation(HOOK), hook.annotation(HOOK));
    let finding =
        Finding::warning(events, format!("the policy is for the pods of {hook}, which Helm runs before it"))
            .because([Witness::new(wanted, "this runs earlier")]);
    let change = Change::replacing("the hook", events, wanted.json().to_json());
    Some(finding.proposing(change.offer("the policy starts to isolate the hook's pods")))
}

fn late_need<'a>(graph: &'a Graph<'a>, link: &Link<'a>) -> Option<Finding> {
    let (hook, named, needed) = (link.from(), link.named()?, link.target()?.object());
    if is_dispensable(link) {
        return None;
    }
    if needed.is_context || graph.are_of_two_releases(hook, needed) {
        return None;
    }
    let mut copies = graph.at(named.namespace, named.name).filter(|copy| copy.kind_name == needed.kind_name);
    if copies.any(|copy| comes_before(copy, hook)) {
        return None;
    }
    let message = format!("this pre-install hook needs {needed}, which Helm creates after it");
    let says = if needed.is_hook() { "this hook comes later" } else { "this is not a hook" };
    let finding = Finding::warning(named.field, message).because([Witness::new(needed.name_field(), says)]);
    let is_another_events_hook = needed.is_hook() && !runs_before_install(needed);
    if !matches!(needed.kind, Kind::ConfigMap | Kind::Secret) || is_another_events_hook {
        return Some(finding.help("give the hook a copy of its own, as a hook with a lower weight"));
    }
    let earlier = weight(hook).saturating_sub(1).to_string();
    let events = needed.annotation(HOOK).str().unwrap_or("pre-install,pre-upgrade");
    let edits = needed.root().merge(json!({"metadata": {"annotations": {HOOK: events, WEIGHT: earlier}}}));
    let change = Change::new(format!("{needed} is now a hook that comes before {hook}"), edits);
    Some(
        finding.proposing(
            change.offer("Helm then recreates it on each upgrade, and leaves it behind on uninstall"),
        ),
    )
}
