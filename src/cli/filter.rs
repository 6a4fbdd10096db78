//! `kubemend`: stdin to stdout, as a post-renderer or a Kustomize function.

use std::borrow::Cow;

use anyhow::Result;

use super::options::{FailOn, FunctionMode, Options};
use super::status::Status;
use super::{config, input, mending, output, plan};
use crate::kube::Depth;
use crate::report::{self, audit::Audit};
use crate::system::stderr::{self, News};
use crate::yaml::OwnFile;

pub fn run(mut given: Options, legacy_config: Option<&str>) -> Result<Status> {
    if let Some(text) = legacy_config {
        given = given.over(config::of_function(OwnFile::new("the plugin's config", text.into())?.value())?);
    }
    let mut options = config::complete(given.clone())?;
    let mut plan = plan::build(&options)?;
    if options.report_only == Some(true) {
        options.pass_unreadable.get_or_insert(true);
    }
    // A patch may reach into the schema of a CRD.
    let depth = if options.patches.is_empty() { Depth::Needed(&plan.whole_kinds) } else { Depth::Everything };
    let input::Read { render, gaps, files } = input::read(&[], &options, depth)?;
    let list = render.resource_list();
    if let Some(list) = list {
        options = config::complete(
            given.over(config::of_function(&render.document(list).value()["functionConfig"].to_json())?),
        )?;
        plan = plan::build(&options)?;
    }
    plan.context.may_lack_hooks = list.is_none();
    let render = input::patched(render, &options)?;
    // A patch may have deleted a document before it.
    let list = list.and(render.resource_list());
    let audit = mending::audit_of(&options, &plan, plan.run(render)?, gaps, &files, &files)?;
    if options.mode == Some(FunctionMode::Validate) {
        if options.report_only == Some(true) {
            options.fail_on = Some(FailOn::Never);
        }
        let status = validate(&options, &audit);
        // Kustomize refuses a validator that prints resources, while Helm would delete what is not printed.
        if status == Status::Clean && list.is_none() && legacy_config.is_none() {
            output::print_pieces(audit.parts[0].outcome.original.pieces(0))?;
        }
        return Ok(status);
    }
    // Argo CD prunes what a plugin does not print, and a pipe hides that the renderer has failed.
    if audit.object_count() == 0 && list.is_none() && std::env::var_os("ARGOCD_APP_NAME").is_some() {
        options.fail_on.get_or_insert(FailOn::Warning);
    }
    // An empty input is the sign of a renderer that has failed, so it stops a run even then.
    if options.report_only == Some(true) && audit.object_count() > 0 {
        return report_only(&options, &audit);
    }
    if mending::fails(&options, &audit) {
        return Ok(Status::Findings);
    }
    let mut mended = Cow::Borrowed(&audit.parts[0].outcome.mended);
    if let Some(list) = list {
        report::krm::add_results(mended.to_mut(), list, &report::entries(&audit))?;
    }
    output::print_pieces(mended.pieces(0))?;
    stderr::tell(&report::summary::render(&audit), News::Progress);
    // The process is about to end, and freeing a large render value by value takes time.
    std::mem::forget(audit);
    std::mem::forget(plan);
    Ok(Status::Clean)
}

/// The user's own patches stay in the output: without them, a live release would change.
fn report_only(options: &Options, audit: &Audit<'_>) -> Result<Status> {
    output::print_pieces(audit.parts[0].outcome.original.pieces(0))?;
    let mut said = report::summary::of_withheld_mends(audit);
    if let Some(cause) = mending::why_stopped(options, audit) {
        said += &format!("kubemend: without --report-only the run would stop, as {cause}\n");
    }
    stderr::tell(&said, News::Progress);
    Ok(Status::Clean)
}

fn validate(options: &Options, audit: &Audit<'_>) -> Status {
    let entries = report::entries(audit);
    if !entries.is_empty() {
        let diagnostics = report::text::render(audit, &entries, None);
        stderr::tell(&anstream::adapter::strip_str(&diagnostics).to_string(), News::Progress);
    }
    super::check::status(options.fail_on.unwrap_or(FailOn::Error), audit)
}
