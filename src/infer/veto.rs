//! What can speak against a candidate. A veto rules it out; a doubt only makes its repair unsafe.

use std::fmt;

use super::clue::Strength;
use crate::facts::PortPurpose;

/// One reason why a candidate cannot have been meant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Veto {
    OtherProtocol(PortPurpose),
    CrossesTls,
    Loopback,
    HeadlessBehindWebhook,
    MissesWebhookPort,
    Untrusted,

    OtherRole(PortPurpose),
    NamedForOtherScheme,
    ServedElsewhere,
    NoSignOfMetrics,
    LacksMember,
    Claimed,
    OnlySignsAuthorities,
}

impl Veto {
    /// A candidate that could not work is ruled out at any strength. One that only seems to be for
    /// something else is not, if a chain or a misplaced name leads to it.
    pub fn holds_against(self, strength: Strength) -> bool {
        use Veto::*;
        let cannot_work = matches!(
            self,
            OtherProtocol(_) | CrossesTls | Loopback | HeadlessBehindWebhook | MissesWebhookPort | Untrusted
        );
        cannot_work || strength >= Strength::Agreement
    }
}

impl fmt::Display for Veto {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OtherProtocol(role) | Self::OtherRole(role) => {
                return write!(f, "this is for {}", role.label());
            }
            Self::CrossesTls => "one end speaks TLS, and the other does not",
            Self::Loopback => "this listener is bound to localhost",
            Self::HeadlessBehindWebhook => "the API server cannot call a headless Service",
            Self::MissesWebhookPort => "this Service does not target the pod's webhook port",
            Self::Untrusted => "this Service's pods serve a certificate that the caller does not trust",
            Self::NamedForOtherScheme => "this port is named for the other one of HTTP and HTTPS",
            Self::ServedElsewhere => "the pod has this other port, which is named for that",
            Self::NoSignOfMetrics => "nothing shows that this port serves metrics",
            Self::LacksMember => "this lacks the keys that are asked for",
            Self::Claimed => "this already uses the one that would fit",
            Self::OnlySignsAuthorities => "that Issuer only signs this CA",
        })
    }
}

/// One reason why the reference may be right as it is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    MadeByOperator,
    MadeByWorkload,
    MadeByUser,
    FilledByController,
    Optional,
    LeavesNamespace,
    Stranger,
    Headless,
    RootElsewhere,
    ReachesMore,
    PodsAtRunTime,
    OtherWord,
    OtherRelease,
    OtherContainer,
    OtherListener,
}

impl Doubt {
    pub fn risk(self) -> &'static str {
        match self {
            Self::MadeByOperator => "an operator may make the target, for a custom resource with a like name",
            Self::MadeByWorkload => "a workload's settings mention this name, so it may create the object",
            Self::MadeByUser => "what it names may be something that you create yourself",
            Self::FilledByController => "a controller may fill the empty Secret that is named now",
            Self::Optional => "the reference is optional, so its target may be left out on purpose",
            Self::LeavesNamespace => "the reference may mean to leave its namespace",
            Self::Stranger => "nothing but its name ties the new target to this release",
            Self::Headless => "a headless Service usually stands beside the one that was meant",
            Self::RootElsewhere => "the named Certificate may be a root outside the render",
            Self::OtherWord => "one word of the name differs, so it may be for another account or feature",
            Self::OtherRelease => "the address may be that of another release's Service",
            Self::OtherContainer => "the Service's other ports lead to another container",
            Self::OtherListener => "the pods have a second port for webhooks, which may be the one meant",
            Self::ReachesMore => "that name also reaches other ports of the same pods",
            Self::PodsAtRunTime => "the selector may be meant for pods that are started at run time",
        }
    }
}
