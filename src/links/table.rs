//! Rows, by the kind that each starts at. A built-in row is parsed when a render first needs it.

use std::borrow::Cow;

use foldhash::HashMap;
use serde::de::DeserializeOwned;

use super::when::{Origin, Trait};
use crate::kube::{Kind, Object};
use crate::yaml::Embedded;

/// Starts that are no kind. build.rs writes them too.
pub const PROBES: &str = "<probe>";
pub const CLUSTER: &str = "<cluster>";
const WORKLOADS: &str = "<workload>";

#[derive(Debug)]
pub struct Table<Row> {
    /// The built-in rows come first.
    rows: Vec<Embedded<Option<Row>>>,
    first_own: usize,
    by_start: HashMap<Cow<'static, str>, Vec<usize>>,
}

impl<Row> Default for Table<Row> {
    fn default() -> Self {
        Self { rows: Vec::new(), first_own: 0, by_start: HashMap::default() }
    }
}

impl<Row: DeserializeOwned> Table<Row> {
    /// From each row's starts, parted by spaces, and its JSON.
    pub(super) fn built_in(rows: &[(&'static str, &'static str)]) -> Self {
        let mut table = Self { first_own: rows.len(), ..Self::default() };
        table.rows.reserve(rows.len());
        for (starts, json) in rows {
            table.push(starts.split_ascii_whitespace().map(Cow::Borrowed), Embedded::json(json));
        }
        table
    }

    pub(super) fn add(&mut self, row: Row, origin: fn(&Row) -> Option<&Origin>) {
        let starts = match origin(&row) {
            None => vec![CLUSTER.to_owned()],
            Some(Origin { part: None, kind, .. }) => kind.clone(),
            Some(Origin { part: Some(Trait::Probe), .. }) => vec![PROBES.to_owned()],
            Some(_) => vec![WORKLOADS.to_owned()],
        };
        self.push(starts.into_iter().map(Cow::Owned), Some(row).into());
    }

    fn push(&mut self, starts: impl Iterator<Item = Cow<'static, str>>, row: Embedded<Option<Row>>) {
        starts.for_each(|start| self.by_start.entry(start).or_default().push(self.rows.len()));
        self.rows.push(row);
    }

    pub fn starting_at<'t>(&'t self, start: &str) -> impl Iterator<Item = &'t Row> + Clone + use<'t, Row> {
        self.by_start.get(start).into_iter().flatten().filter_map(|&place| self.rows[place].as_ref())
    }

    pub fn of<'t>(&'t self, object: &Object<'_>) -> impl Iterator<Item = &'t Row> + use<'t, Row> {
        let by_trait = (object.kind == Kind::Workload).then(|| self.starting_at(WORKLOADS));
        let is_kind = !object.kind_name.starts_with('<');
        is_kind.then(|| self.starting_at(object.kind_name)).into_iter().chain(by_trait).flatten()
    }

    /// The user's.
    pub fn own(&self) -> impl Iterator<Item = &Row> {
        self.rows[self.first_own..].iter().flat_map(|row| row.as_ref())
    }

    pub fn place_among_own(&self, row: &Row) -> Option<usize> {
        self.own().position(|own| std::ptr::eq(own, row))
    }

    #[cfg(test)]
    pub fn all(&self) -> impl Iterator<Item = &Row> {
        let rows = self.rows.iter().enumerate();
        rows.map(|(place, row)| row.as_ref().unwrap_or_else(|| panic!("row {place} does not parse")))
    }
}
