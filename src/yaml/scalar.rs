//! The types that go-yaml, and so Kubernetes, gives to scalars.

use std::borrow::Cow;

use base64::Engine;
use serde_json::Number;

use super::data::Data;
use super::event::Quoting;

const CORE_TAG: &str = "tag:yaml.org,2002:";

pub fn is_merge_key(text: &str, quoting: Quoting, tag: Option<&str>) -> bool {
    text == "<<" && tag.map_or(quoting == Quoting::Plain, |tag| tag.strip_prefix(CORE_TAG) == Some("merge"))
}

/// A quick look at an untagged scalar, which is enough for most.
#[inline]
pub fn is_surely_text(text: &str, quoting: Quoting) -> bool {
    quoting != Quoting::Plain
        || match text.as_bytes().first() {
            Some(b'n' | b'N' | b'y' | b'Y' | b'o' | b'O' | b't' | b'T' | b'f' | b'F') => {
                text.len() > "false".len() || plain(text).is_none()
            }
            first => first.is_some_and(u8::is_ascii_alphabetic),
        }
}

#[inline]
pub fn resolve(text: &str, quoting: Quoting, tag: Option<&str>) -> Result<Data, &'static str> {
    if tag.is_none() && is_surely_text(text, quoting) {
        Ok(Data::String(text.into()))
    } else {
        typed(text, quoting, tag)
    }
}

fn typed(text: &str, quoting: Quoting, tag: Option<&str>) -> Result<Data, &'static str> {
    let typed = match tag.map(|tag| tag.strip_prefix(CORE_TAG)) {
        None => quoting == Quoting::Plain,
        Some(Some("int" | "float" | "bool" | "null")) => true,
        Some(Some("binary")) => {
            let packed: String = text.split_whitespace().collect();
            let bytes = base64::prelude::BASE64_STANDARD.decode(packed);
            let bytes = bytes.map_err(|_| "found a !!binary value that is not base64")?;
            return Ok(Data::String(String::from_utf8_lossy(&bytes).into()));
        }
        Some(_) => false,
    };
    if !typed {
        return Ok(Data::String(text.into()));
    }
    if is_not_finite(text) {
        return Err("found infinity or NaN, which Kubernetes cannot hold");
    }
    Ok(plain(text).unwrap_or_else(|| Data::String(text.into())))
}

/// The value of an unquoted scalar, unless it is a string.
pub fn plain(text: &str) -> Option<Data> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Data::Null),
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            Some(Data::Bool(true))
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Some(Data::Bool(false))
        }
        _ if text.starts_with('.') => float(text).map(Data::Number),
        _ if text.starts_with(|c: char| c.is_ascii_digit() || c == '+' || c == '-') => {
            let digits: Cow<'_, str> =
                if text.contains('_') { text.replace('_', "").into() } else { text.into() };
            integer(&digits).or_else(|| float(&digits)).map(Data::Number)
        }
        _ => None,
    }
}

fn is_not_finite(text: &str) -> bool {
    matches!(text.strip_prefix(['+', '-']).unwrap_or(text), ".inf" | ".Inf" | ".INF")
        || matches!(text, ".nan" | ".NaN" | ".NAN")
}

fn integer(text: &str) -> Option<Number> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', _, ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    if digits.starts_with('+') {
        return None;
    }
    let size = i128::from(u64::from_str_radix(digits, radix).ok()?);
    let signed = if text.starts_with('-') { -size } else { size };
    i64::try_from(signed).map(Number::from).ok().or_else(|| number(signed as f64))
}

fn float(text: &str) -> Option<Number> {
    let numeric = text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E'));
    if !numeric {
        return None;
    }
    number(text.parse().ok()?)
}

/// JSON does not tell 1.0 from 1.
pub fn number(number: f64) -> Option<Number> {
    if number.fract() == 0.0 && number.abs() < i64::MAX as f64 {
        return Some(Number::from(number as i64));
    }
    Number::from_f64(number)
}
