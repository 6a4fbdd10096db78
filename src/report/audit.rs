//! All that a command has checked: one render or many, and where each came from.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::Path;

use serde::Serialize;

use super::baseline::{Baseline, Known};
use super::fingerprint;
use super::redact::{Private, Reader, Redaction};
use crate::engine::{Gap, Outcome, Verdict};
use crate::kube::{ObjectId, Render, sha256};

/// The kind of gap that `--vary` leaves when it runs out of renders.
pub const UNTRIED: &str = "untried setting";
/// Likewise, for a setting that has been only among many others.
pub const PARTLY_TRIED: &str = "partly tried setting";
/// The kind of gap that a release with no objects leaves.
pub const EMPTY: &str = "empty source";
/// The reason of the gap that an exempt release leaves.
pub const EXEMPT: &str = "it is exempt";
/// The kind of gap for a cluster in which `--complete` cannot hold.
pub const COMPLETE: &str = "incomplete cluster";
/// In a baseline, the policy of a source that could not be rendered.
const NOT_RENDERED: &str = "not-rendered";
/// The source of a render that is no file of the checkout.
pub const STREAM: &str = "-";
const VARY: &str = "--vary";

#[derive(Default)]
pub struct Audit<'p> {
    pub parts: Vec<Part<'p>>,
    /// The findings about charts themselves. They count as no render.
    pub remarks: Vec<Part<'p>>,
    /// Beside those that the renders show.
    pub gaps: Vec<Gap>,
    /// The exemptions and rows of the user's that match nothing.
    pub unused: Vec<String>,
    pub baseline: Option<Baseline>,
    pub failures: Vec<Failure>,
    /// The policies that did not run.
    pub skipped: Vec<String>,
    /// How many renders `--vary` has tried.
    pub trials: Option<usize>,
    /// The credentials among the values of releases, and what those take from Secrets.
    pub private: Vec<Private>,
    /// The renders that were only context, or that a change does not reach.
    pub unchecked: Vec<Render>,
    /// Under `--base`, one for each render that the change reaches.
    pub changes: Vec<Change>,
    pub extent: Extent,
    pub redaction: OnceCell<Redaction>,
}

/// What a run has read, so that a baseline keeps its entries from anywhere else.
#[derive(Debug, Default)]
pub struct Extent {
    /// From the top of the checkout, each read in full.
    pub paths: Vec<String>,
    /// The flags that choose among the renders of one source.
    pub flags: Vec<String>,
    pub is_rendered: bool,
    pub is_varied: bool,
    /// It has looked only for what a change brings.
    pub is_change: bool,
}

/// A release before and after a change.
pub struct Change {
    pub release: String,
    pub before: Render,
    pub after: Render,
    /// Those of `before` that are no longer rendered, and stay in the cluster.
    pub left_behind: Vec<ObjectId>,
}

/// What could not be rendered. It is among the gaps too.
pub struct Failure {
    pub name: String,
    pub scope: String,
    pub declared_by: Option<Declaration>,
    pub gap: Gap,
    pub cause: anyhow::Error,
    /// It could not be rendered at the base either.
    pub is_old: bool,
}

impl Failure {
    /// As a baseline keeps it.
    pub fn known(&self) -> Known {
        let fingerprint = sha256(&[&self.scope, NOT_RENDERED, &self.name].join("\0"))[..20].to_owned();
        let (scope, object) = (self.scope.clone(), self.name.clone());
        Known { scope, object, policy: NOT_RENDERED.to_owned(), fingerprint, ..Known::default() }
    }
}

pub struct Part<'p> {
    pub outcome: Outcome<'p>,
    pub origin: Origin,
    /// One for each verdict, or none.
    pub traces: Vec<Trace>,
}

#[derive(Debug, Clone, Default)]
pub struct Origin {
    /// Tells apart the same object in two clusters or charts. It holds no version.
    pub scope: String,
    /// The chart, kustomization or release, if it was rendered.
    pub name: Option<String>,
    pub declared_by: Option<Declaration>,
    /// The words of a command that shows its findings.
    pub command: Vec<String>,
    /// Under `--vary`, the values that it was rendered with.
    pub shown_by: Option<Vec<String>>,
    /// Only `--vary` looks for its findings, though they show under the user's values.
    pub needs_varying: bool,
    /// What the user's values hold beyond the chart's own.
    pub user_values: Vec<String>,
    /// It is all that there is of its scope, as a release or a chart is.
    pub is_whole_scope: bool,
    /// By the name of each stream, the path that leads to it from the top of the checkout.
    pub sources: HashMap<String, String>,
}

/// A HelmRelease, Kustomization or Application.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Declaration {
    pub kind: String,
    pub namespace: Option<String>,
    pub name: String,
    pub cluster: String,
    pub file: Option<String>,
    pub line: Option<usize>,
    /// Its place among the objects of that file.
    #[serde(skip)]
    pub place: usize,
    /// Why patches for it may be wrong in the cluster.
    #[serde(skip)]
    pub doubt: Option<String>,
    /// The values that it takes from Secrets.
    #[serde(skip)]
    pub secrets: Vec<Private>,
}

/// Where a fault was written, and what would spare the user the repair.
#[derive(Debug, Clone, Default)]
pub struct Trace {
    /// As Helm names it, where that is another than the object's own.
    pub template: Option<String>,
    /// The path of the template or base file, if the user has it on disk.
    pub file: Option<String>,
    pub line: Option<usize>,
    /// That line of a template.
    pub written: Option<String>,
    pub cause: Option<Cause>,
    pub fixed_by: Vec<String>,
}

/// The value of the user's that brings a fault about.
#[derive(Debug, Clone)]
pub struct Cause {
    pub key: String,
    /// The file and line, unless a flag has set it.
    pub place: Option<(String, usize)>,
}

impl<'p> Part<'p> {
    pub fn of(outcome: Outcome<'p>) -> Self {
        Self { outcome, origin: Origin::default(), traces: Vec::new() }
    }

    /// It repeats another part with other values, so only its findings count.
    pub fn is_variant(&self) -> bool {
        self.origin.shown_by.as_ref().is_some_and(|values| !values.is_empty())
    }
}

impl<'p> Audit<'p> {
    pub fn outcomes(&self) -> impl Iterator<Item = &Outcome<'p>> {
        self.parts.iter().filter(|part| !part.is_variant()).map(|part| &part.outcome)
    }

    pub fn parts_and_remarks(&self) -> impl Iterator<Item = &Part<'p>> {
        self.parts.iter().chain(&self.remarks)
    }

    /// Once all parts are there.
    pub fn redaction(&self) -> &Redaction {
        self.redaction.get_or_init(|| self.redaction_for(Reader::User))
    }

    pub(super) fn redaction_for(&self, reader: Reader) -> Redaction {
        let mut renders: Vec<_> = self.parts_and_remarks().map(|part| &part.outcome.original).collect();
        renders.extend(self.unchecked.iter().chain(self.changes.iter().map(|change| &change.before)));
        // Each context holds the user's, and else only other parts.
        renders.extend(self.parts.first().map(|part| &*part.outcome.context.others));
        renders.extend(self.parts.iter().filter_map(|part| part.outcome.context.previous.as_deref()));
        Redaction::new(&renders, &self.private, reader)
    }

    /// A finding as a baseline keeps it.
    pub fn entry_for(&self, part: &Part<'_>, verdict: &Verdict<'_>) -> Known {
        let known = fingerprint::of(&part.origin.scope, &part.outcome, verdict);
        let object = verdict.finding.place.object;
        let source = part.origin.sources.get(part.outcome.render_of(object).file(object));
        Known {
            object: self.redaction().value(&known.object),
            path: self.redaction().path(&known.path),
            from: source.map_or(STREAM, String::as_str).to_owned(),
            with: self.flags(part.is_variant() || part.origin.needs_varying),
            ..known
        }
    }

    pub fn entry_for_failure(&self, failure: &Failure) -> Known {
        Known { object: self.redaction().value(&failure.name), with: self.flags(false), ..failure.known() }
    }

    fn flags(&self, is_varied: bool) -> String {
        let mut flags: Vec<String> =
            self.extent.flags.iter().map(|flag| self.redaction().value(flag)).collect();
        if is_varied {
            flags.push(VARY.to_owned());
        }
        flags.join(" ")
    }

    /// Whether a known finding would have been found again.
    pub fn has_looked_for(&self, known: &Known) -> bool {
        let has_tried_all = self.extent.is_varied && self.gaps.iter().all(|gap| gap.kind != UNTRIED);
        let has_same_values =
            known.with == self.flags(false) || has_tried_all && known.with == self.flags(true);
        let is_rendered = !known.scope.is_empty();
        if self.extent.is_change
            || !has_same_values
            || self.skipped.contains(&known.policy)
            || is_rendered != self.extent.is_rendered
        {
            return false;
        }
        let in_scope: Vec<&Part<'_>> =
            self.parts.iter().filter(|part| part.origin.scope == known.scope).collect();
        if in_scope.iter().any(|part| part.outcome.original.object_count() == 0) {
            return false;
        }
        let mut failed = self.failures.iter().filter_map(|failure| failure.declared_by.as_ref());
        if in_scope.iter().any(|part| part.origin.is_whole_scope) {
            return !failed.any(|declaration| declaration.to_string() == known.scope);
        }
        // What failed, was empty or was passed over may be what led to it.
        let is_partial = !self.failures.is_empty() || self.gaps.iter().any(is_passed_over);
        !is_partial && self.extent.paths.iter().any(|path| covers(path, &known.from))
    }

    /// The findings that the baseline does not have.
    pub fn new_verdicts(&self) -> impl Iterator<Item = &Verdict<'p>> {
        self.parts_and_remarks().flat_map(move |Part { outcome, origin, .. }| {
            outcome.verdicts.iter().filter(move |verdict| {
                self.baseline
                    .as_ref()
                    .is_none_or(|known| !known.knows(&fingerprint::of(&origin.scope, outcome, verdict)))
            })
        })
    }

    pub fn accepts(&self, failure: &Failure) -> bool {
        failure.is_old || self.baseline.as_ref().is_some_and(|baseline| baseline.knows(&failure.known()))
    }

    pub fn new_failures(&self) -> impl Iterator<Item = &Failure> {
        self.failures.iter().filter(|failure| !self.accepts(failure))
    }

    /// A change that reaches nothing leaves nothing to check, though the input has objects.
    pub fn has_no_objects(&self) -> bool {
        self.object_count() == 0 && self.unchecked.iter().all(|render| render.object_count() == 0)
    }

    pub fn object_count(&self) -> usize {
        self.outcomes().map(|outcome| outcome.original.object_count()).sum()
    }
}

fn is_passed_over(gap: &Gap) -> bool {
    gap.reason == EXEMPT || gap.kind == EMPTY || gap.kind.starts_with("unreadable")
}

/// An entry that does not say where it is from may be from anywhere.
fn covers(path: &str, from: &str) -> bool {
    match from {
        "" => path == "." || path == STREAM,
        STREAM => path == STREAM,
        _ => path == "." || Path::new(from).starts_with(path),
    }
}

impl std::fmt::Display for Declaration {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.kind, crate::engine::qualified(self.namespace.as_deref(), &self.name))?;
        if self.cluster == "." { Ok(()) } else { write!(f, " of {}", self.cluster) }
    }
}
