//! The values of ConfigMaps and Secrets.

use std::borrow::Cow;

use base64::Engine;

use crate::kube::{Field, Kind, Object};

/// One value of a ConfigMap or Secret.
#[derive(Clone, Copy)]
pub struct Datum<'a> {
    pub key: &'a str,
    pub at: Field<'a>,
    encoded: bool,
}

impl<'a> Datum<'a> {
    /// Later ones replace earlier ones of the same key.
    pub fn all(object: &'a Object<'a>) -> impl Iterator<Item = Self> {
        let encoded = object.kind == Kind::Secret;
        let data = object.root().get("data").entries();
        let string_data = object.root().get("stringData").entries();
        data.map(move |(key, at)| Self { key, at, encoded }).chain(string_data.map(|(key, at)| Self {
            key,
            at,
            encoded: false,
        }))
    }

    pub fn find(object: &'a Object<'a>, key: &'a str) -> Option<Self> {
        if let Some(at) = object.root().at(&["stringData", key]).present() {
            return Some(Self { key, at, encoded: false });
        }
        let at = object.root().at(&["data", key]).present()?;
        Some(Self { key, at, encoded: object.kind == Kind::Secret })
    }

    pub fn text(&self) -> Option<Cow<'a, str>> {
        let text = self.at.text()?;
        if !self.encoded {
            return Some(text);
        }
        String::from_utf8(decode_base64(&text)?).ok().map(Cow::Owned)
    }
}

/// Line breaks are skipped, as Go does.
pub fn decode_base64(text: &str) -> Option<Vec<u8>> {
    base64::prelude::BASE64_STANDARD.decode(text.replace(['\n', '\r'], "")).ok()
}
