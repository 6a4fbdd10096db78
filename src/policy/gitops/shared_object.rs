//! Two releases of one cluster render the same object, and take it from each other.

use crate::finding::Finding;
use crate::kube::{Identity, Object, group, members};
use crate::links::Graph;

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let Some(deployer) = graph.context.gitops.deployers.first() else { return Vec::new() };
    // The graph leaves out what the render replaces, so the context is read anew.
    let others = graph.context.others.objects(&graph.rows.kinds);
    let by_name = group(others.iter().map(|other| ((other.group(), other.kind_name, other.name), other)));
    let mut findings = Vec::new();
    for object in graph.objects.iter().filter(|object| !object.is_context && is_owned(object)) {
        let namespace = graph.namespace(object);
        for other in members(&by_name, &(object.group(), object.kind_name, object.name)) {
            let Some(rival) = other.deployer.filter(|rival| *rival != deployer) else { continue };
            let is_there = object.is_cluster_wide() || namespace.is_some() && other.namespace == namespace;
            if !is_there || !is_owned(other) || may_share(deployer, rival) && object.value == other.value {
                continue;
            }
            let rival = format!("the {} {}", rival.kind, rival.name);
            let finding = Finding::error(object.name_field(), format!("{rival} deploys {object} too"));
            findings.push(finding.help("give it another name, or have only one of the two render it"));
            break;
        }
    }
    findings
}

/// Several releases may ask for a Namespace, and Flux can be told to leave an object to another.
fn is_owned<'a>(object: &'a Object<'a>) -> bool {
    let is_left_to_another = object.mark("kustomize.toolkit.fluxcd.io/ssa").is_some();
    let is_hook = object.is_hook() || object.mark("argocd.argoproj.io/hook").is_some();
    object.kind_name != "Namespace"
        && !object.name.is_empty()
        && !is_hook
        && !object.is_from_crds_folder()
        && !is_left_to_another
}

/// Kustomizations often share a base, and apply it alike.
fn may_share(one: &Identity, other: &Identity) -> bool {
    one.kind == "Kustomization" && other.kind == "Kustomization"
}
