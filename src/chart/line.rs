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
use crate::system::{folder, temporary};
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
    let Some(own) = templates.iter().position(|own| Some(own.name.as_str()) == render.template(id)) else {
        return Trace::default();
    };
    let object = &render.value(id).to_json();
    let prove = |pointer: &str| {
        let key = steps(pointer).last()?;
        let helpers = (0..templates.len()).filter(|at| *at != own && is_helper(&templates[*at]));
        // A helper's key may be read back by `fromYaml`, so the template is first tried alone.
        [vec![own], helpers.collect()].into_iter().find_map(|files| {
            let release =
                Release { chart: chart.folder.clone(), post_renderers: Vec::new(), ..release.clone() };
            let marked = trials
                .read(
                    with_marks(&templates, &files, &key, || trials.render(&[release]).pop()?.ok())?,
                    Depth::Everything,
                )
                .ok()?;
            let mut namesakes = marked
                .values()
                .map(Data::to_json)
                .filter(|other| Identity::of(&Data::from(&unmarked(other))) == render.identity(id));
            let found = &namesakes.next().filter(|_| namesakes.next().is_none())?;
            (unmarked(found).pointer(pointer) == object.pointer(pointer)).then(|| mark_at(found, pointer))?
        })
    };
    let deciding = |(file, line): (usize, usize)| {
        Some((file, deciding_line(&templates.get(file)?.text(), line, file != own)?))
    };
    let (file, line) = faulty_pointer(object, verdict)
        .and_then(prove)
        .and_then(deciding)
        .map_or((own, None), |(file, line)| (file, Some(line)));
    let Some(template) = templates.get(file) else { return Trace::default() };
    Trace {
        template: (file != own).then(|| template.name.clone()),
        file: template.original.as_deref().map(folder::shown),
        line,
        fixed_by: Vec::new(),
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
        return (!is_helper).then_some(line);
    } else if !filters.all(|filter| ["", "quote", "squote", "int", "toString"].contains(&filter)) {
        return None;
    }
    let assignment = Regex::new(&format!(r"{}\s*(,\s*\$\w+\s*)?:?=", regex::escape(&found[1]))).ok()?;
    let mut assignments = template.lines().enumerate().filter(|(_, text)| assignment.is_match(text));
    assignments.next().filter(|_| assignments.next().is_none()).map(|(index, _)| index + 1)
}

fn is_helper(template: &Template) -> bool {
    let is_partial = template.name.rsplit('/').next().is_some_and(|name| name.starts_with('_'));
    is_partial || !template.name.contains("/templates/") && template.text().contains("{{")
}

/// Marks the files for as long as `render` runs. `None` if no line of them has the key.
fn with_marks(
    templates: &[Template],
    files: &[usize],
    key: &str,
    render: impl FnOnce() -> Option<Vec<u8>>,
) -> Option<Vec<u8>> {
    let is_item = key.parse::<usize>().is_ok();
    let pattern = match is_item {
        true => r#"^(\s*- )([^:]*|.*[^\s]:[^\s].*)$"#.to_owned(),
        false => format!(r#"((?:^|[\s{{,}}])["']?{})(["']?\s*:(?:\s|$|\{{\{{))"#, regex::escape(key)),
    };
    let pattern = Regex::new(&pattern).ok()?;
    let mut originals: Vec<(&Path, String)> = Vec::new();
    for &file in files {
        let (path, text) = (templates[file].copy.as_path(), templates[file].text());
        let mark = |(index, line): (usize, &str)| {
            let after = if is_item { ": " } else { "" };
            pattern.replace_all(line, format!("${{1}}{MARK}{file}_{}{after}${{2}}", index + 1)).into_owned()
        };
        let marked = Vec::from_iter(text.split('\n').enumerate().map(mark)).join("\n");
        // Two aliases of a subchart share its files.
        if marked != text && !text.contains(MARK) && temporary::write(path, marked.as_bytes()).is_ok() {
            originals.push((path, text));
        }
    }
    let rendered = (!originals.is_empty()).then(render).flatten();
    originals.into_iter().try_for_each(|(path, text)| temporary::write(path, text.as_bytes())).ok()?;
    rendered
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
        let (key, child) = match value {
            Value::Array(items) => {
                let item = items.get(step.parse::<usize>().ok()?)?;
                item.as_object()
                    .and_then(|map| map.iter().find(|(key, _)| key.starts_with(MARK)))
                    .map_or(("", item), |(key, own)| (key, own))
            }
            _ => value
                .as_object()?
                .iter()
                .map(|(key, own)| (key.as_str(), own))
                .rfind(|(key, _)| key.split(MARK).next() == Some(&step))?,
        };
        (mark, value) = (key.split_once(MARK), child);
    }
    let (file, line) = mark?.1.split_once('_')?;
    Some((file.parse().ok()?, line.parse().ok()?))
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
    let (object, identity) = (render.value(id), render.identity(id));
    let line = || {
        let json = object.to_json();
        let (pointer, base) = (faulty_pointer(&json, verdict)?, manifests::read(Path::new(file)).ok()?);
        // A patch may have put an item before it.
        let names = pointer.match_indices('/').skip(1).map(|(end, _)| format!("{}/name", &pointer[..end]));
        let pointers: Vec<String> =
            names.filter(|name| name != "/metadata/name").chain([pointer.to_owned()]).collect();
        let mut same = (0..base.object_count()).filter(|&own| {
            let written = base.identity(own);
            written.kind == identity.kind && identity.name.contains(&written.name)
        });
        let only = same.next().filter(|_| same.next().is_none())?;
        pointers
            .iter()
            .all(|at| base.value(only).pointer(at) == object.pointer(at))
            .then(|| base.line(only, pointer))?
    };
    Trace { file: Some(file.to_owned()), line: line(), ..Trace::default() }
}
