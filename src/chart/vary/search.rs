//! The search: many changes in one render first, then each in a pack of changes that leave it alone.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use super::packs::{self, Attempt};
use super::record::{ALL, AT_ONCE, Found, Record};
use super::variation::{Family, Set, Variation};
use super::{candidates, mixes};
use crate::chart::fault::Fault;
use crate::chart::reading::Reading;
use crate::chart::scratch::Chart;
use crate::chart::trials::Trials;
use crate::engine::Gap;
use crate::renderers::helm::Release;
use crate::report::audit::{PARTLY_TRIED, UNTRIED};

/// The percentage of all renders that is spent by the end of a stage, at most.
const AFTER_FAMILIES: usize = 25;
const AFTER_SAMPLES: usize = 55;
const AFTER_MIXES: usize = 65;
/// More switches can hide more, so there is one mix for this many of them.
const SWITCHES_FOR_A_MIX: usize = 4;
/// Where a chart refuses all its switches at once, they come in several sets.
const SETS_OF_SWITCHES: usize = 3;
const MIXES: Range<usize> = 4..40;

pub struct Searched {
    pub found: Vec<Found>,
    pub gaps: Vec<Gap>,
}

struct Search<'s, 'p> {
    record: Record<'s, 'p>,
    variations: &'s [Variation],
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
    let record = Record::new(trials, base, variations, known);
    let mut search = Search { record, variations, settled: Set::new(), refused: Vec::new() };
    search.try_families();
    search.try_switches_with_other_families();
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
    Searched { gaps: search.gaps(), found: search.record.found() }
}

impl<'s> Search<'s, '_> {
    /// With what they need.
    fn closed(&self, chosen: &[usize]) -> Set {
        chosen.iter().flat_map(|place| &self.variations[*place].ways[0].needs).copied().collect()
    }

    /// All of a family at once. What the chart refuses is halved, so that later renders can leave the culprits out.
    fn try_families(&mut self) {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for families in [&[Family::Api, Family::On][..], &[Family::Port], &[Family::Name]] {
            let mut group: Vec<usize> = (0..self.variations.len()).collect();
            group.retain(|place| {
                let is_plain = self
                    .record
                    .members(&self.closed(&[*place]))
                    .iter()
                    .all(|needed| !needed.family.is_made_up());
                is_plain && families.contains(&self.variations[*place].family)
            });
            groups.push(group);
        }
        while self.record.run(groups.iter().map(|group| self.closed(group)).collect(), AFTER_FAMILIES) {
            let mut halves = Vec::new();
            for group in groups {
                match group[..] {
                    _ if !self.record.is_refused(&self.closed(&group)) => {}
                    [_] => self.refused.push(self.closed(&group)),
                    _ => halves.extend(self.halves(&group)),
                }
            }
            groups = halves;
        }
        self.record.shrink();
    }

    /// What a switch brings in may have a port or a name written into it.
    fn try_switches_with_other_families(&mut self) {
        let mut largest: Vec<&Set> = self.record.accepted().collect();
        largest.sort_by_key(|set| Reverse(set.len()));
        let (ports, names) = (self.accepted_of(Family::Port), self.accepted_of(Family::Name));
        let mut sets = Vec::new();
        for switches in largest
            .iter()
            .filter(|set| set.is_disjoint(&ports) && set.is_disjoint(&names))
            .take(SETS_OF_SWITCHES)
        {
            sets.extend([*switches | &ports, *switches | &names]);
        }
        self.record.run(sets, AFTER_SAMPLES);
        self.record.shrink();
    }

    fn accepted_of(&self, family: Family) -> Set {
        let mut places: Set = self.record.accepted().flatten().copied().collect();
        places.retain(|place| self.variations[*place].family == family);
        places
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
        let mut usable: Set = self.record.accepted().flatten().copied().collect();
        let mut switches = 0;
        for (place, variation) in self.variations.iter().enumerate() {
            switches += usize::from(!variation.family.is_passive());
            if matches!(variation.family, Family::Off | Family::Choice) {
                usable.insert(place);
            }
        }
        let rounds = 0..(switches / SWITCHES_FOR_A_MIX).clamp(MIXES.start, MIXES.end);
        self.record
            .run(rounds.map(|round| mixes::draw(round, self.variations, &usable)).collect(), AFTER_MIXES);
        self.record.shrink();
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
                self.record.run(batch.iter().map(|pack| pack.set.clone()).collect(), percent);
                self.record.shrink();
            }
            packs.retain(|pack| self.record.has_tried(&pack.set));
            for pack in packs {
                let is_single = pack.attempts.iter().all(|attempt| attempt.way.needs == pack.set);
                if !self.record.is_refused(&pack.set) || is_single {
                    self.settled.extend(pack.attempts.iter().map(|attempt| attempt.place));
                } else {
                    groups.extend(pack.attempts.chunks(pack.attempts.len().div_ceil(2)).map(<[_]>::to_vec));
                }
                if self.record.is_refused(&pack.set) && is_single {
                    self.refused.push(pack.set);
                }
            }
        }
    }

    /// Whether earlier renders show what it would.
    fn is_answered(&mut self, attempt: &Attempt<'_>) -> bool {
        let (needs, is_passive) = (&attempt.way.needs, attempt.variation.family.is_passive());
        let crashes = self
            .record
            .sightings
            .values()
            .filter(|sighting| sighting.crash.is_some() && sighting.is_smallest);
        let mut refused = self.refused.iter().chain(crashes.map(|sighting| &sighting.set));
        // A switch may be just what the chart asks for beside another.
        let is_answered = self.record.has_tried(needs)
            || is_passive && refused.any(|set| set.is_subset(needs))
            || is_passive
                && self
                    .record
                    .accepted()
                    .any(|set| needs.is_subset(set) && set.is_disjoint(&attempt.way.spoilers));
        if is_answered {
            self.settled.insert(attempt.place);
        }
        is_answered
    }

    fn gaps(&self) -> Vec<Gap> {
        let rendered: Set = self.record.accepted().flatten().copied().collect();
        let mut explained = Set::new();
        let mut gaps = Vec::new();
        for (fault, sighting) in &self.record.sightings {
            if self.record.counts(sighting) {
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
}
