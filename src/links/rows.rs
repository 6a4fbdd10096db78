//! The rows of `policies/references/`, and those that users add.

use serde::Deserialize;

use super::provider::Provider;
use super::reference::Reference;
use super::table::Table;
use crate::kube::{Kind, KindRow, Kinds, Object};

/// The rows in one of the user's files.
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
        for (index, row) in self.references.iter().enumerate() {
            row.validate().map_err(|(within, cause)| (format!("/references/{index}{within}"), cause))?;
        }
        for (index, row) in self.provides.iter().enumerate() {
            row.validate().map_err(|(within, cause)| (format!("/provides/{index}{within}"), cause))?;
        }
        Ok(())
    }
}

/// Every row that a run knows, built in or the user's.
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
        for row in file.references {
            self.references.add(row, |row| Some(&row.from));
        }
        for row in file.provides {
            self.provides.add(row, |row| row.from.as_ref());
        }
    }

    /// The kinds that the user's rows start at or lead to. `*` is any.
    pub fn kinds_in_user_rows(&self) -> Vec<&str> {
        let mut kinds = Vec::new();
        for row in self.references.user_rows() {
            kinds.extend(row.from.kind.iter().map(String::as_str));
            match &row.to.kind {
                Some(kind) if kind.at.is_some() => kinds.push("*"),
                Some(kind) => kinds.extend(kind.default.as_deref()),
                None => {}
            }
        }
        for from in self.provides.user_rows().filter_map(|row| row.from.as_ref()) {
            kinds.extend(from.kind.iter().map(String::as_str));
        }
        kinds
    }

    /// Whether an operator may run pods for a custom resource, unlike one that only refers or makes a Secret.
    pub fn may_run_pods(&self, object: &Object<'_>) -> bool {
        !self.describe(object) || self.provides.of(object).any(|row| row.makes.is_more_than_data())
    }

    /// Whether a row says what this kind refers to or makes, so that nothing else need be suspected of it.
    pub fn describe(&self, object: &Object<'_>) -> bool {
        if object.row.is_some_and(|row| row.deploys) {
            return false;
        }
        object.kind != Kind::Custom
            || self.references.of(object).next().is_some()
            || self.provides.of(object).next().is_some()
    }
}
