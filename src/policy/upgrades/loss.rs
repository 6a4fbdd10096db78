//! The upgrade deletes a claim, a CRD or a Namespace, with what it holds.

use super::commands;
use crate::facts::Witness;
use crate::finding::{Change, Finding};
use crate::kube::{Kind, Object};
use crate::links::Graph;

pub const ID: &str = "upgrade-loss";

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let Some(previous) = graph.previous else { return Vec::new() };
    let mut findings = Vec::new();
    for installed in previous.objects.iter().filter(|object| !object.is_context) {
        let content = match (installed.kind, installed.group(), installed.kind_name) {
            (Kind::Definition, ..) => "every object of its kind",
            (_, "", "PersistentVolumeClaim") => "its data",
            (_, "", "Namespace") => "all that is in it",
            _ => continue,
        };
        if graph.deletes(installed) {
            findings.push(finding(graph, installed, content));
        }
    }
    findings
}

fn finding<'a>(graph: &'a Graph<'a>, installed: &'a Object<'a>, content: &str) -> Finding {
    let annotate = commands::kubectl(graph, "annotate", installed);
    let (host, mark) = match graph.context.gitops.deployers.first().map(|deployer| deployer.kind.as_str()) {
        Some("Kustomization") => ("Flux", "kustomize.toolkit.fluxcd.io/prune=disabled"),
        Some("Application") => ("Argo CD", "argocd.argoproj.io/sync-options=Prune=false"),
        _ => ("Helm", "helm.sh/resource-policy=keep"),
    };
    let help = format!(
        "to keep it under {host}, run `{annotate} {mark}`. Then, or to let it go, exempt it from {ID} or pass --fail-on never"
    );
    let Some(successor) = successor(graph, installed) else {
        let message =
            format!("the upgrade deletes {installed} with {content}, as the render no longer has it");
        return Finding::error(installed.name_field(), message).help(help);
    };
    let message =
        format!("the upgrade deletes {installed} with {content}, as it is now called \"{}\"", successor.name);
    let mut edits = successor.name_field().replace(installed.name);
    for link in graph.links_to(successor) {
        edits.extend(link.named().into_iter().flat_map(|named| named.field.replace(installed.name)));
    }
    let help = format!(
        "the new claim starts empty. To go on using the old one, set `{ID}: mend-unsafe` under `policies`. Or, {help}"
    );
    let change = Change::new(format!("{successor} keeps its installed name \"{}\"", installed.name), edits);
    Finding::error(installed.name_field(), message)
        .because([Witness::new(successor.name_field(), "this is new, and takes its place")])
        .proposing(
            change.offer("the new name may be meant to start afresh, or come with a spec that cannot change"),
        )
        .help(help)
}

/// The one new claim that a workload of the same name mounts under the same volume name, or else the only new claim.
fn successor<'a>(graph: &'a Graph<'a>, installed: &'a Object<'a>) -> Option<&'a Object<'a>> {
    let previous = graph.previous?;
    if installed.kind_name != "PersistentVolumeClaim" {
        return None;
    }
    let (nearby, _) = graph.nearby(installed.kind_name, graph.namespace(installed), &[installed.name]);
    let mut new: Vec<&Object<'a>> =
        nearby.iter().filter(|known| known.made.is_none()).map(|known| known.object).collect();
    new.retain(|claim| !claim.is_context && !claim.is_hook() && graph.installed_self(claim).is_none());
    let used_as = uses(previous, installed);
    let mut in_its_place =
        new.iter().filter(|claim| uses(graph, claim).iter().any(|place| used_as.contains(place)));
    match (in_its_place.next(), in_its_place.next(), &new[..]) {
        (Some(only), None, _) => Some(only),
        (None, _, [only])
            if only.spec().json() == installed.spec().json() && is_the_only_loss(graph, installed) =>
        {
            Some(only)
        }
        _ => None,
    }
}

/// Each workload that mounts the claim, and the name of the volume there.
fn uses<'a>(graph: &'a Graph<'a>, claim: &'a Object<'a>) -> Vec<(&'a str, &'a str)> {
    let mut uses = Vec::new();
    for pod in graph.links_to(claim).filter_map(|link| graph.pod_of(link.from())) {
        for volume in pod.volumes() {
            if volume.at(&["persistentVolumeClaim", "claimName"]).str() == Some(claim.name) {
                uses.push((pod.owner.name, volume.get("name").str().unwrap_or_default()));
            }
        }
    }
    uses
}

fn is_the_only_loss<'a>(graph: &'a Graph<'a>, installed: &'a Object<'a>) -> bool {
    let mut others =
        graph.previous.iter().flat_map(|previous| previous.objects).filter(|other| *other != installed);
    !others.any(|other| other.kind_name == installed.kind_name && graph.deletes(other))
}
