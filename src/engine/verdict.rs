//! A finding, and what became of it.

use super::gate::Repair;
use crate::finding::Finding;
use crate::kube::Edit;
use crate::policy::Policy;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fate {
    Mended,
    /// It has no repair, or its repair has yet to land.
    Open,
    NeedsUnsafeFixes,
    ReportOnly,
    Withheld(String),
}

pub struct Verdict<'p> {
    pub policy: &'p Policy,
    pub finding: Finding,
    pub repair: Option<Repair>,
    pub fate: Fate,
}

impl Verdict<'_> {
    /// What stands beside the mend, in the output and in patches.
    pub fn comment(&self) -> String {
        let summary = self.repair.as_ref().map_or("", |repair| &repair.summary);
        format!("kubemend({}): {summary}", self.policy.id())
    }

    /// Those of its repair, if it has one.
    pub fn edits(&self) -> &[Edit] {
        self.repair.as_ref().map_or(&[], |repair| &repair.edits)
    }

    pub(super) fn waiting_repair(&self) -> Option<&Repair> {
        if self.fate == Fate::Open { self.repair.as_ref() } else { None }
    }
}
