//! An object of the render is in the cluster already, and belongs to another release.

use foldhash::HashMap;

use crate::finding::Finding;
use crate::kube::{Object, may_be_same};
use crate::links::Graph;

const RELEASE_NAME: &str = "meta.helm.sh/release-name";

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    // The graph leaves out what the render replaces, so the context is read anew.
    let others = graph.context.others.objects(&graph.rows.kinds);
    let mut by_name: HashMap<(&str, &str, &str), Vec<&Object<'_>>> = HashMap::default();
    for other in others.iter().filter(|other| other.annotation(RELEASE_NAME).exists()) {
        by_name.entry((other.group(), other.kind_name, other.name)).or_default().push(other);
    }
    let mut findings = Vec::new();
    for object in graph.objects.iter().filter(|object| !object.is_context) {
        let Some(namesakes) = by_name.get(&(object.group(), object.kind_name, object.name)) else { continue };
        if object.is_hook() || object.is_from_crds_folder() || graph.installed_self(object).is_some() {
            continue;
        }
        let mut there = namesakes.iter().filter(|other| {
            object.is_cluster_wide() || may_be_same(other.namespace, graph.namespace(object))
        });
        let Some(other) = there.next() else { continue };
        let owner = other.annotation(RELEASE_NAME).str().unwrap_or_default();
        // A chart need not label its objects with the release's name, so equal labels show one release too.
        let is_another = match object.release() {
            Some(release) => {
                release != owner
                    && object.labels().get("app.kubernetes.io/instance").json()
                        != other.labels().get("app.kubernetes.io/instance").json()
            }
            None => graph.previous.is_some(),
        };
        if is_another {
            let message =
                format!("{object} belongs to the release \"{owner}\" already, so Helm refuses to install it");
            let help = "give it another name, or have only one of the two releases render it";
            findings.push(Finding::error(object.name_field(), message).help(help));
        }
    }
    findings
}
