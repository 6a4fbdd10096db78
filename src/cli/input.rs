//! Reads a render from stdin, files or folders, within the size limit.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use super::options::{Options, Size};
use super::walk;
use super::walk::RENDER_FIRST;
use crate::engine::Gap;
use crate::kube::{Depth, Render, Unreadable};
use crate::renderers::patching;
use crate::system::files;
use crate::system::stderr;
use crate::yaml::{Budget, DEFAULT_MAX_BYTES, printable};

const STDIN: &str = "<stdin>";
const STDIN_PATHS: [&str; 2] = ["/dev/stdin", "/dev/fd/0"];
const CONTEXT_ON_STDIN: &str = "--context takes a file or folder, as stdin is for the render";

/// The user has started a command that would wait on the keyboard.
#[derive(Debug)]
pub struct NoInput;

impl std::fmt::Display for NoInput {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("expected a render on stdin")
    }
}

pub struct Read {
    pub render: Render,
    /// The file behind each of its streams.
    pub files: Vec<PathBuf>,
    pub gaps: Vec<Gap>,
}

pub fn limit(options: &Options) -> Result<u64> {
    options.max_size.as_ref().map_or(Ok(DEFAULT_MAX_BYTES), bytes)
}

/// No paths, or `-`, is stdin.
pub fn read(paths: &[PathBuf], options: &Options, depth: Depth) -> Result<Read> {
    let limit = limit(options)?;
    let (files, mut gaps) = if paths.is_empty() {
        (vec![PathBuf::from("-")], Vec::new())
    } else {
        walk::manifests(paths, &options.exclusion()?)?
    };
    let (mut render, budget, mut left) = (Render::default(), Budget::for_input(limit), limit);
    for path in &files {
        let is_stdin = path.as_os_str() == "-";
        if is_stdin
            && options.context.iter().any(|path| STDIN_PATHS.iter().any(|name| path == Path::new(name)))
        {
            bail!(CONTEXT_ON_STDIN);
        }
        let name = if is_stdin { STDIN.to_owned() } else { path.display().to_string() };
        let bytes = if is_stdin { read_stdin(left)? } else { files::read(path, left)? };
        if bytes.len() as u64 > left {
            bail!("{name}: the input is past the size limit of {}; raise it with --max-size", shown(limit));
        }
        left -= bytes.len() as u64;
        for unreadable in
            render.read(&name, bytes, depth, &budget).map_err(|cause| anyhow!("{name}: {cause}"))?
        {
            // A folder also holds YAML that is no manifest, and none of our business.
            if unreadable.names_a_kind || is_stdin || paths.contains(path) || unreadable.past_limit {
                refuse_or_pass(&unreadable, options)?;
                gaps.push(Gap::new(
                    "unreadable document",
                    format!("{name}:{}", unreadable.line),
                    unreadable.cause,
                ));
            }
        }
    }
    Ok(Read { render, files, gaps })
}

/// The render with the patches of `--patches`.
pub fn patched(render: Render, options: &Options) -> Result<Render> {
    if options.patches.is_empty() {
        return Ok(render);
    }
    let patched = patching::apply(&options.patches, &render)?;
    for place in &patched.unmatched {
        let warning =
            format!("kubemend: warning: {}: the patch's target matches no object\n", printable(place));
        stderr::tell(&warning, stderr::News::Progress);
    }
    Ok(patched.render)
}

/// What `--context` names.
pub fn context(options: &Options) -> Result<Render> {
    match &options.context[..] {
        [] => Ok(Render::default()),
        paths if paths.iter().any(|path| path.as_os_str() == "-") => {
            bail!(CONTEXT_ON_STDIN)
        }
        paths => {
            Ok(read(paths, &options.excluding_nothing(), Depth::Everything).context("in the context")?.render)
        }
    }
}

fn refuse_or_pass(unreadable: &Unreadable, options: &Options) -> Result<()> {
    match unreadable {
        Unreadable { past_limit: true, .. } => bail!("{unreadable}"),
        _ if options.pass_unreadable == Some(true) => {
            stderr::tell(
                &format!("kubemend: passed on unread: {}\n", printable(&unreadable.to_string())),
                stderr::News::Progress,
            );
            Ok(())
        }
        Unreadable { is_unrendered_template: true, .. } => {
            bail!("{unreadable}; this looks like a template, so {RENDER_FIRST}")
        }
        _ => bail!("{unreadable}; --pass-unreadable lets such a document through unchanged"),
    }
}

fn read_stdin(limit: u64) -> Result<Vec<u8>> {
    let stdin = std::io::stdin();
    if stdin.is_terminal() {
        bail!(NoInput);
    }
    files::read_some(stdin.lock(), limit).context("cannot read stdin")
}

fn bytes(size: &Size) -> Result<u64> {
    let text = match size {
        Size::Bytes(bytes) => return Ok(*bytes),
        Size::Text(text) => text.trim(),
    };
    let (digits, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let unit: Option<u64> = match unit.trim().to_ascii_lowercase().trim_end_matches('b') {
        "" => Some(1),
        "k" => Some(1_000),
        "m" => Some(1_000_000),
        "g" => Some(1_000_000_000),
        "ki" => Some(1 << 10),
        "mi" => Some(1 << 20),
        "gi" => Some(1 << 30),
        _ => None,
    };
    let bytes = unit.and_then(|unit| unit.checked_mul(digits.parse().ok()?));
    bytes.ok_or_else(|| anyhow!("`{text}` is no size; write it as in 200MiB"))
}

fn shown(bytes: u64) -> String {
    if bytes > 0 && bytes.is_multiple_of(1 << 20) {
        format!("{} MiB", bytes >> 20)
    } else {
        format!("{bytes} bytes")
    }
}
