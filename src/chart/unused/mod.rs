//! The values that have no effect. Reading the templates proposes them, and renders prove them.

mod declared;
mod given;
mod keys;
mod proof;
mod suspect;

use proof::Proofs;
use suspect::Inspection;
pub use suspect::{Scope, Unused, Why};

use super::reading::Reading;
use super::scratch::Chart;
use super::trials::Trials;
use crate::renderers::helm::Release;
use crate::renderers::values;

pub fn find(
    trials: &Trials<'_>,
    chart: &Chart,
    reading: &Reading,
    release: &Release,
    scope: Scope,
) -> Proofs {
    if chart.templates().is_empty() {
        return Proofs::default();
    }
    let defaults = chart.defaults();
    let (given, current) = (release.values_over(values::none()), release.values_over(defaults.clone()));
    let inspection = Inspection { chart, reading, defaults, given, current };
    let mut suspects = given::suspects(&inspection, scope);
    if scope == Scope::All {
        suspects.extend(declared::suspects(&inspection));
    }
    proof::prove(trials, release, &inspection, suspects)
}
