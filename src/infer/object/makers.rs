//! Who may create an object that the render lacks.

use crate::facts::Pod;
use crate::facts::names::words;
use crate::kube::{Field, Kind};
use crate::links::{Graph, Mention, Named, WRITING_VERBS};

/// Longer text before an `=` is a script or a file, not the name of a flag.
const LONGEST_FLAG: usize = 63;

/// The settings by which a workload is told to keep an object of this kind and name, and the scripts
/// that create it.
pub fn settings_that_ask_for<'a>(graph: &'a Graph<'a>, named: Named<'a>) -> impl Iterator<Item = Field<'a>> {
    let kind = named.kind.to_ascii_lowercase();
    let mentions = graph.mentions_of(named.name).iter();
    mentions.filter(move |mention| asks_for_kind(mention, &kind)).map(|mention| mention.at)
}

/// As `--secret-name=certs` and `kubectl create secret certs` do.
fn asks_for_kind(mention: &Mention<'_>, lowercase_kind: &str) -> bool {
    if mention.at.object.kind != Kind::Workload {
        return false;
    }
    let text = mention.at.str().unwrap_or_default();
    if words(text).contains("create") {
        return true;
    }
    let flag = text.split_once('=').map_or(mention.label, |(flag, _)| flag);
    flag.len() <= LONGEST_FLAG && flag.replace(['-', '_'], "").to_ascii_lowercase().contains(lowercase_kind)
}

/// Whether a workload has the right to write the object, and gives a sign that it does.
pub fn maker_at_run_time<'a>(graph: &'a Graph<'a>, named: Named<'a>) -> bool {
    writers(graph, named).into_iter().any(|pod| shows_that_it_makes(graph, pod, named))
        || has_a_role_to_write_it(graph, named)
}

/// Whether a workload that may write the object has one of its keys in its settings.
pub fn writes_key<'a>(graph: &'a Graph<'a>, named: Named<'a>, key: &str) -> bool {
    writers(graph, named).into_iter().any(|pod| any_container_mentions(graph, pod, key))
}

fn writers<'a>(graph: &'a Graph<'a>, named: Named<'a>) -> Vec<&'a Pod<'a>> {
    let resource = named.resource();
    let (workloads, _) = graph.nearby("Pod", named.namespace, &[named.name]);
    let mut pods: Vec<&Pod<'a>> =
        workloads.iter().filter_map(|workload| graph.pod_of(workload.object)).collect();
    pods.retain(|pod| graph.may_write(pod, &resource));
    pods
}

fn shows_that_it_makes<'a>(graph: &'a Graph<'a>, pod: &'a Pod<'a>, named: Named<'a>) -> bool {
    if any_container_mentions(graph, pod, named.name) {
        return true;
    }
    // A Job is there to make things, and is often told only how their names start.
    if pod.runs_to_completion() {
        let mut starts = named.name.match_indices('-').map(|(end, _)| &named.name[..end]);
        return starts.any(|start| any_container_mentions(graph, pod, start));
    }
    // An operator that comes with no Service at all installs its own.
    named.kind == "Service"
        && graph.permission(pod, "create", "services").is_some()
        && graph.nearby("Service", named.namespace, &[named.name]).0.is_empty()
}

/// A Role that may write this very object shows its writer, even a hook that Helm 3 keeps from us.
fn has_a_role_to_write_it<'a>(graph: &'a Graph<'a>, named: Named<'a>) -> bool {
    let resource = named.resource();
    for role in graph.nearby("Role", named.namespace, &[named.name]).0 {
        for rule in role.object.root().get("rules").items() {
            if rule.get("resourceNames").strings().any(|name| name == named.name)
                && rule.get("resources").strings().any(|listed| listed == resource)
                && rule.get("verbs").strings().any(|verb| verb == "*" || WRITING_VERBS.contains(&verb))
            {
                return true;
            }
        }
    }
    false
}

fn any_container_mentions<'a>(graph: &'a Graph<'a>, pod: &'a Pod<'a>, name: &str) -> bool {
    if graph.mentions(pod, name) {
        return true;
    }
    let mut init_containers = pod.spec.get("initContainers").items();
    init_containers.any(|container| graph.settings(pod, container).mentions(name))
}

/// Whether there is a custom resource with no row, whose name the wanted one starts with.
pub fn maker_may_be_operator<'a>(graph: &'a Graph<'a>, named: Named<'a>) -> bool {
    let stems = named.name.match_indices('-').map(|(end, _)| &named.name[..end]);
    for stem in stems.chain([named.name]) {
        for object in graph.at(named.namespace, stem) {
            if !graph.rows.describe(object) && !graph.context.has_rendered(object) {
                return true;
            }
        }
    }
    false
}
