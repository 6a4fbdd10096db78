//! The objects and places that a row applies to.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use wildmatch::WildMatch;

use crate::kube::{Field, Object, Pointer};
use crate::yaml::{Data, one_or_many};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Origin {
    /// The core group is the empty string. Without this, any group.
    #[serde(default, deserialize_with = "one_or_many")]
    pub group: Vec<String>,
    #[serde(default, deserialize_with = "one_or_many")]
    pub kind: Vec<String>,
    #[serde(rename = "trait")]
    pub part: Option<Trait>,
}

/// A part of every kind that has a pod template.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Trait {
    /// The pod's `metadata` and `spec`.
    Template,
    /// The pod's `spec`.
    Pod,
    /// Init containers too.
    Container,
    /// Those that an operator generates too.
    Probe,
}

impl Origin {
    pub fn validate(&self) -> Result<(), &'static str> {
        if self.kind.is_empty() == self.part.is_none() {
            Err("`from` takes either a `kind` or a `trait`")
        } else if self.group.iter().any(|group| group.contains('/') || group == "v1") {
            Err("an API group has no version: write `apps`, or \"\" for the core group")
        } else {
            Ok(())
        }
    }

    /// Visits the fields at which a row's paths start in an object of one of its kinds.
    fn visit_bases<'a>(&self, object: &'a Object<'a>, mut visit: impl FnMut(Field<'a>)) {
        let pod = || object.pod_template().map(|template| template.get("spec")).into_iter();
        match self.part {
            None if self.group.is_empty() || self.group.iter().any(|group| group == object.group()) => {
                visit(object.root());
            }
            None | Some(Trait::Probe) => {}
            Some(Trait::Template) => object.pod_template().into_iter().for_each(visit),
            Some(Trait::Pod) => pod().for_each(visit),
            Some(Trait::Container) => pod()
                .flat_map(|spec| spec.get("containers").items().chain(spec.get("initContainers").items()))
                .for_each(visit),
        }
    }

    /// The places that `each` finds there, and for which `when` holds.
    pub fn places<'a>(&self, object: &'a Object<'a>, each: &[Pointer], when: &When) -> Vec<Field<'a>> {
        let mut places = Vec::new();
        self.visit_bases(object, |base| match each {
            [] => places.push(base),
            paths => paths.iter().for_each(|path| path.add_each(base, &mut places)),
        });
        places.retain(|place| when.holds(*place));
        places
    }
}

/// The values that each of some fields may have. Null stands for none, and `*` for any text.
#[derive(Debug, Default, Deserialize)]
pub struct When(BTreeMap<Pointer, Vec<Value>>);

impl When {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn holds(&self, base: Field<'_>) -> bool {
        self.0.iter().all(|(path, allowed)| {
            let own = Some(path.get(base).json()).filter(|own| !own.is_null() && **own != "");
            allowed.iter().any(|value| {
                own.map_or(value.is_null(), |own| own == value || value == "*" || is_like(own, value))
            })
        })
    }
}

fn is_like(own: &Data, pattern: &Value) -> bool {
    let pattern = pattern.as_str().filter(|pattern| pattern.contains('*'));
    own.as_str().zip(pattern).is_some_and(|(own, pattern)| WildMatch::new(pattern).matches(own))
}
