//! The examples that a chart's values.yaml gives in its comments.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use super::shape::is_empty;
use crate::renderers::manifests::scalar_text;
use crate::renderers::values::{self, Key};
use crate::report::redact::credentials_among;

const MOST_LINES: usize = 40;
/// Prose that looks like a key.
const PROSE: [&str; 7] = ["ref", "see", "example", "examples", "e.g", "e.g.", "note"];

static ENTRY: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"^([a-z][\w./-]*):(?:\s|$)").ok());

struct Line<'t> {
    is_comment: bool,
    /// Of its first character, a `#` too.
    start: usize,
    /// Where its text would start without the `# `.
    indent: usize,
    text: &'t str,
}

impl<'t> Line<'t> {
    fn of(line: &'t str) -> Self {
        let rest = line.trim_start_matches(' ');
        let start = line.len() - rest.len();
        let Some(comment) = rest.strip_prefix('#') else {
            return Self { is_comment: false, start, indent: start, text: rest };
        };
        let comment = comment.trim_start_matches('#');
        let comment = comment.strip_prefix(' ').unwrap_or(comment);
        let text = comment.trim_start_matches(' ');
        Self { is_comment: true, start, indent: start + comment.len() - text.len(), text }
    }

    fn name(&self) -> Option<&'t str> {
        let name = ENTRY.as_ref()?.captures(self.text)?.get(1)?.as_str();
        if PROSE.contains(&name) { None } else { Some(name) }
    }

    fn is_item(&self) -> bool {
        self.text.starts_with("- ")
    }
}

/// Both `# key: example`, and the commented lines that are indented below `key: {}`.
pub fn in_comments(values_yaml: &str) -> BTreeMap<Key, Value> {
    let lines: Vec<Line<'_>> = values_yaml.lines().map(Line::of).collect();
    let (mut examples, mut maps) = (BTreeMap::new(), Vec::<(usize, &str)>::new());
    for (at, line) in lines.iter().enumerate() {
        let Some(name) = line.name() else { continue };
        let above = maps.iter().take_while(|(indent, _)| *indent < line.start);
        let key: Key = above.map(|(_, name)| *name).chain([name]).map(str::to_owned).collect();
        let following = &lines[at + 1..lines.len().min(at + MOST_LINES)];
        let example = if line.is_comment {
            parse(line, line.text, following)
        } else {
            maps.truncate(key.len() - 1);
            maps.push((line.start, name));
            let prose = following
                .iter()
                .take_while(|next| next.is_comment && next.name().is_none() && !next.is_item());
            parse(line, &format!("{name}:"), &following[prose.count()..])
        };
        if let Some(example) = example {
            examples.entry(key).or_insert(example);
        }
    }
    drop_those_with_a_credential(&mut examples);
    examples
}

/// A report shows the values that were tried, and a comment may hold a real password.
fn drop_those_with_a_credential(examples: &mut BTreeMap<Key, Value>) {
    // A line within one example is an example too, and there it has lost the name that marks it.
    let mut credentials = BTreeSet::new();
    for (key, example) in examples.iter() {
        credentials.extend(credentials_among(&json!({&key[key.len() - 1]: example})));
    }
    examples.retain(|_, example| {
        let mut texts = values::scalars(example).into_iter().filter_map(scalar_text);
        !texts.any(|text| credentials.contains(&text))
    });
}

fn parse(line: &Line<'_>, head: &str, following: &[Line<'_>]) -> Option<Value> {
    let mut text = format!("{head}\n");
    for next in following {
        let is_within = next.indent > line.indent || next.indent == line.indent && next.is_item();
        if !next.is_comment || !is_within {
            break;
        }
        text += &format!("{}{}\n", " ".repeat(next.indent - line.indent), next.text);
    }
    if text.ends_with(":\n") {
        return None;
    }
    let name = line.name()?;
    let mut example = values::parse("", &text).ok()?.get(name)?.clone();
    // An indented example may start with its key once more.
    if let Some(within) = example.get(name) {
        example = within.clone();
    }
    if is_empty(&example) { None } else { Some(example) }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn an_example_with_a_credential_is_not_taken() {
        let text = "env: []\n# - name: DB_PASSWORD\n#   value: s3cr3t\nauth: {}\n  # token: s3cr3t\n# apiKey: s3cr3t\n";
        assert_eq!(super::in_comments(text), Default::default());
    }

    #[test]
    fn examples_are_found_below_and_above_their_keys() {
        let text = "ingress:\n  tls: []\n  # Set it like this.\n  # - hosts: [a]\n  #   secretName: b\n\
                    \x20 # nodePort: 30000\n  labels: {}\n  # ref: https://example.com\n\
                    ## e.g:\n## env:\n##   - name: A\nenv: []\nlimits: {}\n  # cpu: 1\n  # memory: 2Gi\n\
                    vars: {}\n##  vars:\n##    A: b\n";
        let examples = super::in_comments(text);
        let example = |key: &str| examples.get(&Vec::from_iter(key.split('.').map(str::to_owned))).cloned();
        assert_eq!(example("ingress.tls"), Some(json!([{"hosts": ["a"], "secretName": "b"}])));
        assert_eq!(example("ingress.nodePort"), Some(json!(30000)));
        assert_eq!(example("ingress.labels"), None);
        assert_eq!(example("vars"), Some(json!({"A": "b"})));
        assert_eq!(example("env"), Some(json!([{"name": "A"}])));
        assert_eq!(example("limits"), Some(json!({"cpu": 1, "memory": "2Gi"})));
    }
}
