//! Fills an ApplicationSet's templates with parameters. Helm evaluates those in Go's style.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use regex::{Captures, Regex};
use serde_json::{Value, json};

use crate::renderers::helm::Release;
use crate::renderers::manifests::{self, items};
use crate::system::program::Limits;
use crate::system::temporary::{self, TempFolder};

const CHART: &str = "{apiVersion: v2, name: application-set, version: 1.0.0}";
const EVALUATION: &str = r#"{{- define "normalize" }}
{{- regexReplaceAll "^[-.]+|[-.]+$" (regexReplaceAll "[^-a-z0-9.]" (lower .) "-" | trunc 253) "" }}
{{- end }}
apiVersion: v1
kind: Filled
metadata: {name: filled}
texts:
{{- range $parameters := .Values.sets }}{{ range $.Values.texts }}
  - {{ tpl . $parameters | toJson }}
{{- end }}{{ end }}
"#;
/// The longest DNS name.
const MOST_NAME_BYTES: usize = 253;

static TAG: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"(?s)\{\{(.*?)\}\}").ok());
/// Helm lacks this function, but an `include` can stand wherever it does.
static NORMALIZE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#""(?:[^"\\]|\\.)*"|`[^`]*`|([.$]?\b[\w.]*normalize\b)"#).ok());

/// How one ApplicationSet's templates are filled in.
#[derive(Clone, Copy)]
pub struct Templating {
    /// Its `goTemplate`. The older style only replaces `{{name}}`.
    pub is_go: bool,
    /// For running Helm. With `None`, no program is run.
    pub limits: Option<Limits>,
}

impl Templating {
    /// A copy of `template` for each set of parameters, with every key and text filled in.
    pub fn fill(self, template: &Value, sets: &[Value]) -> Result<Vec<Value>> {
        let mut texts = BTreeSet::new();
        map_texts(template, &mut |text| {
            if text.contains("{{") {
                texts.insert(text.to_owned());
            }
            String::new()
        });
        let mut results = self.evaluate(&texts, sets)?.into_iter();
        let mut filled = Vec::new();
        for _ in sets {
            let by_text: BTreeMap<&str, String> =
                texts.iter().map(String::as_str).zip(results.by_ref()).collect();
            filled.push(map_texts(template, &mut |text| {
                by_text.get(text).map_or(text, String::as_str).to_owned()
            }));
        }
        Ok(filled)
    }

    /// All texts for the first set, then for the second, and so on.
    fn evaluate(self, texts: &BTreeSet<String>, sets: &[Value]) -> Result<Vec<String>> {
        if !self.is_go || texts.is_empty() || sets.is_empty() {
            return Ok(sets
                .iter()
                .flat_map(|set| texts.iter().map(|text| with_tags_replaced(text, set)))
                .collect());
        }
        let Some(limits) = self.limits else { bail!("its Go templates need Helm") };
        let chart = TempFolder::new()?;
        temporary::write(&chart.path().join("Chart.yaml"), CHART.as_bytes())?;
        temporary::write(&chart.path().join("templates/template.yaml"), EVALUATION.as_bytes())?;
        let release = Release {
            name: "application-set".to_owned(),
            namespace: "default".to_owned(),
            values: json!({"texts": Value::from_iter(texts.iter().map(|text| for_helm(text))), "sets": sets}),
            ..Release::of(chart.path().to_owned())
        };
        let output = release.render(limits).context("its Go templates cannot be evaluated")?;
        let filled = manifests::documents("Helm's output", output)?.pop().unwrap_or_default();
        Ok(items(&filled["texts"]).map(|text| text.as_str().unwrap_or_default().to_owned()).collect())
    }
}

fn map_texts(value: &Value, change: &mut impl FnMut(&str) -> String) -> Value {
    match value {
        Value::String(text) => change(text).into(),
        Value::Array(items) => items.iter().map(|item| map_texts(item, change)).collect(),
        Value::Object(map) => {
            map.iter().map(|(key, child)| (change(key), map_texts(child, change))).collect()
        }
        other => other.clone(),
    }
}

/// In the older style, a tag that no parameter has stays as it is.
fn with_tags_replaced(text: &str, parameters: &Value) -> String {
    let Some(tag) = TAG.as_ref() else { return text.to_owned() };
    tag.replace_all(text, |found: &Captures<'_>| {
        parameters[found[1].trim()].as_str().unwrap_or(&found[0]).to_owned()
    })
    .into_owned()
}

fn for_helm(text: &str) -> String {
    let (Some(tag), Some(call)) = (TAG.as_ref(), NORMALIZE.as_ref()) else { return text.to_owned() };
    tag.replace_all(text, |action: &Captures<'_>| call.replace_all(&action[0], as_include).into_owned())
        .into_owned()
}

fn as_include(found: &Captures<'_>) -> String {
    match &found[0] {
        "normalize" => r#"include "normalize""#.to_owned(),
        other => other.to_owned(),
    }
}

/// As a DNS name.
pub fn normalized(name: &str) -> String {
    let mut replaced = String::new();
    for character in name.to_lowercase().chars().take(MOST_NAME_BYTES) {
        let is_allowed = matches!(character, 'a'..='z' | '0'..='9' | '.');
        replaced.push(if is_allowed { character } else { '-' });
    }
    replaced.trim_matches(['-', '.']).to_owned()
}

/// With the keys that lead to each scalar joined by dots, as the older style has its parameters.
pub fn flattened(value: &Value) -> Value {
    let mut flat = json!({});
    let mut waiting = vec![(String::new(), value)];
    while let Some((path, value)) = waiting.pop() {
        let prefix = if path.is_empty() { String::new() } else { format!("{path}.") };
        match value {
            Value::Object(map) => {
                for (key, child) in map {
                    waiting.push((format!("{prefix}{key}"), child));
                }
            }
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    waiting.push((format!("{prefix}{index}"), item));
                }
            }
            scalar => flat[&path] = manifests::scalar_text(scalar).unwrap_or("<nil>".to_owned()).into(),
        }
    }
    flat
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_older_style_leaves_a_tag_that_it_does_not_know() {
        let template = json!({"{{ key }}": ["{{path.basename}}-{{ other }}", 1]});
        let sets = [json!({"key": "a", "path.basename": "web"})];
        let filled = Templating { is_go: false, limits: None }.fill(&template, &sets).unwrap();
        assert_eq!(filled, [json!({"a": ["web-{{ other }}", 1]})]);
    }

    #[test]
    fn only_a_call_of_normalize_becomes_an_include() {
        assert_eq!(
            for_helm(r#"normalize {{ .normalize | normalize }}{{ "normalize" }}"#),
            r#"normalize {{ .normalize | include "normalize" }}{{ "normalize" }}"#
        );
    }
}
