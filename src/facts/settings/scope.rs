//! A container's settings as one product reads them.

use std::rc::Rc;

use serde_json::Value;

use super::files::File;
use super::key::{self, Key, Layer};
use super::variables::VariableQuery;
use super::{Reader, Setting, Settings};
use crate::facts::product::Product;
use crate::kube::Field;

/// No server has more listeners, and each stanza costs a copy of the scope.
const MAX_STANZAS: usize = 64;

/// Looks up a product's keys in one container's settings.
#[derive(Clone)]
pub struct Scope<'s, 'a> {
    pub(super) settings: &'s Settings<'a>,
    product: &'s Product,
    files_only: bool,
    files: Vec<(&'s File<'a>, Rc<Value>)>,
    /// One of the product's files is in a known format, but could not be read.
    has_unreadable_file: bool,
    stanza: Option<(&'s File<'a>, Value)>,
    /// The address of the listener in question, with the words that follow it.
    pub(super) address: String,
    /// Its place in the list of addresses.
    address_index: Option<usize>,
}

impl<'s, 'a> Scope<'s, 'a> {
    pub fn new(settings: &'s Settings<'a>, product: &'s Product) -> Self {
        let mut scope = Self {
            settings,
            product,
            files_only: false,
            files: Vec::new(),
            has_unreadable_file: false,
            stanza: None,
            address: String::new(),
            address_index: None,
        };
        scope.read_files();
        scope.files_only = product.config_file_wins && scope.first(&product.config_file).is_some();
        if let Some(prefix) = &product.profile_prefix {
            scope.drop_inactive_profiles(prefix);
        }
        scope
    }

    fn read_files(&mut self) {
        let named = self.first(&self.product.config_file).and_then(|setting| setting.value);
        // A file that a setting names is YAML unless its name or the row says otherwise.
        let reader =
            if named.is_some() { self.product.reader.or(Some(Reader::Yaml)) } else { self.product.reader };
        for file in &self.settings.files {
            if !self.product.config_file.is_empty() && !named.as_deref().is_some_and(|path| file.is_at(path))
            {
                continue;
            }
            let value = file.settings(reader);
            if !value.is_null() {
                self.files.push((file, value));
            } else if matches!(Reader::for_file(&file.path, reader), Some(Reader::Yaml | Reader::Hcl)) {
                self.has_unreadable_file |= !file.text.lines().all(says_nothing);
            }
        }
    }

    fn drop_inactive_profiles(&mut self, prefix: &str) {
        let active = self.first(&self.product.active_profiles).and_then(|setting| setting.value);
        let active = active.unwrap_or_default();
        self.files.retain(|(file, _)| {
            let profile = file.name().strip_prefix(prefix).and_then(|rest| rest.split('.').next());
            profile.is_none_or(|profile| active.split(',').any(|listed| listed.trim() == profile))
        });
    }

    /// Whether the product may have files or variables that we have not read.
    pub fn is_incomplete(&self) -> bool {
        let reads_any_file = self.product.config_file.is_empty();
        self.has_unreadable_file
            || self.settings.are_incomplete()
            || reads_any_file && self.settings.mount_unseen_files()
    }

    /// What the container states itself beats any file, and any variable that `envFrom` brings.
    pub fn can_be_overridden(&self, setting: &Setting<'a>) -> bool {
        setting.in_file || setting.at.object != self.settings.container.object
    }

    /// Where to point when no setting decides.
    pub fn container(&self) -> Field<'a> {
        self.settings.container.get("image")
    }

    pub fn at_address(&self, index: usize, address: &str) -> Self {
        Self { address: address.to_owned(), address_index: Some(index), ..self.clone() }
    }

    /// One scope for each stanza under `each`, completed by its namesake under `join`.
    pub fn stanzas(&self, each: &Key, join: Option<&Key>) -> Vec<Self> {
        let mut scopes = Vec::new();
        for (file, value) in &self.files {
            let (mut stanzas, mut joined) = (Vec::new(), Vec::new());
            key::look_up(value, &each.folded, &mut stanzas);
            if let Some(join) = join {
                key::look_up(value, &join.folded, &mut joined);
            }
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

    /// As `first`, for a list whose items are not one for each address.
    pub fn whole_list(&self, keys: &[Key]) -> Option<Setting<'a>> {
        Self { address_index: None, ..self.clone() }.first(keys)
    }

    /// The value of the `--db-host` beside a `--db-port`.
    pub fn host_beside(&self, port: &Setting<'a>) -> Option<&str> {
        let folded = key::fold(&port.name);
        let stem = folded.strip_suffix("port")?;
        let names = [format!("{stem}host"), format!("{stem}hostname")];
        names.iter().find_map(|name| self.settings.flags.get(name))?.last()?.value.as_deref()
    }

    /// Flags beat variables, which beat files.
    pub(super) fn get(&self, key: &Key) -> Option<Setting<'a>> {
        match key.layer {
            Layer::Flag | Layer::Variable if self.files_only => None,
            Layer::Anywhere if self.files_only => self.in_files(key),
            Layer::Words { flags_only } => self.by_words(key, flags_only),
            Layer::Flag => self.flag(key).or_else(|| self.prefixed_variable(key)),
            Layer::Variable => self.settings.env.variables.folded(&key.folded).cloned(),
            Layer::Stanza => self.look_up(key, self.stanza.iter().map(|(file, stanza)| (*file, stanza))),
            Layer::Anywhere => self.flag(key).or_else(|| self.variable(key)).or_else(|| self.in_files(key)),
        }
    }

    /// The last of its name, unless the product makes a list of them.
    fn flag(&self, key: &Key) -> Option<Setting<'a>> {
        let given = self.settings.flags.get(key.folded.as_str())?;
        let mut flag = given.last()?.clone();
        if !self.product.list_flags.iter().any(|listed| listed.folded == key.folded) {
            return Some(flag);
        }
        let values: Option<Vec<&str>> = given.iter().map(|flag| flag.value.as_deref()).collect();
        flag.value = values.map(|values| self.item_for_address(values.join(",")));
        flag.from_secret = given.iter().any(|flag| flag.from_secret);
        Some(flag)
    }

    /// A list has one item for each address, or one for all.
    fn item_for_address(&self, list: String) -> String {
        match self.address_index {
            Some(index) if list.contains(',') => list.split(',').nth(index).unwrap_or_default().to_owned(),
            _ => list,
        }
    }

    fn variable(&self, key: &Key) -> Option<Setting<'a>> {
        if self.product.env_prefix.is_some() || self.product.ignores_variables {
            return self.prefixed_variable(key);
        }
        self.settings.env.variables.folded(&key.folded).cloned()
    }

    fn prefixed_variable(&self, key: &Key) -> Option<Setting<'a>> {
        let prefix = self.product.env_prefix.as_ref()?;
        let variables = &self.settings.env.variables;
        if variables.is_empty() {
            return None;
        }
        variables.folded(&[prefix.folded.as_str(), &key.folded].concat()).cloned()
    }

    fn by_words(&self, key: &Key, flags_only: bool) -> Option<Setting<'a>> {
        let flags = self.settings.flags.iter().filter(|(name, _)| key.has_words_of(name));
        let flags = flags.filter_map(|(name, given)| Some((name.as_str(), given.last()?)));
        // A name with a dot is a file that `envFrom` has brought in with the rest of a Secret.
        let variables = self.settings.env.variables.search(VariableQuery::Words(key), |name, variable| {
            !flags_only && !variable.name.contains('.') && key.has_words_of(name)
        });
        let (_, found) = flags.chain(variables).min_by_key(|(name, _)| *name)?;
        Some(Setting { by_words: true, ..found.clone() })
    }

    fn in_files(&self, key: &Key) -> Option<Setting<'a>> {
        self.look_up(key, self.files.iter().map(|(file, value)| (*file, &**value)))
    }

    fn look_up<'v>(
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
                    Some(first) if first.value.as_ref() != Some(&expanded.text) => first.value = None,
                    Some(_) => {}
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

fn says_nothing(line: &str) -> bool {
    let line = line.trim();
    line.is_empty() || line.starts_with('#') || line == "---"
}

fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(as_text).collect::<Vec<String>>().join(","),
        Value::Object(map) if map.is_empty() => String::new(),
        Value::Object(_) => "{…}".to_owned(),
        _ => value.to_string(),
    }
}
