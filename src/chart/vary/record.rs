//! Renders sets of variations, keeps what each has shown, and shrinks those that show a fault.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use indexmap::IndexSet;
use smol_str::SmolStr;

use super::blame::{is_the_charts_crash, is_the_charts_fault, is_to_be_expected};
use super::shrink::Shrink;
use super::variation::{Family, Flag, Set, Variation};
use crate::chart::crash::Crash;
use crate::chart::fault::Fault;
use crate::chart::trials::Trials;
use crate::facts::names::words;
use crate::finding::Severity;
use crate::kube::Depth;
use crate::policy::TEMPLATE_ERROR;
use crate::renderers::helm::Release;

/// Fixed, so that the number of cores changes no result.
pub const AT_ONCE: usize = 16;
const SHRUNK_AT_ONCE: usize = 4;
/// Kept back for each fault, to find its line and its cure.
const RENDERS_TO_TRACE: usize = 5;
/// In percent of all renders.
const MOST_KEPT_BACK: usize = 20;
pub const ALL: usize = 100;
/// Helm gives no line for output that does not parse, so only their values tell two such crashes apart.
const MOST_CRASHES_ALIKE: usize = 4;

/// A release that shows faults which the user's own does not.
pub struct Found {
    pub release: Release,
    pub rendered: Vec<u8>,
    pub faults: BTreeSet<Fault>,
    pub labels: Vec<String>,
    pub flags: Vec<Flag>,
    /// The numbers and names in it that we have made up.
    pub made_up: Vec<String>,
    /// With one, there is no render.
    pub crash: Option<Crash>,
}

/// What came of one set of variations.
#[derive(Default)]
struct Trial {
    has_rendered: bool,
    faults: BTreeSet<Fault>,
    crash: Option<Crash>,
}

/// The smallest set so far that shows a fault.
pub struct Sighting {
    pub set: Set,
    rendered: Vec<u8>,
    /// What all sets that show it share.
    shared: Set,
    severity: Severity,
    /// The words of its template and message, which hint at the values behind it.
    subject: BTreeSet<SmolStr>,
    pub is_smallest: bool,
    pub crash: Option<Crash>,
}

pub struct Record<'s, 'p> {
    trials: &'s Trials<'p>,
    base: &'s Release,
    variations: &'s [Variation],
    /// The faults of `base`.
    known: BTreeSet<Fault>,
    tried: BTreeMap<Set, Trial>,
    pub sightings: BTreeMap<Fault, Sighting>,
}

impl<'s, 'p> Record<'s, 'p> {
    pub fn new(
        trials: &'s Trials<'p>,
        base: &'s Release,
        variations: &'s [Variation],
        known: BTreeSet<Fault>,
    ) -> Self {
        let tried = BTreeMap::from([(Set::new(), Trial { has_rendered: true, ..Trial::default() })]);
        Self { trials, base, variations, known, tried, sightings: BTreeMap::new() }
    }

    pub fn has_tried(&self, set: &Set) -> bool {
        self.tried.contains_key(set)
    }

    pub fn members(&self, set: &Set) -> Vec<&'s Variation> {
        set.iter().map(|place| &self.variations[*place]).collect()
    }

    fn release(&self, set: &Set) -> Release {
        let mut release = self.base.clone();
        for variation in self.members(set) {
            variation.apply(&mut release);
        }
        release
    }

    pub fn is_refused(&self, set: &Set) -> bool {
        self.tried.get(set).is_some_and(|trial| !trial.has_rendered)
    }

    pub fn accepted(&self) -> impl Iterator<Item = &Set> {
        self.tried.iter().filter(|(_, trial)| trial.has_rendered).map(|(set, _)| set)
    }

    /// Renders those that are new, until `percent` of the renders are spent. Returns whether it rendered any.
    pub fn run(&mut self, sets: Vec<Set>, percent: usize) -> bool {
        let faults = self.sightings.len() + self.known.len();
        let kept_back = (RENDERS_TO_TRACE * faults).min(self.trials.share(MOST_KEPT_BACK));
        let allowed = self.trials.share(percent).saturating_sub(self.trials.spent());
        let new: IndexSet<Set> = sets.into_iter().filter(|set| !self.tried.contains_key(set)).collect();
        let new: Vec<Set> =
            new.into_iter().take(self.trials.left().saturating_sub(kept_back).min(allowed)).collect();
        let before = self.tried.len();
        for batch in new.chunks(AT_ONCE) {
            let releases: Vec<Release> = batch.iter().map(|set| self.release(set)).collect();
            for ((set, release), rendered) in batch.iter().zip(&releases).zip(self.trials.render(&releases)) {
                let trial = self.judge(set, release, rendered);
                self.tried.insert(set.clone(), trial);
            }
        }
        self.tried.len() > before
    }

    fn judge(&mut self, set: &Set, release: &Release, rendered: Result<Vec<u8>>) -> Trial {
        let bytes = match rendered {
            Ok(bytes) => bytes,
            Err(error) => return self.note_crash(set, Crash::behind(&error)),
        };
        let Ok(outcome) =
            self.trials.check(release, bytes.clone(), Depth::Needed(&self.trials.plan.whole_kinds))
        else {
            return Trial::default();
        };
        let (varied, mut faults) = (self.members(set), BTreeSet::new());
        for verdict in &outcome.verdicts {
            let fault = Fault::of(&outcome, verdict);
            if !self.known.contains(&fault) && is_the_charts_fault(&outcome, verdict, &varied) {
                self.sight(&fault, set, &bytes, verdict.finding.severity, &verdict.finding.message);
                faults.insert(fault);
            }
        }
        Trial { has_rendered: true, faults, crash: None }
    }

    fn note_crash(&mut self, set: &Set, crash: Option<Crash>) -> Trial {
        let Some(crash) = crash else { return Trial::default() };
        if !self.trials.plan.runs(TEMPLATE_ERROR) {
            return Trial::default();
        }
        for number in 0..MOST_CRASHES_ALIKE {
            let fault = Fault::of_crash(&crash, number);
            if let Some(earlier) = self.sightings.get(&fault)
                && earlier.is_smallest
                && !earlier.set.is_subset(set)
                && (crash.line.is_none() || !self.counts(earlier))
            {
                continue;
            }
            let sighting = self.sight(
                &fault,
                set,
                &[],
                crash.severity(),
                crash.expression.as_deref().unwrap_or_default(),
            );
            if sighting.set == *set {
                sighting.crash = Some(crash.clone());
            }
            return Trial { has_rendered: false, faults: BTreeSet::from([fault]), crash: Some(crash) };
        }
        Trial::default()
    }

    fn sight(
        &mut self,
        fault: &Fault,
        set: &Set,
        rendered: &[u8],
        severity: Severity,
        about: &str,
    ) -> &mut Sighting {
        let sighting = self.sightings.entry(fault.clone()).or_insert_with(|| Sighting {
            set: set.clone(),
            rendered: rendered.to_vec(),
            shared: set.clone(),
            severity,
            subject: words(&format!("{} {about}", fault.template.split_once('/').unwrap_or_default().1)),
            is_smallest: false,
            crash: None,
        });
        sighting.shared.retain(|place| set.contains(place));
        if set.len() < sighting.set.len() && !sighting.is_smallest {
            (sighting.set, sighting.rendered, sighting.severity) = (set.clone(), rendered.to_vec(), severity);
        }
        sighting
    }

    /// Whether it is a fault of the chart, as far as the search has come.
    pub fn counts(&self, sighting: &Sighting) -> bool {
        let needed = self.members(&sighting.set);
        if is_to_be_expected(sighting.severity, &needed) {
            return false;
        }
        let Some(crash) = &sighting.crash else { return true };
        // Many changes at once may crash for values that nobody would give together.
        sighting.is_smallest
            && is_the_charts_crash(crash, &needed)
            && !self.crashes_with_fewer(crash, &sighting.set)
    }

    fn crashes_with_fewer(&self, crash: &Crash, set: &Set) -> bool {
        for other in self.sightings.values() {
            let is_alike = other.crash.as_ref().is_some_and(|own| own.template == crash.template);
            if is_alike && other.set.len() < set.len() && other.set.is_subset(set) {
                return true;
            }
        }
        false
    }

    /// Errors first, several side by side.
    pub fn shrink(&mut self) {
        loop {
            let mut open =
                Vec::from_iter(self.sightings.iter().filter(|(_, sighting)| !sighting.is_smallest));
            open.sort_by_key(|(_, sighting)| (Reverse(sighting.severity), sighting.set.len()));
            let faults: Vec<Fault> =
                open.into_iter().take(SHRUNK_AT_ONCE).map(|(fault, _)| fault.clone()).collect();
            if faults.is_empty() || !self.shrink_side_by_side(&faults) {
                return;
            }
            for fault in &faults {
                self.confirm(fault);
            }
        }
    }

    /// Returns whether the renders were enough.
    fn shrink_side_by_side(&mut self, faults: &[Fault]) -> bool {
        self.run(faults.iter().map(|fault| self.sightings[fault].shared.clone()).collect(), ALL);
        let mut shrinks: Vec<Shrink> =
            faults.iter().map(|fault| Shrink::new(self.likeliest_first(fault))).collect();
        loop {
            let mut sets = Vec::new();
            for (fault, shrink) in faults.iter().zip(&mut shrinks) {
                sets.extend(shrink.next(|set| Some(self.tried.get(set)?.faults.contains(fault))));
            }
            if sets.is_empty() {
                return true;
            }
            if !self.run(sets, ALL) {
                return false;
            }
        }
    }

    fn confirm(&mut self, fault: &Fault) {
        let Some(sighting) = self.sightings.get_mut(fault) else { return };
        sighting.is_smallest = true;
        let sighting = &self.sightings[fault];
        if self.counts(sighting) {
            let names =
                Vec::from_iter(self.members(&sighting.set).into_iter().map(Variation::name)).join(" ");
            self.trials.tell(&format!(
                "found {}[{}] in {}, with {names}",
                sighting.severity, fault.policy, fault.template
            ));
        }
        // Crashes that were taken for this one may turn out to have other values behind them.
        let mut alike = Vec::new();
        for (set, trial) in
            self.tried.iter().filter(|(_, trial)| trial.crash.is_some() && trial.faults.contains(fault))
        {
            alike.push((set.clone(), trial.crash.clone()));
        }
        for (set, crash) in alike {
            let trial = self.note_crash(&set, crash);
            self.tried.insert(set, trial);
        }
    }

    fn likeliest_first(&self, fault: &Fault) -> Vec<usize> {
        let sighting = &self.sightings[fault];
        let mut set = Vec::from_iter(sighting.set.iter().copied());
        set.sort_by_cached_key(|place| {
            let variation = &self.variations[*place];
            let words = words(&variation.name());
            let percent_shared = words.intersection(&sighting.subject).count() * ALL / (words.len() + 1);
            let is_read_there = variation.templates.contains(&fault.template);
            (!sighting.shared.contains(place), !is_read_there, Reverse(percent_shared), variation.key().len())
        });
        set
    }

    pub fn found(&self) -> Vec<Found> {
        let mut by_set: BTreeMap<(usize, Set), Found> = BTreeMap::new();
        for (fault, sighting) in self.sightings.iter().filter(|(_, sighting)| self.counts(sighting)) {
            let needed = self.members(&sighting.set);
            let ports = needed.iter().filter(|variation| variation.family == Family::Port);
            let found = Found {
                release: self.release(&sighting.set),
                rendered: sighting.rendered.clone(),
                faults: BTreeSet::new(),
                labels: needed.iter().flat_map(|variation| variation.labels()).collect(),
                flags: needed.iter().flat_map(|variation| variation.flags()).collect(),
                made_up: ports.map(|variation| variation.value().to_string()).collect(),
                crash: sighting.crash.clone(),
            };
            by_set
                .entry((sighting.set.len(), sighting.set.clone()))
                .or_insert(found)
                .faults
                .insert(fault.clone());
        }
        by_set.into_values().collect()
    }
}
