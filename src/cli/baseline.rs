//! Reads and updates the file that `--baseline` names.

use anyhow::{Context, Result, bail};

use super::options::Options;
use crate::report::audit::Audit;
use crate::report::baseline::{Baseline, MAX_BYTES};
use crate::report::count;
use crate::system::stderr::{self, News};
use crate::system::{files, save};
use crate::yaml::{OwnFile, printable};

pub fn read(options: &Options) -> Result<Option<Baseline>> {
    let Some(path) = &options.baseline else { return Ok(None) };
    if !path.exists() {
        bail!(
            "the baseline {} does not exist; to write it, add `--update-baseline` to a check of the same input",
            path.display()
        );
    }
    let file = OwnFile::with_limit(&path.display().to_string(), files::read(path, MAX_BYTES)?, MAX_BYTES)?;
    Ok(Some(Baseline::read(&file)?))
}

/// What is there already, which must be a baseline or nothing.
pub fn read_to_update(options: &Options) -> Result<Option<Baseline>> {
    let path = options.baseline.as_ref().context("--update-baseline needs --baseline FILE")?;
    let is_written = path.metadata().is_ok_and(|metadata| metadata.len() > 0);
    if is_written { read(options).context("--update-baseline replaces only a baseline") } else { Ok(None) }
}

/// The entries of what was not looked for are kept.
pub fn update(options: &Options, audit: &mut Audit<'_>) -> Result<()> {
    let Some(path) = &options.baseline else { return Ok(()) };
    if audit.object_count() == 0 {
        bail!("the baseline {} is left as it is, as nothing was checked", path.display());
    }
    let mut found = Vec::new();
    for part in audit.parts_and_remarks() {
        found.extend(part.outcome.verdicts.iter().map(|verdict| audit.entry_for(part, verdict)));
    }
    found.extend(audit.failures.iter().map(|failure| audit.entry_for_failure(failure)));
    let found = Baseline::new(found);
    let mut kept = audit.baseline.take().unwrap_or_default().entries;
    // One that does not say where it is from gives way to one that does.
    kept.retain(|known| !(audit.has_looked_for(known) || known.from.is_empty() && found.knows(known)));
    let baseline = Baseline::new(found.entries.into_iter().chain(kept));
    save::one(path, baseline.text()?.as_bytes())?;
    let said = format!("kubemend: wrote {} to {}", count(baseline.entries.len(), "finding"), path.display());
    stderr::tell(&(printable(&said) + "\n"), News::Progress);
    audit.baseline = Some(baseline);
    Ok(())
}
