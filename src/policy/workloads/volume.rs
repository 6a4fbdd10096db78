//! A volume does not say what it holds, as when a chart's `existingSecret` is left unset.

use crate::finding::Finding;
use crate::kube::Field;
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
