//! The changes that a user may make to a chart's release.

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;
use serde_json::Value;

use super::samples;
use crate::chart::scratch::Chart;
use crate::facts::names::words;
use crate::renderers::helm::Release;
use crate::renderers::manifests;
use crate::renderers::settings::Setting;
use crate::renderers::values::{self, Key, ValuesFile};
use crate::system::folder;

const FIRST_PORT: usize = 21001;
const SWITCHES: [&str; 3] = ["enabled", "enable", "create"];
const OVERRIDES: [(&str, &str); 3] =
    [("nameOverride", "renamed"), ("fullnameOverride", "fully-renamed"), ("namespaceOverride", "elsewhere")];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    /// A file of the chart's `ci/` folder.
    File,
    Name,
    Choice,
    Api,
    Port,
    On,
    /// It fills a value that is empty.
    Sample,
    Off,
}

#[derive(Debug)]
enum Change {
    Set(Key, Value),
    /// With its line for `--set`.
    Fill(Key, String),
    /// Its path as the user has it, and its values.
    File(String, ValuesFile),
    Release(String),
    Namespace(String),
    Api(String),
}

#[derive(Debug)]
pub struct Variation {
    change: Change,
    pub family: Family,
    /// The switches that must be on for it to matter, by their places.
    pub above: Vec<usize>,
    pub is_of_subchart: bool,
}

impl Variation {
    pub fn key(&self) -> &[String] {
        if let Change::Set(key, _) | Change::Fill(key, _) = &self.change { key } else { &[] }
    }

    pub fn sets(&self, value: &Value) -> bool {
        matches!(&self.change, Change::Set(_, own) if own == value)
    }

    pub fn apply(&self, release: &mut Release) {
        match &self.change {
            Change::Set(..) | Change::Fill(..) => {
                *release = std::mem::take(release).with_settings(&[self.label()])
            }
            Change::File(_, file) => release.files.push(file.clone()),
            Change::Release(name) => release.name.clone_from(name),
            Change::Namespace(name) => release.namespace.clone_from(name),
            Change::Api(version) => release.api_versions.push(version.clone()),
        }
    }

    /// The flag of ours that makes it, and its value.
    pub fn flag(&self) -> (&'static str, String) {
        match &self.change {
            Change::Set(key, value) => ("--set", Setting::new(key, value.clone()).to_string()),
            Change::Fill(_, line) => ("--set", line.clone()),
            Change::File(path, _) => ("--values", path.clone()),
            Change::Release(name) => ("--release", name.clone()),
            Change::Namespace(name) => ("--namespace", name.clone()),
            Change::Api(version) => ("--api-versions", version.clone()),
        }
    }

    /// Its label, without the length of a sample.
    pub fn name(&self) -> String {
        if let Change::Fill(key, _) = &self.change { key.join(".") } else { self.label() }
    }

    pub fn label(&self) -> String {
        match self.flag() {
            ("--set", setting) => setting,
            (flag, value) => format!("{flag}={value}"),
        }
    }
}

/// What the user has fixed with `--set` stays.
pub fn all(chart: &Chart, release: &Release) -> Vec<Variation> {
    let current = release.values_over(chart.defaults());
    let text: String =
        chart.templates().iter().filter(|own| !own.name.contains("/crds/")).map(|own| own.text()).collect();
    let other =
        |own: &str, wanted: &str| if own == wanted { format!("other-{wanted}") } else { wanted.to_owned() };
    let mut changes = vec![
        // Most charts name their objects otherwise if the release's name holds the chart's.
        (Family::Name, Change::Release(other(&release.name, &chart.name.to_lowercase()))),
        (Family::Name, Change::Namespace(other(&release.namespace, "other"))),
    ];
    for (key, name) in OVERRIDES.into_iter().filter(|(key, _)| text.contains(key)) {
        changes.push((Family::Name, Change::Set(vec![key.to_owned()], name.into())));
    }
    changes.extend(ci_files(chart).into_iter().map(|file| (Family::File, file)));
    changes.extend(apis(&text).into_iter().map(|version| (Family::Api, Change::Api(version))));
    let mut choices = Vec::new();
    collect_choices(
        &manifests::first_document(&chart.fullest_folder().join("values.schema.json")),
        Key::new(),
        &mut choices,
    );
    for compared in compared_texts(&text) {
        if values::get(&current, &compared.0).is_string() && !choices.contains(&compared) {
            choices.push(compared);
        }
    }
    choices.retain(|(key, value)| values::get(&current, key) != value);
    changes.extend(choices.into_iter().map(|(key, value)| (Family::Choice, Change::Set(key, value))));
    for (key, value) in values::nodes(&current) {
        match value.as_bool() {
            Some(is_on) => changes
                .push((if is_on { Family::Off } else { Family::On }, Change::Set(key, (!is_on).into()))),
            None if is_port(&key, value) => {
                changes.push((Family::Port, Change::Set(key, (FIRST_PORT + changes.len()).into())))
            }
            None => changes
                .extend(samples::line(&key, value).map(|line| (Family::Sample, Change::Fill(key, line)))),
        }
    }
    let pinned: BTreeSet<Key> = release.settings.iter().map(Setting::key).collect();
    let new = |(family, change): (Family, Change)| Variation {
        change,
        family,
        above: Vec::new(),
        is_of_subchart: false,
    };
    let mut all: Vec<Variation> =
        changes.into_iter().map(new).filter(|own| !pinned.contains(own.key())).collect();
    let switches: BTreeMap<Key, usize> = all
        .iter()
        .enumerate()
        .filter(|(_, own)| own.family == Family::On)
        .map(|(at, own)| (own.key().to_vec(), at))
        .collect();
    for (at, variation) in all.iter_mut().enumerate() {
        let key = variation.key().to_vec();
        let above = (1..key.len())
            .flat_map(|length| SWITCHES.map(|switch| [&key[..length], &[switch.to_owned()]].concat()));
        variation.above =
            above.filter_map(|key| switches.get(&key).copied()).filter(|own| *own != at).collect();
        variation.is_of_subchart = key.first().is_some_and(|first| chart.has_subchart(first));
    }
    all
}

/// A port that the release listens on or offers. One that refers to another is the user's to get right.
fn is_port(key: &[String], value: &Value) -> bool {
    let number = manifests::scalar_text(value).and_then(|text| text.parse::<u16>().ok());
    let near = words(&key[key.len().saturating_sub(2)..].join(" "));
    let has = |words: &[&str]| words.iter().any(|word| near.contains(*word));
    let says_port = key
        .iter()
        .rev()
        .take(2)
        .any(|name| name.to_lowercase().ends_with("port") || name.to_lowercase().ends_with("ports"));
    number.is_some_and(|number| number > 1)
        && says_port
        && !has(&[
            "node", "external", "host", "report", "support", "ingress", "route", "monitor", "probe",
            "policy", "backend",
        ])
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
fn apis(templates: &str) -> BTreeSet<String> {
    let Ok(pattern) = Regex::new(r#"APIVersions\.Has\s+"([a-z0-9.-]+\.[a-z]+/[\w/]+)""#) else {
        return BTreeSet::new();
    };
    let is_built_in = |api: &str| {
        api.contains(".k8s.io/") && !api.starts_with("gateway.") && !api.starts_with("autoscaling.")
    };
    let asked = pattern.captures_iter(templates).map(|found| found[1].to_owned());
    asked.filter(|api| !is_built_in(api) && !api.contains("openshift")).collect()
}

/// The texts that templates compare a value with.
fn compared_texts(templates: &str) -> Vec<(Key, Value)> {
    let Ok(pattern) = Regex::new(r#"\b(?:eq|ne)\s+\$?\.Values((?:\.\w+)+)\s+"([A-Za-z][\w-]*)""#) else {
        return Vec::new();
    };
    let mut compared = Vec::new();
    for found in
        pattern.captures_iter(templates).filter(|found| !["true", "false", "null"].contains(&&found[2]))
    {
        compared.push((found[1].split('.').skip(1).map(str::to_owned).collect(), found[2].into()));
    }
    compared
}

fn collect_choices(schema: &Value, key: Key, choices: &mut Vec<(Key, Value)>) {
    let listed = manifests::items(&schema["enum"])
        .filter(|choice| manifests::text(choice).is_some() || choice.is_number());
    choices.extend(listed.filter(|_| !key.is_empty()).map(|choice| (key.clone(), choice.clone())));
    for (name, below) in schema["properties"].as_object().into_iter().flatten() {
        collect_choices(below, [&key[..], std::slice::from_ref(name)].concat(), choices);
    }
}
