//! Tells a template's crash from a chart's refusal, by what Helm 3 or 4 says.

use std::sync::LazyLock;

use regex::Regex;

use crate::finding::Severity;

const MOST_CAUSE_BYTES: usize = 200;

static UNPARSED: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"YAML parse error on (\S+): (?:.*yaml: )?(?:line \d+: )?(.*)").ok());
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
}

impl Crash {
    /// `None` for `fail`, `required` and a schema, by which a chart refuses values on purpose.
    pub fn of(message: &str) -> Option<Self> {
        if message.contains("execution error at") {
            return None;
        }
        if let Some(found) = UNPARSED.as_ref()?.captures(message) {
            let cause = format!("its output is no manifest: {}", shortened(&found[2]));
            return Some(Self { template: found[1].to_owned(), line: None, expression: None, cause });
        }
        // The last is the innermost.
        let found = EXECUTING.as_ref()?.captures_iter(message).last()?;
        Some(Self {
            template: found[1].to_owned(),
            line: found[2].parse().ok(),
            expression: Some(found[3].to_owned()),
            cause: shortened(&message[found.get(0)?.end()..]),
        })
    }

    /// Whether the type of a value that we chose may have brought it about.
    pub fn may_be_ours(&self, has_sample: bool) -> bool {
        if self.is_outside_its_scope() {
            return false;
        }
        // Charts also write `false` for a map or text that is not set.
        let met_a_switch = ["bool", "over true", "over false", "can't evaluate field"]
            .iter()
            .any(|word| self.cause.contains(word));
        let is_within_a_sample = has_sample && self.expression.is_some() && !self.is_nil_below_values();
        met_a_switch || is_within_a_sample || has_sample && self.cause.contains("cannot unmarshal")
    }

    pub fn severity(&self) -> Severity {
        if self.expression.is_none() || self.is_nil_below_values() || self.is_outside_its_scope() {
            Severity::Error
        } else {
            Severity::Warning
        }
    }

    /// As `.Values` is within a `range`.
    fn is_outside_its_scope(&self) -> bool {
        ["Values", "Release", "Chart"]
            .iter()
            .any(|name| self.cause.contains(&format!("evaluate field {name} ")))
    }

    fn is_nil_below_values(&self) -> bool {
        self.cause.starts_with("nil pointer")
            && self.expression.as_ref().is_some_and(|own| own.contains(".Values."))
    }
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
        };
        assert_eq!([Crash::of(of_helm_3), Crash::of(of_helm_4)], [Some(crash.clone()), Some(crash)]);
        assert_eq!(Crash::of("Error: execution error at (shop/templates/z.yaml:1:3): set a host"), None);
    }
}
