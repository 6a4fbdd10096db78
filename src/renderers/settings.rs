//! Helm's `--set`. We apply it ourselves, so that its values stay out of Helm's arguments. The grammar
//! was read in Helm's pkg/strvals.

use std::str::Chars;

use anyhow::{Result, bail};
use serde_json::{Map, Value};

use super::values::Key;
use crate::yaml::child_pointer;

/// Helm's own limits.
const MAX_INDEX: usize = 65_536;
const MAX_STEPS: usize = 31;

/// One `key=value`.
#[derive(Debug, Clone, PartialEq)]
pub struct Setting {
    steps: Vec<Step>,
    pub value: Value,
    /// It comes from a Secret.
    pub is_secret: bool,
}

#[derive(Debug, Clone, PartialEq)]
enum Step {
    Name(String),
    Index(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Typing {
    /// As `--set`, which knows integers, booleans and null.
    Guessed,
    /// As `--set-string`.
    Text,
}

/// No error quotes the line, as the rest of a password may stand where a key should.
pub fn parse(line: &str, typing: Typing) -> Result<Vec<Setting>> {
    let (mut rest, mut settings) = (line.chars(), Vec::new());
    while !rest.as_str().is_empty() {
        let steps = parse_key(&mut rest)?;
        settings.push(Setting { steps, value: parse_value(&mut rest, typing)?, is_secret: false });
    }
    Ok(settings)
}

fn parse_key(rest: &mut Chars<'_>) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    while steps.len() < MAX_STEPS {
        let (name, mut stop) = read_until(rest, "=[,.");
        steps.push(Step::Name(name));
        while stop == Some('[') && steps.len() < MAX_STEPS {
            match read_until(rest, "]").0.parse() {
                Ok(index) if index <= MAX_INDEX => steps.push(Step::Index(index)),
                _ => bail!("an index is no number from 0 to {MAX_INDEX}"),
            }
            stop = rest.next();
        }
        match stop {
            Some('=') => return Ok(steps),
            Some('.') => {}
            _ => bail!("a key has no value; write a comma within a value as `\\,`"),
        }
    }
    bail!("a key has more than {MAX_STEPS} steps")
}

fn parse_value(rest: &mut Chars<'_>, typing: Typing) -> Result<Value> {
    let Some(list) = rest.as_str().strip_prefix('{') else {
        return Ok(typed(read_until(rest, ",").0, typing));
    };
    *rest = list.chars();
    let mut items = Vec::new();
    loop {
        let (item, stop) = read_until(rest, ",}");
        items.push(typed(item, typing));
        match stop {
            Some('}') => break,
            Some(_) => {}
            None => bail!("a list does not end with `}}`"),
        }
    }
    *rest = rest.as_str().strip_prefix(',').unwrap_or(rest.as_str()).chars();
    Ok(Value::Array(items))
}

/// The text before the first of `stops` that no backslash escapes, and that character.
fn read_until(rest: &mut Chars<'_>, stops: &str) -> (String, Option<char>) {
    let mut text = String::new();
    while let Some(c) = rest.next() {
        if stops.contains(c) {
            return (text, Some(c));
        }
        text.extend(if c == '\\' { rest.next() } else { Some(c) });
    }
    (text, None)
}

fn typed(text: String, typing: Typing) -> Value {
    if typing == Typing::Text {
        return text.into();
    }
    match (text.to_ascii_lowercase().as_str(), text.parse::<i64>()) {
        ("true", _) => true.into(),
        ("false", _) => false.into(),
        ("null", _) => Value::Null,
        (_, Ok(number)) if text == "0" || !text.starts_with('0') => number.into(),
        _ => text.into(),
    }
}

impl Setting {
    pub fn new(key: &[String], value: Value) -> Self {
        Self { steps: key.iter().cloned().map(Step::Name).collect(), value, is_secret: false }
    }

    /// Up to its first index.
    pub fn key(&self) -> Key {
        let mut key = Key::new();
        for step in &self.steps {
            let Step::Name(name) = step else { break };
            key.push(name.clone());
        }
        key
    }

    pub fn is_in_a_list(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Index(_)))
    }

    pub fn pointer(&self) -> String {
        let mut pointer = String::new();
        for step in &self.steps {
            pointer = match step {
                Step::Name(name) => child_pointer(&pointer, name),
                Step::Index(index) => format!("{pointer}/{index}"),
            };
        }
        pointer
    }

    pub fn apply(&self, values: &mut Value) {
        let mut place = values;
        for step in &self.steps {
            place = match step {
                Step::Name(name) => {
                    if !place.is_object() {
                        *place = Value::Object(Map::new());
                    }
                    &mut place[name]
                }
                Step::Index(index) => {
                    let mut items = if let Value::Array(items) = place.take() { items } else { Vec::new() };
                    items.resize(items.len().max(index + 1), Value::Null);
                    *place = Value::Array(items);
                    &mut place[*index]
                }
            };
        }
        *place = self.value.clone();
    }

    /// The same as one setting for each scalar, which is all that a command line can give.
    pub fn scalars(&self) -> Vec<Self> {
        let below: Vec<(Step, &Value)> = match &self.value {
            Value::Array(items) => {
                items.iter().enumerate().map(|(index, item)| (Step::Index(index), item)).collect()
            }
            Value::Object(map) => map.iter().map(|(name, value)| (Step::Name(name.clone()), value)).collect(),
            _ => return vec![self.clone()],
        };
        let mut settings = Vec::new();
        for (step, value) in below {
            let steps = [&self.steps[..], &[step]].concat();
            settings.extend(Self { steps, value: value.clone(), is_secret: self.is_secret }.scalars());
        }
        settings
    }

    /// The flag that gives it as it is: `--set` would take the text "true" for a boolean.
    pub fn flag(&self) -> &'static str {
        let mut texts = super::values::scalars(&self.value).into_iter().filter_map(Value::as_str);
        if texts.all(|text| typed(text.to_owned(), Typing::Guessed).is_string()) {
            "--set"
        } else {
            "--set-string"
        }
    }

    /// The same, with a list as one setting for each item.
    pub fn items(&self) -> Vec<Self> {
        let Value::Array(items) = &self.value else { return vec![self.clone()] };
        let mut settings = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let steps = [&self.steps[..], &[Step::Index(index)]].concat();
            settings.push(Self { steps, value: item.clone(), is_secret: self.is_secret });
        }
        settings
    }
}

/// As `--set` takes it.
impl std::fmt::Display for Setting {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (position, step) in self.steps.iter().enumerate() {
            match step {
                Step::Name(name) if position == 0 => write!(f, "{}", escaped(name, ".,=["))?,
                Step::Name(name) => write!(f, ".{}", escaped(name, ".,=["))?,
                Step::Index(index) => write!(f, "[{index}]")?,
            }
        }
        match &self.value {
            Value::Array(items) => {
                let items: Vec<String> = items.iter().map(|item| written(item, ",}")).collect();
                write!(f, "={{{}}}", items.join(","))
            }
            scalar => write!(f, "={}", written(scalar, ",{")),
        }
    }
}

fn written(scalar: &Value, special: &str) -> String {
    match scalar {
        Value::String(text) => escaped(text, special),
        other => other.to_string(),
    }
}

pub fn escaped(text: &str, special: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if c == '\\' || special.contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{Typing, parse};

    #[test]
    fn a_line_gives_the_values_that_helm_gives() {
        let line = r"a.b=1,a.c=TRUE,d\.e=x\,y,l[1].n=007,l[0]=null,m={1,b},e=";
        let settings = parse(line, Typing::Guessed).unwrap();
        let mut values = json!({"l": [1, {"kept": 1}]});
        settings.iter().for_each(|setting| setting.apply(&mut values));
        let list = json!([null, {"kept": 1, "n": "007"}]);
        assert_eq!(
            values,
            json!({"a": {"b": 1, "c": true}, "d.e": "x,y", "l": list, "m": [1, "b"], "e": ""})
        );
        for setting in settings {
            assert_eq!(parse(&setting.to_string(), Typing::Guessed).unwrap(), [setting]);
        }
        assert_eq!(parse("a=1", Typing::Text).unwrap()[0].value, "1");
    }

    #[test]
    fn a_malformed_line_is_refused_without_its_text() {
        for line in ["password=a,marker", "marker", "a={marker", "a[marker]=1", "a[0]marker=1"] {
            assert!(!parse(line, Typing::Guessed).unwrap_err().to_string().contains("marker"), "{line}");
        }
    }
}
