//! One object of a render.

use std::cell::OnceCell;
use std::fmt;

use serde::Serialize;
use serde_json::Value;

use super::kinds::{Kind, KindRow, Kinds, Scope};
use super::paths::Paths;
use crate::yaml::{Data, Document};

/// Holds a copy of the whole object, so on a Secret it is secret too.
pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// An object's position in its render. Mends never change it.
pub type ObjectId = usize;

/// Added to the id of an object of the previous render, wherever the two renders' ids meet.
pub const PREVIOUS: ObjectId = usize::MAX / 2 + 1;

/// What names an object, in a form that outlives its render.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Identity {
    pub api_version: String,
    pub kind: String,
    pub namespace: Option<String>,
    pub name: String,
}

impl Identity {
    pub fn of(value: &Data) -> Self {
        let object = Object::bare(value);
        Self {
            api_version: object.api_version.to_owned(),
            kind: object.kind_name.to_owned(),
            namespace: object.namespace.map(str::to_owned),
            name: object.name.to_owned(),
        }
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.name)
    }
}

/// An object, with the fields that most code asks for already read.
pub struct Object<'a> {
    pub id: ObjectId,
    pub kind: Kind,
    pub api_version: &'a str,
    pub kind_name: &'a str,
    pub name: &'a str,
    /// As written. `None` leaves it to the release.
    pub namespace: Option<&'a str>,
    pub value: &'a Data,
    /// Absent for a kind that no row describes.
    pub row: Option<&'a KindRow>,
    /// It comes from `--context`, so it is evidence only.
    pub is_context: bool,
    /// It comes from `--previous`, so it is what is installed.
    pub is_previous: bool,
    /// Under `--render`, the HelmRelease, Kustomization or Application that deploys it.
    pub deployer: Option<&'a Identity>,
    /// Its document, and its pointer there.
    pub(super) home: Option<(&'a Document, &'a str)>,
    /// SOPS has yet to decrypt it.
    pub is_encrypted: bool,
    // Most objects have neither, and in a large render each look into one is a cache miss.
    pub(super) is_annotated: bool,
    pub(super) is_owned: bool,
    whole: OnceCell<Option<Box<Data>>>,
    paths: Paths<'a>,
}

/// The walks whose result depends on nothing but the object.
#[derive(Clone, Copy)]
pub enum Sweep {
    BuiltInSchema,
    Metadata,
    TemplateResidue,
}

impl<'a> Object<'a> {
    /// With what is known of its kind.
    pub(super) fn described(self, kinds: &'a Kinds) -> Self {
        let group = self.group();
        let row = kinds.row(Some(group), self.kind_name);
        let is_custom = group.contains('.') && !group.ends_with(".k8s.io");
        let unknown = if is_custom { Kind::Custom } else { Kind::Other };
        Self { kind: row.filter(|row| !row.deploys).map_or(unknown, |row| row.is), row, ..self }
    }

    /// Keeps an object's place in a render, and says nothing.
    pub fn blank(id: ObjectId) -> Self {
        Self { id, ..Self::bare(Data::NULL) }
    }

    /// With nothing known of its kind.
    pub fn bare(value: &'a Data) -> Self {
        let (api_version, kind_name) = (text_at(value, "apiVersion"), text_at(value, "kind"));
        let metadata = value.get("metadata").unwrap_or(Data::NULL);
        Self {
            id: 0,
            kind: Kind::Other,
            row: None,
            home: None,
            is_context: false,
            is_previous: false,
            deployer: None,
            api_version,
            kind_name,
            name: text_at(metadata, "name"),
            namespace: Some(text_at(metadata, "namespace")).filter(|name| !name.is_empty()),
            value,
            is_encrypted: !value["sops"].is_null(),
            is_annotated: metadata.get("annotations").is_some(),
            is_owned: metadata.get("ownerReferences").is_some(),
            whole: OnceCell::new(),
            paths: Paths::default(),
        }
    }

    /// The same object, perhaps with another value, for a second look at the render.
    pub fn copy<'b>(&self, value: Option<&'b Data>) -> Object<'b>
    where
        'a: 'b,
    {
        let home = if value.is_none() { self.home } else { None };
        let Self { id, kind, row, is_context, deployer, .. } = *self;
        let bare = Object::bare(value.unwrap_or(self.value));
        // The namespace of another release's object need not be written in it.
        let namespace = if is_context { self.namespace } else { bare.namespace };
        Object { id, kind, row, is_context, deployer, home, namespace, ..bare }
    }

    pub fn group(&self) -> &'a str {
        split_api_version(self.api_version).0
    }

    /// The file that Helm names in a comment above it.
    fn helm_source(&self) -> &'a str {
        let lines = self.home.into_iter().flat_map(|(document, _)| document.text().lines());
        let mut head = lines.take_while(|line| line.is_empty() || line.starts_with(['#', '-']));
        head.find_map(|line| line.strip_prefix("# Source: ")).unwrap_or_default()
    }

    /// Helm installs such a CRD once, and never changes or deletes it.
    pub fn is_from_crds_folder(&self) -> bool {
        let source = self.helm_source();
        source.split('/').any(|folder| folder == "crds") && !source.contains("/templates/")
    }

    /// The top chart, if Helm has rendered it from a template.
    pub fn chart_of_template(&self) -> Option<&'a str> {
        let source = self.helm_source();
        if source.contains("/templates/") { source.split('/').next() } else { None }
    }

    pub fn is_cluster_wide(&self) -> bool {
        self.row.is_some_and(|row| row.scope == Scope::Cluster)
    }

    /// Spares later rounds a walk over the whole object that adds nothing to `found`.
    pub fn sweep<T>(&self, sweep: Sweep, found: &mut Vec<T>, walk: impl FnOnce(&mut Vec<T>)) {
        let before = found.len();
        match self.home {
            Some((document, "")) => document.walk_unless_passed(sweep as u8, || {
                walk(found);
                found.len() > before
            }),
            _ => walk(found),
        }
    }

    /// The maps in which a repeated key has lost a value: the JSON Pointer of each, and its entries as written.
    pub fn maps_with_lost_values(
        &self,
    ) -> impl Iterator<Item = (&'a str, Vec<(&'a str, &'a Data)>)> + use<'a> {
        let value = self.value;
        self.home.into_iter().flat_map(move |(document, base)| {
            document.repeats().iter().filter_map(move |map| {
                let pointer = map.pointer.strip_prefix(base)?;
                if !pointer.is_empty() && !pointer.starts_with('/') {
                    return None;
                }
                Some((pointer, map.as_written(value.pointer(pointer)?)))
            })
        })
    }

    /// If schemas in it were skimmed, its value with them, cut down to the properties that `values` set.
    pub fn outline(&self, values: Option<&[&Data]>) -> Option<Data> {
        let (document, base) = self.home?;
        document.outline(values)?.pointer_mut(base).map(std::mem::take)
    }

    /// Its whole outline, read once.
    pub fn unskimmed(&self) -> &Data {
        self.whole.get_or_init(|| self.outline(None).map(Box::new)).as_deref().unwrap_or(self.value)
    }

    /// The JSON Pointer of a value that lies within this object.
    pub(super) fn pointer_to(&self, value: &'a Data) -> String {
        self.paths.pointer(self.value, value)
    }
}

fn text_at<'a>(map: &'a Data, key: &str) -> &'a str {
    map.get(key).and_then(Data::as_str).unwrap_or_default()
}

/// Group and version. The core group is empty.
pub fn split_api_version(api_version: &str) -> (&str, &str) {
    api_version.rsplit_once('/').unwrap_or(("", api_version))
}

/// The object, in which a Secret keeps its keys, with empty values.
pub fn without_secret_values(mut object: Value) -> Value {
    if object["kind"] == "Secret" {
        for section in ["data", "stringData"] {
            match object.get_mut(section) {
                Some(Value::Object(values)) => values.values_mut().for_each(|value| *value = "".into()),
                Some(other) => *other = Value::Null,
                None => {}
            }
        }
        if let Some(Value::Object(annotations)) = object.pointer_mut("/metadata/annotations") {
            annotations.shift_remove(LAST_APPLIED);
        }
    }
    object
}

impl PartialEq for Object<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.id, self.is_previous) == (other.id, other.is_previous)
    }
}

impl fmt::Display for Object<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind_name, self.name)
    }
}
