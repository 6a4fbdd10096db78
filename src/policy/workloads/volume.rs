//! A volume does not say what it holds, as when a chart's `existingSecret` is left unset, or
//! nothing mounts a claim.

use crate::facts::Witness;
use crate::finding::Finding;
use crate::kube::{Field, Kind, Object};
use crate::links::Graph;

/// Each kind of volume, and the key that names what it holds.
const SOURCES: [(&str, &str); 4] = [
    ("secret", "secretName"),
    ("configMap", "name"),
    ("persistentVolumeClaim", "claimName"),
    ("hostPath", "path"),
];

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let pods = graph.pods().iter().filter(|pod| !pod.generated);
    pods.flat_map(|pod| pod.volumes()).filter_map(check_volume).collect()
}

fn check_volume(volume: Field<'_>) -> Option<Finding> {
    for (source, key) in SOURCES {
        let Some((_, name)) = volume.get(source).entries().find(|(written, _)| *written == key) else {
            continue;
        };
        if name.text().is_none_or(|text| text.is_empty()) {
            let message = format!(
                "the volume {} has no {key}, so the API server rejects it",
                volume.get("name").json()
            );
            return Some(Finding::error(name, message).help("set that value of the chart"));
        }
    }
    None
}

pub fn check_claims<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let claims = graph.objects.iter().filter(|object| object.kind_name == "PersistentVolumeClaim");
    claims.filter_map(|claim| unmounted(graph, claim)).collect()
}

/// A claim that is named after a workload which has no lasting volume at all.
fn unmounted<'a>(graph: &'a Graph<'a>, claim: &'a Object<'a>) -> Option<Finding> {
    if graph.links_to(claim).next().is_some() {
        return None;
    }
    let stem = claim.name.rsplit_once('-').map_or(claim.name, |(stem, _)| stem);
    let workload = [claim.name, stem]
        .into_iter()
        .find_map(|name| graph.find(Kind::Workload, graph.namespace(claim), name))?;
    let pod = graph.pod_of(workload)?;
    let has_a_claim = pod.volumes().any(|volume| volume.get("persistentVolumeClaim").exists())
        || workload.spec().get("volumeClaimTemplates").exists();
    // It may be for the pods that a controller starts.
    let is_handed_on = graph.permission(pod, "create", "pods").is_some()
        || graph.permission(pod, "create", "jobs.batch").is_some()
        || claim.name != workload.name
            && (graph.mentions(pod, claim.name) || !graph.mentions_of(claim.name).is_empty());
    if has_a_claim || is_handed_on {
        return None;
    }
    let finding = Finding::warning(claim.name_field(), "nothing in the render mounts this claim")
        .because([Witness::new(workload.name_field(), "these pods lose what they write when they restart")]);
    Some(finding.help("mount it in the workload that it is named after, or turn it off"))
}
