//! What a change does to each release's objects, as diffs of their data.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use similar::TextDiff;

use super::audit::{Audit, Change};
use super::github::as_no_command;
use super::redact::Redaction;
use crate::engine::qualified;
use crate::kube::{Identity, ObjectId, Render, split_api_version};
use crate::yaml::{Data, printable};

/// After that, the diff is right but longer than it need be.
const MOST_TIME_FOR_A_DIFF: Duration = Duration::from_secs(2);

/// A release in which some object differs from the base.
pub struct ChangedRelease {
    pub name: String,
    pub objects: Vec<ChangedObject>,
}

/// An object that is added, removed or changed.
pub struct ChangedObject {
    pub title: String,
    /// Of a unified diff.
    pub lines: Vec<String>,
}

/// With colours for the stream to keep or strip.
pub fn render(audit: &Audit<'_>) -> String {
    let (mut text, bold) = (String::new(), Style::new().bold());
    for release in releases(audit, audit.redaction()) {
        let _ = writeln!(text, "\n{bold}=== {}{bold:#}", release.name);
        for object in release.objects {
            let _ = writeln!(text, "{bold}--- {}{bold:#}", object.title);
            for line in object.lines {
                let style = match line.chars().next() {
                    Some('+') => AnsiColor::Green.on_default(),
                    Some('-') => AnsiColor::Red.on_default(),
                    Some('@') => AnsiColor::Cyan.on_default(),
                    _ => Style::new(),
                };
                let _ = writeln!(text, "{style}{line}{style:#}");
            }
        }
    }
    text
}

pub fn releases(audit: &Audit<'_>, redaction: &Redaction) -> Vec<ChangedRelease> {
    let mut releases = Vec::new();
    for change in &audit.changes {
        let objects = objects(change, redaction);
        if !objects.is_empty() {
            releases.push(ChangedRelease { name: printable(&redaction.value(&change.release)), objects });
        }
    }
    releases
}

fn objects(change: &Change, redaction: &Redaction) -> Vec<ChangedObject> {
    let (before, after) = (by_identity(&change.before), by_identity(&change.after));
    let mut identities =
        Vec::from_iter(before.keys().chain(after.keys().filter(|identity| !before.contains_key(identity))));
    identities.sort_by_key(|identity| (&identity.kind, &identity.namespace, &identity.name));
    let mut objects = Vec::new();
    for identity in identities {
        let old = before.get(identity).map(|id| change.before.value(*id));
        let new = after.get(identity).map(|id| change.after.value(*id));
        if old == new {
            continue;
        }
        let lines = diff_lines(&shown(old, redaction), &shown(new, redaction));
        let what = match (old, new) {
            (None, _) => "is added",
            (_, None) if change.left_behind.contains(&before[identity]) => {
                "is no longer rendered, but nothing prunes it"
            }
            (_, None) => "is removed",
            _ if lines.is_empty() => "changes in a hidden value",
            _ => "changes",
        };
        let Identity { kind, namespace, name, .. } = redaction.identity(identity.clone());
        let title = printable(&format!("{kind} {} {what}", qualified(namespace.as_deref(), &name)));
        objects.push(ChangedObject { title, lines });
    }
    objects
}

/// An object stays the same under another version of its API.
fn by_identity(render: &Render) -> BTreeMap<Identity, ObjectId> {
    let mut all = BTreeMap::new();
    for id in 0..render.object_count() {
        let identity = render.identity(id);
        all.insert(
            Identity { api_version: split_api_version(&identity.api_version).0.to_owned(), ..identity },
            id,
        );
    }
    all
}

fn shown(object: Option<&Data>, redaction: &Redaction) -> String {
    let Some(object) = object else { return String::new() };
    let mut value = redaction.object(object);
    value.sort_all_objects();
    // Unlike our own writer, this gives each line of a text a line of the diff.
    serde_yaml::to_string(&value).unwrap_or_default()
}

fn diff_lines(old: &str, new: &str) -> Vec<String> {
    let diff =
        TextDiff::configure().timeout(MOST_TIME_FOR_A_DIFF).diff_lines(old, new).unified_diff().to_string();
    diff.lines().map(|line| printable(&as_no_command(line.to_owned()))).collect()
}
