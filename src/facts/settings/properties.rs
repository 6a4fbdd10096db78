//! `key=value` lines, with `[section]` headers as INI and TOML have them.

use serde_json::{Map, Value};

/// A header is repeated in every key below it.
const MAX_SECTION_BYTES: usize = 128;
/// Reads as a value that the render does not show.
const UNKNOWN: &str = "${}";

pub fn read(text: &str) -> Value {
    let mut settings = Map::new();
    let mut section = "";
    // In Spring's files `#---` starts another document, which may be for a profile that is not active.
    let mut is_conditional = false;
    for line in text.lines().map(str::trim) {
        let starts_document = ["#---", "!---"].contains(&line);
        if line.starts_with(['#', ';', '!']) && !starts_document {
            continue;
        }
        if line.ends_with("---") && line.len() == 4 {
            is_conditional = true;
        } else if let Some(header) = line.strip_prefix('[') {
            section = &header[..header.floor_char_boundary(MAX_SECTION_BYTES)];
            section = section.split(']').next().unwrap_or_default();
        } else if let Some((key, value)) = line.split_once(['=', ':']) {
            let key = format!("{section}.{}", key.trim());
            settings.insert(
                key,
                if is_conditional { UNKNOWN } else { value.trim().trim_matches(['"', '\'']) }.into(),
            );
        }
    }
    Value::Object(settings)
}

pub fn read_directives(text: &str) -> Value {
    Value::Object(text.lines().filter_map(directive).collect())
}

fn directive(line: &str) -> Option<(String, Value)> {
    let (key, value) = line.split('#').next()?.trim().split_once([' ', '\t', '='])?;
    Some((key.to_owned(), value.trim_matches([' ', '\t', '=', '"', '\'']).into()))
}
