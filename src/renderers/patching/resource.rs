//! An object while it is being patched.

use std::borrow::Cow;

use foldhash::HashSet;
use serde_json::Value;

use crate::kube::{Identity, ObjectId, Render};
use crate::yaml::{Data, Document, child_pointer, plain};

/// An object as the patches so far have left it.
pub struct Resource<'r> {
    pub value: Cow<'r, Data>,
    pub identity: Identity,
    /// What it was called before patches renamed it, oldest first. Later patches may still call it so.
    pub former: Vec<Identity>,
    pub is_deleted: bool,
    /// Where the last patch that changed it is written.
    pub changed_by: Option<String>,
    /// Its document and its pointer there, until a JSON 6902 patch makes Kustomize forget how it was written.
    pub written_at: Option<(&'r Document, &'r str)>,
}

/// The strings of an object that are written with quotes or as a block. They are known by key and text, as
/// patches move the items of lists.
#[derive(Default)]
pub struct Quoted(HashSet<(String, String)>);

impl Quoted {
    pub fn has(&self, key: &str, text: &str) -> bool {
        let needs_quotes = plain(text).is_some() || text.contains('\n');
        needs_quotes || self.0.contains(&(key.to_owned(), text.to_owned()))
    }

    fn collect(&mut self, document: &Document, value: &Data, pointer: &str) {
        for (index, item) in value.items().iter().enumerate() {
            self.collect(document, item, &format!("{pointer}/{index}"));
        }
        for (key, child) in value.pairs() {
            let pointer = child_pointer(pointer, key.as_str());
            if let Some(text) = child.as_str()
                && document
                    .written(&pointer)
                    .is_some_and(|(written, _)| written.starts_with(['"', '\'', '|', '>']))
            {
                self.0.insert((key.as_str().to_owned(), text.to_owned()));
            }
            self.collect(document, child, &pointer);
        }
    }
}

impl<'r> Resource<'r> {
    pub fn new(render: &'r Render, object: ObjectId) -> Self {
        let (value, (document, pointer)) = (render.value(object), render.home(object));
        Self {
            written_at: Some((render.document(document), pointer)),
            value: Cow::Borrowed(value),
            identity: Identity::of(value),
            former: Vec::new(),
            is_deleted: false,
            changed_by: None,
        }
    }

    pub fn set(&mut self, value: &Value, patch_place: &str) {
        if *self.value == *value {
            return;
        }
        self.value = Cow::Owned(value.into());
        self.changed_by = Some(patch_place.to_owned());
        let before = std::mem::replace(&mut self.identity, Identity::of(&self.value));
        if before != self.identity {
            self.former.push(before);
        }
    }

    pub fn delete(&mut self, patch_place: &str) {
        self.is_deleted = true;
        self.changed_by = Some(patch_place.to_owned());
    }

    pub fn quoted(&self) -> Quoted {
        let mut quoted = Quoted::default();
        if let Some((document, pointer)) = self.written_at {
            quoted.collect(document, document.value().pointer(pointer).unwrap_or(Data::NULL), pointer);
        }
        quoted
    }

    pub fn original(&self) -> &Identity {
        self.former.first().unwrap_or(&self.identity)
    }
}
