//! The settings that might remove a finding, by what values hold now and by their names.

use std::cmp::Reverse;

use indexmap::IndexSet;
use serde_json::Value;

use super::case::CureSearch;
use crate::chart::fault::Fault;
use crate::chart::template::ITEM;
use crate::engine::{Outcome, Verdict};
use crate::facts::names::{names_a_credential, words};
use crate::kube::ObjectId;
use crate::renderers::manifests::scalar_text;
use crate::renderers::settings::Setting;
use crate::renderers::values::{self, Key};
use crate::yaml::steps;

/// The points of a candidate. It holds the faulty value, is named like the field, or holds the other end.
const HOLDS_THE_FAULT: usize = 12;
const NAMED_LIKE_THE_FIELD: usize = 7;
const HOLDS_THE_OTHER_END: usize = 6;
/// More for being read by a template of the finding, and one for each word that it shares with the finding.
const READ_THERE: usize = 4;
const MOST_FOR_WORDS: usize = 3;
/// Without a repair, this many values of the evidence are tried in the faulty field.
const MOST_FROM_EVIDENCE: usize = 2;

/// A scalar that the render should have.
struct Write {
    path: Vec<String>,
    old: Option<Value>,
    new: Value,
}

/// A value of the chart, as a candidate.
struct Candidate<'c> {
    key: &'c Key,
    now: &'c Value,
    is_default: bool,
    is_read: bool,
    kinship: usize,
}

pub fn likeliest_first(search: &CureSearch<'_, '_>, verdict: &Verdict<'_>) -> Vec<String> {
    let writes = writes(search.outcome, verdict);
    let current = search.release.values_over(search.defaults.clone());
    let read = keys_read_there(search, verdict);
    let mut keys = read.clone();
    keys.extend(values::nodes(&current).into_iter().map(|(key, _)| key));
    let subject =
        words(&format!("{} {}", verdict.finding.message, Fault::of(search.outcome, verdict).template));
    let mut ranked: Vec<(usize, Setting)> = Vec::new();
    for key in &keys {
        let (now, is_read) = (values::get(&current, key), read.contains(key));
        let shared_words = words(&key.join(" ")).intersection(&subject).count().min(MOST_FOR_WORDS);
        let kinship = shared_words + READ_THERE * usize::from(is_read);
        let candidate =
            Candidate { key, now, is_default: values::get(search.defaults, key) == now, is_read, kinship };
        if !candidate.may_change() {
            continue;
        }
        for (points, setting) in writes.iter().filter_map(|write| candidate.setting_for(write)) {
            ranked.push((points + kinship, setting));
        }
        if *now == false && kinship > READ_THERE && !key.join(" ").to_lowercase().contains("disable") {
            ranked.push((kinship, Setting::new(key, true.into())));
        }
    }
    ranked.sort_by_key(|(points, _)| Reverse(*points));
    Vec::from_iter(ranked.into_iter().map(|(_, setting)| setting.to_string()).collect::<IndexSet<String>>())
}

impl Candidate<'_> {
    /// No credential is suggested, nor that the user give up a name of their choice.
    fn may_change(&self) -> bool {
        let Some(name) = self.key.last() else { return false };
        if names_a_credential(name) && !name.to_lowercase().contains("secret") {
            return false;
        }
        self.is_default || !name.ends_with("Override")
    }

    fn holds(&self, value: &Value) -> bool {
        !value.is_boolean() && scalar_text(self.now) == scalar_text(value)
    }

    fn setting_for(&self, write: &Write) -> Option<(usize, Setting)> {
        if let Some(old) = &write.old {
            if self.holds(old) {
                return Some((HOLDS_THE_FAULT, Setting::new(self.key, write.new.clone())));
            }
            // The user has chosen the other end, so to take that back is no cure.
            if self.holds(&write.new) && !self.is_default {
                return None;
            }
            if self.holds(&write.new) && self.is_read && old.is_number() == write.new.is_number() {
                return Some((HOLDS_THE_OTHER_END, Setting::new(self.key, old.clone())));
            }
        }
        if self.kinship <= 1 {
            return None;
        }
        Some((NAMED_LIKE_THE_FIELD, Setting::new(&self.key_named_like(write)?, write.new.clone())))
    }

    /// Charts name a value after the field that it fills, or after a map above that field.
    fn key_named_like(&self, write: &Write) -> Option<Key> {
        let name = self.key.last()?.to_lowercase();
        let field = write.path.iter().rposition(|step| name.ends_with(&step.to_lowercase()))?;
        let below = &write.path[field + 1..];
        let fits = match self.now {
            Value::Null => true,
            Value::Bool(_) | Value::Array(_) => false,
            Value::Object(_) => !below.is_empty(),
            _ => below.is_empty(),
        };
        let is_in_list = below.iter().any(|step| step == "-" || step.parse::<usize>().is_ok());
        if fits && !is_in_list { Some([self.key, below].concat()) } else { None }
    }
}

/// What the repair writes, or else what the evidence holds.
fn writes(outcome: &Outcome<'_>, verdict: &Verdict<'_>) -> Vec<Write> {
    let mut writes = Vec::new();
    for edit in verdict.edits().iter().filter(|edit| !edit.is_secret && !edit.path().ends_with("/caBundle")) {
        let Some(value) = edit.value() else { continue };
        let path: Vec<String> = steps(edit.path()).map(String::from).collect();
        if scalar_text(value).is_some() {
            let old = scalar_at(outcome, edit.object, edit.path());
            writes.push(Write { path: path.clone(), old, new: value.clone() });
        }
        for (below, new) in values::nodes(value).into_iter().filter(|(_, new)| scalar_text(new).is_some()) {
            writes.push(Write { path: [&path[..], &below].concat(), old: None, new: new.clone() });
        }
    }
    if verdict.repair.is_none() {
        let (place, evidence) = (&verdict.finding.place, verdict.finding.evidence.iter());
        let shown = evidence
            .filter_map(|evidence| scalar_at(outcome, evidence.place.object, &evidence.place.pointer));
        for new in shown.take(MOST_FROM_EVIDENCE) {
            let old = scalar_at(outcome, place.object, &place.pointer);
            writes.push(Write { path: steps(&place.pointer).map(String::from).collect(), old, new });
        }
    }
    writes
}

/// Nothing is taken from a Secret.
fn scalar_at(outcome: &Outcome<'_>, id: ObjectId, pointer: &str) -> Option<Value> {
    let object = outcome.render_of(id).value(id);
    let value = object.pointer(pointer)?.to_json();
    if object["kind"].as_str() == Some("Secret") || scalar_text(&value).is_none() {
        None
    } else {
        Some(value)
    }
}

/// By the templates of the finding's objects.
fn keys_read_there(search: &CureSearch<'_, '_>, verdict: &Verdict<'_>) -> IndexSet<Key> {
    let (finding, mut keys) = (&verdict.finding, IndexSet::new());
    for id in [finding.place.object]
        .into_iter()
        .chain(finding.evidence.iter().map(|evidence| evidence.place.object))
    {
        let Some(template) = search.outcome.render_of(id).template(id) else { continue };
        for key in search.reading.keys().filter(|key| !key.iter().any(|step| step == ITEM)) {
            if search.reading.reads_of(key).iter().any(|read| read.template.as_deref() == Some(template)) {
                keys.insert(key.clone());
            }
        }
    }
    keys
}
