//! From an ApplicationSet's generator to its sets of parameters.

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::template::{Templating, flattened};
use super::{clusters, git_generator};
use crate::gitops::inventory::ClusterView;
use crate::renderers::manifests::{self, items, text};
use crate::renderers::values;

/// Nested matrices multiply, so a short file could ask for any number of Applications.
const MOST_SETS: usize = 10_000;

/// Runs the generators of one ApplicationSet.
#[derive(Clone, Copy)]
pub struct Generators<'g> {
    pub templating: Templating,
    pub view: ClusterView<'g>,
}

/// The kind of a generator, and its settings.
pub fn kind_of(generator: &Value) -> Result<(&str, &Value)> {
    let mut keys = generator.as_object().into_iter().flatten();
    let (kind, spec) = keys.find(|(key, _)| *key != "selector").context("one of its generators is empty")?;
    Ok((kind, spec))
}

impl Generators<'_> {
    /// `outer` are the parameters of the first generator, for the second in a matrix.
    pub fn run(self, generator: &Value, outer: &Value) -> Result<Vec<Value>> {
        let (kind, spec) = kind_of(generator)?;
        let mut sets = match kind {
            "list" => self.list(spec)?,
            "git" => git_generator::parameters(spec, self.templating.is_go, self.view.checkout)?,
            "clusters" => self.in_style(clusters::selected(&spec["selector"], self.view)?),
            "matrix" => self.matrix(spec)?,
            "merge" => self.merge(spec)?,
            _ => bail!("its generator {kind} asks a server, which kubemend does not do"),
        };
        self.add_values(&mut sets, &spec["values"], outer)?;
        if spec["flatList"] == true {
            sets = vec![json!({"clusters": sets})];
        }
        sets.retain(|set| clusters::selects(&generator["selector"], &flattened(set)));
        Ok(sets)
    }

    fn in_style(self, sets: Vec<Value>) -> Vec<Value> {
        if self.templating.is_go { sets } else { sets.iter().map(flattened).collect() }
    }

    fn list(self, spec: &Value) -> Result<Vec<Value>> {
        let mut elements = Vec::from_iter(items(&spec["elements"]).cloned());
        if let Some(written) = text(&spec["elementsYaml"]) {
            let documents = manifests::documents("elementsYaml", written.into())?;
            elements.extend(documents.iter().flat_map(items).cloned());
        }
        if !elements.iter().all(Value::is_object) {
            bail!("an element of its list is no map");
        }
        Ok(self.in_style(elements))
    }

    fn add_values(self, sets: &mut [Value], templates: &Value, outer: &Value) -> Result<()> {
        if !templates.is_object() {
            return Ok(());
        }
        let visible = Vec::from_iter(sets.iter().map(|set| merged(set, outer)));
        let filled = self.templating.fill(&json!({"values": templates}), &visible)?;
        for (set, set_values) in sets.iter_mut().zip(self.in_style(filled)) {
            values::merge(set, &set_values);
        }
        Ok(())
    }

    fn matrix(self, spec: &Value) -> Result<Vec<Value>> {
        let Some([first, second]) = spec["generators"].as_array().map(Vec::as_slice) else {
            bail!("a matrix takes two generators");
        };
        let outers = self.run(first, &values::none())?;
        // Its `values` need its own parameters too, so they are filled in later.
        let (kind, second_spec) = kind_of(second)?;
        let (mut template, unfilled_values) = (second.clone(), &second_spec["values"]);
        if unfilled_values.is_object() {
            template[kind]["values"].take();
        }
        let mut sets = Vec::new();
        for (outer, mut generator) in outers.iter().zip(self.templating.fill(&template, &outers)?) {
            if unfilled_values.is_object() {
                generator[kind]["values"] = unfilled_values.clone();
            }
            sets.extend(self.run(&generator, outer)?.iter().map(|inner| merged(inner, outer)));
            if sets.len() > MOST_SETS {
                bail!("its matrix is past the limit of {MOST_SETS} Applications");
            }
        }
        Ok(sets)
    }

    fn merge(self, spec: &Value) -> Result<Vec<Value>> {
        let keys = Vec::from_iter(items(&spec["mergeKeys"]).filter_map(text));
        let mut generators = items(&spec["generators"]);
        let base = match generators.next() {
            Some(base) if !keys.is_empty() => base,
            _ => bail!("a merge takes generators and mergeKeys"),
        };
        let mut sets = self.run(base, &values::none())?;
        for generator in generators {
            for other in self.run(generator, &values::none())? {
                for set in &mut sets {
                    if keys.iter().all(|key| set[key] == other[key]) {
                        values::merge(set, &other);
                    }
                }
            }
        }
        Ok(sets)
    }
}

fn merged(base: &Value, over: &Value) -> Value {
    let mut merged = base.clone();
    values::merge(&mut merged, over);
    merged
}
