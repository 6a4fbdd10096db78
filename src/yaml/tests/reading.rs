use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{read, try_read};
use crate::yaml::{Budget, Encoding, LineIndex, split};

fn dialect(extension: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/dialect");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().unwrap() == extension).collect()
}

/// The values of a file's documents, which must also come back byte for byte.
fn values(path: &Path) -> Option<Vec<Value>> {
    let bytes = fs::read(path.with_extension("yaml")).unwrap();
    let (text, encoding) = Encoding::decode(bytes.clone()).ok()?;
    let mut documents = split(text, encoding);
    assert_eq!(
        encoding.encode(&documents.iter().map(|document| document.text()).collect::<String>()),
        bytes,
        "{path:?}"
    );
    documents.iter_mut().try_for_each(|document| document.read(&Budget::default())).ok()?;
    Some(
        documents
            .iter()
            .map(|document| document.value().to_json())
            .filter(|value| !value.is_null())
            .collect(),
    )
}

#[test]
fn reads_what_kubectl_accepts_with_kubectls_values() {
    let answers = dialect("json");
    assert_eq!(answers.len(), 63);
    for answer in answers {
        let mut ours = values(&answer).unwrap_or_else(|| panic!("{answer:?} was refused"));
        for metadata in ours.iter_mut().filter_map(|object| object["metadata"].as_object_mut()) {
            // kubectl drops it after reading; we read it as no namespace.
            metadata.retain(|key, value| key != "namespace" || !value.is_null());
        }
        let text = fs::read_to_string(&answer).unwrap();
        // Past int64 only a float's digits count, and serde_json would keep more.
        let is_big = answer.ends_with("big-ints.json");
        let kubectls: Value =
            if is_big { read(&text).value().to_json() } else { serde_json::from_str(&text).unwrap() };
        assert_eq!(Value::from(ours), kubectls, "{answer:?}");
    }
}

#[test]
fn refuses_what_kubectl_refuses_but_for_two_forms() {
    let refused = dialect("error");
    assert_eq!(refused.len(), 23);
    let mut accepted: Vec<_> =
        refused.iter().filter(|path| values(path).is_some()).map(|path| path.file_stem().unwrap()).collect();
    accepted.sort();
    assert_eq!(accepted, ["escape-slash", "flow-question-mark"]);
}

#[test]
fn an_error_names_its_line_and_column_in_the_stream() {
    let mut document = split("a: 1\n---\nb: 1\né: 'x' y\n".to_owned(), Encoding::Utf8).remove(1);
    let error = document.read(&Budget::default()).unwrap_err();
    assert_eq!(document.position(&LineIndex::new(document.text()), error.offset), (4, 8));
}

#[test]
fn many_masked_forms_in_one_document_keep_their_values() {
    let document = read("a: \"it\\'s \\\\'so\\'\"\nb: {k:, j:}\nc: '\\'\nd: \"\\'\"\n");
    assert_eq!(
        *document.value(),
        json!({"a": "it's \\'so'", "b": {"k:": null, "j:": null}, "c": "\\", "d": "'"})
    );
}

#[test]
fn a_truncated_json_stream_is_an_error() {
    let mut documents = split("{\"a\": 1}\n{\"b\": ".to_owned(), Encoding::Utf8);
    assert!(documents[1].read(&Budget::default()).unwrap_err().cause.starts_with("invalid JSON"));
}

#[test]
fn stray_bytes_and_the_characters_that_stand_in_for_them_come_back() {
    let bytes = [b"a: \xe9 ".as_slice(), "\u{10ffe9}\n".as_bytes()].concat();
    let (text, encoding) = Encoding::decode(bytes.clone()).unwrap();
    let mut document = split(text.clone(), encoding).remove(0);
    document.read(&Budget::default()).unwrap();
    assert_eq!(document.value()["a"], "\u{fffd} \u{10ffe9}");
    assert_eq!(encoding.encode(&text), bytes);
}

fn nested(depth: usize, inner: &str) -> String {
    format!("{}{inner}{}", "[".repeat(depth), "]".repeat(depth))
}

#[test]
fn nesting_has_a_limit_that_aliases_cannot_get_round() {
    assert!(try_read(&nested(200, "1")).is_ok());
    for text in
        [nested(5_000, "1"), "- ".repeat(300), format!("- &a {}\n- {}", nested(150, "1"), nested(150, "*a"))]
    {
        assert!(try_read(&text).unwrap_err().cause.contains("limit of 200 levels"));
    }
}

#[test]
fn an_alias_cannot_hold_itself() {
    assert_eq!(try_read("a: &a [*a]").unwrap_err().cause, "found an alias inside its own anchor");
}
