//! Quantities such as `500m` and `2Gi`, as the API server reads them.

use crate::yaml::Data;

const BINARY_UNITS: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
/// Each with its power of ten.
const DECIMAL_UNITS: [(&str, i32); 10] =
    [("n", -9), ("u", -6), ("m", -3), ("", 0), ("k", 3), ("M", 6), ("G", 9), ("T", 12), ("P", 15), ("E", 18)];

/// The value of a number, or of a text that is a quantity.
pub fn of(value: &Data) -> Option<f64> {
    match value {
        Data::Number(number) => number.as_f64(),
        Data::String(text) => parse(text),
        _ => None,
    }
}

pub fn parse(text: &str) -> Option<f64> {
    let text = text.trim_matches(' ');
    if text.is_empty() {
        return None;
    }
    let (number, unit) = split(text);
    // The server reads a unit with no digits as zero.
    let has_digits = number.contains(|c: char| c.is_ascii_digit());
    if !has_digits && number.matches('.').count() > 1 {
        return None;
    }
    let number: f64 = if has_digits { number.parse().ok()? } else { 0.0 };
    Some(number * factor(unit)?)
}

/// The number, and what follows it.
pub fn split(text: &str) -> (&str, &str) {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let unit = unsigned.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    text.split_at(text.len() - unit.len())
}

fn factor(unit: &str) -> Option<f64> {
    for (binary, power) in BINARY_UNITS.into_iter().zip(1..) {
        if unit == binary {
            return Some(1024_f64.powi(power));
        }
    }
    let power = match DECIMAL_UNITS.iter().find(|(decimal, _)| unit == *decimal) {
        Some((_, power)) => *power,
        None => unit.strip_prefix(['e', 'E'])?.parse().ok()?,
    };
    Some(10_f64.powi(power))
}

/// Keeps a float that lies a hair above a whole thousandth from being rounded up to the next.
const ROUNDING_ERROR: f64 = 1e-12;

/// The server rounds a resource up to a thousandth before it compares.
pub fn exceeds(one: f64, other: f64) -> bool {
    thousandths(one) > thousandths(other) + thousandths(other).abs() * ROUNDING_ERROR
}

fn thousandths(value: f64) -> f64 {
    (value * 1000.0 * (1.0 - ROUNDING_ERROR)).ceil()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_the_server_reads() {
        for (text, value) in [("2Ki", 2048.0), ("500m", 0.5), ("1e3", 1000.0), ("-.5k", -500.0), ("Gi", 0.0)]
        {
            assert_eq!(parse(text), Some(value), "{text}");
        }
        for text in ["", "128MiB", "512mi", "1K", "1 Gi", "1.2.3", "1e", "two", "1é"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }

    #[test]
    fn equal_amounts_in_other_units_do_not_exceed_each_other() {
        for (one, other) in [("0.7", "700m"), ("1.1", "1100m"), ("1Gi", "1024Mi"), ("900u", "100u")] {
            let (one, other) = (parse(one).unwrap(), parse(other).unwrap());
            assert!(!exceeds(one, other) && !exceeds(other, one), "{one} {other}");
        }
        assert!(exceeds(parse("1Gi").unwrap(), parse("1G").unwrap()));
        assert!(exceeds(parse("101m").unwrap(), 0.1));
    }
}
