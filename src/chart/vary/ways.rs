//! Works out which other changes a variation needs before a template reads its value.

use std::collections::BTreeMap;

use serde_json::Value;

use super::samples::is_empty;
use super::variation::{Family, Set, Variation, Way};
use crate::chart::reading::Reading;
use crate::chart::template::{Condition, How, Wanted};
use crate::renderers::values::{self, Key};

/// By custom, a key of such a name switches on the map that holds it.
const SWITCHES: [&str; 3] = ["enabled", "enable", "create"];
/// A value that every template reads would take up all the renders.
const MOST_WAYS: usize = 4;

pub fn add(variations: &mut [Variation], reading: &Reading, current: &Value) {
    let mut by_key: BTreeMap<Key, Vec<usize>> = BTreeMap::new();
    for (place, variation) in
        variations.iter().enumerate().filter(|(_, variation)| !variation.key().is_empty())
    {
        by_key.entry(variation.key().to_vec()).or_default().push(place);
    }
    let mut finder = Finder { variations, by_key, reading, current, required: BTreeMap::new() };
    finder.note_required_values();
    let all: Vec<Vec<Way>> = (0..variations.len()).map(|place| finder.ways_of(place)).collect();
    for (variation, ways) in variations.iter_mut().zip(all) {
        variation.ways = ways;
    }
}

struct Finder<'f> {
    variations: &'f [Variation],
    by_key: BTreeMap<Key, Vec<usize>>,
    reading: &'f Reading,
    current: &'f Value,
    /// For a switch, the samples without which the chart refuses it.
    required: BTreeMap<usize, Set>,
}

impl Finder<'_> {
    fn of_key(&self, key: &[String]) -> &[usize] {
        self.by_key.get(key).map_or(&[], Vec::as_slice)
    }

    fn note_required_values(&mut self) {
        for (place, variation) in self.variations.iter().enumerate() {
            let reads = self.reading.reads_of(variation.key()).iter();
            for read in reads.filter(|read| read.place.how == How::Required && variation.family.is_passive())
            {
                let way = self.way_through(&read.place.conditions, place);
                for switch in way.needs.into_iter().filter(|other| *other != place) {
                    self.required.entry(switch).or_default().insert(place);
                }
            }
        }
    }

    fn ways_of(&self, place: usize) -> Vec<Way> {
        let key = self.variations[place].key();
        let mut ways = Vec::new();
        if !key.is_empty() {
            for read in self.reading.reads_reaching(key) {
                ways.push(self.way_through(&read.place.conditions, place));
            }
        }
        if ways.is_empty() {
            ways.push(self.way_through(&[], place));
        }
        ways.sort_by_key(|way| way.needs.len());
        // A helper or a subchart is reached by ways that its own lines do not show.
        let mut by_custom = ways[0].clone();
        by_custom.needs.extend(self.switches_above(key).difference(&by_custom.spoilers));
        ways.insert(0, by_custom);
        let mut distinct: Vec<Way> = Vec::new();
        for mut way in ways {
            for switch in way.needs.clone() {
                way.needs.extend(self.required.get(&switch).into_iter().flatten());
            }
            if distinct.len() < MOST_WAYS && distinct.iter().all(|earlier| earlier.needs != way.needs) {
                distinct.push(way);
            }
        }
        distinct
    }

    fn switches_above(&self, key: &[String]) -> Set {
        let mut switches = Set::new();
        for length in 1..key.len() {
            for name in SWITCHES {
                switches.extend(self.of_key(&values::child(&key[..length], name)));
            }
        }
        switches.retain(|place| self.variations[*place].family == Family::On);
        switches
    }

    fn way_through(&self, conditions: &[Condition], place: usize) -> Way {
        let own_key = self.variations[place].key();
        let mut way =
            Way { needs: Set::from([place]), spoilers: self.of_key(own_key).iter().copied().collect() };
        for Condition { key, wanted } in conditions.iter().filter(|condition| condition.key != own_key) {
            let (fitting, unfit): (Vec<usize>, Vec<usize>) =
                self.of_key(key).iter().partition(|other| meets(self.variations[**other].value(), wanted));
            way.spoilers.extend(unfit);
            if !meets(values::get(self.current, key), wanted) {
                way.needs.extend(fitting.first());
            }
        }
        way.spoilers.retain(|other| !way.needs.contains(other));
        way
    }
}

fn meets(value: &Value, wanted: &Wanted) -> bool {
    let is_set = !is_empty(value) && *value != false && *value != 0;
    match wanted {
        Wanted::Set => is_set,
        Wanted::Unset => !is_set,
        Wanted::Text(text) => value == text,
    }
}
