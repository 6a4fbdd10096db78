//! All that the API server would say against a render.

use super::custom::{self, Unchecked};
use super::shape::{self, Departure};
use crate::kube::Index;

/// What the API server would refuse in a render, and what could not be checked.
pub struct Answer<'a> {
    /// In the order of their objects.
    pub departures: Vec<Departure<'a>>,
    pub unchecked: Vec<Unchecked>,
}

impl<'a> Answer<'a> {
    pub fn to(index: &Index<'a>) -> Self {
        let mut departures = shape::of_all(index);
        let unchecked = custom::check(index, &mut departures);
        departures.sort_by_key(|departure| departure.field().object.id);
        Self { departures, unchecked }
    }
}
