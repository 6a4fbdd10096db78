//! The flags of `--render`. None is a variable or a config key, so that only the command line starts a program.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::Args;

use super::input;
use super::options::Options;
use crate::engine::Plan;
use crate::facts::names::is_dns_label;
use crate::gitops::{Layout, PLAIN_HTTP, Request};
use crate::policy::KUBERNETES;
use crate::renderers::helm::Release;
use crate::renderers::manifests::scalar_text;
use crate::renderers::remote::{self, Remote};
use crate::renderers::settings::{self, Typing};
use crate::renderers::values::{self, ValuesFile};
use crate::report::redact::{self, HIDDEN};
use crate::system::program::Limits;

#[derive(Args)]
#[command(next_help_heading = "Rendering")]
pub struct Rendering {
    /// Render the charts, kustomizations, HelmReleases and Applications in PATH, with helm and kustomize
    #[arg(long)]
    pub render: bool,
    /// A values file for the chart
    #[arg(short = 'f', long, value_name = "FILE", requires = "render")]
    values: Vec<PathBuf>,
    /// A value for the chart, as Helm takes it
    #[arg(long, value_name = "KEY=VALUE", requires = "render")]
    set: Vec<String>,
    /// The same, taken as a text even if it looks like a number or a boolean
    #[arg(long, value_name = "KEY=VALUE", requires = "render")]
    set_string: Vec<String>,
    /// The version of Kubernetes; short for --assume kubernetes=VERSION
    #[arg(long, value_name = "VERSION", requires = "render")]
    pub kube_version: Option<String>,
    /// The repository of the chart that PATH names. An oci:// URL or REPOSITORY/CHART needs none
    #[arg(long, value_name = "URL", requires = "render")]
    repo: Option<String>,
    /// The version of a remote chart [default: its latest]
    #[arg(long, value_name = "VERSION", requires = "render")]
    version: Option<String>,
    /// Reach a chart's registry without TLS
    #[arg(long, requires = "render")]
    plain_http: bool,
    /// The name of the chart's release [default: release-name]
    #[arg(long, value_name = "NAME", requires = "render")]
    release: Option<String>,
    /// The APIs that charts find in the cluster, such as monitoring.coreos.com/v1
    #[arg(long, value_name = "API", value_delimiter = ',', requires = "render")]
    api_versions: Vec<String>,
    /// Render only what is local or cached
    #[arg(long, requires = "render")]
    offline: bool,
    /// The most seconds that one run of helm or kustomize may take
    #[arg(long, value_name = "SECONDS", default_value = "120", requires = "render")]
    render_timeout: NonZeroU32,
}

impl Rendering {
    pub fn request(self, paths: Vec<PathBuf>, options: &Options, plan: &Plan) -> Result<Request> {
        if paths.is_empty() || paths.iter().any(|path| path.as_os_str() == "-") {
            bail!("--render takes a chart, a kustomization or a folder, as in `kubemend check --render .`");
        }
        let mut release = Release {
            name: self.release.clone().unwrap_or("release-name".to_owned()),
            namespace: options.namespace.clone().unwrap_or("default".to_owned()),
            api_versions: self.api_versions.clone(),
            kube_version: plan
                .context
                .assumptions
                .get(KUBERNETES)
                .cloned()
                .flatten()
                .map(|version| version.to_string()),
            ..Release::of(PathBuf::new())
        };
        for file in &self.values {
            release.files.push(ValuesFile::read(file)?);
        }
        for line in &self.set {
            release.settings.extend(settings::parse(line, Typing::Guessed).context("in --set")?);
        }
        for line in &self.set_string {
            release.settings.extend(settings::parse(line, Typing::Text).context("in --set-string")?);
        }
        let (remote, flags) = (self.remote(&paths)?, self.flags(options, &release));
        Ok(Request {
            paths,
            layout: Layout {
                excluded: options.exclusion()?,
                sources: options.sources.clone(),
                clusters: options.clusters.clone(),
                environments: options.environments.clone(),
            },
            base: None,
            release,
            remote,
            flags,
            is_offline: self.offline,
            vary: None,
            most_time: None,
            traces: false,
            applies_own_patches: true,
            writes_patches: false,
            limits: Limits {
                max_bytes: input::limit(options)?,
                timeout: Duration::from_secs(self.render_timeout.get().into()),
            },
            passes_unreadable: options.pass_unreadable == Some(true),
        })
    }

    /// As for Helm, a name that is no path here may be a chart elsewhere.
    fn remote(&self, paths: &[PathBuf]) -> Result<Option<Remote>> {
        let name = paths[0].to_string_lossy().into_owned();
        let is_alias = self.repo.is_none() && is_repository_and_chart(&name);
        if self.repo.is_none() && !is_alias && !remote::is_url(&name) {
            if self.version.is_some() || self.plain_http {
                bail!(
                    "--version and --plain-http are for a chart in a repository or registry, and {name} is none"
                );
            }
            return Ok(None);
        }
        if paths.len() > 1 {
            bail!("{name} is not on disk, and a remote chart must be the only PATH");
        }
        let (url, chart) = match &self.repo {
            Some(repository) => (repository.clone(), Some(name)),
            None => (name, None),
        };
        Ok(Some(Remote {
            url,
            chart,
            version: self.version.clone(),
            is_plain_http: self.plain_http,
            is_alias,
        }))
    }

    /// Those that a command must repeat to give the same render, with the credentials hidden.
    fn flags(&self, options: &Options, release: &Release) -> Vec<(&'static str, String)> {
        let mut flags = Vec::new();
        let single = [
            ("--repo", &self.repo),
            ("--version", &self.version),
            ("--release", &self.release),
            ("--namespace", &options.namespace),
        ];
        for (flag, value) in single {
            flags.extend(value.clone().map(|value| (flag, value)));
        }
        if self.plain_http {
            flags.push((PLAIN_HTTP, String::new()));
        }
        flags.extend(options.assume.iter().map(|assumption| ("--assume", assumption.clone())));
        flags.extend(self.api_versions.iter().map(|api| ("--api-versions", api.clone())));
        flags.extend(self.values.iter().map(|file| ("--values", file.display().to_string())));
        let credentials = redact::credentials_among(&release.values_over(values::none()));
        for mut setting in release.settings.iter().cloned() {
            let mut texts = values::scalars(&setting.value).into_iter().filter_map(scalar_text);
            if texts.any(|text| credentials.contains(&text)) {
                setting.value = HIDDEN.into();
            }
            flags.push((setting.flag(), setting.to_string()));
        }
        flags
    }
}

/// Below a folder that exists, it is more likely a misspelt path.
fn is_repository_and_chart(name: &str) -> bool {
    let Some((repository, chart)) = name.split_once('/') else { return false };
    repository.starts_with(char::is_alphanumeric) && is_dns_label(chart) && !Path::new(repository).exists()
}
