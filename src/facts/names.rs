//! What names give away: the words that they share, and the role of the port that they stand for.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use foldhash::HashMap;
use serde::Deserialize;
use smol_str::{SmolStr, StrExt};

/// Words that fit any port or Service.
const FILLER: [&str; 5] = ["port", "svc", "service", "tcp", "udp"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Role {
    Metrics,
    Health,
    Webhook,
    Grpc,
    Debug,
    /// A protocol other than HTTP.
    Wire,
    Admin,
    /// The HTTP port that a product exists to serve.
    Web,
}

/// The first role that fits wins, so `http-metrics` is for metrics.
const ROLE_WORDS: [(Role, &str); 8] = [
    (Role::Metrics, "metric metrics prom prometheus telemetry exporter monitoring"),
    (
        Role::Health,
        "health healthz healthcheck healthy probe probes readiness ready readyz liveness live livez startup",
    ),
    (Role::Webhook, "webhook webhooks admission"),
    (Role::Grpc, "grpc"),
    (Role::Debug, "pprof debug profiler profiling"),
    (
        Role::Wire,
        "redis memcache memcached db sql mysql cql postgres postgresql mongo mongodb amqp amqps kafka gossip \
         memberlist serf serflan serfwan raft peer ldap ldaps mqtt mqtts smtp ssh transport syslog statsd jmx epmd",
    ),
    (Role::Admin, "admin management mgmt"),
    (Role::Web, "http https web websecure ui api rest dashboard console frontend"),
];

/// The place in `ROLE_WORDS` of a role's word, or of one that is run together with a protocol, as in `metricshttps`.
fn place_of_word(word: &str) -> Option<usize> {
    static PLACES: LazyLock<HashMap<&str, usize>> = LazyLock::new(|| {
        let rows = ROLE_WORDS.iter().enumerate().rev();
        rows.flat_map(|(place, (_, listed))| listed.split(' ').map(move |word| (word, place))).collect()
    });
    let stems = ["http", "https", "port"]
        .into_iter()
        .flat_map(|own| [word.strip_prefix(own), word.strip_suffix(own)]);
    stems.flatten().chain([word]).filter_map(|stem| PLACES.get(stem).copied()).min()
}

impl Role {
    pub fn of(name: &str) -> Option<Self> {
        let lower = name.to_ascii_lowercase();
        let words = lower.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty());
        words.filter_map(place_of_word).min().map(|place| ROLE_WORDS[place].0)
    }

    /// Of the first name that has a role other than the web's, which many ports share.
    pub fn of_any<'n>(names: impl IntoIterator<Item = Option<&'n str>>) -> Option<Self> {
        let roles: Vec<Self> = names.into_iter().flatten().filter_map(Self::of).collect();
        roles.iter().find(|role| **role != Self::Web).or(roles.first()).copied()
    }

    /// Of the registered ports of databases and brokers, for a port whose name tells nothing.
    pub fn of_number(number: u16) -> Option<Self> {
        [1433, 1883, 2181, 3306, 4222, 5432, 5672, 6379, 9042, 9092, 11211, 26379, 27017]
            .contains(&number)
            .then_some(Self::Wire)
    }

    /// Whether a port in this role can stand in for one in the `wanted` role. The web port often
    /// serves metrics and health too.
    pub fn can_serve(self, wanted: Self) -> bool {
        self == wanted
            || self == Self::Web && matches!(wanted, Self::Metrics | Self::Health | Self::Webhook)
            || self == Self::Admin && matches!(wanted, Self::Metrics | Self::Health)
    }

    pub fn speaks_http(self) -> bool {
        matches!(self, Self::Web | Self::Metrics | Self::Health | Self::Webhook)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Metrics => "metrics",
            Self::Health => "health checks",
            Self::Webhook => "webhooks",
            Self::Grpc => "gRPC",
            Self::Debug => "debugging",
            Self::Wire => "a protocol other than HTTP",
            Self::Admin => "administration",
            Self::Web => "HTTP",
        }
    }
}

/// In lower case. Punctuation parts them, and so does a capital after a small letter.
fn split(name: &str) -> impl Iterator<Item = SmolStr> {
    let mut rest = name;
    let next = move || {
        rest = rest.trim_start_matches(|c: char| !c.is_ascii_alphanumeric());
        let ends = |pair: &[u8]| {
            !pair[1].is_ascii_alphanumeric() || pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()
        };
        let word;
        (word, rest) =
            rest.split_at(rest.as_bytes().windows(2).position(ends).map_or(rest.len(), |last| last + 1));
        (!word.is_empty()).then(|| word.to_ascii_lowercase_smolstr())
    };
    std::iter::from_fn(next).filter(|word| !FILLER.contains(&word.as_str()))
}

pub fn words(name: &str) -> BTreeSet<SmolStr> {
    split(name).collect()
}

/// Its letters and digits, in lower case.
pub fn letters(name: &str) -> impl Iterator<Item = char> {
    name.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| char::from(byte.to_ascii_lowercase()))
}

/// The share of their words that two names have in common, in percent.
pub fn likeness(one: &str, other: &str) -> u32 {
    let (one, other) = (words(one), words(other));
    let shared = 100 * one.intersection(&other).count();
    shared.checked_div(one.union(&other).count()).unwrap_or(0) as u32
}

/// Whether `stale` looks like the candidate's name with another prefix, or without its suffix.
/// Sharing a release's name is not enough, as every object does: `shop-ui` and `shop-db-tls` name
/// other components than `shop` and `shop-tls`.
pub fn are_alike(candidate: &str, stale: &str) -> bool {
    let (own, asked) = (words(candidate), words(stale));
    let shared = likeness(candidate, stale);
    if asked.is_subset(&own) {
        shared > 0
    } else if own.is_subset(&asked) {
        shared > 0 && stale.ends_with(candidate)
    } else {
        let role = |ours: &BTreeSet<SmolStr>, theirs: &BTreeSet<SmolStr>| {
            Role::of_any(ours.difference(theirs).map(|word| Some(word.as_str())))
        };
        let clash = role(&own, &asked).zip(role(&asked, &own)).is_some_and(|(one, other)| one != other);
        shared >= 30 && last_word(candidate) == last_word(stale) && !clash
    }
}

pub fn last_word(name: &str) -> Option<&str> {
    name.rsplit(['-', '_', '.']).find(|word| !FILLER.contains(word))
}

/// A variable that nothing expanded, such as `$(NAME)` or `SERVICE_NAME`.
pub fn is_placeholder(text: &str) -> bool {
    let shouts =
        |word: &str| word.contains('_') && word.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    !is_substituted_later(text) && (text.contains(['$', '<', '{', '%']) || text.split(['.', '/']).any(shouts))
}

/// By Flux or envsubst, or by the chart that this render is the source of.
pub fn is_substituted_later(text: &str) -> bool {
    text.contains('{') && (text.contains("${") || text.contains("{{") && text.contains("}}"))
}

/// Whether a label says which application or component an object is.
pub fn is_identity_label(key: &str) -> bool {
    ["app", "name", "component", "release", "chart", "heritage", "control-plane", "k8s-app"].contains(&key)
        || key.starts_with("app.kubernetes.io/")
        || key.starts_with("helm.sh/")
}

/// Whether a label changes from one version of a chart to the next.
pub fn is_volatile_label(key: &str) -> bool {
    ["version", "chart"].iter().any(|stem| key.contains(stem))
}

/// Like a password, token or key, and not like the place where one is kept.
pub fn names_a_credential(name: &str) -> bool {
    const ENDS: [&str; 9] =
        ["password", "passwd", "pass", "pwd", "passphrase", "token", "secret", "key", "credentials"];
    const PLACES: [&str; 5] = ["file", "path", "dir", "name", "enabled"];
    let words: Vec<SmolStr> = split(name).collect();
    words.iter().any(|word| ENDS.iter().any(|end| word.ends_with(end)))
        && words.last().is_some_and(|last| !PLACES.contains(&last.as_str()))
}

pub fn suggests_tls(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    ["tls", "ssl", "cert", "crt", "pki", "https", "secure"].iter().any(|stem| lower.contains(stem))
}

/// The rest of `path`, if it is `folder` or lies below it.
pub fn within<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    path.strip_prefix(folder).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether a port's name says that it speaks TLS, or plain HTTP.
pub fn says_tls(name: &str) -> Option<bool> {
    let is_secure = |word: SmolStr| {
        word.ends_with("https")
            || word.starts_with("https")
            || ["tls", "ssl", "secure", "websecure"].contains(&word.as_str())
    };
    if split(name).any(is_secure) {
        Some(true)
    } else {
        split(name).any(|word| word == "http").then_some(false)
    }
}

/// Whether two names differ by a slip of the pen. Another digit is no slip: it names a sibling.
pub fn is_misspelling(one: &str, other: &str) -> bool {
    let digits = |name: &str| name.bytes().filter(u8::is_ascii_digit).collect::<Vec<u8>>();
    let differing =
        || one.split(['-', '_', '.']).zip(other.split(['-', '_', '.'])).filter(|(own, theirs)| own != theirs);
    one.len().abs_diff(other.len()) <= 1
        && one.len() <= 253
        && strsim::osa_distance(one, other) == 1
        && digits(one) == digits(other)
        // In a short word, one letter is all that tells `ro` from `rw`.
        && differing().all(|(own, theirs)| own.len().max(theirs.len()) >= 4)
}

/// Whether a certificate with these DNS names is valid for `host`. A wildcard stands for one label.
pub fn covers<S: AsRef<str>>(names: impl IntoIterator<Item = S>, host: &str) -> bool {
    let host = host.trim_end_matches('.');
    names.into_iter().any(|name| match name.as_ref().strip_prefix("*.") {
        Some(domain) => host.split_once('.').is_some_and(|(_, rest)| rest.eq_ignore_ascii_case(domain)),
        None => name.as_ref().eq_ignore_ascii_case(host),
    })
}

pub fn is_dns_label(text: &str) -> bool {
    let allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    (1..=63).contains(&text.len())
        && text.bytes().all(allowed)
        && !text.starts_with('-')
        && !text.ends_with('-')
}
