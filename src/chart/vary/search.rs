//! The search: many changes in one render first, then each in a pack of changes that leave it alone.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use anyhow::Result;
use indexmap::IndexSet;
use smol_str::SmolStr;

use super::blame::{is_the_charts_crash, is_the_charts_fault, is_to_be_expected};
use super::packs::{self, Attempt};
use super::shrink::Shrink;
use super::variation::{Family, Set, Variation};
use super::{candidates, mixes};
use crate::chart::crash::Crash;
use crate::chart::fault::Fault;
use crate::chart::reading::Reading;
use crate::chart::scratch::Chart;
use crate::chart::trials::Trials;
use crate::engine::Gap;
use crate::facts::names::words;
use crate::finding::Severity;
use crate::kube::Depth;
use crate::policy::TEMPLATE_ERROR;
use crate::renderers::helm::Release;
use crate::report::audit::{PARTLY_TRIED, UNTRIED};
use crate::system::program::Refusal;

/// Fixed, so that the number of cores changes no result.
const AT_ONCE: usize = 16;
const SHRUNK_AT_ONCE: usize = 4;
/// Kept back for each fault, to find its line and its cure.
const RENDERS_TO_TRACE: usize = 5;
/// In percent of all renders: what is kept back at most, and what is spent by the end of each stage at most.
const MOST_KEPT_BACK: usize = 20;
const AFTER_FAMILIES: usize = 25;
const AFTER_SAMPLES: usize = 55;
const AFTER_MIXES: usize = 65;
const ALL: usize = 100;
/// More switches can hide more, so there is one mix for this many of them.
const SWITCHES_FOR_A_MIX: usize = 4;
const MIXES: Range<usize> = 4..40;

/// A release that shows faults which the user's own does not.
pub struct Found {
    pub release: Release,
    pub rendered: Vec<u8>,
    pub faults: BTreeSet<Fault>,
    pub labels: Vec<String>,
    pub flags: Vec<(&'static str, String)>,
    /// The numbers and names in it that we have made up.
    pub made_up: Vec<String>,
    /// With one, there is no render.
    pub crash: Option<Crash>,
}

pub struct Searched {
    pub found: Vec<Found>,
    pub gaps: Vec<Gap>,
}

/// What came of one set of variations.
#[derive(Default)]
struct Trial {
    has_rendered: bool,
    faults: BTreeSet<Fault>,
}

/// The smallest set so far that shows a fault.
struct Sighting {
    set: Set,
    rendered: Vec<u8>,
    /// What all sets that show it share.
    shared: Set,
    severity: Severity,
    /// The words of its template and message, which hint at the values behind it.
    subject: BTreeSet<SmolStr>,
    is_smallest: bool,
    crash: Option<Crash>,
}

struct Search<'s, 'p> {
    trials: &'s Trials<'p>,
    base: &'s Release,
    variations: &'s [Variation],
    known: BTreeSet<Fault>,
    tried: BTreeMap<Set, Trial>,
    sightings: BTreeMap<Fault, Sighting>,
    /// The variations that have had a render to themselves, or as good as one.
    settled: Set,
    /// What single attempts need that the chart does not render.
    refused: Vec<Set>,
}

pub fn search(
    trials: &Trials<'_>,
    chart: &Chart,
    reading: &Reading,
    base: &Release,
    known: BTreeSet<Fault>,
) -> Searched {
    let variations = &candidates::all(chart, reading, base);
    let tried = BTreeMap::from([(Set::new(), Trial { has_rendered: true, ..Trial::default() })]);
    let (sightings, settled, refused) = Default::default();
    let mut search = Search { trials, base, variations, known, tried, sightings, settled, refused };
    search.try_families();
    search.try_packs(
        search.attempts(|variation| variation.family.is_passive() && !variation.is_of_subchart),
        AFTER_SAMPLES,
    );
    search.try_mixes();
    search.try_packs(
        search.attempts(|variation| !variation.family.is_passive() && !variation.is_of_subchart),
        ALL,
    );
    search.try_packs(search.attempts(|variation| variation.family.is_passive()), ALL);
    search.try_packs(
        search.attempts(|variation| !variation.family.is_passive() && variation.is_of_subchart),
        ALL,
    );
    Searched { gaps: search.gaps(), found: search.into_found() }
}

impl<'s> Search<'s, '_> {
    fn members(&self, set: &Set) -> Vec<&'s Variation> {
        set.iter().map(|place| &self.variations[*place]).collect()
    }

    /// With what they need.
    fn closed(&self, chosen: &[usize]) -> Set {
        chosen.iter().flat_map(|place| &self.variations[*place].ways[0].needs).copied().collect()
    }

    fn release(&self, set: &Set) -> Release {
        let mut release = self.base.clone();
        for variation in self.members(set) {
            variation.apply(&mut release);
        }
        release
    }

    fn is_refused(&self, set: &Set) -> bool {
        self.tried.get(set).is_some_and(|trial| !trial.has_rendered)
    }

    fn accepted(&self) -> impl Iterator<Item = &Set> {
        self.tried.iter().filter(|(_, trial)| trial.has_rendered).map(|(set, _)| set)
    }

    /// Renders those that are new, until `percent` of the renders are spent. Returns whether it rendered any.
    fn run(&mut self, sets: Vec<Set>, percent: usize) -> bool {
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
            Err(error) => {
                return Trial {
                    has_rendered: false,
                    faults: self.note_crash(set, &error).into_iter().collect(),
                };
            }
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
        Trial { has_rendered: true, faults }
    }

    fn note_crash(&mut self, set: &Set, error: &anyhow::Error) -> Option<Fault> {
        let crash = Crash::of(&error.downcast_ref::<Refusal>()?.message)?;
        let fault = Fault::of_crash(&crash);
        if !self.trials.plan.runs(TEMPLATE_ERROR) {
            return None;
        }
        // A crash that our own value has caused must not stand in for a real one in the same place.
        if let Some(earlier) = self.sightings.get(&fault)
            && earlier.is_smallest
            && !self.counts(earlier)
            && !earlier.set.is_subset(set)
        {
            self.sightings.remove(&fault);
        }
        let sighting =
            self.sight(&fault, set, &[], crash.severity(), crash.expression.as_deref().unwrap_or_default());
        if sighting.set == *set {
            sighting.crash = Some(crash);
        }
        Some(fault)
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
            (sighting.set, sighting.rendered) = (set.clone(), rendered.to_vec());
        }
        sighting
    }

    /// Whether it is a fault of the chart, as far as the search has come.
    fn counts(&self, sighting: &Sighting) -> bool {
        let needed = self.members(&sighting.set);
        if is_to_be_expected(sighting.severity, &needed) {
            return false;
        }
        // Many changes at once may crash for values that nobody would give together.
        sighting
            .crash
            .as_ref()
            .is_none_or(|crash| sighting.is_smallest && is_the_charts_crash(crash, &needed))
    }

    /// All of a family at once. What the chart refuses is halved, so that later renders can leave the culprits out.
    fn try_families(&mut self) {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for families in [&[Family::Api, Family::On][..], &[Family::Port], &[Family::Name]] {
            let mut group: Vec<usize> = (0..self.variations.len()).collect();
            group.retain(|place| {
                let is_plain =
                    self.members(&self.closed(&[*place])).iter().all(|needed| !needed.family.is_made_up());
                is_plain && families.contains(&self.variations[*place].family)
            });
            groups.push(group);
        }
        while self.run(groups.iter().map(|group| self.closed(group)).collect(), AFTER_FAMILIES) {
            let mut halves = Vec::new();
            for group in groups {
                match group[..] {
                    _ if !self.is_refused(&self.closed(&group)) => {}
                    [_] => self.refused.push(self.closed(&group)),
                    _ => halves.extend(self.halves(&group)),
                }
            }
            groups = halves;
        }
        self.shrink();
    }

    /// Parted where the keys have least in common, as siblings often need each other.
    fn halves(&self, group: &[usize]) -> [Vec<usize>; 2] {
        let middle = (group.len() / 4).max(1)..=(group.len() * 3 / 4).max(1);
        let cut = middle.min_by_key(|&cut| {
            let (before, after) = (self.variations[group[cut - 1]].key(), self.variations[group[cut]].key());
            let shared = before.iter().zip(after).take_while(|(one, other)| one == other).count();
            (shared, cut.abs_diff(group.len() / 2))
        });
        let (first, second) = group.split_at(cut.unwrap_or(1));
        [first.to_vec(), second.to_vec()]
    }

    fn try_mixes(&mut self) {
        let mut usable: Set = self.accepted().flatten().copied().collect();
        let mut switches = 0;
        for (place, variation) in self.variations.iter().enumerate() {
            switches += usize::from(!variation.family.is_passive());
            if matches!(variation.family, Family::Off | Family::Choice) {
                usable.insert(place);
            }
        }
        let rounds = 0..(switches / SWITCHES_FOR_A_MIX).clamp(MIXES.start, MIXES.end);
        self.run(rounds.map(|round| mixes::draw(round, self.variations, &usable)).collect(), AFTER_MIXES);
        self.shrink();
    }

    /// Every variation's likeliest way comes before any other.
    fn attempts(&self, is_wanted: fn(&Variation) -> bool) -> Vec<Attempt<'s>> {
        let mut ranked = Vec::new();
        for (place, variation) in
            self.variations.iter().enumerate().filter(|(_, variation)| is_wanted(variation))
        {
            for (rank, way) in variation.ways.iter().enumerate() {
                ranked.push(((rank, variation.family), Attempt { place, variation, way }));
            }
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, attempt)| attempt).collect()
    }

    /// A pack that the chart refuses is halved.
    fn try_packs(&mut self, attempts: Vec<Attempt<'s>>, percent: usize) {
        let mut groups = vec![attempts];
        while !groups.is_empty() {
            let mut packs = Vec::new();
            for mut group in std::mem::take(&mut groups) {
                group.retain(|attempt| !self.is_answered(attempt));
                packs.extend(packs::pack(&group, self.variations));
            }
            for batch in packs.chunks(AT_ONCE) {
                self.run(batch.iter().map(|pack| pack.set.clone()).collect(), percent);
                self.shrink();
            }
            packs.retain(|pack| self.tried.contains_key(&pack.set));
            for pack in packs {
                let is_single = pack.attempts.iter().all(|attempt| attempt.way.needs == pack.set);
                if self.tried[&pack.set].has_rendered || is_single {
                    self.settled.extend(pack.attempts.iter().map(|attempt| attempt.place));
                } else {
                    groups.extend(pack.attempts.chunks(pack.attempts.len().div_ceil(2)).map(<[_]>::to_vec));
                }
                if !self.tried[&pack.set].has_rendered && is_single {
                    self.refused.push(pack.set);
                }
            }
        }
    }

    /// Whether earlier renders show what it would.
    fn is_answered(&mut self, attempt: &Attempt<'_>) -> bool {
        let (needs, is_passive) = (&attempt.way.needs, attempt.variation.family.is_passive());
        let crashes =
            self.sightings.values().filter(|sighting| sighting.crash.is_some() && sighting.is_smallest);
        let mut refused = self.refused.iter().chain(crashes.map(|sighting| &sighting.set));
        // A switch may be just what the chart asks for beside another.
        let is_answered = self.tried.contains_key(needs)
            || is_passive && refused.any(|set| set.is_subset(needs))
            || is_passive
                && self.accepted().any(|set| needs.is_subset(set) && set.is_disjoint(&attempt.way.spoilers));
        if is_answered {
            self.settled.insert(attempt.place);
        }
        is_answered
    }

    /// Errors first, several side by side.
    fn shrink(&mut self) {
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

    fn gaps(&self) -> Vec<Gap> {
        let rendered: Set = self.accepted().flatten().copied().collect();
        let mut explained = Set::new();
        let mut gaps = Vec::new();
        for (fault, sighting) in &self.sightings {
            if self.counts(sighting) {
                explained.extend(&sighting.set);
            } else if sighting.crash.is_some() && !sighting.is_smallest {
                let reason = "--max-renders or --max-time was reached before its values were found";
                gaps.push(Gap::new("failing template", &fault.template, reason));
            }
        }
        for (place, variation) in
            self.variations.iter().enumerate().filter(|(place, _)| !explained.contains(place))
        {
            let (kind, reason) = match (self.settled.contains(&place), rendered.contains(&place)) {
                (true, true) => continue,
                (true, false) => ("refused setting", "the chart does not render with it"),
                (false, true) => {
                    (PARTLY_TRIED, "tried only among many, as --max-renders or --max-time was reached")
                }
                (false, false) => (UNTRIED, "not tried, as --max-renders or --max-time was reached"),
            };
            gaps.push(Gap::new(kind, variation.name(), reason));
        }
        gaps
    }

    fn into_found(mut self) -> Vec<Found> {
        let mut by_set: BTreeMap<(usize, Set), Found> = BTreeMap::new();
        for (fault, sighting) in std::mem::take(&mut self.sightings) {
            if !self.counts(&sighting) {
                continue;
            }
            let needed = self.members(&sighting.set);
            let ports = needed.iter().filter(|variation| variation.family == Family::Port);
            let found = Found {
                release: self.release(&sighting.set),
                rendered: sighting.rendered,
                faults: BTreeSet::new(),
                labels: needed.iter().flat_map(|variation| variation.labels()).collect(),
                flags: needed.iter().flat_map(|variation| variation.flags()).collect(),
                made_up: ports.map(|variation| variation.value().to_string()).collect(),
                crash: sighting.crash,
            };
            by_set.entry((sighting.set.len(), sighting.set)).or_insert(found).faults.insert(fault);
        }
        by_set.into_values().collect()
    }
}
