//! The mends as Kustomize patches, for hosts that run no executables.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

use json_patch::PatchOperation;
use serde_json::{Map, Value, json};

use super::redact::{Redaction, Voice, copies_a_certificate};
use crate::engine::Outcome;
use crate::kube::{Edit, Identity, ObjectId, split_api_version};
use crate::yaml::{self, Data, block_text, printable};

const REPEATED_KEY: &str = "Kustomize refuses a repeated key before it applies any patch";
const PRIVATE: &str = "it would hold a Secret's value or another credential";
const ANNOTATIONS: &str = "/metadata/annotations";
/// It stands inside each patch, where Kustomize and formatters keep it.
const OWNER: &str = "# kubemend/v1:";

/// Where the patches are meant to be pasted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// A `patches:` key for a kustomization.yaml or a Flux Kustomization
    Kustomize,
    /// A `postRenderers:` key for a Flux HelmRelease
    Flux,
}

/// The mends of one render as patches, and what patches cannot do.
pub struct Patches {
    pub text: String,
    /// The same, as an item of a HelmRelease's `postRenderers` that is marked as ours.
    pub post_renderer: Option<Value>,
    /// The objects that repairs add, as a YAML stream. No patch can add one.
    pub objects: String,
    /// What the patches leave out, a sentence each.
    pub omissions: Vec<String>,
    /// A mend is left out that would have held a credential.
    pub omits_credential: bool,
}

/// One object's patch, and the object as the patch has left it so far.
struct Patch<'r> {
    redaction: &'r Redaction,
    value: Value,
    comments: Vec<String>,
    operations: Vec<Value>,
    /// The tests among them, so that none is written twice.
    tests: HashSet<String>,
}

pub fn render(outcome: &Outcome<'_>, format: Format, redaction: &Redaction) -> Patches {
    let mut patches: BTreeMap<ObjectId, Patch<'_>> = BTreeMap::new();
    let (mut objects, mut omissions) = (String::new(), Vec::new());
    let mut omits_credential = false;
    for (verdict, repair) in outcome.landed() {
        let voice = Voice::of(&verdict.finding, &repair.edits, outcome, redaction);
        let comment = voice.say(&verdict.comment());
        let obstructed = match repair.edits.first() {
            Some(edit) if !repair.settled_keys.is_empty() => Some((edit, REPEATED_KEY)),
            _ => {
                repair.edits.iter().find_map(|edit| Some((edit, obstacle(outcome, edit, format, redaction)?)))
            }
        };
        if let Some((edit, obstacle)) = obstructed {
            let object = super::entry::identity(outcome, edit.object, redaction);
            omissions
                .push(format!("{object}: no patch for \"{}\", as {obstacle}", voice.say(&repair.summary)));
            omits_credential |= obstacle == PRIVATE && !edit.is_secret;
            continue;
        }
        for edit in &repair.edits {
            let patch = patches
                .entry(edit.object)
                .or_insert_with(|| Patch::new(outcome.original.value(edit.object), redaction));
            if patch.comments.last() != Some(&comment) {
                patch.comments.push(comment.clone());
            }
            patch.add(edit);
        }
        for object in &repair.additions {
            omissions.push(format!(
                "{} must be applied beside the patches, as no patch can add an object",
                Identity::of(&object.into())
            ));
        }
    }
    for edit in &outcome.annotations {
        patches.entry(edit.object).and_modify(|patch| patch.annotate(edit));
    }
    for added in outcome.original.object_count()..outcome.mended.object_count() {
        let _ = write!(objects, "---\n{}", block_text(&outcome.mended.value(added).to_json()));
    }
    let (head, margin) = match format {
        Format::Kustomize => ("patches:", "  "),
        Format::Flux => ("postRenderers:\n  - kustomize:\n      patches:", "        "),
    };
    let identities = (0..outcome.original.object_count()).map(|object| outcome.original.identity(object));
    let namespaced = identities
        .filter(|object| object.namespace.is_some())
        .map(|object| (object.kind, object.name))
        .collect();
    let (mut owned, mut entries) = (Vec::new(), String::new());
    for (object, patch) in &patches {
        let target = target(outcome.original.identity(*object), &namespaced);
        for line in patch.entry(&target).lines() {
            let _ = writeln!(entries, "{margin}{line}");
        }
        owned.push(json!({"patch": patch.owned(), "target": target}));
    }
    let notes: String = omissions.iter().map(|omission| comment_line(omission)).collect();
    Patches {
        text: format!("{notes}{head}{}\n{entries}", if patches.is_empty() { " []" } else { "" }),
        post_renderer: if owned.is_empty() { None } else { Some(json!({"kustomize": {"patches": owned}})) },
        objects,
        omissions,
        omits_credential,
    }
}

/// Inside a JSON string, an escaped dollar sign reads the same with and without Flux's substitution.
fn without_variables(json: &str) -> String {
    json.replace("${", "\\u0024{").replace("$$", "\\u0024\\u0024")
}

/// Whether `patches --write` wrote this item of `postRenderers`, and nobody has added to it.
pub fn is_ours(post_renderer: &Value) -> bool {
    let kustomize = &post_renderer["kustomize"];
    kustomize["images"].is_null()
        && kustomize["patches"].as_array().is_some_and(|all| !all.is_empty() && all.iter().all(is_marked))
}

fn is_marked(patch: &Value) -> bool {
    patch["patch"].as_str().is_some_and(|text| text.starts_with(OWNER))
}

fn is_in_crds_folder(template: &str) -> bool {
    template.contains("crds/") && !template.contains("/templates/")
}

fn obstacle(
    outcome: &Outcome<'_>,
    edit: &Edit,
    format: Format,
    redaction: &Redaction,
) -> Option<&'static str> {
    if edit.object >= outcome.original.object_count() {
        Some("the object is new, and holds this mend already")
    } else if edit.is_secret || is_private(outcome.original.value(edit.object), edit, redaction) {
        Some(PRIVATE)
    } else if copies_a_certificate(edit) {
        Some("it copies a certificate that the next render may replace")
    } else if format == Format::Flux && outcome.original.template(edit.object).is_some_and(is_in_crds_folder)
    {
        Some("Helm post-renders nothing from crds/; skip the chart's CRDs and commit the mended ones")
    } else {
        None
    }
}

fn is_private(object: &Data, edit: &Edit, redaction: &Redaction) -> bool {
    let new = edit.value().map(Data::from);
    let old = object.pointer(edit.path()).filter(|old| !old.is_object() && !old.is_array());
    let name = object["metadata"]["name"].as_str().unwrap_or_default();
    new.iter().chain(old).any(|value| redaction.is_private(object, edit.path(), value))
        || redaction.path(name) != name
}

/// Kustomize reads these as regular expressions, and gives an object with no namespace `default`.
fn target(
    Identity { api_version, kind, mut namespace, name }: Identity,
    namespaced: &HashSet<(String, String)>,
) -> Value {
    let (group, version) = split_api_version(&api_version);
    if namespace.is_none() && namespaced.contains(&(kind.clone(), name.clone())) {
        namespace = Some("default".to_owned());
    }
    let parts = [
        ("group", group),
        ("version", version),
        ("kind", &kind),
        ("name", &name),
        ("namespace", namespace.as_deref().unwrap_or_default()),
    ];
    let mut target = Map::new();
    for (key, text) in parts {
        if !text.is_empty() {
            target.insert(key.to_owned(), quote_meta(text).into());
        }
    }
    Value::Object(target)
}

/// As Go's `regexp.QuoteMeta`. `regex::escape` would also escape each dash of a name.
fn quote_meta(text: &str) -> String {
    let mut quoted = String::new();
    for character in text.chars() {
        if r"\.+*?()|[]{}^$".contains(character) {
            quoted.push('\\');
        }
        quoted.push(character);
    }
    quoted
}

/// Flux would substitute `${…}` even in a comment.
pub fn comment_line(text: &str) -> String {
    format!("# {}\n", printable(text).replace("${", "$ {"))
}

impl<'r> Patch<'r> {
    fn new(object: &Data, redaction: &'r Redaction) -> Self {
        Self {
            redaction,
            value: object.to_json(),
            comments: Vec::new(),
            operations: Vec::new(),
            tests: HashSet::new(),
        }
    }

    fn add(&mut self, edit: &Edit) {
        let path = edit.path();
        let is_repeat = edit.value().is_some_and(|value| {
            self.value.pointer(path) == Some(value)
                && !self.value.pointer(parent(path)).is_some_and(Value::is_array)
        });
        if is_repeat
            || matches!(edit.operation, PatchOperation::Remove(_)) && self.value.pointer(path).is_none()
        {
            return;
        }
        self.guard_items(path);
        match edit.value() {
            Some(Value::Object(annotations))
                if path == ANNOTATIONS && self.value.pointer(path).is_none_or(Value::is_null) =>
            {
                self.add_annotations(annotations)
            }
            // Kustomize reads `on` and `0644` otherwise than Kubernetes, so a test of them would fail.
            Some(Value::String(text))
                if self.value.pointer(path).is_some_and(|old| is_spelt_otherwise(old, text)) =>
            {
                self.operations.push(json!(edit.operation))
            }
            _ => {
                self.guard_value(path);
                self.operations.push(json!(edit.operation));
            }
        }
        let _ = json_patch::patch(&mut self.value, std::slice::from_ref(&edit.operation));
    }

    /// With no test, as the annotation is ours whatever the chart does.
    fn annotate(&mut self, edit: &Edit) {
        match edit.value() {
            Some(Value::Object(annotations)) => self.add_annotations(annotations),
            _ => self.operations.push(json!(edit.operation)),
        }
    }

    /// Writing the whole map would wipe the annotations that Helm and Kustomize keep there.
    fn add_annotations(&mut self, annotations: &Map<String, Value>) {
        for (key, value) in annotations {
            let path = yaml::child_pointer(ANNOTATIONS, key);
            self.operations.push(json!({"op": "add", "path": path, "value": value}));
        }
    }

    /// An index may mean another item in the chart's next version, so each is pinned by name.
    fn guard_items(&mut self, path: &str) {
        for item in path.match_indices('/').map(|(end, _)| &path[..end]).filter(|item| !item.is_empty()) {
            if !self.value.pointer(parent(item)).is_some_and(Value::is_array) {
                continue;
            }
            let names = ["name", "port", "host", "path"].map(|key| format!("{item}/{key}"));
            if let Some(name) = names.iter().find(|name| {
                self.value.pointer(name).is_some_and(|name| name.is_string() || name.is_number())
            }) {
                self.guard_value(name);
            }
        }
    }

    /// A test for null also passes on an absent key.
    fn guard_value(&mut self, path: &str) {
        let old = self.value.pointer(path).unwrap_or(&Value::Null);
        let test = json!({"op": "test", "path": path, "value": old});
        let is_private = self.value["kind"] == "Secret" && !old.is_null() || self.holds_credential(path, old);
        // Helm and Kustomize drop nulls, so a map that holds one may not reach the test as we saw it.
        if let Value::Object(map) = old {
            let keys: Vec<String> = map
                .iter()
                .filter(|(_, value)| !value.is_null() && !value.is_array())
                .map(|(key, _)| yaml::child_pointer(path, key))
                .collect();
            for key in &keys {
                self.guard_value(key);
            }
        } else if !path.ends_with("/-") && !is_private && self.tests.insert(test.to_string()) {
            self.operations.push(test);
        }
    }

    /// The map that holds a value is enough to tell, and spares a copy of the whole object.
    fn holds_credential(&self, path: &str, value: &Value) -> bool {
        let mut siblings = Map::new();
        if let Some(name) = self.value.pointer(&format!("{}/name", parent(path))) {
            siblings.insert("name".to_owned(), name.clone());
        }
        let last_step = &path[parent(path).len()..];
        self.redaction.is_private(&Data::from(&Value::Object(siblings)), last_step, &value.into())
    }

    fn comment_lines(&self) -> String {
        self.comments.iter().map(|comment| comment_line(comment)).collect()
    }

    fn operation_lines(&self) -> impl Iterator<Item = String> {
        self.operations
            .iter()
            .map(|operation| format!("- {}", without_variables(&yaml::flow_text(operation))))
    }

    fn entry(&self, target: &Value) -> String {
        let target: String = block_text(target).lines().map(|line| format!("    {line}\n")).collect();
        let operations: String = self.operation_lines().map(|line| format!("    {line}\n")).collect();
        format!("{}- target:\n{target}  patch: |\n{operations}", self.comment_lines())
    }

    fn owned(&self) -> String {
        let operations = Vec::from_iter(self.operation_lines()).join("\n");
        format!(
            "{OWNER} `kubemend patches --write` replaces this entry\n{}{operations}",
            self.comment_lines()
        )
    }
}

fn is_spelt_otherwise(scalar: &Value, text: &str) -> bool {
    yaml::plain(text).is_some_and(|read| read == *scalar) && yaml::flow_text(scalar) != text
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}
