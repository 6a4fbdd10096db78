//! The Applications of an ApplicationSet.

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::generators::{Generators, kind_of};
use super::template::Templating;
use crate::gitops::fields::is_zero;
use crate::gitops::inventory::ClusterView;
use crate::gitops::pruning::ARGO_FINALIZER;
use crate::renderers::manifests::{items, text};
use crate::renderers::values;

pub fn applications(set: &Value, view: ClusterView<'_>) -> Result<Vec<Value>> {
    let spec = &set["spec"];
    let templating = Templating { is_go: spec["goTemplate"] == true, limits: view.checkout.limits };
    let mut applications = Vec::new();
    for generator in items(&spec["generators"]) {
        let sets = Generators { templating, view }.run(generator, &values::none())?;
        let mut template = spec["template"].clone();
        lay_over(&mut template, &kind_of(generator)?.1["template"]);
        for filled in templating.fill(&json!([template, spec["templatePatch"]]), &sets)? {
            applications.push(application(&filled[0], text(&filled[1]), spec, view.namespace)?);
        }
    }
    Ok(applications)
}

/// A generator's own template wins wherever it says anything.
fn lay_over(template: &mut Value, overrides: &Value) {
    match (template, overrides) {
        _ if is_zero(overrides) => {}
        (Value::Object(template), Value::Object(overrides)) => {
            for (key, value) in overrides.iter().filter(|(_, value)| !is_zero(value)) {
                lay_over(template.entry(key).or_insert(Value::Null), value);
            }
        }
        (template, overrides) => *template = overrides.clone(),
    }
}

fn application(template: &Value, patch: Option<&str>, set: &Value, namespace: Option<&str>) -> Result<Value> {
    let mut application = json!({
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "Application",
        "metadata": template["metadata"],
        "spec": template["spec"],
    });
    if let Some(patch) = patch {
        json_patch::merge(
            &mut application,
            &values::parse("templatePatch", patch).context("in its templatePatch")?,
        );
    }
    let metadata = &mut application["metadata"];
    if text(&metadata["name"]).is_none() {
        bail!("its template gives an Application no name");
    }
    json_patch::merge(metadata, &json!({"namespace": namespace}));
    if metadata["finalizers"].is_null() && set["syncPolicy"]["preserveResourcesOnDeletion"] != true {
        metadata["finalizers"] = json!([ARGO_FINALIZER]);
    }
    Ok(application)
}
