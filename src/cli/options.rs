//! The options. Each is a flag, a `KUBEMEND_*` variable and a config key, all declared here once.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use clap::builder::BoolishValueParser;
use clap::{Arg, Args, ValueEnum};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::engine::Exemption;
use crate::finding::Severity;
use crate::gitops::{Cluster, Environment};
use crate::policy::Mode;
use crate::system::folder::{self, Exclusion};
use crate::yaml::OwnFile;

// The headings of `--help`.
const CLUSTER: &str = "What is known of the cluster";
const EDITS: &str = "What is changed";
const POLICIES: &str = "Policies";
const REPORTS: &str = "Reports and exit status";
const LIMITS: &str = "Limits";

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FailOn {
    Error,
    Warning,
    Never,
}

impl FailOn {
    pub fn trips(self, mut severities: impl Iterator<Item = Severity>) -> bool {
        severities.any(|severity| self == Self::Warning || self == Self::Error && severity == Severity::Error)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FunctionMode {
    /// Print the mended resources.
    Mend,
    /// Change nothing, and fail on an error.
    Validate,
}

/// A number of bytes, or a size such as `200MiB`.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Size {
    Bytes(u64),
    Text(String),
}

impl From<String> for Size {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

#[derive(Clone, Default, Args, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[command(about = None, long_about = None, mut_args = without_empty_variable)]
#[schemars(title = "kubemend configuration")]
pub struct Options {
    /// The version of this format: 1
    #[arg(skip)]
    pub version: Option<u32>,

    /// The release's namespace, for objects that state none
    #[arg(short, long, env = "KUBEMEND_NAMESPACE", help_heading = CLUSTER)]
    pub namespace: Option<String>,

    /// Also apply the repairs that guess or give something up
    #[arg(long, env = "KUBEMEND_UNSAFE_FIXES", help_heading = EDITS, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    #[serde(alias = "unsafe-fixes")]
    pub unsafe_fixes: Option<bool>,

    /// What the cluster runs, such as cert-manager or prometheus-operator=0.91.0
    #[arg(long, env = "KUBEMEND_ASSUME", help_heading = CLUSTER, value_name = "NAME[=VERSION]", value_delimiter = ',')]
    pub assume: Vec<String>,

    /// Other releases or a dump of the cluster, to look references up in; never edited
    #[arg(long, env = "KUBEMEND_CONTEXT", help_heading = CLUSTER, value_name = "PATH", value_delimiter = ',')]
    pub context: Vec<PathBuf>,

    /// The input and the context are all that there is, so a reference to nothing is an error
    #[arg(long, env = "KUBEMEND_COMPLETE", help_heading = CLUSTER, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub complete: Option<bool>,

    /// The installed render: `helm get manifest`, an older render or a dump of the cluster
    #[arg(long, env = "KUBEMEND_PREVIOUS", help_heading = CLUSTER, value_name = "PATH")]
    pub previous: Option<PathBuf>,

    /// A kustomization whose patches are applied before the mends
    #[arg(long, env = "KUBEMEND_PATCHES", help_heading = EDITS, value_name = "FILE", value_delimiter = ',')]
    pub patches: Vec<PathBuf>,

    /// Pass the render on unmended, and tell what would be done
    #[arg(long, env = "KUBEMEND_REPORT_ONLY", help_heading = EDITS, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    #[serde(alias = "report-only")]
    pub report_only: Option<bool>,

    /// Run only these policies, even if they are off
    #[arg(long, env = "KUBEMEND_SELECT", help_heading = POLICIES, value_name = "POLICY", value_delimiter = ',')]
    pub select: Vec<String>,

    /// Do not run these policies
    #[arg(long, env = "KUBEMEND_IGNORE", help_heading = POLICIES, value_name = "POLICY", value_delimiter = ',')]
    pub ignore: Vec<String>,

    /// Files or folders of your own policies, references and products
    #[arg(long, env = "KUBEMEND_POLICY", help_heading = POLICIES, value_name = "PATH", value_delimiter = ',')]
    pub policy: Vec<PathBuf>,

    /// The config file to use instead of the nearest .kubemend.yaml
    #[arg(long, env = "KUBEMEND_CONFIG", value_name = "FILE")]
    pub config: Option<PathBuf>,

    /// Also write the JSON report to this file
    #[arg(long, env = "KUBEMEND_REPORT", help_heading = REPORTS, value_name = "FILE")]
    pub report: Option<PathBuf>,

    /// The file of known findings, which fail no run
    #[arg(long, env = "KUBEMEND_BASELINE", help_heading = REPORTS, value_name = "FILE")]
    pub baseline: Option<PathBuf>,

    /// Record the policies that mended an object in its kubemend/mended annotation
    #[arg(long, env = "KUBEMEND_ANNOTATE", help_heading = EDITS, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub annotate: Option<bool>,

    /// Exit with 1 on such a finding; the filter and `fix` count only those left unmended
    #[arg(long, env = "KUBEMEND_FAIL_ON", help_heading = REPORTS, value_name = "LEVEL")]
    #[serde(alias = "fail-on")]
    pub fail_on: Option<FailOn>,

    /// Write no comment beside a mend
    #[arg(long, env = "KUBEMEND_NO_COMMENTS", help_heading = EDITS, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    #[serde(alias = "no-comments")]
    pub no_comments: Option<bool>,

    /// Pass on a document that cannot be read, instead of failing
    #[arg(long, env = "KUBEMEND_PASS_UNREADABLE", help_heading = LIMITS, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    #[serde(alias = "pass-unreadable")]
    pub pass_unreadable: Option<bool>,

    /// The most input to read, such as 200MiB [default: 64MiB]
    #[arg(long, env = "KUBEMEND_MAX_SIZE", help_heading = LIMITS, value_name = "SIZE")]
    #[serde(alias = "max-size")]
    pub max_size: Option<Size>,

    /// What each policy does, by its id
    #[arg(skip)]
    pub policies: BTreeMap<String, Mode>,

    /// Objects to leave alone
    #[arg(skip)]
    pub exempt: Vec<Exemption>,

    /// Globs of the files and folders to pass over, from the top of the checkout
    #[arg(skip)]
    pub exclude: Vec<String>,

    /// For --render: the local checkout of each other git repository, by its URL
    #[arg(skip)]
    pub sources: BTreeMap<String, PathBuf>,

    /// For --render: the clusters that Argo CD's generators find
    #[arg(skip)]
    pub clusters: Vec<Cluster>,

    /// For --render: the ways in which a root chart is installed, by name
    #[arg(skip)]
    pub environments: BTreeMap<String, Environment>,

    /// Whether the filter and the Kustomize function mend
    #[arg(skip)]
    pub mode: Option<FunctionMode>,

    /// The config file that was read, to point into
    #[arg(skip)]
    #[serde(skip)]
    pub origin: Option<Rc<OwnFile>>,

    /// The paths that a config has named which the user has not
    #[arg(skip)]
    #[serde(skip)]
    pub named_by_checkout: Vec<PathBuf>,
}

impl Options {
    /// These options, with the gaps filled from `weaker`.
    pub fn over(self, weaker: Self) -> Self {
        fn list<T>(stronger: Vec<T>, weaker: Vec<T>) -> Vec<T> {
            if stronger.is_empty() { weaker } else { stronger }
        }
        // To select a policy is also to overrule a weaker layer that ignores it.
        let ignored: Vec<String> = weaker.ignore.into_iter().filter(|id| !self.select.contains(id)).collect();
        let mut named_by_checkout = weaker.named_by_checkout;
        named_by_checkout.retain(|path| self.paths().all(|given| given != path));
        named_by_checkout.extend_from_slice(&self.named_by_checkout);
        Self {
            version: None,
            namespace: self
                .namespace
                .filter(|name| !name.is_empty())
                .or(weaker.namespace)
                .filter(|name| !name.is_empty()),
            unsafe_fixes: self.unsafe_fixes.or(weaker.unsafe_fixes),
            assume: list(self.assume, weaker.assume),
            context: list(self.context, weaker.context),
            complete: self.complete.or(weaker.complete),
            previous: self.previous.or(weaker.previous),
            patches: list(self.patches, weaker.patches),
            report_only: self.report_only.or(weaker.report_only),
            select: list(self.select, weaker.select),
            ignore: list(self.ignore, ignored),
            policy: list(self.policy, weaker.policy),
            config: self.config.or(weaker.config),
            report: self.report.or(weaker.report),
            baseline: self.baseline.or(weaker.baseline),
            annotate: self.annotate.or(weaker.annotate),
            named_by_checkout,
            fail_on: self.fail_on.or(weaker.fail_on),
            no_comments: self.no_comments.or(weaker.no_comments),
            pass_unreadable: self.pass_unreadable.or(weaker.pass_unreadable),
            max_size: self.max_size.or(weaker.max_size),
            policies: weaker.policies.into_iter().chain(self.policies).collect(),
            exempt: [self.exempt, weaker.exempt].concat(),
            exclude: [self.exclude, weaker.exclude].concat(),
            sources: weaker.sources.into_iter().chain(self.sources).collect(),
            clusters: list(self.clusters, weaker.clusters),
            environments: weaker.environments.into_iter().chain(self.environments).collect(),
            mode: self.mode.or(weaker.mode),
            origin: self.origin.or(weaker.origin),
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        let files = [&self.config, &self.report, &self.baseline, &self.previous].into_iter().flatten();
        self.policy.iter().chain(&self.context).chain(&self.patches).chain(self.sources.values()).chain(files)
    }

    /// The same, as the checkout's choice and not the user's.
    pub fn of_checkout(self) -> Self {
        Self { named_by_checkout: self.paths().cloned().collect(), ..self }
    }

    /// For reading evidence, which may well lie in a folder that is not to be checked.
    pub fn excluding_nothing(&self) -> Self {
        Self { exclude: Vec::new(), ..self.clone() }
    }

    pub fn exclusion(&self) -> anyhow::Result<Exclusion> {
        let mut globs = Vec::new();
        for pattern in &self.exclude {
            globs.push(folder::glob(pattern).map_err(|error| self.error_at(pattern, &error.to_string()))?);
        }
        Ok(Exclusion(globs))
    }

    /// For a command that edits files.
    pub fn refuse_validate_mode(&self) -> anyhow::Result<()> {
        if self.mode == Some(FunctionMode::Validate) {
            anyhow::bail!(
                self.error_at("mode", "`mode: validate` asks for no edits, and this command edits files")
            );
        }
        if self.report_only == Some(true) {
            let cause =
                "--report-only asks for no edits, and this command edits files; pass --report-only=false";
            anyhow::bail!(self.error_at("reportOnly", cause));
        }
        Ok(())
    }

    /// An error about `word`, at its place in the config file if it came from there.
    pub fn error_at(&self, word: &str, cause: &str) -> anyhow::Error {
        let in_file = self.origin.as_ref().and_then(|file| Some(file.error(&file.find(word)?, cause)));
        in_file.unwrap_or_else(|| anyhow::anyhow!("{cause}"))
    }
}

/// Hosts pass a variable that the user left out as an empty one. Help does not show their values.
fn without_empty_variable(argument: Arg) -> Arg {
    match argument.get_env().map(std::env::var_os) {
        Some(Some(value)) if value.is_empty() => argument.env(None),
        Some(_) => argument.hide_env_values(true),
        None => argument,
    }
}
