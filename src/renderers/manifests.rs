//! Reads and writes the YAML that passes between renderers.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use serde_json::Value;

use crate::kube::{Depth, Render};
use crate::system::{files, folder};
use crate::yaml::{Budget, DEFAULT_MAX_BYTES, Data, block_text, printable};

/// An object, and the template or base file that it came from.
pub struct Sourced {
    pub source: Option<String>,
    pub object: Value,
}

pub fn stream_name(name: &str) -> String {
    format!("<render of {name}>")
}

pub fn parse(name: &str, bytes: Vec<u8>) -> Result<Render> {
    let mut render = Render::default();
    let unreadable = render.read(name, bytes, Depth::Everything, &Budget::default());
    if let Some(first) = unreadable.map_err(|cause| anyhow!("{name}: {cause}"))?.first() {
        bail!("{first}");
    }
    Ok(render)
}

pub fn bytes(path: &Path) -> Result<Vec<u8>> {
    let bytes = files::read(path, DEFAULT_MAX_BYTES)?;
    if bytes.len() as u64 > DEFAULT_MAX_BYTES {
        bail!("{} is past the size limit of {} MiB", folder::shown(path), DEFAULT_MAX_BYTES >> 20);
    }
    Ok(bytes)
}

pub fn read(path: &Path) -> Result<Render> {
    parse(&folder::shown(path), bytes(path)?)
}

/// A repository also holds YAML that is no manifest. One that cannot be read is left to its reader's error.
pub fn may_hold_objects(path: &Path) -> bool {
    let Ok(bytes) = bytes(path) else { return true };
    let mut render = Render::default();
    let Ok(unreadable) = render.read("", bytes, Depth::Needed(&[]), &Budget::default()) else { return true };
    render.object_count() > 0 || unreadable.iter().any(|document| document.names_a_kind)
}

/// Of a file that Helm or Kustomize reads with a YAML parser, and not as Kubernetes reads a stream. Empty
/// documents are left out.
pub fn documents(name: &str, bytes: Vec<u8>) -> Result<Vec<Value>> {
    let file = parse(name, without_preamble(bytes))?;
    let values = (0..file.document_count()).map(|index| file.document(index).value());
    Ok(values.filter(|value| !value.is_null()).map(Data::to_json).collect())
}

/// Blanks directives such as `%YAML 1.1` and the `---` after them, which may have text behind it.
fn without_preamble(mut bytes: Vec<u8>) -> Vec<u8> {
    let start = if bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    for line in bytes[start..].split_mut(|byte| *byte == b'\n') {
        if line.starts_with(b"%") {
            line[0] = b'#';
        } else if line.starts_with(b"--- ") {
            line[..3].fill(b' ');
            break;
        } else if !line.trim_ascii().is_empty() && !line.trim_ascii().starts_with(b"#") {
            break;
        }
    }
    bytes
}

/// Of a file such as Chart.yaml. Null if it is absent or broken, which its renderer will say.
pub fn first_document(path: &Path) -> Value {
    let documents = bytes(path).and_then(|bytes| documents("", bytes));
    documents.unwrap_or_default().into_iter().next().unwrap_or_default()
}

pub fn sourced(render: &Render) -> Vec<Sourced> {
    let mut objects = Vec::new();
    for id in 0..render.object_count() {
        objects.push(Sourced {
            source: render.template(id).map(str::to_owned),
            object: render.value(id).to_json(),
        });
    }
    objects
}

/// With each source in a comment, as Helm writes it.
pub fn stream(objects: &[Sourced]) -> Vec<u8> {
    let mut text = String::new();
    for Sourced { source, object } in objects {
        text += "---\n";
        if let Some(source) = source {
            text += &format!("# Source: {}\n", printable(source));
        }
        text += &block_text(object);
    }
    text.into_bytes()
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> + Clone {
    list.as_array().into_iter().flatten()
}

/// A string that is not empty.
pub fn text(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

pub fn scalar_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
