//! Finds the value of the user's that brings a fault about, and proves it by a render without that value.

use serde_json::Value;

use super::fault::Fault;
use super::trials::Trials;
use crate::engine::{Outcome, Verdict};
use crate::kube::{Depth, Place};
use crate::renderers::helm::Release;
use crate::renderers::manifests::scalar_text;
use crate::renderers::settings::Setting;
use crate::renderers::values::{self, Key};
use crate::yaml::steps;

/// Each costs a render.
const MOST_TRIED: usize = 4;

/// A scalar among the user's values that differs from the chart's own.
struct Given<'v> {
    /// Up to the first list, which is given whole.
    key: Key,
    /// With indices.
    path: Vec<String>,
    value: &'v Value,
}

/// Its path, with indices. A switch only shows a fault of the chart, so none is blamed.
pub fn find(
    trials: &Trials<'_>,
    release: &Release,
    defaults: &Value,
    outcome: &Outcome<'_>,
    verdict: &Verdict<'_>,
) -> Option<Vec<String>> {
    let values = release.values_over(values::none());
    let mut given = Vec::new();
    for (key, value) in values::overrides(&values, defaults) {
        add_scalars(&key, key.clone(), value, &mut given);
    }
    let mut ranked =
        Vec::from_iter(given.iter().filter_map(|given| Some((rank(given, outcome, verdict)?, given))));
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.dedup_by_key(|(_, given)| &given.key);
    let fault = Fault::of(outcome, verdict);
    for (_, Given { key, path, .. }) in ranked.into_iter().take(MOST_TRIED) {
        let mut without = release.clone();
        without.settings.push(Setting::new(key, values::get(defaults, key).clone()));
        let Ok(bytes) = trials.render(&[without]).pop()? else { continue };
        let Ok(after) = trials.check(release, bytes, Depth::Everything) else { continue };
        let render = &after.original;
        let keeps_object =
            (0..render.object_count()).any(|id| render.template(id).unwrap_or_default() == fault.template);
        if keeps_object && !Fault::all(&after).contains(&fault) {
            return Some(path.clone());
        }
    }
    None
}

fn add_scalars<'v>(key: &Key, path: Vec<String>, value: &'v Value, given: &mut Vec<Given<'v>>) {
    match value {
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                add_scalars(key, values::child(&path, &index.to_string()), item, given);
            }
        }
        Value::Object(map) => {
            for (name, below) in map {
                add_scalars(key, values::child(&path, name), below, given);
            }
        }
        _ => given.push(Given { key: key.clone(), path, value }),
    }
}

/// The likeliest is lowest. `None` if nothing of the finding shows the value.
fn rank(given: &Given<'_>, outcome: &Outcome<'_>, verdict: &Verdict<'_>) -> Option<usize> {
    let finding = &verdict.finding;
    let field = steps(&finding.place.pointer).last().map(String::from);
    let is_there = holds(outcome, &finding.place, given.value);
    if is_there && field.is_some_and(|field| given.path.contains(&field)) {
        return Some(0);
    }
    if given.value.is_boolean() {
        return None;
    }
    if is_there {
        return Some(1);
    }
    if finding.evidence.iter().any(|evidence| holds(outcome, &evidence.place, given.value)) {
        return Some(2);
    }
    let whole = Place { object: finding.place.object, pointer: String::new() };
    if holds(outcome, &whole, given.value) { Some(3) } else { None }
}

fn holds(outcome: &Outcome<'_>, place: &Place, value: &Value) -> bool {
    let Some(there) = outcome.value_at(place) else { return false };
    values::scalars(&there).into_iter().any(|scalar| scalar == value || is_same_text(scalar, value))
}

fn is_same_text(one: &Value, other: &Value) -> bool {
    scalar_text(one).is_some() && scalar_text(one) == scalar_text(other)
}
