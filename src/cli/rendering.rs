//! The flags of `--render`. None is a variable or a config key, so that only the command line starts a program.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::Args;

use super::input;
use super::options::Options;
use crate::engine::Plan;
use crate::gitops::{Layout, Request};
use crate::policy::KUBERNETES;
use crate::renderers::helm::Release;
use crate::renderers::manifests::scalar_text;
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
        let files = self.values.iter().map(|file| file.display().to_string()).collect();
        let flags: [(&'static str, Vec<String>); 6] = [
            ("--release", Vec::from_iter(self.release)),
            ("--namespace", Vec::from_iter(options.namespace.clone())),
            ("--assume", options.assume.clone()),
            ("--api-versions", self.api_versions),
            ("--values", files),
            ("--set", shown_settings(&release)),
        ];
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
            flags: flags
                .into_iter()
                .flat_map(|(flag, values)| values.into_iter().map(move |value| (flag, value)))
                .collect(),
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
}

/// One for each key, with the credentials hidden.
fn shown_settings(release: &Release) -> Vec<String> {
    let credentials = redact::credentials_among(&release.values_over(values::none()));
    let mut shown = Vec::new();
    for mut setting in release.settings.iter().cloned() {
        let mut texts = values::scalars(&setting.value).into_iter().filter_map(scalar_text);
        if texts.any(|text| credentials.contains(&text)) {
            setting.value = HIDDEN.into();
        }
        shown.push(setting.to_string());
    }
    shown
}
