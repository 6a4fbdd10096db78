//! Finds and reads `.kubemend.yaml`, and the config of a Kustomize function.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;

use super::options::Options;
use crate::engine::Exemption;
use crate::report::json::is_report;
use crate::system::boundary::Boundary;
use crate::system::files;
use crate::yaml::{MAX_OWN_FILE_BYTES, OwnFile, with_suggestion};

const BLANK_EXEMPTION: &str = "an exemption needs `kind`, `name`, `namespace`, `template` or `policies`";
pub const FILE_NAME: &str = ".kubemend.yaml";

/// `stronger` holds the flags and variables, which beat the file.
pub fn complete(stronger: Options) -> Result<Options> {
    confine(&stronger, &Boundary::of_working_folder())?;
    let from_file = match (&stronger.config, nearest_file()) {
        (Some(path), _) if stronger.named_by_checkout.contains(path) => read_found(path)?,
        (Some(path), _) => read(path)?,
        (None, Some(path)) => read_found(&path)?,
        (None, None) => Options::default(),
    };
    let from_argo = Options { namespace: std::env::var("ARGOCD_APP_NAMESPACE").ok(), ..Options::default() };
    let options = stronger.over(from_file).over(from_argo);
    confine(&options, &Boundary::of_working_folder())?;
    Ok(options)
}

/// For a config that the user has not named, which may have come with a stranger's repository.
pub fn read_found(path: &Path) -> Result<Options> {
    Boundary::of(&Path::new(".").join(path.parent().unwrap_or(path))).require(path)?;
    Ok(read(path)?.of_checkout())
}

/// Of the paths in force, those that the checkout has named must lie inside it.
pub fn confine(options: &Options, boundary: &Boundary) -> Result<()> {
    for path in options.paths().filter(|path| options.named_by_checkout.contains(path)) {
        if options.report.as_ref() != Some(path) || path != Path::new("/dev/stderr") {
            boundary
                .require(path)
                .context("a config that was not named with --config cannot use this path")?;
        }
    }
    Ok(())
}

/// A config that the user has not named may replace only a report.
pub fn require_replaceable(options: &Options, report: &PathBuf) -> Result<()> {
    const HEAD_BYTES: u64 = 4096;
    if !options.named_by_checkout.contains(report) || !report.exists() || report == Path::new("/dev/stderr") {
        return Ok(());
    }
    let head = files::read(report, HEAD_BYTES)?;
    if !head.is_empty() && !is_report(&String::from_utf8_lossy(&head)) {
        bail!(
            "a config that was not named with --config cannot replace {}, which is no report",
            report.display()
        );
    }
    Ok(())
}

/// In the working folder, or above it within the same git checkout.
fn nearest_file() -> Option<PathBuf> {
    let here = std::env::current_dir().ok()?;
    let top = here.ancestors().position(|folder| folder.join(".git").exists()).unwrap_or(0);
    let upwards = (0..=top).map(|levels| std::iter::repeat_n("..", levels).collect::<PathBuf>());
    upwards.map(|folder| folder.join(FILE_NAME)).find(|path| path.exists())
}

pub fn own_file(path: &Path) -> Result<OwnFile> {
    OwnFile::new(&path.display().to_string(), files::read(path, MAX_OWN_FILE_BYTES as u64)?)
}

/// Paths in the file start at its folder.
pub fn read(path: &Path) -> Result<Options> {
    let file = own_file(path)?;
    let mut options: Options = file.parse()?;
    options.version.map(|version| file.require_version(version)).transpose()?;
    if options.config.is_some() {
        bail!(file.error("/config", "a config file cannot name another"));
    }
    if let Some(index) = options.exempt.iter().position(Exemption::is_blank) {
        bail!(file.error(&format!("/exempt/{index}"), BLANK_EXEMPTION));
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    options
        .policy
        .iter_mut()
        .chain(&mut options.context)
        .chain(&mut options.patches)
        .chain(options.sources.values_mut())
        .chain(&mut options.previous)
        .chain(&mut options.report)
        .chain(&mut options.baseline)
        .for_each(|path| *path = folder.join(&path));
    options.origin = Some(std::rc::Rc::new(file));
    Ok(options)
}

/// The `spec` of a `kubemend/v1` Config. Another kind of function config is not ours to read.
pub fn of_function(config: &Value) -> Result<Options> {
    if config["apiVersion"] != "kubemend/v1" || config["spec"].is_null() {
        return Ok(Options::default());
    }
    let mut spec = config["spec"].clone();
    // YAML 1.1 has read an unquoted `off` as false.
    let modes = spec
        .get_mut("policies")
        .and_then(Value::as_object_mut)
        .into_iter()
        .flat_map(|modes| modes.values_mut());
    modes.filter(|mode| **mode == false).for_each(|mode| *mode = "off".into());
    let options: Result<Options> =
        serde_json::from_value(spec).map_err(|error| anyhow!("{}", with_suggestion(&error.to_string())));
    let options = options.context("the spec of the kubemend/v1 Config")?;
    if options.exempt.iter().any(Exemption::is_blank) {
        bail!("the spec of the kubemend/v1 Config: {BLANK_EXEMPTION}");
    }
    // It arrives with the render, so it is no more the user's than the render is.
    Ok(options.of_checkout())
}

/// Kustomize calls a legacy exec plugin with a temporary file first, and its text in a variable.
pub fn take_legacy_plugin_config(arguments: &mut Vec<OsString>) -> Option<String> {
    let config = std::env::var("KUSTOMIZE_PLUGIN_CONFIG_STRING").ok()?;
    arguments.get(1).filter(|first| Path::new(first).is_absolute() && Path::new(first).is_file())?;
    arguments.remove(1);
    Some(config)
}

pub fn schema() -> String {
    format!("{:#}\n", schemars::schema_for!(Options).as_value())
}
