//! What a policy may say of a cure: its edits, why the fault is a fault, and why this is the cure.
//! It cannot say that the cure is safe. Only the gate in `engine/` can.

use super::change::Change;
use crate::api::fields::Stakes;
use crate::infer::{Clue, Strength};

/// Why the fault is a fault.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    /// The API server refuses the object as it stands.
    Refused,
    /// A reference that could only have resolved in sight dangles, as a probe's port name may.
    ClosedReference,
    /// The render contradicts itself, as a TLS listener does a plain probe, or holds a value that
    /// means nothing to its reader.
    Contradiction,
    /// A name leads nowhere in any cluster: it is malformed, or everything is in sight.
    NoSuchTarget,
    /// The target is not in the render. It may be in the cluster.
    Absent,
    /// No container declares a port's number. One may listen there all the same.
    UndeclaredPort,
    None,
}

/// How we know of the object that a reference is aimed at.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TargetOrigin {
    Rendered,
    /// A provider row says that it may exist.
    Provided,
    /// By a row that nobody has confirmed against its project.
    Unconfirmed,
}

/// Why a guess took this target for a dangling reference.
#[derive(Debug, Clone)]
pub struct Aim {
    /// What the reference's row puts at stake.
    pub stakes: Stakes,
    pub clues: Vec<Clue>,
    pub origin: TargetOrigin,
    /// The target is shown to speak the caller's protocol.
    pub speaks_protocol: bool,
    /// Nothing else uses the target.
    pub is_unused: bool,
}

#[derive(Debug, Clone)]
pub struct Proposal {
    pub change: Change,
    pub proof: Proof,
    /// The strongest evidence that this is the cure.
    pub strength: Strength,
    /// Absent unless the cure is a guess at what a reference meant.
    pub aim: Option<Aim>,
}

impl Change {
    pub fn propose(self, proof: Proof, strength: Strength) -> Proposal {
        Proposal { change: self, proof, strength, aim: None }
    }

    /// For a cure that only the user can weigh against its `risk`.
    pub fn offer(self, risk: &str) -> Proposal {
        let change = if self.risk.is_some() { self } else { self.risking(risk) };
        change.propose(Proof::None, Strength::Sole)
    }
}
