//! What the targets in `fuzz/` run. Each panics if a promise is broken. The tests replay the
//! inputs kept in `fuzz/regressions/`.

mod texts;

use serde_json::{Value, json};

use crate::engine::Plan;
use crate::facts::settings::Reader;
use crate::facts::{Context, product};
use crate::kube::{Depth, Render};
use crate::links::Rows;
use crate::policy::{self, Mode, Policy};
use crate::renderers::patching;
use crate::report;
use crate::report::audit::{Audit, Part};
use crate::report::baseline::Baseline;
use crate::system::boundary::Boundary;
use crate::system::temporary::{self, TempFolder};
use crate::yaml::{self, Budget, Comment, Data, Document, Encoding, OwnFile};

type Target = fn(&[u8]);

const TARGETS: [(&str, Target); 16] = [
    ("stream", stream),
    ("splice", splice),
    ("engine", engine),
    ("routine", routine),
    ("rows", rows),
    ("baseline", baseline),
    ("context", context),
    ("upgrade", upgrade),
    ("patches", patches),
    ("repository", repository),
    ("texts", texts::read),
    ("directives", |bytes| config(Reader::Directives, bytes)),
    ("nginx", |bytes| config(Reader::Nginx, bytes)),
    ("nats", |bytes| config(Reader::Nats, bytes)),
    ("properties", |bytes| config(Reader::Properties, bytes)),
    ("hcl", |bytes| config(Reader::Hcl, bytes)),
];

pub fn run(target: &str, bytes: &[u8]) {
    for (name, run) in TARGETS {
        if name == target {
            run(bytes);
        }
    }
}

/// `None` unless every document can be read.
pub(crate) fn render(bytes: &[u8], depth: Depth) -> Option<Render> {
    let mut render = Render::default();
    let unreadable = render.read("input", bytes.to_vec(), depth, &Budget::default()).ok()?;
    unreadable.is_empty().then_some(render)
}

/// Every built-in policy, with its unsafe repairs.
pub(crate) fn plan(namespace: Option<&str>) -> Option<Plan> {
    let context = Context {
        is_complete: true,
        namespace: namespace.map(str::to_owned),
        products: product::built_in().ok()?.into(),
        ..Context::default()
    };
    let policies = policy::built_in().ok()?.into_iter().map(|policy| (policy, Mode::MendUnsafe)).collect();
    Some(Plan {
        context,
        rows: Rows::built_in().ok()?,
        policies,
        exemptions: Vec::new(),
        comments: true,
        annotates: false,
        whole_kinds: Vec::new(),
    })
}

fn stream(bytes: &[u8]) {
    render(bytes, Depth::Needed(&[]));
    let Some(render) = render(bytes, Depth::Everything) else { return };
    assert_eq!(render.bytes(0), bytes, "a stream must come back byte for byte");
    for document in (0..render.document_count()).map(|index| render.document(index)) {
        let Ok(tree) = document.tree() else { panic!("a document that was read must have a tree") };
        for pointer in pointers(&document.value().to_json()) {
            assert!(document.text().get(tree.locate(&pointer)).is_some(), "a span must lie in the text");
        }
    }
}

/// The first three bytes pick the edit, and the rest is the document.
fn splice(bytes: &[u8]) {
    let Some((&[place, operation, choice], text)) = bytes.split_first_chunk() else { return };
    let Some(mut render) = render(text, Depth::Everything) else { return };
    let document = render.document(0).clone();
    let value = document.value().to_json();
    let pointers = pointers(&value);
    let pointer = &pointers[usize::from(place) % pointers.len()];
    let wanted = Data::from(&edited(&value, pointer, operation, choice));
    let comment = Comment { pointer: pointer.clone(), text: "mend\n---".to_owned() };
    let Ok(rewritten) = document.rewritten(&wanted, &[comment]) else { return };
    let count = render.document_count();
    render.replace_document(0, rewritten);
    let Some(again) = self::render(&render.bytes(0), Depth::Everything) else {
        panic!("an edited stream must be readable")
    };
    assert_eq!((again.document(0).value(), again.document_count()), (&wanted, count));
}

fn engine(bytes: &[u8]) {
    thread_local!(static PLAN: Option<Plan> = plan(None));
    PLAN.with(|plan| {
        let Some(plan) = plan else { panic!("the built-in policies must load") };
        let Some(input) = render(bytes, Depth::Everything) else { return };
        let outcome = plan.run(input).unwrap_or_else(|error| panic!("the engine must not fail: {error:#}"));
        let audit = Audit { parts: vec![Part::of(outcome)], ..Audit::default() };
        let (entries, outcome) = (report::entries(&audit), &audit.parts[0].outcome);
        report::text::render(&audit, &entries, Some(80));
        report::markdown::render(&audit);
        report::diff::render(outcome, audit.redaction());
        report::patches::render(outcome, report::patches::Format::Flux, audit.redaction());
        report::picture::render(&audit, plan, report::picture::Format::Tree);
        let again =
            render(&outcome.mended.bytes(0), Depth::Everything).and_then(|output| plan.run(output).ok());
        assert!(again.is_some_and(|again| !again.mended.is_edited(0)), "a second run must change nothing");
    });
}

/// Whichever parser reads a document, it has the same value and spans, or the same error.
pub(crate) fn routine(bytes: &[u8]) {
    let Ok((text, encoding)) = Encoding::decode(bytes.to_vec()) else { return };
    let reading = |mut document: Document| {
        let read = document.read(&Budget::default());
        format!("{read:?} {} {:?}", document.value(), document.tree())
    };
    for document in yaml::split(text, encoding) {
        assert_eq!(reading(document.clone()), reading(document.by_libyaml()), "in\n{}", document.text());
    }
}

/// A file of rows, followed over a small render.
fn rows(bytes: &[u8]) {
    let Ok(loaded) = OwnFile::new("rows", bytes.to_vec()).and_then(|file| policy::user::load(&file)) else {
        return;
    };
    let (Some(mut plan), Some(input)) =
        (plan(None), render(include_bytes!("../../examples/broken.yaml"), Depth::Everything))
    else {
        return;
    };
    plan.rows.add(loaded.rows);
    let ids = plan.rows.references.user_rows().flat_map(|row| row.policies());
    plan.policies = ids.map(|id| (Policy::of_rows(id, ""), Mode::MendUnsafe)).collect();
    // Rows that undo each other end in an error, which is no fault of ours.
    let _ = plan.run(input);
}

fn baseline(bytes: &[u8]) {
    let read =
        |bytes: &[u8]| OwnFile::new("baseline", bytes.to_vec()).and_then(|file| Baseline::read(&file)).ok();
    let Some((entries, Ok(text))) = read(bytes).map(|own| (own.entries.clone(), own.text())) else { return };
    assert_eq!(read(text.as_bytes()).map(|again| again.entries), Some(entries), "a baseline must read back");
}

/// The first document, such as a CRD, is the context of the others.
fn context(bytes: &[u8]) {
    thread_local!(static PLAN: Option<Plan> = plan(None));
    let (first, rest) = bytes.split_at(memchr::memmem::find(bytes, b"\n---").map_or(0, |at| at + 1));
    let (Some(others), Some(input)) = (render(first, Depth::Needed(&[])), render(rest, Depth::Everything))
    else {
        return;
    };
    PLAN.with(|plan| {
        let Some(plan) = plan else { panic!("the built-in policies must load") };
        let outcome = plan.run_in(Context { others: others.into(), ..plan.context.clone() }, input);
        assert!(outcome.is_ok(), "the engine must not fail");
    });
}

/// What comes before a line of `===`, and what comes after it.
fn halves(bytes: &[u8]) -> (&[u8], &[u8]) {
    const PARTING: &[u8] = b"\n===\n";
    match memchr::memmem::find(bytes, PARTING) {
        Some(at) => (&bytes[..=at], &bytes[at + PARTING.len()..]),
        None => (bytes, &[]),
    }
}

/// The new render, which may hold CRDs, and then the installed one.
fn upgrade(bytes: &[u8]) {
    thread_local!(static PLAN: Option<Plan> = plan(Some("shop")));
    let (new, installed) = halves(bytes);
    let (Some(input), Some(previous)) =
        (render(new, Depth::Everything), render(installed, Depth::Needed(&[])))
    else {
        return;
    };
    PLAN.with(|plan| {
        let Some(plan) = plan else { panic!("the built-in policies must load") };
        let context = Context { previous: Some(previous.into()), ..plan.context.clone() };
        let outcome =
            plan.run_in(context, input).unwrap_or_else(|error| panic!("the engine must not fail: {error:#}"));
        let audit = Audit { parts: vec![Part::of(outcome)], ..Audit::default() };
        report::text::render(&audit, &report::entries(&audit), Some(80));
    });
}

fn folder_with(files: &[(&str, &[u8])]) -> TempFolder {
    let Ok(folder) = TempFolder::new() else { panic!("the fuzzer needs a temporary folder") };
    for (name, bytes) in files {
        assert!(temporary::write(&folder.path().join(name), bytes).is_ok(), "the fuzzer needs room");
    }
    folder
}

/// A kustomization for `--patches`, and then the render.
fn patches(bytes: &[u8]) {
    let (kustomization, rendered) = halves(bytes);
    let Some(input) = render(rendered, Depth::Everything) else { return };
    let folder = folder_with(&[("kustomization.yaml", kustomization)]);
    if let Ok(patched) = patching::apply(&[folder.path().join("kustomization.yaml")], &input) {
        assert!(
            render(&patched.render.bytes(0), Depth::Everything).is_some(),
            "a patched render must be readable"
        );
    }
}

/// The objects of Flux or Argo CD, and then the kustomization in `apps/`.
fn repository(bytes: &[u8]) {
    let (objects, kustomization) = halves(bytes);
    let Some(input) = render(objects, Depth::Everything) else { return };
    let folder = folder_with(&[
        ("all.yaml", objects),
        ("apps/kustomization.yaml", kustomization),
        ("apps/config.json", br#"{"name": "web"}"#),
        ("chart/Chart.yaml", b"{apiVersion: v2, name: web, version: 1.0.0}"),
    ]);
    let boundary = Boundary::at(folder.path());
    crate::gitops::fuzzing::read(&boundary, &input);
    crate::gitops::builds(&boundary);
}

fn config(reader: Reader, bytes: &[u8]) {
    reader.read(&String::from_utf8_lossy(bytes));
}

/// Of every value in `value`, itself first.
pub(crate) fn pointers(value: &Value) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(map) => map.iter().map(|(key, child)| (yaml::child_pointer("", key), child)).collect(),
        Value::Array(items) => {
            items.iter().enumerate().map(|(index, item)| (format!("/{index}"), item)).collect()
        }
        _ => Vec::new(),
    };
    let below = children
        .into_iter()
        .flat_map(|(step, child)| pointers(child).into_iter().map(move |rest| format!("{step}{rest}")));
    std::iter::once(String::new()).chain(below).collect()
}

/// `value` after one of the JSON Patch operations, or unchanged if that does not apply.
pub(crate) fn edited(value: &Value, pointer: &str, operation: u8, choice: u8) -> Value {
    let values = [
        json!("web"),
        json!("on"),
        json!("1e3"),
        json!("0644"),
        json!(""),
        json!("a: b # c"),
        json!("it's\n\"so\"\u{2028}é"),
        json!(8080),
        json!(true),
        json!(null),
        json!({}),
        json!([]),
        json!({"no": {"k": ["~", 1]}}),
        json!([{"a": 1, "b": 2}, ["x"]]),
    ];
    let new = &values[usize::from(choice) % values.len()];
    let sibling = format!("{}/new key", pointer.rsplit_once('/').map_or("", |(parent, _)| parent));
    let patch = match operation % 6 {
        0 => json!([{"op": "replace", "path": pointer, "value": new}]),
        1 => json!([{"op": "remove", "path": pointer}]),
        2 => json!([{"op": "add", "path": pointer, "value": new}]),
        3 => json!([{"op": "add", "path": format!("{pointer}/-"), "value": new}]),
        4 => json!([{"op": "add", "path": sibling, "value": new}]),
        _ => json!([{"op": "move", "from": pointer, "path": sibling}]),
    };
    let mut edited = value.clone();
    if let (false, Ok(patch)) = (pointer.is_empty(), serde_json::from_value::<json_patch::Patch>(patch)) {
        let _ = json_patch::patch(&mut edited, &patch);
    }
    edited
}

#[cfg(test)]
mod tests {
    #[test]
    fn kept_inputs_break_no_promise() {
        let mut count = 0;
        for entry in
            walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/fuzz/regressions")).min_depth(2)
        {
            let path = entry.unwrap().into_path();
            let target = path.parent().unwrap().file_name().unwrap().to_str().unwrap();
            assert!(super::TARGETS.iter().any(|(name, _)| *name == target), "no target {target}");
            super::run(target, &std::fs::read(&path).unwrap());
            count += 1;
        }
        assert!(count > 0);
    }
}
