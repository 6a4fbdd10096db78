//! Which values a chart's templates seem to read. It only proposes: a render is the proof.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::scratch::Chart;
use crate::renderers::manifests;
use crate::renderers::values::Key;

static PATH: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"\.Values\b((?:\.\w+)*)|"Values""#).ok());

pub struct Reading {
    /// Each from the top of the values, and from that of the subchart which reads it.
    paths: BTreeSet<Key>,
    words: HashSet<String>,
    /// Some template takes all the values, and may look up any by its name.
    takes_all: bool,
}

impl Reading {
    pub fn of(chart: &Chart) -> Self {
        let mut reading = Self { paths: BTreeSet::new(), words: HashSet::new(), takes_all: false };
        for template in chart.templates().iter().filter(|own| !own.name.contains("/crds/")) {
            reading.add(&template.text(), &chart.holder(&template.name).1);
        }
        // A value may be a template itself.
        let defaults = chart.defaults();
        for text in crate::renderers::values::scalars(&defaults).into_iter().filter_map(|own| own.as_str()) {
            reading.add_templated(text);
        }
        for condition in chart.conditions() {
            reading.words.extend(condition.iter().cloned());
            reading.paths.insert(condition);
        }
        let imports = manifests::first_document(&chart.folder.join("Chart.yaml")).to_string();
        reading.takes_all |= imports.contains("import-values");
        reading
    }

    pub fn add_templated(&mut self, text: &str) {
        if text.contains("{{") {
            self.add(text, &[]);
        }
    }

    fn add(&mut self, text: &str, above: &[String]) {
        let is_apart = |c: char| !c.is_alphanumeric() && c != '_' && c != '-';
        for word in text.split(is_apart).flat_map(|word| word.split('-').chain([word])) {
            if !self.words.contains(word) {
                self.words.insert(word.to_owned());
            }
        }
        for found in PATH.iter().flat_map(|pattern| pattern.captures_iter(text)) {
            let steps = found.get(1).map_or("", |steps| steps.as_str());
            let path: Key = steps.split('.').skip(1).map(str::to_owned).collect();
            if path.is_empty() || path[0] == "AsMap" {
                self.takes_all = true;
                continue;
            }
            // A helper of a subchart may be called with its parent's values.
            self.paths.extend([[above, &path].concat(), path]);
        }
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.words.contains(name) || !name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-')
    }

    /// As with `toYaml` or `with`.
    pub fn takes_a_map_above(&self, key: &[String]) -> bool {
        (1..key.len()).any(|length| self.paths.contains(&key[..length]))
    }

    /// The value itself, or one within it.
    pub fn may_read(&self, key: &[String]) -> bool {
        let is_named = self.paths.range(key.to_vec()..).next().is_some_and(|path| path.starts_with(key));
        is_named || self.takes_all && key.last().is_some_and(|name| self.mentions(name))
    }

    /// The names that are read right below a map.
    pub fn names_below<'r>(&'r self, map: &'r [String]) -> impl Iterator<Item = &'r String> {
        self.paths.iter().filter_map(move |path| path.strip_prefix(map)?.first())
    }
}
