//! A value that may have no effect, and where to look for one.

use serde_json::Value;

use crate::chart::reading::Reading;
use crate::chart::scratch::Chart;
use crate::renderers::values::Key;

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
pub struct Inspection<'i> {
    pub chart: &'i Chart,
    pub reading: &'i Reading,
    pub defaults: Value,
    pub given: Value,
    /// The given values over the defaults.
    pub current: Value,
}
