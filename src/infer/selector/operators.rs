//! Whether a selector is for what an operator makes, which the render does not show.

use crate::kube::{Kind, RELEASE_LABELS, SYSTEM_NAMESPACE};
use crate::links::{Graph, Selected};

/// Such as `cnpg.io/cluster: db`, beside a resource `db` of the group `postgresql.cnpg.io`.
pub fn selects_by_operators_label<'a>(graph: &'a Graph<'a>, selected: &Selected<'a>) -> bool {
    for (key, value) in &selected.selector.labels.pairs {
        let Some((domain, _)) = key.split_once('/') else { continue };
        for object in graph.named(value) {
            let is_operators = object.kind == Kind::Custom && object.group().ends_with(domain);
            if is_operators && selected.looks_in(graph.namespace(object)) {
                return true;
            }
        }
    }
    false
}

/// Such as `app: web-primary`, where Flagger makes a Deployment of that name from the one called `web`.
pub fn selects_by_name_of_what_is_made<'a>(graph: &'a Graph<'a>, selected: &'a Selected<'a>) -> bool {
    let kinds: &[&str] =
        if selected.kind == "Pod" { &["Deployment", "StatefulSet", "DaemonSet"] } else { &[selected.kind] };
    for (_, value) in &selected.selector.labels.pairs {
        for known in graph.known_as(value) {
            // The labels of an operator's pods are known where it has an adapter.
            let has_unseen_labels = known.made.is_some() && known.object.kind == Kind::Custom;
            let is_new_name = known.name != known.object.name;
            if has_unseen_labels
                && is_new_name
                && kinds.contains(&known.kind)
                && selected.looks_in(known.namespace)
            {
                return true;
            }
        }
    }
    false
}

/// No repository holds its pods, nor the Service of the API server.
fn selects_the_control_plane(selected: &Selected<'_>) -> bool {
    selected.namespaces.contains(&Some(SYSTEM_NAMESPACE))
        || selected.selector.labels.get("provider") == Some("kubernetes")
}

/// Whether the cluster itself, or the operator of a custom resource beside it, may make what a selector picks.
pub fn may_select_unseen<'a>(graph: &'a Graph<'a>, selected: &'a Selected<'a>) -> bool {
    if selects_by_name_of_what_is_made(graph, selected)
        || selects_the_control_plane(selected)
        || graph.operator_named_by(selected).is_some()
    {
        return true;
    }
    for (key, value) in &selected.selector.labels.pairs {
        // Every object of a release carries its name, which its custom resource often has too.
        if RELEASE_LABELS.contains(key) {
            continue;
        }
        for &namespace in &selected.namespaces {
            for object in graph.at(namespace, value) {
                if object.kind == Kind::Custom
                    && graph.rows.may_run_pods(object)
                    && !graph.context.has_rendered(object)
                {
                    return true;
                }
            }
        }
    }
    false
}
