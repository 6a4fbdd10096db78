//! Why a HelmRelease should not get the patches for its render.

use std::path::Path;

use json_patch::PatchOperation;
use serde_json::Value;

use super::variants;
use crate::engine::{Outcome, Plan};
use crate::renderers::helm::Release;
use crate::renderers::manifests;
use crate::renderers::settings::Setting;
use crate::renderers::values::{self, Key};
use crate::report::audit::Declaration;
use crate::report::patches::{self, Format};
use crate::report::redact::Redaction;
use crate::system::folder;
use crate::system::program::Limits;

/// Each costs a render.
const MOST_VALUES_TRIED: usize = 16;

/// Renders a release again in other ways, to learn whether its patches are safe to write.
pub struct Doubter<'d> {
    pub plan: &'d Plan,
    pub outcome: &'d Outcome<'d>,
    pub release: &'d Release,
    pub limits: Limits,
}

impl Doubter<'_> {
    pub fn doubt(&self, declared: &Declaration) -> Option<String> {
        let wanted = patches_of(self.outcome);
        if wanted.is_empty() {
            return None;
        }
        if let Some(key) = self.value_at_fault() {
            let place = line_of(declared, &key).unwrap_or("its valuesFrom or an overlay".to_owned());
            return Some(format!("its own value {} is at fault; mend that in {place}", key.join(".")));
        }
        for (when, variant) in variants::of(self.release) {
            let Some(other) = self.outcome_of(&variant) else {
                return Some(format!("its chart fails {when}, so its patches cannot be tested"));
            };
            let needed = patches_of(&other);
            if !wanted.iter().all(|patch| needed.contains(patch)) {
                return Some(format!("it needs other patches {when}"));
            }
        }
        None
    }

    fn outcome_of(&self, release: &Release) -> Option<Outcome<'_>> {
        let render = manifests::parse("", release.render(self.limits).ok()?).ok()?;
        self.plan.run_in(self.outcome.context.clone(), render).ok()
    }

    /// One of the release's values that a mend replaces, and that spares the mend if it is set likewise.
    fn value_at_fault(&self) -> Option<Key> {
        let given = self.release.values_over(values::none());
        let mut suspects: Vec<(Key, Value)> = Vec::new();
        for edit in self.outcome.landed().flat_map(|(_, repair)| &repair.edits) {
            let PatchOperation::Replace(replace) = &edit.operation else { continue };
            let Some(old) = self.outcome.render_of(edit.object).value(edit.object).pointer(edit.path())
            else {
                continue;
            };
            let old = old.to_json();
            let same = values::nodes(&given).into_iter().filter(|(_, value)| **value == old);
            suspects.extend(same.map(|(key, _)| (key, replace.value.clone())));
        }
        for (key, value) in suspects.into_iter().take(MOST_VALUES_TRIED) {
            let mut mended = self.release.clone();
            mended.settings.push(Setting::new(&key, value));
            if self
                .outcome_of(&mended)
                .is_some_and(|other| other.verdicts.len() < self.outcome.verdicts.len())
            {
                return Some(key);
            }
        }
        None
    }
}

fn patches_of(outcome: &Outcome<'_>) -> Vec<Value> {
    let entry =
        patches::render(outcome, Format::Flux, &Redaction::default()).post_renderer.unwrap_or_default();
    manifests::items(&entry["kustomize"]["patches"]).cloned().collect()
}

/// Where the HelmRelease's file sets a value.
fn line_of(declared: &Declaration, key: &Key) -> Option<String> {
    let file = Path::new(declared.file.as_deref()?);
    let path = [&["spec".to_owned(), "values".to_owned()], &key[..]].concat();
    let line = values::line_in(file, Some(declared.place), &path)?;
    Some(format!("{}:{line}", folder::shown(file)))
}
