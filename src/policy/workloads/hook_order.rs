//! A pre-install hook needs an object that Helm creates after it.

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
    for hook in graph.all(Kind::Workload) {
        // Helm waits for these two kinds before it goes on.
        if matches!(hook.kind_name, "Job" | "Pod") && runs_before_install(hook) {
            findings.extend(graph.links_from(hook).iter().filter_map(|link| late_need(graph, link)));
            findings.extend(graph.links_to(hook).filter_map(|link| late_policy(hook, link)));
        }
    }
    findings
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
    // A pod starts without these.
    let is_dispensable =
        link.is_optional() || named.holds == Some(Content::RegistryLogin) || named.name == "default";
    if link.row.stakes != Stakes::Credentials || is_dispensable {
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
    let says = if needed.is_hook() { "this hook comes later" } else { "this is no hook" };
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
