//! Labels, and the selectors that pick them.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::Field;

/// The labels of an object or a pod, or those that a selector demands.
#[derive(Debug, Clone, Default)]
pub struct Labels<'a> {
    pub pairs: Vec<(&'a str, Cow<'a, str>)>,
    /// Keys that a controller adds, with values that differ from pod to pod.
    pub runtime_keys: &'static [&'static str],
}

impl<'a> Labels<'a> {
    pub fn of(map: Field<'a>) -> Self {
        let pairs = map.entries().map(|(key, value)| (key, value.text().unwrap_or_default()));
        Self { pairs: pairs.collect(), runtime_keys: &[] }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.pairs.iter().find(|(name, _)| *name == key).map(|(_, value)| value.as_ref())
    }

    /// Only the labels whose keys pass.
    pub fn keeping(&self, keep: impl Fn(&str) -> bool) -> Self {
        Self { pairs: self.pairs.iter().filter(|(key, _)| keep(key)).cloned().collect(), runtime_keys: &[] }
    }

    /// The JSON Merge Patch from these labels to `new`.
    pub fn changes_to(&self, new: &Labels<'_>) -> Value {
        let mut changes: Map<String, Value> =
            self.pairs.iter().map(|(key, _)| ((*key).to_owned(), Value::Null)).collect();
        changes.extend(new.pairs.iter().map(|(key, value)| ((*key).to_owned(), value.as_ref().into())));
        Value::Object(changes)
    }

    pub fn has_value(&self, value: &str) -> bool {
        self.pairs.iter().any(|(_, written)| written == value)
    }
}

/// The `operator` of an expression.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Operator {
    In,
    NotIn,
    Exists,
    DoesNotExist,
}

/// An item of `matchExpressions`.
#[derive(Debug, Clone)]
struct Expression<'a> {
    key: &'a str,
    /// `None` if Kubernetes would refuse it.
    operator: Option<Operator>,
    values: Vec<Cow<'a, str>>,
}

impl<'a> Expression<'a> {
    fn of(term: Field<'a>) -> Self {
        let operator = match term.get("operator").str() {
            Some("In") => Some(Operator::In),
            Some("NotIn") => Some(Operator::NotIn),
            Some("Exists") => Some(Operator::Exists),
            Some("DoesNotExist") => Some(Operator::DoesNotExist),
            _ => None,
        };
        let values = term.get("values").items().filter_map(Field::text).collect();
        Self { key: term.get("key").str().unwrap_or_default(), operator, values }
    }

    fn matches(&self, labels: &Labels<'_>) -> bool {
        let value = labels.get(self.key);
        let is_listed = value.is_some_and(|value| self.values.iter().any(|listed| listed == value));
        match self.operator {
            Some(Operator::In) => is_listed || labels.runtime_keys.contains(&self.key),
            Some(Operator::NotIn) => !is_listed,
            Some(Operator::Exists) => value.is_some() || labels.runtime_keys.contains(&self.key),
            Some(Operator::DoesNotExist) => value.is_none(),
            None => false,
        }
    }
}

/// A label selector, in either of the forms that Kubernetes has.
#[derive(Debug, Clone)]
pub struct Selector<'a> {
    pub labels: Labels<'a>,
    expressions: Vec<Expression<'a>>,
}

impl<'a> Selector<'a> {
    /// A Service's selector: a plain map.
    pub fn of_map(map: Field<'a>) -> Self {
        Self { labels: Labels::of(map), expressions: Vec::new() }
    }

    /// A selector with `matchLabels` and `matchExpressions`. An empty one matches everything.
    pub fn of(selector: Field<'a>) -> Self {
        Self {
            labels: Labels::of(selector.get("matchLabels")),
            expressions: selector.get("matchExpressions").items().map(Expression::of).collect(),
        }
    }

    /// The same expressions with other labels.
    pub fn with_labels(&self, labels: Labels<'a>) -> Self {
        Self { labels, expressions: self.expressions.clone() }
    }

    /// The same with other keys. A term is dropped if `rename` has none for it.
    pub fn with_keys(&self, rename: impl Fn(&'a str) -> Option<&'a str>) -> Self {
        let mut renamed = Self { labels: Labels::default(), expressions: Vec::new() };
        for (key, value) in &self.labels.pairs {
            if let Some(key) = rename(key) {
                renamed.labels.pairs.push((key, value.clone()));
            }
        }
        for term in &self.expressions {
            if let Some(key) = rename(term.key) {
                renamed.expressions.push(Expression { key, ..term.clone() });
            }
        }
        renamed
    }

    /// Keys that must be present, each with the values that it may have.
    pub fn required(&self) -> impl Iterator<Item = (&'a str, &[Cow<'a, str>])> {
        let labels = self.labels.pairs.iter().map(|(key, value)| (*key, std::slice::from_ref(value)));
        let expressions = self.expressions.iter().filter(|term| term.operator == Some(Operator::In));
        labels.chain(expressions.map(|term| (term.key, term.values.as_slice())))
    }

    pub fn matches(&self, labels: &Labels<'_>) -> bool {
        let mut demanded = self.labels.pairs.iter();
        demanded.all(|(key, value)| labels.get(key) == Some(value) || labels.runtime_keys.contains(key))
            && self.expressions.iter().all(|term| term.matches(labels))
    }
}
