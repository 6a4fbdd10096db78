//! Keeps renders by all that decides them, so that `--base` runs a program only for what has changed.
//! What outlasts the run has passed through the redaction.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};

use super::manifests::{self, Sourced};
use crate::kube::sha256;
use crate::report::redact::{Private, Reader, Redaction};
use crate::system::program::{Invocation, Limits};
use crate::system::{files, folder, save};

const WHOLE: &str = "whole";
const REDACTED: &str = "redacted";

/// How a render may be kept between runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keeping {
    /// Its inputs hold a Secret's value, or are not pinned.
    Never,
    /// Only if the redaction hides nothing in it.
    Whole,
    /// With hidden values, it still shows what other releases can refer to.
    Redacted,
}

/// The program that makes a render.
#[derive(Clone, Copy)]
pub enum Program {
    Helm,
    Kustomize,
}

/// A render from the cache.
pub struct Kept {
    pub bytes: Vec<u8>,
    pub is_redacted: bool,
}

/// The cache of renders: in memory for this run, and on disk for later ones.
pub struct KeptRenders {
    limits: Limits,
    of_this_run: Mutex<HashMap<String, Vec<u8>>>,
    /// By `Program`.
    versions: [OnceLock<Vec<u8>>; 2],
}

impl KeptRenders {
    pub fn new(limits: Limits) -> Self {
        Self { limits, of_this_run: Mutex::default(), versions: Default::default() }
    }

    /// From the checksum of a program's inputs.
    pub fn key(&self, program: Program, inputs: &str) -> String {
        let name = ["helm", "kustomize"][program as usize];
        let version = self.versions[program as usize]
            .get_or_init(|| Invocation::new(name, &["version"]).run(&[], self.limits).unwrap_or_default());
        sha256(&format!("{}\0{}\0{inputs}", env!("CARGO_PKG_VERSION"), String::from_utf8_lossy(version)))
    }

    pub fn get(&self, key: &str, keeping: Keeping) -> Option<Kept> {
        if let Some(bytes) = self.of_this_run.lock().ok()?.get(key) {
            return Some(Kept { bytes: bytes.clone(), is_redacted: false });
        }
        let stored = String::from_utf8(files::read(&place(key)?, self.limits.max_bytes).ok()?).ok()?;
        let (head, render) = stored.split_once('\n')?;
        let (state, checksum) = head.split_once(' ')?;
        let is_usable = state == WHOLE || keeping == Keeping::Redacted;
        if !is_usable || checksum != sha256(render) {
            return None;
        }
        Some(Kept { bytes: render.into(), is_redacted: state != WHOLE })
    }

    /// `private` are the credentials among its inputs.
    pub fn put(&self, key: &str, render: &[u8], keeping: Keeping, private: &[Private]) {
        if let Ok(mut renders) = self.of_this_run.lock() {
            renders.insert(key.to_owned(), render.to_owned());
        }
        if keeping == Keeping::Never {
            return;
        }
        let Some(place) = place(key) else { return };
        if let Some(stored) = as_stored(render, keeping, private) {
            // A cache that cannot be written only costs time.
            let _ = save::privately(&place, stored.as_bytes());
        }
    }
}

fn place(key: &str) -> Option<PathBuf> {
    Some(folder::cache()?.join("renders/v1").join(key))
}

/// Written anew from its objects, as a comment may hold anything.
fn as_stored(bytes: &[u8], keeping: Keeping, private: &[Private]) -> Option<String> {
    let render = manifests::parse("", bytes.to_owned()).ok()?;
    let redaction = Redaction::new(&[&render], private, Reader::Stranger);
    let (mut objects, mut state) = (manifests::sourced(&render), WHOLE);
    for (id, Sourced { object, .. }) in objects.iter_mut().enumerate() {
        let redacted = redaction.object(render.value(id));
        if redacted != *object {
            (*object, state) = (redacted, REDACTED);
        }
    }
    if state == REDACTED && keeping != Keeping::Redacted {
        return None;
    }
    let text = String::from_utf8(manifests::stream(&objects)).ok()?;
    Some(format!("{state} {}\n{text}", sha256(&text)))
}
