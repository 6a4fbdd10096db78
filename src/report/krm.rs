//! The `results` of a KRM function's `ResourceList`.

use anyhow::{Result, anyhow};
use serde_json::{Value, json};

use super::entry::Entry;
use crate::engine::Fate;
use crate::kube::Render;

/// Adds to the results that earlier functions left. With nothing to say, the list stays as it is.
pub fn add_results(render: &mut Render, list: usize, entries: &[Entry<'_>]) -> Result<()> {
    if entries.is_empty() {
        return Ok(());
    }
    let mut wanted = render.document(list).value().to_json();
    let mut results = wanted["results"].as_array().cloned().unwrap_or_default();
    let earlier = results.len();
    for result in entries.iter().map(result) {
        if !results[..earlier].contains(&result) {
            results.push(result);
        }
    }
    wanted["results"] = results.into();
    let document = render
        .document(list)
        .rewritten(&(&wanted).into(), &[])
        .map_err(|cause| anyhow!("cannot write the function's results: {cause}"))?;
    render.replace_document(list, document);
    Ok(())
}

fn result(entry: &Entry<'_>) -> Value {
    let object = &entry.at.object;
    let mut reference = json!({"apiVersion": object.api_version, "kind": object.kind, "name": object.name});
    if let Some(namespace) = &object.namespace {
        reference["namespace"] = namespace.as_str().into();
    }
    let mut path = String::new();
    for step in crate::yaml::steps(&entry.at.pointer) {
        let is_index = step.parse::<usize>().is_ok();
        path += &if is_index { format!("[{step}]") } else { format!(".{step}") };
    }
    let severity =
        if entry.verdict.fate == Fate::Mended { "info".to_owned() } else { entry.severity().to_string() };
    json!({
        "message": entry.full_message(),
        "severity": severity,
        "resourceRef": reference,
        "field": {"path": path.trim_start_matches('.')},
        "tags": {"policy": entry.policy()},
    })
}
