//! A HelmRelease's `values` and `valuesFrom`. Read in fluxcd/pkg, chartutil/values.go.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use crate::engine::Gap;
use crate::gitops::inventory::{ClusterView, Data};
use crate::renderers::helm::Release;
use crate::renderers::manifests::{items, text};
use crate::renderers::settings::{self, Setting, Typing};
use crate::renderers::values;
use crate::report::redact::Private;

pub fn add_all(
    release: &mut Release,
    spec: &Value,
    view: ClusterView<'_>,
    gaps: &mut Vec<Gap>,
) -> Result<()> {
    let mut inline = if spec["values"].is_object() { spec["values"].clone() } else { values::none() };
    for reference in items(&spec["valuesFrom"]) {
        let Some(data) = data(reference, view, gaps) else { continue };
        match data.get(values_key(reference)) {
            Some(written) => add(release, &mut inline, reference, written)?,
            None if reference["optional"] == true => {}
            None => bail!(
                "its valuesFrom names the key {}, which {} lacks",
                values_key(reference),
                reference["name"]
            ),
        }
    }
    values::merge(&mut release.values, &inline);
    // Those that nothing has replaced stay settings, which keeps their integers.
    release.settings.retain(|setting| release.values.pointer(&setting.pointer()) == Some(&setting.value));
    Ok(())
}

fn values_key(reference: &Value) -> &str {
    text(&reference["valuesKey"]).unwrap_or("values.yaml")
}

fn add(release: &mut Release, inline: &mut Value, reference: &Value, written: &str) -> Result<()> {
    let name = text(&reference["name"]).unwrap_or_default();
    let Some(path) = text(&reference["targetPath"]) else {
        values::merge(&mut release.values, &values::parse(name, written)?);
        return Ok(());
    };
    let is_quoted = ['"', '\''].iter().any(|quote| written.starts_with(*quote) && written.ends_with(*quote));
    let (value, typing) = if reference["literal"] == true {
        (settings::escaped(written, ",[]{}"), Typing::Text)
    } else if is_quoted {
        (written.trim_matches(['"', '\'']).to_owned(), Typing::Text)
    } else {
        (written.to_owned(), Typing::Guessed)
    };
    let parsed = settings::parse(&format!("{path}={value}"), typing);
    for mut setting in parsed.with_context(|| format!("in its valuesFrom {name}"))? {
        let reaches_inline = writes_through(&setting, &release.values, inline);
        values::merge(&mut release.values, inline);
        setting.apply(&mut release.values);
        if reaches_inline {
            setting.apply(inline);
        }
        setting.is_secret = reference["kind"] == "Secret";
        release.settings.push(setting);
    }
    Ok(())
}

/// Flux merges the inline values last. But before a `targetPath` it merges them too, and shares each map or
/// list that only they have, so a setting within one changes the inline values as well.
fn writes_through(setting: &Setting, merged: &Value, inline: &Value) -> bool {
    let key = setting.key();
    if setting.is_in_a_list() && values::get(inline, &key).is_array() {
        return true;
    }
    let mut parents = (1..key.len()).map(|length| &key[..length]);
    parents.any(|parent| values::get(inline, parent).is_object() && !values::get(merged, parent).is_object())
}

/// The data of the ConfigMap or Secret that a reference names. `None`, and a gap, if only the cluster has it.
pub fn data(
    reference: &Value,
    view: ClusterView<'_>,
    gaps: &mut Vec<Gap>,
) -> Option<BTreeMap<String, String>> {
    let reason = match view.data(reference) {
        Data::Plain(data) => return Some(data),
        Data::Absent if reference["optional"] == true => return Some(Default::default()),
        Data::Absent => "it is not in the repository",
        Data::Encrypted => "it is encrypted",
    };
    let name = crate::engine::qualified(view.namespace, text(&reference["name"]).unwrap_or_default());
    gaps.push(Gap::new(
        "value source",
        format!("{} {name}", text(&reference["kind"]).unwrap_or_default()),
        reason,
    ));
    None
}

/// The values that a HelmRelease takes from Secrets.
pub fn secret_values(spec: &Value, view: ClusterView<'_>) -> Vec<Private> {
    let mut release = Release::of(PathBuf::new());
    for reference in items(&spec["valuesFrom"]).filter(|reference| reference["kind"] == "Secret") {
        if let Data::Plain(data) = view.data(reference)
            && let Some(written) = data.get(values_key(reference))
        {
            // One that cannot be read fails the release, and so reaches no render.
            let _ = add(&mut release, &mut values::none(), reference, written);
        }
    }
    Private::all_in(&release.values_over(values::none()))
}
