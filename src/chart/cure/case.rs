//! What is known of a render whose findings need a cure.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::chart::fault::Fault;
use crate::chart::reading::Reading;
use crate::chart::trials::Trials;
use crate::engine::Outcome;
use crate::renderers::helm::Release;

pub struct CureSearch<'a, 'p> {
    pub trials: &'a Trials<'p>,
    pub defaults: &'a Value,
    pub reading: &'a Reading,
    pub release: &'a Release,
    pub outcome: &'a Outcome<'p>,
    /// With those that are not reported.
    pub faults: &'a BTreeSet<Fault>,
    /// The settings that bring the fault out. To take one back is no cure.
    pub shown_by: &'a [String],
    /// The ports that `--vary` has chosen, which mean nothing to the user.
    pub made_up: &'a [String],
}
