//! Cuts the text of a JSON Schema down to what is asked of it, before it is parsed.

use std::rc::Rc;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::data::Data;
use super::lines;
use super::skip::block_end;

/// A key whose block is still being read.
struct Open<'v> {
    indent: usize,
    /// Its own keys are the names of properties.
    has_properties: bool,
    /// The values that it describes. With `None` they may be any.
    described: Option<Rc<[&'v Data]>>,
}

/// Without descriptions and, where `values` are given, without the properties that none of them sets
/// and that have no default.
pub fn pruned(text: &str, values: Option<&[&Data]>) -> String {
    let root: Option<Rc<[&Data]>> = values.map(Rc::from);
    let (mut kept, mut open, mut at) = (String::new(), Vec::<Open<'_>>::new(), 0);
    while at < text.len() {
        let next = lines::next_line(text, at);
        let (line, content) = (&text[at..next], text[at..next].trim_ascii());
        let indent = line.len() - line.trim_ascii_start().len();
        at = next;
        if content.is_empty() || content.starts_with('#') {
            kept.push_str(line);
            continue;
        }
        let key = content
            .split_once(':')
            .filter(|(key, _)| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric()));
        open.truncate(open.partition_point(|holder| holder.indent < indent));
        let is_property = open.last().is_some_and(|holder| holder.has_properties);
        if !is_property && is_kept_whole(content) {
            // What a default holds is described by the properties that follow it.
            if content.starts_with("default:")
                && let Some(holder) = open.last_mut()
            {
                holder.described = None;
            }
            let end = value_end(text, at, indent);
            kept.push_str(line);
            kept.push_str(&text[at..end]);
            at = end;
            continue;
        }
        let outer = open.last().map_or(&root, |holder| &holder.described);
        let described: Option<Rc<[&Data]>> = outer.as_ref().and_then(|outer| match key {
            Some((name, "")) if is_property => {
                Some(outer.iter().filter_map(|value| value.get(name)).collect())
            }
            Some(("items", "")) => Some(outer.iter().flat_map(|value| value.items()).collect()),
            Some(("additionalProperties", "")) => {
                Some(outer.iter().flat_map(|value| value.pairs()).map(|(_, value)| value).collect())
            }
            Some((_, "")) => Some(Rc::clone(outer)),
            _ if content.starts_with("- ") => Some(Rc::clone(outer)),
            _ => None,
        });
        match key {
            Some(("description", _)) if !is_property => at = block_end(text, at, indent),
            Some(_) if is_property && described.as_ref().is_some_and(|values| values.is_empty()) => {
                let end = block_end(text, at, indent);
                if has_default(&text[at..end]) {
                    kept.push_str(line);
                    open.push(Open { indent, has_properties: false, described });
                    continue;
                }
                // With no property left, a map would take any field.
                if kept.trim_ascii_end().ends_with("properties:") {
                    kept.push_str(line);
                }
                at = end;
            }
            _ => {
                kept.push_str(line);
                let has_properties = key == Some(("properties", "")) && !is_property;
                open.push(Open { indent, has_properties, described });
            }
        }
    }
    kept
}

/// Whether a line starts a keyword whose value is data, or alternatives, which mean nothing in part.
fn is_kept_whole(content: &str) -> bool {
    let keyword = content.split_once(':').map_or("", |(keyword, _)| keyword);
    matches!(keyword, "allOf" | "anyOf" | "default" | "enum" | "not" | "oneOf" | "x-kubernetes-validations")
}

/// A list's dashes may stand in the column of its key.
fn value_end(text: &str, start: usize, key_indent: usize) -> usize {
    let mut end = block_end(text, start, key_indent);
    loop {
        let rest = text[end..].trim_ascii_start();
        let next = text.len() - rest.len();
        let is_item = rest.starts_with('-')
            && lines::margin(text, next).is_some_and(|margin| margin.len() == key_indent);
        if !is_item && !rest.starts_with('#') {
            return end;
        }
        end = block_end(text, lines::next_line(text, next), key_indent);
    }
}

/// Whether the schema in a block has a default of its own.
fn has_default(block: &str) -> bool {
    static DEFAULT: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(" default:"));
    let mut lines =
        block.lines().filter(|line| !line.trim_ascii().is_empty() && !line.trim_ascii().starts_with('#'));
    let indent = lines.next().map_or(0, |first| first.len() - first.trim_ascii_start().len());
    let mut keys = DEFAULT.find_iter(block.as_bytes());
    keys.any(|space| lines::margin(block, space + 1).is_some_and(|margin| margin.len() == indent))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::Data;

    fn pruned(schema: &str, value: &Value) -> String {
        super::pruned(schema, Some(&[&Data::from(value)]))
    }

    #[test]
    fn a_property_may_be_named_like_a_keyword() {
        let schema = "description: a\n  b\nproperties:\n  description:\n    description: c\n    type: string\n  other:\n    type: string\n";
        let kept = pruned(schema, &json!({"description": "d"}));
        assert_eq!(kept, "properties:\n  description:\n    type: string\n");
        assert_eq!(pruned(schema, &json!({})), "properties:\n  description:\n");
    }

    #[test]
    fn a_property_stays_only_where_a_value_sets_it() {
        let port = "    properties:\n      port:\n        type: integer\n";
        let name = "      name:\n        type: string\n";
        for (holder, value) in
            [("items", json!([{"port": 1}])), ("additionalProperties", json!({"a": {"port": 1}}))]
        {
            let wanted = format!("properties:\n name:\n  type: string\n hosts:\n  {holder}:\n{port}");
            assert_eq!(pruned(&format!("{wanted}{name}"), &json!({"name": "n", "hosts": value})), wanted);
        }
    }

    #[test]
    fn defaults_and_alternatives_stay_whole() {
        let wanted = "oneOf:\n- required: [a]\n  properties:\n    description:\n      minLength: 1\n- {}\n\
            properties:\n  a:\n    default:\n      description: d\n    properties:\n      b:\n        type: string\n";
        let unused = "  c:\n    properties:\n      d:\n        default: 1\n";
        assert_eq!(pruned(&format!("{wanted}{unused}"), &json!({})), wanted);
    }

    #[test]
    fn all_stays_below_a_key_that_is_not_plain() {
        for key in ["'web':", "web-ui:", "web: &web"] {
            let schema =
                format!("properties:\n  {key}\n    properties:\n      port:\n        type: integer\n");
            assert_eq!(pruned(&schema, &json!({})), schema);
        }
    }
}
