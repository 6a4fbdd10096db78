//! Flux's `postBuild` substitution.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use crate::renderers::values;

const SWITCH: &str = "kustomize.toolkit.fluxcd.io/substitute";

static VARIABLE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"\$\$|\$\{([A-Za-z_]\w*)(?::?[=-]([^{}]*))?\}").ok());

/// The variables of one Kustomization, from its `substitute` and `substituteFrom`.
#[derive(Debug, Clone, Default)]
pub struct Variables {
    pub known: BTreeMap<String, String>,
    /// Some are kept outside the repository, so one that we lack is left as it is written.
    pub are_incomplete: bool,
    /// Without this, Flux substitutes only if there is some variable.
    pub is_always_on: bool,
}

impl Variables {
    pub fn apply<'o>(&self, objects: impl Iterator<Item = &'o mut Value>) {
        let Some(pattern) = VARIABLE.as_ref() else { return };
        if self.known.is_empty() && !self.is_always_on {
            return;
        }
        for object in objects {
            let metadata = &object["metadata"];
            if metadata["labels"][SWITCH] != "disabled" && metadata["annotations"][SWITCH] != "disabled" {
                self.within(pattern, object);
            }
        }
    }

    fn within(&self, pattern: &Regex, value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.within(pattern, item)),
            Value::Object(map) => {
                *map = std::mem::take(map)
                    .into_iter()
                    .map(|(key, child)| (self.text(pattern, &key), child))
                    .collect();
                map.values_mut().for_each(|child| self.within(pattern, child));
            }
            Value::String(written) if written.contains('$') => {
                let text = self.text(pattern, written);
                // Flux edits the YAML text, where such a string has no quotes, so `${PORT}` becomes a number.
                let is_retyped = written.contains("${") && is_plain(written);
                if is_retyped && let Ok(mut read) = values::parse("", &format!("value: {text}")) {
                    *value = read["value"].take();
                } else {
                    *value = text.into();
                }
            }
            _ => {}
        }
    }

    fn text(&self, pattern: &Regex, written: &str) -> String {
        pattern.replace_all(written, |found: &Captures<'_>| self.replacement(found)).into_owned()
    }

    /// What stands for `${NAME}`, `${NAME:=default}` or `$$`.
    fn replacement(&self, found: &Captures<'_>) -> String {
        let Some(name) = found.get(1) else { return "$".to_owned() };
        match (self.known.get(name.as_str()), found.get(2)) {
            (Some(value), _) if !value.is_empty() => value.clone(),
            (_, Some(default)) => default.as_str().to_owned(),
            (None, None) if self.are_incomplete => found[0].to_owned(),
            _ => String::new(),
        }
    }
}

/// Whether YAML writes a string that holds a variable without quotes.
fn is_plain(text: &str) -> bool {
    let has_indicator = text.starts_with(|first| "[]{},#&*!|>'\"%@` ".contains(first))
        || ["- ", "? ", "---"].iter().any(|start| text.starts_with(start));
    !has_indicator
        && !text.ends_with([' ', ':'])
        && !["\n", "\t", ": ", " #"].iter().any(|part| text.contains(part))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Variables;

    #[test]
    fn a_variable_takes_the_type_of_its_text_and_an_unseen_one_stays() {
        let written = json!({"a": "${PORT}", "b": "web:${PORT}", "c": "$${PORT}", "d": "${N:=2}", "e": "x${GONE}", "f": "80${PORT}", "g": "[${PORT}]", "h": "a$$b"});
        for (are_incomplete, last) in [(true, "x${GONE}"), (false, "x")] {
            let mut object = written.clone();
            Variables {
                known: [("PORT".to_owned(), "80".to_owned())].into(),
                are_incomplete,
                is_always_on: false,
            }
            .apply([&mut object].into_iter());
            assert_eq!(
                object,
                json!({"a": 80, "b": "web:80", "c": "${PORT}", "d": 2, "e": last, "f": 8080, "g": "[80]", "h": "a$b"})
            );
        }
    }
}
