//! What can speak for a candidate. A clue's strength, weight and wording follow from its kind.

use std::fmt;

use serde::Serialize;

use crate::facts::PortPurpose;

/// The likeness of two names that have all their words in common, in percent.
pub const SAME_WORDS: u32 = 100;
/// A clue weighs as much as a perfect likeness, unless it is hedged or singles out one candidate.
const USUAL_WEIGHT: u32 = SAME_WORDS;

/// Kinds of evidence, strongest first: `a <= b` means that `a` is at least as strong as `b`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Strength {
    /// A second chain of references leads there, or a listener's setting says so.
    Chain,
    /// The right name or number in the wrong namespace, layer or field, or a placeholder.
    Misplaced,
    /// The same name on both layers, a sibling that agrees, or a product's default.
    Agreement,
    /// Names that share a word or a role.
    Likeness,
    /// Nothing else could be meant, or nothing else uses it.
    Sole,
}

/// One reason to think that a candidate was meant. `Display` says it as the report does.
#[derive(Debug, Clone, PartialEq)]
pub enum Clue {
    ListenerAnswers,
    ListenerHasOwnNumber,
    ListenerInRole(PortPurpose),
    MainListenerMoved,
    LoadedByListener,
    NamedByTrustedCertificate,
    ServesTrustedCertificate,
    ServedByWebhook,
    SignsWhatIsServed,
    InjectedForThisMount,
    ServerName,
    GoverningService,

    Quoted,
    OtherField,
    ContainersPort,
    ServicesPort,
    OtherContainer,
    OtherNamespace,
    OtherKind,
    OtherSpelling,
    Swapped,
    Renamed,
    MakersName,
    NameOfWhatItMakes,
    ToldToThePods,
    Placeholder,
    LabelsElsewhere,
    LabelsAsAnnotations,
    LabelsOfOtherLayer,
    CertificateNamesService,

    SameName,
    SameNumber,
    ReferrersName,
    ReleasePrefix,
    WorkloadsName,
    SiblingAgrees,
    UsedByNamesake,
    BoundButUnused,
    SelectsThesePods,
    SamePods,
    OwnPods,
    NamedByPath,
    NamedByVariable,
    NamedForCaller,
    Annotated,
    LikelyListener,
    CertificateNamesPeer,
    HoldsTheKeys,

    /// With the share of their words that the two names have in common, in percent.
    LikeName(u32),
    LikeReferrer(u32),
    Misspelling,
    SameRole(PortPurpose),
    NamedForProtocol,
    PossibleListener,
    SiblingCallsIt,
    SpeaksTls,
    NearLabels,
    Headless,

    Only,
    Unused,
    OnlyListener,
}

/// Clues of one source do not confirm each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Name,
    Use,
    Scarcity,
}

impl Clue {
    pub fn strength(&self) -> Strength {
        use Clue::*;
        match self {
            ListenerAnswers
            | ListenerHasOwnNumber
            | ListenerInRole(_)
            | MainListenerMoved
            | LoadedByListener
            | NamedByTrustedCertificate
            | ServesTrustedCertificate
            | ServedByWebhook
            | SignsWhatIsServed
            | InjectedForThisMount
            | ServerName
            | GoverningService => Strength::Chain,
            Quoted
            | OtherField
            | ContainersPort
            | ServicesPort
            | OtherContainer
            | OtherNamespace
            | OtherKind
            | OtherSpelling
            | Swapped
            | Renamed
            | MakersName
            | NameOfWhatItMakes
            | ToldToThePods
            | Placeholder
            | LabelsElsewhere
            | LabelsAsAnnotations
            | LabelsOfOtherLayer
            | CertificateNamesService => Strength::Misplaced,
            SameName | SameNumber | ReferrersName | ReleasePrefix | WorkloadsName | SiblingAgrees
            | UsedByNamesake | BoundButUnused | SelectsThesePods | SamePods | OwnPods | NamedByPath
            | NamedByVariable | NamedForCaller | Annotated | LikelyListener | CertificateNamesPeer
            | HoldsTheKeys => Strength::Agreement,
            LikeName(_) | LikeReferrer(_) | Misspelling | SameRole(_) | NamedForProtocol
            | PossibleListener | SiblingCallsIt | SpeaksTls | NearLabels | Headless => Strength::Likeness,
            Only | Unused | OnlyListener => Strength::Sole,
        }
    }

    /// Among clues of one strength.
    pub fn weight(&self) -> u32 {
        match self {
            Self::LikeName(percent) => *percent,
            Self::LikeReferrer(percent) => percent / 2,
            Self::MainListenerMoved | Self::NamedForProtocol | Self::SiblingCallsIt | Self::SpeaksTls => {
                USUAL_WEIGHT / 2
            }
            Self::NamedByPath | Self::Misspelling => USUAL_WEIGHT * 2,
            _ => USUAL_WEIGHT,
        }
    }

    pub fn source(&self) -> Source {
        match self {
            Self::LikeName(_) | Self::Misspelling | Self::SameRole(_) | Self::NamedForProtocol => {
                Source::Name
            }
            Self::Only | Self::Unused | Self::OnlyListener => Source::Scarcity,
            _ => Source::Use,
        }
    }
}

impl fmt::Display for Clue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Clue::*;
        f.write_str(match self {
            ListenerInRole(role) => return write!(f, "it serves {}", role.label()),
            SameRole(role) => return write!(f, "this is named for {}", role.label()),
            ListenerAnswers => "it answers this call",
            ListenerHasOwnNumber => "that is the Service's own number",
            MainListenerMoved => "the container declares it",
            LoadedByListener => "the listener loads its certificate from this Secret",
            NamedByTrustedCertificate => "the injected Certificate names this Service",
            ServesTrustedCertificate => "this Service's pods serve the certificate that the caller trusts",
            ServedByWebhook => "the webhook's pods serve this Certificate's Secret",
            SignsWhatIsServed => "its CA signs what the webhook serves",
            InjectedForThisMount => "the webhook that this mount serves is given this Certificate's CA",
            ServerName => "the server name is this Service's",
            GoverningService => "this StatefulSet names the Service as its own",
            HoldsTheKeys => "this holds the very keys that are asked for, and nothing uses it",
            Quoted => "in quotes, the number is read as a port's name",
            OtherField => "this is the port, but it belongs in another field",
            ContainersPort => "that is the container's port, which this one leads to",
            ServicesPort => "that is the Service's port, which leads to this one",
            OtherContainer => {
                "another container declares this name, but the kubelet looks in the probe's own"
            }
            OtherNamespace => "this has that name, in another namespace",
            OtherKind => "this has that name, but is of another kind",
            OtherSpelling => "this has that name, but for case, spaces or punctuation",
            Swapped => "this has that name and namespace, the other way round",
            Renamed => "Kustomize renamed this",
            MakersName => "that is the name of this object, not of the one that it makes",
            NameOfWhatItMakes => "that is the name of what this object makes",
            ToldToThePods => "the pods keep an object of that name, in their own namespace",
            Placeholder => "the written value is a placeholder",
            LabelsElsewhere => "this has the selector's labels, in another namespace",
            LabelsAsAnnotations => "this has the selector's labels, but some as annotations",
            LabelsOfOtherLayer => "this workload has the selector's labels, but not where the selector looks",
            CertificateNamesService => "the pod mounts this Secret, whose certificate names the Service",
            SameName => "this port has the Service port's name",
            SameNumber => "this port has the Service port's number",
            ReferrersName => "this has the same name as the object at fault",
            ReleasePrefix => "this has that name, but for the release's prefix",
            WorkloadsName => "that is the name of the workload behind this Service",
            SiblingAgrees => "this reference serves the same purpose, and points there",
            UsedByNamesake => "a workload with the same name as the object at fault uses it",
            BoundButUnused => "this account is bound to a role, and no pod uses it",
            SelectsThesePods => "this Service selects these very pods",
            SamePods => "this has the port, and shares a pod with what is selected",
            OwnPods => "these are the workload's own pods",
            NamedByPath => "this port has the name of the path that is asked for",
            NamedByVariable => "the variable's name holds this key",
            Annotated => "the prometheus.io/port annotation names this port",
            LikelyListener => "it probably answers this call",
            PossibleListener => "it may answer this call",
            NamedForCaller => "this port is named for webhooks, and a webhook calls it",
            CertificateNamesPeer => "this Certificate names the Service in question",
            LikeName(_) => "this name resembles the one that is asked for",
            LikeReferrer(_) => "this name resembles that of the object at fault",
            Misspelling => "this name differs by one letter",
            NamedForProtocol => "this is named for the caller's protocol",
            SiblingCallsIt => "another probe calls this port",
            SpeaksTls => "this port's name, number or listener points to TLS",
            NearLabels => "these labels nearly match",
            Headless => "this Service is headless",
            Only => "this is the only one that could be meant",
            Unused => "nothing else uses this",
            OnlyListener => "the container declares no port",
        })
    }
}
