//! The file of known findings.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::yaml::{DEFAULT_MAX_BYTES, OwnFile, block_text};

pub const MAX_BYTES: u64 = DEFAULT_MAX_BYTES;
/// So many stay within the limit on the values of a file.
const MAX_ENTRIES: usize = 200_000;
const HEAD: &str = "# Known findings. `kubemend check --update-baseline` writes this file.\nversion: 1\n";

/// A finding is known by its fingerprint alone.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Known {
    #[serde(default, rename = "in", skip_serializing_if = "String::is_empty")]
    pub scope: String,
    pub object: String,
    pub policy: String,
    pub path: String,
    pub fingerprint: String,
    /// The file or folder that it was found in. Only a run that reads it can find the entry stale.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub from: String,
    /// Likewise, the flags of the run that found it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub with: String,
}

/// The file as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    version: u32,
    findings: Vec<Known>,
}

/// The findings that a user has accepted, so that only new ones fail a check.
#[derive(Debug, Default)]
pub struct Baseline {
    pub entries: BTreeSet<Known>,
    fingerprints: HashSet<String>,
}

impl Baseline {
    pub fn new(entries: impl IntoIterator<Item = Known>) -> Self {
        let entries = BTreeSet::from_iter(entries);
        Self { fingerprints: entries.iter().map(|known| known.fingerprint.clone()).collect(), entries }
    }

    pub fn read(file: &OwnFile) -> Result<Self> {
        let written: Written = file.parse()?;
        file.require_version(written.version)?;
        Ok(Self::new(written.findings))
    }

    pub fn knows(&self, finding: &Known) -> bool {
        self.fingerprints.contains(&finding.fingerprint)
    }

    pub fn text(&self) -> Result<String> {
        let mut text = HEAD.to_owned();
        write!(text, "{}", block_text(&json!({"findings": self.entries})))?;
        if text.len() as u64 > MAX_BYTES || self.entries.len() > MAX_ENTRIES {
            bail!(
                "a baseline of {} findings is past the limit of {MAX_ENTRIES} findings and 64 MiB; --ignore the commonest policy",
                self.entries.len()
            );
        }
        Ok(text)
    }
}

impl std::fmt::Display for Known {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} at {} {}", self.policy, self.object, self.path)?;
        if self.scope.is_empty() { Ok(()) } else { write!(f, " in {}", self.scope) }
    }
}
