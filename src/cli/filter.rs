//! `kubemend`: stdin to stdout, as a post-renderer or a Kustomize function.

use std::borrow::Cow;

use anyhow::Result;

use super::helm::{self, News};
use super::options::{FailOn, FunctionMode, Options};
use super::status::Status;
use super::{config, input, mending, output, plan};
use crate::kube::Depth;
use crate::report::{self, audit::Audit};
use crate::yaml::OwnFile;

pub fn run(mut given: Options, legacy_config: Option<&str>) -> Result<Status> {
    if let Some(text) = legacy_config {
        given = given.over(config::of_function(OwnFile::new("the plugin's config", text.into())?.value())?);
    }
    let mut options = config::complete(given.clone())?;
    let mut plan = plan::build(&options)?;
    let input::Read { render, gaps, .. } = input::read(&[], &options, Depth::Needed(&plan.whole_kinds))?;
    let list = render.resource_list();
    if let Some(list) = list {
        options = config::complete(
            given.over(config::of_function(&render.document(list).value()["functionConfig"].to_json())?),
        )?;
        plan = plan::build(&options)?;
    }
    let audit = mending::audit_of(&options, &plan, plan.run(render)?, gaps)?;
    if options.mode == Some(FunctionMode::Validate) && (list.is_some() || legacy_config.is_some()) {
        return Ok(validate(&options, &audit));
    }
    if mending::fails(&options, &audit) {
        return Ok(Status::Findings);
    }
    let mut mended = Cow::Borrowed(&audit.parts[0].outcome.mended);
    if let Some(list) = list {
        report::krm::add_results(mended.to_mut(), list, &report::entries(&audit))?;
    }
    output::print_pieces(mended.pieces(0))?;
    helm::tell(&report::summary::render(&audit), News::Progress);
    // The process is about to end, and freeing a large render value by value takes time.
    std::mem::forget(audit);
    std::mem::forget(plan);
    Ok(Status::Clean)
}

/// Kustomize refuses a validator that prints resources, even unchanged ones.
fn validate(options: &Options, audit: &Audit<'_>) -> Status {
    let entries = report::entries(audit);
    if !entries.is_empty() {
        let diagnostics = report::text::render(audit, &entries);
        helm::tell(&anstream::adapter::strip_str(&diagnostics).to_string(), News::Progress);
    }
    super::check::status(options.fail_on.unwrap_or(FailOn::Error), audit)
}
