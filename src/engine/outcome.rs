//! What a run has found and done.

use serde_json::Value;

use super::coverage::Coverage;
use super::gate::Repair;
use super::verdict::{Fate, Verdict};
use crate::facts::Context;
use crate::kube::{Edit, ObjectId, PREVIOUS, Place, Render};

pub struct Outcome<'p> {
    pub original: Render,
    pub mended: Render,
    /// The mended ones in the order in which they landed, then those that are left.
    pub verdicts: Vec<Verdict<'p>>,
    /// What `--annotate` has added to the mends.
    pub annotations: Vec<Edit>,
    pub coverage: Coverage,
    pub context: Context,
}

impl Outcome<'_> {
    /// The original, unless a repair added the object, or it is an installed one.
    pub fn render_of(&self, object: ObjectId) -> &Render {
        match &self.context.previous {
            Some(previous) if object >= PREVIOUS => previous,
            _ if object < self.original.object_count() => &self.original,
            _ => &self.mended,
        }
    }

    pub fn value_at(&self, place: &Place) -> Option<Value> {
        Some(self.render_of(place.object).value(place.object).pointer(&place.pointer)?.to_json())
    }

    pub fn left(&self) -> impl Iterator<Item = &Verdict<'_>> {
        self.verdicts.iter().filter(|verdict| verdict.fate != Fate::Mended)
    }

    pub fn landed(&self) -> impl Iterator<Item = (&Verdict<'_>, &Repair)> {
        let mended = self.verdicts.iter().filter(|verdict| verdict.fate == Fate::Mended);
        mended.filter_map(|verdict| Some((verdict, verdict.repair.as_ref()?)))
    }
}
