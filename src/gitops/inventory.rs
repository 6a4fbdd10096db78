//! The sources, ConfigMaps and Secrets that a cluster gets from what has been rendered so far.

use std::collections::{BTreeMap, HashMap};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;

use super::checkout::Checkout;
use crate::kube::{Render, may_be_same};
use crate::renderers::manifests::{scalar_text, text};

/// What one cluster has that a HelmRelease, Kustomization or Application may refer to.
#[derive(Default)]
pub struct Inventory {
    /// By kind and name, each with its namespace.
    objects: HashMap<String, BTreeMap<String, Vec<Placed>>>,
}

/// An object, after its namespace.
type Placed = (Option<String>, Value);

impl Inventory {
    pub fn add(&mut self, render: &Render, namespace: Option<&str>) {
        for object in render.values() {
            let kind = object["kind"].as_str().unwrap_or_default();
            if ["ConfigMap", "Secret"].contains(&kind)
                || object["apiVersion"].as_str().is_some_and(|version| version.starts_with("source."))
            {
                let object = object.to_json();
                let name = text(&object["metadata"]["name"]).unwrap_or_default().to_owned();
                let namespace = text(&object["metadata"]["namespace"]).or(namespace).map(str::to_owned);
                let of_kind = self.objects.entry(kind.to_owned()).or_default();
                of_kind.entry(name).or_default().push((namespace, object));
            }
        }
    }

    /// In any namespace.
    pub fn named(&self, kind: &str, name: &str) -> &[Placed] {
        self.objects.get(kind).and_then(|of_kind| of_kind.get(name)).map_or(&[], Vec::as_slice)
    }
}

/// What a HelmRelease, Kustomization or Application can see.
#[derive(Clone, Copy)]
pub struct ClusterView<'s> {
    pub checkout: &'s Checkout,
    pub inventory: &'s Inventory,
    /// Of the object that looks.
    pub namespace: Option<&'s str>,
}

impl<'s> ClusterView<'s> {
    fn deployed(self, kind: &str, namespace: Option<&str>, name: &Value) -> Option<&'s Value> {
        let mut namesakes = self.inventory.named(kind, name.as_str()?).iter();
        namesakes.find(|(home, _)| may_be_same(home.as_deref(), namespace)).map(|(_, object)| object)
    }

    /// Those of the cluster, then those anywhere in the checkout.
    pub fn all(self, kind: &'s str) -> impl Iterator<Item = &'s Value> {
        let deployed = self.inventory.objects.get(kind).into_iter().flat_map(BTreeMap::values).flatten();
        deployed.map(|(_, object)| object).chain(self.checkout.written_of(kind))
    }

    /// The user may have named only a part of the cluster, so a source that the checkout defines in one way will do.
    pub fn source(self, reference: &'s Value) -> Option<&'s Value> {
        let (kind, name) = (reference["kind"].as_str()?, &reference["name"]);
        if let Some(deployed) = self.deployed(kind, text(&reference["namespace"]).or(self.namespace), name) {
            return Some(deployed);
        }
        let mut namesakes =
            self.checkout.written_of(kind).filter(|object| object["metadata"]["name"] == *name);
        let first = namesakes.next()?;
        for other in namesakes {
            if other["spec"]["url"] != first["spec"]["url"] || other["spec"]["ref"] != first["spec"]["ref"] {
                return None;
            }
        }
        Some(first)
    }

    /// Of the ConfigMap or Secret that a `valuesFrom` or `substituteFrom` names.
    pub fn data(self, reference: &Value) -> Data {
        let kind = reference["kind"].as_str().unwrap_or_default();
        self.deployed(kind, self.namespace, &reference["name"]).map_or(Data::Absent, Data::of)
    }
}

/// What the repository shows of a ConfigMap's or Secret's data.
pub enum Data {
    Plain(BTreeMap<String, String>),
    Encrypted,
    Absent,
}

impl Data {
    pub fn of(object: &Value) -> Self {
        if !object["sops"].is_null() {
            return Self::Encrypted;
        }
        let mut data = BTreeMap::new();
        for (key, value) in entries(&object["data"]) {
            if object["kind"] != "Secret" {
                data.insert(key, value);
            } else if let Some(value) = decoded(&value) {
                data.insert(key, value);
            }
        }
        data.extend(entries(&object["stringData"]));
        Self::Plain(data)
    }
}

fn entries(section: &Value) -> impl Iterator<Item = (String, String)> {
    section
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(|(key, value)| Some((key.clone(), scalar_text(value)?)))
}

fn decoded(base64: &str) -> Option<String> {
    String::from_utf8(BASE64_STANDARD.decode(base64.replace('\n', "")).ok()?).ok()
}
