//! The config files that a container can see.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use serde_json::Value;

use super::Reader;
use super::env::Env;
use super::variables::VariableQuery;
use crate::facts::datum::Datum;
use crate::facts::mount::Mount;
use crate::facts::names::within;
use crate::facts::pod::Pod;
use crate::facts::sources::Sources;
use crate::kube::Field;
use crate::yaml::Data;

/// Kubernetes stores no larger ConfigMap or Secret.
const MAX_FILE_BYTES: usize = 1 << 20;

/// Many pods may mount one ConfigMap; each of its files is decoded and read once.
#[derive(Default)]
pub struct FileCache(RefCell<HashMap<*const Data, Rc<Content>>>);

/// A file's text, and what each reader has made of it.
pub struct Content {
    pub text: String,
    by_reader: RefCell<HashMap<Reader, Rc<Value>>>,
}

/// A config file at its path in the container.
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
    fn mounted(cache: &FileCache, path: String, datum: Datum<'a>) -> Self {
        let at = datum.at;
        let mut cached = cache.0.borrow_mut();
        let content = cached.entry(at.address()).or_insert_with(|| {
            let text = datum.text().filter(|text| text.len() <= MAX_FILE_BYTES).unwrap_or_default();
            Rc::new(Content { text: text.into_owned(), by_reader: RefCell::default() })
        });
        let content = Rc::clone(content);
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
        let mut by_reader = self.by_reader.borrow_mut();
        Rc::clone(
            by_reader.entry(reader).or_insert_with(|| Rc::new(reader.read(&self.text).unwrap_or_default())),
        )
    }
}

pub fn gather<'a>(
    sources: Sources<'a>,
    cache: &FileCache,
    pod: &Pod<'a>,
    container: Field<'a>,
    mounts: &[Mount<'a>],
    words: &[String],
    env: &Env<'a>,
) -> Vec<File<'a>> {
    let mut files = Vec::new();
    for mount in mounts.iter().copied().chain(copied_mounts(pod, container)) {
        let Some(object) = mount.object(sources) else { continue };
        let mut found: Vec<(String, Datum<'a>)> =
            Datum::all(object).filter_map(|datum| Some((mount.path_of(datum.key)?, datum))).collect();
        // A shared ConfigMap may hold other programs' files too. If the container names its own, the rest are not.
        if found.iter().any(|(path, _)| is_named(path, words, env) && Reader::for_file(path, None).is_some())
        {
            found.retain(|(path, _)| is_named(path, words, env));
        }
        files.extend(found.into_iter().map(|(path, datum)| File::mounted(cache, path, datum)));
    }
    files.extend(in_variables(env));
    files.extend(in_hcl_flags(container, words));
    files
}

fn is_named(path: &str, words: &[String], env: &Env<'_>) -> bool {
    words.iter().map(String::as_str).chain(env.variables.values()).any(|text| text.contains(path))
}

/// Such as `SPRING_APPLICATION_JSON` and `VAULT_LOCAL_CONFIG`.
fn in_variables<'a>(env: &Env<'a>) -> Vec<File<'a>> {
    let variables = env.variables.search(VariableQuery::InlineFiles, |_, variable| {
        variable.name.ends_with("_JSON") || variable.name.ends_with("_CONFIG")
    });
    let mut files = Vec::new();
    for (_, variable) in variables {
        let Some(text) = variable.value.as_ref().filter(|text| text.contains('{')) else { continue };
        let extension = if text.trim_start().starts_with('{') { "json" } else { "hcl" };
        files.push(File::inline(format!("{}.{extension}", variable.name), variable.at, text));
    }
    files
}

/// Consul's `-hcl=TEXT` and `-hcl TEXT`.
fn in_hcl_flags<'a>(container: Field<'a>, words: &[String]) -> Vec<File<'a>> {
    let mut files = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let text = if word == "-hcl" {
            words.get(index + 1).map(String::as_str)
        } else {
            word.strip_prefix("-hcl=")
        };
        let Some(text) = text else { continue };
        let at = container.get("args").present().unwrap_or(container.get("command"));
        files.push(File::inline("flag.hcl".to_owned(), at, text));
    }
    files
}

/// What an init container reads by name and can hand on, through a volume that both share.
fn copied_mounts<'a>(pod: &Pod<'a>, container: Field<'a>) -> Vec<Mount<'a>> {
    let mut copied = Vec::new();
    for (init, mount) in Mount::handed_to(pod, container) {
        let script = init.get("command").strings().chain(init.get("args").strings());
        if script.flat_map(str::lines).any(|line| line.contains("cp ") && line.contains(mount.path)) {
            copied.push(mount);
        }
    }
    copied
}
