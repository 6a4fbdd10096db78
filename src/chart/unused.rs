//! The values that have no effect.

use serde_json::Value;

use super::reading::Reading;
use super::scratch::Chart;
use super::trials::Trials;
use crate::renderers::helm::Release;
use crate::renderers::settings::Setting;
use crate::renderers::values::{self, Key};

/// Other charts and tools read these.
const SHARED: [&str; 4] = ["global", "tags", "exports", "enabled"];
/// Each may cost a render.
const MOST_TRIED_ALONE: usize = 8;

pub struct Unused {
    pub key: Key,
    /// It is the user's, and not the chart's own.
    pub is_given: bool,
    /// The name that stands in its place on the other side.
    pub near: Option<String>,
}

/// Which values to look at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The releases of a repository share values, so a key that is like none of this chart's may be another's.
    Misspelt,
    Given,
    /// Those of the chart's own values.yaml too.
    All,
}

pub fn find(trials: &Trials<'_>, chart: &Chart, release: &Release, scope: Scope) -> Vec<Unused> {
    let (defaults, given) = (chart.defaults(), release.values_over(values::none()));
    let mut undeclared = Vec::new();
    add_undeclared(&given, &defaults, &Key::new(), &mut undeclared);
    if undeclared.is_empty() && scope != Scope::All || chart.templates().is_empty() {
        return Vec::new();
    }
    let mut reading = Reading::of(chart);
    for text in values::scalars(&given).into_iter().filter_map(Value::as_str) {
        reading.add_templated(text);
    }
    let mut suspects = Vec::new();
    for key in undeclared.into_iter().filter(|key| !reading.may_read(key)) {
        let (name, above) = (&key[key.len() - 1], &key[..key.len() - 1]);
        let declared = values::get(&defaults, above).as_object().into_iter().flat_map(|map| map.keys());
        let near = one_slip_from(name, declared.chain(reading.names_below(above)));
        if !reading.takes_a_map_above(&key) || near.is_some() && !reading.mentions(name) {
            suspects.push(Unused { key, is_given: true, near });
        }
    }
    if scope == Scope::Misspelt {
        suspects.retain(|own| own.near.is_some());
    } else if scope == Scope::All {
        add_unread(&defaults, &Key::new(), chart, &reading, &mut suspects);
    }
    proved(trials, release, &release.values_over(defaults), suspects)
}

/// A name with such a start only holds a YAML anchor.
fn is_for_others(key: &[String]) -> bool {
    let name = &key[key.len() - 1];
    key.len() == 1 && SHARED.contains(&name.as_str())
        || name == "global"
        || ["x-", "_", "."].iter().any(|start| name.starts_with(start))
}

/// Below a map that is empty by default, any key may be meant.
fn add_undeclared(given: &Value, defaults: &Value, above: &Key, found: &mut Vec<Key>) {
    for (name, value) in given.as_object().into_iter().flatten() {
        let key = [&above[..], std::slice::from_ref(name)].concat();
        match defaults.get(name) {
            _ if is_for_others(&key) || value.is_null() => {}
            None => found.push(key),
            Some(Value::Object(declared)) if !declared.is_empty() => {
                add_undeclared(value, &defaults[name], &key, found)
            }
            Some(_) => {}
        }
    }
}

fn add_unread(defaults: &Value, above: &Key, chart: &Chart, reading: &Reading, found: &mut Vec<Unused>) {
    for (name, value) in defaults.as_object().into_iter().flatten() {
        let key = [&above[..], std::slice::from_ref(name)].concat();
        if is_for_others(&key) || chart.has_subchart(&key[0]) || reading.takes_a_map_above(&key) {
            continue;
        }
        if reading.may_read(&key) {
            add_unread(value, &key, chart, reading, found);
        } else {
            let undeclared = reading.names_below(above).filter(|read| defaults.get(read).is_none());
            found.push(Unused { near: one_slip_from(name, undeclared), key, is_given: false });
        }
    }
}

fn one_slip_from<'n>(name: &str, others: impl Iterator<Item = &'n String>) -> Option<String> {
    let most = if name.len() > 8 { 2 } else { usize::from(name.len() > 3) };
    let slips = |other: &String| strsim::damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase());
    others.filter(|other| *other != name && slips(other) <= most).min_by_key(|other| slips(other)).cloned()
}

/// Those whose change leaves the render as it is.
fn proved(trials: &Trials<'_>, release: &Release, current: &Value, mut suspects: Vec<Unused>) -> Vec<Unused> {
    let with_changed = |suspects: &[Unused]| {
        let settings =
            suspects.iter().map(|own| Setting::new(&own.key, changed(values::get(current, &own.key))));
        Release { settings: release.settings.iter().cloned().chain(settings).collect(), ..release.clone() }
    };
    if suspects.is_empty() {
        return suspects;
    }
    // Two plain renders show which lines are random.
    let renders = trials.render(&[release.clone(), release.clone(), with_changed(&suspects)]);
    let [Ok(first), Ok(second), together] = &renders[..] else { return Vec::new() };
    let is_same = |render: &anyhow::Result<Vec<u8>>| {
        render.as_ref().is_ok_and(|own| differs_only_by_chance(first, second, own))
    };
    if is_same(together) {
        return suspects;
    }
    suspects.truncate(MOST_TRIED_ALONE);
    let alone = trials.render(&Vec::from_iter(suspects.chunks(1).map(with_changed)));
    suspects.into_iter().zip(alone).filter(|(_, render)| is_same(render)).map(|(own, _)| own).collect()
}

fn differs_only_by_chance(first: &[u8], second: &[u8], other: &[u8]) -> bool {
    let [first, second, other] =
        [first, second, other].map(|render| Vec::from_iter(render.split(|byte| *byte == b'\n')));
    first.len() == second.len()
        && first.len() == other.len()
        && (0..first.len()).all(|line| first[line] == other[line] || first[line] != second[line])
}

/// Another value of the same shape.
fn changed(value: &Value) -> Value {
    match value {
        Value::Bool(is_on) => (!is_on).into(),
        Value::Number(number) => (number.as_f64().unwrap_or_default() + 1.0).into(),
        Value::Object(map) if !map.is_empty() => {
            map.iter().map(|(key, own)| (key.clone(), changed(own))).collect()
        }
        Value::Object(_) => serde_json::json!({"changed": "changed"}),
        Value::Array(items) if !items.is_empty() => items.iter().map(changed).collect(),
        Value::Array(_) => serde_json::json!(["changed"]),
        other => format!("{}-changed", other.as_str().unwrap_or_default()).into(),
    }
}
