//! Mixes of many changes, drawn alike on every run. One switch can hide what another breaks, so each leaves out others.

use super::variation::{Family, Set, Variation};
use crate::kube::sha256;

/// For each round in turn, how many in 16 of a family go in. The lengths differ, so that the shares meet in new ways.
const SWITCHES_ON: [usize; 5] = [16, 12, 8, 8, 4];
const PORTS: [usize; 3] = [0, 8, 8];
const NAMES: [usize; 4] = [0, 0, 4, 8];
const SAMPLES: [usize; 4] = [0, 16, 0, 8];
/// Each switch that is off takes a part of the chart out of sight.
const SWITCHES_OFF: [usize; 4] = [0, 1, 0, 4];

/// `usable` are those that the chart is known to take.
pub fn draw(round: usize, variations: &[Variation], usable: &Set) -> Set {
    let mut mix = Set::new();
    for (place, variation) in variations.iter().enumerate() {
        let shares: &[usize] = match variation.family {
            Family::Api => &[16],
            Family::On => &SWITCHES_ON,
            Family::Port => &PORTS,
            Family::Name => &NAMES,
            Family::Sample => &SAMPLES,
            Family::Off | Family::Choice => &SWITCHES_OFF,
            Family::File | Family::Example | Family::Guess => continue,
        };
        let lot = usize::from_str_radix(&sha256(&format!("{round} {place}"))[..1], 16).unwrap_or(0);
        let needs = &variation.ways[0].needs;
        let is_usable =
            needs.iter().all(|needed| usable.contains(needed) && !variations[*needed].family.is_made_up());
        if lot < shares[round % shares.len()] && is_usable {
            mix.extend(needs);
        }
    }
    mix
}
