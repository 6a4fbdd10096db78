//! Tells whether Helm would load more than a chart's `values.schema.json` to check values against it.

use anyhow::{Result, anyhow};
use serde_json::Value;

pub const FILE_NAME: &str = "values.schema.json";
/// Helm's validator carries these.
const DRAFTS: [&str; 6] = [
    "json-schema.org/schema",
    "json-schema.org/draft-04/schema",
    "json-schema.org/draft-06/schema",
    "json-schema.org/draft-07/schema",
    "json-schema.org/draft/2019-09/schema",
    "json-schema.org/draft/2020-12/schema",
];

/// Why Helm must not see this schema, if it would read a file of this machine, or download one offline.
pub fn obstacle(bytes: &[u8], is_offline: bool) -> Result<Option<&'static str>> {
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{feff}');
    if text.trim().is_empty() {
        return Ok(None);
    }
    let schema: Value = serde_json::from_str(text)
        .map_err(|error| anyhow!("{FILE_NAME}:{}:{}: this is no JSON", error.line(), error.column()))?;
    let mut addresses = Vec::new();
    collect_addresses(&schema, &mut addresses);
    if addresses.iter().any(|address| without_web_scheme(address).is_none()) {
        Ok(Some("it refers to another file"))
    } else if is_offline && !addresses.is_empty() {
        Ok(Some("it refers to a URL, which --offline rules out"))
    } else {
        Ok(None)
    }
}

fn without_web_scheme(address: &str) -> Option<&str> {
    address.strip_prefix("https://").or(address.strip_prefix("http://"))
}

fn collect_addresses<'s>(schema: &'s Value, addresses: &mut Vec<&'s str>) {
    for item in schema.as_array().into_iter().flatten() {
        collect_addresses(item, addresses);
    }
    for (key, value) in schema.as_object().into_iter().flatten() {
        match (key.as_str(), value.as_str()) {
            ("$ref" | "$dynamicRef" | "$recursiveRef", Some(address)) if !address.starts_with('#') => {
                addresses.push(address)
            }
            ("$schema", Some(address)) if !is_draft(address) => addresses.push(address),
            _ => collect_addresses(value, addresses),
        }
    }
}

fn is_draft(address: &str) -> bool {
    without_web_scheme(address.trim_end_matches('#')).is_some_and(|name| DRAFTS.contains(&name))
}
