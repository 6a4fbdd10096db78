//! The config files that a container can see.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use serde_json::Value;

use super::env::Env;
use super::variables::Search;
use super::{Reader, Setting};
use crate::facts::mount::{Datum, Mount};
use crate::facts::names::within;
use crate::facts::pod::Pod;
use crate::kube::{Field, Index};
use crate::yaml::Data;

/// Kubernetes stores no larger ConfigMap or Secret.
const MAX_FILE_BYTES: usize = 1 << 20;

/// Many pods may mount one ConfigMap; each of its files is decoded and read once.
#[derive(Default)]
pub struct FileCache(RefCell<HashMap<*const Data, Rc<Content>>>);

pub struct Content {
    pub text: String,
    by_reader: RefCell<HashMap<Reader, Rc<Value>>>,
}

#[derive(Clone)]
pub struct File<'a> {
    pub path: String,
    pub at: Field<'a>,
    content: Rc<Content>,
}

impl std::ops::Deref for File<'_> {
    type Target = Content;

    fn deref(&self) -> &Content {
        &self.content
    }
}

impl<'a> File<'a> {
    fn new(cache: &FileCache, path: String, at: Field<'a>, text: impl FnOnce() -> Option<String>) -> Self {
        let content = || {
            let text = text().filter(|text| text.len() <= MAX_FILE_BYTES).unwrap_or_default();
            Rc::new(Content { text, by_reader: RefCell::default() })
        };
        let content = Rc::clone(cache.0.borrow_mut().entry(at.address()).or_insert_with(content));
        Self { path, at, content }
    }

    /// Whether a setting's `path` is this file or its folder. A relative one may start anywhere.
    pub fn is_at(&self, path: &str) -> bool {
        let path = path.trim_end_matches('/').trim_start_matches("./");
        within(&self.path, path).is_some()
            || self.path.strip_suffix(path).is_some_and(|folder| folder.ends_with('/'))
    }

    /// Text that stands in a flag or variable, where a file would do too.
    fn inline(path: String, at: Field<'a>, text: &str) -> Self {
        Self { path, at, content: Rc::new(Content { text: text.to_owned(), by_reader: RefCell::default() }) }
    }

    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// Null if it cannot be read: such a file is no evidence.
    pub fn settings(&self, irregular: Option<Reader>) -> Rc<Value> {
        let Some(reader) = Reader::for_file(&self.path, irregular) else { return Rc::default() };
        let read = || Rc::new(reader.read(&self.text).unwrap_or_default());
        Rc::clone(self.by_reader.borrow_mut().entry(reader).or_insert_with(read))
    }
}

pub fn gather<'a>(
    index: &Index<'a>,
    cache: &FileCache,
    pod: &Pod<'a>,
    container: Field<'a>,
    mounts: &[Mount<'a>],
    words: &[String],
    env: &Env<'a>,
) -> Vec<File<'a>> {
    let is_named = |path: &str| {
        words.iter().map(String::as_str).chain(env.variables.values()).any(|text| text.contains(path))
    };
    let mut files = Vec::new();
    for mount in mounts.iter().copied().chain(copied_mounts(pod, container)) {
        let mounted = |datum: Datum<'a>| Some((mount.path_of(datum.key)?, datum));
        let mut found: Vec<(String, Datum<'a>)> =
            mount.object(index).into_iter().flat_map(Datum::all).filter_map(mounted).collect();
        // A shared ConfigMap may hold other programs' files too. If the container names its own, the rest are not.
        if found.iter().any(|(path, _)| is_named(path) && Reader::for_file(path, None).is_some()) {
            found.retain(|(path, _)| is_named(path));
        }
        files.extend(
            found
                .into_iter()
                .map(|(path, datum)| File::new(cache, path, datum.at, || datum.text().map(String::from))),
        );
    }
    let is_a_file = |_: &str, own: &Setting<'a>| own.name.ends_with("_JSON") || own.name.ends_with("_CONFIG");
    for (_, variable) in env.variables.search(Search::InlineFiles, is_a_file) {
        if let Some(text) = variable.value.as_ref().filter(|text| text.contains('{')) {
            let extension = if text.trim_start().starts_with('{') { "json" } else { "hcl" };
            files.push(File::inline(format!("{}.{extension}", variable.name), variable.at, text));
        }
    }
    for (index, word) in words.iter().enumerate() {
        let text = word
            .strip_prefix("-hcl=")
            .or_else(|| words.get(index + 1).filter(|_| word == "-hcl").map(String::as_str));
        files.extend(text.map(|text| {
            File::inline(
                "flag.hcl".to_owned(),
                container.get("args").present().unwrap_or(container.get("command")),
                text,
            )
        }));
    }
    files
}

/// What an init container reads by name and can hand on, through a volume that both share.
fn copied_mounts<'a>(pod: &Pod<'a>, container: Field<'a>) -> Vec<Mount<'a>> {
    let is_copied = |(init, mount): &(Field<'a>, Mount<'a>)| {
        let script = init.get("command").strings().chain(init.get("args").strings());
        script.flat_map(str::lines).any(|line| line.contains("cp ") && line.contains(mount.path))
    };
    Mount::handed_to(pod, container).into_iter().filter(is_copied).map(|(_, mount)| mount).collect()
}
