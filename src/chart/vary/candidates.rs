//! Lists the changes that are worth a render.

use std::collections::BTreeSet;

use regex::Regex;
use serde_json::Value;

use super::samples::{self, Samples};
use super::variation::{Change, Doubt, Family, Variation};
use super::ways;
use crate::chart::reading::Reading;
use crate::chart::scratch::Chart;
use crate::chart::template::{How, ITEM};
use crate::facts::names::words;
use crate::renderers::helm::Release;
use crate::renderers::manifests;
use crate::renderers::settings::Setting;
use crate::renderers::values::{self, Key, ValuesFile};
use crate::system::folder;

/// No chart has such a port by default, so the number shows where it has gone.
const FIRST_PORT: usize = 21001;
const OVERRIDES: [(&str, &str); 3] =
    [("nameOverride", "renamed"), ("fullnameOverride", "fully-renamed"), ("namespaceOverride", "elsewhere")];
/// With one of these words, a port refers to another, or only sounds like one.
const NO_LISTENER: [&str; 11] = [
    "node", "external", "host", "report", "support", "ingress", "route", "monitor", "probe", "policy",
    "backend",
];

/// What the user has fixed with `--set` stays.
pub fn all(chart: &Chart, reading: &Reading, release: &Release) -> Vec<Variation> {
    let defaults = chart.defaults();
    let current = release.values_over(defaults.clone());
    let schema = manifests::first_document(&chart.fullest_folder().join("values.schema.json"));
    let mut changes = names(chart, reading, release);
    changes.extend(ci_files(chart).into_iter().map(|file| (Family::File, file)));
    changes.extend(apis(chart).into_iter().map(|version| (Family::Api, Change::Api(version))));
    for (key, value) in choices(&schema, reading, &current) {
        changes.push((Family::Choice, Change::Set(key, value)));
    }
    let samples = Samples::new(chart, reading, &schema);
    for key in offered_keys(chart, reading, &current) {
        let value = values::get(&current, &key);
        let (family, other) = match value {
            Value::Bool(true) => (Family::Off, false.into()),
            Value::Bool(false) => (Family::On, true.into()),
            _ if is_port(&key, value) => (Family::Port, (FIRST_PORT + changes.len()).into()),
            // From a file it is a float, and from `--set` an integer. Comparisons take only one of them.
            Value::Number(_) if is_computed_with(&key, &defaults, value, reading) => {
                (Family::Sample, value.clone())
            }
            _ if changes.iter().any(|(_, change)| matches!(change, Change::Set(set, _) if *set == key)) => {
                continue;
            }
            _ => match samples.for_value(&key, value) {
                Some((_, Value::Bool(true))) => (Family::On, true.into()),
                Some((_, Value::Bool(false))) | None => continue,
                Some(sample) => sample,
            },
        };
        changes.push((family, Change::Set(key, other)));
    }
    let pinned: BTreeSet<Key> = release.settings.iter().map(Setting::key).collect();
    let mut variations = Vec::new();
    for (family, change) in changes {
        let variation = describe(family, change, chart, reading, &current);
        if !pinned.contains(variation.key()) {
            variations.push(variation);
        }
    }
    ways::add(&mut variations, reading, &current);
    variations
}

fn describe(family: Family, change: Change, chart: &Chart, reading: &Reading, current: &Value) -> Variation {
    let key = if let Change::Set(key, _) = &change { key.clone() } else { Key::new() };
    let doubt = doubt(family, &key, values::get(current, &key), reading);
    let mut templates = BTreeSet::new();
    if !key.is_empty() {
        templates.extend(reading.reads_reaching(&key).into_iter().filter_map(|read| read.template.clone()));
    }
    let is_of_subchart = key.first().is_some_and(|first| chart.has_subchart(first));
    Variation { change, family, doubt, is_of_subchart, ways: Vec::new(), templates }
}

fn doubt(family: Family, key: &[String], default: &Value, reading: &Reading) -> Doubt {
    let is_taken_apart = reading.has_use(key, samples::is_taken_apart);
    let is_unclear = default.is_null()
        || reading.has_use(key, |how| *how == How::Passed)
        || !reading.names_below(key).is_empty();
    match family {
        Family::On if is_unclear || is_taken_apart => Doubt::Type,
        Family::Guess if default.is_null() && reading.has_use(key, |how| *how == How::Serialized) => {
            Doubt::Type
        }
        Family::Guess => Doubt::Content,
        Family::Sample if is_unclear && !default.is_number() => Doubt::Content,
        _ => Doubt::None,
    }
}

/// Those of values.yaml that a template may read, and those that it has only in comments.
fn offered_keys(chart: &Chart, reading: &Reading, current: &Value) -> Vec<Key> {
    let mut keys = Vec::new();
    for (key, _) in values::nodes(current) {
        // Helm itself reads the tags.
        if !reading.is_out_of_reach(&key) || key[0] == "tags" {
            keys.push(key);
        }
    }
    for key in reading.keys().filter(|key| !values::has(current, key)) {
        let Some((name, above)) = key.split_last() else { continue };
        let is_beside_others = values::get(current, above).as_object().is_some_and(|map| !map.is_empty());
        if is_beside_others && name != ITEM && chart.has_in_a_comment(name) {
            keys.push(key.clone());
        }
    }
    keys
}

fn names(chart: &Chart, reading: &Reading, release: &Release) -> Vec<(Family, Change)> {
    // Most charts name their objects otherwise if the release's name holds the chart's.
    let mut changes = vec![
        (Family::Name, Change::Release(other_than(&release.name, &chart.name.to_lowercase()))),
        (Family::Name, Change::Namespace(other_than(&release.namespace, "other"))),
    ];
    for (key, name) in OVERRIDES.into_iter().filter(|(key, _)| reading.mentions(key)) {
        changes.push((Family::Name, Change::Set(vec![key.to_owned()], name.into())));
    }
    changes
}

fn other_than(current: &str, wanted: &str) -> String {
    if current == wanted { format!("other-{wanted}") } else { wanted.to_owned() }
}

/// A port that the release listens on or offers. One that refers to another is the user's to get right.
fn is_port(key: &[String], value: &Value) -> bool {
    let number = manifests::scalar_text(value).and_then(|text| text.parse::<u16>().ok());
    if number.is_none_or(|number| number <= 1) {
        return false;
    }
    let last_names = &key[key.len().saturating_sub(2)..];
    let words = words(&last_names.join(" "));
    let mut names = last_names.iter().map(|name| name.to_lowercase());
    names.any(|name| name.ends_with("port") || name.ends_with("ports"))
        && !NO_LISTENER.iter().any(|word| words.contains(*word))
}

/// Only the chart's own number, as the user's might be a credential.
fn is_computed_with(key: &[String], defaults: &Value, value: &Value, reading: &Reading) -> bool {
    value.is_i64() && values::get(defaults, key) == value && reading.has_use(key, |how| *how == How::Passed)
}

fn ci_files(chart: &Chart) -> Vec<Change> {
    let mut changes = Vec::new();
    for path in folder::list(&chart.fullest_folder().join("ci")).unwrap_or_default().files {
        if folder::is_manifest(&path)
            && let Ok(file) = ValuesFile::read(&path)
        {
            // An archive's file has no path but that within it.
            changes
                .push(Change::File(folder::shown(path.strip_prefix(&chart.folder).unwrap_or(&path)), file));
        }
    }
    changes
}

/// The custom APIs that templates ask the cluster for. OpenShift's make a chart leave things out.
fn apis(chart: &Chart) -> BTreeSet<String> {
    let mut apis = BTreeSet::new();
    let Ok(pattern) = Regex::new(r#"APIVersions\.Has\s+"([a-z0-9.-]+\.[a-z]+/[\w/]+)""#) else { return apis };
    for template in chart.templates().iter().filter(|template| !template.name.contains("/crds/")) {
        apis.extend(pattern.captures_iter(&template.text()).map(|found| found[1].to_owned()));
    }
    apis.retain(|api| !is_built_in(api) && !api.contains("openshift"));
    apis
}

fn is_built_in(api: &str) -> bool {
    api.contains(".k8s.io/") && !api.starts_with("gateway.") && !api.starts_with("autoscaling.")
}

/// Those of the schema's `enum`, and the texts that templates compare a value with.
fn choices(schema: &Value, reading: &Reading, current: &Value) -> Vec<(Key, Value)> {
    let mut choices = Vec::new();
    add_listed_choices(schema, &[], &mut choices);
    for key in reading.keys().filter(|key| values::get(current, key).is_string()) {
        for read in reading.reads_of(key) {
            let How::Compared(text) = &read.place.how else { continue };
            let choice = (key.clone(), Value::from(text.as_str()));
            if text.starts_with(char::is_alphabetic) && !choices.contains(&choice) {
                choices.push(choice);
            }
        }
    }
    choices.retain(|(key, value)| values::get(current, key) != value && !reading.is_out_of_reach(key));
    choices
}

fn add_listed_choices(schema: &Value, key: &[String], choices: &mut Vec<(Key, Value)>) {
    for choice in manifests::items(&schema["enum"]) {
        if !key.is_empty() && (manifests::text(choice).is_some() || choice.is_number()) {
            choices.push((key.to_vec(), choice.clone()));
        }
    }
    for (name, below) in schema["properties"].as_object().into_iter().flatten() {
        add_listed_choices(below, &values::child(key, name), choices);
    }
}
