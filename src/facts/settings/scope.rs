//! A container's settings as one product reads them.

use std::rc::Rc;

use serde_json::Value;

use super::files::File;
use super::key::{self, Key, Layer};
use super::variables::Search;
use super::{Setting, Settings};
use crate::facts::product::Product;

#[derive(Clone)]
pub struct Scope<'s, 'a> {
    pub(super) settings: &'s Settings<'a>,
    env_prefix: Option<&'s str>,
    files_only: bool,
    files: Vec<(&'s File<'a>, Rc<Value>)>,
    stanza: Option<(&'s File<'a>, Value)>,
    /// The address of the listener in question, with the words that follow it.
    pub(super) address: String,
}

impl<'s, 'a> Scope<'s, 'a> {
    pub fn new(settings: &'s Settings<'a>, product: &'s Product) -> Self {
        let env_prefix = product.env_prefix.as_ref().map(|prefix| prefix.folded.as_str());
        let mut scope = Self {
            settings,
            env_prefix,
            files_only: false,
            files: Vec::new(),
            stanza: None,
            address: String::new(),
        };
        let named = scope.first(&product.config_file).and_then(|setting| setting.value);
        let is_own = |file: &&File<'a>| {
            product.config_file.is_empty() || named.as_deref().is_some_and(|path| file.is_at(path))
        };
        // A file that a setting names is YAML unless its name or the row says otherwise.
        let reader = product.reader.or(named.as_ref().map(|_| super::Reader::Yaml));
        let read = settings.files.iter().filter(is_own).map(|file| (file, file.settings(reader)));
        scope.files = read.filter(|(_, value)| !value.is_null()).collect();
        scope.files_only = product.config_file_wins && scope.first(&product.config_file).is_some();
        if let Some(prefix) = &product.profile_prefix {
            let active =
                scope.first(&product.active_profiles).and_then(|setting| setting.value).unwrap_or_default();
            scope.files.retain(|(file, _)| {
                let profile = file.name().strip_prefix(prefix).and_then(|rest| rest.split('.').next());
                profile.is_none_or(|profile| active.split(',').any(|listed| listed.trim() == profile))
            });
        }
        scope
    }

    pub fn at_address(&self, address: &str) -> Self {
        Self { address: address.to_owned(), ..self.clone() }
    }

    /// One scope for each stanza under `each`, completed by its namesake under `join`.
    pub fn stanzas(&self, each: &Key, join: Option<&Key>) -> Vec<Self> {
        const MAX_STANZAS: usize = 64;
        let mut scopes = Vec::new();
        for (file, value) in &self.files {
            let (mut stanzas, mut joined) = (Vec::new(), Vec::new());
            key::look_up(value, &each.folded, &mut stanzas);
            join.iter().for_each(|join| key::look_up(value, &join.folded, &mut joined));
            for mut stanza in stanzas.into_iter().filter_map(Value::as_object).take(MAX_STANZAS).cloned() {
                let namesake = joined.iter().find(|other| other.get("name") == stanza.get("name"));
                stanza.extend(namesake.and_then(|other| other.as_object()).cloned().unwrap_or_default());
                scopes.push(Self { stanza: Some((file, Value::Object(stanza))), ..self.clone() });
            }
        }
        scopes
    }

    pub fn first(&self, keys: &[Key]) -> Option<Setting<'a>> {
        keys.iter().find_map(|key| self.get(key))
    }

    /// Flags beat variables, which beat files.
    fn get(&self, key: &Key) -> Option<Setting<'a>> {
        let (flags, variables) = (&self.settings.flags, &self.settings.env.variables);
        let flag = || flags.get(key.folded.as_str());
        let variable = || variables.folded(&key.folded);
        let prefixed = || {
            self.env_prefix
                .filter(|_| !variables.is_empty())
                .and_then(|prefix| variables.folded(&[prefix, &key.folded].concat()))
        };
        let files = || self.files.iter().map(|(file, value)| (*file, &**value));
        match key.layer {
            Layer::Flag | Layer::Variable if self.files_only => None,
            Layer::Anywhere if self.files_only => self.in_files(key, files()),
            Layer::Words { flags_only } => {
                // A name with a dot is a file that `envFrom` has brought in with the rest of a Secret.
                let fits = |name: &str, own: &Setting<'a>| {
                    !flags_only && !own.name.contains('.') && key.has_words_of(name)
                };
                let flags = flags
                    .iter()
                    .map(|(name, flag)| (name.as_str(), flag))
                    .filter(|(name, _)| key.has_words_of(name));
                let (_, found) =
                    flags.chain(variables.search(Search::Words(key), fits)).min_by_key(|(name, _)| *name)?;
                Some(Setting { by_words: true, ..found.clone() })
            }
            Layer::Flag => flag().or_else(prefixed).cloned(),
            Layer::Variable => variable().cloned(),
            Layer::Stanza => self.in_files(key, self.stanza.iter().map(|(file, stanza)| (*file, stanza))),
            Layer::Anywhere => {
                let variable = || if self.env_prefix.is_some() { prefixed() } else { variable() };
                flag().or_else(variable).cloned().or_else(|| self.in_files(key, files()))
            }
        }
    }

    fn in_files<'v>(
        &self,
        key: &Key,
        files: impl Iterator<Item = (&'s File<'a>, &'v Value)>,
    ) -> Option<Setting<'a>> {
        let mut setting: Option<Setting<'a>> = None;
        for (file, value) in files {
            let mut found = Vec::new();
            key::look_up(value, &key.folded, &mut found);
            for value in found {
                let expanded = self.settings.env.expand(&as_text(value), true);
                match &mut setting {
                    // Which file wins is the product's own business.
                    Some(first) => drop(first.value.take_if(|first| *first != expanded.text)),
                    None => {
                        let name = format!("{} in {}", key.written.trim_start_matches('.'), file.name());
                        let mut first = Setting::new(name, Some(expanded.text), file.at);
                        first.in_file = true;
                        first.from_secret |= expanded.from_secret;
                        setting = Some(first);
                    }
                }
            }
        }
        setting
    }
}

fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(as_text).collect::<Vec<String>>().join(","),
        Value::Object(map) => if map.is_empty() { "" } else { "{…}" }.to_owned(),
        _ => value.to_string(),
    }
}
