//! What `explain` prints of policies and products.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::text::at_spaces;
use crate::facts::product::Product;
use crate::facts::settings::Key;
use crate::policy::{Description, Subject};
use crate::yaml::printable;

/// A line for each policy, with its summary wrapped at `width`.
pub fn list(policies: &[&Description], width: Option<usize>) -> String {
    lines_of(policies, "", longest_id(policies), width)
}

/// The same under a heading for each subject.
pub fn list_by_subject(policies: &[&Description], width: Option<usize>) -> String {
    let mut sections = Vec::new();
    for (subject, members) in by_subject(policies) {
        sections.push(format!(
            "{}:\n{}",
            subject.title(),
            lines_of(&members, "  ", longest_id(policies), width)
        ));
    }
    sections.join("\n")
}

/// The policies of each subject, in the order of their ids.
pub fn by_subject<'p>(policies: &[&'p Description]) -> BTreeMap<Subject, Vec<&'p Description>> {
    let mut subjects: BTreeMap<Subject, Vec<&Description>> = BTreeMap::new();
    for policy in policies {
        subjects.entry(policy.subject).or_default().push(policy);
    }
    for members in subjects.values_mut() {
        members.sort_by_key(|policy| &policy.id);
    }
    subjects
}

fn longest_id(policies: &[&Description]) -> usize {
    policies.iter().map(|policy| policy.id.len()).max().unwrap_or(0)
}

fn lines_of(policies: &[&Description], indent: &str, id_width: usize, width: Option<usize>) -> String {
    let mut text = String::new();
    for policy in policies {
        let lead = format!("{indent}{:id_width$}  ", policy.id);
        text += &filled(&lead, &printable(&policy.summary), width.unwrap_or(usize::MAX));
    }
    text
}

/// `lead` and then the words, in lines of at most `width` that line up after it. No word is split.
fn filled(lead: &str, words: &str, width: usize) -> String {
    let indent = " ".repeat(lead.chars().count());
    let words = Vec::from_iter(words.split_whitespace()).join(" ");
    textwrap::fill(&words, at_spaces(width).initial_indent(lead).subsequent_indent(&indent)) + "\n"
}

/// Markdown with its paragraphs and list items wrapped anew. Headings, tables and code keep their lines.
pub fn wrapped(markdown: &str, width: usize) -> String {
    let (mut text, mut is_code) = (String::new(), false);
    let mut lines = markdown.lines().peekable();
    while let Some(line) = lines.next() {
        is_code ^= line.starts_with("```");
        if is_code || !is_prose(line) || line.starts_with(' ') {
            text += &format!("{line}\n");
            continue;
        }
        let (bullet, words) = line.split_at(bullet_length(line));
        let mut paragraph = words.to_owned();
        while let Some(next) = lines.next_if(|next| is_prose(next) && bullet_length(next.trim_start()) == 0) {
            paragraph += &format!(" {next}");
        }
        text += &filled(bullet, &paragraph, width);
    }
    text
}

fn is_prose(line: &str) -> bool {
    !line.trim().is_empty() && ["#", "|", "```", "    "].iter().all(|mark| !line.starts_with(mark))
}

/// The length of the `- ` or `1. ` that starts a list item, or 0.
fn bullet_length(line: &str) -> usize {
    let Some((word, _)) = line.split_once(' ') else { return 0 };
    let is_number = word.strip_suffix('.').is_some_and(|digits| digits.parse::<u8>().is_ok());
    if is_number || matches!(word, "-" | "*") { word.len() + 1 } else { 0 }
}

/// Markdown, which reads well enough in a terminal.
pub fn in_full(policy: &Description) -> String {
    let mut text = format!("## {}\n\n{}\n", policy.id, printable(&policy.summary));
    if !policy.symptom.is_empty() {
        let _ = writeln!(text, "\nSymptom: {}.", printable(&policy.symptom));
    }
    if !policy.messages.is_empty() {
        text.push('\n');
        policy.messages.iter().for_each(|message| text.push_str(&format!("- `{message}`\n")));
    }
    if !policy.explanation.is_empty() {
        text.push('\n');
        policy.explanation.lines().for_each(|line| text.push_str(&(printable(line) + "\n")));
    }
    text
}

fn settings_for(what: &str, keys: &[Key]) -> Option<String> {
    let settings: Vec<String> = keys.iter().map(|key| format!("`{key}`")).collect();
    if settings.is_empty() { None } else { Some(format!("{what} is set by {}", settings.join(" or "))) }
}

/// Where a product's row comes from, and the settings that it reads.
pub fn product(product: &Product) -> String {
    let mut text = format!("## {}\n\nSource: {}\n", printable(&product.name), printable(&product.source));
    if !product.confirmed {
        text.push_str("\nNo source confirms these facts, so a repair that rests on them is unsafe.\n");
    }
    for row in product.listeners.iter() {
        let defaults: Vec<String> = row.default_port.iter().map(u16::to_string).collect();
        let facts = [
            settings_for("its address", &row.address),
            (!defaults.is_empty()).then(|| format!("its default port is {}", defaults.join(" or "))),
            row.tls.as_ref().map(|when| format!("it speaks TLS {when}")),
            row.client_certificate.as_ref().map(|when| format!("it demands a client certificate {when}")),
            row.password.as_ref().map(|when| format!("it demands a password {when}")),
            row.token.as_ref().map(|when| format!("it demands a token {when}")),
            row.self_signed.as_ref().map(|when| format!("it signs its own certificate {when}")),
            settings_for("that certificate's name", &row.self_signed_name),
            settings_for("its path prefix", &row.path_prefix),
            (!row.paths.is_empty()).then(|| format!("it answers {}", row.paths.join(", "))),
        ];
        let _ = writeln!(
            text,
            "\nA listener{}:",
            row.role.map_or(String::new(), |role| format!(" for {}", role.label()))
        );
        facts.into_iter().flatten().for_each(|fact| text.push_str(&format!("- {}\n", printable(&fact))));
    }
    if !product.port_variables.is_empty() {
        let variables = printable(&product.port_variables.join(", "));
        let _ = writeln!(text, "\nIt reads {variables}: see `kubemend explain service-link`.");
    }
    if let Some(ports) = &product.injects {
        let _ = writeln!(
            text,
            "\nIt is injected later, so any pod may have its ports: {}.",
            printable(&ports.to_string())
        );
    }
    if product.replica_ca.is_some() {
        text.push_str("\nEach of its replicas generates a CA: see `kubemend explain webhook-replica-ca`.\n");
    }
    if product.installed.is_some() || product.replica_ca.is_some() {
        let _ = writeln!(
            text,
            "\n`--assume {}=VERSION` states the version that the cluster runs.",
            printable(&product.name)
        );
    }
    text
}

/// Letters and digits alone, since quotes and line breaks change on the way through logs.
fn plain(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

fn holds_in_order(mut text: &str, parts: &[String]) -> bool {
    for part in parts {
        let Some((_, rest)) = text.split_once(part.as_str()) else { return false };
        text = rest;
    }
    true
}

/// The policies whose fault can cause a pasted error message, or part of one. The likeliest,
/// which has the longest match and lists it earliest, comes first.
pub fn causes<'p>(policies: &[&'p Description], pasted: &str) -> Vec<&'p Description> {
    // An ellipsis stands for what varies, such as a name.
    let pieces: Vec<String> = pasted.replace("...", "…").split('…').map(plain).collect();
    let pasted = pieces.concat();
    let mut ranked = Vec::new();
    for &policy in policies {
        let matches = policy.messages.iter().enumerate().filter_map(|(index, message)| {
            Some((std::cmp::Reverse(overlap(message, &pasted, &pieces)?), index))
        });
        if let Some(rank) = matches.min() {
            ranked.push((rank, policy));
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, policy)| policy).collect()
}

/// How many letters a known message shares with a pasted one, if either holds the other.
fn overlap(message: &str, pasted: &str, pasted_pieces: &[String]) -> Option<usize> {
    const SHORTEST: usize = 8;
    let parts: Vec<String> = message.split('…').map(plain).collect();
    let known = parts.concat();
    if holds_in_order(pasted, &parts) {
        return Some(known.len());
    }
    // A small part of a message, such as `connection refused`, has other causes too.
    let is_most_of_it = pasted.len() >= SHORTEST && pasted.len() * 3 >= known.len();
    if is_most_of_it && holds_in_order(&known, pasted_pieces) { Some(pasted.len()) } else { None }
}

#[cfg(test)]
mod tests {
    use super::wrapped;

    #[test]
    fn prose_and_list_items_wrap_at_words() {
        let markdown = "one two three\nfour five\n\nMends:\n- six seven\n  eight nine\n1. unbreakable-word\n";
        let wanted = "one two\nthree four\nfive\n\nMends:\n- six seven\n  eight nine\n1. unbreakable-word\n";
        assert_eq!(wrapped(markdown, 12), wanted);
        assert!(
            wrapped(markdown, 80).contains("one two three four five\n\nMends:\n- six seven eight nine\n")
        );
    }

    #[test]
    fn headings_tables_and_code_keep_their_lines() {
        let markdown =
            "## a long heading\n| one | two |\n```\nkey: a long value\nkey: b\n```\n    more long code\n";
        assert_eq!(wrapped(markdown, 8), markdown);
    }
}
