//! Packs changes that leave each other alone into one render.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use super::variation::{Family, Set, Variation, Way};
use crate::facts::names::words;

/// One switch can still make what another lacks, unseen by any reading. Small packs keep that rare.
const MOST_SWITCHES: usize = 4;
/// Nearly every switch has one of these in its key.
const COMMON_WORDS: [&str; 3] = ["enabled", "enable", "create"];

/// A variation, and one way to it.
#[derive(Clone, Copy)]
pub struct Attempt<'v> {
    pub place: usize,
    pub variation: &'v Variation,
    pub way: &'v Way,
}

#[derive(Default)]
pub struct Pack<'v> {
    pub attempts: Vec<Attempt<'v>>,
    pub set: Set,
    spoilers: Set,
    templates: BTreeSet<&'v String>,
    words: BTreeSet<SmolStr>,
    is_made_up: bool,
}

/// Each attempt goes into the first pack that takes it.
pub fn pack<'v>(attempts: &[Attempt<'v>], variations: &'v [Variation]) -> Vec<Pack<'v>> {
    let mut packs: Vec<Pack<'v>> = Vec::new();
    for attempt in attempts {
        let alone = Pack::of(*attempt, variations);
        match packs.iter_mut().find(|pack| pack.set == alone.set || pack.takes(&alone)) {
            Some(pack) => pack.add(alone),
            None => packs.push(alone),
        }
    }
    packs
}

impl<'v> Pack<'v> {
    fn of(attempt: Attempt<'v>, variations: &'v [Variation]) -> Self {
        let mut pack = Self { attempts: vec![attempt], set: attempt.way.needs.clone(), ..Self::default() };
        pack.spoilers.clone_from(&attempt.way.spoilers);
        for needed in attempt.way.needs.iter().map(|place| &variations[*place]) {
            pack.templates.extend(&needed.templates);
            pack.words.extend(words(&needed.key().join(" ")));
            pack.is_made_up |= needed.family.is_made_up();
        }
        pack.words.retain(|word| !COMMON_WORDS.contains(&word.as_str()));
        pack
    }

    fn takes(&self, other: &Self) -> bool {
        if !self.set.is_disjoint(&other.spoilers) || !self.spoilers.is_disjoint(&other.set) {
            return false;
        }
        let (family, other_family) = (self.attempts[0].variation.family, other.attempts[0].variation.family);
        // Fewer faults count in a render with made-up values.
        if self.is_made_up != other.is_made_up {
            return false;
        }
        if family.is_passive() || other_family.is_passive() {
            return family == other_family;
        }
        if [family, other_family]
            .iter()
            .any(|family| matches!(family, Family::File | Family::Name | Family::Api))
        {
            return false;
        }
        self.attempts.len() < MOST_SWITCHES
            && self.templates.is_disjoint(&other.templates)
            && self.words.is_disjoint(&other.words)
    }

    fn add(&mut self, other: Self) {
        self.attempts.extend(other.attempts);
        self.set.extend(other.set);
        self.spoilers.extend(other.spoilers);
        self.templates.extend(other.templates);
        self.words.extend(other.words);
    }
}
