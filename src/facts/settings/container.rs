//! All that one container is given: flags, variables and files.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::files::{self, File, FileCache};
use super::setting::Setting;
use super::variables::{Imports, Search};
use super::{command, env, key};
use crate::facts::mount::Mount;
use crate::facts::names::suggests_tls;
use crate::facts::pod::Pod;
use crate::facts::product::split_image;
use crate::kube::{Field, Index, Kind};

/// What many containers may have in common, and is read once.
#[derive(Default)]
pub struct Shared<'a> {
    files: FileCache,
    imports: Imports<'a>,
}

pub struct Settings<'a> {
    index: &'a Index<'a>,
    pub(super) pod: &'a Pod<'a>,
    /// Its name and tag.
    pub(super) image: (&'a str, Option<&'a str>),
    pub(super) container: Field<'a>,
    /// By `key::fold` of the name.
    pub(super) flags: HashMap<String, Setting<'a>>,
    pub(super) env: env::Env<'a>,
    pub(super) words: Vec<String>,
    pub(super) mounts: Vec<Mount<'a>>,
    pub(super) files: Vec<File<'a>>,
    may_hide_tls: OnceCell<bool>,
}

impl<'a> Settings<'a> {
    pub fn of(index: &'a Index<'a>, shared: &Shared<'a>, pod: &'a Pod<'a>, container: Field<'a>) -> Self {
        let mut env = env::Env::of(index, &shared.imports, container);
        let command = command::Command::of(container, &mut env);
        let mounts = Mount::all(pod, container);
        let words: Vec<String> = command.words.iter().map(|word| word.text.clone()).collect();
        let folded = |setting: Setting<'a>| (key::fold(&setting.name), setting);
        Self {
            index,
            pod,
            image: split_image(container.get("image").str().unwrap_or_default()),
            container,
            flags: command.flags().into_iter().map(folded).collect(),
            files: files::gather(index, &shared.files, pod, container, &mounts, &words, &env),
            env,
            words,
            mounts,
            may_hide_tls: OnceCell::new(),
        }
    }

    fn values(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(String::as_str).chain(self.env.variables.values())
    }

    /// Whether `word` stands on its own anywhere in the settings.
    pub fn mentions(&self, word: &str) -> bool {
        let mut texts = self.values().chain(self.files.iter().map(|file| &*file.text));
        texts.any(|text| has_word(text, word))
    }

    /// Whether a setting has the container call its own port over TLS.
    pub fn calls_itself_over_tls(&self, port: u16) -> bool {
        let is_own = |host: &str| self.values().any(|text| has_word(text, &format!("https://{host}:{port}")));
        is_own("127.0.0.1") || is_own("localhost")
    }

    /// Whether some settings come from outside the render: from an object, or from a config file
    /// that a flag or variable names.
    pub fn are_incomplete(&self) -> bool {
        let is_for_config = |key: &str, _: &Setting<'a>| key.contains("conf");
        let is_unseen = |setting: &Setting<'a>| {
            let path =
                setting.value.as_deref().filter(|value| value.contains(['/', '.']) && !value.contains('{'));
            // A script may copy a mounted file there.
            let is_written = |path: &str| {
                !self.files.is_empty()
                    && self.words.iter().any(|word| word == "cp")
                    && self.words.iter().any(|word| word == path)
            };
            path.is_some_and(|path| !self.files.iter().any(|file| file.is_at(path)) && !is_written(path))
        };
        let flags = self.flags.iter().filter(|(key, flag)| is_for_config(key, flag)).map(|(_, flag)| flag);
        let variables = self.env.variables.search(Search::ConfigPaths, is_for_config).map(|(_, own)| own);
        self.env.incomplete || flags.chain(variables).any(is_unseen)
    }

    /// Whether TLS may be switched on in a way that no row knows, so that a missing setting does
    /// not prove plain text.
    pub fn may_hide_tls(&self) -> bool {
        *self.may_hide_tls.get_or_init(|| self.hints_at_tls())
    }

    fn hints_at_tls(&self) -> bool {
        let mount_names = self
            .container
            .get("volumeMounts")
            .items()
            .flat_map(|mount| [mount.get("name"), mount.get("mountPath")]);
        self.are_incomplete()
            || self.flags.keys().any(|name| suggests_tls(name))
            || self.env.variables.search(Search::Tls, |name, _| suggests_tls(name)).next().is_some()
            || mount_names.filter_map(Field::str).any(|name| suggests_tls(name) || name.contains("secret"))
            || self.files.iter().any(|file| has_word(&file.text, "tls"))
            || self
                .mounts
                .iter()
                .any(|mount| mount.kind == Kind::Secret || mount.object(self.index).is_none())
    }
}

fn has_word(text: &str, word: &str) -> bool {
    let joins = |c: char| c.is_ascii_alphanumeric();
    text.match_indices(word)
        .any(|(at, _)| !text[..at].ends_with(joins) && !text[at + word.len()..].starts_with(joins))
}
