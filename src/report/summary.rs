//! What the filter tells the user beside its output: a line for each mend, and for each fault left.

use std::fmt::Write;

use super::audit::Audit;
use super::entry::{identity, remedies};
use super::redact::Voice;
use crate::engine::{Fate, Outcome, Verdict};
use crate::yaml::printable;

pub fn render(audit: &Audit<'_>) -> String {
    audit.outcomes().map(|outcome| lines(audit, outcome, outcome.verdicts.iter(), "mended")).collect()
}

/// For `--report-only`.
pub fn of_withheld_mends(audit: &Audit<'_>) -> String {
    audit.outcomes().map(|outcome| lines(audit, outcome, outcome.verdicts.iter(), "would mend")).collect()
}

/// For commands that show the mends in their own way.
pub fn of_left(audit: &Audit<'_>) -> String {
    audit.outcomes().map(|outcome| lines(audit, outcome, outcome.left(), "mended")).collect()
}

fn lines<'o>(
    audit: &Audit<'_>,
    outcome: &Outcome<'_>,
    verdicts: impl Iterator<Item = &'o Verdict<'o>>,
    mend_label: &str,
) -> String {
    let mut text = String::new();
    for verdict in verdicts {
        let (finding, id) = (&verdict.finding, verdict.policy.id());
        let voice = Voice::of(finding, verdict.edits(), outcome, audit.redaction());
        let object = identity(outcome, finding.place.object, voice.redaction);
        let mut remedies = remedies(verdict, &voice).into_iter();
        let head = match verdict.fate {
            Fate::Mended => format!("{mend_label}[{id}] {object}: {}", remedies.next().unwrap_or_default().1),
            _ => format!("{}[{id}] {object}: {}", finding.severity, voice.say(&finding.message)),
        };
        let _ = writeln!(text, "kubemend: {}", printable(&head));
        for (label, remedy) in remedies.filter(|(label, _)| *label != "product") {
            let _ = writeln!(text, "    {label}: {}", printable(&remedy));
        }
    }
    text
}
