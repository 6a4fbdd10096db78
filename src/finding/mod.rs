//! Findings, their evidence, and the cures that policies propose.

mod change;
mod proposal;

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::facts::Witness;
use crate::infer::Strength;
use crate::kube::{Field, Place};

pub use change::Change;
pub use proposal::{Aim, Proof, Proposal, TargetOrigin};

pub const NEEDS_NAMESPACE: &str = "the repair needs the release's namespace: pass --namespace";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The answer may lie outside the render.
    Warning,
    /// The render proves the fault.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Error { "error" } else { "warning" })
    }
}

#[derive(Debug, Clone)]
pub struct Evidence {
    pub place: Place,
    pub message: String,
}

#[derive(Debug, Clone)]
pub struct Finding {
    pub severity: Severity,
    pub place: Place,
    pub message: String,
    pub evidence: Vec<Evidence>,
    /// The kind of the strongest evidence for what was meant, where that had to be guessed.
    pub basis: Option<Strength>,
    /// The product rows that it relies on.
    pub products: BTreeSet<String>,
    /// Why the fault may be none.
    pub doubt: Option<&'static str>,
    /// Something that runs after us may cure it, so it stays a warning even with a safe repair.
    pub may_be_cured_later: bool,
    /// The gate takes it, and makes a repair of it.
    pub proposal: Option<Proposal>,
    /// What the user can do, where we do not.
    pub help: Option<String>,
}

impl Finding {
    pub fn new(severity: Severity, at: Field<'_>, message: impl Into<String>) -> Self {
        Self {
            severity,
            place: at.place(),
            message: message.into(),
            evidence: Vec::new(),
            basis: None,
            products: BTreeSet::new(),
            doubt: None,
            may_be_cured_later: false,
            proposal: None,
            help: None,
        }
    }

    pub fn error(at: Field<'_>, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, at, message)
    }

    pub fn warning(at: Field<'_>, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, at, message)
    }

    /// A witness in doubt leaves the finding in doubt.
    pub fn because<'a>(mut self, witnesses: impl IntoIterator<Item = Witness<'a>>) -> Self {
        const MOST: usize = 6;
        for Witness { at, says, product, doubt } in witnesses {
            let place = at.place();
            self.products.extend(product.map(str::to_owned));
            if let Some(doubt) = doubt {
                self = self.doubting(doubt);
            }
            // A second witness in one field is the weaker, and adds little.
            if self.evidence.len() < MOST && self.evidence.iter().all(|known| known.place != place) {
                self.evidence.push(Evidence { place, message: says });
            }
        }
        self
    }

    /// Those of its evidence, and then its own.
    pub fn places(&self) -> impl Iterator<Item = &Place> {
        self.evidence.iter().map(|evidence| &evidence.place).chain([&self.place])
    }

    pub fn based_on(self, strength: Strength) -> Self {
        Self { basis: Some(strength), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn proposing(self, proposal: Proposal) -> Self {
        Self { proposal: Some(proposal), ..self }
    }

    /// With a doubt, the fault is no longer proved.
    pub fn doubting(self, doubt: &'static str) -> Self {
        Self { severity: Severity::Warning, doubt: self.doubt.or(Some(doubt)), ..self }
    }

    /// With the proposal, or with the reason why there is none.
    pub fn or_help(self, proposal: Result<Proposal, String>) -> Self {
        match proposal {
            Ok(proposal) => self.proposing(proposal),
            Err(help) => self.help(help),
        }
    }
}
