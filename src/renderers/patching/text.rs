//! The text of a patch, inline or in a file of its own.

use anyhow::{Result, anyhow, bail};
use serde_json::{Map, Value};

use crate::yaml::{Budget, Data, Document, Encoding, LineIndex, ReadError, Tree, child_pointer, split};

/// Where a patch is written.
#[derive(Clone)]
pub enum Source {
    /// With its position in the kustomization.
    Inline(String),
    File(String),
}

/// One document of a patch.
pub struct PatchText {
    source: Source,
    document: Document,
    tree: Tree,
    lines: LineIndex,
}

impl PatchText {
    /// Without the empty documents.
    pub fn read_all(text: &str, source: &Source) -> Result<Vec<Self>> {
        let budget = Budget::for_embedded_file();
        let mut all = Vec::new();
        for mut document in split(text.to_owned(), Encoding::Utf8) {
            let lines = LineIndex::new(document.text());
            let tree = document.read(&budget).and_then(|()| document.tree());
            let tree = tree.map_err(|ReadError { offset, cause, .. }| {
                anyhow!("{}: {cause}", source.place(document.position(&lines, offset)))
            })?;
            if !document.value().is_null() {
                all.push(Self { source: source.clone(), document, tree, lines });
            }
        }
        if text.starts_with('[')
            && let Err(error) = serde_json::from_str::<Value>(text)
        {
            let place = source.place((error.line(), error.column()));
            bail!(
                "{place}: a patch that starts with `[` must be JSON; in YAML, start each operation with `-`"
            );
        }
        Ok(all)
    }

    pub fn value(&self) -> &Data {
        self.document.value()
    }

    pub fn place(&self, pointer: &str) -> String {
        self.source.place(self.document.position(&self.lines, self.tree.locate(pointer).start))
    }

    /// A strategic merge patch as Kustomize reads it. To it `yes` and `off` are words, and so is every
    /// annotation, and in a patch with a target every label. Such a patch cannot remove either.
    pub fn as_strategic_merge(&self, pointer: &str, has_target: bool) -> Value {
        let mut patch = self.value().pointer(pointer).unwrap_or(Data::NULL).to_json();
        self.restore_words(&mut patch, pointer);
        for key in ["annotations", "labels"] {
            let within = format!("/metadata/{key}");
            if has_target
                && patch.pointer(&within).is_some_and(|map| map.as_object().is_none_or(Map::is_empty))
                && let Some(Value::Object(metadata)) = patch.get_mut("metadata")
            {
                metadata.shift_remove(key);
            }
            let Some(Value::Object(map)) = patch.pointer_mut(&within) else { continue };
            for (name, value) in map {
                let is_text = has_target || key == "annotations" && !value.is_null();
                if is_text && matches!(value, Value::Null | Value::Bool(_) | Value::Number(_)) {
                    let written = self.written(&child_pointer(&format!("{pointer}{within}"), name));
                    *value = written.map_or(value.to_string(), str::to_owned).into();
                }
            }
        }
        patch
    }

    fn restore_words(&self, value: &mut Value, pointer: &str) {
        match value {
            Value::Bool(_) => {
                if let Some(word) = self.written(pointer)
                    && word.to_ascii_lowercase().parse::<bool>().is_err()
                {
                    *value = word.into();
                }
            }
            Value::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    self.restore_words(item, &format!("{pointer}/{index}"));
                }
            }
            Value::Object(map) => {
                for (key, child) in map {
                    self.restore_words(child, &child_pointer(pointer, key));
                }
            }
            _ => {}
        }
    }

    fn written(&self, pointer: &str) -> Option<&str> {
        Some(self.document.written(pointer)?.0)
    }
}

impl Source {
    fn place(&self, (line, column): (usize, usize)) -> String {
        match self {
            Self::Inline(position) => format!("{position}: line {line} of the patch"),
            Self::File(name) => format!("{name}:{line}:{column}"),
        }
    }
}
