//! A render: the documents of one or more streams, and the objects in them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use foldhash::HashSet;
use serde_json::Value;

use super::groups::group;
use super::index::may_be_same;
use super::object::PREVIOUS;
use super::skim::{self, Depth};
use super::{Identity, Kinds, Object, ObjectId};
use crate::yaml::{self, Budget, Data, Document, Encoding, LineIndex, ReadError};

const HELM_4_TEMPLATE: &str = "postrenderer.helm.sh/postrender-filename";

/// One file, or the output of one renderer.
#[derive(Debug, Clone)]
struct Stream {
    name: String,
    encoding: Encoding,
    documents: Vec<usize>,
    /// The whole text, until a document of it changes.
    unedited: Option<Rc<String>>,
    /// Of its release, where it stands beside others.
    namespace: Option<String>,
    /// Likewise, the HelmRelease, Kustomization or Application.
    deployer: Option<Identity>,
}

/// Where an object is written.
#[derive(Debug, Clone)]
struct Home {
    document: usize,
    /// Of the object within its document: empty, or an item of a list.
    pointer: String,
}

/// Cheap to clone, since documents share their text and values.
#[derive(Debug, Clone, Default)]
pub struct Render {
    streams: Vec<Stream>,
    documents: Vec<(usize, Document)>,
    homes: Rc<Vec<Home>>,
}

/// A document that cannot be read. It stays in the render as text, and holds no objects.
#[derive(Debug)]
pub struct Unreadable {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub template: Option<String>,
    pub cause: String,
    pub past_limit: bool,
    pub is_unrendered_template: bool,
    /// It looks like a manifest, rather than some other YAML.
    pub names_a_kind: bool,
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}: {}", self.file, self.line, self.column, self.cause)?;
        match &self.template {
            Some(template) => write!(f, " (in {template})"),
            None => Ok(()),
        }
    }
}

impl Render {
    /// Adds a stream, and returns those of its documents that cannot be read. It stops at the
    /// first that is past a limit.
    pub fn read(
        &mut self,
        name: &str,
        bytes: Vec<u8>,
        depth: Depth,
        budget: &Budget,
    ) -> Result<Vec<Unreadable>, String> {
        let (text, encoding) = Encoding::decode(bytes)?;
        let text = Rc::new(text);
        self.streams.push(Stream {
            name: name.to_owned(),
            encoding,
            documents: Vec::new(),
            unedited: Some(Rc::clone(&text)),
            namespace: None,
            deployer: None,
        });
        let mut documents = yaml::split(text, encoding);
        if documents.len() > yaml::MAX_DOCUMENTS {
            return Err(format!("the input is past the limit of {} documents", yaml::MAX_DOCUMENTS));
        }
        let errors = skim::read(&mut documents, depth, budget);
        let unreadable =
            errors.into_iter().map(|(index, error)| describe(name, &documents[index], error)).collect();
        self.documents.reserve(documents.len());
        for document in documents {
            self.push(self.streams.len() - 1, document);
        }
        Ok(unreadable)
    }

    /// Takes in the documents that hold these objects of a release, which must come in order. They are in
    /// `namespace` unless they state another.
    pub fn include(
        &mut self,
        release: &Self,
        objects: impl Iterator<Item = ObjectId>,
        namespace: Option<&str>,
        deployer: Option<&Identity>,
    ) {
        let (mut last_stream, mut last_document) = (None, None);
        for index in objects.map(|object| release.home(object).0) {
            let (stream, document) = &release.documents[index];
            if last_stream.replace(*stream) != Some(*stream) {
                let Stream { name, encoding, namespace: stated, .. } = &release.streams[*stream];
                self.streams.push(Stream {
                    name: name.clone(),
                    encoding: *encoding,
                    documents: Vec::new(),
                    unedited: None,
                    namespace: stated.clone().or(namespace.map(str::to_owned)),
                    deployer: deployer.cloned(),
                });
            }
            if last_document.replace(index) != Some(index) {
                self.push(self.streams.len() - 1, document.clone());
            }
        }
    }

    pub fn without_streams(&self, is_dropped: impl Fn(&str) -> bool) -> Self {
        let mut kept = Self::default();
        for stream in self.streams.iter().filter(|stream| !is_dropped(&stream.name)) {
            kept.streams.push(Stream { documents: Vec::new(), ..stream.clone() });
            for &index in &stream.documents {
                kept.push(kept.streams.len() - 1, self.document(index).clone());
            }
        }
        kept
    }

    fn push(&mut self, stream: usize, document: Document) {
        let index = self.documents.len();
        collect_homes(document.value(), index, String::new(), Rc::make_mut(&mut self.homes));
        self.streams[stream].documents.push(index);
        self.documents.push((stream, document));
    }

    pub fn objects<'a>(&'a self, kinds: &'a Kinds) -> Vec<Object<'a>> {
        // Objects share one copy of the texts that are compared most, which then stays in the CPU's cache.
        let mut texts: HashSet<&'a str> = HashSet::default();
        let mut objects = Vec::with_capacity(self.homes.len());
        for (id, home) in self.homes.iter().enumerate() {
            let (stream, document) = &self.documents[home.document];
            let stream = &self.streams[*stream];
            let mut object = Object::bare(self.value(id));
            object.id = id;
            object.home = Some((document, home.pointer.as_str()));
            object.api_version = interned(&mut texts, object.api_version);
            object.kind_name = interned(&mut texts, object.kind_name);
            object.namespace = object.namespace.map(|namespace| interned(&mut texts, namespace));
            let mut object = object.described(kinds);
            if object.namespace.is_none() && !object.is_cluster_wide() {
                object.namespace = stream.namespace.as_deref();
            }
            object.deployer = stream.deployer.as_ref();
            objects.push(object);
        }
        objects
    }

    /// Its objects, then those of `context` that it does not replace.
    pub fn objects_with<'a>(
        &'a self,
        context: &'a Self,
        kinds: &'a Kinds,
        namespace: Option<&'a str>,
    ) -> Vec<Object<'a>> {
        let mut objects = self.objects(kinds);
        if context.object_count() == 0 {
            return objects;
        }
        let mut seen = group(objects.iter().map(|object| name_and_namespace(object, namespace)));
        for mut object in context.objects(kinds) {
            let (name, home) = name_and_namespace(&object, namespace);
            let homes = seen.entry(name).or_default();
            if !homes.iter().any(|taken| may_be_same(*taken, home)) {
                homes.push(home);
                (object.id, object.is_context) = (objects.len(), true);
                objects.push(object);
            }
        }
        objects
    }

    pub fn object_count(&self) -> usize {
        self.homes.len()
    }

    pub fn value(&self, object: ObjectId) -> &Data {
        let (document, pointer) = self.home(object);
        self.document(document).value().pointer(pointer).unwrap_or(Data::NULL)
    }

    pub fn values(&self) -> impl Iterator<Item = &Data> {
        (0..self.object_count()).map(|object| self.value(object))
    }

    pub fn identity(&self, object: ObjectId) -> Identity {
        Identity::of(self.value(object))
    }

    /// The object's document, and its pointer there.
    pub fn home(&self, object: ObjectId) -> (usize, &str) {
        let home = &self.homes[object % PREVIOUS];
        (home.document, &home.pointer)
    }

    pub fn objects_in(&self, document: usize) -> impl Iterator<Item = ObjectId> {
        let end = self.homes.partition_point(|home| home.document <= document);
        self.homes.partition_point(|home| home.document < document)..end
    }

    pub fn document(&self, index: usize) -> &Document {
        &self.documents[index].1
    }

    pub fn document_count(&self) -> usize {
        self.documents.len()
    }

    /// The new document must hold the same objects in the same places.
    pub fn replace_document(&mut self, index: usize, document: Document) {
        self.streams[self.documents[index].0].unedited = None;
        self.documents[index].1 = document;
    }

    /// The render with these objects given new values, or removed where that is `None`. The objects are
    /// numbered anew, and no stream counts as edited. On failure, gives an object that cannot be changed, and the cause.
    pub fn changed(
        &self,
        changes: &BTreeMap<ObjectId, Option<&Data>>,
    ) -> Result<Self, (ObjectId, &'static str)> {
        let mut changed = Self::default();
        for (stream_index, stream) in self.streams.iter().enumerate() {
            changed.streams.push(Stream { documents: Vec::new(), ..stream.clone() });
            for &index in &stream.documents {
                let Some(first) = self.objects_in(index).find(|object| changes.contains_key(object)) else {
                    changed.push(stream_index, self.document(index).clone());
                    continue;
                };
                changed.streams[stream_index].unedited = None;
                if let Some(document) =
                    self.changed_document(index, changes).map_err(|cause| (first, cause))?
                {
                    changed.push(stream_index, document);
                }
            }
        }
        changed.forget_edits();
        Ok(changed)
    }

    fn changed_document(
        &self,
        index: usize,
        changes: &BTreeMap<ObjectId, Option<&Data>>,
    ) -> Result<Option<Document>, &'static str> {
        let mut wanted = self.document(index).value().clone();
        let mut removed = Vec::new();
        for object in self.objects_in(index) {
            let pointer = self.home(object).1;
            match (changes.get(&object), wanted.pointer_mut(pointer)) {
                (Some(None), _) if pointer.is_empty() => return Ok(self.document(index).left_when_removed()),
                (Some(None), _) => removed.push(pointer),
                (Some(Some(value)), Some(place)) => *place = (*value).clone(),
                _ => {}
            }
        }
        let edited = self.document(index).rewritten_or_anew(&wanted)?;
        if removed.is_empty() {
            return Ok(Some(edited));
        }
        // In a step of their own, so that the splicer need not guess which items are gone.
        let mut wanted = wanted.to_json();
        for (list, item) in removed.iter().rev().filter_map(|pointer| pointer.rsplit_once('/')) {
            if let (Some(Value::Array(items)), Ok(item)) = (wanted.pointer_mut(list), item.parse()) {
                items.remove(item);
            }
        }
        edited.rewritten_or_anew(&Data::from(&wanted)).map(Some)
    }

    /// The last document, if it is a KRM function's `ResourceList`.
    pub fn resource_list(&self) -> Option<usize> {
        let last = self.documents.iter().rposition(|(_, document)| !document.value().is_null())?;
        let identity = Identity::of(self.document(last).value());
        let is_list =
            identity.kind == "ResourceList" && identity.api_version.starts_with("config.kubernetes.io/");
        if is_list { Some(last) } else { None }
    }

    /// Puts a new object last in the stream that holds `beside`.
    pub fn add_object(&mut self, beside: ObjectId, value: &Value, comment: Option<&str>) -> Option<()> {
        let index = self.home(beside).0;
        let (stream, document) = &self.documents[index];
        if self.resource_list() != Some(index) {
            let (stream, added) = (*stream, document.followed_by(value, comment)?);
            self.streams[stream].unedited = None;
            self.push(stream, added);
            return Some(());
        }
        let mut list = document.value().to_json();
        let items = list.get_mut("items")?.as_array_mut()?;
        let pointer = format!("/items/{}", items.len());
        items.push(value.clone());
        self.replace_document(index, document.rewritten(&Data::from(&list), &[]).ok()?);
        Rc::make_mut(&mut self.homes).push(Home { document: index, pointer });
        Some(())
    }

    pub fn stream_count(&self) -> usize {
        self.streams.len()
    }

    pub fn stream_name(&self, stream: usize) -> &str {
        &self.streams[stream].name
    }

    pub fn stream_documents(&self, stream: usize) -> &[usize] {
        &self.streams[stream].documents
    }

    fn stream_of(&self, object: ObjectId) -> &Stream {
        &self.streams[self.documents[self.home(object).0].0]
    }

    pub fn file(&self, object: ObjectId) -> &str {
        &self.stream_of(object).name
    }

    /// Of a value in its file, or of its nearest written ancestor.
    pub fn line(&self, object: ObjectId, pointer: &str) -> Option<usize> {
        let (index, base) = self.home(object);
        let document = self.document(index);
        let start = document.tree().ok()?.locate(&format!("{base}{pointer}")).start;
        Some(document.position(&LineIndex::new(document.text()), start).0)
    }

    /// The chart file that an object came from, as Helm 3, Helm 4 or Kustomize records it.
    pub fn template(&self, object: ObjectId) -> Option<&str> {
        let annotations = &self.value(object)["metadata"]["annotations"];
        if let Some(template) = annotations[HELM_4_TEMPLATE].as_str() {
            return Some(template);
        }
        if let Some(source) = source_comment(self.document(self.home(object).0).text()) {
            return Some(source);
        }
        let origin = annotations["config.kubernetes.io/origin"].as_str()?;
        origin.lines().find_map(|line| line.strip_prefix("path: "))
    }

    /// Takes the text as it stands for what was read, so that only later edits count as such.
    fn forget_edits(&mut self) {
        for stream in 0..self.streams.len() {
            if self.is_edited(stream) {
                self.streams[stream].unedited = Some(Rc::new(self.texts(stream).collect()));
            }
        }
    }

    pub fn is_edited(&self, stream: usize) -> bool {
        self.streams[stream].unedited.is_none()
    }

    /// A stream as it would be saved.
    pub fn bytes(&self, stream: usize) -> Vec<u8> {
        Vec::from_iter(self.pieces(stream)).concat()
    }

    /// The same, without the memory for a second copy of it.
    pub fn pieces(&self, stream: usize) -> impl Iterator<Item = Cow<'_, [u8]>> {
        let encoding = &self.streams[stream].encoding;
        self.texts(stream).map(|text| encoding.encode(text))
    }

    fn texts(&self, stream: usize) -> impl Iterator<Item = &str> {
        let Stream { unedited, documents, .. } = &self.streams[stream];
        let mut line_end = "";
        let documents = if unedited.is_none() { documents.as_slice() } else { &[] };
        let edited = documents.iter().flat_map(move |&index| {
            let document = self.document(index);
            [std::mem::replace(&mut line_end, document.missing_line_end()), document.text()]
        });
        unedited.iter().map(|text| text.as_str()).chain(edited)
    }
}

/// The first copy of this text that `texts` has seen.
fn interned<'a>(texts: &mut HashSet<&'a str>, text: &'a str) -> &'a str {
    if let Some(known) = texts.get(text) {
        return known;
    }
    texts.insert(text);
    text
}

/// An object's group, kind and name, and the namespace that it will be in.
fn name_and_namespace<'a>(object: &Object<'a>, default: Option<&'a str>) -> ([&'a str; 3], Option<&'a str>) {
    let namespace = if object.is_cluster_wide() { None } else { object.namespace.or(default) };
    ([object.group(), object.kind_name, object.name], namespace)
}

fn collect_homes(value: &Data, document: usize, pointer: String, homes: &mut Vec<Home>) {
    match (value["kind"].as_str(), &value["items"]) {
        (Some(kind), Data::Array(items)) if kind.ends_with("List") => {
            for (index, item) in items.iter().enumerate() {
                collect_homes(item, document, format!("{pointer}/items/{index}"), homes);
            }
        }
        (Some(_), _) if value["apiVersion"].is_string() => homes.push(Home { document, pointer }),
        _ => {}
    }
}

fn source_comment(text: &str) -> Option<&str> {
    // Helm writes the comment right after the `---`, so the rest of a large document need not be read.
    const HEAD_BYTES: usize = 1024;
    const HEAD_LINES: usize = 4;
    text[..text.floor_char_boundary(HEAD_BYTES)]
        .lines()
        .take(HEAD_LINES)
        .find_map(|line| line.trim_start_matches('\u{feff}').strip_prefix("# Source: "))
        .map(str::trim)
}

/// Helm 4's annotation, from the text of a document that cannot be parsed.
fn template_annotation(text: &str) -> Option<&str> {
    let (_, rest) = text.split_once(HELM_4_TEMPLATE)?;
    Some(rest.lines().next()?.trim_matches([':', ' ', '\'', '"']))
}

fn describe(file: &str, document: &Document, error: ReadError) -> Unreadable {
    let text = document.text();
    let (line, column) = document.position(&LineIndex::new(text), error.offset);
    Unreadable {
        file: file.to_owned(),
        line,
        column,
        template: source_comment(text).or_else(|| template_annotation(text)).map(str::to_owned),
        cause: error.cause,
        past_limit: error.past_limit,
        names_a_kind: text.contains("apiVersion") && text.contains("kind"),
        is_unrendered_template: source_comment(text).is_none() && text.contains("{{") && text.contains("}}"),
    }
}
