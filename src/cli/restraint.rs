//! The mends that `fix` must not write, as a file is not the whole of what is applied.

use std::cell::OnceCell;
use std::path::PathBuf;

use super::input;
use super::options::Options;
use crate::engine::{Outcome, Plan, Verdict};
use crate::gitops::{self, Build};
use crate::kube::{Depth, Edit, Identity, Render};
use crate::system::boundary::{Boundary, real};
use crate::yaml::is_encrypted;

/// A mend, told apart from any other whatever render it was made in.
type Mend = (String, Identity, json_patch::PatchOperation);

pub struct Restraint<'r> {
    options: &'r Options,
    /// The real path of each stream.
    files: Vec<PathBuf>,
    /// Each with the mends that its own resources need, once those are asked for.
    builds: Vec<(Build, OnceCell<Vec<Mend>>)>,
}

impl<'r> Restraint<'r> {
    pub fn new(paths: &[PathBuf], files: &[PathBuf], options: &'r Options) -> Self {
        let mut boundaries: Vec<Boundary> = paths.iter().map(|path| Boundary::of(path)).collect();
        boundaries.dedup_by(|one, other| one.root() == other.root());
        let builds =
            boundaries.iter().flat_map(gitops::builds).map(|build| (build, OnceCell::new())).collect();
        Self { options, files: files.iter().map(|file| real(file)).collect(), builds }
    }

    /// Why an edit of a finding's repair must not be written.
    pub fn obstacle(
        &self,
        plan: &Plan,
        outcome: &Outcome<'_>,
        verdict: &Verdict<'_>,
        edit: &Edit,
    ) -> Option<String> {
        let render = &outcome.mended;
        let stream =
            (0..self.files.len()).find(|stream| render.stream_name(*stream) == render.file(edit.object))?;
        if holds_encrypted(render, stream) {
            return Some(
                "its file is encrypted with SOPS, and could not be decrypted after an edit".to_owned(),
            );
        }
        let file = &self.files[stream];
        let mend = mend(outcome, verdict, edit);
        for (build, mends) in self.builds.iter().filter(|(build, _)| build.reach.files.contains(file)) {
            let changes = &build.reach.changes;
            let is_unchanged =
                changes.are_none() || is_within_one_object(verdict) && !changes.may_patch(&mend.1.kind);
            let is_resource = build.reach.resources.contains(file);
            if !is_unchanged
                || !is_resource
                || !mends.get_or_init(|| self.mends_of(build, plan)).contains(&mend)
            {
                return Some(format!(
                    "{} builds on its file, and may not have the fault; `kubemend check --render .` shows whether it has",
                    build.name
                ));
            }
        }
        None
    }

    /// None, if its resources cannot be read.
    fn mends_of(&self, build: &Build, plan: &Plan) -> Vec<Mend> {
        let resources = Vec::from_iter(build.reach.resources.iter().cloned());
        let read = input::read(&resources, self.options, Depth::Everything);
        let Ok(outcome) = read.and_then(|read| plan.run(read.render)) else { return Vec::new() };
        let mut mends = Vec::new();
        for (verdict, repair) in outcome.landed() {
            mends.extend(repair.edits.iter().map(|edit| mend(&outcome, verdict, edit)));
        }
        mends
    }
}

fn mend(outcome: &Outcome<'_>, verdict: &Verdict<'_>, edit: &Edit) -> Mend {
    let object = outcome.render_of(edit.object).identity(edit.object);
    (verdict.policy.id().to_owned(), object, edit.operation.clone())
}

fn holds_encrypted(render: &Render, stream: usize) -> bool {
    render.stream_documents(stream).iter().any(|document| is_encrypted(render.document(*document).value()))
}

/// Then no other object, and no name that a kustomization gives, bears on the fault.
fn is_within_one_object(verdict: &Verdict<'_>) -> bool {
    let finding = &verdict.finding;
    let Some(repair) = &verdict.repair else { return false };
    repair.additions.is_empty()
        && !finding.place.pointer.starts_with("/metadata")
        && repair.edits.iter().all(|edit| edit.object == finding.place.object)
        && finding.evidence.iter().all(|evidence| evidence.place.object == finding.place.object)
}
