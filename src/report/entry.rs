//! A finding as every report needs it, and the wording that they share.

use super::audit::{Audit, Origin, Part, Trace};
use super::baseline::Known;
use super::fingerprint;
use super::locate::{Location, Locator};
use super::redact::{self, HIDDEN, Redaction, Voice};
use crate::engine::{Fate, Outcome, Verdict};
use crate::finding::Severity;
use crate::kube::{Identity, ObjectId};
use crate::policy::{TEMPLATE_ERROR, UNUSED_VALUE};

static UNTRACED: Trace =
    Trace { template: None, file: None, line: None, written: None, cause: None, fixed_by: Vec::new() };

/// A finding with everything that a report needs, located in the original input and redacted.
pub struct Entry<'o> {
    pub(super) outcome: &'o Outcome<'o>,
    pub(super) verdict: &'o Verdict<'o>,
    pub(super) at: Location<'o>,
    pub(super) evidence: Vec<(Location<'o>, String)>,
    /// Whatever else is taken from the verdict must pass through this.
    pub(super) voice: Voice<'o>,
    pub(super) message: String,
    pub(super) origin: &'o Origin,
    pub(super) trace: &'o Trace,
    pub(super) identity: Known,
    /// The baseline has it.
    pub(super) is_known: bool,
}

/// In the order of the input.
pub fn entries<'o>(audit: &'o Audit<'o>) -> Vec<Entry<'o>> {
    entries_under(audit, || audit.redaction())
}

/// A run with no findings never needs its redaction.
pub(super) fn entries_under<'o>(
    audit: &'o Audit<'o>,
    redaction: impl Fn() -> &'o Redaction,
) -> Vec<Entry<'o>> {
    let faulty = audit.parts_and_remarks().filter(|part| !part.outcome.verdicts.is_empty());
    faulty.flat_map(|part| of_part(audit, part, redaction())).collect()
}

fn of_part<'o>(audit: &Audit<'_>, part: &'o Part<'o>, redaction: &'o Redaction) -> Vec<Entry<'o>> {
    let Part { outcome, origin, traces } = part;
    let mut locator = Locator::new(outcome, redaction);
    let mut entries = Vec::new();
    for (index, verdict) in outcome.verdicts.iter().enumerate() {
        let finding = &verdict.finding;
        let trace = traces.get(index).unwrap_or(&UNTRACED);
        let identity = fingerprint::of(&origin.scope, outcome, verdict);
        let is_known = audit.baseline.as_ref().is_some_and(|baseline| baseline.knows(&identity));
        let mut at = locator.locate(&finding.place);
        at.template = trace.template.as_deref().or(at.template);
        let voice = Voice::of(finding, verdict.edits(), outcome, redaction);
        let message = voice.say(&finding.message);
        let mut evidence = Vec::new();
        for witness in &finding.evidence {
            evidence.push((locator.locate(&witness.place), voice.say(&witness.message)));
        }
        entries.push(Entry {
            outcome,
            verdict,
            at,
            evidence,
            voice,
            message,
            origin,
            trace,
            identity,
            is_known,
        });
    }
    entries.sort_by_key(|entry| (entry.verdict.finding.place.object, entry.at.line, entry.at.column));
    entries
}

/// Those that the baseline does not have.
pub(super) fn new<'e, 'o>(entries: &'e [Entry<'o>]) -> impl Iterator<Item = &'e Entry<'o>> + Clone {
    entries.iter().filter(|entry| !entry.is_known)
}

/// For a POSIX shell.
pub fn command_line<'w>(words: impl IntoIterator<Item = &'w str>) -> String {
    let mut quoted = Vec::new();
    for word in words {
        let is_plain =
            !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./=:,@+".contains(c));
        quoted.push(if is_plain { word.into() } else { shlex::try_quote(word).unwrap_or_default() });
    }
    quoted.join(" ")
}

impl Entry<'_> {
    pub(super) fn policy(&self) -> &str {
        self.verdict.policy.id()
    }

    pub(super) fn severity(&self) -> Severity {
        self.verdict.finding.severity
    }

    /// The file that the user would edit, and the line if it is certain. `None` is the input itself.
    pub(super) fn source(&self) -> Option<(&str, Option<usize>)> {
        if let Some((file, line)) = self.place_of_cause() {
            return Some((file, Some(line)));
        }
        if let Some(file) = &self.trace.file {
            return Some((file, self.trace.line));
        }
        let declaration = self.origin.declared_by.as_ref()?;
        if self.at.is_in_a_stream() { Some((declaration.file.as_deref()?, declaration.line)) } else { None }
    }

    /// The line of the user's values that brings it about.
    pub(super) fn place_of_cause(&self) -> Option<(&str, usize)> {
        let (file, line) = self.trace.cause.as_ref()?.place.as_ref()?;
        Some((file, *line))
    }

    pub(super) fn caused_by(&self) -> Option<String> {
        Some(self.voice.redaction.path(&self.trace.cause.as_ref()?.key))
    }

    /// The template's line, unless what it wrote is hidden.
    pub(super) fn template_line(&self) -> Option<String> {
        let written = self.trace.written.as_ref()?;
        if self.at.excerpt.contains(HIDDEN) {
            return None;
        }
        Some(redact::credentials_in(&self.voice.say(&self.voice.redaction.value(written.trim_end()))))
    }

    /// Whether its object only stands for a template or for values, and is in no render.
    pub(super) fn is_about_the_chart(&self) -> bool {
        self.verdict.policy.is_built_in() && [TEMPLATE_ERROR, UNUSED_VALUE].contains(&self.policy())
    }

    /// Where it comes from, each part with a label.
    pub(super) fn provenance(&self) -> Vec<(&'static str, String)> {
        let mut parts = Vec::new();
        if let Some(key) = self.caused_by() {
            let place = self.place_of_cause().map(|(file, line)| format!(", at {file}:{line}"));
            parts.push(("cause", format!("your value `{key}`{}", place.unwrap_or_default())));
        }
        if let Some(template) = self.at.template {
            parts.push(("template", with_line(template, self.trace.line)));
        }
        if let Some(declaration) = &self.origin.declared_by {
            let place =
                declaration.file.as_deref().map(|file| format!(", at {}", with_line(file, declaration.line)));
            parts.push(("release", format!("{declaration}{}", place.unwrap_or_default())));
        }
        if let Some(values) = self.shown_by().filter(|values| !values.is_empty()) {
            parts.push(("shown by", values.join(" ")));
            parts.push(("reproduce", self.command()));
        }
        parts
    }

    /// The command that shows it.
    pub(super) fn command(&self) -> String {
        let words: Vec<String> = self.origin.command.iter().map(|word| self.setting(word)).collect();
        command_line(words.iter().map(String::as_str))
    }

    pub(super) fn shown_by(&self) -> Option<Vec<String>> {
        Some(self.origin.shown_by.as_ref()?.iter().map(|setting| self.setting(setting)).collect())
    }

    pub(super) fn fixed_by(&self) -> Vec<String> {
        self.trace.fixed_by.iter().map(|setting| self.setting(setting)).collect()
    }

    /// A sample is several settings below one key. Each is judged alone, so that none hides those after it.
    fn setting(&self, word: &str) -> String {
        let key = word.trim_start_matches("--set-string=").split(['=', '[', '.']).next().unwrap_or_default();
        let separator = format!(",{key}");
        if key.is_empty() || word.contains('\\') {
            return self.one_setting(word);
        }
        let mut pieces = word.split(&separator);
        let mut shown = self.one_setting(pieces.next().unwrap_or_default());
        for piece in pieces {
            shown += &format!(",{}", self.one_setting(&format!("{key}{piece}")));
        }
        shown
    }

    /// Of `key=value`, the key stays.
    fn one_setting(&self, word: &str) -> String {
        match word.split_once('=') {
            Some((key, value)) => {
                redact::credentials_in(&format!("{key}={}", self.voice.redaction.value(value)))
            }
            None => self.voice.redaction.path(word),
        }
    }

    pub(super) fn remedies(&self) -> Vec<(&'static str, String)> {
        let mut remedies = remedies(self.verdict, &self.voice);
        if !self.trace.fixed_by.is_empty() {
            let or = if self.verdict.repair.is_some() { "or " } else { "" };
            remedies.push(("values", format!("{or}set `{}`", self.fixed_by().join("` and `"))));
        }
        remedies
    }

    /// The object, the fault and what can be done, as one text.
    pub(super) fn full_message(&self) -> String {
        let mut lines = vec![format!("{}: {}", self.at.object, self.message)];
        lines.extend(
            self.provenance()
                .into_iter()
                .chain(self.remedies())
                .map(|(label, text)| format!("{label}: {text}")),
        );
        lines.iter().map(|line| crate::yaml::printable(line)).collect::<Vec<String>>().join("\n")
    }
}

fn with_line(file: &str, line: Option<usize>) -> String {
    line.map_or(file.to_owned(), |line| format!("{file}:{line}"))
}

/// The repair, its cost, what stands in its way and what else helps, each with a label.
pub(super) fn remedies(verdict: &Verdict<'_>, voice: &Voice<'_>) -> Vec<(&'static str, String)> {
    let mut remedies = Vec::new();
    if let Some(repair) = &verdict.repair {
        remedies.push(match &verdict.fate {
            Fate::Mended | Fate::Open => ("repair", repair.summary.clone()),
            Fate::NeedsUnsafeFixes => ("repair with --unsafe-fixes", repair.summary.clone()),
            Fate::ReportOnly => (
                "repair not applied",
                format!("{}, but the config sets this policy to `report`", repair.summary),
            ),
            Fate::Withheld(reason) => ("repair withheld", format!("{}, but {reason}", repair.summary)),
        });
        remedies.extend(repair.note().map(|note| ("note", note)));
    }
    remedies.extend(verdict.finding.products.iter().map(|name| {
        ("product", format!("`kubemend explain {name}` tells which settings of {name} were read"))
    }));
    remedies.extend(verdict.finding.help.clone().map(|help| ("help", help)));
    remedies.into_iter().map(|(label, text)| (label, voice.say(&text))).collect()
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub(super) fn identity(outcome: &Outcome<'_>, object: ObjectId, redaction: &Redaction) -> Identity {
    redaction.identity(outcome.render_of(object).identity(object))
}

/// Indented, and with the characters escaped that JSON allows but a terminal acts on.
pub(super) fn json_text(value: &serde_json::Value) -> String {
    format!("{value:#}").split('\n').map(|line| crate::yaml::printable(line) + "\n").collect()
}
