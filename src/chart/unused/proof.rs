//! Proves that a value has no effect: with it changed, the chart renders the same.

use serde_json::{Value, json};

use super::suspect::{Inspection, Spot, Unused, Why};
use crate::chart::template::Wanted;
use crate::chart::trials::Trials;
use crate::renderers::helm::Release;
use crate::renderers::settings::Setting;
use crate::renderers::values;

/// Each costs renders of its own.
const MOST_TRIED_ALONE: usize = 12;

#[derive(Default)]
pub struct Proofs {
    pub proved: Vec<Unused>,
    /// The suspects for which no renders were left.
    pub untried: Vec<Unused>,
}

pub fn prove(
    trials: &Trials<'_>,
    release: &Release,
    inspection: &Inspection<'_>,
    suspects: Vec<Unused>,
) -> Proofs {
    let prover = Prover { trials, release, inspection };
    let (mut proved, mut alone): (Vec<Unused>, Vec<Unused>) =
        suspects.into_iter().partition(|suspect| matches!(suspect.why, Why::Unknown(_) | Why::Unread(_)));
    if !proved.is_empty() && !prover.are_idle(&proved) {
        alone.append(&mut proved);
    }
    let mut untried = Vec::new();
    for (tried, suspect) in alone.into_iter().enumerate() {
        if tried < MOST_TRIED_ALONE && prover.proves(&suspect) {
            proved.push(suspect);
        } else if tried >= MOST_TRIED_ALONE || trials.left() == 0 {
            untried.push(suspect);
        }
    }
    Proofs { proved, untried }
}

struct Prover<'r, 'p> {
    trials: &'r Trials<'p>,
    release: &'r Release,
    inspection: &'r Inspection<'r>,
}

impl Prover<'_, '_> {
    fn proves(&self, suspect: &Unused) -> bool {
        let (key, current) = (&suspect.key, values::get(&self.inspection.current, &suspect.key));
        match &suspect.why {
            Why::Unknown(_) | Why::Unread(_) => self.are_idle(std::slice::from_ref(suspect)),
            Why::SwitchedOff(switch) => {
                let default = [Setting::new(key, values::get(&self.inspection.defaults, key).clone())];
                let switched_on = with(self.release, &[Setting::new(switch, true.into())]);
                self.has_effect(self.release, &default, None) == Some(false)
                    && self.has_effect(&switched_on, &default, None) == Some(true)
            }
            Why::OnlyTested(spot) => {
                let filled = changed(current);
                let release = with(&self.reaching(key, spot), &[Setting::new(key, filled.clone())]);
                self.has_effect(&release, &[Setting::new(key, changed(&filled))], None) == Some(false)
            }
            Why::Misread(spot, read) => {
                self.is_idle_at(&self.reaching(read, spot), key, changed(current), spot)
            }
            Why::SwappedDefault(spot) => {
                self.is_idle_at(&self.reaching(key, spot), key, changed(current), spot)
            }
            Why::TrueByDefault(spot) => {
                let release = with(&self.reaching(key, spot), &[Setting::new(key, true.into())]);
                self.is_idle_at(&release, key, false.into(), spot)
            }
        }
    }

    fn are_idle(&self, suspects: &[Unused]) -> bool {
        let mut changes = Vec::new();
        for Unused { key, .. } in suspects {
            changes.push(Setting::new(key, changed(values::get(&self.inspection.current, key))));
        }
        self.has_effect(self.release, &changes, None) == Some(false)
    }

    /// The value may well work in other templates. What a helper writes cannot be told from the rest.
    fn is_idle_at(&self, release: &Release, key: &[String], other: Value, spot: &Spot) -> bool {
        let is_helper = spot.template.rsplit('/').next().is_some_and(|name| name.starts_with('_'));
        let template = if is_helper { None } else { Some(spot.template.as_str()) };
        self.has_effect(release, &[Setting::new(key, other)], template) == Some(false)
    }

    /// The release, with the switches and choices that lead to where `key` is read.
    fn reaching(&self, key: &[String], spot: &Spot) -> Release {
        let mut settings = Vec::new();
        for read in self.inspection.reading.reads_of(key) {
            if read.place.line != spot.line || read.template.as_ref() != Some(&spot.template) {
                continue;
            }
            for condition in read.place.conditions.iter().filter(|condition| condition.key != key) {
                let value = match &condition.wanted {
                    Wanted::Text(text) => text.as_str().into(),
                    _ if !values::get(&self.inspection.current, &condition.key).is_boolean() => continue,
                    wanted => Value::Bool(*wanted == Wanted::Set),
                };
                settings.push(Setting::new(&condition.key, value));
            }
        }
        with(self.release, &settings)
    }

    /// On the whole render, or on what one template writes. `None` if that cannot be rendered.
    fn has_effect(&self, release: &Release, changes: &[Setting], template: Option<&str>) -> Option<bool> {
        let renders = self.trials.render(&[release.clone(), with(release, changes)]);
        let [Ok(plain), Ok(other)] = &renders[..] else { return None };
        let (plain, other) = (lines(plain, template), lines(other, template));
        if plain.is_empty() && other.is_empty() {
            return None;
        }
        if plain == other || plain.len() != other.len() {
            return Some(plain != other);
        }
        // A second plain render shows which lines are random.
        let again = self.trials.render(std::slice::from_ref(release)).pop()?.ok()?;
        let again = lines(&again, template);
        if again.len() != plain.len() {
            return None;
        }
        Some((0..plain.len()).any(|line| plain[line] != other[line] && plain[line] == again[line]))
    }
}

fn with(release: &Release, settings: &[Setting]) -> Release {
    Release { settings: [&release.settings[..], settings].concat(), ..release.clone() }
}

fn lines<'r>(render: &'r [u8], template: Option<&str>) -> Vec<&'r [u8]> {
    let (mut lines, mut is_wanted) = (Vec::new(), template.is_none());
    for line in render.split(|byte| *byte == b'\n') {
        if let (Some(source), Some(template)) = (line.strip_prefix(b"# Source: "), template) {
            is_wanted = source == template.as_bytes();
        }
        if is_wanted && line != b"---" && !line.is_empty() {
            lines.push(line);
        }
    }
    lines
}

/// Another value of the same shape.
fn changed(value: &Value) -> Value {
    match value {
        Value::Bool(is_on) => (!is_on).into(),
        Value::Number(number) => (number.as_f64().unwrap_or_default() + 1.0).into(),
        Value::Object(map) if map.is_empty() => json!({"changed": "changed"}),
        Value::Object(map) => map.iter().map(|(key, below)| (key.clone(), changed(below))).collect(),
        Value::Array(items) if items.is_empty() => json!(["changed"]),
        Value::Array(items) => items.iter().map(changed).collect(),
        other => format!("{}changed", other.as_str().unwrap_or_default()).into(),
    }
}
