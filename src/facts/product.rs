//! What we know of products: the rows of `policies/products/`, and those that users add.

use semver::{Version, VersionReq};
use serde::Deserialize;

use super::conventions::PortPurpose;
use super::settings::{Key, Reader};
use crate::kube::Port;
use crate::yaml::{Embedded, one_or_many};

/// A program that we know: how to recognise it, and what its settings mean.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Product {
    pub name: String,
    /// Where the facts of this row come from.
    pub source: Embedded<String>,
    /// False if no source confirms them. Its listeners are then never a proof.
    #[serde(default = "is_confirmed_by_default")]
    pub confirmed: bool,
    /// How to recognise it. Without this, a listener exists wherever its address is set.
    pub when: Option<Box<Condition>>,
    /// What shows that a container is the server itself, and no client that shares its settings.
    /// Without this, `when` does.
    #[serde(default)]
    pub server: Embedded<Option<Condition>>,
    /// Where this holds, it takes settings from a place that is not read.
    pub unread: Option<Box<Condition>>,
    /// Each setting can also be a variable with this prefix.
    pub env_prefix: Option<Key>,
    /// A plain name finds no variable; `$NAME` still does.
    #[serde(default)]
    pub ignores_variables: bool,
    /// Flags whose repeats make a list. It has one item for each address, or one for all.
    #[serde(default, deserialize_with = "one_or_many")]
    pub list_flags: Vec<Key>,
    /// Only the files that these settings name are the product's.
    #[serde(default, deserialize_with = "one_or_many")]
    pub config_file: Vec<Key>,
    /// With a config file, it ignores flags and variables.
    #[serde(default)]
    pub config_file_wins: bool,
    /// Files with this prefix are profiles, and only count if `activeProfiles` lists them.
    pub profile_prefix: Option<String>,
    #[serde(default, deserialize_with = "one_or_many")]
    pub active_profiles: Vec<Key>,
    /// Its image usually holds settings too, so that a missing one proves nothing.
    #[serde(default)]
    pub settings_in_image: bool,
    pub reader: Option<Reader>,
    #[serde(default)]
    pub listeners: Embedded<Vec<ListenerRow>>,
    /// Variables named `…_PORT` that it reads, and that the kubelet sets for a Service of that name.
    #[serde(default)]
    pub port_variables: Vec<String>,
    pub client: Option<Box<ClientRow>>,
    pub installed: Option<Box<Installation>>,
    pub replica_ca: Option<Box<ReplicaCa>>,
    pub injects: Option<Box<InjectedPorts>>,
}

fn is_confirmed_by_default() -> bool {
    true
}

/// The ports of a sidecar that is injected after we have run, so that any pod may have them.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct InjectedPorts {
    names: Vec<String>,
    numbers: Vec<u16>,
    /// Its two ends, in either order.
    range: Option<(u16, u16)>,
}

impl InjectedPorts {
    pub fn contains(&self, port: Port<'_>) -> bool {
        match port {
            Port::Name(name) => self.names.iter().any(|injected| injected == name),
            Port::Number(number) => self.numbers.contains(&number) || self.is_in_range(number),
        }
    }

    fn is_in_range(&self, number: u16) -> bool {
        let Some((one, other)) = self.range else { return false };
        (one.min(other)..=one.max(other)).contains(&number)
    }
}

impl std::fmt::Display for InjectedPorts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let numbers = self.numbers.iter().map(u16::to_string);
        let range = self.range.map(|(first, last)| format!("{first} to {last}"));
        f.write_str(&Vec::from_iter(self.names.iter().cloned().chain(numbers).chain(range)).join(", "))
    }
}

/// A program that exec probes run to call their own pod. With no `address` or `port`, it takes a URL.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct ClientRow {
    pub programs: Vec<String>,
    /// The flags that take `host:port`, a host and a port.
    pub address: Vec<String>,
    pub host: Vec<String>,
    pub port: Vec<String>,
    pub default_port: Option<u16>,
    /// Flags and variables with which it may call something else.
    pub elsewhere: Vec<String>,
    /// The keys of a connection string, such as `host=db port=5433`, with which it may too.
    pub connection_keys: Vec<String>,
    /// Flags with which it secures the connection in another way, so that `tls` does not apply.
    pub secured_by: Vec<String>,
    /// The flag that makes it speak TLS.
    pub tls: Option<String>,
    /// The flag that lets it call a pod whose certificate it cannot verify, as the kubelet does.
    pub unverified: Option<String>,
}

/// Which settings of a product open a port.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ListenerRow {
    pub when: Option<Box<Condition>>,
    /// One listener for each stanza under this key. Keys that start with a dot are the stanza's.
    pub each: Option<Key>,
    /// Stanzas that complete those of `each` which have the same `name`.
    pub join: Option<Key>,
    pub role: Option<PortPurpose>,
    /// Settings that hold the port, `host:port` or URLs. The first that is set counts.
    #[serde(default, deserialize_with = "one_or_many")]
    pub address: Vec<Key>,
    #[serde(default, deserialize_with = "one_or_many")]
    pub host: Vec<Key>,
    /// Of several, those that the container declares.
    #[serde(default, deserialize_with = "one_or_many")]
    pub default_port: Vec<u16>,
    /// With no address, a container's only declared port is the listener's.
    #[serde(default)]
    pub or_sole_port: bool,
    /// Without this, only a URL's scheme tells.
    pub tls: Option<Box<Condition>>,
    pub client_certificate: Option<Box<Condition>>,
    /// The `Host` header picks the server, and with it whether a certificate is demanded.
    #[serde(default)]
    pub by_host: bool,
    /// Where this holds, a port that speaks TLS answers plain HTTP as well.
    pub also_plain: Option<Box<Condition>>,
    /// Where this holds, it refuses a handshake that names no server.
    pub needs_server_name: Option<Box<Condition>>,
    /// Where this holds, the listener depends on something that is not read.
    pub unread: Option<Box<Condition>>,
    /// Every path demands a password.
    pub password: Option<Box<Condition>>,
    /// It demands a bearer token that Kubernetes knows.
    pub token: Option<Box<Condition>>,
    /// Settings that list the paths which need no token.
    #[serde(default, deserialize_with = "one_or_many")]
    pub open_paths: Vec<Key>,
    /// Settings with a path, or a URL that ends in one, below which all its paths lie.
    #[serde(default, deserialize_with = "one_or_many")]
    pub path_prefix: Vec<Key>,
    /// Under a prefix, `/` still answers with a redirect.
    #[serde(default)]
    pub redirects_root: bool,
    /// It signs its own certificate when it starts.
    pub self_signed: Option<Box<Condition>>,
    /// Settings that hold the DNS name of that certificate.
    #[serde(default, deserialize_with = "one_or_many")]
    pub self_signed_name: Vec<Key>,
    /// The Service that it is for otherwise.
    pub default_self_signed_service: Option<String>,
    /// Settings that hold the path of the serving certificate, or of its folder.
    #[serde(default, deserialize_with = "one_or_many")]
    pub certificate: Vec<Key>,
    pub default_certificate: Option<String>,
    /// The health paths that it answers, each with all below it. `/` stands for itself alone.
    #[serde(default)]
    pub paths: Vec<String>,
}

/// Holds when each of its parts that is given holds.
#[derive(Debug, Deserialize)]
#[serde(
    deny_unknown_fields,
    rename_all = "camelCase",
    expecting = "a condition, such as {always: true} or {setting: name}"
)]
/// A test of a container's settings, on which a part of a row depends.
pub struct Condition {
    /// The first of these that is set counts.
    #[serde(default, deserialize_with = "one_or_many")]
    pub setting: Vec<Key>,
    /// The setting's values for which it holds, in any case. Without this, any value will do.
    #[serde(default, deserialize_with = "one_or_many")]
    pub is: Vec<serde_json::Value>,
    /// An item that the setting's list must have.
    pub lists: Option<String>,
    /// Whether it holds if the setting is not set. Without this, that is left in some doubt.
    pub default: Option<bool>,
    /// Patterns for the end of the image's repository: `name` or `owner/name`.
    #[serde(default, deserialize_with = "one_or_many")]
    pub image: Vec<String>,
    /// Names of a program that the container runs.
    #[serde(default, deserialize_with = "one_or_many")]
    pub command: Vec<String>,
    /// The versions that the image's tag may show.
    pub versions: Option<VersionReq>,
    /// The key of a label that the pod has.
    pub pod_label: Option<String>,
    /// A path that a Secret or ConfigMap fills.
    pub mounts: Option<String>,
    /// A word that follows the listener's address.
    pub address_has: Option<String>,
    pub always: Option<bool>,
    #[serde(default)]
    pub all: Vec<Condition>,
    #[serde(default)]
    pub any: Vec<Condition>,
    pub not: Option<Box<Condition>>,
}

/// How a render shows that an operator is installed, and in which version.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Installation {
    /// The last part of its image's name.
    pub image: String,
    /// The start of an argument that ends in an image of the same version.
    pub image_argument: Option<String>,
    /// An annotation of its CRDs that holds the version.
    pub crd_annotation: Option<String>,
    /// An API group that only exists where it is installed.
    pub api_group: Option<String>,
}

/// A webhook server whose replicas each mint a CA.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ReplicaCa {
    pub when: Option<Box<Condition>>,
    /// The affected versions, by image tag.
    pub versions: Option<VersionReq>,
    /// The webhook is only on where the pod may create this resource.
    pub may_create: Option<String>,
    /// A Secret that all replicas use if it exists, and the Service that it must be made for.
    pub shared: Option<SharedSecret>,
    /// What else cures it.
    pub advice: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SharedSecret {
    pub secret: String,
    pub service: String,
}

impl Product {
    /// Refuses the rows that would never apply, or apply to every container.
    pub fn validate(&self) -> Result<(), &'static str> {
        if self.source.trim().is_empty() {
            return Err("`source` must say where the row's facts come from");
        }
        for row in self.listeners.iter() {
            row.validate(self.when.is_some())?;
        }
        if self.when.is_none() && self.replica_ca.as_ref().is_some_and(|row| row.when.is_none()) {
            return Err("`replicaCa` needs `when`, or it would apply to every container");
        }
        if !self.port_variables.is_empty() && self.when.is_none() {
            return Err("`portVariables` needs `when`, or it would apply to every container");
        }
        if !self.port_variables.iter().all(|name| name.ends_with("_PORT")) {
            return Err("each of `portVariables` ends in _PORT");
        }
        if !self.confirmed && (self.client.is_some() || self.replica_ca.is_some()) {
            return Err(
                "`confirmed: false` puts listeners in doubt, and cannot stand beside `client` or `replicaCa`",
            );
        }
        self.conditions().into_iter().try_for_each(Condition::validate)
    }

    /// Every condition of the row, with those that are nested in others.
    pub fn conditions(&self) -> Vec<&Condition> {
        let mut outermost = Vec::new();
        for row in self.listeners.iter() {
            let ListenerRow {
                when,
                tls,
                client_certificate,
                password,
                also_plain,
                needs_server_name,
                unread,
                ..
            } = row;
            let of_row = [when, tls, client_certificate, password, also_plain, needs_server_name, unread];
            outermost.extend(of_row.map(Option::as_deref));
            outermost.extend([row.token.as_deref(), row.self_signed.as_deref()]);
        }
        outermost.extend([self.when.as_deref(), Option::as_ref(&self.server), self.unread.as_deref()]);
        outermost.extend(self.replica_ca.iter().map(|row| row.when.as_deref()));
        outermost.into_iter().flatten().flat_map(Condition::with_parts).collect()
    }
}

impl ListenerRow {
    fn validate(&self, product_has_when: bool) -> Result<(), &'static str> {
        let has_default = !self.default_port.is_empty() || self.or_sole_port;
        if self.address.is_empty() && !has_default {
            return Err("a listener needs an `address` or a `defaultPort`");
        }
        if has_default && !product_has_when && self.when.is_none() && self.each.is_none() {
            return Err("a listener with a default port needs `when`, or every container would have it");
        }
        if self.address.iter().any(Key::is_an_address) {
            return Err(
                "`address` names the setting that holds the address; for a fixed port, write `defaultPort`",
            );
        }
        Ok(())
    }
}

/// It completes a sentence, with the settings that decide it.
impl std::fmt::Display for Condition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let keys = self.with_parts().into_iter().flat_map(|condition| &condition.setting);
        let settings: Vec<String> = keys.map(|key| format!("`{key}`")).collect();
        match self.always {
            Some(holds) => f.write_str(if holds { "always" } else { "never" }),
            None if settings.is_empty() => f.write_str("depending on its address or mounts"),
            None => write!(f, "depending on {}", settings.join(", ")),
        }
    }
}

impl Condition {
    fn parts(&self) -> impl Iterator<Item = &Self> {
        self.all.iter().chain(&self.any).chain(self.not.as_deref())
    }

    /// Itself, and then all that is nested in it.
    fn with_parts(&self) -> Vec<&Self> {
        let mut all = vec![self];
        all.extend(self.parts().flat_map(Self::with_parts));
        all
    }

    fn validate(&self) -> Result<(), &'static str> {
        if self.setting.is_empty() && (!self.is.is_empty() || self.default.is_some()) {
            return Err("`is` and `default` need a `setting` beside them");
        }
        if self.lists.is_some() && (self.setting.is_empty() || !self.is.is_empty()) {
            return Err("`lists` needs a `setting` beside it, and no `is`");
        }
        if self.is_empty() {
            return Err("a condition is empty; for one that always holds, write {always: true}");
        }
        if !self.image.iter().all(|pattern| is_image_pattern(pattern)) {
            return Err("`image` is `name` or `owner/name`, with no registry or tag");
        }
        Ok(())
    }

    fn is_empty(&self) -> bool {
        self.setting.is_empty()
            && self.image.is_empty()
            && self.command.is_empty()
            && self.versions.is_none()
            && self.pod_label.is_none()
            && self.mounts.is_none()
            && self.address_has.is_none()
            && self.always.is_none()
            && self.parts().next().is_none()
    }
}

fn is_image_pattern(pattern: &str) -> bool {
    let (owner, name) = pattern.split_once('/').unwrap_or(("", pattern));
    !owner.contains(['.', ':']) && !name.contains(['/', ':'])
}

pub fn built_in() -> serde_json::Result<Vec<Product>> {
    const ROWS: &[[&str; 4]] = include!(concat!(env!("OUT_DIR"), "/products.rs"));
    let mut products = Vec::with_capacity(ROWS.len());
    for [rest, source, server, listeners] in ROWS {
        products.push(Product {
            source: Embedded::json(source),
            server: Embedded::json(server),
            listeners: Embedded::json(listeners),
            ..serde_json::from_str(rest)?
        });
    }
    Ok(products)
}

/// The last part of an image's name, which mirrors keep, and its tag.
pub fn split_image(image: &str) -> (&str, Option<&str>) {
    let named = image.split('@').next().unwrap_or_default();
    let last = named.rsplit('/').next().unwrap_or_default();
    last.split_once(':').map_or((last, None), |(name, tag)| (name, Some(tag)))
}

/// Reads `v1.2`, `1.2.3` and `1.2.3-debian-12`. A tag's suffix names a build, not a pre-release.
pub fn parse_version(tag: &str) -> Option<Version> {
    let core = tag.trim_start_matches('v').split(['-', '+', '_']).next()?;
    match core.split('.').map(|part| part.parse().ok()).collect::<Option<Vec<u64>>>()?[..] {
        [major, minor] => Some(Version::new(major, minor, 0)),
        [major, minor, patch] => Some(Version::new(major, minor, patch)),
        _ => None,
    }
}
