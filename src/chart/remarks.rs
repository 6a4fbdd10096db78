//! The findings about a chart itself, as parts of an audit: crashes, unused values and random Secrets.

use std::rc::Rc;

use serde_json::{Value, json};

use super::crash::Crash;
use super::scratch::{Chart, Template};
use super::trials::Trials;
use super::unused::{Unused, Why};
use crate::engine::Plan;
use crate::facts::Context;
use crate::finding::Finding;
use crate::kube::{Depth, Object, Render};
use crate::policy::{REGENERATED_SECRET, TEMPLATE_ERROR, UNUSED_VALUE};
use crate::renderers::helm::Release;
use crate::renderers::manifests::{self, Sourced};
use crate::renderers::settings::Setting;
use crate::report::audit::{Origin, Part, Trace};
use crate::report::redact::may_be_credential;

/// Makes the findings about one chart.
pub struct Remarks<'r, 'p> {
    pub plan: &'p Plan,
    pub context: &'r Context,
    pub chart: &'r Chart,
    pub origin: Origin,
}

/// What stands for a template or for values in a report.
fn subject(kind: &str, name: &str, source: Option<&str>, key: &str, content: Value) -> Option<Render> {
    let object = json!({"apiVersion": "kubemend/v1", "kind": kind, "metadata": {"name": name}, key: content});
    let stream = manifests::stream(&[Sourced { source: source.map(str::to_owned), object }]);
    manifests::parse(&format!("<{} {name}>", kind.to_lowercase()), stream).ok()
}

impl<'p> Remarks<'_, 'p> {
    /// For a chart that does not render with the user's own values.
    pub fn of_failure(&self, cause: &anyhow::Error) -> Option<Part<'p>> {
        let crash = Crash::behind(cause)?;
        self.of_crash(&crash, Origin { needs_varying: true, ..self.origin.clone() })
    }

    pub fn of_crash(&self, crash: &Crash, origin: Origin) -> Option<Part<'p>> {
        let template = self.chart.template(&crash.template);
        let mut trace =
            template.map(|template| trace_without_a_render(&template, crash.line)).unwrap_or_default();
        trace.line = crash.line;
        // The key keeps two crashes of one template apart, wherever their lines move.
        let key = crash.expression.as_deref().unwrap_or("output");
        let subject = subject("Template", &crash.template, Some(&crash.template), "at", json!({key: "…"}))?;
        let message = format!("the template fails: {}", crash.cause);
        let finding = for_any(|object| {
            Finding::new(crash.severity(), object.root().at(&["at", key]), message).help(crash.help())
        });
        let outcome = self.plan.remark(TEMPLATE_ERROR, self.context.clone(), subject, finding)?;
        Some(Part { outcome, origin, traces: vec![trace] })
    }

    /// `written` is the file and line that set it.
    pub fn of_unused(&self, unused: &Unused, written: Option<(String, usize)>) -> Option<Part<'p>> {
        let mut content = Value::Null;
        Setting::new(&unused.key, "…".into()).apply(&mut content);
        let subject = subject("Values", &self.chart.name, None, "values", content)?;
        let (message, help) = wording(unused);
        let finding = for_any(|object| {
            let at = unused.key.iter().fold(object.root().get("values"), |field, step| field.get(step));
            Finding::warning(at, message).help(help)
        });
        let outcome = self.plan.remark(UNUSED_VALUE, self.context.clone(), subject, finding)?;
        let trace = match unused.why.spot() {
            Some(spot) => {
                let template = self.chart.template(&spot.template)?;
                Trace {
                    template: Some(spot.template.clone()),
                    ..trace_without_a_render(&template, Some(spot.line))
                }
            }
            None => {
                let (file, line) = written.unzip();
                Trace { file, line, ..Trace::default() }
            }
        };
        let origin = Origin { needs_varying: !unused.is_given, ..self.origin.clone() };
        Some(Part { outcome, origin, traces: vec![trace] })
    }

    /// What an upgrade with the same values would break. With `lookup`, a chart can keep what is installed.
    pub fn of_second_render(
        &self,
        trials: &Trials<'_>,
        release: &Release,
        first: &Render,
    ) -> Option<Part<'p>> {
        let text: String = self.chart.templates().iter().map(Template::text).collect();
        let is_random = ["rand", "genCA", "genSelfSigned", "uuidv4"].iter().any(|word| text.contains(word));
        if !is_random || text.contains("lookup") || self.context.previous.is_some() {
            return None;
        }
        let second = trials.render(std::slice::from_ref(release)).pop()?.ok()?;
        let context = Context { previous: Some(Rc::new(first.clone())), ..self.context.clone() };
        let mut outcome = self.plan.run_in(context, trials.read(second, Depth::Everything).ok()?).ok()?;
        outcome.verdicts.retain(|verdict| verdict.policy.id() == REGENERATED_SECRET);
        Some(Part { origin: Origin { needs_varying: true, ..self.origin.clone() }, ..Part::of(outcome) })
    }
}

/// No render shows what the line writes, so it is only cited where that may be a credential.
fn trace_without_a_render(template: &Template, line: Option<usize>) -> Trace {
    let mut trace = template.trace(line);
    if line.is_some_and(|line| may_write_a_credential(&template.text(), line)) {
        trace.written = None;
    }
    trace
}

fn may_write_a_credential(template: &str, line: usize) -> bool {
    let lines: Vec<&str> = template.lines().collect();
    // A variable has its name on the line above its value.
    let near = lines.get(line.saturating_sub(2)..line).unwrap_or_default().join(" ");
    let makes_a_secret = lines.iter().any(|line| line.contains("kind:") && line.contains("Secret"));
    // A Secret may be among the callers of a helper.
    let is_a_helpers_fallback = template.contains("define") && near.contains("default");
    makes_a_secret || is_a_helpers_fallback || near.split(is_between_names).any(may_be_credential)
}

fn is_between_names(character: char) -> bool {
    !character.is_alphanumeric() && !"_-".contains(character)
}

/// The message, and what to do.
fn wording(unused: &Unused) -> (String, String) {
    let name = unused.key.join(".");
    let help = match &unused.why {
        Why::Unknown(Some(meant)) => format!("did you mean `{}`?", meant.join(".")),
        Why::Unknown(None) => "the chart may have dropped or moved it; see its values.yaml".to_owned(),
        Why::Unread(_) if unused.is_given => "the chart declares it, but no template reads it".to_owned(),
        Why::Unread(None) => "have a template read it, or take it out of values.yaml".to_owned(),
        Why::Unread(Some(read)) | Why::Misread(_, read) => {
            format!("a template reads `.Values.{}`, which values.yaml lacks", read.join("."))
        }
        Why::SwitchedOff(switch) => format!("it counts only with `{}: true`", switch.join(".")),
        Why::OnlyTested(_) => {
            let help = "templates only test whether it is set; the lines below may print another value";
            return (format!("what the value {name} holds has no effect"), help.to_owned());
        }
        Why::SwappedDefault(_) => {
            "the arguments of `default` are swapped: the fallback comes first".to_owned()
        }
        Why::TrueByDefault(_) => {
            let help = "`default true` takes false for unset; put the default into values.yaml instead";
            return (format!("the value {name} has no effect here when it is false"), help.to_owned());
        }
    };
    let here = if unused.why.spot().is_some() { " here" } else { "" };
    (format!("the value {name} has no effect{here}"), help)
}

/// Gives a closure the type that holds for an object of any lifetime.
fn for_any<F: for<'a> FnOnce(&'a Object<'a>) -> Finding>(finding: F) -> F {
    finding
}
