//! Keeps one entry of ours in each HelmRelease's `postRenderers`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use serde_json::Value;

use crate::kube::Render;
use crate::renderers::manifests::{self, items};
use crate::renderers::values::scalars;
use crate::report::audit::{Audit, Declaration};
use crate::report::patches::{self, Format, Patches, is_ours};
use crate::yaml::{Data, is_encrypted};

/// What writing the patches would do to the repository's files.
#[derive(Default)]
pub struct Rewrites {
    /// Each file's path, what it holds, and what it should.
    pub files: Vec<(PathBuf, Vec<u8>, Vec<u8>)>,
    /// The releases whose entries these change.
    pub stale: Vec<String>,
    /// What is not written and why, a sentence each.
    pub omissions: Vec<String>,
    /// Some entry is stale, and cannot be rewritten.
    pub is_stuck: bool,
}

/// The clusters that get one HelmRelease, and what each needs.
type Uses<'a> = Vec<(&'a Declaration, Patches)>;

pub fn rewrites(audit: &Audit<'_>) -> Result<Rewrites> {
    let mut rewrites = Rewrites::default();
    let mut by_file: BTreeMap<&str, BTreeMap<usize, Uses<'_>>> = BTreeMap::new();
    for part in &audit.parts {
        let patches = patches::render(&part.outcome, Format::Flux, audit.redaction());
        let name = part.origin.name.as_deref().unwrap_or_default();
        if let Some(declared) = &part.origin.declared_by
            && declared.kind == "HelmRelease"
            && let Some(file) = &declared.file
        {
            for omission in &patches.omissions {
                rewrites.omissions.push(format!("{name}: {omission}"));
            }
            by_file.entry(file).or_default().entry(declared.place).or_default().push((declared, patches));
        } else if patches.post_renderer.is_some() {
            rewrites
                .omissions
                .push(format!("{name} is no HelmRelease in a file, so its mends are not written"));
        }
    }
    for (file, releases) in by_file {
        let old = manifests::bytes(Path::new(file))?;
        let mut render = manifests::parse(file, old.clone())?;
        for (place, uses) in releases {
            let (declaration, wanted) = (uses[0].0, uses[0].1.post_renderer.as_ref());
            let written = match render.values().nth(place) {
                Some(object) if object["kind"] == "HelmRelease" => object.to_json(),
                _ => bail!("{file} changed while kubemend ran"),
            };
            let list = &written["spec"]["postRenderers"];
            let ours = items(list).filter(|renderer| is_ours(renderer)).count();
            let last = items(list).last().filter(|renderer| is_ours(renderer));
            let is_current = uses.iter().all(|(_, patches)| patches.post_renderer.as_ref() == last);
            if is_current && ours == usize::from(last.is_some()) {
                continue;
            }
            if let Some(obstacle) = obstacle(audit, &uses).or_else(|| file_obstacle(&render, place)) {
                rewrites.is_stuck |= ours > 0;
                rewrites.omissions.push(format!("{declaration} in {file} is left as it is, as {obstacle}"));
                continue;
            }
            put(&mut render, place, wanted)
                .map_err(|cause| anyhow!("{file}: cannot write into {declaration}, as {cause}"))?;
            rewrites.stale.push(format!("{declaration} in {file}"));
        }
        if render.is_edited(0) {
            rewrites.files.push((file.into(), old, render.bytes(0)));
        }
    }
    Ok(rewrites)
}

/// A patch whose test fails stops the release, so none is written unless it fits every cluster that gets it.
fn obstacle(audit: &Audit<'_>, uses: &Uses<'_>) -> Option<String> {
    let (first, patches) = &uses[0];
    let mut failed = audit.failures.iter().filter_map(|failure| failure.declared_by.as_ref());
    let empty = audit.parts.iter().filter(|part| part.outcome.original.object_count() == 0);
    let mut empty = empty.filter_map(|part| part.origin.declared_by.as_ref());
    if let Some(other) = failed.find(|other| (&other.file, other.place) == (&first.file, first.place)) {
        Some(format!("it could not be rendered for {}", other.cluster))
    } else if empty.any(|other| (&other.file, other.place) == (&first.file, first.place)) {
        Some("its render holds no object".to_owned())
    } else if let Some((other, _)) =
        uses.iter().find(|(_, needed)| needed.post_renderer != patches.post_renderer)
    {
        Some(format!("{other} needs other patches from the same file"))
    } else if uses.iter().any(|(_, patches)| patches.omits_credential) {
        Some("its patches would hold a Secret's value or another credential".to_owned())
    } else if !patches.objects.is_empty() {
        Some(
            "its mends need new objects; `kubemend patches --render PATH --objects FILE` writes those"
                .to_owned(),
        )
    } else if patches.post_renderer.as_ref().is_some_and(|entry| entry.to_string().contains("u0024{")) {
        Some("its patches would hold a variable that is not in the repository".to_owned())
    } else {
        uses.iter().find_map(|(declared, _)| declared.doubt.clone())
    }
}

fn file_obstacle(render: &Render, place: usize) -> Option<String> {
    if (0..render.document_count()).any(|index| is_encrypted(render.document(index).value())) {
        return Some("the file is encrypted with SOPS, and could not be decrypted after an edit".to_owned());
    }
    open_end(render, place)
}

/// Kustomize reads a block scalar at the very end of a file with no last line end, which writing would add.
fn open_end(render: &Render, place: usize) -> Option<String> {
    let release = render.value(place).to_json();
    let ends_in_block = scalars(&release).last()?.as_str()?.ends_with('\n');
    if ends_in_block && !render.document(render.home(place).0).text().ends_with('\n') {
        return Some("the file needs a last line end".to_owned());
    }
    None
}

/// Ours comes last, as it patches what the user's own have made. Each step changes one item, so that
/// no other is written anew.
fn put(render: &mut Render, place: usize, wanted: Option<&Value>) -> Result<(), &'static str> {
    let mut list =
        Vec::from_iter(render.value(place)["spec"]["postRenderers"].items().iter().map(Data::to_json));
    let mut lines = render.document(render.home(place).0).text().lines();
    let has_comment =
        lines.any(|line| line.trim_start().starts_with("postRenderers:") && line.contains(" #"));
    if list.last().is_some_and(is_ours) && wanted.is_some() {
        // A stand-in keeps the list from going empty, and the new entry from being spliced into the old.
        list.pop();
        list.push(Value::Bool(false));
        set_post_renderers(render, place, &list, has_comment)?;
    }
    while let Some(at) = list.iter().position(is_ours) {
        list.remove(at);
        set_post_renderers(render, place, &list, has_comment)?;
    }
    list.pop_if(|last| *last == false);
    list.extend(wanted.cloned());
    set_post_renderers(render, place, &list, has_comment)
}

/// An empty list is removed, unless its key has a comment that would be lost.
fn set_post_renderers(
    render: &mut Render,
    place: usize,
    list: &[Value],
    has_comment: bool,
) -> Result<(), &'static str> {
    let (index, base) = render.home(place);
    let mut value = render.document(index).value().to_json();
    let spec =
        value.pointer_mut(&format!("{base}/spec")).and_then(Value::as_object_mut).ok_or("it has no spec")?;
    if list.is_empty() && !has_comment {
        spec.shift_remove("postRenderers");
    } else {
        spec.insert("postRenderers".to_owned(), list.into());
    }
    let document = render.document(index).rewritten(&Data::from(&value), &[])?;
    render.replace_document(index, document);
    Ok(())
}
