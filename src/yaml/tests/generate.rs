//! Writes a value in a mix of styles, as a list of dice decides. It shares no code with the splicer.

use proptest::prelude::*;
use serde_json::{Value, json};

pub fn document() -> impl Strategy<Value = Value> {
    let words = ["web", "on", "1e3", "0644", "naïve ☃", "a: b", "it's", "two\nlines\n", "", "#"];
    let scalar = prop_oneof![
        4 => prop::sample::select(words.to_vec()).prop_map(Value::from),
        1 => prop::sample::select(vec![json!(80), json!(true), json!(null), json!(1.5)]),
    ];
    let value = scalar.prop_recursive(4, 30, 4, move |inner| {
        prop_oneof![prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from), map_of(inner, 0)]
    });
    map_of(value.boxed(), 1)
}

fn map_of(values: BoxedStrategy<Value>, fewest_keys: usize) -> impl Strategy<Value = Value> {
    let key = prop::sample::select(vec!["a", "port", "no", "x/y~", "é", "k 1"]);
    prop::collection::vec((key, values), fewest_keys..5).prop_map(|pairs| {
        Value::Object(pairs.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    })
}

pub struct Writer {
    dice: std::iter::Cycle<std::vec::IntoIter<u8>>,
    step: usize,
    anchored: Option<Vec<Value>>,
}

impl Writer {
    pub fn write(value: &Value, dice: Vec<u8>, anchors: bool) -> String {
        let mut writer = Self {
            step: 2 + usize::from(dice[0] % 3),
            dice: dice.into_iter().cycle(),
            anchored: if anchors { Some(Vec::new()) } else { None },
        };
        let text = match writer.roll(8) {
            0 => format!("{value:#}\n"),
            1 => format!("---\n{value}\n"),
            2 => format!("--- # c\n{}\n", writer.flow(value)),
            3 => format!("\u{feff}{}", writer.block(value, 0)),
            _ => format!("---\n# Source: x\n{}", writer.block(value, 0)),
        };
        let text = if writer.roll(4) == 0 && !text.contains('|') { text.trim_end().to_owned() } else { text };
        if writer.roll(4) == 0 { text.replace('\n', "\r\n") } else { text }
    }

    fn roll(&mut self, sides: u8) -> u8 {
        self.dice.next().unwrap() % sides
    }

    fn scalar(&mut self, value: &Value) -> String {
        match (value.as_str(), self.roll(3)) {
            (Some(text @ ("web" | "a" | "port" | "naïve ☃" | "é" | "k 1")), 0) => text.to_owned(),
            (Some(text), 1) if !text.contains('\n') => format!("'{}'", text.replace('\'', "''")),
            _ => value.to_string(),
        }
    }

    fn flow(&mut self, value: &Value) -> String {
        let gap = if self.roll(5) == 0 { ", # c\n            " } else { ", " };
        match value {
            Value::Array(items) => {
                format!("[{}]", items.iter().map(|item| self.flow(item)).collect::<Vec<_>>().join(gap))
            }
            Value::Object(map) => {
                let pairs = map.iter().map(|(key, value)| {
                    format!("{}: {}", self.scalar(&key.as_str().into()), self.flow(value))
                });
                format!("{{ {} }}", pairs.collect::<Vec<_>>().join(gap))
            }
            _ => self.scalar(value),
        }
    }

    fn block(&mut self, value: &Value, column: usize) -> String {
        let margin = " ".repeat(column);
        let mut text = String::new();
        for item in value.as_array().into_iter().flatten() {
            text += &match self.roll(2) {
                0 if has_members(item) && self.anchored.is_none() => {
                    format!("{margin}- {}", &self.block(item, column + 2)[column + 2..])
                }
                _ => format!("{margin}-{}", self.child(item, column, false)),
            };
        }
        for (index, (key, child)) in value.as_object().into_iter().flatten().enumerate() {
            let key = self.scalar(&key.as_str().into());
            match self.roll(10) {
                0 => text += &format!("{margin}{key}: dead\n"),
                1 if index > 0 => text += &format!("\n{margin}# note: - x\n"),
                _ => {}
            }
            text += &format!("{margin}{key}:{}", self.child(child, column, true));
        }
        text
    }

    fn child(&mut self, value: &Value, column: usize, in_map: bool) -> String {
        let comment = ["", "", "  ", " # c"][usize::from(self.roll(4))];
        if let Some(index) = self.anchored.iter().flatten().position(|anchored| anchored == value) {
            return format!(" *a{index}{comment}\n");
        }
        let inner = column + if in_map && value.is_array() && self.roll(2) == 0 { 0 } else { self.step };
        let text = match (value, self.roll(4)) {
            (_, 1..) if has_members(value) => format!("{comment}\n{}", self.block(value, inner)),
            (Value::Null, 0) => format!("{comment}\n"),
            (Value::String(text), 0 | 1) if text.ends_with('\n') => format!(
                " |{comment}\n{}",
                text.lines().map(|line| format!("{:inner$}{line}\n", "")).collect::<String>()
            ),
            _ => format!(" {}{comment}\n", self.flow(value)),
        };
        let wants_anchor = self.roll(3) == 0;
        match &mut self.anchored {
            Some(anchored) if wants_anchor => {
                anchored.push(value.clone());
                format!(" &a{}{text}", anchored.len() - 1)
            }
            _ => text,
        }
    }
}

pub fn has_members(value: &Value) -> bool {
    value.as_array().is_some_and(|items| !items.is_empty())
        || value.as_object().is_some_and(|map| !map.is_empty())
}
