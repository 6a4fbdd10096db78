//! The places of an object that hold private values, whatever those are.

use serde_json::Value;

use super::names::{is_credential, may_be_credential};
use super::patterns::{announces_credential, is_no_secret, is_variable};
use crate::kube::LAST_APPLIED;
use crate::yaml::{Data, steps};

pub const CA_BUNDLE: &str = "caBundle";
const PUBLIC_IN_SECRET: [&str; 4] = ["apiVersion", "kind", "type", "immutable"];
const PUBLIC_IN_METADATA: [&str; 10] = [
    "name",
    "generateName",
    "namespace",
    "uid",
    "resourceVersion",
    "generation",
    "creationTimestamp",
    "finalizers",
    "ownerReferences",
    "managedFields",
];

/// Where in an object a value stands, as far as that decides whether it may be shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Open,
    /// Only its known public fields are shown, as a slip of indentation puts a value anywhere else.
    Secret,
    SecretMetadata,
    /// A Secret's labels or annotations.
    SecretLabels,
    /// A scalar here is shown, and anything nested has slipped in.
    SecretLabel,
    /// A ConfigMap's data, whose keys are named like variables.
    Settings,
    /// A scalar here is private. A map refers to the credential.
    Credential,
    /// A Secret's data. Its keys are shown, and all below them is private.
    SecretData,
    /// All of it is private, keys too: an unquoted `{word}` reads as a map.
    Private,
    /// Often a copy from a Secret, but no credential itself.
    Copy,
}

impl Place {
    /// Of the value under `key` in a map here. `sibling` gives another key's text, empty if it has none.
    pub fn below<'t>(self, key: &str, sibling: impl Fn(&str) -> Option<&'t str>) -> Self {
        let kind = sibling("kind").unwrap_or_default();
        // A reference to a Secret has its kind too.
        let is_secret = kind.eq_ignore_ascii_case("Secret")
            && ["metadata", "data", "stringData"].iter().any(|key| sibling(key).is_some());
        match self {
            Self::Private | Self::SecretData | Self::SecretLabel => Self::Private,
            Self::Copy => Self::Copy,
            _ if key == CA_BUNDLE && self != Self::Secret || key == LAST_APPLIED => Self::Copy,
            _ if self == Self::Secret || is_secret => match key {
                "metadata" => Self::SecretMetadata,
                _ if PUBLIC_IN_SECRET.contains(&key) => Self::SecretLabel,
                _ => Self::SecretData,
            },
            Self::SecretMetadata if ["labels", "annotations"].contains(&key) => Self::SecretLabels,
            Self::SecretMetadata if PUBLIC_IN_METADATA.contains(&key) => Self::Open,
            Self::SecretMetadata if PUBLIC_IN_SECRET.contains(&key) => Self::SecretLabel,
            Self::SecretMetadata => Self::SecretData,
            Self::SecretLabels if is_credential(key) => Self::Private,
            Self::SecretLabels => Self::SecretLabel,
            Self::Settings if may_be_credential(key) => Self::Private,
            _ if key == "stringData" => Self::SecretData,
            _ if key == "items" && kind == "SecretList" => Self::Secret,
            _ if key == "data" && kind == "ConfigMap" => Self::Settings,
            _ if key == "value" && sibling("name").is_some_and(may_be_credential) => Self::Private,
            _ if is_variable(key) && may_be_credential(key) => Self::Private,
            _ if is_credential(key) => Self::Credential,
            _ => Self::Open,
        }
    }

    /// Of an item of a list here, given the text of the item before it.
    pub fn of_item(self, previous: Option<&str>) -> Self {
        match self {
            Self::SecretLabel | Self::SecretLabels | Self::SecretMetadata | Self::SecretData => Self::Private,
            Self::Open if previous.is_some_and(announces_credential) => Self::Credential,
            _ => self,
        }
    }

    pub fn hides(self, scalar: &str) -> bool {
        match self {
            Self::Private | Self::SecretData | Self::Copy | Self::SecretMetadata => true,
            Self::Credential | Self::SecretLabels => !is_no_secret(scalar),
            _ => false,
        }
    }

    pub fn in_map(self, map: &Data, key: &str) -> Self {
        self.below(key, |other| map.get(other).map(|value| value.as_str().unwrap_or_default()))
    }

    pub fn in_list(self, list: &Data, index: usize) -> Self {
        self.of_item(index.checked_sub(1).and_then(|before| list.items().get(before)?.as_str()))
    }

    /// The pointer may lead to a value that has yet to be written.
    pub fn at(mut value: &Data, pointer: &str) -> Self {
        let mut place = Self::Open;
        for step in steps(pointer) {
            if value.is_array() {
                place = place.in_list(value, step.parse().unwrap_or(value.items().len()));
                value = value.item(&step).unwrap_or(Data::NULL);
            } else {
                place = place.in_map(value, &step);
                value = &value[step.as_str()];
            }
        }
        place
    }

    /// Visits each scalar of a value that stands here, with its place and its key.
    pub fn visit(self, key: &str, value: &Data, visitor: &mut impl FnMut(Self, &str, &str)) {
        match value {
            Data::Null => {}
            Data::String(text) => visitor(self, key, text),
            Data::Bool(_) | Data::Number(_) => visitor(self, key, &value.to_string()),
            Data::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.in_list(value, index).visit(key, item, visitor);
                }
            }
            Data::Object(map) => {
                for (key, child) in map.pairs() {
                    if self == Self::Private && child.is_null() {
                        visitor(self, "", key);
                    }
                    let name = if key.as_str() == "value" { value["name"].as_str() } else { None };
                    self.in_map(value, key).visit(name.unwrap_or(key), child, visitor);
                }
            }
        }
    }
}

/// The values of a chart that are named like credentials.
pub fn credentials_among(values: &Value) -> Vec<String> {
    let mut credentials = Vec::new();
    Place::Open.visit("", &values.into(), &mut |place, key, scalar| {
        // A bare `key` is that of a toleration, a selector or a Secret.
        let is_private =
            place.hides(scalar) && place != Place::Copy || key != "key" && may_be_credential(key);
        if is_private && !is_no_secret(scalar) {
            credentials.push(scalar.to_owned());
        }
    });
    credentials
}
