//! The reasons for which a repair is unsafe.

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Objection {
    /// The render may be right as it is, or may have meant something else.
    Doubt(&'static str),
    /// The fault and its cure stand, but the edit has a price.
    Cost(&'static str),
    /// What the policy itself says against its proposal.
    Risk(String),
}

impl Objection {
    pub fn reason(&self) -> &str {
        match self {
            Self::Doubt(reason) | Self::Cost(reason) => reason,
            Self::Risk(reason) => reason,
        }
    }
}

/// The answer to one of the gate's questions.
pub type Answer = Result<(), Objection>;
