//! The search: crowds of variations first, as one render tries many, then each variation alone.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use anyhow::Result;
use indexmap::IndexSet;
use smol_str::SmolStr;

use super::blame::{is_the_charts_fault, is_to_be_expected};
use super::shrink::{Set, Shrink};
use super::variation::{self, Family, Variation};
use crate::chart::crash::Crash;
use crate::chart::fault::Fault;
use crate::chart::scratch::Chart;
use crate::chart::trials::Trials;
use crate::engine::{Gap, Outcome};
use crate::facts::names::words;
use crate::finding::Severity;
use crate::kube::{Depth, sha256};
use crate::policy::TEMPLATE_ERROR;
use crate::renderers::helm::Release;
use crate::report::audit::UNTRIED;
use crate::system::program::Refusal;

/// Fixed, so that the number of cores changes no result.
const AT_ONCE: usize = 16;
const SHRUNK_AT_ONCE: usize = 4;
/// Kept back for each fault, to find its line and its cure.
const RENDERS_TO_TRACE: usize = 5;

/// A release that shows faults which the user's own does not.
pub struct Found {
    pub release: Release,
    pub rendered: Vec<u8>,
    pub faults: BTreeSet<Fault>,
    pub labels: Vec<String>,
    pub flags: Vec<(&'static str, String)>,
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
    subject: BTreeSet<SmolStr>,
    is_smallest: bool,
    crash: Option<Crash>,
}

struct Search<'s, 'p> {
    trials: &'s Trials<'p>,
    base: &'s Release,
    variations: Vec<Variation>,
    known: BTreeSet<Fault>,
    tried: BTreeMap<Set, Trial>,
    sightings: BTreeMap<Fault, Sighting>,
}

pub fn search(trials: &Trials<'_>, chart: &Chart, base: &Release, known: BTreeSet<Fault>) -> Searched {
    let variations = variation::all(chart, base);
    let tried = BTreeMap::from([(Set::new(), Trial { has_rendered: true, ..Trial::default() })]);
    let mut search = Search { trials, base, variations, known, tried, sightings: BTreeMap::new() };
    search.find_what_the_chart_accepts();
    let crowds = (trials.most / 6).min(search.variations.len());
    search.try_crowds(0..crowds, 1, trials.most / 2);
    search.shrink();
    let mut singles: Vec<usize> = (0..search.variations.len()).collect();
    singles.sort_by_key(|&at| {
        let own = &search.variations[at];
        (own.is_of_subchart, own.family, own.key().len())
    });
    let with_above = singles.iter().map(|&at| search.closed([at]));
    let sets: Vec<Set> = with_above.chain(singles.iter().map(|&at| Set::from([at]))).collect();
    for batch in sets.chunks(AT_ONCE) {
        search.run(batch.to_vec(), usize::MAX);
        search.shrink();
    }
    search.try_crowds(crowds..2 * crowds, 4, trials.most * 4 / 5);
    search.shrink();
    let gaps = search.gaps();
    Searched { found: search.into_found(), gaps }
}

impl Search<'_, '_> {
    fn of_family(&self, families: &[Family]) -> Vec<usize> {
        (0..self.variations.len()).filter(|&at| families.contains(&self.variations[at].family)).collect()
    }

    /// With the switches above them.
    fn closed(&self, chosen: impl IntoIterator<Item = usize>) -> Set {
        chosen.into_iter().flat_map(|at| self.variations[at].above.iter().copied().chain([at])).collect()
    }

    fn release(&self, set: &Set) -> Release {
        let mut release = self.base.clone();
        set.iter().for_each(|&at| self.variations[at].apply(&mut release));
        release
    }

    fn is_refused(&self, set: &Set) -> bool {
        self.tried.get(set).is_some_and(|trial| !trial.has_rendered)
    }

    fn accepted(&self) -> impl Iterator<Item = &Set> {
        self.tried.iter().filter(|(_, trial)| trial.has_rendered).map(|(set, _)| set)
    }

    /// Renders those that are new, until `limit` renders are spent. Returns whether it rendered any.
    fn run(&mut self, sets: Vec<Set>, limit: usize) -> bool {
        let reserve =
            (RENDERS_TO_TRACE * (self.sightings.len() + self.known.len())).min(self.trials.most / 5);
        let room =
            self.trials.left().saturating_sub(reserve).min(limit.saturating_sub(self.trials.spent.get()));
        let new: IndexSet<Set> = sets.into_iter().filter(|set| !self.tried.contains_key(set)).collect();
        let new: Vec<Set> = new.into_iter().take(room).collect();
        for batch in new.chunks(AT_ONCE) {
            let releases: Vec<Release> = batch.iter().map(|set| self.release(set)).collect();
            for ((set, release), rendered) in batch.iter().zip(&releases).zip(self.trials.render(&releases)) {
                let trial = self.judge(set, release, rendered);
                self.tried.insert(set.clone(), trial);
            }
        }
        !new.is_empty()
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
        match self.trials.check(release, bytes.clone(), Depth::Needed(&self.trials.plan.whole_kinds)) {
            Ok(outcome) => Trial { has_rendered: true, faults: self.note(set, &bytes, &outcome) },
            Err(_) => Trial::default(),
        }
    }

    fn note_crash(&mut self, set: &Set, error: &anyhow::Error) -> Option<Fault> {
        let crash = Crash::of(&error.downcast_ref::<Refusal>()?.message)?;
        let has_sample = set.iter().any(|&at| self.variations[at].family == Family::Sample);
        if crash.may_be_ours(has_sample) || !self.trials.plan.runs(TEMPLATE_ERROR) {
            return None;
        }
        let fault = Fault::of_crash(&crash);
        let subject = crash.expression.clone().unwrap_or_default();
        self.sight(&fault, set, &[], crash.severity(), &subject).crash = Some(crash.clone());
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
        sighting.shared.retain(|at| set.contains(at));
        if set.len() < sighting.set.len() {
            (sighting.set, sighting.rendered) = (set.clone(), rendered.to_vec());
        }
        sighting
    }

    fn note(&mut self, set: &Set, rendered: &[u8], outcome: &Outcome<'_>) -> BTreeSet<Fault> {
        let mut faults = BTreeSet::new();
        let varied: Vec<&Variation> = set.iter().map(|&at| &self.variations[at]).collect();
        let verdicts =
            outcome.verdicts.iter().filter(|verdict| is_the_charts_fault(outcome, verdict, &varied));
        for verdict in Vec::from_iter(verdicts) {
            let fault = Fault::of(outcome, verdict);
            if !self.known.contains(&fault) {
                self.sight(&fault, set, rendered, verdict.finding.severity, &verdict.finding.message);
                faults.insert(fault);
            }
        }
        faults
    }

    /// Halves each crowd that the chart refuses, so that later crowds can leave the culprits out.
    fn find_what_the_chart_accepts(&mut self) {
        let limit = self.trials.most * 3 / 10;
        let crowds = [&[Family::Api, Family::On][..], &[Family::Port], &[Family::Name], &[Family::Sample]];
        let mut open: Vec<Vec<usize>> = crowds.iter().map(|families| self.of_family(families)).collect();
        while !open.is_empty() && self.trials.spent.get() < limit {
            self.run(open.iter().map(|crowd| self.closed(crowd.clone())).collect(), limit);
            open.retain(|crowd| crowd.len() > 1 && self.is_refused(&self.closed(crowd.clone())));
            open = open.iter().flat_map(|crowd| self.halves(crowd)).collect();
        }
    }

    /// Parted where the keys have least in common, as siblings often need each other.
    fn halves(&self, crowd: &[usize]) -> [Vec<usize>; 2] {
        let shared = |at: usize| {
            let [before, after] = [at - 1, at].map(|at| self.variations[crowd[at]].key());
            before.iter().zip(after).take_while(|(one, other)| one == other).count()
        };
        let middle = (crowd.len() / 4).max(1)..=(crowd.len() * 3 / 4).max(1);
        let at = middle.min_by_key(|&at| (shared(at), at.abs_diff(crowd.len() / 2))).unwrap_or(1);
        [crowd[..at].to_vec(), crowd[at..].to_vec()]
    }

    /// One switch can hide what another breaks, so each crowd leaves out other ones.
    fn try_crowds(&mut self, rounds: Range<usize>, off_in_16: usize, limit: usize) {
        let usable: Set = self.accepted().flatten().copied().collect();
        let crowd = |round: usize| {
            let is_drawn = |at: &usize| {
                let own = &self.variations[*at];
                let in_16 = match own.family {
                    Family::Api => 16,
                    Family::On => [16, 12, 8, 8, 4][round % 5],
                    Family::Port => [0, 8, 8][round % 3],
                    Family::Name => [0, 0, 4, 8][round % 4],
                    Family::Sample => [0, 16, 0, 8][round % 4],
                    Family::Off | Family::Choice => off_in_16 * (round % 2),
                    Family::File => 0,
                };
                let draw = usize::from_str_radix(&sha256(&format!("{round} {at}"))[..1], 16).unwrap_or(0);
                draw < in_16 && (usable.contains(at) || matches!(own.family, Family::Off | Family::Choice))
            };
            let drawn = (0..self.variations.len()).filter(is_drawn);
            self.closed(drawn.filter(|&at| self.variations[at].above.iter().all(|own| usable.contains(own))))
        };
        self.run(rounds.map(crowd).collect(), limit);
    }

    /// Errors first, several side by side.
    fn shrink(&mut self) {
        loop {
            let mut open: Vec<(&Fault, &Sighting)> =
                self.sightings.iter().filter(|(_, own)| !own.is_smallest).collect();
            open.sort_by_key(|(_, own)| (std::cmp::Reverse(own.severity), own.set.len()));
            let faults: Vec<Fault> =
                open.into_iter().take(SHRUNK_AT_ONCE).map(|(fault, _)| fault.clone()).collect();
            let shared = faults.iter().map(|fault| self.sightings[fault].shared.clone()).collect();
            self.run(shared, usize::MAX);
            let mut shrinks: Vec<Shrink> =
                faults.iter().map(|fault| Shrink::new(self.likeliest_first(fault))).collect();
            loop {
                let next = |(fault, shrink): (&Fault, &mut Shrink)| {
                    shrink.next(|set| Some(self.tried.get(set)?.faults.contains(fault)))
                };
                let sets: Vec<Set> = faults.iter().zip(&mut shrinks).filter_map(next).collect();
                if sets.is_empty() {
                    break;
                } else if !self.run(sets, usize::MAX) {
                    return;
                }
            }
            if faults.is_empty() {
                return;
            }
            self.sightings
                .iter_mut()
                .filter(|(fault, _)| faults.contains(fault))
                .for_each(|(_, own)| own.is_smallest = true);
        }
    }

    fn likeliest_first(&self, fault: &Fault) -> Vec<usize> {
        let sighting = &self.sightings[fault];
        let mut set = Vec::from_iter(sighting.set.iter().copied());
        set.sort_by_cached_key(|at| {
            let own = &self.variations[*at];
            let words = words(&own.name());
            let kinship = words.intersection(&sighting.subject).count();
            (
                !sighting.shared.contains(at),
                std::cmp::Reverse(kinship * 12 / (words.len() + 1)),
                own.key().len(),
            )
        });
        set
    }

    fn gaps(&self) -> Vec<Gap> {
        let in_crowd: Set = self.accepted().flatten().copied().collect();
        let gap = |(at, own): (usize, &Variation)| {
            let (kind, reason) = match (self.tried.contains_key(&self.closed([at])), in_crowd.contains(&at)) {
                (true, _) => return None,
                (false, true) => {
                    ("lone setting", "tried only among others, as --max-renders or --max-time was reached")
                }
                (false, false) => (UNTRIED, "not tried, as --max-renders or --max-time was reached"),
            };
            Some(Gap::new(kind, own.name(), reason))
        };
        let mut gaps = Vec::from_iter(self.variations.iter().enumerate().filter_map(gap));
        for (at, own) in self.variations.iter().enumerate().filter(|(at, _)| !in_crowd.contains(at)) {
            if self
                .tried
                .get(&self.closed([at]))
                .is_some_and(|trial| !trial.has_rendered && trial.faults.is_empty())
            {
                gaps.push(Gap::new("refused setting", own.name(), "the chart does not take it alone"));
            }
        }
        gaps
    }

    fn into_found(mut self) -> Vec<Found> {
        let mut by_set: BTreeMap<(usize, Set), Found> = BTreeMap::new();
        for (fault, Sighting { set, rendered, severity, crash, is_smallest, .. }) in
            std::mem::take(&mut self.sightings)
        {
            let own = || set.iter().map(|&at| &self.variations[at]);
            // A crowd may crash for values that nobody would give together.
            if is_to_be_expected(severity, own()) || crash.is_some() && !is_smallest {
                continue;
            }
            let new = || Found {
                release: self.release(&set),
                rendered,
                faults: BTreeSet::new(),
                labels: own().map(Variation::label).collect(),
                flags: own().map(Variation::flag).collect(),
                crash,
            };
            by_set.entry((set.len(), set.clone())).or_insert_with(new).faults.insert(fault);
        }
        by_set.into_values().collect()
    }
}
