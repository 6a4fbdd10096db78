//! The `target` of a patch: which objects it selects.

use anyhow::{Result, bail};
use regex::Regex;
use serde_json::Value;

use super::builtin::Builtin;
use super::resource::Resource;
use crate::kube::split_api_version;
use crate::renderers::manifests::scalar_text;
use crate::yaml::{Data, OwnFile, child_pointer, nearest};

const KEYS: [&str; 7] =
    ["group", "version", "kind", "name", "namespace", "labelSelector", "annotationSelector"];
/// What Kustomize matches a `namespace` against for a cluster-wide object.
const NO_NAMESPACE: &str = "_non_namespaceable_";

/// What an object must match to be patched.
#[derive(Default)]
pub struct Target {
    group: Pattern,
    version: Pattern,
    kind: Pattern,
    name: Pattern,
    namespace: Pattern,
    labels: Vec<Requirement>,
    annotations: Vec<Requirement>,
}

/// A regular expression for a whole text. One that is left out matches anything.
#[derive(Default)]
struct Pattern(Option<Regex>);

/// One term of a selector such as `app=web,tier in (front, back),!canary`.
struct Requirement {
    key: String,
    demand: Demand,
}

/// What a term of a selector asks of its key.
enum Demand {
    Present,
    Absent,
    In(Vec<String>),
    NotIn(Vec<String>),
    Above(i64),
    Below(i64),
}

fn read_pattern(key: &str, text: &str) -> Result<Pattern, String> {
    match Regex::new(&format!("^(?:{text})$")) {
        Ok(regex) => Ok(Pattern(Some(regex))),
        Err(_) => Err(format!("`{key}` is no regular expression; `.*` matches any text")),
    }
}

fn read_selector(key: &str, text: &str) -> Result<Vec<Requirement>, String> {
    parse_selector(text).ok_or_else(|| format!("`{key}` is no selector such as `app=web,tier in (a, b)`"))
}

impl Target {
    pub fn read(file: &OwnFile, pointer: &str, written: &Value) -> Result<Self> {
        let Some(entries) = written.as_object() else { bail!(file.error(pointer, "`target` must be a map")) };
        let mut target = Self::default();
        for (key, value) in entries {
            if let Err(cause) = target.set(key, value) {
                bail!(file.error(&child_pointer(pointer, key), &cause));
            }
        }
        Ok(target)
    }

    fn set(&mut self, key: &str, value: &Value) -> Result<(), String> {
        if !KEYS.contains(&key) {
            return Err(format!("`target` has no such key{}", nearest(key, KEYS)));
        }
        if value.is_null() || value == "" {
            return Ok(());
        }
        let Some(text) = value.as_str() else { return Err(format!("`{key}` must be a string")) };
        match key {
            "group" => self.group = read_pattern(key, text)?,
            "version" => self.version = read_pattern(key, text)?,
            "kind" => self.kind = read_pattern(key, text)?,
            "name" => self.name = read_pattern(key, text)?,
            "namespace" => self.namespace = read_pattern(key, text)?,
            "labelSelector" => self.labels = read_selector(key, text)?,
            _ => self.annotations = read_selector(key, text)?,
        }
        Ok(())
    }

    pub fn matches(&self, resource: &Resource<'_>, builtin: &Builtin) -> bool {
        let (group, version) = split_api_version(&resource.identity.api_version);
        let identities = [resource.original(), &resource.identity];
        let namespaces = identities.map(|identity| builtin.namespace(identity).unwrap_or(NO_NAMESPACE));
        let metadata = &resource.value["metadata"];
        self.kind.matches(&resource.identity.kind)
            && self.group.matches(group)
            && self.version.matches(version)
            && identities.iter().any(|identity| self.name.matches(&identity.name))
            && namespaces.iter().any(|namespace| self.namespace.matches(namespace))
            && self.labels.iter().all(|requirement| requirement.holds(&metadata["labels"]))
            && self.annotations.iter().all(|requirement| requirement.holds(&metadata["annotations"]))
    }
}

impl Pattern {
    fn matches(&self, text: &str) -> bool {
        self.0.as_ref().is_none_or(|regex| regex.is_match(text))
    }
}

impl Requirement {
    fn holds(&self, labels: &Data) -> bool {
        let Some(value) = labels.get(&self.key) else {
            return matches!(self.demand, Demand::Absent | Demand::NotIn(_));
        };
        let value = scalar_text(&value.to_json()).unwrap_or_default();
        match &self.demand {
            Demand::Present => true,
            Demand::Absent => false,
            Demand::In(values) => values.contains(&value),
            Demand::NotIn(values) => !values.contains(&value),
            Demand::Above(bound) => value.parse::<i64>().is_ok_and(|number| number > *bound),
            Demand::Below(bound) => value.parse::<i64>().is_ok_and(|number| number < *bound),
        }
    }
}

fn parse_selector(text: &str) -> Option<Vec<Requirement>> {
    if text.trim().is_empty() {
        return Some(Vec::new());
    }
    let mut is_in_set = false;
    let terms = text.split(|character| {
        is_in_set = character == '(' || is_in_set && character != ')';
        character == ',' && !is_in_set
    });
    terms.map(|term| parse_requirement(term.trim())).collect()
}

fn parse_requirement(term: &str) -> Option<Requirement> {
    if let Some(key) = term.strip_prefix('!') {
        return Some(Requirement { key: parse_key(key.trim())?, demand: Demand::Absent });
    }
    let end = term.find(|character: char| character.is_whitespace() || "=!<>".contains(character));
    let (key, rest) = term.split_at(end.unwrap_or(term.len()));
    let rest = rest.trim();
    let demand = if rest.is_empty() {
        Demand::Present
    } else if let Some(value) = rest.strip_prefix("==").or(rest.strip_prefix('=')) {
        Demand::In(vec![parse_value(value)?])
    } else if let Some(value) = rest.strip_prefix("!=") {
        Demand::NotIn(vec![parse_value(value)?])
    } else if let Some(bound) = rest.strip_prefix('>') {
        Demand::Above(parse_value(bound)?.parse().ok()?)
    } else if let Some(bound) = rest.strip_prefix('<') {
        Demand::Below(parse_value(bound)?.parse().ok()?)
    } else if let Some(set) = rest.strip_prefix("notin") {
        Demand::NotIn(parse_set(set)?)
    } else {
        Demand::In(parse_set(rest.strip_prefix("in")?)?)
    };
    Some(Requirement { key: parse_key(key)?, demand })
}

fn parse_set(text: &str) -> Option<Vec<String>> {
    text.trim().strip_prefix('(')?.strip_suffix(')')?.split(',').map(parse_value).collect()
}

fn parse_key(text: &str) -> Option<String> {
    if text.splitn(2, '/').all(is_label_word) { Some(text.to_owned()) } else { None }
}

fn parse_value(text: &str) -> Option<String> {
    const LONGEST_LABEL_VALUE: usize = 63;
    let text = text.trim();
    let is_valid = text.is_empty() || is_label_word(text) && text.len() <= LONGEST_LABEL_VALUE;
    if is_valid { Some(text.to_owned()) } else { None }
}

fn is_label_word(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphanumeric())
        && text.ends_with(|last: char| last.is_ascii_alphanumeric())
        && text.chars().all(|character| character.is_ascii_alphanumeric() || "-_.".contains(character))
}
