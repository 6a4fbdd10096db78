//! Finds the line that wrote a faulty value. A wrong line is worse than none, so none is guessed.

use std::path::Path;

use json_patch::PatchOperation;
use regex::Regex;
use serde_json::Value;

use super::scratch::{Chart, Template};
use super::trials::Trials;
use crate::engine::{Outcome, Verdict};
use crate::kube::{Depth, Identity};
use crate::renderers::helm::Release;
use crate::renderers::manifests;
use crate::report::audit::Trace;
use crate::system::boundary::Boundary;
use crate::system::temporary;
use crate::yaml::{Data, steps};

const MARK: &str = "__kubemend_";

/// The one value of the finding's object that is wrong: what its repair replaces, or where it points.
/// `None` if a value is missing, or if the fault is spread over several lines.
fn faulty_pointer<'v>(object: &Value, verdict: &'v Verdict<'_>) -> Option<&'v str> {
    let finding = &verdict.finding;
    let edits = verdict.edits().iter();
    let edits: Vec<_> = edits.filter(|edit| edit.object == finding.place.object).collect();
    let changed: Vec<&str> = edits
        .iter()
        .filter(|edit| !matches!(edit.operation, PatchOperation::Add(_)))
        .map(|edit| edit.path())
        .collect();
    let pointer = match changed[..] {
        [only] => only,
        [] if !edits.is_empty() => return None,
        _ => &finding.place.pointer,
    };
    let is_one_line = match object.pointer(pointer)? {
        Value::String(text) => !text.contains('\n'),
        Value::Object(_) | Value::Array(_) => {
            changed == [pointer] && pointer == finding.place.pointer && edits.len() == 2
        }
        _ => true,
    };
    is_one_line.then_some(pointer)
}

/// Renders a copy of the chart in which each line that could have written the value has its number in
/// its key, and reads the number that arrives.
pub fn in_chart(
    trials: &Trials<'_>,
    chart: &Chart,
    release: &Release,
    outcome: &Outcome<'_>,
    verdict: &Verdict<'_>,
) -> Trace {
    let (id, templates) = (verdict.finding.place.object, chart.templates());
    let render = outcome.render_of(id);
    let Some(home) =
        templates.iter().position(|template| Some(template.name.as_str()) == render.template(id))
    else {
        return Trace::default();
    };
    let release = Release { chart: chart.folder.clone(), post_renderers: Vec::new(), ..release.clone() };
    let marker = Marker {
        trials,
        templates: &templates,
        release,
        object: render.value(id).to_json(),
        identity: render.identity(id),
    };
    let Some((file, line)) = marker.line_of(verdict, home) else { return templates[home].trace(None) };
    let mut trace = templates[file].trace(Some(line));
    if file != home {
        trace.template = Some(templates[file].name.clone());
    }
    trace
}

/// Renders a chart with marked lines, and finds one object again in it.
struct Marker<'m, 'p> {
    trials: &'m Trials<'p>,
    templates: &'m [Template],
    release: Release,
    object: Value,
    identity: Identity,
}

impl Marker<'_, '_> {
    /// A template by its place, and the line in it. `home` is the object's own.
    fn line_of(&self, verdict: &Verdict<'_>, home: usize) -> Option<(usize, usize)> {
        let pointer = faulty_pointer(&self.object, verdict)?;
        // A helper's key may be read back by `fromYaml`, so the template is first tried alone.
        let mut found = self.marked_line(&[home], pointer);
        if found.is_none() {
            let helpers =
                (0..self.templates.len()).filter(|file| *file != home && is_helper(&self.templates[*file]));
            found = self.marked_line(&Vec::from_iter(helpers), pointer);
        }
        let (file, line) = found?;
        Some((file, deciding_line(&self.templates.get(file)?.text(), line, file != home)?))
    }

    fn marked_line(&self, files: &[usize], pointer: &str) -> Option<(usize, usize)> {
        let originals = add_marks(self.templates, files, &steps(pointer).last()?);
        if originals.is_empty() {
            return None;
        }
        let rendered = self.trials.render(std::slice::from_ref(&self.release)).pop();
        for (path, text) in originals {
            temporary::write(path, text.as_bytes()).ok()?;
        }
        let marked = self.trials.read(rendered?.ok()?, Depth::Everything).ok()?;
        let mut namesakes: Vec<Value> = marked.values().map(Data::to_json).collect();
        namesakes.retain(|other| Identity::of(&Data::from(&unmarked(other))) == self.identity);
        match &namesakes[..] {
            [only] if unmarked(only).pointer(pointer) == self.object.pointer(pointer) => {
                mark_at(only, pointer)
            }
            _ => None,
        }
    }
}

/// A line that only prints a variable leads to its one assignment. One that prints a helper's argument
/// leads to some caller, and so to none.
fn deciding_line(template: &str, line: usize, is_helper: bool) -> Option<usize> {
    let printed = Regex::new(r#"[:-]\s*"?\{\{-?\s*(\$\w+|\.[a-z]\w*|\.)\s*(\|[^}]*)?-?\}\}"?\s*$"#).ok()?;
    let Some(found) = printed.captures(template.lines().nth(line.checked_sub(1)?)?) else {
        return Some(line);
    };
    let mut filters = found.get(2).into_iter().flat_map(|pipeline| pipeline.as_str().split(['|', ' ', '-']));
    if !found[1].starts_with('$') {
        return if is_helper { None } else { Some(line) };
    }
    if !filters.all(|filter| ["", "quote", "squote", "int", "toString"].contains(&filter)) {
        return None;
    }
    let assignment = Regex::new(&format!(r"{}\s*(,\s*\$\w+\s*)?:?=", regex::escape(&found[1]))).ok()?;
    let mut assignments = template.lines().enumerate().filter(|(_, text)| assignment.is_match(text));
    match (assignments.next(), assignments.next()) {
        (Some((index, _)), None) => Some(index + 1),
        _ => None,
    }
}

fn is_helper(template: &Template) -> bool {
    let is_partial = template.name.rsplit('/').next().is_some_and(|name| name.starts_with('_'));
    is_partial || !template.name.contains("/templates/") && template.text().contains("{{")
}

/// Marks each line of the files that has the key. Returns those that have changed, with their former text.
fn add_marks<'t>(templates: &'t [Template], files: &[usize], key: &str) -> Vec<(&'t Path, String)> {
    let (pattern, after) = if key.parse::<usize>().is_ok() {
        (r#"^(\s*- )([^:]*|.*[^\s]:[^\s].*)$"#.to_owned(), ": ")
    } else {
        (format!(r#"((?:^|[\s{{,}}])["']?{})(["']?\s*:(?:\s|$|\{{\{{))"#, regex::escape(key)), "")
    };
    let mut originals = Vec::new();
    let Ok(pattern) = Regex::new(&pattern) else { return originals };
    for &file in files {
        let (path, text) = (templates[file].copy.as_path(), templates[file].text());
        let mut lines = Vec::new();
        for (index, line) in text.split('\n').enumerate() {
            lines.push(pattern.replace_all(line, format!("${{1}}{MARK}{file}_{}{after}${{2}}", index + 1)));
        }
        let marked = lines.join("\n");
        // Two aliases of a subchart share its files.
        if marked != text && !text.contains(MARK) && temporary::write(path, marked.as_bytes()).is_ok() {
            originals.push((path, text));
        }
    }
    originals
}

fn unmarked(value: &Value) -> Value {
    match value {
        Value::Object(map) => match map.iter().next() {
            Some((key, item)) if key.starts_with(MARK) => unmarked(item),
            _ => map
                .iter()
                .map(|(key, value)| (key.split(MARK).next().unwrap_or(key), unmarked(value)))
                .collect(),
        },
        Value::Array(items) => items.iter().map(unmarked).collect(),
        scalar => scalar.clone(),
    }
}

/// The file and line in the key at `pointer`.
fn mark_at(mut value: &Value, pointer: &str) -> Option<(usize, usize)> {
    let mut mark = None;
    for step in steps(pointer) {
        let (key, child) = marked_child(value, &step)?;
        (mark, value) = (key.split_once(MARK), child);
    }
    let (file, line) = mark?.1.split_once('_')?;
    Some((file.parse().ok()?, line.parse().ok()?))
}

/// What a step leads to, and its key with the mark. An item has one only if it was marked.
fn marked_child<'v>(value: &'v Value, step: &str) -> Option<(&'v str, &'v Value)> {
    if let Value::Array(items) = value {
        let item = items.get(step.parse::<usize>().ok()?)?;
        let marked = item.as_object().into_iter().flatten().find(|(key, _)| key.starts_with(MARK));
        return Some(marked.map_or(("", item), |(key, below)| (key, below)));
    }
    let (key, child) = value.as_object()?.iter().rfind(|(key, _)| key.split(MARK).next() == Some(step))?;
    Some((key, child))
}

/// The line is certain if one object of the base file has the same value in the same place.
pub fn in_base(outcome: &Outcome<'_>, verdict: &Verdict<'_>, boundary: &Boundary) -> Trace {
    let id = verdict.finding.place.object;
    let render = outcome.render_of(id);
    let Some(file) =
        render.template(id).filter(|file| Path::new(file).is_file() && boundary.holds(Path::new(file)))
    else {
        return Trace::default();
    };
    let line = line_in_base(Path::new(file), render.value(id), &render.identity(id), verdict);
    Trace { file: Some(file.to_owned()), line, ..Trace::default() }
}

fn line_in_base(file: &Path, object: &Data, identity: &Identity, verdict: &Verdict<'_>) -> Option<usize> {
    let (pointer, base) = (faulty_pointer(&object.to_json(), verdict)?, manifests::read(file).ok()?);
    let mut namesakes: Vec<usize> = (0..base.object_count()).collect();
    namesakes.retain(|id| {
        base.identity(*id).kind == identity.kind && identity.name.contains(&base.identity(*id).name)
    });
    let [only] = namesakes[..] else { return None };
    // A patch may have put an item before it.
    let names = pointer.match_indices('/').skip(1).map(|(end, _)| format!("{}/name", &pointer[..end]));
    for place in names.filter(|name| name != "/metadata/name").chain([pointer.to_owned()]) {
        if base.value(only).pointer(&place) != object.pointer(&place) {
            return None;
        }
    }
    base.line(only, pointer)
}
