//! A custom resource as the server validates it: without unknown fields and nulls, and with its
//! CRD's defaults.

use crate::kube::{Field, Object};
use crate::yaml::Data;

/// The fields that every resource has, whatever its schema says.
const OF_EVERY_RESOURCE: [&str; 3] = ["apiVersion", "kind", "metadata"];

/// One value of a custom resource, with its schema.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    /// It is not written, or is null, if the value is a default.
    pub at: Field<'a>,
    /// The field's name, or that of the list which holds the value.
    pub key: &'a str,
    pub value: &'a Data,
    /// Null below a place that keeps unknown fields.
    pub schema: &'a Data,
    /// It lies in a list or an unknown field that keeps all that is in it.
    is_preserved: bool,
    is_root: bool,
    /// The server drops `status` from what is created, if that is a subresource.
    drops_status: bool,
}

impl<'a> Node<'a> {
    pub fn root(object: &'a Object<'a>, schema: &'a Data, drops_status: bool) -> Self {
        let (at, key, value) = (object.root(), object.kind_name, object.value);
        Self { at, key, value, schema, is_preserved: false, is_root: true, drops_status }
    }

    fn keeps_unknown_fields(self) -> bool {
        self.is_preserved || self.schema["x-kubernetes-preserve-unknown-fields"].is_true()
    }

    pub fn is_embedded_resource(self) -> bool {
        self.schema["x-kubernetes-embedded-resource"].is_true()
    }

    fn child(self, at: Field<'a>, key: &'a str, written: &'a Data, schema: &'a Data) -> Self {
        let value =
            if written.is_null() && !schema["nullable"].is_true() { &schema["default"] } else { written };
        Self {
            at,
            key,
            value,
            schema,
            is_preserved: !schema.is_object(),
            is_root: false,
            drops_status: false,
        }
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        let (schema, is_preserved) = (&self.schema["items"], self.keeps_unknown_fields());
        let mut written = self.at.items();
        self.value.items().iter().map(move |item| {
            let child = self.child(written.next().unwrap_or(self.at), self.key, item, schema);
            Self { is_preserved, ..child }
        })
    }

    pub fn get(self, key: &'a str) -> Option<Self> {
        if !self.value.is_object() || self.drops_status && key == "status" {
            return None;
        }
        let property = self.schema["properties"].get(key);
        let Some(written) = self.value.get(key) else {
            let default = property?.get("default").filter(|default| !default.is_null())?;
            return Some(self.child(self.at.get(key), key, default, property?));
        };
        let is_of_every_resource =
            (self.is_root || self.is_embedded_resource()) && OF_EVERY_RESOURCE.contains(&key);
        let schema = match property.or_else(|| self.schema.get("additionalProperties")) {
            Some(schema) => schema,
            None if self.keeps_unknown_fields() || is_of_every_resource => Data::NULL,
            None => return None,
        };
        let mut child = self.child(self.at.get(key), key, written, schema);
        child.is_preserved |= is_of_every_resource;
        let is_dropped = child.value.is_null() && schema.is_object() && !schema["nullable"].is_true();
        if is_dropped { None } else { Some(child) }
    }

    pub fn fields(self) -> impl Iterator<Item = Self> {
        let properties = self.schema["properties"].pairs().iter();
        let unwritten = properties.filter(move |(key, _)| self.value.get(key).is_none());
        self.value.pairs().iter().chain(unwritten).filter_map(move |(key, _)| self.get(key))
    }
}
