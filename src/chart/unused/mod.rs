//! The values that have no effect. Reading the templates proposes them, and renders prove them.

mod declared;
mod given;
mod proof;

use serde_json::Value;

use super::reading::Reading;
use super::scratch::Chart;
use super::trials::Trials;
use crate::renderers::helm::Release;
use crate::renderers::values::{self, Key};

/// Other charts and tools read these.
const SHARED: [&str; 4] = ["global", "tags", "exports", "enabled"];
/// Names up to these lengths may differ in no letter, or in one, to count as a slip. Longer ones may in two.
const SHORT_NAME: usize = 3;
const MIDDLING_NAME: usize = 8;

pub struct Unused {
    pub key: Key,
    /// It is the user's, and not the chart's own.
    pub is_given: bool,
    pub why: Why,
}

pub enum Why {
    /// The chart neither declares nor reads it. With the key that was probably meant.
    Unknown(Option<Key>),
    /// The chart declares it, and no template reads it. With the key that is read in its place.
    Unread(Option<Key>),
    /// Only the parts of templates that this switch turns on read it.
    SwitchedOff(Key),
    OnlyTested(Spot),
    /// Here a template reads this key in its place.
    Misread(Spot, Key),
    SwappedDefault(Spot),
    TrueByDefault(Spot),
}

/// A line of a template.
pub struct Spot {
    pub template: String,
    pub line: usize,
}

impl Why {
    pub fn spot(&self) -> Option<&Spot> {
        match self {
            Self::Unknown(_) | Self::Unread(_) | Self::SwitchedOff(_) => None,
            Self::OnlyTested(spot)
            | Self::Misread(spot, _)
            | Self::SwappedDefault(spot)
            | Self::TrueByDefault(spot) => Some(spot),
        }
    }
}

/// Which values to look at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The releases of a repository share values, so a key that is like none of this chart's may be another's.
    Shared,
    Given,
    /// Those of the chart's own values.yaml too.
    All,
}

/// What both searches look at.
struct Inspection<'i> {
    chart: &'i Chart,
    reading: &'i Reading,
    defaults: Value,
    given: Value,
    /// The given values over the defaults.
    current: Value,
}

pub fn find(
    trials: &Trials<'_>,
    chart: &Chart,
    reading: &Reading,
    release: &Release,
    scope: Scope,
) -> Vec<Unused> {
    if chart.templates().is_empty() {
        return Vec::new();
    }
    let defaults = chart.defaults();
    let (given, current) = (release.values_over(values::none()), release.values_over(defaults.clone()));
    let inspection = Inspection { chart, reading, defaults, given, current };
    let mut suspects = given::suspects(&inspection, scope);
    if scope == Scope::All {
        suspects.extend(declared::suspects(&inspection));
    }
    proof::keep_proved(trials, release, &inspection, suspects)
}

/// A name with such a start only holds a YAML anchor.
fn is_for_others(key: &[String]) -> bool {
    let name = &key[key.len() - 1];
    if name == "global" || key.len() == 1 && SHARED.contains(&name.as_str()) {
        return true;
    }
    ["x-", "_", "."].iter().any(|start| name.starts_with(start))
}

/// The sibling of `key` among `names` whose name is nearest to its own.
fn one_slip_from<'n>(key: &[String], names: impl IntoIterator<Item = &'n String>) -> Option<Key> {
    let (name, above) = key.split_last()?;
    let most_slips = usize::from(name.len() > SHORT_NAME) + usize::from(name.len() > MIDDLING_NAME);
    let mut near = Vec::new();
    for other in names {
        if other == name || other.len().abs_diff(name.len()) > most_slips {
            continue;
        }
        let slips = strsim::damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase());
        if slips <= most_slips {
            near.push((slips, other));
        }
    }
    Some(values::child(above, near.into_iter().min()?.1))
}

/// The one of `keys` that is `key` with a map more or less above it.
fn at_another_level<'k>(key: &[String], keys: impl IntoIterator<Item = &'k Key>) -> Option<Key> {
    let mut moved =
        keys.into_iter().filter(|other| has_one_more_map(key, other) || has_one_more_map(other, key));
    match (moved.next(), moved.next()) {
        (Some(only), None) => Some(only.clone()),
        _ => None,
    }
}

fn has_one_more_map(longer: &[String], shorter: &[String]) -> bool {
    longer.len() == shorter.len() + 1
        && (0..shorter.len())
            .any(|gap| longer[..gap] == shorter[..gap] && longer[gap + 1..] == shorter[gap..])
}
