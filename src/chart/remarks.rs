//! The findings about a chart itself, as parts of an audit: crashes, unused values and random Secrets.

use std::rc::Rc;

use serde_json::{Value, json};

use super::crash::Crash;
use super::scratch::Chart;
use super::trials::Trials;
use super::unused::Unused;
use crate::facts::Context;
use crate::finding::Finding;
use crate::kube::{Depth, Object, Render};
use crate::policy::{REGENERATED_SECRET, TEMPLATE_ERROR, UNUSED_VALUE};
use crate::renderers::helm::Release;
use crate::renderers::manifests::{self, Sourced};
use crate::renderers::settings::Setting;
use crate::report::audit::{Origin, Part, Trace};
use crate::system::folder;

pub struct Remarks<'r, 'p> {
    pub trials: &'r Trials<'p>,
    pub chart: &'r Chart,
    pub origin: &'r Origin,
}

/// What stands for a template or for values in a report.
fn subject(kind: &str, name: &str, source: Option<&str>, key: &str, content: Value) -> Option<Render> {
    let object = json!({"apiVersion": "kubemend/v1", "kind": kind, "metadata": {"name": name}, key: content});
    let stream = manifests::stream(&[Sourced { source: source.map(str::to_owned), object }]);
    manifests::parse(&format!("<{} {name}>", kind.to_lowercase()), stream).ok()
}

impl<'p> Remarks<'_, 'p> {
    pub fn of_crash(&self, crash: &Crash, origin: Origin) -> Option<Part<'p>> {
        let template = self.chart.templates().into_iter().find(|own| own.name == crash.template);
        let text = template.as_ref().map(|own| own.text()).unwrap_or_default();
        let line = crash.line.and_then(|line| text.lines().nth(line.checked_sub(1)?));
        // The key keeps two crashes of one template apart, wherever their lines move.
        let key = crash.expression.as_deref().unwrap_or("output");
        let content = json!({key: line.map_or("…", str::trim)});
        let subject = subject("Template", &crash.template, Some(&crash.template), "at", content)?;
        let message = format!("the template fails: {}", crash.cause);
        let finding =
            for_any(|object| Finding::new(crash.severity(), object.root().at(&["at", key]), message));
        let outcome =
            self.trials.plan.remark(TEMPLATE_ERROR, self.trials.context.clone(), subject, finding)?;
        let file = template.and_then(|own| own.original).map(|path| folder::shown(&path));
        Some(Part { outcome, origin, traces: vec![Trace { file, line: crash.line, ..Trace::default() }] })
    }

    /// `written` is the file and line that set it.
    pub fn of_unused(&self, unused: &Unused, written: Option<(String, usize)>) -> Option<Part<'p>> {
        let mut content = Value::Null;
        Setting::new(&unused.key, "…".into()).apply(&mut content);
        let subject = subject("Values", &self.chart.name, None, "values", content)?;
        let (name, above) = (unused.key.join("."), &unused.key[..unused.key.len() - 1]);
        let near = unused.near.as_ref().map(|near| [above, std::slice::from_ref(near)].concat().join("."));
        let help = match (near, unused.is_given) {
            (Some(near), true) => format!("did you mean `{near}`?"),
            (Some(near), false) => format!("a template reads `.Values.{near}`, which values.yaml lacks"),
            (None, true) => "the chart may have dropped or moved it; see its values.yaml".to_owned(),
            (None, false) => "have a template read it, or take it out of values.yaml".to_owned(),
        };
        let finding = for_any(|object| {
            let at = unused.key.iter().fold(object.root().get("values"), |field, step| field.get(step));
            Finding::warning(at, format!("the value {name} has no effect")).help(help)
        });
        let outcome = self.trials.plan.remark(UNUSED_VALUE, self.trials.context.clone(), subject, finding)?;
        let (file, line) = written.unzip();
        Some(Part {
            outcome,
            origin: Origin { needs_varying: !unused.is_given, ..self.origin.clone() },
            traces: vec![Trace { file, line, ..Trace::default() }],
        })
    }

    /// What an upgrade with the same values would break. With `lookup`, a chart can keep what is installed.
    pub fn of_second_render(&self, release: &Release, first: &Render) -> Option<Part<'p>> {
        let text: String = self.chart.templates().iter().map(|own| own.text()).collect();
        let is_random = ["rand", "genCA", "genSelfSigned", "uuidv4"].iter().any(|word| text.contains(word));
        if !is_random || text.contains("lookup") || self.trials.context.previous.is_some() {
            return None;
        }
        let second = self.trials.render(std::slice::from_ref(release)).pop()?.ok()?;
        let context = Context { previous: Some(Rc::new(first.clone())), ..self.trials.context.clone() };
        let mut outcome =
            self.trials.plan.run_in(context, self.trials.read(second, Depth::Everything).ok()?).ok()?;
        outcome.verdicts.retain(|verdict| verdict.policy.id() == REGENERATED_SECRET);
        Some(Part { origin: Origin { needs_varying: true, ..self.origin.clone() }, ..Part::of(outcome) })
    }
}

/// Gives a closure the type that holds for an object of any lifetime.
fn for_any<F: for<'a> FnOnce(&'a Object<'a>) -> Finding>(finding: F) -> F {
    finding
}
