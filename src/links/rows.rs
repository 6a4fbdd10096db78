//! The rows of `policies/references/`, and those that users add.

use serde::Deserialize;

use super::provider::Provider;
use super::reference::Reference;
use super::table::Table;
use crate::kube::{Kind, KindRow, Kinds, Object};

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct RowFile {
    pub kinds: Vec<KindRow>,
    pub references: Vec<Reference>,
    pub provides: Vec<Provider>,
}

impl RowFile {
    /// The JSON Pointer of the first mistake, and its cause.
    pub fn validate(&self) -> Result<(), (String, &'static str)> {
        let references =
            self.references.iter().map(Reference::validate).enumerate().map(|row| ("references", row));
        let provides = self.provides.iter().map(Provider::validate).enumerate().map(|row| ("provides", row));
        references.chain(provides).try_for_each(|(list, (index, checked))| {
            checked.map_err(|(within, cause)| (format!("/{list}/{index}{within}"), cause))
        })
    }
}

#[derive(Debug, Default)]
pub struct Rows {
    pub kinds: Kinds,
    pub references: Table<Reference>,
    pub provides: Table<Provider>,
}

impl Rows {
    pub fn built_in() -> serde_json::Result<Self> {
        let mut kinds = Kinds::default();
        kinds.extend(serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/kinds.json")))?);
        Ok(Self {
            kinds,
            references: Table::built_in(include!(concat!(env!("OUT_DIR"), "/references.rs"))),
            provides: Table::built_in(include!(concat!(env!("OUT_DIR"), "/provides.rs"))),
        })
    }

    pub fn add(&mut self, file: RowFile) {
        self.kinds.extend(file.kinds);
        file.references.into_iter().for_each(|row| self.references.add(row, |row| Some(&row.from)));
        file.provides.into_iter().for_each(|row| self.provides.add(row, |row| row.from.as_ref()));
    }

    /// The kinds that the user's rows start at or lead to.
    pub fn kinds_read_by_own(&self) -> impl Iterator<Item = &str> {
        let references = self.references.own().flat_map(|row| {
            let target =
                row.to.kind.iter().flat_map(|kind| kind.at.as_ref().map(|_| "*").or(kind.default.as_deref()));
            row.from.kind.iter().map(String::as_str).chain(target)
        });
        references.chain(
            self.provides
                .own()
                .flat_map(|row| row.from.iter().flat_map(|from| &from.kind))
                .map(String::as_str),
        )
    }

    /// Whether an operator may run pods for a custom resource, unlike one that only refers or makes a Secret.
    pub fn may_run_pods(&self, object: &Object<'_>) -> bool {
        !self.describe(object)
            || self.provides.of(object).any(|row| !matches!(row.makes.kind.as_str(), "Secret" | "ConfigMap"))
    }

    /// Whether a row says what this kind refers to or makes, so that nothing else need be suspected of it.
    pub fn describe(&self, object: &Object<'_>) -> bool {
        object.kind != Kind::Custom
            || self.references.of(object).next().is_some()
            || self.provides.of(object).next().is_some()
    }
}
