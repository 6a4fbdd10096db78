//! The objects and places that a row applies to.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use wildmatch::WildMatch;

use crate::kube::{Field, Object, Pointer, is_filled_in_later};
use crate::yaml::{Data, one_or_many};

/// A row's `from`: the kinds, or the part of every workload, that it starts at.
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
        let Some(part) = self.part else {
            if self.group.is_empty() || self.group.iter().any(|group| group == object.group()) {
                visit(object.root());
            }
            return;
        };
        let Some(template) = object.pod_template() else { return };
        let pod = template.get("spec");
        match part {
            Trait::Template => visit(template),
            Trait::Pod => visit(pod),
            Trait::Container => {
                pod.get("containers").items().chain(pod.get("initContainers").items()).for_each(visit);
            }
            // An operator's probes are written nowhere, so these come from the facts.
            Trait::Probe => {}
        }
    }

    /// The places that `each` finds there, and for which `when` holds.
    pub fn places<'a>(&self, object: &'a Object<'a>, each: &[Pointer], when: &When) -> Vec<Field<'a>> {
        let mut places = Vec::new();
        self.visit_bases(object, |base| {
            if each.is_empty() {
                places.push(base);
            }
            for path in each {
                path.add_each(base, &mut places);
            }
        });
        places.retain(|place| when.holds(*place));
        places
    }
}

/// The values that each of some fields may have. Null stands for none, and `*` for any text.
/// Where a path holds `*`, one item with such a value is enough.
#[derive(Debug, Default, Deserialize)]
pub struct When(BTreeMap<Pointer, Vec<Value>>);

impl When {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn holds(&self, base: Field<'_>) -> bool {
        self.holds_by(base, is_among)
    }

    /// Whether it holds for some value of each field that is substituted later.
    pub fn may_hold(&self, base: Field<'_>) -> bool {
        self.holds_by(base, |written, allowed| is_among(written, allowed) || is_open(written))
    }

    /// Whether it holds, and by no field that is substituted later.
    pub fn surely_holds(&self, base: Field<'_>) -> bool {
        self.holds_by(base, |written, allowed| is_among(written, allowed) && !is_open(written))
    }

    fn holds_by(&self, base: Field<'_>, accepts: impl Fn(&Data, &[Value]) -> bool) -> bool {
        self.0.iter().all(|(path, allowed)| {
            if path.has_wildcard() {
                let items = path.each(base);
                if !items.is_empty() {
                    return items.iter().any(|item| accepts(item.json(), allowed));
                }
            }
            accepts(path.get(base).json(), allowed)
        })
    }
}

fn is_open(written: &Data) -> bool {
    written.as_str().is_some_and(is_filled_in_later)
}

fn is_among(written: &Data, allowed: &[Value]) -> bool {
    if written.is_null() || *written == "" {
        return allowed.contains(&Value::Null);
    }
    allowed.iter().any(|value| written == value || value == "*" || matches_pattern(written, value))
}

fn matches_pattern(written: &Data, pattern: &Value) -> bool {
    match (written.as_str(), pattern.as_str()) {
        (Some(text), Some(pattern)) if pattern.contains('*') => WildMatch::new(pattern).matches(text),
        _ => false,
    }
}
