//! `kubemend patches`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;

use super::mending::{Input, Purpose};
use super::status::Status;
use super::{mending, output};
use crate::gitops;
use crate::report::audit::Audit;
use crate::report::patches::{self, Format};
use crate::report::summary;
use crate::system::save;
use crate::system::stderr::{self, News};
use crate::yaml::printable;

#[derive(Args)]
pub struct Arguments {
    /// The key to print the patches under
    #[arg(long, default_value = "kustomize")]
    format: Format,
    /// Write the objects that repairs add to this file, instead of as comments
    #[arg(long, value_name = "FILE")]
    objects: Option<PathBuf>,
    /// Keep the mends in each HelmRelease's postRenderers, as one entry
    #[arg(long, requires = "render", conflicts_with_all = ["objects", "check"])]
    write: bool,
    /// Exit with 1 if --write would change a file
    #[arg(long, requires = "render", conflicts_with = "objects")]
    check: bool,
    #[command(flatten)]
    input: Input,
}

pub fn run(arguments: Arguments) -> Result<Status> {
    let Arguments { format, objects, write, check, input } = arguments;
    let purpose = Purpose {
        omits_own_patches: true,
        writes_patches: write || check,
        edits_files: write,
        ..Purpose::default()
    };
    mending::with_audit(input, purpose, |_, _, audit| {
        let (status, notes) = if write || check {
            keep_current(audit, write)?
        } else {
            (Status::Clean, print(audit, format, objects)?)
        };
        let notes =
            notes.iter().map(|note| format!("kubemend: {}\n", printable(&audit.redaction().sentence(note))));
        stderr::tell(&(summary::of_left(audit) + &notes.collect::<String>()), News::Progress);
        Ok(status)
    })
}

/// Returns what the patches leave out.
fn print(audit: &Audit<'_>, format: Format, objects_file: Option<PathBuf>) -> Result<Vec<String>> {
    let (mut text, mut objects, mut omissions) = (String::new(), String::new(), Vec::new());
    for part in &audit.parts {
        let mut patches = patches::render(&part.outcome, format, audit.redaction());
        if objects_file.is_none() && !patches.objects.is_empty() {
            patches
                .omissions
                .push("--objects FILE writes those objects to a file that you can commit".to_owned());
            patches.text.extend(patches.objects.lines().map(patches::comment_line));
        }
        let heading = if audit.parts.len() > 1 { part.origin.name.as_ref() } else { None };
        match heading {
            None => text += &patches.text,
            Some(_) if patches.post_renderer.is_none() && patches.omissions.is_empty() => {}
            Some(name) => text += &format!("---\n{}{}", patches::comment_line(name), patches.text),
        }
        objects += &patches.objects;
        omissions.extend(patches.omissions);
    }
    if let Some(path) = objects_file {
        let has_empty = audit.outcomes().any(|outcome| outcome.original.object_count() == 0);
        if path.is_file() && (has_empty || audit.parts.is_empty() || !audit.failures.is_empty()) {
            bail!("{} is left as it is, as a render is empty or has failed", path.display());
        }
        mending::write_beside(audit, &path, &objects)?;
    }
    output::print(text.as_bytes())?;
    Ok(omissions)
}

fn keep_current(audit: &Audit<'_>, writes: bool) -> Result<(Status, Vec<String>)> {
    let rewrites = gitops::rewrites(audit)?;
    if writes {
        let old: Vec<(&Path, &[u8])> =
            rewrites.files.iter().map(|(path, old, _)| (path.as_path(), &old[..])).collect();
        let new: Vec<(&Path, &[u8])> =
            rewrites.files.iter().map(|(path, _, new)| (path.as_path(), &new[..])).collect();
        save::unless_changed(&new, &old)?;
    }
    let status = Status::failing_if(rewrites.is_stuck || !writes && !rewrites.stale.is_empty());
    let mut notes = rewrites.omissions;
    for name in &rewrites.stale {
        notes.push(if writes {
            format!("updated the patches of {name}")
        } else {
            format!("the patches of {name} are stale; --write in place of --check updates them")
        });
    }
    if notes.is_empty() && audit.failures.is_empty() {
        notes.push("no HelmRelease needs a change".to_owned());
    }
    Ok((status, notes))
}
