use serde_json::{Value, json};

use super::read;
use crate::yaml::Comment;

fn patched(text: &str, patch: Value) -> Result<String, &'static str> {
    let document = read(text);
    let mut wanted = document.value().to_json();
    json_patch::patch(&mut wanted, &serde_json::from_value::<json_patch::Patch>(patch).unwrap()).unwrap();
    document.rewritten(&(&wanted).into(), &[]).map(|document| document.text().to_owned())
}

fn set(text: &str, path: &str, value: Value) -> String {
    patched(text, json!([{"op": "add", "path": path, "value": value}])).unwrap()
}

fn remove(text: &str, path: &str) -> String {
    patched(text, json!([{"op": "remove", "path": path}])).unwrap()
}

#[test]
fn a_block_scalar_keeps_the_lines_that_stay() {
    assert_eq!(
        set("a: |\n  x 1\n    y 1\n\n  x 1\n", "/a", json!("x 1\n  y 1\n\nx 2 3\n")),
        "a: |\n  x 1\n    y 1\n\n  x 2 3\n"
    );
    assert_eq!(set("a: >-\r\n  x 1\r\n  y 1\r\n", "/a", json!("x 1 y 2")), "a: >-\r\n  x 1\r\n  y 2\r\n");
    assert_eq!(set("a: |\n  x\n", "/a", json!("x\ny\n")), "a: \"x\\ny\\n\"\n");
}

#[test]
fn a_scalar_keeps_its_quotes_anchor_and_comment() {
    assert_eq!(set("a:   'x'  # c\n", "/a", json!("it's")), "a:   'it''s'  # c\n");
    assert_eq!(set("a: \"x\"\n", "/a", json!("web")), "a: \"web\"\n");
    assert_eq!(set("a: \"80\"\n", "/a", json!(80)), "a: 80\n");
    assert_eq!(set("a: &p x\n", "/a", json!("web")), "a: &p web\n");
    assert_eq!(set("a: # none\nb: 1", "/a", json!("web")), "a: web # none\nb: 1");
}

#[test]
fn strings_that_would_be_retyped_are_quoted() {
    for text in ["on", "Y", "1e3", "0644", "null", "~", "1:30", "2024-01-01", ""] {
        assert_eq!(set("a: x\n", "/a", json!(text)), format!("a: \"{text}\"\n"));
    }
}

#[test]
fn new_lines_follow_the_documents_indentation_and_line_ends() {
    let added = set("a:\r\n    b:\r\n    - 1\r\n# end", "/a/c", json!({"d": ["x"]}));
    assert_eq!(added, "a:\r\n    b:\r\n    - 1\r\n    c:\r\n        d:\r\n        - x\r\n# end");
    assert_eq!(set("a: 1", "/b", json!(2)), "a: 1\nb: 2");
    assert_eq!(set("a: |+\n  x\n\n", "/b", json!(2)), "a: |+\n  x\n\nb: 2\n");
}

#[test]
fn flow_and_json_stay_flow_and_json() {
    assert_eq!(set("a: {b: 1}\n", "/a/c", json!(["x"])), "a: {b: 1, c: [x]}\n");
    assert_eq!(
        set("{\n\t\"a\": 1\n}", "/b", json!({"c": "x"})),
        "{\n\t\"a\": 1,\n\t\"b\": {\"c\": \"x\"}\n}"
    );
    assert_eq!(remove("a: [1, 2, 3]\n", "/a/0"), "a: [2, 3]\n");
}

#[test]
fn a_key_that_shares_its_line_with_a_dash_can_go() {
    assert_eq!(remove("- a: 1\n  b: 2\n", "/0/a"), "- b: 2\n");
    assert_eq!(remove("a:\n  b: 1\nc: 2\n", "/a/b"), "a: {}\nc: 2\n");
}

#[test]
fn a_renamed_key_keeps_its_place() {
    let swap = json!([{"op": "remove", "path": "/httpGet"}, {"op": "add", "path": "/tcpSocket", "value": {"port": "web"}}]);
    assert_eq!(
        patched("httpGet:\n  path: /\n  port: web # c\nx: 1\n", swap).unwrap(),
        "tcpSocket:\n  port: web # c\nx: 1\n"
    );
}

#[test]
fn an_edit_goes_to_the_last_of_duplicate_keys_and_a_removal_to_all() {
    assert_eq!(set("a: 1\nb: 2\na: 3\n", "/a", json!(4)), "a: 1\nb: 2\na: 4\n");
    assert_eq!(remove("a: 1\nb: 2\na: 3\n", "/a"), "b: 2\n");
}

fn replace(path: &str) -> serde_json::Value {
    json!({"op": "replace", "path": path, "value": "web"})
}

#[test]
fn an_edit_never_reaches_another_place_through_an_anchor() {
    let text = "a: &p\n  port: x\nb: *p\n";
    assert_eq!(
        patched(text, json!([replace("/a/port")])),
        Err("the edit would reach another place through a YAML anchor")
    );
    assert_eq!(patched(text, json!([replace("/b/port")])).unwrap(), "a: &p\n  port: x\nb:\n  port: web\n");
    assert_eq!(
        patched(text, json!([replace("/a/port"), replace("/b/port")])).unwrap(),
        "a: &p\n  port: web\nb: *p\n"
    );
}

#[test]
fn a_merged_value_is_overridden_after_the_merge_key() {
    assert_eq!(set("a: &p {x: 1}\nb:\n  <<: *p\n", "/b/x", json!(2)), "a: &p {x: 1}\nb:\n  <<: *p\n  x: 2\n");
}

fn commented(text: &str) -> String {
    let comment = Comment { pointer: "/a/0/b".to_owned(), text: "x\n---\u{2028}".to_owned() };
    read(text).rewritten(&(&json!({"a": [{"b": 2}]})).into(), &[comment]).unwrap().text().to_owned()
}

#[test]
fn a_comment_is_one_line_above_its_value_and_never_in_json() {
    assert_eq!(commented("a:\n  - b: 1\n"), "a:\n  # x\\n---\\u2028\n  - b: 2\n");
    assert_eq!(commented("\u{feff}a: [{b: 1}]\n"), "\u{feff}# x\\n---\\u2028\na: [{b: 2}]\n");
    assert_eq!(commented("---\n{\"a\": [{\"b\": 1}]}\n"), "---\n{\"a\": [{\"b\": 2}]}\n");
}
