//! A provider row: what makes an object that no render shows.

use serde::Deserialize;

use super::when::{Origin, When};
use crate::kube::{Field, Object, Pointer};
use crate::yaml::one_or_many;

/// Says that an operator, or the cluster, may make an object, so that a reference to it is no fault.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Provider {
    pub source: String,
    /// False if the row was not checked against the maker's source. It then excuses a reference,
    /// but is no ground for a safe edit.
    #[serde(default = "confirmed_by_default")]
    pub confirmed: bool,
    /// Without this, every cluster has it.
    pub from: Option<Origin>,
    #[serde(default, deserialize_with = "one_or_many")]
    pub each: Vec<Pointer>,
    #[serde(default)]
    pub when: When,
    #[serde(default)]
    pub unless: When,
    pub makes: Makes,
}

fn confirmed_by_default() -> bool {
    true
}

/// What a provider makes.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Makes {
    /// One object of each kind is made under each name.
    #[serde(deserialize_with = "one_or_many")]
    pub kind: Vec<Template>,
    /// The first that is set counts.
    #[serde(default, deserialize_with = "one_or_many")]
    pub name: Vec<Template>,
    /// Each of these is made.
    #[serde(default)]
    pub names: Vec<Template>,
    /// By default the maker's; `*` is any.
    pub namespace: Option<Template>,
    /// Without this, its keys are unknown.
    pub keys: Option<Vec<String>>,
    /// It may have other keys than `keys`.
    #[serde(default)]
    pub more_keys: bool,
    /// It makes nothing, but writes keys into one that exists.
    #[serde(default)]
    pub only_keys: bool,
    /// It also replaces the ports and selector of a Service that exists.
    #[serde(default)]
    pub overwrites: bool,
}

/// A path, or text in which `{name}` is the maker's name, `{kind}` its kind in lower case, `{/path}`
/// a field, `*` anything and a last `#` a number.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Template(Vec<Piece>);

/// One part of a template for a name.
#[derive(Debug)]
enum Piece {
    Text(String),
    Field(Pointer),
    LowerCaseKind,
}

impl TryFrom<String> for Template {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.starts_with(['/', '^']) {
            return Ok(Self(vec![Piece::Field(text.try_into()?)]));
        }
        let mut pieces = Vec::new();
        for (index, part) in text.split(['{', '}']).enumerate() {
            let is_in_braces = index % 2 == 1;
            pieces.push(match part {
                _ if !is_in_braces => Piece::Text(part.to_owned()),
                "name" => Piece::Field("^/metadata/name".to_owned().try_into()?),
                "kind" => Piece::LowerCaseKind,
                path => Piece::Field(path.to_owned().try_into()?),
            });
        }
        Ok(Self(pieces))
    }
}

impl Template {
    /// Its text, if it takes nothing from the maker.
    pub fn literal(&self) -> Option<&str> {
        match &self.0[..] {
            [Piece::Text(text)] => Some(text),
            _ => None,
        }
    }

    /// `None` if a field that it needs is not set. What every cluster has comes from no `place`.
    pub fn fill(&self, place: Option<Field<'_>>) -> Option<String> {
        let mut filled = String::new();
        for piece in &self.0 {
            match piece {
                Piece::Text(text) => filled.push_str(text),
                Piece::Field(path) => filled.push_str(path.get(place?).str()?),
                Piece::LowerCaseKind => filled.push_str(&place?.object.kind_name.to_lowercase()),
            }
        }
        Some(filled)
    }
}

impl Makes {
    /// Whether it states a kind other than Secret and ConfigMap, as an operator that runs pods does.
    pub fn is_more_than_data(&self) -> bool {
        self.kind.iter().filter_map(Template::literal).any(|kind| !matches!(kind, "Secret" | "ConfigMap"))
    }

    /// The names that the row gives at one place of its maker.
    pub fn names_at(&self, place: Option<Field<'_>>) -> Vec<String> {
        let first_set = self.name.iter().find_map(|template| template.fill(place));
        first_set.into_iter().chain(self.names.iter().filter_map(|template| template.fill(place))).collect()
    }
}

impl Provider {
    /// The places of an object at each of which this row may make something. A value that is
    /// substituted later could be any, so it rules nothing out.
    pub fn places<'a>(&self, object: &'a Object<'a>) -> Vec<Field<'a>> {
        let Some(from) = &self.from else { return Vec::new() };
        let mut places = from.places(object, &self.each, &When::default());
        places.retain(|place| self.when.may_hold(*place));
        if !self.unless.is_empty() {
            places.retain(|place| !self.unless.surely_holds(*place));
        }
        places
    }

    /// The key at fault, as a JSON Pointer, and why the row could never work.
    pub fn validate(&self) -> Result<(), (&'static str, &'static str)> {
        if let Some(from) = &self.from {
            from.validate().map_err(|cause| ("/from", cause))?;
        }
        if self.source.trim().is_empty() {
            Err(("/source", "`source` must say where the row's facts come from"))
        } else if self.makes.name.is_empty() == self.makes.names.is_empty() {
            Err(("/makes", "`makes` takes either `name` or `names`"))
        } else if self.makes.kind.is_empty() {
            Err(("/makes/kind", "`makes` needs a `kind`"))
        } else if self.makes.overwrites
            && self.makes.kind.iter().any(|kind| kind.literal() != Some("Service"))
        {
            Err(("/makes/overwrites", "`overwrites` is only for the kind Service"))
        } else {
            Ok(())
        }
    }
}
