//! Looks for one or two values that remove a finding, and proves them by rendering again.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use regex::Regex;
use serde_json::Value;

use super::fault::Fault;
use super::scratch::Chart;
use super::trials::Trials;
use crate::engine::{Outcome, Verdict};
use crate::facts::names::{names_a_credential, words};
use crate::kube::{Depth, Render};
use crate::renderers::helm::Release;
use crate::renderers::manifests::scalar_text;
use crate::renderers::settings::Setting;
use crate::renderers::values::{self, Key};
use crate::yaml::steps;

const MOST_SINGLES: usize = 8;
const MOST_PAIRS: usize = 4;
/// Fixed, so that the number of cores changes no result.
const AT_ONCE: usize = 4;

pub struct CureSearch<'a, 'p> {
    pub chart: &'a Chart,
    pub release: &'a Release,
    pub outcome: &'a Outcome<'p>,
    /// With those that are not reported.
    pub faults: &'a BTreeSet<Fault>,
    /// The settings that bring the fault out. To take one back is no cure.
    pub shown_by: &'a [String],
}

impl CureSearch<'_, '_> {
    pub fn cure(&self, trials: &Trials<'_>, verdict: &Verdict<'_>) -> Vec<String> {
        let key = |setting: &str| setting.split('=').next().map(str::to_owned);
        let mut singles = self.candidates(verdict);
        singles.retain(|own| self.shown_by.iter().all(|shown| key(shown) != key(own)));
        singles.truncate(MOST_SINGLES);
        let mut harmless = Vec::new();
        let alone: Vec<Vec<String>> = singles.iter().map(|own| vec![own.clone()]).collect();
        self.first_cure(trials, verdict, &alone, &mut harmless).unwrap_or_else(|| {
            let pairs = (0..harmless.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
            let pairs = pairs.map(|(first, second)| vec![harmless[first].clone(), harmless[second].clone()]);
            let pairs: Vec<Vec<String>> =
                pairs.filter(|pair| key(&pair[0]) != key(&pair[1])).take(MOST_PAIRS).collect();
            self.first_cure(trials, verdict, &pairs, &mut Vec::new()).unwrap_or_default()
        })
    }

    /// `helpful` gathers the settings that change an object of the finding, but are not enough.
    fn first_cure(
        &self,
        trials: &Trials<'_>,
        verdict: &Verdict<'_>,
        tries: &[Vec<String>],
        helpful: &mut Vec<String>,
    ) -> Option<Vec<String>> {
        let (fault, before) = (Fault::of(self.outcome, verdict), &self.outcome.original);
        let place = &verdict.finding.place;
        let involved: Vec<usize> =
            verdict.finding.evidence.iter().map(|own| own.place.object).chain([place.object]).collect();
        let removals =
            verdict.repair.iter().flat_map(|repair| &repair.edits).filter(|edit| edit.value().is_none());
        let spare: usize = removals
            .filter_map(|edit| self.outcome.render_of(edit.object).value(edit.object).pointer(edit.path()))
            .map(|own| values::scalars(&own.to_json()).len())
            .sum();
        let holder = place.pointer.rsplit_once('/').map_or("", |(holder, _)| holder);
        for batch in tries.chunks(AT_ONCE) {
            let releases: Vec<Release> =
                batch.iter().map(|settings| self.release.clone().with_settings(settings)).collect();
            for (settings, rendered) in batch.iter().zip(trials.render(&releases)) {
                let Ok(after) =
                    rendered.and_then(|bytes| trials.check(self.release, bytes, Depth::Everything))
                else {
                    continue;
                };
                let (left, sizes) = (Fault::all(&after), size_by_template(&after.original));
                // Less of a render means that the feature was merely switched off.
                let keeps_all = size_by_template(before)
                    .iter()
                    .all(|(own, size)| sizes.get(own).is_some_and(|now| now + spare >= *size));
                let has_place = |id: usize| {
                    after.original.template(id).unwrap_or_default() == fault.template
                        && after.original.value(id).pointer(holder).is_some()
                };
                let keeps_all = keeps_all && (0..after.original.object_count()).any(has_place);
                if keeps_all && !left.contains(&fault) && left.is_subset(self.faults) {
                    return Some(settings.clone());
                }
                let is_changed = |id: &usize| {
                    after.original.values().all(|now| now != self.outcome.render_of(*id).value(*id))
                };
                if keeps_all
                    && (involved.iter().any(is_changed)
                        || after.original.object_count() > before.object_count())
                {
                    helpful.extend_from_slice(settings);
                }
            }
        }
        None
    }

    /// The likeliest first.
    fn candidates(&self, verdict: &Verdict<'_>) -> Vec<String> {
        let (finding, outcome) = (&verdict.finding, self.outcome);
        let edited = verdict.edits().iter().map(|edit| edit.object);
        let involved =
            [finding.place.object].into_iter().chain(finding.evidence.iter().map(|own| own.place.object));
        let objects: BTreeMap<usize, Value> = edited
            .chain(involved.clone())
            .map(|id| (id, outcome.render_of(id).value(id).to_json()))
            .collect();
        let object = |id: usize| objects.get(&id).filter(|object| object["kind"] != "Secret");
        let scalar_at =
            |id: usize, pointer: &str| object(id)?.pointer(pointer).filter(|own| scalar_text(own).is_some());
        let mut writes: Vec<Write<'_>> = Vec::new();
        for edit in verdict.edits().iter().filter(|edit| !edit.is_secret) {
            let Some(value) = edit.value().filter(|_| !edit.path().ends_with("/caBundle")) else { continue };
            for (below, new) in [(Key::new(), value)]
                .into_iter()
                .chain(values::nodes(value))
                .filter(|(_, new)| scalar_text(new).is_some())
            {
                let old = scalar_at(edit.object, edit.path()).filter(|_| below.is_empty());
                writes.push(Write {
                    path: steps(edit.path()).map(String::from).chain(below).collect(),
                    old,
                    new,
                });
            }
        }
        if verdict.repair.is_none() {
            let old = scalar_at(finding.place.object, &finding.place.pointer);
            let shown =
                finding.evidence.iter().filter_map(|own| scalar_at(own.place.object, &own.place.pointer));
            writes.extend(shown.take(2).map(|new| Write {
                path: steps(&finding.place.pointer).map(String::from).collect(),
                old,
                new,
            }));
        }
        let read: IndexSet<Key> = involved
            .filter_map(|id| outcome.render_of(id).template(id))
            .flat_map(|name| self.keys_read_by(name))
            .collect();
        let defaults = self.chart.defaults();
        let current = self.release.values_over(defaults.clone());
        let mut keys: IndexSet<Key> = read.clone();
        keys.extend(values::nodes(&current).into_iter().map(|(key, _)| key));
        keys.retain(|key| {
            key.last().is_some_and(|last| !names_a_credential(last) || last.to_lowercase().contains("secret"))
        });
        keys.retain(|key| {
            key.last().is_some_and(|last| !last.ends_with("Override"))
                || values::get(&current, key) == values::get(&defaults, key)
        });
        let subject = words(&format!("{} {}", finding.message, Fault::of(outcome, verdict).template));
        let mut ranked: Vec<(usize, String)> = Vec::new();
        for key in &keys {
            let (now, is_read) = (values::get(&current, key), read.contains(key));
            let kinship =
                words(&key.join(" ")).intersection(&subject).count().min(3) + 4 * usize::from(is_read);
            let mut offer = |rank: usize, key: &[String], value: &Value| {
                ranked.push((rank + kinship, Setting::new(key, value.clone()).to_string()))
            };
            for write in &writes {
                let holds = |value: &Value| !value.is_boolean() && scalar_text(now) == scalar_text(value);
                match write.old {
                    Some(old) if holds(old) => offer(12, key, write.new),
                    // The user has chosen the other end, so to take that back is no cure.
                    Some(_) if holds(write.new) && values::get(&defaults, key) != now => {}
                    Some(old) if holds(write.new) && is_read && old.is_number() == write.new.is_number() => {
                        offer(6, key, old)
                    }
                    _ => write
                        .named_like(key, now)
                        .filter(|_| is_read || kinship > 1)
                        .into_iter()
                        .for_each(|key| offer(7, &key, write.new)),
                }
            }
            if *now == false && kinship > 4 && !key.join(" ").to_lowercase().contains("disable") {
                offer(0, key, &true.into());
            }
        }
        ranked.sort_by_key(|(rank, _)| std::cmp::Reverse(*rank));
        Vec::from_iter(ranked.into_iter().map(|(_, setting)| setting).collect::<IndexSet<String>>())
    }

    fn keys_read_by(&self, template: &str) -> Vec<Key> {
        let Ok(pattern) = Regex::new(r"\.Values((?:\.[A-Za-z0-9_]+)+)") else { return Vec::new() };
        let text = self
            .chart
            .templates()
            .iter()
            .find(|own| own.name == template)
            .map(|own| own.text())
            .unwrap_or_default();
        let above = self.chart.holder(template).1;
        let key = |found: regex::Captures<'_>| {
            above.iter().cloned().chain(found[1].split('.').skip(1).map(str::to_owned)).collect()
        };
        pattern.captures_iter(&text).map(key).collect()
    }
}

/// A scalar that the render should have.
struct Write<'v> {
    path: Vec<String>,
    old: Option<&'v Value>,
    new: &'v Value,
}

impl Write<'_> {
    /// Charts name a value after the field that it fills, or after a map above that field.
    fn named_like(&self, key: &[String], now: &Value) -> Option<Key> {
        let last = key.last()?.to_lowercase();
        let at = self.path.iter().rposition(|step| last.ends_with(&step.to_lowercase()))?;
        let below = &self.path[at + 1..];
        let fits = now.is_null() || !now.is_array() && now.is_object() != below.is_empty();
        let is_in_list = below.iter().any(|step| step == "-" || step.parse::<usize>().is_ok());
        (fits && !is_in_list && !now.is_boolean()).then(|| [key, below].concat())
    }
}

/// How many scalars the objects of each template and kind hold.
fn size_by_template(render: &Render) -> BTreeMap<(Option<&str>, &str), usize> {
    let mut sizes = BTreeMap::new();
    for (id, object) in render.values().enumerate() {
        *sizes.entry((render.template(id), object["kind"].as_str().unwrap_or_default())).or_default() +=
            values::scalars(&object.to_json()).len();
    }
    sizes
}
