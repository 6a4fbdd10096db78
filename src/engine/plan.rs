//! Everything that decides what a run does.

use super::exempt::Exemption;
use crate::facts::Context;
use crate::links::Rows;
use crate::policy::{Mode, Policy};

pub struct Plan {
    pub context: Context,
    pub rows: Rows,
    pub policies: Vec<(Policy, Mode)>,
    pub exemptions: Vec<Exemption>,
    pub comments: bool,
    pub annotates: bool,
    /// The kinds that the user's policies and rows may look into. `*` is all.
    pub whole_kinds: Vec<String>,
}

impl Plan {
    pub fn active(&self) -> impl Iterator<Item = &(Policy, Mode)> {
        self.policies.iter().filter(|(_, mode)| *mode != Mode::Off)
    }

    pub(super) fn mode_of(&self, policy: &Policy) -> Mode {
        self.policies
            .iter()
            .find(|(other, _)| std::ptr::eq(other, policy))
            .map_or(Mode::Off, |(_, mode)| *mode)
    }

    /// Whether the dangling links of this policy id are wanted.
    pub(super) fn follows_links_for(&self, id: &str) -> bool {
        self.active().any(|(policy, _)| policy.id() == id && policy.follows_links)
    }
}
