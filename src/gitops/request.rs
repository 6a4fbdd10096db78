//! What the user has asked to have rendered.

use std::path::PathBuf;
use std::time::Duration;

use super::layout::Layout;
use crate::renderers::helm::Release;
use crate::renderers::remote::Remote;
use crate::system::program::Limits;

/// The one of `Request::flags` that has no value.
pub const PLAIN_HTTP: &str = "--plain-http";

#[derive(Clone)]
pub struct Request {
    pub paths: Vec<PathBuf>,
    pub layout: Layout,
    /// The chart to download, where the one path names none on disk.
    pub remote: Option<Remote>,
    /// The revision to compare with.
    pub base: Option<String>,
    /// For a chart that no HelmRelease or Application deploys. Its own `chart` is empty.
    pub release: Release,
    /// Those that were given for it, to repeat in a command. Credentials are hidden.
    pub flags: Vec<(&'static str, String)>,
    pub is_offline: bool,
    /// The most renders of each chart, if its values are to be varied.
    pub vary: Option<usize>,
    /// For that search of each chart.
    pub most_time: Option<Duration>,
    /// Whether to look for each finding's line and cure.
    pub traces: bool,
    /// Whether a HelmRelease gets the patches that we wrote into it.
    pub applies_own_patches: bool,
    pub writes_patches: bool,
    pub limits: Limits,
    pub passes_unreadable: bool,
}

impl Request {
    /// Those of its flags that choose among the renders of one source.
    pub fn choosing_flags(&self) -> Vec<String> {
        let flags = self
            .flags
            .iter()
            .filter(|(flag, _)| !["--assume", "--version", "--repo", PLAIN_HTTP].contains(flag));
        flags.map(|(flag, value)| format!("{flag}={value}")).collect()
    }
}
