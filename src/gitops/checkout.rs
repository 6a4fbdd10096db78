//! The git checkout that a repository's objects point into.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde_json::Value;

use crate::kube::{Depth, Render};
use crate::renderers::manifests;
use crate::system::boundary::{Boundary, real};
use crate::system::{files, folder};
use crate::yaml::Budget;

pub struct Checkout {
    pub boundary: Boundary,
    /// The last step of each remote's URL, which a fork shares.
    names: Vec<String>,
    written: OnceCell<Vec<(PathBuf, Value)>>,
}

fn repository_name(url: &str) -> String {
    url.trim_end_matches('/')
        .trim_end_matches(".git")
        .rsplit(['/', ':'])
        .next()
        .unwrap_or_default()
        .to_lowercase()
}

impl Checkout {
    pub fn at(boundary: Boundary) -> Self {
        let mut urls = files::git_remotes(&boundary);
        // The remote of a clone from a folder says nothing of where the repository lives.
        urls.retain(|url| url.contains(':') && !url.contains("file://"));
        let names = urls.iter().map(|url| repository_name(url)).collect();
        Self { boundary, names, written: OnceCell::new() }
    }

    pub fn root(&self) -> &Path {
        self.boundary.root()
    }

    /// Fails if the URL shows that it is another repository.
    pub fn require(&self, url: &str) -> Result<()> {
        if !self.names.is_empty() && !url.contains("${") && !self.names.contains(&repository_name(url)) {
            bail!("its source is another git repository, {}", url.rsplit('@').next().unwrap_or_default());
        }
        Ok(())
    }

    /// A path from the top of the checkout, which it must not leave.
    pub fn resolve(&self, path: impl AsRef<Path>) -> Result<PathBuf> {
        let path = path.as_ref();
        let joined = self.root().join(path.strip_prefix("/").unwrap_or(path));
        if !joined.exists() || !self.boundary.holds(&joined) {
            bail!("{} is not in this checkout", path.display());
        }
        Ok(real(&joined))
    }

    pub fn within(&self, path: &Path) -> String {
        let within = folder::relative(self.root(), &real(path)).display().to_string();
        if within.is_empty() { ".".to_owned() } else { within }
    }

    /// The objects of Flux and Argo CD as they stand in files, with each one's file.
    pub fn written(&self) -> &[(PathBuf, Value)] {
        self.written.get_or_init(|| {
            let files = folder::list(self.root()).unwrap_or_default().files.into_iter();
            files
                .filter(|file| folder::is_manifest(file))
                .flat_map(|file| objects_of_controllers(&file))
                .collect()
        })
    }
}

fn objects_of_controllers(file: &Path) -> Vec<(PathBuf, Value)> {
    let is_theirs = |text: &str| text.contains("fluxcd.") || text.contains("argoproj.io");
    let mut render = Render::default();
    if let Ok(bytes) = manifests::bytes(file) {
        let _ = render.read("", bytes, Depth::Needed(&[]), &Budget::default());
    }
    let theirs = render.values().filter(|object| object["apiVersion"].as_str().is_some_and(is_theirs));
    theirs.map(|object| (file.to_owned(), object.to_json())).collect()
}
