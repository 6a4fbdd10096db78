//! `kubemend fix`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;

use super::helm::{self, News};
use super::options::Options;
use super::status::Status;
use super::{config, input, mending, plan, save};
use crate::kube::{Depth, Render};
use crate::report;

#[derive(Args)]
pub struct Arguments {
    /// Files and folders, read as one render
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
}

pub fn run(arguments: Arguments) -> Result<Status> {
    if arguments.paths.iter().any(|path| path.as_os_str() == "-") {
        bail!("stdin cannot be mended in place; run `kubemend` with no command");
    }
    if let Some(path) =
        arguments.paths.iter().find(|path| path.metadata().is_ok_and(|own| !own.is_file() && !own.is_dir()))
    {
        bail!(
            "{} is no regular file, so it cannot be mended in place; run `kubemend` with no command",
            path.display()
        );
    }
    let options = config::complete(arguments.options)?;
    let plan = plan::build(&options)?;
    let input::Read { render, files, gaps } = input::read(&arguments.paths, &options, Depth::Everything)?;
    let audit = mending::audit_of(&options, &plan, plan.run(render)?, gaps)?;
    if mending::fails(&options, &audit) {
        return Ok(Status::Findings);
    }
    let outcome = &audit.parts[0].outcome;
    let has_objects = |stream: &usize| {
        outcome
            .original
            .stream_documents(*stream)
            .iter()
            .any(|own| outcome.original.objects_in(*own).next().is_some())
    };
    let read = contents(&files, &outcome.original, (0..files.len()).filter(has_objects));
    let edited = contents(
        &files,
        &outcome.mended,
        (0..files.len()).filter(|stream| outcome.mended.is_edited(*stream)),
    );
    let [new, old] =
        [&edited, &read].map(|all| Vec::from_iter(all.iter().map(|(path, bytes)| (*path, bytes.as_ref()))));
    save::unless_changed(&new, &old)?;
    let changed = format!("kubemend: changed {} of {}\n", edited.len(), report::count(files.len(), "file"));
    helm::tell(&(report::summary::render(&audit) + &changed), News::Progress);
    Ok(Status::Clean)
}

fn contents<'r>(
    files: &'r [PathBuf],
    render: &'r Render,
    streams: impl Iterator<Item = usize>,
) -> Vec<(&'r Path, Vec<u8>)> {
    streams.map(|stream| (files[stream].as_path(), render.bytes(stream))).collect()
}
