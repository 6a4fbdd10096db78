//! The routine parser must agree with libyaml on all that it takes.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::generate::{Writer, document};
use super::read;
use crate::fuzzing;
use crate::yaml::routine::Parser;

#[test]
fn it_takes_what_charts_write() {
    let written = [
        ("a: b c  # d\n", json!({"a": "b c"})),
        ("a:\n- b: 1\n  c:\n-\n- - x\n", json!({"a": [{"b": 1, "c": null}, null, ["x"]]})),
        (
            "a: {b: [on, 'it''s', \"\\u00e9\\n\"], c: {}}\n",
            json!({"a": {"b": [true, "it's", "é\n"], "c": {}}}),
        ),
        ("a: one\n  two\n\n  three\nb: 'x\n  y'\n", json!({"a": "one two\nthree", "b": "x y"})),
        ("a: |\n  x\n\n   # y\nb: >-\n  x\n  y\n", json!({"a": "x\n\n # y\n", "b": "x y"})),
        ("a: |+\n  x\n\nb: http://c/#d\n", json!({"a": "x\n\n", "b": "http://c/#d"})),
    ];
    for (text, value) in written {
        assert!(Parser::new(text).is_some(), "{text}");
        assert_eq!(read(text).value(), &value, "{text}");
        fuzzing::routine(text.as_bytes());
    }
}

#[test]
fn it_leaves_the_rare_and_the_wrong_to_libyaml() {
    let rare = ["a: &x b\n", "a: !!str 1\n", "? a\n: b\n", "a: [b,\n c]\n", "a: |2\n   x\n", "a: b\r\n"];
    let wrong = ["a: b: c\n", "a: 'b\n", "a:\n\tb: c\n", "a:\n    b: 1\n  c: 2\n", "a: [b\n", "a: \"\\q\"\n"];
    for text in rare.into_iter().chain(wrong) {
        assert!(Parser::new(text).is_none(), "{text}");
    }
}

#[test]
fn every_fixture_reads_alike_by_both() {
    let files = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures")).into_iter();
    let paths: Vec<_> = files
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "yaml"))
        .collect();
    assert!(paths.len() > 100);
    paths.iter().for_each(|path| fuzzing::routine(&std::fs::read(path).unwrap()));
}

/// Lines of YAML's marks in any order and at any indent, of which most are no valid document.
fn jumbled_lines() -> impl Strategy<Value = String> {
    let openers = vec!["", "a: ", "b: ", "c:", "- ", "- ", "-", "- a: ", "'k': ", "<<: ", "# "];
    let rests = vec![
        "", "", "", "x", "x y", "on", "1", "'", "\"", "''", "\\", "\\n", "|", ">", "|-", ">+", "[", "]", "{",
        "}", "[x, y]", "{k: v}", ",", ":", " ", " #", "#", "?", "-", "\t", "é", "...",
    ];
    let line =
        (0..3_usize, prop::sample::select(openers), prop::collection::vec(prop::sample::select(rests), 0..3))
            .prop_map(|(indent, opener, rest)| format!("{:indent$}{opener}{}\n", "", rest.concat()));
    prop::collection::vec(line, 1..5).prop_map(|lines| format!("top:\n{}", lines.concat()))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 10_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_style_reads_alike_by_both(value in document(), dice in prop::collection::vec(any::<u8>(), 40)) {
        fuzzing::routine(Writer::write(&value, dice, false).as_bytes());
    }

    #[test]
    fn jumbled_lines_read_alike_by_both(text in jumbled_lines()) {
        fuzzing::routine(text.as_bytes());
    }
}
