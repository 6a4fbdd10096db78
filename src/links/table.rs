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

/// The reference rows, or the provider rows.
#[derive(Debug)]
pub struct Table<Row> {
    /// The built-in rows come first.
    rows: Vec<Embedded<Option<Row>>>,
    built_in_count: usize,
    by_start: HashMap<Cow<'static, str>, Vec<usize>>,
}

impl<Row> Default for Table<Row> {
    fn default() -> Self {
        Self { rows: Vec::new(), built_in_count: 0, by_start: HashMap::default() }
    }
}

impl<Row: DeserializeOwned> Table<Row> {
    /// From each row's starts, parted by spaces, and its JSON.
    pub(super) fn built_in(rows: &[(&'static str, &'static str)]) -> Self {
        let mut table = Self { built_in_count: rows.len(), ..Self::default() };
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
        for start in starts {
            self.by_start.entry(start).or_default().push(self.rows.len());
        }
        self.rows.push(row);
    }

    pub fn starting_at<'t>(&'t self, start: &str) -> impl Iterator<Item = &'t Row> + Clone + use<'t, Row> {
        self.positions(start).iter().filter_map(|&position| self.rows[position].as_ref())
    }

    /// The rows that start at an object's kind, and for a workload those that start at its pods.
    pub fn of<'t>(&'t self, object: &Object<'_>) -> impl Iterator<Item = &'t Row> + use<'t, Row> {
        // An object must not pass for one of the starts that are no kind.
        let of_kind = if object.kind_name.starts_with('<') { &[] } else { self.positions(object.kind_name) };
        let of_pods = if object.kind == Kind::Workload { self.positions(WORKLOADS) } else { &[] };
        of_kind.iter().chain(of_pods).filter_map(|&position| self.rows[position].as_ref())
    }

    fn positions(&self, start: &str) -> &[usize] {
        self.by_start.get(start).map_or(&[], Vec::as_slice)
    }

    pub fn user_rows(&self) -> impl Iterator<Item = &Row> {
        self.rows[self.built_in_count..].iter().flat_map(|row| row.as_ref())
    }

    pub fn position_among_user_rows(&self, row: &Row) -> Option<usize> {
        self.user_rows().position(|user_row| std::ptr::eq(user_row, row))
    }

    #[cfg(test)]
    pub fn all(&self) -> impl Iterator<Item = &Row> {
        let rows = self.rows.iter().enumerate();
        rows.map(|(place, row)| row.as_ref().unwrap_or_else(|| panic!("row {place} does not parse")))
    }
}
