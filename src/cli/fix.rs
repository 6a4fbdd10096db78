//! `kubemend fix`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use serde_json::json;

use super::options::Options;
use super::restraint::Restraint;
use super::status::Status;
use super::{config, input, mending, plan};
use crate::engine::{Exemption, Fate, Outcome, Plan, Repair, Verdict};
use crate::finding::Finding;
use crate::kube::{Depth, Identity, Render};
use crate::report::{self, audit::Audit};
use crate::system::save;
use crate::system::stderr::{self, News};

const MAX_ROUNDS: usize = 16;

#[derive(Args)]
pub struct Arguments {
    /// Files and folders, read as one render
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
}

/// A mend of an earlier round that must not be written.
struct Withheld {
    policy: String,
    finding: Finding,
    repair: Repair,
    reason: String,
}

pub fn run(arguments: Arguments) -> Result<Status> {
    if arguments.paths.iter().any(|path| path.as_os_str() == "-") {
        bail!("stdin cannot be mended in place; run `kubemend` with no command");
    }
    if let Some(path) = arguments
        .paths
        .iter()
        .find(|path| path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir()))
    {
        bail!(
            "{} is no regular file, so it cannot be mended in place; run `kubemend` with no command",
            path.display()
        );
    }
    let options = config::complete(arguments.options)?;
    options.refuse_validate_mode()?;
    if !options.patches.is_empty() {
        let cause =
            "`fix` would write the patches into the files that they are for, so it does not take --patches";
        bail!(options.error_at("patches", cause));
    }
    let mut plan = plan::build(&options)?;
    let read = input::read(&arguments.paths, &options, Depth::Everything)?;
    let mut restraint = None;
    let mut withheld = Vec::new();
    // Each round exempts what must stay as it is, so that no mend is left that relies on one that is withheld.
    for _ in 0..MAX_ROUNDS {
        let mut outcome = plan.run(read.render.clone())?;
        let mut exemptions = Vec::new();
        for (verdict, repair) in outcome.landed() {
            let restraint =
                restraint.get_or_insert_with(|| Restraint::new(&arguments.paths, &read.files, &options));
            let mut reason = None;
            for edit in &repair.edits {
                if let Some(obstacle) = restraint.obstacle(&plan, &outcome, verdict, edit) {
                    exemptions
                        .push(exemption(verdict, outcome.render_of(edit.object).identity(edit.object))?);
                    reason = Some(obstacle);
                }
            }
            if let Some(reason) = reason {
                let (policy, finding) = (verdict.policy.id().to_owned(), verdict.finding.clone());
                withheld.push(Withheld { policy, finding, repair: repair.clone(), reason });
            }
        }
        if exemptions.is_empty() {
            for mend in withheld {
                put_withheld(&plan, &mut outcome, mend);
            }
            let audit =
                mending::audit_of(&options, &plan, outcome, read.gaps, &arguments.paths, &read.files)?;
            return write(&options, &audit, &read.files);
        }
        drop(outcome);
        plan.exemptions.extend(exemptions);
    }
    bail!("no file was written, as the mends keep reaching files that must stay as they are")
}

fn exemption(verdict: &Verdict<'_>, object: Identity) -> Result<Exemption> {
    let Identity { kind, name, namespace, .. } = object;
    let policies = [verdict.policy.id()];
    Ok(serde_json::from_value(
        json!({"policies": policies, "kind": kind, "name": name, "namespace": namespace}),
    )?)
}

/// An exemption has silenced the finding, or left it with a reason that the user would not understand.
fn put_withheld<'p>(plan: &'p Plan, outcome: &mut Outcome<'p>, mend: Withheld) {
    let Withheld { policy: id, finding, repair, reason } = mend;
    let Some((policy, _)) = plan.policies.iter().find(|(policy, _)| policy.id() == id) else { return };
    let objects = outcome.original.object_count();
    let mut edits = repair.edits.iter();
    let mut evidence = finding.evidence.iter();
    // It may be about an object that only a withheld mend would have added.
    if finding.place.object >= objects
        || edits.any(|edit| edit.object >= objects)
        || evidence.any(|evidence| evidence.place.object >= objects)
    {
        return;
    }
    outcome.verdicts.retain(|other| {
        other.fate == Fate::Mended || other.policy.id() != id || other.finding.place != finding.place
    });
    outcome.verdicts.push(Verdict { policy, finding, repair: Some(repair), fate: Fate::Withheld(reason) });
}

fn write(options: &Options, audit: &Audit<'_>, files: &[PathBuf]) -> Result<Status> {
    if mending::fails(options, audit) {
        return Ok(Status::Findings);
    }
    let outcome = &audit.parts[0].outcome;
    let read = contents(
        files,
        &outcome.original,
        (0..files.len()).filter(|stream| has_objects(&outcome.original, *stream)),
    );
    let edited =
        contents(files, &outcome.mended, (0..files.len()).filter(|stream| outcome.mended.is_edited(*stream)));
    let [new, old] =
        [&edited, &read].map(|all| Vec::from_iter(all.iter().map(|(path, bytes)| (*path, bytes.as_ref()))));
    save::unless_changed(&new, &old)?;
    let changed = format!("kubemend: changed {} of {}\n", edited.len(), report::count(files.len(), "file"));
    stderr::tell(&(report::summary::render(audit) + &changed), News::Progress);
    Ok(Status::Clean)
}

fn contents<'r>(
    files: &'r [PathBuf],
    render: &'r Render,
    streams: impl Iterator<Item = usize>,
) -> Vec<(&'r Path, Vec<u8>)> {
    streams.map(|stream| (files[stream].as_path(), render.bytes(stream))).collect()
}

fn has_objects(render: &Render, stream: usize) -> bool {
    render.stream_documents(stream).iter().any(|document| render.objects_in(*document).next().is_some())
}
