//! A value holds what a template left where it failed.

use std::sync::LazyLock;

use regex::Regex;

use crate::facts::names::is_substituted_later;
use crate::finding::{Change, Finding};
use crate::kube::{Field, Kind, Object, Sweep};
use crate::links::Graph;
use crate::yaml::Data;

/// What Go prints for a verb that does not fit its value, as in `%!s(int64=5432)`.
static WRONG_VERB: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"%![a-zA-Z]\((?:u?int(?:32|64)?|float64|bool|string)=([^()]*)\)").ok());

const NO_VALUE: [&str; 5] = ["<no value>", "<nil>", "%!(EXTRA ", "(MISSING)", "map[]"];

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    // Alerting rules and schemas quote such text on purpose, and a Secret's values are never shown.
    let is_read = |object: &&'a Object<'a>| match object.kind {
        Kind::ConfigMap => graph.links_to(object).next().is_some(),
        Kind::Secret | Kind::Definition => false,
        _ => !object.is_context && !object.kind_name.ends_with("Rule"),
    };
    let mut findings = Vec::new();
    for object in graph.objects.iter().filter(is_read) {
        object.sweep(Sweep::TemplateResidue, &mut findings, |findings| {
            let parts = object.root().entries().filter(|(key, _)| *key != "status");
            parts.rev().for_each(|(_, part)| walk(part, findings));
        });
    }
    findings
}

fn walk(at: Field<'_>, findings: &mut Vec<Finding>) {
    match at.json() {
        Data::String(text) if is_suspect(text) => findings.extend(check_text(at, text)),
        Data::Array(_) => at.items().rev().for_each(|item| walk(item, findings)),
        Data::Object(_) => at.entries().rev().for_each(|(_, own)| walk(own, findings)),
        _ => {}
    }
}

fn is_suspect(text: &str) -> bool {
    const LONGEST: usize = 512;
    text.len() <= LONGEST && text.bytes().any(|byte| matches!(byte, b'%' | b'<' | b'[' | b'}' | b'+'))
}

fn check_text(at: Field<'_>, text: &str) -> Option<Finding> {
    // Scripts and files test for such text on purpose.
    if text.contains(['\n', '|', ';']) || text.contains("{{") || is_substituted_later(text) {
        return None;
    }
    let mended = |fault: &str, new: String| {
        // Another name is another object, and a selector's labels must change together.
        let path = at.place().pointer;
        let is_identity = path.starts_with("/metadata/name")
            || path.to_ascii_lowercase().contains("label")
            || path.contains("selector");
        let change = Change::new(format!("the value is rid of {fault}"), at.replace(new));
        let finding = Finding::error(at, format!("the value holds {fault}"));
        Some(if is_identity { finding } else { finding.repair(change.safe()) })
    };
    if let Some(pattern) =
        text.contains("%!").then(|| WRONG_VERB.as_ref()).flatten().filter(|own| own.is_match(text))
    {
        let value = |found: &regex::Captures<'_>| as_digits(&found[1]).unwrap_or(found[1].to_owned());
        return mended("the mark of a failed printf", pattern.replace_all(text, value).into_owned());
    }
    let (flag, value) =
        text.split_at(text.find('=').filter(|_| text.starts_with('-')).map_or(0, |at| at + 1));
    if let Some(digits) = as_digits(value).filter(|_| is_a_setting(at)) {
        // A program that reads a float takes both forms, so nothing is proved and nothing can break.
        let change = Change::new(format!("{value} is now {digits}"), at.replace(format!("{flag}{digits}")));
        return Some(
            Finding::warning(at, format!("Helm has printed the integer {digits} as {value}"))
                .repair(change.safe()),
        );
    }
    let is_host = |host: &&str| {
        host.contains('.')
            && host.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "-.:/".contains(c))
    };
    if let Some(host) = text.strip_suffix("}}").map(str::trim_end).filter(is_host) {
        return mended("a template's closing braces", host.to_owned());
    }
    let printed_map = (value.starts_with("map[") && value.ends_with(']')).then_some("map[…]");
    let left = NO_VALUE.into_iter().find(|mark| text.contains(mark)).or(printed_map)?;
    let finding = Finding::warning(
        at,
        format!(
            "the value holds {}, which a template printed for a value that it lacked or could not format",
            left.trim()
        ),
    );
    Some(finding.help("set that value of the chart"))
}

/// A variable, an argument, or a ConfigMap's value.
fn is_a_setting(at: Field<'_>) -> bool {
    let path = at.place().pointer;
    path.starts_with("/data/") || ["/env/", "/args/", "/command/"].iter().any(|list| path.contains(list))
}

/// The integer that Go prints in this way, as in `1.000012e+06`.
fn as_digits(text: &str) -> Option<String> {
    let (mantissa, exponent) = text.split_once("e+").filter(|(_, exponent)| exponent.len() == 2)?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let zeros = exponent
        .parse::<usize>()
        .ok()
        .filter(|exponent| (6..=18).contains(exponent))?
        .checked_sub(fraction.len())?;
    let digits = format!("{whole}{fraction}{}", "0".repeat(zeros));
    (whole.len() == 1 && whole != "0" && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(digits)
}
