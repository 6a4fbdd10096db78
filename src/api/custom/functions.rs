//! The functions that a CRD's rules may call, as far as we have them. A duration is an integer of
//! nanoseconds here, and a URL is its text.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::Arc;

use cel::{Context, ExecutionError, Value};

use super::{format, pattern};

type Text = Arc<String>;
type Outcome<T> = Result<T, ExecutionError>;

/// The `cel` crate has these, with the meaning that they have in Kubernetes.
pub const OF_THE_LIBRARY: [&str; 24] = [
    "bool",
    "charAt",
    "contains",
    "double",
    "dyn",
    "endsWith",
    "hasValue",
    "indexOf",
    "int",
    "join",
    "lastIndexOf",
    "lowerAscii",
    "or",
    "orValue",
    "replace",
    "size",
    "split",
    "startsWith",
    "string",
    "substring",
    "trim",
    "type",
    "upperAscii",
    "value",
];

/// These take what they are called on as their first argument.
pub const OURS: [&str; 11] = [
    "duration",
    "getHours",
    "getMilliseconds",
    "getMinutes",
    "getScheme",
    "getSeconds",
    "isCIDR",
    "isIP",
    "isURL",
    "matches",
    "url",
];

/// A name that neither the library nor an expression can have.
pub fn private(name: &str) -> String {
    format!("kubernetes {name}")
}

pub fn install(context: &mut Context<'_, '_>) -> anyhow::Result<()> {
    const MILLISECOND: i64 = 1_000_000;
    context.add_function(&private("matches"), |text: Text, pattern: Text| {
        known(pattern::matches(&pattern, &text))
    })?;
    context.add_function(&private("isIP"), |text: Text| address(&text).is_some())?;
    context.add_function(&private("isCIDR"), |text: Text| is_cidr(&text))?;
    context.add_function(&private("isURL"), |text: Text| known(format::is_url(&text)))?;
    context.add_function(&private("url"), url)?;
    context.add_function(&private("getScheme"), |url: Text| scheme(&url))?;
    context.add_function(&private("duration"), duration)?;
    for (name, milliseconds) in
        [("getMilliseconds", 1), ("getSeconds", 1000), ("getMinutes", 60_000), ("getHours", 3_600_000)]
    {
        context.add_function(&private(name), move |duration: i64| duration / (milliseconds * MILLISECOND))?;
    }
    Ok(())
}

fn known<T>(answer: Option<T>) -> Outcome<T> {
    answer.ok_or_else(|| ExecutionError::function_error("kubernetes", "the answer is unknown"))
}

fn duration(value: Value) -> Outcome<i64> {
    known(match value {
        Value::Int(nanoseconds) => Some(nanoseconds),
        Value::String(text) => format::nanoseconds(&text),
        _ => None,
    })
}

fn url(text: Text) -> Outcome<Text> {
    known(if format::is_url(&text) == Some(true) { Some(text) } else { None })
}

fn scheme(url: &str) -> String {
    match url.split_once(':') {
        Some((scheme, _)) if !url.starts_with('/') => scheme.to_ascii_lowercase(),
        _ => String::new(),
    }
}

/// Unlike a format, these take no leading zeros and no IPv4 address written as an IPv6 one.
fn address(text: &str) -> Option<IpAddr> {
    text.parse::<IpAddr>().ok().filter(|address| address.to_canonical() == *address)
}

fn is_cidr(text: &str) -> bool {
    let Some((host, length)) = text.split_once('/') else { return false };
    match (address(host), length.parse::<u8>()) {
        (Some(address), Ok(bits)) => {
            let width = if address.is_ipv4() { Ipv4Addr::BITS } else { Ipv6Addr::BITS };
            bits.to_string() == length && u32::from(bits) <= width
        }
        _ => false,
    }
}
