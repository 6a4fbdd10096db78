//! The API server refuses a value.

use foldhash::HashMap;

use super::refused;
use crate::api::quantity;
use crate::api::refusal::{Allowed, Class, Refusal};
use crate::api::schema::Schema;
use crate::api::syntax::{LONGEST_LABEL, Syntax};
use crate::finding::{Change, Finding, Proof};
use crate::infer::Strength;
use crate::kube::Field;
use crate::links::Graph;

/// By their text, the values in custom resources that stand for a label.
type LabelUses<'a> = HashMap<&'a str, Vec<Field<'a>>>;

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let (mut findings, mut uses) = (Vec::new(), None);
    for refusal in refused::refusals(graph) {
        if !matches!(refusal.class, Class::Invalid) {
            continue;
        }
        let finding = refused::finding(graph, refusal);
        let written = refusal.at.str().unwrap_or_default();
        let cure = match &refusal.allowed {
            Allowed::OneOf(values) => in_the_right_case(refusal, written, values),
            Allowed::Syntax(Syntax::Quantity) => with_a_known_unit(refusal, written),
            Allowed::Syntax(Syntax::LabelValue) => {
                as_a_label(refusal, written, uses.get_or_insert_with(|| label_uses(graph)))
            }
            Allowed::Syntax(Syntax::Host) => as_a_host(refusal, written),
            Allowed::Syntax(Syntax::Percentage | Syntax::Share | Syntax::PortName) => {
                unquoted(refusal, written)
            }
            Allowed::Syntax(Syntax::Base64) if refusal.at.object.kind_name == "Secret" => {
                Err(Some("encode it, or move it to stringData".to_owned()))
            }
            _ => Err(None),
        };
        findings.push(match cure {
            Ok(change) => finding.proposing(change.propose(Proof::Refused, Strength::Misplaced)),
            Err(Some(help)) => finding.help(help),
            Err(None) => refused::by_hand(finding, "correct it"),
        });
    }
    findings
}

/// The one cure, or what there is to say in its place.
type Cure = Result<Change, Option<String>>;

/// Mends a value that differs from an allowed one only in case, and names one that is merely alike.
fn in_the_right_case(refusal: &Refusal<'_>, written: &str, values: &[&str]) -> Cure {
    const MOST_SLIPS: usize = 2;
    let same: Vec<&&str> = values.iter().filter(|value| value.eq_ignore_ascii_case(written)).collect();
    if let [value] = same[..] {
        return Ok(Change::replacing(refusal.key, refusal.at, *value));
    }
    let written = written.to_lowercase();
    let mut nearest = None;
    for value in values.iter().filter(|value| value.len().abs_diff(written.len()) <= MOST_SLIPS) {
        let slips = strsim::osa_distance(&value.to_lowercase(), &written);
        if slips <= MOST_SLIPS && slips < written.len() && nearest.is_none_or(|(fewest, _)| slips < fewest) {
            nearest = Some((slips, value));
        }
    }
    Err(nearest.map(|(_, value)| format!("did you mean \"{value}\"?")))
}

/// `128MiB` and `128mi` can only be `128Mi`. `2GB` may be `2G` or `2Gi`.
fn with_a_known_unit(refusal: &Refusal<'_>, written: &str) -> Cure {
    let (number, unit) = quantity::split(written.trim());
    let unit = unit.trim_start().to_ascii_uppercase();
    let Some((prefix, rest)) = unit.split_at_checked(1) else { return Err(None) };
    if number.parse::<f64>().is_err() || !"KMGTPE".contains(prefix) || refusal.key == "cpu" {
        return Err(None);
    }
    match rest {
        "I" | "IB" => Ok(Change::replacing(refusal.key, refusal.at, format!("{number}{prefix}i"))),
        "" | "B" => {
            let decimal = if prefix == "K" { "k" } else { prefix };
            Err(Some(format!(
                "write {number}{decimal} for powers of 1000, or {number}{prefix}i for powers of 1024"
            )))
        }
        _ => Err(None),
    }
}

/// A version with build metadata, which Helm's own charts write with `_`, or a tag with its digest.
/// Built-in selectors with that value are refused too, and get the same cure.
fn as_a_label<'a>(refusal: &Refusal<'a>, written: &str, uses: &mut LabelUses<'a>) -> Cure {
    let tag = written.split_once("@sha256:").map_or(written, |(tag, _)| tag);
    let mut label = if is_a_version(tag) { tag.replace('+', "_") } else { tag.to_owned() };
    let is_cut = label.len() > LONGEST_LABEL && is_a_version(tag);
    if is_cut {
        label =
            label[..label.floor_char_boundary(LONGEST_LABEL)].trim_end_matches(['-', '_', '.']).to_owned();
    }
    if label.is_empty() || !Syntax::LabelValue.admits(&label) {
        return Err(None);
    }
    let mut change = Change::replacing(refusal.key, refusal.at, label.as_str());
    if is_cut {
        change = change.risking("it cuts off the end of the version");
    }
    for field in uses.remove(written).unwrap_or_default() {
        change.edits.extend(field.replace(label.as_str()));
    }
    Ok(change)
}

fn is_a_version(text: &str) -> bool {
    let release = text.split('+').next().unwrap_or_default().as_bytes();
    release.windows(3).any(|three| three[0].is_ascii_digit() && three[1] == b'.' && three[2].is_ascii_digit())
}

/// The server does not judge a custom resource's selectors, which must follow all the same.
fn label_uses<'a>(graph: &'a Graph<'a>) -> LabelUses<'a> {
    let mut uses = LabelUses::default();
    for object in graph.objects.iter().filter(|object| !object.is_context) {
        if object.group().contains('.') && Schema::of_kind(object.api_version, object.kind_name).is_none() {
            add_label_uses(object.spec(), false, &mut uses);
        }
    }
    uses
}

fn add_label_uses<'a>(at: Field<'a>, is_among_labels: bool, uses: &mut LabelUses<'a>) {
    if let Some(text) = at.str()
        && is_among_labels
        && text.contains(['+', '@'])
    {
        uses.entry(text).or_default().push(at);
    }
    for item in at.items() {
        add_label_uses(item, is_among_labels, uses);
    }
    for (key, value) in at.entries() {
        let holds_labels = ["selector", "Selector", "labels", "Labels"].iter().any(|end| key.ends_with(end));
        add_label_uses(value, is_among_labels || holds_labels, uses);
    }
}

/// A URL with nothing but a host, or a host with capitals, which DNS does not tell apart.
fn as_a_host(refusal: &Refusal<'_>, written: &str) -> Cure {
    let host = written.strip_prefix("https://").or(written.strip_prefix("http://")).unwrap_or(written);
    let host = host.trim_end_matches('/').to_ascii_lowercase();
    if !Syntax::Host.admits(&host) {
        return Err(None);
    }
    Ok(Change::replacing("the host", refusal.at, host))
}

/// In a field that takes a number or a text, digits in quotes are a text.
fn unquoted(refusal: &Refusal<'_>, written: &str) -> Cure {
    match written.parse::<u16>() {
        Ok(number) if number.to_string() == written && refusal.key != "name" => {
            Ok(Change::replacing(refusal.key, refusal.at, number))
        }
        _ => Err(None),
    }
}
