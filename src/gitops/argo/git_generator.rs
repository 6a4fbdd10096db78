//! An ApplicationSet's git generator: parameters for each folder or file of a repository.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use wildmatch::WildMatch;

use super::template::{flattened, normalized};
use crate::gitops::checkout::Checkout;
use crate::gitops::revision::Revision;
use crate::renderers::manifests::{self, items, text};
use crate::renderers::values;
use crate::system::folder;

pub fn parameters(generator: &Value, is_go: bool, checkout: &Checkout) -> Result<Vec<Value>> {
    let url = text(&generator["repoURL"]).context("its git generator has no repoURL")?;
    let top = checkout.source(url, Revision::of_argo(&generator["revision"]))?;
    let listed = folder::list(&top)?.files;
    let files = listed.iter().filter_map(|file| file.strip_prefix(&top).ok());
    let prefix = text(&generator["pathParamPrefix"]);
    let mut sets = Vec::new();
    if items(&generator["directories"]).next().is_some() {
        let folders: BTreeSet<&str> =
            files.flat_map(|file| file.ancestors().skip(1)).filter_map(Path::to_str).collect();
        let folders = folders.into_iter().filter(|name| !name.is_empty());
        for name in picked(folders, &generator["directories"], matcher_of_folders)? {
            sets.push(of_path(Path::new(name), None, prefix, is_go));
        }
        return Ok(sets);
    }
    for name in picked(files.filter_map(Path::to_str), &generator["files"], matcher_of_files)? {
        let file = Path::new(name);
        let content = manifests::documents(name, manifests::bytes(&top.join(file))?)?.into_iter().next();
        let content = content.unwrap_or_else(values::none);
        for entry in content.as_array().map_or(std::slice::from_ref(&content), Vec::as_slice) {
            if !entry.is_object() {
                bail!("{name} holds no map of parameters");
            }
            let mut set = if is_go { entry.clone() } else { flattened(entry) };
            let file_name = file.file_name().and_then(|name| name.to_str());
            values::merge(&mut set, &of_path(file.parent().unwrap_or(file), file_name, prefix, is_go));
            sets.push(set);
        }
    }
    Ok(sets)
}

/// Whether a path fits one pattern of the generator.
type Matcher = Box<dyn Fn(&str) -> bool>;

fn matcher_of_folders(pattern: &str) -> Result<Matcher> {
    // To Go's path.Match, two stars are as one.
    let glob = folder::glob(&pattern.replace("**", "*"))?;
    Ok(Box::new(move |name| glob.is_match(name)))
}

/// As for `git ls-files`, a star crosses slashes.
fn matcher_of_files(pattern: &str) -> Result<Matcher> {
    let pattern = WildMatch::new(pattern.trim_start_matches("./"));
    Ok(Box::new(move |name| pattern.matches(name)))
}

fn picked<'n>(
    names: impl Iterator<Item = &'n str>,
    rules: &Value,
    matcher: fn(&str) -> Result<Matcher>,
) -> Result<Vec<&'n str>> {
    let (mut included, mut excluded) = (Vec::new(), Vec::new());
    for rule in items(rules) {
        let list = if rule["exclude"] == true { &mut excluded } else { &mut included };
        list.push(matcher(text(&rule["path"]).unwrap_or_default())?);
    }
    Ok(names.filter(|name| any_matches(&included, name) && !any_matches(&excluded, name)).collect())
}

fn any_matches(matchers: &[Matcher], name: &str) -> bool {
    matchers.iter().any(|matches| matches(name))
}

fn of_path(folder: &Path, file_name: Option<&str>, prefix: Option<&str>, is_go: bool) -> Value {
    let path = folder.to_str().filter(|path| !path.is_empty()).unwrap_or(".");
    let segments = Vec::from_iter(path.split('/'));
    let base_name = segments.last().copied().unwrap_or_default();
    let mut parts = json!({"basename": base_name, "basenameNormalized": normalized(base_name)});
    if let Some(name) = file_name {
        (parts["filename"], parts["filenameNormalized"]) = (name.into(), normalized(name).into());
    }
    if is_go {
        (parts["path"], parts["segments"]) = (path.into(), segments.into());
        return prefix.map_or(json!({"path": parts}), |prefix| json!({prefix: {"path": parts}}));
    }
    let key = prefix.map_or("path".to_owned(), |prefix| format!("{prefix}.path"));
    let mut flat = flattened(&json!({&key: parts}));
    flat[&key] = path.into();
    for (index, segment) in segments.into_iter().enumerate() {
        flat[format!("{key}[{index}]")] = segment.into();
    }
    flat
}
