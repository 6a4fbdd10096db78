//! A value holds what a template left where it failed.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::finding::{Change, Finding, Proof};
use crate::infer::Strength;
use crate::kube::{Field, Kind, Object, Sweep, is_filled_in_later};
use crate::links::Graph;
use crate::yaml::{Data, steps};

/// What Go prints for a verb that does not fit its value, as in `%!s(int64=5432)`.
static WRONG_VERB: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"%![a-zA-Z]\((?:u?int(?:32|64)?|float64|bool|string)=([^()]*)\)").ok());

const NO_VALUE: [&str; 5] = ["<no value>", "<nil>", "%!(EXTRA ", "(MISSING)", "map[]"];
/// Lists in which an item with a space in it names nothing.
const LISTS_OF_WORDS: [&str; 17] = [
    "accessModes",
    "add",
    "apiGroups",
    "dnsNames",
    "drop",
    "externalIPs",
    "finalizers",
    "hostnames",
    "hosts",
    "ipAddresses",
    "loadBalancerSourceRanges",
    "matchNames",
    "namespaces",
    "policyTypes",
    "resourceNames",
    "resources",
    "verbs",
];
/// A longer text is a file, which may hold anything.
const LONGEST_VALUE: usize = 512;

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for object in graph.objects.iter().filter(|object| is_worth_reading(graph, object)) {
        object.sweep(Sweep::TemplateResidue, &mut findings, |findings| {
            for (_, part) in object.root().entries().rev().filter(|(key, _)| *key != "status") {
                walk(part, findings);
            }
        });
    }
    findings
}

/// Alerting rules and schemas quote such text on purpose, and a Secret's values are never shown.
fn is_worth_reading<'a>(graph: &'a Graph<'a>, object: &'a Object<'a>) -> bool {
    match object.kind {
        Kind::ConfigMap => graph.links_to(object).next().is_some(),
        Kind::Secret | Kind::Definition => false,
        _ => !object.is_context && !object.kind_name.ends_with("Rule"),
    }
}

fn walk(at: Field<'_>, findings: &mut Vec<Finding>) {
    match at.json() {
        Data::String(text) if is_suspect(text) => findings.extend(check_text(at, text)),
        Data::Array(_) => at.items().rev().for_each(|item| walk(item, findings)),
        Data::Object(_) => {
            for (key, value) in at.entries().rev() {
                findings.extend(printed_list(key, value));
                walk(value, findings);
            }
        }
        _ => {}
    }
}

/// Go prints a list as `[one two]`, which YAML reads as one item.
fn printed_list(key: &str, list: Field<'_>) -> Option<Finding> {
    let [Data::String(text)] = list.json().items() else { return None };
    if !text.contains(' ') || !LISTS_OF_WORDS.contains(&key) || list.object.awaits_a_value_in(text) {
        return None;
    }
    if list.as_written()?.0 != format!("[{text}]") || text.contains('<') {
        return None;
    }
    let words: Vec<&str> = text.split_ascii_whitespace().collect();
    let change = Change::new(format!("{key} now has {} items", words.len()), list.replace(words));
    let finding =
        Finding::error(list, format!("{key} is a list as a template prints it, so it is read as one item"));
    Some(finding.proposing(change.propose(Proof::Contradiction, Strength::Misplaced)))
}

/// The `/data` of `path: map[path:/data]`, where a template printed the map for its only entry.
fn entry_of_own_name<'t>(at: Field<'_>, text: &'t str) -> Option<&'t str> {
    let (key, value) = text.strip_prefix("map[")?.strip_suffix(']')?.split_once(':')?;
    let is_one_word = !value.is_empty() && !value.contains([' ', '[', '<']);
    if is_one_word && steps(&at.place().pointer).last()? == key { Some(value) } else { None }
}

fn is_suspect(text: &str) -> bool {
    text.len() <= LONGEST_VALUE && text.bytes().any(|byte| matches!(byte, b'%' | b'<' | b'[' | b'}' | b'+'))
}

fn check_text(at: Field<'_>, text: &str) -> Option<Finding> {
    // Scripts and files test for such text on purpose.
    if text.contains(['\n', '|', ';']) || is_filled_in_later(text) {
        return None;
    }
    if let Some(new) = without_wrong_verbs(text) {
        return Some(rid_of(at, "the mark of a failed printf", new));
    }
    if let Some(image) = with_tag_in_digits(at, text) {
        return Some(rid_of(at, "a tag that Helm has printed as a float", image));
    }
    let (flag, value) = match text.find('=') {
        Some(equals) if text.starts_with('-') => text.split_at(equals + 1),
        _ => ("", text),
    };
    if let Some(digits) = as_digits(value)
        && is_a_setting(at)
    {
        // A program that reads a float takes both forms, so nothing is proved.
        let change = Change::new(format!("{value} is now {digits}"), at.replace(format!("{flag}{digits}")));
        let finding = Finding::warning(at, format!("Helm has printed the integer {digits} as {value}"));
        return Some(finding.proposing(change.propose(Proof::None, Strength::Misplaced)));
    }
    if let Some(host) = text.strip_suffix("}}").map(str::trim_end)
        && is_a_host(host)
    {
        return Some(rid_of(at, "a template's closing braces", host.to_owned()));
    }
    if let Some(entry) = entry_of_own_name(at, text) {
        return Some(rid_of(at, "a printed map", entry.to_owned()));
    }
    let left = match NO_VALUE.into_iter().find(|mark| text.contains(mark)) {
        Some(mark) => mark.trim(),
        None if value.starts_with("map[") && value.ends_with(']') => "map[…]",
        None => return None,
    };
    let message = format!(
        "the value holds {left}, which a template printed for a value that it lacked or could not format"
    );
    Some(
        Finding::warning(at, message)
            .help("set the chart value that the template prints here, or correct the template"),
    )
}

/// Whether this policy has a repair for a text.
pub fn mends(at: Field<'_>, text: &str) -> bool {
    is_suspect(text) && check_text(at, text).is_some_and(|finding| finding.proposal.is_some())
}

/// No tag can hold the `+` of `2.0240131e+07`.
fn with_tag_in_digits(at: Field<'_>, text: &str) -> Option<String> {
    let (repository, tag) = text.rsplit_once(':')?;
    let digits = as_digits(tag)?;
    if at.place().pointer.ends_with("/image") { Some(format!("{repository}:{digits}")) } else { None }
}

/// The text as the template meant to print it, if a verb failed in it.
fn without_wrong_verbs(text: &str) -> Option<String> {
    if !text.contains("%!") {
        return None;
    }
    let pattern = WRONG_VERB.as_ref().filter(|pattern| pattern.is_match(text))?;
    let new =
        pattern.replace_all(text, |found: &Captures<'_>| as_digits(&found[1]).unwrap_or(found[1].to_owned()));
    Some(new.into_owned())
}

fn rid_of(at: Field<'_>, fault: &str, new: String) -> Finding {
    let finding = Finding::error(at, format!("the value holds {fault}"));
    let path = at.place().pointer;
    // Another name is another object, and a selector's labels must change together.
    if path.starts_with("/metadata/name")
        || path.to_ascii_lowercase().contains("label")
        || path.contains("selector")
    {
        return finding
            .help("correct the template; kubemend leaves names and labels alone, as others refer to them");
    }
    finding.proposing(
        Change::new(format!("the value is rid of {fault}"), at.replace(new))
            .propose(Proof::Contradiction, Strength::Misplaced),
    )
}

fn is_a_host(text: &str) -> bool {
    text.contains('.')
        && text.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "-.:/".contains(c))
}

/// A variable, an argument, or a ConfigMap's value.
fn is_a_setting(at: Field<'_>) -> bool {
    let path = at.place().pointer;
    path.starts_with("/data/") || ["/env/", "/args/", "/command/"].iter().any(|list| path.contains(list))
}

/// The integer that Go prints in this way, as in `1.000012e+06`.
fn as_digits(text: &str) -> Option<String> {
    let (mantissa, written_exponent) = text.split_once("e+")?;
    let exponent: usize = written_exponent.parse().ok()?;
    // Go prints smaller integers in full, and larger ones do not fit 64 bits.
    if written_exponent.len() != 2 || !(6..=18).contains(&exponent) {
        return None;
    }
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{fraction}{}", "0".repeat(exponent.checked_sub(fraction.len())?));
    if whole.len() != 1 || whole == "0" || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    Some(digits)
}
