//! What goes into a value that is empty by default: the rows of `policies/charts/samples.yaml`.

use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::Value;

use crate::renderers::settings::Setting;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sample {
    names: Vec<String>,
    shape: String,
    set: Vec<String>,
}

static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/samples.json"))).unwrap_or_default()
});

/// As `--set` takes it.
pub fn line(key: &[String], value: &Value) -> Option<String> {
    let shape = match value {
        Value::Object(map) if map.is_empty() => "map",
        Value::Array(items) if items.is_empty() => "list",
        Value::String(text) if text.is_empty() => "text",
        _ => return None,
    };
    let name = key.last()?.to_lowercase();
    // Labels that select are the user's to get right.
    if name.ends_with("labels") && (name.contains("match") || name.contains("selector")) {
        return None;
    }
    let fits = |sample: &&Sample| {
        sample.shape == shape && sample.names.iter().any(|own| name.ends_with(&own.to_lowercase()))
    };
    let written = Setting::new(key, "".into()).to_string();
    let written = written.strip_suffix('=')?;
    Some(
        Vec::from_iter(SAMPLES.iter().find(fits)?.set.iter().map(|rest| format!("{written}{rest}")))
            .join(","),
    )
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{SAMPLES, line};
    use crate::renderers::settings::{self, Typing};

    #[test]
    fn every_row_gives_a_value_of_its_shape() {
        assert!(!SAMPLES.is_empty());
        for sample in SAMPLES.iter() {
            let empty = json!({"map": {}, "list": [], "text": ""})[&sample.shape].clone();
            let (key, mut values) = (["a.b".to_owned(), sample.names[0].clone()], json!({}));
            for setting in settings::parse(&line(&key, &empty).unwrap(), Typing::Guessed).unwrap() {
                setting.apply(&mut values);
            }
            let filled = &values["a.b"][&key[1]];
            assert!(
                *filled != empty && std::mem::discriminant(filled) == std::mem::discriminant(&empty),
                "{filled}"
            );
            assert_eq!(line(&key, filled), None);
        }
    }
}
