//! What the commands that run the engine share.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;

use super::helm::{self, News};
use super::options::Options;
use super::rendering::Rendering;
use super::status::Status;
use super::{baseline, config, confined, input, plan, save, unused};
use crate::engine::{Fate, Gap, Outcome, Plan};
use crate::kube::Depth;
use crate::policy::Mode;
use crate::report::audit::{Audit, Failure, Part};
use crate::report::{self, summary};
use crate::source::{self, Refusal};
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
    pub traces: bool,
    pub updates_baseline: bool,
    pub omits_own_patches: bool,
    pub writes_patches: bool,
}

/// Runs the engine on a command's input, writes the report file, and hands the result to `finish`.
pub fn with_audit(
    input: Input,
    purpose: Purpose,
    finish: impl FnOnce(&Options, &Plan, &Audit<'_>) -> Result<Status>,
) -> Result<Status> {
    let options = config::complete(input.options)?;
    let plan = plan::build(&options)?;
    let baseline =
        if purpose.updates_baseline { baseline::read_to_update(&options) } else { baseline::read(&options) }?;
    let skipped = plan
        .policies
        .iter()
        .filter(|(_, mode)| *mode == Mode::Off)
        .map(|(policy, _)| policy.id().to_owned())
        .collect();
    let mut audit = Audit { baseline, skipped, ..Audit::default() };
    if input.rendering.render {
        let mut request = input.rendering.request(input.paths, &options, &plan)?;
        (request.vary, request.applies_own_patches) = (purpose.vary, !purpose.omits_own_patches);
        request.writes_patches = purpose.writes_patches;
        request.traces = purpose.traces || options.report.is_some();
        source::audit(&request, &plan, &mut audit)?;
        audit.failures.iter().for_each(tell_of);
    } else {
        let read = input::read(&input.paths, &options, Depth::Everything)?;
        (audit.parts, audit.gaps) = (vec![Part::of(plan.run(read.render)?)], read.gaps);
    }
    if audit.parts.is_empty() && !audit.failures.is_empty() {
        return Ok(Status::Incomplete);
    } else if audit.object_count() == 0 {
        helm::tell("kubemend: warning: the input holds no Kubernetes object\n", News::Progress);
    }
    audit.unused = unused::all(&plan, &audit);
    if purpose.updates_baseline {
        baseline::update(&options, &mut audit)?;
    }
    write_report(&options, &audit)?;
    let status = finish(&options, &plan, &audit)?;
    let status = if audit.failures.is_empty() { status } else { Status::Incomplete };
    // The process is about to end, and freeing a large render value by value takes time.
    std::mem::forget(audit);
    Ok(status)
}

fn tell_of(Failure { name, cause, .. }: &Failure) {
    let said = cause.downcast_ref::<Refusal>().into_iter().flat_map(|refusal| refusal.message.lines());
    let said: String = said.map(|line| format!("  | {}\n", printable(line))).collect();
    let head = printable(&format!("cannot render {name}: {cause:#}"));
    helm::tell(&format!("kubemend: error: {head}\n{said}"), News::Failure);
}

/// For the commands that mend one render.
pub fn audit_of<'p>(
    options: &Options,
    plan: &'p Plan,
    outcome: Outcome<'p>,
    gaps: Vec<Gap>,
) -> Result<Audit<'p>> {
    let mut audit = Audit {
        parts: vec![Part::of(outcome)],
        gaps,
        baseline: baseline::read(options)?,
        ..Audit::default()
    };
    audit.unused = unused::all(plan, &audit);
    write_report(options, &audit)?;
    Ok(audit)
}

fn write_report(options: &Options, audit: &Audit<'_>) -> Result<()> {
    let Some(path) = &options.report else { return Ok(()) };
    confined::require_harmless(options, path, report::json::is_report)?;
    let real = path.canonicalize().ok();
    if real.is_some() && options.context.iter().any(|other| other.canonicalize().ok() == real) {
        bail!("{} is part of the context, and would be overwritten", path.display());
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
    save::all(&[(path, text.as_bytes())])
}

/// Whether `--fail-on` trips on a new finding that is left. If so, it tells the user.
pub fn fails(options: &Options, audit: &Audit<'_>) -> bool {
    let left = audit.new_verdicts().filter(|verdict| verdict.fate != Fate::Mended);
    let trips =
        options.fail_on.is_some_and(|level| level.trips(left.map(|verdict| verdict.finding.severity)));
    if trips {
        let said = "kubemend: nothing was written, as --fail-on trips on a finding that is left\n";
        helm::tell(&(summary::render(audit) + said), News::Failure);
    }
    trips
}
