//! Which values all the templates of a chart seem to read. It only proposes: a render is the proof.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

use super::scratch::Chart;
use super::template::{self, Condition, How, Use};
use crate::renderers::manifests;
use crate::renderers::values::{self, Key};

/// A use, and the template that has it.
pub struct Read {
    pub place: Use,
    /// As Helm names it. `None` for a value that is a template itself, and for a subchart's condition.
    pub template: Option<String>,
}

#[derive(Default)]
pub struct Reading {
    reads: BTreeMap<Key, Vec<Read>>,
    words: HashSet<String>,
    /// Some template takes all the values, and may look up any by its name.
    takes_all: bool,
}

impl Reading {
    /// `given` are the user's values, which may be templates too.
    pub fn of(chart: &Chart, given: &Value) -> Self {
        let mut reading = Self::default();
        for template in chart.templates().iter().filter(|template| !template.name.contains("/crds/")) {
            reading.add(&template.text(), Some(&template.name), &chart.holder(&template.name).1);
        }
        reading.add_templated_values(chart);
        reading.add_templates_in(given, &[]);
        for condition in chart.conditions() {
            let steps: Vec<String> = condition.iter().map(|step| format!("{step:?}")).collect();
            reading.add(&format!("{{{{ if index .Values {} }}}}", steps.join(" ")), None, &[]);
        }
        let imports = manifests::first_document(&chart.folder.join("Chart.yaml")).to_string();
        reading.takes_all |= imports.contains("import-values");
        reading
    }

    fn add_templated_values(&mut self, chart: &Chart) {
        let defaults = chart.defaults();
        self.add_templates_in(&defaults, &[]);
        for (name, below) in defaults.as_object().into_iter().flatten() {
            if chart.has_subchart(name) {
                self.add_templates_in(below, std::slice::from_ref(name));
            }
        }
    }

    fn add_templates_in(&mut self, values: &Value, subchart: &[String]) {
        for text in values::scalars(values).into_iter().filter_map(Value::as_str) {
            if text.contains("{{") {
                self.add(text, None, subchart);
            }
        }
    }

    fn add(&mut self, text: &str, template: Option<&str>, subchart: &[String]) {
        for word in text.split(|c| !is_in_a_word(c)).flat_map(|word| word.split('-').chain([word])) {
            if !self.words.contains(word) {
                self.words.insert(word.to_owned());
            }
        }
        for place in template::uses_in(text) {
            if place.key.is_empty() {
                self.takes_all |= place.how.takes_all();
                continue;
            }
            if !subchart.is_empty() {
                self.keep(within(subchart, &place), template);
            }
            // A subchart shares the globals, and its helpers may be called with the parent's values.
            if subchart.is_empty() || place.is_in_a_helper || place.key[0] == "global" {
                self.keep(place, template);
            }
        }
    }

    fn keep(&mut self, place: Use, template: Option<&str>) {
        let reads = self.reads.entry(place.key.clone()).or_default();
        reads.push(Read { place, template: template.map(str::to_owned) });
    }

    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.reads.keys()
    }

    /// Of the value itself.
    pub fn reads_of(&self, key: &[String]) -> &[Read] {
        self.reads.get(key).map_or(&[], Vec::as_slice)
    }

    pub fn has_use(&self, key: &[String], is_wanted: fn(&How) -> bool) -> bool {
        self.reads_of(key).iter().any(|read| is_wanted(&read.place.how))
    }

    /// Of the value, of what lies within it, and of the maps above it that are taken whole.
    pub fn reads_reaching<'r>(&'r self, key: &[String]) -> Vec<&'r Read> {
        let mut reads: Vec<&Read> = self.at_and_below(key).flat_map(|(_, reads)| reads).collect();
        for length in 1..key.len() {
            reads.extend(self.reads_of(&key[..length]).iter().filter(|read| read.place.how.takes_all()));
        }
        reads
    }

    fn at_and_below(&self, key: &[String]) -> impl Iterator<Item = (&Key, &Vec<Read>)> {
        self.reads.range(key.to_vec()..).take_while(move |(other, _)| other.starts_with(key))
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.words.contains(name) || !name.chars().all(is_in_a_word)
    }

    /// As with `toYaml` or `range`.
    pub fn takes_a_map_above(&self, key: &[String]) -> bool {
        (1..key.len()).any(|length| self.has_use(&key[..length], How::takes_all))
    }

    /// The value itself, or one within it.
    pub fn may_read(&self, key: &[String]) -> bool {
        self.at_and_below(key).next().is_some() || self.may_look_up(key)
    }

    /// By a way that this reading cannot follow.
    pub fn may_look_up(&self, key: &[String]) -> bool {
        self.takes_all && key.last().is_some_and(|name| self.mentions(name))
    }

    pub fn is_unread(&self, key: &[String]) -> bool {
        !self.may_read(key) && !self.takes_a_map_above(key)
    }

    /// Not even a template that takes all the values can reach it.
    pub fn is_out_of_reach(&self, key: &[String]) -> bool {
        !self.takes_all && self.is_unread(key)
    }

    /// The names that are read right below a map.
    pub fn names_below(&self, map: &[String]) -> Vec<&String> {
        let mut names: Vec<&String> =
            self.at_and_below(map).filter_map(|(key, _)| key.get(map.len())).collect();
        names.dedup();
        names
    }
}

fn is_in_a_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

/// A subchart's use, as its parent's values have it.
fn within(subchart: &[String], place: &Use) -> Use {
    let mut conditions = Vec::new();
    for Condition { key, wanted } in place.conditions.iter() {
        conditions.push(Condition { key: [subchart, key].concat(), wanted: wanted.clone() });
    }
    Use { key: [subchart, &place.key].concat(), conditions: conditions.into(), ..place.clone() }
}
