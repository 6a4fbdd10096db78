//! Reads the patches of a kustomization, and refuses what else it would do.

use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;

use super::json6902::Operation;
use super::target::Target;
use super::text::{PatchText, Source};
use crate::system::boundary::Boundary;
use crate::system::files;
use crate::yaml::{Data, Encoding, MAX_OWN_FILE_BYTES, OwnFile, child_pointer, nearest};

/// These change no object. `resources` stands for the render.
const ACCEPTED_KEYS: [&str; 7] =
    ["apiVersion", "kind", "metadata", "resources", "patches", "sortOptions", "generatorOptions"];
const ENTRY_KEYS: [&str; 4] = ["patch", "path", "target", "options"];

/// One entry of `patches`.
pub struct Patch {
    /// Where the entry is written.
    pub place: String,
    pub target: Option<Target>,
    pub body: Body,
    pub allows_name_change: bool,
    pub allows_kind_change: bool,
}

/// What a patch does, in either of its two formats.
pub enum Body {
    Json6902(Vec<Operation>),
    StrategicMerge(Vec<PartialObject>),
}

/// A strategic merge patch.
pub struct PartialObject {
    pub value: Value,
    text: Rc<PatchText>,
    /// Within its document: empty, or an item of a list.
    pointer: String,
}

impl PartialObject {
    pub fn place(&self, pointer: &str) -> String {
        self.text.place(&format!("{}{pointer}", self.pointer))
    }
}

pub fn read(path: &Path) -> Result<Vec<Patch>> {
    let file = OwnFile::new(&path.display().to_string(), files::read(path, MAX_OWN_FILE_BYTES as u64)?)?;
    refuse_other_work(&file)?;
    let entries = match &file.value()["patches"] {
        Value::Null => return Ok(Vec::new()),
        Value::Array(entries) => entries,
        _ => bail!(file.error("/patches", "`patches` must be a list")),
    };
    let mut patches = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        patches.push(read_entry(&file, path, &format!("/patches/{index}"), entry)?);
    }
    Ok(patches)
}

fn refuse_other_work(file: &OwnFile) -> Result<()> {
    let kind = &file.value()["kind"];
    let is_kustomization = kind.is_null() || kind == "Kustomization" || kind == "Component";
    let keys = match file.value() {
        Value::Object(keys) if is_kustomization => keys,
        _ => bail!(file.error("", "expected a kustomization, which lists each patch under `patches`")),
    };
    for (key, value) in keys {
        let cause = match key.as_str() {
            "resources" if value.as_array().is_some_and(|resources| resources.len() > 1) => {
                "`resources` may name only the render, as kubemend reads no other objects from it".to_owned()
            }
            key if ACCEPTED_KEYS.contains(&key) || is_blank(value) => continue,
            "patchesStrategicMerge" | "patchesJson6902" => {
                format!("kubemend does not apply `{key}`; move its entries to `patches`")
            }
            key if is_word(key) => {
                format!("kubemend applies only the `patches` of a kustomization, not `{key}`")
            }
            _ => "a kustomization has no such key".to_owned(),
        };
        bail!(file.error(&child_pointer("", key), &cause));
    }
    Ok(())
}

/// Only such a key is quoted, as the file may be anything but a kustomization.
fn is_word(key: &str) -> bool {
    const LONGEST_WORD: usize = 32;
    key.len() <= LONGEST_WORD && key.chars().all(|character| character.is_ascii_alphabetic())
}

fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(map) => map.is_empty(),
        _ => false,
    }
}

fn read_entry(file: &OwnFile, path: &Path, pointer: &str, entry: &Value) -> Result<Patch> {
    let Some(keys) = entry.as_object() else {
        bail!(file.error(pointer, "an entry of `patches` must be a map, with `patch` or `path`"));
    };
    if let Some(key) = keys.keys().find(|key| !ENTRY_KEYS.contains(&key.as_str())) {
        let cause = format!("an entry of `patches` has no such key{}", nearest(key, ENTRY_KEYS));
        bail!(file.error(&child_pointer(pointer, key), &cause));
    }
    let target = match &entry["target"] {
        Value::Null => None,
        written => Some(Target::read(file, &format!("{pointer}/target"), written)?),
    };
    let body = read_body(read_text(file, path, pointer, entry)?, target.is_some())?;
    match &body {
        Body::Json6902(operations) if target.is_none() && !operations.is_empty() => {
            bail!(file.error(pointer, "a JSON 6902 patch needs a `target`"));
        }
        Body::StrategicMerge(objects) if target.is_some() && objects.len() > 1 => {
            bail!(file.error(pointer, "an entry with a `target` can hold only one strategic merge patch"));
        }
        _ => {}
    }
    Ok(Patch {
        place: file.position(pointer),
        target,
        body,
        allows_name_change: read_option(file, pointer, entry, "allowNameChange")?,
        allows_kind_change: read_option(file, pointer, entry, "allowKindChange")?,
    })
}

fn read_option(file: &OwnFile, pointer: &str, entry: &Value, key: &str) -> Result<bool> {
    match &entry["options"][key] {
        Value::Null => Ok(false),
        Value::Bool(is_set) => Ok(*is_set),
        _ => Err(file.error(&format!("{pointer}/options/{key}"), &format!("`{key}` must be true or false"))),
    }
}

fn read_text(file: &OwnFile, kustomization: &Path, pointer: &str, entry: &Value) -> Result<Vec<PatchText>> {
    let (inline, named) = (&entry["patch"], &entry["path"]);
    if is_blank(inline) == is_blank(named) {
        bail!(file.error(pointer, "an entry of `patches` needs either `patch` or `path`"));
    }
    let (key, written) = if is_blank(named) { ("patch", inline) } else { ("path", named) };
    let position = file.position(&child_pointer(pointer, key));
    let Some(written) = written.as_str() else { bail!("{position}: `{key}` must be a string") };
    if key == "patch" {
        return PatchText::read_all(written.trim(), &Source::Inline(position));
    }
    let path = kustomization.parent().unwrap_or(Path::new("")).join(written);
    let text = read_file(&path, &Boundary::of(kustomization)).context(position)?;
    PatchText::read_all(text.trim_start_matches('\u{feff}'), &Source::File(path.display().to_string()))
}

fn read_file(path: &Path, checkout: &Boundary) -> Result<String> {
    checkout.require(path)?;
    let bytes = files::read(path, MAX_OWN_FILE_BYTES as u64)?;
    if bytes.len() > MAX_OWN_FILE_BYTES {
        bail!("{} is past the limit of {} MiB", path.display(), MAX_OWN_FILE_BYTES >> 20);
    }
    Ok(Encoding::decode(bytes).map_err(|cause| anyhow!("{}: {cause}", path.display()))?.0)
}

fn read_body(documents: Vec<PatchText>, has_target: bool) -> Result<Body> {
    if let [only] = &documents[..]
        && let Data::Array(items) = only.value()
    {
        let mut operations = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let place = only.place(&format!("/{index}"));
            operations.push(Operation::read(&item.to_json(), place).map_err(anyhow::Error::msg)?);
        }
        return Ok(Body::Json6902(operations));
    }
    let mut objects = Vec::new();
    for text in documents.into_iter().map(Rc::new) {
        for pointer in object_pointers(text.value()) {
            let value = text.as_strategic_merge(&pointer, has_target);
            if !value["kind"].is_string() || is_blank(&value["metadata"]["name"]) {
                bail!(
                    "{}: expected a list of JSON 6902 operations, or an object with `kind` and `metadata.name`",
                    text.place(&pointer)
                );
            }
            objects.push(PartialObject { value, text: text.clone(), pointer });
        }
    }
    Ok(Body::StrategicMerge(objects))
}

fn object_pointers(document: &Data) -> Vec<String> {
    match (document["kind"].as_str(), &document["items"]) {
        (Some(kind), Data::Array(items)) if kind.ends_with("List") => {
            (0..items.len()).map(|index| format!("/items/{index}")).collect()
        }
        _ => vec![String::new()],
    }
}
