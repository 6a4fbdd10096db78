//! A reference row: where a reference is written, what it leads to, and what it puts at stake.

use std::collections::BTreeMap;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};
use wildmatch::WildMatch;

use super::definition_row::DefinitionRow;
use super::port_row::{Layer, PortRow};
use super::when::{Origin, Trait, When};
use crate::api::fields::Stakes;
use crate::facts::PortPurpose;
use crate::facts::names::is_dns_label;
use crate::kube::{Field, Object, Pointer};
use crate::yaml::one_or_many;

/// One kind of reference, as a row of `policies/references/` or of a user's file describes it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Reference {
    pub policy: String,
    /// The policy instead, for a volume that is plainly meant for a certificate and its key.
    pub key_pair_policy: Option<String>,
    pub source: String,
    pub from: Origin,
    /// The other paths of the row start at each place that these find.
    #[serde(default, deserialize_with = "one_or_many")]
    pub each: Vec<Pointer>,
    #[serde(default)]
    pub when: When,
    #[serde(default)]
    pub unless: When,
    /// When nothing follows the reference, so that it is no fault if it dangles.
    pub unused_when: Option<When>,
    pub to: To,
    pub port: Option<PortRow>,
    pub member: Option<MemberRow>,
    pub definition: Option<DefinitionRow>,
    pub stakes: Stakes,
    pub speaks: Option<Speaks>,
    /// What `graph` writes on the edge.
    pub verb: Option<String>,
    /// A target usually has one such reference, so another's claim on it counts against a guess.
    #[serde(default)]
    pub exclusive: bool,
    /// Kustomize renames it together with its target, after its functions have run.
    #[serde(default)]
    pub kustomize: bool,
    #[serde(default)]
    pub absent: Absent,
    /// Nothing is reported or guessed if it finds no target. The link is for `graph`, and for checks.
    #[serde(default)]
    pub silent: bool,
    /// Why the reference may work although it dangles. It makes every repair unsafe.
    pub caveat: Option<String>,
    /// When the referrer speaks plain text to its port. The first that holds counts.
    #[serde(default)]
    pub plain_text: Vec<PlainText>,
    /// It leaves its namespace only where a ReferenceGrant allows that.
    #[serde(default)]
    pub needs_grant: bool,
    /// The API server makes the call, and verifies it by the `caBundle` at its place.
    #[serde(default)]
    pub by_api_server: bool,
    /// The referrer sets its target's `replicas`.
    pub scales: Option<ReplicaRange>,
}

/// Where an autoscaler's bounds are written.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ReplicaRange {
    pub min: Pointer,
    pub max: Pointer,
    pub default_min: u64,
    /// The API version of a target that states none.
    pub default_api_version: Option<String>,
}

/// A setting under which the referrer calls its port without TLS.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct PlainText {
    pub when: When,
    /// The Service ports to which it speaks TLS all the same.
    #[serde(default)]
    pub unless_port: Vec<When>,
    /// Without this, a backend of any purpose.
    pub backend: Option<PortPurpose>,
    /// The fields that make it speak TLS.
    #[serde(default)]
    pub cure: BTreeMap<Pointer, Value>,
    pub caveat: Option<String>,
}

/// What the referrer speaks to the port.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Speaks {
    Http,
    Grpc,
    Metrics,
    /// HTTPS, to a port that serves webhooks.
    Webhook,
}

/// What is said of a target that is absent and has no candidate.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Absent {
    #[default]
    Quiet,
    /// A warning, if the reference plainly means something of its own release.
    Warn,
    /// It is usually another release's, so nothing is guessed. Only `--complete` warns of it.
    Usual,
    /// Only a GitOps repository has such objects, so nothing is said unless all of them are in sight.
    Declared,
}

/// How a reference says which target it means.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct To {
    /// The referrer itself, of which the row names a port or a member.
    #[serde(default)]
    pub own: bool,
    #[serde(default, deserialize_with = "kind_or_map")]
    pub kind: Option<KindField>,
    /// Needed only to tell apart kinds of one name.
    pub group: Option<String>,
    #[serde(default, deserialize_with = "path_or_map")]
    pub name: Option<NameField>,
    pub namespace: Option<Pointer>,
    pub optional: Option<Pointer>,
    pub holds: Option<Content>,
    /// A label selector, with `matchLabels` and `matchExpressions`.
    pub selector: Option<Pointer>,
    /// A selector that is a plain map.
    pub labels: Option<Pointer>,
    /// What a key of the selector may start with, and is then read without.
    #[serde(default)]
    pub key_prefixes: Vec<String>,
    /// Patterns for the labels that only the selector's reader sees. Any target may have them.
    #[serde(default)]
    pub unseen_labels: Vec<String>,
    /// Where a selector looks: a map with `any` or `matchNames`.
    pub namespaces: Option<Pointer>,
    /// Where a selector looks: a label selector for Namespaces.
    pub namespace_selector: Option<Pointer>,
    /// A field in which an earlier row finds a Service. The selector picks among its pods.
    pub behind: Option<Pointer>,
    /// It looks in every namespace.
    #[serde(default)]
    pub anywhere: bool,
}

/// The target's kind: fixed, or written in the referrer.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct KindField {
    pub at: Option<Pointer>,
    pub default: Option<String>,
    /// The kinds that `at` may be changed to.
    #[serde(default)]
    pub among: Vec<String>,
    /// It changes with the kind.
    pub api_version: Option<Pointer>,
}

/// Where the target's name is written, and how.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct NameField {
    pub at: Pointer,
    #[serde(default)]
    pub syntax: Syntax,
    /// For `addresses`: the URL schemes whose host is not looked up in DNS, as in `s3://bucket`.
    #[serde(default)]
    pub skip_schemes: Vec<String>,
    /// For `addresses`: the words by which a text defines a host of its own, as in `upstream api {`.
    #[serde(default)]
    pub defined_by: Vec<String>,
}

/// How the name stands in its field.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Syntax {
    #[default]
    Name,
    /// `namespace/name`
    NamespacedName,
    /// `name` or `name.namespace.svc`, with any cluster domain. `name.namespace` names nothing,
    /// and any other host is outside the cluster.
    ServiceHost,
    /// Text in which any number of Services' hosts stand, each perhaps with a port.
    Addresses,
}

/// What a Secret must hold to be of use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Content {
    KeyPair,
    Authority,
    RegistryLogin,
}

/// How a reference names a part of its target, such as a key of a Secret.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MemberRow {
    pub each: Option<Pointer>,
    pub at: Pointer,
    pub of: Members,
    /// What one is called in messages.
    pub noun: Option<String>,
}

/// The parts of a target that a member is looked up among.
#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Members {
    Keys,
    Volumes,
    /// The names of the ports of the container in which the reference stands.
    Ports,
    /// The names at this path of the target.
    At(Pointer),
}

impl TryFrom<String> for Members {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.as_str() {
            "keys" => Ok(Self::Keys),
            "volumes" => Ok(Self::Volumes),
            "ports" => Ok(Self::Ports),
            path if path.starts_with('/') => Pointer::try_from(text).map(Self::At),
            _ => {
                Err("`of` is `keys`, `volumes`, `ports`, or a path such as /spec/listeners/*/name".to_owned())
            }
        }
    }
}

impl MemberRow {
    pub fn noun(&self) -> &str {
        self.noun.as_deref().unwrap_or(match self.of {
            Members::Keys => "key",
            Members::Volumes => "volume",
            Members::Ports => "port",
            Members::At(_) => "member",
        })
    }
}

impl Reference {
    /// Where an object of one of its kinds has this reference.
    pub fn places<'a>(&self, object: &'a Object<'a>) -> Vec<Field<'a>> {
        let mut places = self.from.places(object, &self.each, &self.when);
        places.retain(|place| self.unless.is_empty() || !self.unless.holds(*place));
        places
    }

    pub fn syntax(&self) -> Syntax {
        self.to.name.as_ref().map_or(Syntax::Name, |name| name.syntax)
    }

    /// Whether it has a way to say which namespace its target is in.
    pub fn can_state_namespace(&self) -> bool {
        self.to.namespace.is_some() || self.syntax() != Syntax::Name
    }

    pub fn port_policy(&self) -> &str {
        self.port.as_ref().and_then(|port| port.policy.as_deref()).unwrap_or(&self.policy)
    }

    pub fn port_stakes(&self) -> Stakes {
        self.port.as_ref().and_then(|port| port.stakes).unwrap_or(self.stakes)
    }

    pub fn policies(&self) -> impl Iterator<Item = &str> {
        [self.policy.as_str(), self.port_policy()].into_iter().chain(self.key_pair_policy.as_deref())
    }

    /// The key at fault, as a JSON Pointer, and why the row could never work.
    pub fn validate(&self) -> Result<(), (&'static str, &'static str)> {
        self.from.validate().map_err(|cause| ("/from", cause))?;
        if !self.policies().all(is_dns_label) {
            return Err(("/policy", "an id is made of lower-case letters, digits and dashes"));
        }
        if self.source.trim().is_empty() {
            return Err(("/source", "`source` must say where the row's facts come from"));
        }
        self.to.validate()?;
        self.validate_reach()?;
        let names_a_part = self.port.is_some()
            || self.member.is_some()
            || self.definition.is_some()
            || self.from.part == Some(Trait::Probe);
        if self.to.own && !names_a_part {
            return Err(("/to/own", "`own` needs a `port` or a `member`"));
        }
        if self.single_fields().into_iter().any(Pointer::has_wildcard) {
            return Err((
                "/to",
                "only `each` may hold `*`; the other paths start at the places that it finds",
            ));
        }
        Ok(())
    }

    /// Some ways to find a target or port have no guesser, or need a certain start.
    fn validate_reach(&self) -> Result<(), (&'static str, &'static str)> {
        let to = &self.to;
        if to.is_selector() && !self.silent && !matches!(to.fixed_kind(), Some("Pod" | "Service")) {
            return Err((
                "/to/kind",
                "a selector picks objects of the kind Pod or Service, unless its row is `silent`",
            ));
        }
        if (to.behind.is_some() || to.namespace_selector.is_some()) && !(to.is_selector() && self.silent) {
            return Err((
                "/to",
                "`behind` and `namespaceSelector` need a selector, and a row that is `silent`",
            ));
        }
        if let Some(port) = &self.port
            && !port.silent
            && port.forms().any(|form| form.layer == Layer::Fronting)
        {
            return Err(("/port", "a port on the layer `fronting` must be `silent`"));
        }
        let names_a_port = self.member.as_ref().is_some_and(|member| member.of == Members::Ports);
        if names_a_port && !(to.own && self.from.part == Some(Trait::Container)) {
            return Err(("/member/of", "`ports` needs `from: {trait: container}` and `to: {own: true}`"));
        }
        if self.definition.as_ref().is_some_and(|definition| definition.kind.is_empty()) {
            return Err(("/definition/kind", "`kind` must say which objects define the name"));
        }
        Ok(())
    }

    /// The paths that must lead to one field.
    fn single_fields(&self) -> Vec<&Pointer> {
        let mut paths = Vec::new();
        paths.extend(self.to.name.as_ref().map(|name| &name.at));
        paths.extend(&self.to.namespace);
        paths.extend(&self.to.selector);
        paths.extend(&self.to.labels);
        paths.extend(&self.to.namespace_selector);
        paths.extend(&self.to.behind);
        if let Some(definition) = &self.definition {
            paths.extend([&definition.at, &definition.list]);
        }
        paths.extend(self.member.as_ref().map(|member| &member.at));
        if let Some(port) = &self.port {
            paths.extend(port.forms().map(|form| form.at));
        }
        paths
    }
}

impl To {
    fn is_selector(&self) -> bool {
        self.selector.is_some() || self.labels.is_some()
    }

    fn fixed_kind(&self) -> Option<&str> {
        self.kind.as_ref()?.default.as_deref()
    }

    /// The label that a key of the selector stands for. `None` if no render shows that label.
    pub fn label_of_key<'k>(&self, key: &'k str) -> Option<&'k str> {
        let label = self.key_prefixes.iter().find_map(|prefix| key.strip_prefix(prefix)).unwrap_or(key);
        let is_unseen = self.unseen_labels.iter().any(|pattern| WildMatch::new(pattern).matches(label));
        if is_unseen { None } else { Some(label) }
    }

    fn validate(&self) -> Result<(), (&'static str, &'static str)> {
        let ways = [self.own, self.name.is_some(), self.selector.is_some(), self.labels.is_some()];
        if ways.iter().filter(|given| **given).count() != 1 {
            return Err(("/to", "`to` takes one of `name`, `selector`, `labels` and `own`"));
        }
        let has_kind = self.kind.as_ref().is_some_and(|kind| kind.at.is_some() || kind.default.is_some());
        if !self.own && !has_kind {
            return Err(("/to", "`to` needs the target's `kind`"));
        }
        if self.fixed_kind().is_some_and(|kind| !kind.starts_with(|c: char| c.is_ascii_uppercase())) {
            return Err((
                "/to/kind",
                "a kind starts with a capital, as in Service; for a field that holds it, write {at: /kind}",
            ));
        }
        Ok(())
    }
}

/// Reads a map, or a string that is short for a map with only `key`.
fn short_or_map<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    from: D,
    key: &str,
) -> Result<Option<T>, D::Error> {
    let value = Value::deserialize(from)?;
    let map = if value.is_string() { json!({key: value}) } else { value };
    T::deserialize(map).map(Some).map_err(D::Error::custom)
}

fn kind_or_map<'de, D: Deserializer<'de>>(from: D) -> Result<Option<KindField>, D::Error> {
    short_or_map(from, "default")
}

fn path_or_map<'de, D: Deserializer<'de>>(from: D) -> Result<Option<NameField>, D::Error> {
    short_or_map(from, "at")
}
