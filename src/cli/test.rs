//! `kubemend test`: runs fixtures, for users' policies and for our own.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use serde_json::json;

use super::options::Options;
use super::status::Status;
use super::walk::{CONFIG, EXPECTED, INPUT};
use super::{config, input, output, plan, walk};
use crate::engine::{Fate, Outcome, Repair, Verdict};
use crate::finding::Severity;
use crate::kube::{Depth, PREVIOUS, Render};
use crate::renderers::manifests;
use crate::report;
use crate::report::audit::{Audit, Part};
use crate::system::boundary::Boundary;
use crate::system::folder;
use crate::system::save;
use crate::yaml::printable;

const FINDINGS: &str = "findings.txt";
const POLICY: &str = "policy.yaml";
/// The first line of a findings.txt that pins reasons. Without it, the file is of version 1.
const WITH_REASONS: &str = "version: 2";

#[derive(Args)]
pub struct Arguments {
    /// A folder of fixtures: each folder below it with an input.yaml is one
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Write each fixture's expected.yaml and findings.txt from what happens now
    #[arg(long)]
    update: bool,
    /// With --update, also list each finding's path, safety and kind of evidence
    #[arg(long)]
    reasons: bool,
    #[command(flatten)]
    options: Options,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let inputs = folder::list(&arguments.folder)?.files;
    let fixtures: Vec<&Path> =
        inputs.iter().filter(|path| path.ends_with(INPUT)).filter_map(|path| path.parent()).collect();
    if let Some(misnamed) =
        inputs.iter().find(|path| path.ends_with("input.yml") || path.ends_with("expected.yml"))
    {
        bail!("{}: a fixture's files end in .yaml", misnamed.display());
    }
    if fixtures.is_empty() {
        bail!("{} holds no fixture: that is a folder with an {INPUT}", arguments.folder.display());
    }
    let (mut text, mut failed) = (String::new(), 0);
    for fixture in &fixtures {
        let failure = match run_fixture(arguments, fixture) {
            Ok(failure) => failure,
            Err(error) => Some(printable(&report::redact::credentials_in(&format!("{error:#}"))) + "\n"),
        };
        let name = printable(&fixture.display().to_string());
        match failure {
            Some(reason) => {
                text += &format!("FAIL  {name}: {reason}");
                failed += 1;
            }
            None if arguments.update => text += &format!("wrote {name}\n"),
            None => text += &format!("ok    {name}\n"),
        }
    }
    text += &format!("{} passed, {failed} failed\n", fixtures.len() - failed);
    output::keeping_status(output::print_styled(&text), Status::failing_if(failed > 0))
}

/// A fixture depends on its own files alone, not on the nearest .kubemend.yaml.
fn options(arguments: &Arguments, fixture: &Path) -> Result<Options> {
    let from_file = match &arguments.options.config {
        _ if fixture.join(CONFIG).exists() => config::read_found(&fixture.join(CONFIG))?,
        Some(path) => config::read(path)?,
        None => Options::default(),
    };
    let mut options = arguments.options.clone().over(from_file);
    config::confine(&options, &Boundary::of(&arguments.folder))?;
    for above in fixture.ancestors().take_while(|above| above.starts_with(&arguments.folder)) {
        options.policy.extend(folder::entries(above)?.into_iter().filter(|path| walk::is_policy_file(path)));
    }
    // One level above DIR too, so that a single fixture can be run by itself.
    options.policy.extend(Some(fixture.join("..").join(POLICY)).filter(|path| path.exists()));
    Ok(options)
}

/// Why it fails, if it does.
fn run_fixture(arguments: &Arguments, fixture: &Path) -> Result<Option<String>> {
    let options = options(arguments, fixture)?;
    let plan = plan::build(&options)?;
    let outcome = plan.run(read_render(fixture.join(INPUT), &options)?)?;
    let (expected, findings) = (fixture.join(EXPECTED), fixture.join(FINDINGS));
    let has_reasons = arguments.reasons
        || read_text(&findings).is_ok_and(|text| text.trim_start().starts_with(WITH_REASONS));
    if arguments.update {
        if outcome.mended.is_edited(0) {
            save::one(&expected, &outcome.mended.bytes(0))?;
        } else if expected.exists() {
            save::remove(&expected)?;
        }
        save::one(&findings, listed(&outcome, has_reasons, |_| true).as_bytes())?;
    }
    let wanted =
        if expected.exists() { read_render(expected.clone(), &options)? } else { outcome.original.clone() };
    if wanted.values().ne(outcome.mended.values()) {
        let head = if expected.exists() {
            "the output (+) is not what expected.yaml holds (-)"
        } else {
            "with no expected.yaml, the input must stay as it is"
        };
        return Ok(Some(format!(
            "{head}\n{}{}",
            report::diff::of_values(&wanted, &outcome.mended),
            report::summary::of_left(&Audit { parts: vec![Part::of(outcome)], ..Audit::default() })
        )));
    }
    if !findings.exists() {
        return Ok(None);
    }
    let written = read_text(&findings)?;
    let found =
        listed(&outcome, has_reasons, |verdict| has_reasons || counts_in_version_1(verdict, &written));
    if lines(&written) == lines(&found) {
        return Ok(None);
    }
    let shown = if found.is_empty() { "nothing\n" } else { &found };
    Ok(Some(format!("{FINDINGS} does not list what was found:\n{shown}")))
}

/// A later release warns of more, which must not fail a fixture that is about something else.
fn counts_in_version_1(verdict: &Verdict<'_>, written_findings: &str) -> bool {
    verdict.fate == Fate::Mended
        || verdict.finding.severity == Severity::Error
        || !verdict.policy.is_built_in()
        || written_findings.split_whitespace().any(|word| word == verdict.policy.id())
}

fn read_render(path: PathBuf, options: &Options) -> Result<Render> {
    Ok(input::read(&[path], options, Depth::Everything)?.render)
}

fn read_text(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&manifests::bytes(path)?).into_owned())
}

fn lines(text: &str) -> Vec<Vec<&str>> {
    let words = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let mut lines: Vec<Vec<&str>> = words.filter(|line| !line.is_empty()).collect();
    lines.sort();
    lines
}

/// A line for each finding: what became of it, its policy, and its object. The reasons are its path,
/// its repair's safety and its kind of evidence, with a dash for none.
fn listed(outcome: &Outcome<'_>, with_reasons: bool, counts: impl Fn(&Verdict<'_>) -> bool) -> String {
    let mut text = if with_reasons { format!("{WITH_REASONS}\n") } else { String::new() };
    for verdict in outcome.verdicts.iter().filter(|verdict| counts(verdict)) {
        let finding = &verdict.finding;
        let id = finding.place.object;
        let object = if id >= PREVIOUS { outcome.render_of(id) } else { &outcome.mended }.identity(id);
        let state =
            if verdict.fate == Fate::Mended { "mended".to_owned() } else { finding.severity.to_string() };
        let mut line = format!("{state} {} {}/{}", verdict.policy.id(), object.kind, object.name);
        if with_reasons {
            let path = if finding.place.pointer.is_empty() { "/" } else { &finding.place.pointer };
            let safety = verdict.repair.as_ref().map_or("-", Repair::safety_word);
            line += &format!(" {path} {safety} {}", json!(finding.basis).as_str().unwrap_or("-"));
        }
        text += &(printable(&line) + "\n");
    }
    text
}
