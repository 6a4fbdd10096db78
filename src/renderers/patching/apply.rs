//! Applies patches in their order, and splices the outcome into the render.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use serde_json::Value;

use super::builtin::Builtin;
use super::file::{self, Body, PartialObject, Patch};
use super::json6902;
use super::merge::{Mismatch, merge};
use super::references::follow_renames;
use super::resource::Resource;
use crate::kube::{Identity, Render};
use crate::yaml::Data;

/// Kustomize leaves an object with this annotation out of its result.
const LOCAL_CONFIG: &str = "config.kubernetes.io/local-config";

/// A render after the user's patches.
pub struct Patched {
    pub render: Render,
    /// Where the patches are written whose target matches nothing.
    pub unmatched: Vec<String>,
}

pub fn apply(kustomizations: &[PathBuf], render: &Render) -> Result<Patched> {
    let builtin = Builtin::load()?;
    let mut resources =
        Vec::from_iter((0..render.object_count()).map(|object| Resource::new(render, object)));
    let (mut unmatched, mut copied_bytes) = (Vec::new(), 0);
    for path in kustomizations {
        for patch in file::read(path)? {
            let Some(target) = &patch.target else {
                merge_into_namesakes(&patch, &mut resources, &builtin)?;
                continue;
            };
            // Kustomize finds the targets of such a patch again by their names.
            if matches!(patch.body, Body::StrategicMerge(_)) {
                refuse_clashes(&resources, &builtin)?;
            }
            let mut is_matched = false;
            for resource in &mut resources {
                if !resource.is_deleted && target.matches(resource, &builtin) {
                    is_matched = true;
                    apply_to(resource, &patch, &builtin, &mut copied_bytes)?;
                }
            }
            if !is_matched {
                unmatched.push(patch.place);
            }
        }
    }
    refuse_clashes(&resources, &builtin)?;
    follow_renames(&mut resources, &builtin);
    Ok(Patched { render: splice(render, &resources)?, unmatched })
}

fn apply_to(
    resource: &mut Resource<'_>,
    patch: &Patch,
    builtin: &Builtin,
    copied_bytes: &mut usize,
) -> Result<()> {
    match &patch.body {
        Body::Json6902(operations) => {
            resource.written_at = None;
            match json6902::apply(&resource.value.to_json(), operations, copied_bytes) {
                Ok(patched) => store(resource, &patched, patch),
                Err((operation, cause)) => {
                    bail!("{}: cannot patch {}: {cause}", operation.place, resource.identity)
                }
            }
        }
        Body::StrategicMerge(objects) => {
            objects.iter().try_for_each(|partial| merge_into(resource, partial, patch, builtin))
        }
    }
}

/// With no target, a strategic merge patch is for the one object that it names.
fn merge_into_namesakes(patch: &Patch, resources: &mut [Resource<'_>], builtin: &Builtin) -> Result<()> {
    let Body::StrategicMerge(objects) = &patch.body else { return Ok(()) };
    for partial in objects {
        let named = Identity::of(&Data::from(&partial.value));
        let mut namesakes = resources.iter_mut().filter(|resource| {
            let mut identities = resource.former.iter().chain([&resource.identity]);
            !resource.is_deleted && identities.any(|identity| builtin.is_same(identity, &named))
        });
        match (namesakes.next(), namesakes.next()) {
            (Some(only), None) => merge_into(only, partial, patch, builtin)?,
            (Some(_), Some(_)) => bail!("{}: the render has {named} more than once", partial.place("")),
            (None, _) => bail!("{}: {}", partial.place(""), why_absent(&named, resources)),
        }
    }
    Ok(())
}

fn why_absent(named: &Identity, resources: &[Resource<'_>]) -> String {
    let Some(near) = resources.iter().find(|resource| {
        let Identity { kind, name, .. } = &resource.identity;
        *kind == named.kind && *name == named.name
    }) else {
        return format!("the render has no {named} to patch");
    };
    let Identity { api_version, namespace, .. } = &near.identity;
    match namespace {
        _ if near.is_deleted => format!("an earlier patch has deleted {named}"),
        _ if *api_version != named.api_version => {
            format!("to match {named}, state `apiVersion: {api_version}`")
        }
        Some(namespace) => format!("to match {named}, state `namespace: {namespace}`"),
        None => format!("to match {named}, state no namespace, as it has none in the render"),
    }
}

fn merge_into(
    resource: &mut Resource<'_>,
    partial: &PartialObject,
    patch: &Patch,
    builtin: &Builtin,
) -> Result<()> {
    let object = resource.value.to_json();
    let mut changes = partial.value.clone();
    // These only say which object is meant.
    copy_key(&object, &mut changes, "apiVersion");
    if !patch.allows_kind_change {
        copy_key(&object, &mut changes, "kind");
    }
    let mut merged =
        merge(&object, &changes, &resource.quoted(), builtin).map_err(|Mismatch { pointer, cause }| {
            anyhow!("{}: cannot patch {} at {pointer}: {cause}", partial.place(&pointer), resource.identity)
        })?;
    if merged.is_null() {
        resource.delete(&patch.place);
        return Ok(());
    }
    if let Some(metadata) = merged.get_mut("metadata") {
        copy_key(&object["metadata"], metadata, "namespace");
        if !patch.allows_name_change {
            copy_key(&object["metadata"], metadata, "name");
        }
        drop_emptied_annotations(&object["metadata"], metadata);
    }
    store(resource, &merged, patch)
}

/// Copies its absence too.
fn copy_key(from: &Value, to: &mut Value, key: &str) {
    let Some(map) = to.as_object_mut() else { return };
    match from.get(key) {
        Some(value) => map.insert(key.to_owned(), value.clone()),
        None => map.shift_remove(key),
    };
}

fn drop_emptied_annotations(before: &Value, metadata: &mut Value) {
    let annotations = &metadata["annotations"];
    if annotations.as_object().is_some_and(|map| map.is_empty()) && *annotations != before["annotations"] {
        copy_key(&Value::Null, metadata, "annotations");
    }
}

fn store(resource: &mut Resource<'_>, patched: &Value, patch: &Patch) -> Result<()> {
    for pointer in ["/apiVersion", "/kind", "/metadata/name"] {
        let was_there = resource.value.pointer(pointer).is_some_and(Data::is_string);
        if was_there && patched.pointer(pointer).and_then(Value::as_str).is_none_or(str::is_empty) {
            bail!("{}: the patch leaves {} without {pointer}", patch.place, resource.identity);
        }
    }
    resource.set(patched, &patch.place);
    Ok(())
}

fn refuse_clashes(resources: &[Resource<'_>], builtin: &Builtin) -> Result<()> {
    let kept = Vec::from_iter(resources.iter().filter(|resource| !resource.is_deleted));
    for renamed in kept.iter().filter(|resource| !resource.former.is_empty()) {
        if kept.iter().filter(|other| builtin.is_same(&other.identity, &renamed.identity)).count() > 1 {
            let place = renamed.changed_by.as_deref().unwrap_or_default();
            bail!("{place}: after the patches, the render has {} more than once", renamed.identity);
        }
    }
    Ok(())
}

fn is_local_config(object: &Data) -> bool {
    object["metadata"]["annotations"].get(LOCAL_CONFIG).is_some_and(|value| *value != "false")
}

fn splice(render: &Render, resources: &[Resource<'_>]) -> Result<Render> {
    let mut changes = BTreeMap::new();
    for (id, resource) in resources.iter().enumerate() {
        if resource.is_deleted || is_local_config(&resource.value) && !is_local_config(render.value(id)) {
            changes.insert(id, None);
        } else if resource.changed_by.is_some() {
            changes.insert(id, Some(&*resource.value));
        }
    }
    render.changed(&changes).map_err(|(id, cause)| {
        let place = resources[id].changed_by.as_deref().unwrap_or_default();
        anyhow!("{place}: cannot patch {}: {cause}", render.identity(id))
    })
}
