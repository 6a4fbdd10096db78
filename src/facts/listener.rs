//! A port that a container listens on, and what is known of it.

use wildmatch::WildMatch;

use super::conventions::PortPurpose;
use super::names::within;
use super::witness::{Fact, Witness};

const NEEDS_SERVER_NAME: &str =
    "the server refuses a handshake that names no server, so TLS to the pod's address fails as well";

/// A port that a container's process binds, as its settings show.
#[derive(Clone)]
pub struct Listener<'a> {
    pub port: u16,
    /// The setting that gives the port.
    pub origin: Witness<'a>,
    /// No setting gives the port; it is the product's default.
    pub by_default: bool,
    /// The product's defaults, which a setting has moved it away from.
    pub left_ports: &'a [u16],
    /// The number must not be shown, unless the render has it elsewhere too.
    pub(super) from_secret: bool,
    pub loopback: bool,
    /// The hosts that its addresses state, so that `loopback` is no default. An empty one is any.
    pub(super) hosts: Vec<String>,
    pub role: Option<PortPurpose>,
    /// `None` where the render does not tell.
    pub tls: Option<Fact<'a>>,
    pub client_certificate: Option<Fact<'a>>,
    /// The `Host` header picks the server, and with it whether a certificate is demanded.
    pub by_host: bool,
    /// It speaks TLS, and answers plain HTTP on the same port. `tls` is then `None`.
    pub also_plain: bool,
    /// It refuses a handshake that names no server, as the kubelet's does not.
    pub needs_server_name: bool,
    /// The proof that every path demands a password.
    pub password: Option<Witness<'a>>,
    /// The path of the certificate that it serves, or of its folder.
    pub certificate: Option<String>,
    pub paths: Vec<&'a str>,
    pub prefix: Option<PathPrefix<'a>>,
    pub token: Option<TokenDemand<'a>>,
    pub self_signed: Option<SelfSigned<'a>>,
}

/// The path below which all of a server's paths lie.
#[derive(Clone)]
pub struct PathPrefix<'a> {
    /// With a slash before it, and none after.
    pub path: String,
    pub redirects_root: bool,
    pub witness: Witness<'a>,
}

impl<'a> PathPrefix<'a> {
    /// From a path or a URL. `None` for the root, and for what is yet to be filled in.
    pub(super) fn parse(text: &str, redirects_root: bool, witness: Witness<'a>) -> Option<Self> {
        let path = match text.split_once("://") {
            Some((_, rest)) => rest.split_once('/')?.1,
            None => text,
        };
        let path = path.trim_matches('/');
        if path.is_empty() || !path.chars().all(|c| c.is_ascii_alphanumeric() || "/-_.~".contains(c)) {
            return None;
        }
        Some(Self { path: format!("/{path}"), redirects_root, witness })
    }
}

/// A listener's demand for a token, and the paths that it spares.
#[derive(Clone)]
pub struct TokenDemand<'a> {
    /// Patterns, with commas between them.
    pub open_paths: String,
    pub witness: Witness<'a>,
}

impl TokenDemand<'_> {
    pub fn spares(&self, path: &str) -> bool {
        let mut patterns = self.open_paths.split(',').map(|pattern| pattern.trim_matches([' ', '"', '\'']));
        patterns.any(|pattern| WildMatch::new(pattern).matches(path))
    }
}

/// A certificate that the server makes for itself, so that no CA in the render verifies it.
#[derive(Clone)]
pub struct SelfSigned<'a> {
    /// The first label of its DNS name, where the row tells.
    pub service: Option<String>,
    pub witness: Witness<'a>,
}

impl<'a> Listener<'a> {
    pub(super) fn new(port: u16, origin: Witness<'a>) -> Self {
        Self {
            port,
            origin,
            by_default: false,
            left_ports: &[],
            from_secret: false,
            loopback: false,
            hosts: Vec::new(),
            role: None,
            tls: None,
            client_certificate: None,
            by_host: false,
            also_plain: false,
            needs_server_name: false,
            password: None,
            certificate: None,
            paths: Vec::new(),
            prefix: None,
            token: None,
            self_signed: None,
        }
    }

    pub fn speaks_tls(&self) -> Option<bool> {
        self.tls.as_ref().map(|fact| fact.holds)
    }

    /// The proof that it refuses a client with no certificate. Where no setting shows TLS, a
    /// caller that speaks it does.
    pub fn demands_certificate(&self, caller_speaks_tls: bool) -> Option<&Witness<'a>> {
        let is_tls = self.speaks_tls().unwrap_or(caller_speaks_tls);
        self.client_certificate.as_ref().filter(|fact| fact.holds && is_tls).map(|fact| &fact.witness)
    }

    /// Whether it is bound to an address that a call to localhost reaches.
    pub fn answers_on_loopback(&self) -> bool {
        self.hosts.is_empty() || self.hosts.iter().any(|host| is_loopback(host) || !is_one_address(host))
    }

    pub fn serves(&self, path: &str) -> bool {
        let path = path.split('?').next().unwrap_or_default();
        let below_prefix = self.prefix.as_ref().and_then(|prefix| within(path, &prefix.path));
        let path = below_prefix.unwrap_or(path).trim_start_matches('/');
        self.paths.iter().any(|served| within(path, served.trim_matches('/')).is_some())
    }

    /// Joins what several rows say of one port. Where they differ, nothing is known.
    pub(super) fn join(mut self, others: Vec<Self>) -> Self {
        let all: Vec<&Self> = std::iter::once(&self).chain(&others).collect();
        let tls = agreed(all.iter().filter_map(|listener| listener.tls.as_ref()).collect());
        let client_certificate =
            agreed(all.iter().filter_map(|listener| listener.client_certificate.as_ref()).collect());
        let is_bound_to_loopback = all.iter().any(|listener| listener.loopback);
        let is_bound_elsewhere = all.iter().any(|listener| !listener.hosts.is_empty() && !listener.loopback);
        self.tls = tls;
        self.client_certificate = client_certificate;
        self.loopback = is_bound_to_loopback && !is_bound_elsewhere;
        for other in others {
            // A row that is sure of the port overrules one that is not.
            if self.origin.doubt.is_some()
                && other.origin.doubt.is_none()
                && self.by_default == other.by_default
            {
                self.origin = other.origin;
            }
            self.also_plain |= other.also_plain;
            self.needs_server_name |= other.needs_server_name;
            self.role = self.role.or(other.role);
            self.password = self.password.or(other.password);
            self.prefix = self.prefix.or(other.prefix);
            self.token = self.token.or(other.token);
            self.self_signed = self.self_signed.or(other.self_signed);
            self.certificate = self.certificate.or(other.certificate);
            if self.left_ports.is_empty() {
                self.left_ports = other.left_ports;
            }
            self.paths.extend(other.paths);
            self.hosts.extend(other.hosts);
        }
        if self.also_plain && self.speaks_tls() == Some(true) {
            self.tls = None;
        }
        if let Some(tls) = &mut self.tls
            && tls.holds
            && self.needs_server_name
        {
            tls.witness.doubt = Some(NEEDS_SERVER_NAME);
        }
        self
    }
}

/// The first of these facts, if all agree. A row that is sure overrules those that are not.
fn agreed<'a>(mut facts: Vec<&Fact<'a>>) -> Option<Fact<'a>> {
    if facts.iter().any(|fact| fact.witness.doubt.is_none()) {
        facts.retain(|fact| fact.witness.doubt.is_none());
    }
    let first = *facts.first()?;
    if facts.iter().any(|fact| fact.holds != first.holds) {
        return None;
    }
    Some(first.clone())
}

/// An IP address other than `0.0.0.0`.
fn is_one_address(host: &str) -> bool {
    host.starts_with(|c: char| c.is_ascii_digit()) && host != "0.0.0.0"
}

pub fn is_loopback(host: &str) -> bool {
    let host = host.trim_matches(['[', ']']);
    host == "localhost" || host == "::1" || host.starts_with("127.")
}

/// Whether a host is written out, and is neither this pod's loopback address nor "any address".
pub(super) fn is_remote(host: &str) -> bool {
    host.starts_with(char::is_alphanumeric) && !is_loopback(host) && !["0", "0.0.0.0"].contains(&host)
}

/// `8080`, `:8080`, `host:8080` or a URL, perhaps followed by more words.
pub struct Address<'t> {
    pub scheme: Option<&'t str>,
    pub host: &'t str,
    pub port: Option<u16>,
}

impl<'t> Address<'t> {
    pub fn parse(text: &'t str) -> Self {
        let first = text.split_whitespace().next().unwrap_or_default();
        let (scheme, rest) =
            first.split_once("://").map_or((None, first), |(scheme, rest)| (Some(scheme), rest));
        let rest = rest.split('/').next().unwrap_or_default();
        let (host, port) = rest.rsplit_once(':').unwrap_or(("", rest));
        Self { scheme, host, port: port.parse().ok().filter(|port| *port > 0) }
    }
}
