//! Tells a template's crash from a chart's refusal, by what Helm 3 or 4 says.

use std::sync::LazyLock;

use regex::Regex;

use crate::finding::Severity;
use crate::renderers::values::Key;
use crate::system::program::Refusal;

const MOST_CAUSE_BYTES: usize = 200;

static UNPARSED: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"YAML parse error on (\S+): (?:.*yaml: )?(?:line \d+: )?(.*)").ok());
static NO_TEMPLATE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"parse error at \((\S+):(\d+)\): (.*)").ok());
static EXECUTING: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"(\S+/templates/\S+?):(\d+):\d+:?\s+executing "[^"]*" at <(.*?)>:\s"#).ok()
});

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Crash {
    /// As Helm names it.
    pub template: String,
    /// Unknown where the template's output is no YAML.
    pub line: Option<usize>,
    pub expression: Option<String>,
    pub cause: String,
    pub kind: Kind,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Kind {
    /// As `.Values` is within a `range`.
    OutOfScope,
    /// A map on the way to this value is missing.
    NilBelow(Key),
    NoTemplate,
    NoYaml,
    /// Its output is YAML, but its `kind` or `metadata` has the wrong type.
    NoObject,
    Other,
}

impl Crash {
    /// `None` too where Helm could not be run.
    pub fn behind(error: &anyhow::Error) -> Option<Self> {
        Self::of(&error.downcast_ref::<Refusal>()?.message)
    }

    /// `None` for `fail`, `required` and a schema, by which a chart refuses values on purpose.
    pub fn of(message: &str) -> Option<Self> {
        if message.contains("execution error at") {
            return None;
        }
        if let Some(found) = UNPARSED.as_ref()?.captures(message) {
            let cause = format!("its output is no manifest: {}", shortened(&found[2]));
            let kind = if message.contains("cannot unmarshal") { Kind::NoObject } else { Kind::NoYaml };
            return Some(Self { template: found[1].to_owned(), line: None, expression: None, cause, kind });
        }
        if let Some(found) = NO_TEMPLATE.as_ref()?.captures(message) {
            let (line, cause) =
                (found[2].parse().ok(), format!("it does not parse: {}", shortened(&found[3])));
            return Some(Self {
                template: found[1].to_owned(),
                line,
                expression: None,
                cause,
                kind: Kind::NoTemplate,
            });
        }
        // The last is the innermost.
        let found = EXECUTING.as_ref()?.captures_iter(message).last()?;
        let cause = shortened(&message[found.get(0)?.end()..]);
        Some(Self {
            template: found[1].to_owned(),
            line: found[2].parse().ok(),
            expression: Some(found[3].to_owned()),
            kind: kind_of(&found[3], &cause),
            cause,
        })
    }

    /// Any other crash may only want a second value beside the first.
    pub fn severity(&self) -> Severity {
        if self.kind == Kind::Other { Severity::Warning } else { Severity::Error }
    }

    pub fn help(&self) -> &'static str {
        match self.kind {
            Kind::OutOfScope => "within `with` and `range` the dot is the item, so start from `$`",
            Kind::NoTemplate => "look at the braces of this line, and for a missing `end` above it",
            Kind::NilBelow(_) => "correct the path, or give values.yaml the map that it leads through",
            Kind::NoYaml | Kind::NoObject => {
                "`helm template --debug` with these values prints the output; look at its indentation and quotes"
            }
            Kind::Other => {
                "have the template allow for these values, or refuse them with `required` or `fail`"
            }
        }
    }
}

fn kind_of(expression: &str, cause: &str) -> Kind {
    let is_nil = cause.starts_with("nil pointer");
    for top in ["Values", "Release", "Chart", "Capabilities"] {
        // In a map, the name is only missing, and the crash comes at the next step.
        let is_missing = is_nil && top != "Values" && expression.starts_with(&format!(".{top}."));
        if is_missing || cause.contains(&format!("evaluate field {top} ")) {
            return Kind::OutOfScope;
        }
    }
    let Some((_, path)) = expression.split_once(".Values.") else { return Kind::Other };
    let key: Key = path.split('.').map(str::to_owned).collect();
    if !is_nil {
        return Kind::Other;
    }
    if cause.ends_with(&format!("}}.{}", key[0])) && key.get(1) != Some(&key[0]) {
        return Kind::OutOfScope;
    }
    Kind::NilBelow(key)
}

fn shortened(text: &str) -> String {
    let line = text.trim_start().lines().next().unwrap_or_default();
    line[..line.floor_char_boundary(MOST_CAUSE_BYTES)].to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_innermost_template_is_named_and_a_refusal_is_no_crash() {
        let of_helm_3 = r#"Error: template: shop/templates/z.yaml:1:3: executing "shop/templates/z.yaml" at <include "x" .>: error calling include: template: shop/templates/_h.tpl:4:26: executing "x" at <.Values.a.b>: nil pointer evaluating interface {}.b"#;
        let of_helm_4 = "Error: shop/templates/z.yaml:1:3\n  executing \"shop/templates/z.yaml\" at <include \"x\" .>:\n    error calling include:\nshop/templates/_h.tpl:4:26\n  executing \"x\" at <.Values.a.b>:\n    nil pointer evaluating interface {}.b\n\nUse --debug";
        let crash = Crash {
            template: "shop/templates/_h.tpl".to_owned(),
            line: Some(4),
            expression: Some(".Values.a.b".to_owned()),
            cause: "nil pointer evaluating interface {}.b".to_owned(),
            kind: Kind::NilBelow(vec!["a".to_owned(), "b".to_owned()]),
        };
        assert_eq!([Crash::of(of_helm_3), Crash::of(of_helm_4)], [Some(crash.clone()), Some(crash)]);
        assert_eq!(Crash::of("Error: execution error at (shop/templates/z.yaml:1:3): set a host"), None);
    }
}
