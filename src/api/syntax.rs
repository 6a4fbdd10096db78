//! The forms of text that many fields share. A row gives any other as a pattern.

use std::net::{Ipv4Addr, Ipv6Addr};

use base64::Engine;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{quantity, schedule};

pub const LONGEST_LABEL: usize = 63;
const LONGEST_SUBDOMAIN: usize = 253;
const LONGEST_PORT_NAME: usize = 15;

/// A form of text that the API server checks, such as a DNS label.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Syntax {
    DnsLabel,
    DnsSubdomain,
    /// Of an Ingress: a subdomain, or a wildcard for one.
    Host,
    LetterFirst,
    NoIp,
    ThreeWords,
    NotEmpty,
    PathSegment,
    LabelKey,
    LabelValue,
    AnnotationKey,
    /// Of a ConfigMap or Secret.
    DataKey,
    VariableName,
    Identifier,
    HeaderName,
    ResourceName,
    ExtendedResource,
    PortName,
    /// It stays within its volume.
    RelativePath,
    AbsolutePath,
    NoStepBack,
    /// Of a webhook.
    DnsPath,
    Percentage,
    /// A percentage of at most 100.
    Share,
    Ip,
    Cidr,
    Schedule,
    Quantity,
    Base64,
    JsonMap,
    EncodedJsonMap,
}

impl Syntax {
    pub fn admits(self, text: &str) -> bool {
        match self {
            Self::DnsLabel => text.len() <= LONGEST_LABEL && is_dns_word(text),
            Self::DnsSubdomain => is_subdomain(text),
            Self::Host => is_subdomain(text.strip_prefix("*.").unwrap_or(text)),
            Self::LetterFirst => !text.starts_with(|c: char| c.is_ascii_digit()),
            Self::NoIp => address_bits(text).is_none(),
            Self::ThreeWords => text.split('.').count() >= 3,
            Self::NotEmpty => !text.is_empty(),
            Self::Identifier => Self::LetterFirst.admits(text) && is_data_key(text),
            Self::ResourceName => is_resource_name(text),
            Self::ExtendedResource => {
                text.starts_with("hugepages-") || text.contains('/') && !text.contains("kubernetes.io/")
            }
            Self::JsonMap => is_json_map(text.as_bytes()),
            Self::EncodedJsonMap => is_encoded_json_map(text),
            Self::PathSegment => text != "." && text != ".." && !text.contains(['/', '%']),
            Self::LabelKey => is_label_key(text),
            Self::LabelValue => text.is_empty() || is_label_word(text),
            Self::AnnotationKey => is_label_key(text) || is_label_key(&text.to_lowercase()),
            Self::DataKey => is_data_key(text),
            Self::VariableName => text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'='),
            Self::HeaderName => text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-'),
            Self::PortName => is_port_name(text),
            Self::RelativePath => !text.starts_with('/') && Self::NoStepBack.admits(text),
            Self::AbsolutePath => text.starts_with('/'),
            Self::NoStepBack => text.split('/').all(|step| step != ".."),
            Self::DnsPath => is_dns_path(text),
            Self::Share => text.strip_suffix('%').is_some_and(|digits| is_number_up_to(digits, 100)),
            Self::Percentage => text.strip_suffix('%').is_some_and(is_digits),
            Self::Ip => address_bits(text).is_some(),
            Self::Cidr => is_cidr(text),
            Self::Schedule => schedule::is_valid(text),
            Self::Quantity => quantity::parse(text).is_some(),
            Self::Base64 => is_base64(text),
        }
    }

    /// The rest of a sentence that begins with the field's name.
    pub fn demand(self) -> &'static str {
        match self {
            Self::DnsLabel => {
                "must be at most 63 small letters, digits and dashes, with no dash at either end"
            }
            Self::DnsSubdomain => {
                "must be at most 253 small letters, digits, dashes and dots, with a letter or digit at each \
                 end and beside each dot"
            }
            Self::Host => "must be a DNS name in small letters, such as shop.example.com or *.example.com",
            Self::LetterFirst => "may not start with a digit",
            Self::NoIp => "must be a DNS name, and no IP address",
            Self::ThreeWords => "must have at least two dots, as in check.example.com",
            Self::NotEmpty => "may not be empty",
            Self::Identifier => "must be letters, digits, dashes, underscores and dots, with no digit first",
            Self::ResourceName => {
                "must be cpu, memory, ephemeral-storage, hugepages-SIZE, or a name such as example.com/gpu"
            }
            Self::ExtendedResource => "must be a name such as example.com/gpu",
            Self::AbsolutePath => "must start with /",
            Self::NoStepBack => "may not hold ..",
            Self::DnsPath => "must start with /, and have DNS names in small letters between its slashes",
            Self::Share => "must be an integer with no quotes, or a percentage of at most 100%",
            Self::JsonMap => "must be a map in JSON",
            Self::EncodedJsonMap => "must be a map in JSON, in base64",
            Self::PathSegment => "may not be . or .., nor hold / or %",
            Self::LabelKey | Self::AnnotationKey => {
                "must be at most 63 letters, digits, dashes, underscores and dots, with a letter or digit at \
                 each end, after an optional prefix such as example.com/"
            }
            Self::LabelValue => {
                "must be at most 63 letters, digits, dashes, underscores and dots, with a letter or digit at \
                 each end"
            }
            Self::DataKey => {
                "must be a file name of at most 253 letters, digits, dashes, underscores and dots"
            }
            Self::VariableName => "must be printable ASCII with no =",
            Self::HeaderName => "must be letters, digits and dashes",
            Self::PortName => {
                "must be a number, or a name of at most 15 small letters, digits and single dashes, with a \
                 letter among them"
            }
            Self::RelativePath => "must be a relative path with no ..",
            Self::Percentage => "must be an integer with no quotes, or a percentage such as 25%",
            Self::Ip => "must be an IP address",
            Self::Cidr => "must be a range of addresses, such as 10.0.0.0/8",
            Self::Schedule => {
                "must be a minute, an hour, a day, a month and a weekday from 0 to 6, as in \"0 3 * * *\", or \
                 a word such as @daily"
            }
            Self::Quantity => "must be a quantity, such as 500m, 2, 128Mi or 1G",
            Self::Base64 => "must be base64",
        }
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_dns_word(text: &str) -> bool {
    if text.is_empty() || text.starts_with('-') || text.ends_with('-') {
        return false;
    }
    text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

/// The server does not limit the length of each word.
fn is_subdomain(text: &str) -> bool {
    text.len() <= LONGEST_SUBDOMAIN && text.split('.').all(is_dns_word)
}

fn is_of_a_key(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.')
}

fn is_label_word(text: &str) -> bool {
    let bytes = text.as_bytes();
    let (Some(first), Some(last)) = (bytes.first(), bytes.last()) else { return false };
    if bytes.len() > LONGEST_LABEL || !first.is_ascii_alphanumeric() || !last.is_ascii_alphanumeric() {
        return false;
    }
    text.bytes().all(is_of_a_key)
}

fn is_label_key(text: &str) -> bool {
    match text.split_once('/') {
        Some((prefix, name)) => is_subdomain(prefix) && is_label_word(name),
        None => is_label_word(text),
    }
}

fn is_data_key(text: &str) -> bool {
    if text.is_empty() || text.len() > LONGEST_SUBDOMAIN || text == "." || text.starts_with("..") {
        return false;
    }
    text.bytes().all(is_of_a_key)
}

fn is_port_name(text: &str) -> bool {
    if text.len() > LONGEST_PORT_NAME || !is_dns_word(text) || text.contains("--") {
        return false;
    }
    text.bytes().any(|byte| byte.is_ascii_lowercase())
}

/// The width of an IP address. The server takes leading zeros in the fields that it always had.
fn address_bits(text: &str) -> Option<u32> {
    if text.contains(':') {
        return if text.parse::<Ipv6Addr>().is_ok() { Some(Ipv6Addr::BITS) } else { None };
    }
    let is_ipv4 = text.split('.').count() == 4 && text.split('.').all(|octet| is_number_up_to(octet, 255));
    if is_ipv4 { Some(Ipv4Addr::BITS) } else { None }
}

fn is_cidr(text: &str) -> bool {
    let Some((address, prefix)) = text.split_once('/') else { return false };
    address_bits(address).is_some_and(|width| is_number_up_to(prefix, width))
}

fn is_number_up_to(text: &str, most: u32) -> bool {
    is_digits(text) && text.parse::<u32>().is_ok_and(|number| number <= most)
}

fn is_resource_name(text: &str) -> bool {
    if ["cpu", "memory", "ephemeral-storage"].contains(&text) {
        return true;
    }
    (text.contains('/') || text.starts_with("hugepages-")) && is_label_key(text)
}

fn is_dns_path(text: &str) -> bool {
    text.strip_prefix('/').is_some_and(|steps| steps.split_terminator('/').all(is_subdomain))
}

fn is_json_map(bytes: &[u8]) -> bool {
    serde_json::from_str::<Option<Map<String, Value>>>(&String::from_utf8_lossy(bytes)).is_ok()
}

/// What is no base64 is refused for that.
fn is_encoded_json_map(text: &str) -> bool {
    match base64::prelude::BASE64_STANDARD.decode(text.replace(['\n', '\r'], "")) {
        Ok(bytes) => is_json_map(&bytes),
        Err(_) => true,
    }
}

/// Go skips line breaks, demands the padding, and overlooks spare bits. Nothing is decoded here.
fn is_base64(text: &str) -> bool {
    let (mut digits, mut padding) = (0_usize, 0);
    for byte in text.bytes() {
        match byte {
            b'A'..=b'Z' | b'a'..=b'z' | b'0'..=b'9' | b'+' | b'/' if padding == 0 => digits += 1,
            b'=' => padding += 1,
            b'\n' | b'\r' => {}
            _ => return false,
        }
    }
    padding <= 2 && (digits + padding).is_multiple_of(4)
}
