//! Picks the reader for a config file.

use serde::Deserialize;
use serde_json::Value;

use super::{hcl, nats, nginx, properties};
use crate::yaml::{self, Budget, Encoding};

/// The format of a config file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Reader {
    /// JSON too.
    Yaml,
    Hcl,
    /// Java properties, INI files and flat TOML.
    Properties,
    Nginx,
    Nats,
    /// Lines of `key value` or `key = value`, as Redis and PostgreSQL have them.
    Directives,
}

impl Reader {
    /// A row's `irregular` reader takes the files whose names do not tell their format.
    pub fn for_file(path: &str, irregular: Option<Self>) -> Option<Self> {
        match path.rsplit_once('.').map(|(_, extension)| extension) {
            Some("yaml" | "yml" | "json") => Some(Self::Yaml),
            Some("hcl") => Some(Self::Hcl),
            Some("properties" | "ini" | "toml") => Some(Self::Properties),
            Some("conf" | "cfg" | "template") => irregular.or(Some(Self::Properties)),
            Some("crt" | "key" | "pem" | "sh") => None,
            _ => irregular,
        }
    }

    pub fn read(self, text: &str) -> Option<Value> {
        match self {
            Self::Yaml => {
                // Later documents are profiles or overrides, which may or may not apply.
                let budget = Budget::for_embedded_file();
                let mut documents = yaml::split(text.to_owned(), Encoding::Utf8);
                documents.iter_mut().try_for_each(|document| document.read(&budget)).ok()?;
                documents.retain(|document| !document.value().is_null());
                let [only] = documents.as_slice() else { return None };
                Some(only.value().to_json())
            }
            Self::Hcl => hcl::read(text),
            Self::Properties => Some(properties::read(text)),
            Self::Directives => Some(properties::read_directives(text)),
            Self::Nginx => nginx::read(text),
            Self::Nats => nats::read(text),
        }
    }
}
