//! kubemend's own YAML files, config and policies, with errors that name file and line.

use anyhow::{Result, anyhow, bail};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::{Budget, Document, Encoding, LineIndex, ReadError, Tree, child_pointer, split, with_suggestion};

pub const MAX_OWN_FILE_BYTES: usize = 1 << 20;
const FORMAT_VERSION: u32 = 1;

/// A config, policy or baseline file that is valid YAML, and may yet be of the wrong shape.
pub struct OwnFile {
    name: String,
    text: String,
    document: Document,
    value: Value,
    tree: Tree,
    lines: LineIndex,
}

impl OwnFile {
    /// Reads it once as a manifest is read, which enforces the limits and gives the positions.
    pub fn new(name: &str, bytes: Vec<u8>) -> Result<Self> {
        Self::with_limit(name, bytes, MAX_OWN_FILE_BYTES as u64)
    }

    pub fn with_limit(name: &str, bytes: Vec<u8>, max_bytes: u64) -> Result<Self> {
        if bytes.len() as u64 > max_bytes {
            bail!("{name}: the file is past the limit of {} MiB", max_bytes >> 20);
        }
        let (text, _) = Encoding::decode(bytes).map_err(|cause| anyhow!("{name}: {cause}"))?;
        let text = text.trim_start_matches('\u{feff}').to_owned();
        let mut documents = split(text.clone(), Encoding::Utf8);
        let budget = Budget::for_embedded_file();
        for document in &mut documents {
            document.read(&budget).map_err(|error| located(name, document, error))?;
        }
        let index = documents.iter().position(|document| !document.value().is_null()).unwrap_or(0);
        let document = documents.swap_remove(index);
        let tree = document.tree().map_err(|error| located(name, &document, error))?;
        Ok(Self {
            name: name.to_owned(),
            text,
            lines: LineIndex::new(document.text()),
            value: document.value().to_json(),
            document,
            tree,
        })
    }

    pub fn value(&self) -> &Value {
        &self.value
    }

    /// By YAML 1.2, so that `off` is a word.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let text = if self.value().is_null() { "{}" } else { &self.text };
        serde_yaml::from_str(text).map_err(|error| {
            let position =
                error.location().map(|at| format!(":{}:{}", at.line(), at.column())).unwrap_or_default();
            let message = error.to_string();
            anyhow!(
                "{}{position}: {}",
                self.name,
                with_suggestion(message.rsplit_once(" at line ").map_or(&message, |(cause, _)| cause))
            )
        })
    }

    pub fn require_version(&self, version: u32) -> Result<()> {
        if version != FORMAT_VERSION {
            bail!(self.error(
                "/version",
                &format!("this kubemend reads version {FORMAT_VERSION} of the format, not {version}")
            ));
        }
        Ok(())
    }

    /// The pointer of the first key or string that is `word`.
    pub fn find(&self, word: &str) -> Option<String> {
        fn search(value: &Value, word: &str, pointer: String) -> Option<String> {
            match value {
                Value::Object(map) if map.contains_key(word) => Some(child_pointer(&pointer, word)),
                Value::Object(map) => {
                    map.iter().find_map(|(key, value)| search(value, word, child_pointer(&pointer, key)))
                }
                Value::Array(items) => items
                    .iter()
                    .enumerate()
                    .find_map(|(index, item)| search(item, word, format!("{pointer}/{index}"))),
                scalar if scalar == word => Some(pointer),
                _ => None,
            }
        }
        search(self.value(), word, String::new())
    }

    /// `file:line:column`
    pub fn position(&self, pointer: &str) -> String {
        let (line, column) = self.document.position(&self.lines, self.tree.locate(pointer).start);
        format!("{}:{line}:{column}", self.name)
    }

    pub fn error(&self, pointer: &str, cause: &str) -> anyhow::Error {
        anyhow!("{}: {cause}", self.position(pointer))
    }
}

fn located(name: &str, document: &Document, error: ReadError) -> anyhow::Error {
    let (line, column) = document.position(&LineIndex::new(document.text()), error.offset);
    anyhow!("{name}:{line}:{column}: {}", error.cause)
}

/// For a key that takes one value or a list of them.
pub fn one_or_many<'de, D: Deserializer<'de>, T: DeserializeOwned>(from: D) -> Result<Vec<T>, D::Error> {
    let values = match Value::deserialize(from)? {
        Value::Array(many) => many,
        one => vec![one],
    };
    values.into_iter().map(|value| T::deserialize(value).map_err(serde::de::Error::custom)).collect()
}
