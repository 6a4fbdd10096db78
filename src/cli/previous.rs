//! Reads the render that `--previous` names.

use anyhow::{Context, Result, bail};

use super::input;
use super::options::Options;
use crate::kube::{Depth, Render};
use crate::system::stderr::{self, News};
use crate::yaml::printable;

pub fn read(options: &Options) -> Result<Option<Render>> {
    let Some(path) = &options.previous else { return Ok(None) };
    if ["-", "/dev/stdin", "/dev/fd/0"].iter().any(|stdin| path.as_os_str() == *stdin) {
        bail!("--previous takes a file or folder, as stdin is for the render");
    }
    let paths = std::slice::from_ref(path);
    let render = input::read(paths, &options.excluding_nothing(), Depth::Needed(&[]))
        .context("in the previous render")?
        .render;
    if render.object_count() > 0 {
        return Ok(Some(render));
    }
    // An error message that was saved in its place must not pass for a first install.
    for index in 0..render.document_count() {
        let value = render.document(index).value();
        if !value.is_null() && !value["items"].is_array() {
            bail!("{}: the previous render holds text, but no Kubernetes object", path.display());
        }
    }
    let name = printable(&path.display().to_string());
    stderr::tell(&format!("kubemend: {name} is empty, so this counts as a first install\n"), News::Progress);
    Ok(Some(render))
}
