//! What a port's name or number says by convention: the rows of `policies/references/ports.yaml`.

use std::sync::LazyLock;

use foldhash::HashMap;
use serde::Deserialize;
use wildmatch::WildMatch;

const EMBEDDED: &str = include_str!(concat!(env!("OUT_DIR"), "/ports.json"));

/// Parsed when a render first needs it. A test shows that it parses.
pub static CONVENTIONS: LazyLock<Conventions> =
    LazyLock::new(|| serde_json::from_str(EMBEDDED).unwrap_or_default());

/// The file explains each of these.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Conventions {
    purposes: Vec<PurposeRow>,
    affixes: List<String>,
    pub generic_web_words: List<String>,
    tls_words: List<String>,
    pub(super) plain_words: List<String>,
    pub(super) tls_stems: List<String>,
    pub http_numbers: List<u16>,
    pub tls_numbers: List<u16>,
    pub scheme_defaults: SchemeDefaults,
    pub main_numbers: List<u16>,
}

/// The words and numbers that suggest one purpose.
#[derive(Deserialize)]
struct PurposeRow {
    purpose: PortPurpose,
    #[serde(default)]
    words: Vec<String>,
    #[serde(default)]
    numbers: Vec<u16>,
}

/// Words or numbers that say the same of a port.
#[derive(Default, Deserialize)]
pub struct List<T> {
    pub(super) values: Vec<T>,
}

/// The ports that a URL means if it states none.
#[derive(Default, Deserialize)]
pub struct SchemeDefaults {
    pub http: u16,
    pub https: u16,
}

impl<T> List<T> {
    pub fn contains<Wanted: ?Sized>(&self, wanted: &Wanted) -> bool
    where
        T: PartialEq<Wanted>,
    {
        self.values.iter().any(|value| value == wanted)
    }
}

pub(super) fn is_tls_word(word: &str) -> bool {
    static PATTERNS: LazyLock<Vec<WildMatch>> =
        LazyLock::new(|| CONVENTIONS.tls_words.values.iter().map(|word| WildMatch::new(word)).collect());
    PATTERNS.iter().any(|pattern| pattern.matches(word))
}

/// What a port is for, as far as its name or number tells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum PortPurpose {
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

/// The place among the purposes of a listed word, or of one that is run together with an affix.
fn place_of_word(word: &str) -> Option<usize> {
    static PLACES: LazyLock<HashMap<&str, usize>> = LazyLock::new(index_purpose_words);
    let affixes = CONVENTIONS.affixes.values.iter().map(String::as_str);
    let stems = affixes.flat_map(|affix| [word.strip_prefix(affix), word.strip_suffix(affix)]).flatten();
    stems.chain([word]).filter_map(|stem| PLACES.get(stem).copied()).min()
}

fn index_purpose_words() -> HashMap<&'static str, usize> {
    let mut places = HashMap::default();
    for (place, row) in CONVENTIONS.purposes.iter().enumerate() {
        for word in &row.words {
            places.entry(word.as_str()).or_insert(place);
        }
    }
    places
}

impl PortPurpose {
    pub fn of(name: &str) -> Option<Self> {
        let lower = name.to_ascii_lowercase();
        let words = lower.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty());
        let place = words.filter_map(place_of_word).min()?;
        Some(CONVENTIONS.purposes[place].purpose)
    }

    /// Of the first name that has a purpose other than the web's, which many ports share.
    pub fn of_any<'n>(names: impl IntoIterator<Item = Option<&'n str>>) -> Option<Self> {
        let mut fallback = None;
        for name in names.into_iter().flatten() {
            match Self::of(name) {
                Some(Self::Web) => fallback = Some(Self::Web),
                Some(purpose) => return Some(purpose),
                None => {}
            }
        }
        fallback
    }

    /// For a port whose name tells nothing.
    pub fn of_number(number: u16) -> Option<Self> {
        let row = CONVENTIONS.purposes.iter().find(|row| row.numbers.contains(&number))?;
        Some(row.purpose)
    }

    /// Whether a port with this purpose can stand in for one with the `wanted` purpose. The web port often
    /// serves metrics and health too.
    pub fn can_serve(self, wanted: Self) -> bool {
        match (self, wanted) {
            (Self::Web, Self::Metrics | Self::Health | Self::Webhook) => true,
            (Self::Admin, Self::Metrics | Self::Health) => true,
            _ => self == wanted,
        }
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

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    #[test]
    fn the_port_rows_parse_and_each_has_a_source() {
        serde_json::from_str::<Conventions>(EMBEDDED).unwrap();
        let file: Value = serde_json::from_str(EMBEDDED).unwrap();
        let lists = file.as_object().unwrap().values().filter(|list| list.is_object());
        for row in lists.chain(file["purposes"].as_array().unwrap()) {
            assert!(row["source"].as_str().is_some_and(|source| !source.is_empty()), "{row}");
        }
    }

    #[test]
    fn no_port_word_or_number_is_hidden_by_an_earlier_row() {
        for row in &CONVENTIONS.purposes {
            assert!(!row.words.is_empty() || !row.numbers.is_empty());
            for word in &row.words {
                assert_eq!(PortPurpose::of(word), Some(row.purpose), "{word}");
            }
            for number in &row.numbers {
                assert_eq!(PortPurpose::of_number(*number), Some(row.purpose), "{number}");
            }
        }
    }

    #[test]
    fn a_port_name_tells_its_purpose_and_tls() {
        assert_eq!(PortPurpose::of("http-metrics"), Some(PortPurpose::Metrics));
        assert_eq!(PortPurpose::of("metricshttps"), Some(PortPurpose::Metrics));
        assert_eq!(PortPurpose::of("tcp-redis"), Some(PortPurpose::Wire));
        assert_eq!(PortPurpose::of("main"), None);
        assert_eq!(PortPurpose::of_number(8080), None);
        assert!(is_tls_word("https") && is_tls_word("metricshttps") && is_tls_word("ssl"));
        assert!(!is_tls_word("http") && !is_tls_word("insecure"));
    }
}
