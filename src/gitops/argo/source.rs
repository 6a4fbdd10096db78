//! One source of an Application, and the variables that Argo CD fills in there.

use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use regex::{Captures, Regex};
use serde_json::Value;

use crate::gitops::checkout::Checkout;
use crate::gitops::revision::Revision;
use crate::renderers::manifests::{items, scalar_text, text};

static VARIABLE: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\$(?:\{([^}]*)\}|(\w+|\$))").ok());

/// An entry of an Application's `sources`, or its one `source`.
#[derive(Clone, Copy)]
pub struct Source<'s> {
    pub application: &'s Value,
    pub spec: &'s Value,
    pub checkout: &'s Checkout,
}

pub fn all(application: &Value) -> Vec<&Value> {
    let spec = &application["spec"];
    if spec["sourceHydrator"].is_object() {
        vec![&spec["sourceHydrator"]["drySource"]]
    } else if items(&spec["sources"]).next().is_some() {
        items(&spec["sources"]).collect()
    } else {
        vec![&spec["source"]]
    }
}

impl Source<'_> {
    /// The top folder of its git repository.
    pub fn top(self) -> Result<PathBuf> {
        let url = text(&self.spec["repoURL"]).context("a source has no repoURL")?;
        self.checkout.source(url, Revision::of_argo(&self.spec["targetRevision"]))
    }

    /// Where a file's path starts if not at the chart, as for `$values/prod.yaml`, and the path from there.
    pub fn locate(self, path: &str) -> Result<(Option<PathBuf>, String)> {
        if path.contains("://") {
            bail!("a values file is a URL, and kubemend downloads none");
        }
        let referring = path.strip_prefix('$').and_then(|rest| rest.split_once('/'));
        let Some((name, rest)) = referring.filter(|(name, _)| !name.contains("ARGOCD_APP_")) else {
            return Ok((None, self.expand(path)));
        };
        let other = all(self.application).into_iter().find(|other| other["ref"] == name);
        let spec = other.with_context(|| format!("no source has the ref {name}"))?;
        Ok((Some(Self { spec, ..self }.top()?), self.expand(rest)))
    }

    /// An unknown variable is empty. Those that name the commit stay, as there is none yet.
    pub fn expand(self, written: &str) -> String {
        let Some(pattern) = VARIABLE.as_ref() else { return written.to_owned() };
        pattern.replace_all(written, |found: &Captures<'_>| self.variable(found)).into_owned()
    }

    fn variable(self, found: &Captures<'_>) -> String {
        let name = found.get(1).or(found.get(2)).map_or("", |name| name.as_str());
        let value = match name {
            "$" => return "$".to_owned(),
            "ARGOCD_APP_NAME" => &self.application["metadata"]["name"],
            "ARGOCD_APP_NAMESPACE" => &self.application["spec"]["destination"]["namespace"],
            "ARGOCD_APP_PROJECT_NAME" => &self.application["spec"]["project"],
            "ARGOCD_APP_SOURCE_REPO_URL" => &self.spec["repoURL"],
            "ARGOCD_APP_SOURCE_PATH" => &self.spec["path"],
            "ARGOCD_APP_SOURCE_TARGET_REVISION" => &self.spec["targetRevision"],
            _ if name.starts_with("ARGOCD_APP_REVISION") => return format!("${{{name}}}"),
            _ => &Value::Null,
        };
        scalar_text(value).unwrap_or_default()
    }
}
