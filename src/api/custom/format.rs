//! The formats that a CRD may give a string.

use std::net::Ipv6Addr;

use super::pattern::matches;
use crate::api::syntax::Syntax;

/// `None` if we cannot tell. The server ignores a format that it does not know.
pub fn admits(format: &str, text: &str) -> Option<bool> {
    match format.replace('-', "").as_str() {
        "byte" => Some(!text.is_empty() && !text.contains(['\n', '\r']) && Syntax::Base64.admits(text)),
        // The server overlooks leading zeros in an IPv6 range, too.
        "cidr" if text.contains(':') && matches("0[[:xdigit:]]{4}", text)? => None,
        "cidr" => Some(Syntax::Cidr.admits(text)),
        "ipv4" => Some(text.contains('.') && Syntax::Ip.admits(text)),
        "ipv6" => Some(text.parse::<Ipv6Addr>().is_ok()),
        "uri" => is_url(text),
        "date" => Some(is_date(text)),
        "datetime" => is_date_and_time(text),
        "duration" if nanoseconds(text).is_some() => Some(true),
        // One number with a unit will do, wherever it stands.
        "duration" => matches(
            r"(?i)\d\s*((ns|us|µs|ms|s|m|hr?|d|wk?)([^a-zµ]|$)|nano|micro|milli|sec|min|hour|day|week)",
            text,
        ),
        "uuid" => matches(r"^[[:xdigit:]]{8}(-?[[:xdigit:]]{4}){3}-?[[:xdigit:]]{12}$", text),
        "hostname" => plainly(
            text,
            r"^([a-zA-Z0-9]{1,63}|([a-z0-9]([a-z0-9-]{0,40}[a-z0-9])?\.){1,5}[a-z]{2,20})$",
            r"^$|[\s/:_*]",
        ),
        "email" => plainly(text, r"^[\w+-]+(\.[\w+-]+)*@[\w-]+(\.[\w-]+)*$", "^[^@]*$"),
        "mac" => plainly(text, r"^([[:xdigit:]]{2}:){5}[[:xdigit:]]{2}$", r"^$|[^[:xdigit:]:.-]"),
        // Servers before 1.34 ignore these two.
        "k8sshortname" if Syntax::DnsLabel.admits(text) => Some(true),
        "k8slongname" if Syntax::DnsSubdomain.admits(text) => Some(true),
        "k8sshortname" | "k8slongname" | "uuid3" | "uuid4" | "uuid5" | "bsonobjectid" | "isbn" | "isbn10"
        | "isbn13" | "creditcard" | "ssn" | "hexcolor" | "rgbcolor" => None,
        _ => Some(true),
    }
}

/// For a format of which we know only what is surely right and what is surely wrong.
fn plainly(text: &str, right: &str, wrong: &str) -> Option<bool> {
    if matches(right, text)? {
        Some(true)
    } else if matches(wrong, text)? {
        Some(false)
    } else {
        None
    }
}

/// As Go reads the target of a request: an absolute URL, or an absolute path.
pub fn is_url(text: &str) -> Option<bool> {
    let right = r"^([a-zA-Z][a-zA-Z0-9+.-]*://([\w.~-]+(:[\w.~-]*)?@)?[\w.~*+-]*(:\d*)?([/?][ -$&-~]*)?|/[ -$&-~]*|[a-zA-Z][a-zA-Z0-9+.-]*:[!-.0-~][ -~]*)$";
    let without_scheme = r"^$|^[^a-zA-Z/*]|^[a-zA-Z][a-zA-Z0-9+.-]*($|[^a-zA-Z0-9+.:-])";
    let bad_host = r"^[a-zA-Z][a-zA-Z0-9+.-]*://([^/?@]* [^/?@]*|[\w.-]*:\w*[a-zA-Z]\w*)($|[/?])";
    plainly(text, right, &format!("{without_scheme}|{bad_host}"))
}

fn number_of_width(digits: &str, width: usize) -> Option<u32> {
    if digits.len() != width || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    digits.parse().ok()
}

fn is_date(text: &str) -> bool {
    let [year, month, day] = Vec::from_iter(text.split('-'))[..] else { return false };
    let (Some(year), Some(month), Some(day)) = (
        number_of_width(year, "YYYY".len()),
        number_of_width(month, "MM".len()),
        number_of_width(day, "DD".len()),
    ) else {
        return false;
    };
    let is_leap_year = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let days = match month {
        2 => 28 + u32::from(is_leap_year),
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => 0,
    };
    (1..=days).contains(&day)
}

fn is_date_and_time(text: &str) -> Option<bool> {
    let mut parts = text.split(['T', 't']);
    let (Some(date), Some(time)) = (parts.next(), parts.next()) else { return Some(false) };
    Some(is_date(date) && matches(r"^([01]\d|2[0-3])(:[0-5]\d){2}(.\d+)?([zZ]|[+-]\d\d:\d\d)$", time)?)
}

fn is_of_a_number(c: char) -> bool {
    c.is_ascii_digit() || c == '.'
}

/// Of a duration as Go writes it, such as `1h30m` or `1.5s`.
pub fn nanoseconds(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let mut total = 0_i64;
    loop {
        let (number, after) = rest.split_at(rest.find(|c| !is_of_a_number(c))?);
        let (unit, after) = after.split_at(after.find(is_of_a_number).unwrap_or(after.len()));
        let scale: i64 = match unit {
            "ns" => 1,
            "us" | "µs" | "μs" => 1_000,
            "ms" => 1_000_000,
            "s" => 1_000_000_000,
            "m" => 60_000_000_000,
            "h" => 3_600_000_000_000,
            _ => return None,
        };
        let part = match number.parse::<i64>() {
            Ok(whole) => whole.checked_mul(scale)?,
            Err(_) => (number.parse::<f64>().ok()? * scale as f64).round() as i64,
        };
        total = total.checked_add(part)?;
        rest = after;
        if rest.is_empty() {
            return Some(if text.starts_with('-') { -total } else { total });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{admits, nanoseconds};

    #[test]
    fn each_format_admits_its_own_and_refuses_a_slip() {
        for (format, right, wrong) in [
            ("byte", "YQ==", ""),
            ("cidr", "10.0.0.0/8", "10.0.0.0"),
            ("ipv4", "010.0.0.1", "::1"),
            ("ipv6", "::1", "10.0.0.1"),
            ("uri", "https://shop.example.com:8443/a?b=c", "shop.example.com/a"),
            ("uri", "/healthz", "http://shop:http/"),
            ("date", "2024-02-29", "2023-02-29"),
            ("date-time", "2024-01-01T10:00:00.5+02:00", "2024-01-01 10:00:00"),
            ("duration", "2 weeks", "30"),
            ("uuid", "123e4567-e89b-12d3-a456-426614174000", "123e4567"),
            ("hostname", "shop.example.com", "https://shop"),
            ("email", "a.b@example.com", "example.com"),
            ("mac", "00:1a:2b:3c:4d:5e", "eth0"),
        ] {
            assert_eq!((admits(format, right), admits(format, wrong)), (Some(true), Some(false)), "{format}");
        }
        assert_eq!((admits("url", "no url"), admits("isbn", "1")), (Some(true), None));
    }

    #[test]
    fn a_duration_is_the_sum_of_its_parts() {
        assert_eq!(nanoseconds("-1m1.5s"), Some(-61_500_000_000));
        assert_eq!(["", "1", "s", "1d", "1s2"].map(nanoseconds), [None; 5]);
    }
}
