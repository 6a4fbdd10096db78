//! Where two values differ to the API server, which fills in defaults and reads quantities as numbers.

use super::rows::{UpdateRow, value_when_absent};
use crate::api::quantity;
use crate::api::schema::{Schema, Type};
use crate::kube::is_filled_in_later;
use crate::yaml::{Data, child_pointer};

/// Compares a field of an installed object with its new value.
pub struct Comparison<'c> {
    pub kind: &'c str,
    /// Absent for a path of a user's kind row.
    pub row: Option<&'c UpdateRow>,
    /// The installed side comes from the cluster, which has added to it.
    pub ignores_what_only_was: bool,
    /// The pointers at which the two differ.
    pub differences: Vec<String>,
}

impl Comparison<'_> {
    pub fn compare(&mut self, pointer: &str, was: &Data, is: &Data, schema: Option<Schema<'_>>) {
        if was == is || self.row.is_some_and(|row| row.excepts(pointer)) {
            return;
        }
        if is.is_null() && self.ignores_what_only_was || is.as_str().is_some_and(is_filled_in_later) {
            return;
        }
        let default = value_when_absent(self.kind, pointer).map(Data::from);
        let kind = schema.map(Schema::kind);
        let (was, is) = match &default {
            Some(default) => (or_default(was, default), or_default(is, default)),
            // A struct that is absent is not an empty one, where a list, a map or a scalar is.
            None if !matches!(kind, Some(Type::Object(_))) && is_zero(was) && is_zero(is) => return,
            None => (was, is),
        };
        let is_one_absent = was.is_null() || is.is_null();
        if was.is_object() && is.is_object() || is_one_absent && matches!(kind, Some(Type::Map(_))) {
            self.compare_maps(pointer, was, is, kind);
        } else if was.is_array() && is.is_array() && self.have_comparable_lengths(was, is) {
            let item = if let Some(Type::List(item)) = kind { Some(item) } else { None };
            for (index, (was, is)) in was.items().iter().zip(is.items()).enumerate() {
                self.compare(&format!("{pointer}/{index}"), was, is, item);
            }
        } else if was != is && !are_equal_quantities(was, is, kind) {
            self.differences.push(pointer.to_owned());
        }
    }

    fn have_comparable_lengths(&self, was: &Data, is: &Data) -> bool {
        let (was, is) = (was.items().len(), is.items().len());
        was == is || self.ignores_what_only_was && was > is
    }

    fn compare_maps(&mut self, pointer: &str, was: &Data, is: &Data, kind: Option<Type<'_>>) {
        let only_before = was.pairs().iter().filter(|(key, _)| is.get(key).is_none());
        for (key, _) in is.pairs().iter().chain(only_before) {
            let (pointer, old, new) = (child_pointer(pointer, key), &was[key.as_str()], &is[key.as_str()]);
            match kind {
                Some(Type::Map(value)) => self.compare_entries(&pointer, was.get(key), is.get(key), value),
                _ if key.as_str() == "imagePullPolicy" && is_default_pull_policy(was, is) => {}
                Some(Type::Object(fields)) => self.compare(&pointer, old, new, fields.get(key)),
                _ => self.compare(&pointer, old, new, None),
            }
        }
    }

    /// A label with an empty value is a label all the same, and none has a default.
    fn compare_entries(&mut self, pointer: &str, was: Option<&Data>, is: Option<&Data>, schema: Schema<'_>) {
        let is_same = match (was, is) {
            (Some(was), Some(is)) => {
                was == is
                    || is.as_str().is_some_and(is_filled_in_later)
                    || are_equal_quantities(was, is, Some(schema.kind()))
            }
            (_, None) => self.ignores_what_only_was,
            (None, Some(_)) => false,
        };
        if !is_same && !self.row.is_some_and(|row| row.excepts(pointer)) {
            self.differences.push(pointer.to_owned());
        }
    }
}

fn or_default<'d>(value: &'d Data, default: &'d Data) -> &'d Data {
    // The server defaults an empty text too, unless it tells that from none.
    let is_unset =
        value.is_null() || *value == "" && default.is_string() || default.is_array() && is_zero(value);
    if is_unset { default } else { value }
}

fn is_zero(value: &Data) -> bool {
    match value {
        Data::Null => true,
        Data::Bool(value) => !value,
        Data::Number(_) => value.as_u64() == Some(0),
        Data::String(_) => *value == "",
        Data::Array(_) => value.items().is_empty(),
        Data::Object(_) => value.pairs().is_empty(),
    }
}

fn are_equal_quantities(was: &Data, is: &Data, kind: Option<Type<'_>>) -> bool {
    let (Some(Type::Quantity), Some(was), Some(is)) = (kind, quantity::of(was), quantity::of(is)) else {
        return false;
    };
    !quantity::exceeds(was, is) && !quantity::exceeds(is, was)
}

/// Whether one container states the pull policy that the other's image implies.
fn is_default_pull_policy(was: &Data, is: &Data) -> bool {
    pull_policy(was) == pull_policy(is)
}

fn pull_policy(container: &Data) -> &str {
    if let Some(policy) = container["imagePullPolicy"].as_str().filter(|policy| !policy.is_empty()) {
        return policy;
    }
    let image = container["image"].as_str().unwrap_or_default();
    let name = image.rsplit('/').next().unwrap_or_default();
    let is_latest =
        !name.contains(':') || name.split('@').next().is_some_and(|tagged| tagged.ends_with(":latest"));
    if is_latest { "Always" } else { "IfNotPresent" }
}
