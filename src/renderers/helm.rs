//! `helm template`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::Value;

use super::kustomize;
use super::settings::{self, Setting, Typing};
use super::values::{self, ValuesFile};
use crate::api::served;
use crate::report::patches::is_ours;
use crate::report::redact;
use crate::system::program::{Invocation, Limits};
use crate::system::temporary::{self, TempFolder};
use crate::yaml::printable;

/// From here on, a template prints a number of a values file as `1e+06`.
const FIRST_NUMBER_WITH_EXPONENT: u64 = 1_000_000;

/// All that decides a chart's render.
#[derive(Debug, Clone, Default)]
pub struct Release {
    pub chart: PathBuf,
    pub name: String,
    pub namespace: String,
    pub files: Vec<ValuesFile>,
    /// They beat the files.
    pub values: Value,
    /// They beat all else, and a later one beats an earlier.
    pub settings: Vec<Setting>,
    pub api_versions: Vec<String>,
    pub kube_version: Option<String>,
    pub skips_crds: bool,
    pub skips_hooks: bool,
    pub skips_tests: bool,
    pub is_upgrade: bool,
    /// As a HelmRelease has them.
    pub post_renderers: Vec<Value>,
    /// Flux adds it after those.
    pub common_metadata: Value,
}

impl Release {
    pub fn of(chart: PathBuf) -> Self {
        Self { chart, values: values::none(), ..Self::default() }
    }

    /// `chart` must be a copy of ours.
    pub fn render(&self, limits: Limits) -> Result<Vec<u8>> {
        let folder = TempFolder::new()?;
        let mut files = Vec::new();
        for (index, file) in self.files.iter().enumerate() {
            let path = folder.path().join(format!("values-{index}.yaml"));
            temporary::write(&path, &file.bytes)?;
            files.push(path);
        }
        let (values, integers) = self.values_for_stdin();
        let helm = Invocation::new("helm", &["template"])
            .flag("namespace", [&self.namespace])
            .switch("include-crds", !self.skips_crds)
            .switch("no-hooks", self.skips_hooks)
            .switch("skip-tests", self.skips_tests)
            .flag("kube-version", &self.kube_version)
            .switch("is-upgrade", self.is_upgrade)
            .flag("api-versions", &self.api_versions)
            // By itself, Helm offers no kind, and not every built-in group.
            .flag("api-versions", [served::apis(self.kube_version.as_deref()).join(",")])
            .flag("values", files)
            .flag("values", ["-"])
            .flag("set", integers)
            .operands([PathBuf::from(&self.name), self.chart.clone()]);
        // JSON allows characters that YAML takes for a line end, or refuses.
        let mut render = with_every_source(helm.run(printable(&values.to_string()).as_bytes(), limits)?);
        for post_renderer in &self.post_renderers {
            let mut rendered = kustomize::post_render(render, post_renderer, limits);
            if is_ours(post_renderer) {
                rendered = rendered
                    .context("kubemend's patches are stale, so run `kubemend patches --render --write PATH`");
            }
            render = rendered?;
        }
        if self.common_metadata.is_null() {
            return Ok(render);
        }
        kustomize::with_common_metadata(render, &self.common_metadata)
    }

    /// The values with the settings applied, and the settings that are still arguments: only `--set` gives
    /// a template an integer rather than a float. A secret one goes as whatever prints alike.
    fn values_for_stdin(&self) -> (Value, Vec<String>) {
        let given = self.values_over(values::none());
        let mut values = self.values.clone();
        for setting in &self.settings {
            // An index changes one item of a list that a file may hold.
            let key = setting.key();
            let value = if setting.is_in_a_list() { values::get(&given, &key) } else { &setting.value };
            Setting::new(&key, value.clone()).apply(&mut values);
        }
        let credentials = redact::credentials_among(&given);
        let mut integers = Vec::new();
        for mut setting in self.settings.iter().flat_map(Setting::items) {
            let Some(number) = setting.value.as_i64() else { continue };
            if given.pointer(&setting.pointer()) != Some(&setting.value) {
                continue;
            }
            if !setting.is_secret && !credentials.contains(&number.to_string()) {
                integers.push(setting.to_string());
            } else if number.unsigned_abs() >= FIRST_NUMBER_WITH_EXPONENT {
                setting.value = number.to_string().into();
                setting.apply(&mut values);
            }
        }
        (values, integers)
    }

    /// With lines of `--set` that we have written ourselves.
    pub fn with_settings(mut self, lines: &[String]) -> Self {
        for line in lines {
            self.settings.extend(settings::parse(line, Typing::Guessed).unwrap_or_default());
        }
        self
    }

    /// The chart's `defaults` with the release's values over them.
    pub fn values_over(&self, mut defaults: Value) -> Value {
        let mut given = values::none();
        for file in &self.files {
            values::merge(&mut given, &file.values);
        }
        values::merge(&mut given, &self.values);
        for setting in &self.settings {
            setting.apply(&mut given);
        }
        values::merge(&mut defaults, &given);
        defaults
    }
}

/// Helm names a file of `crds/` only above its first document.
fn with_every_source(render: Vec<u8>) -> Vec<u8> {
    let mut lines = render.split_inclusive(|byte| *byte == b'\n').peekable();
    let (mut named, mut source): (Vec<u8>, &[u8]) = (Vec::with_capacity(render.len()), &[]);
    while let Some(line) = lines.next() {
        named.extend(line);
        if line.trim_ascii_end() != b"---" {
            continue;
        }
        match lines.peek() {
            Some(next) if next.starts_with(b"# Source: ") => source = next,
            Some(_) => named.extend(source),
            None => {}
        }
    }
    named
}
