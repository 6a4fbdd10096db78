//! What the commands that run the engine share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use clap::Args;

use super::options::{FailOn, Options};
use super::rendering::Rendering;
use super::status::Status;
use super::{baseline, config, input, plan, unused};
use crate::engine::{Fate, Gap, Outcome, Plan};
use crate::finding::Severity;
use crate::gitops;
use crate::kube::Depth;
use crate::policy::{KUBERNETES, Mode, UPGRADE_LOSS};
use crate::report::audit::{Audit, Failure, Part, STREAM};
use crate::report::redact::Redaction;
use crate::report::{self, summary};
use crate::system::boundary::Boundary;
use crate::system::program::Refusal;
use crate::system::save;
use crate::system::stderr::{self, News};
use crate::yaml::printable;

#[derive(Args)]
pub struct Input {
    /// Files and folders, read as one render [default: stdin]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    pub rendering: Rendering,
}

/// What sets one command's run apart from another's.
#[derive(Default)]
pub struct Purpose {
    pub vary: Option<usize>,
    pub most_time: Option<Duration>,
    pub base: Option<String>,
    /// It prints a report, with each finding's line.
    pub traces: bool,
    pub updates_baseline: bool,
    pub omits_own_patches: bool,
    pub writes_patches: bool,
    pub edits_files: bool,
}

/// Runs the engine on a command's input, writes the report file, and hands the result to `finish`.
pub fn with_audit(
    input: Input,
    purpose: Purpose,
    finish: impl FnOnce(&Options, &Plan, &Audit<'_>) -> Result<Status>,
) -> Result<Status> {
    let mut options = config::complete(input.options)?;
    if let Some(version) = &input.rendering.kube_version {
        options.assume.retain(|assumption| assumption.split('=').next() != Some(KUBERNETES));
        options.assume.push(format!("{KUBERNETES}={version}"));
    }
    if purpose.edits_files {
        options.refuse_validate_mode()?;
    }
    let plan = plan::build(&options)?;
    let baseline =
        if purpose.updates_baseline { baseline::read_to_update(&options) } else { baseline::read(&options) }?;
    let mut audit = Audit { baseline, skipped: skipped(&plan), ..Audit::default() };
    if input.rendering.render {
        if !options.patches.is_empty() {
            let cause = "--patches is for one render, and does not go with --render; pipe `helm template` into kubemend";
            bail!(options.error_at("patches", cause));
        }
        let mut request = input.rendering.request(input.paths, &options, &plan)?;
        (request.vary, request.applies_own_patches) = (purpose.vary, !purpose.omits_own_patches);
        if purpose.base.is_some() && options.previous.is_some() {
            bail!("--base renders what is installed, so it does not go with --previous");
        }
        (audit.extent.is_change, request.base) = (purpose.base.is_some(), purpose.base);
        request.most_time = purpose.most_time;
        request.writes_patches = purpose.writes_patches;
        request.traces = purpose.traces || options.report.is_some();
        audit.extent.flags = request.choosing_flags();
        (audit.extent.is_rendered, audit.extent.is_varied) = (true, purpose.vary.is_some());
        gitops::audit(&request, &plan, &mut audit)?;
        if options.previous.is_some() && (audit.parts.len() > 1 || purpose.vary.is_some()) {
            bail!("--previous describes one release with its values, so it cannot go with several renders");
        }
        for failure in audit.new_failures() {
            tell_of(failure, audit.redaction());
        }
    } else {
        let read = input::read(&input.paths, &options, Depth::Everything)?;
        audit.gaps = read.gaps;
        let render = input::patched(read.render, &options)?;
        add_unrendered(&mut audit, &options, plan.run(render)?, &input.paths, &read.files);
    }
    if audit.parts.is_empty() && !audit.failures.is_empty() && !purpose.traces {
        return Ok(Status::Incomplete);
    }
    warn_if_empty(&audit);
    if !audit.extent.is_change {
        audit.unused = unused::all(&plan, &audit);
    }
    if purpose.updates_baseline {
        baseline::update(&options, &mut audit)?;
    }
    write_report(&options, &audit)?;
    let status = finish(&options, &plan, &audit)?;
    let status = if audit.new_failures().next().is_none() { status } else { Status::Incomplete };
    // The process is about to end, and freeing a large render value by value takes time.
    std::mem::forget(audit);
    Ok(status)
}

fn skipped(plan: &Plan) -> Vec<String> {
    let off = plan.policies.iter().filter(|(_, mode)| *mode == Mode::Off);
    off.map(|(policy, _)| policy.id().to_owned()).collect()
}

fn tell_of(Failure { name, cause, .. }: &Failure, redaction: &Redaction) {
    let head = redaction.sentence(&format!("cannot render {name}: {cause:#}"));
    let mut message = format!("kubemend: error: {}\n", printable(&head));
    if let Some(refusal) = cause.downcast_ref::<Refusal>() {
        for line in redaction.value(&refusal.message).lines() {
            message += &format!("  | {}\n", printable(line));
        }
    }
    stderr::tell(&message, News::Failure);
}

fn warn_if_empty(audit: &Audit<'_>) {
    if audit.has_no_objects() && audit.failures.is_empty() {
        stderr::tell("kubemend: warning: the input holds no Kubernetes object\n", News::Progress);
    }
}

/// Adds a render that was read from `files`, which the user's `paths` have led to.
fn add_unrendered<'p>(
    audit: &mut Audit<'p>,
    options: &Options,
    outcome: Outcome<'p>,
    paths: &[PathBuf],
    files: &[PathBuf],
) {
    let mut part = Part::of(outcome);
    audit.extent.flags =
        options.namespace.iter().map(|namespace| format!("--namespace={namespace}")).collect();
    if options.baseline.is_some() {
        let boundary = Boundary::of_working_folder();
        let source = |path: &Path| boundary.within(path).unwrap_or(STREAM.to_owned());
        let render = &part.outcome.original;
        let mut with_objects = Vec::new();
        for (stream, file) in files.iter().enumerate() {
            part.origin.sources.insert(render.stream_name(stream).to_owned(), source(file));
            if render
                .stream_documents(stream)
                .iter()
                .any(|document| render.objects_in(*document).next().is_some())
            {
                with_objects.push(file);
            }
        }
        // An empty file may be a render that has failed, and shows nothing to be mended.
        let paths = if paths.is_empty() { files } else { paths };
        let read = paths.iter().filter(|path| with_objects.iter().any(|file| file.starts_with(path)));
        audit.extent.paths = read.map(|path| source(path)).collect();
    }
    audit.parts.push(part);
}

/// For the commands that mend one render.
pub fn audit_of<'p>(
    options: &Options,
    plan: &'p Plan,
    outcome: Outcome<'p>,
    gaps: Vec<Gap>,
    paths: &[PathBuf],
    files: &[PathBuf],
) -> Result<Audit<'p>> {
    let mut audit =
        Audit { gaps, baseline: baseline::read(options)?, skipped: skipped(plan), ..Audit::default() };
    add_unrendered(&mut audit, options, outcome, paths, files);
    warn_if_empty(&audit);
    audit.unused = unused::all(plan, &audit);
    write_report(options, &audit)?;
    Ok(audit)
}

fn write_report(options: &Options, audit: &Audit<'_>) -> Result<()> {
    let Some(path) = &options.report else { return Ok(()) };
    config::require_replaceable(options, path)?;
    let real = path.canonicalize().ok();
    if real.is_some()
        && options.context.iter().chain(&options.previous).any(|other| other.canonicalize().ok() == real)
    {
        bail!("{} is part of the context, and would be overwritten", path.display());
    }
    if real.is_some() && options.patches.iter().any(|other| other.canonicalize().ok() == real) {
        bail!("{} holds the patches, and would be overwritten", path.display());
    }
    write_beside(audit, path, &report::json::render(audit, &report::entries(audit)))
}

/// Writes a file that a flag has named, unless that would overwrite manifests that were just read.
pub fn write_beside(audit: &Audit<'_>, path: &Path, text: &str) -> Result<()> {
    let real = path.canonicalize().ok();
    for render in audit.outcomes().map(|outcome| &outcome.original).filter(|_| real.is_some()) {
        let is_target = |stream: &usize| Path::new(render.stream_name(*stream)).canonicalize().ok() == real;
        let mut documents =
            (0..render.stream_count()).filter(is_target).flat_map(|stream| render.stream_documents(stream));
        if documents.any(|document| render.objects_in(*document).next().is_some()) {
            bail!("{} is part of the input, and would be overwritten", path.display());
        }
    }
    save::one(path, text.as_bytes())
}

/// Whether the run must stop before it writes. If so, it tells the user.
pub fn fails(options: &Options, audit: &Audit<'_>) -> bool {
    let Some(cause) = why_stopped(options, audit) else { return false };
    let said = format!("kubemend: nothing was written, as {cause}\n");
    stderr::tell(&(summary::render(audit) + &said), News::Failure);
    true
}

/// `--fail-on` trips on a new finding that is left, or on no objects.
pub fn why_stopped(options: &Options, audit: &Audit<'_>) -> Option<String> {
    let Some(level) = options.fail_on else { return why_stopped_by_default(audit) };
    let left = audit.new_verdicts().filter(|verdict| verdict.fate != Fate::Mended);
    let cause = if level.trips(left.map(|verdict| verdict.finding.severity)) {
        "a finding that is left"
    } else if level == FailOn::Warning && audit.object_count() == 0 {
        "an input with no object"
    } else {
        return None;
    };
    Some(format!("--fail-on trips on {cause}"))
}

/// What an upgrade deletes cannot be mended afterwards, so that alone stops a run by default.
fn why_stopped_by_default(audit: &Audit<'_>) -> Option<String> {
    let mut left = audit.new_verdicts().filter(|verdict| verdict.fate != Fate::Mended);
    if !left.any(|verdict| verdict.policy.id() == UPGRADE_LOSS && verdict.finding.severity == Severity::Error)
    {
        return None;
    }
    Some("the upgrade would delete data".to_owned())
}
