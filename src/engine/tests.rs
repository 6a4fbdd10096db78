//! Promises that must hold for every fixture, however it is saved or damaged.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::fuzzing::{edited, plan, pointers, render};
use crate::kube::{Depth, Render};

fn inputs(folder: &Path) -> Vec<PathBuf> {
    let paths =
        walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.ends_with("input.yaml")).collect()
}

fn fixtures() -> Vec<(PathBuf, String)> {
    let paths = inputs(&Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures"));
    assert!(paths.len() > 100);
    paths.into_iter().map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn objects(render: &Render) -> Vec<Value> {
    (0..render.object_count()).map(|id| render.value(id).to_json()).collect()
}

fn read(bytes: &[u8]) -> Render {
    render(bytes, Depth::Needed(&[])).unwrap()
}

/// With nothing skimmed, so that the objects do not depend on how the text is saved.
fn whole(bytes: &[u8]) -> Vec<Value> {
    objects(&render(bytes, Depth::Everything).unwrap())
}

fn mend(bytes: &[u8]) -> Vec<u8> {
    mend_render(read(bytes))
}

fn mend_render(render: Render) -> Vec<u8> {
    thread_local!(static PLAN: super::Plan = plan(Some("shop")).unwrap());
    PLAN.with(|plan| plan.run(render).unwrap().mended.bytes(0))
}

fn json_stream(objects: &[Value]) -> Vec<u8> {
    objects.iter().map(|object| format!("{object:#}\n")).collect::<String>().into_bytes()
}

#[test]
fn a_second_run_changes_nothing() {
    for (path, text) in fixtures() {
        let once = mend(text.as_bytes());
        assert!(mend(&once) == once, "{path:?}");
    }
}

#[test]
fn a_render_gets_the_same_repairs_however_it_is_saved() {
    for (path, text) in fixtures() {
        let (input, wanted) = (whole(text.as_bytes()), whole(&mend(text.as_bytes())));
        let variants = [
            ("CRLF", text.replace('\n', "\r\n").into_bytes()),
            ("BOM", format!("\u{feff}{text}").into_bytes()),
            ("UTF-16LE", utf16(&text, u16::to_le_bytes)),
            ("UTF-16BE", utf16(&text, u16::to_be_bytes)),
            ("no final newline", text.strip_suffix('\n').unwrap().into()),
            ("trailing spaces", restyled(&input, |line| format!("{line}  "))),
            (
                "indented",
                restyled(&input, |line| if line == "---" { line.to_owned() } else { format!("   {line}") }),
            ),
            ("quoted keys", restyled(&input, quote_key)),
            ("JSON", json_stream(&input)),
            ("List", json!({"apiVersion": "v1", "kind": "List", "items": input}).to_string().into_bytes()),
        ];
        // Only the first five keep a value's spelling, and a key that is repeated.
        let spelt = ["value-type", "duplicate-entry", "mends-printed-list-and-map-unsafe"];
        let is_spelt = path.iter().any(|step| spelt.iter().any(|name| step == *name));
        for (name, bytes) in variants.into_iter().take(if is_spelt { 5 } else { usize::MAX }) {
            let output = mend(&bytes);
            assert_eq!(whole(&output), wanted, "{path:?} as {name}");
            assert!(input != wanted || output == bytes, "{path:?} as {name} is healthy");
            assert_eq!(output[..2], bytes[..2], "{path:?} as {name} keeps its encoding");
        }
    }
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(unit).collect()
}

/// Each string is written on one line, so that `restyle` changes no value.
fn restyled(objects: &[Value], restyle: fn(&str) -> String) -> Vec<u8> {
    let text: String =
        objects.iter().map(|object| format!("---\n{}", crate::yaml::block_text(object))).collect();
    text.lines().map(|line| restyle(line) + "\n").collect::<String>().into_bytes()
}

fn quote_key(line: &str) -> String {
    let content = line.trim_start_matches([' ', '-']);
    match content.split_once(':').filter(|(key, _)| key.bytes().all(|byte| byte.is_ascii_alphanumeric())) {
        Some((key, rest)) => format!("{}\"{key}\":{rest}", &line[..line.len() - content.len()]),
        None => line.to_owned(),
    }
}

fn mended_in_any_order(input: &[Value]) -> BTreeSet<String> {
    let mut objects = whole(&mend(&json_stream(input)));
    objects.iter_mut().for_each(Value::sort_all_objects);
    objects.iter().map(Value::to_string).collect()
}

#[test]
fn the_order_of_documents_does_not_change_the_repairs() {
    for (path, text) in fixtures() {
        let mut input = whole(text.as_bytes());
        let wanted = mended_in_any_order(&input);
        for turn in 0..input.len().min(4) {
            if turn % 2 == 0 {
                input.reverse()
            } else {
                input.rotate_left(1)
            }
            assert_eq!(mended_in_any_order(&input), wanted, "{path:?}");
        }
    }
}

#[test]
fn equal_copies_of_a_render_stay_equal() {
    let mut parted = Vec::new();
    for (path, text) in fixtures() {
        let input = whole(text.as_bytes());
        let output = whole(&mend(&json_stream(&input).repeat(2)));
        parted.extend((output[..input.len()] != output[input.len()..2 * input.len()]).then_some(path));
    }
    assert!(parted.is_empty(), "{parted:#?}");
}

/// Each finding's message, fate and comment.
fn told(plan: &super::Plan, bytes: &[u8]) -> Vec<impl PartialEq + std::fmt::Debug> {
    let outcome = plan.run(render(bytes, Depth::Everything).unwrap()).unwrap();
    outcome
        .verdicts
        .iter()
        .map(|verdict| (verdict.finding.message.clone(), verdict.fate.clone(), verdict.comment()))
        .collect()
}

#[test]
fn a_crowd_of_strangers_in_another_namespace_changes_no_result() {
    let strangers: Vec<Value> = (0..300)
        .flat_map(|index| {
            let metadata = json!({"name": format!("stranger-{index}"), "namespace": "crowd", "labels": {"crowd": "yes"}});
            let labels = json!({"app": format!("stranger-{index}")});
            let pods = json!({"metadata": {"labels": labels}, "spec": {"containers": [{"name": "app", "image": "app:1"}]}});
            let deployment = json!({"selector": {"matchLabels": labels}, "template": pods});
            [
                json!({"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": {"ports": [{"port": 80}]}}),
                json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata}),
                json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": deployment}),
                json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": metadata}),
            ]
        })
        .collect();
    let (plan, crowd) = (plan(Some("shop")).unwrap(), json_stream(&strangers));
    for (path, text) in fixtures().into_iter().step_by(5) {
        let alone = json_stream(&whole(text.as_bytes()));
        assert_eq!(told(&plan, &[&alone[..], &crowd].concat()), told(&plan, &alone), "{path:?}");
    }
}

#[test]
fn a_field_of_any_type_crashes_no_policy_and_no_report() {
    let inputs: Vec<Vec<Value>> = fixtures().iter().map(|(_, text)| whole(text.as_bytes())).collect();
    let config = ProptestConfig {
        cases: 2500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    proptest!(config, |(fixture: prop::sample::Index, place: prop::sample::Index, operation: u8, choice: u8)| {
        let input = Value::from(fixture.get(&inputs).clone());
        let damaged = edited(&input, place.get::<String>(&pointers(&input)), operation, choice);
        let stream: String = damaged.as_array().into_iter().flatten().map(|object| format!("---\n{}", crate::yaml::block_text(object))).collect();
        // The target asserts that a second run changes nothing.
        crate::fuzzing::run("engine", stream.as_bytes());
    });
}

/// The models may differ only in parts that read as null, and the output not at all.
fn assert_skipping_keeps_the_model(name: &str, bytes: &[u8]) {
    let (skimmed, full) = (read(bytes), render(bytes, Depth::Everything).unwrap());
    let mut wanted = objects(&full);
    for (object, skimmed) in wanted.iter_mut().zip(objects(&skimmed)) {
        if skimmed["kind"] != "CustomResourceDefinition" {
            continue;
        }
        for pointer in pointers(&skimmed).into_iter().filter(|pointer| {
            pointer.ends_with("/openAPIV3Schema") && skimmed.pointer(pointer).unwrap().is_null()
        }) {
            object.pointer_mut(&pointer).unwrap().take();
        }
    }
    assert!(objects(&skimmed) == wanted, "{name}");
    assert!(mend_render(skimmed) == mend_render(full), "{name}");
}

fn crd(schema: &str) -> String {
    let padding = "x".repeat(3000);
    format!(
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  versions:\n  - schema:\n      openAPIV3Schema:\n{schema}    name: v1\n  group: g\n# {padding}\n"
    )
}

#[test]
fn skimming_gives_the_model_of_a_full_parse() {
    let plain = crd(
        "        type: object\n# c\n\n        description: |\n          openAPIV3Schema:\n            x\n",
    );
    assert_eq!(
        read(plain.as_bytes()).value(0)["spec"]["versions"].items()[0]["schema"],
        json!({"openAPIV3Schema": null})
    );
    let awkward = [
        plain.replace('\n', "\r\n"),
        crd("        description: \"runs\n  on: here\"\n"),
        crd("        enum: [a,\n  b]\n"),
        crd("        type: &t object\n").replace("group: g", "group: *t"),
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  crd: |\n    openAPIV3Schema:\n      type: object\n"
            .to_owned(),
        "apiVersion: v1\nkind: Other\nspec:\n  openAPIV3Schema:\n    type: object\n".to_owned(),
        format!("{}\n  validation:\n    openAPIV3Schema:\n      type: object", plain.trim_end()),
        plain,
    ];
    awkward.iter().for_each(|text| assert_skipping_keeps_the_model(text, text.as_bytes()));
    fixtures().iter().for_each(|(path, text)| {
        assert_skipping_keeps_the_model(&path.display().to_string(), text.as_bytes())
    });
}

#[test]
#[ignore = "needs a folder of real renders in RENDERS; scripts/score runs it"]
fn shortcuts_give_the_model_of_a_full_parse_by_libyaml_on_real_renders() {
    let paths: Vec<PathBuf> =
        fs::read_dir(std::env::var("RENDERS").unwrap()).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let bytes = fs::read(&path).unwrap();
        crate::fuzzing::routine(&bytes);
        assert_skipping_keeps_the_model(&path.display().to_string(), &bytes);
    }
}
