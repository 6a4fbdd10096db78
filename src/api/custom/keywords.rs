//! Holds a value against the keywords of its schema. Its type, and which fields it may have, are
//! `shape`'s to judge.

use std::borrow::Cow;

use super::node::Node;
use super::{format, pattern, rule};
use crate::api::refusal::{Allowed, Class, Refusal, alternatives};
use crate::api::rules::holds_placeholder;
use crate::kube::Field;
use crate::yaml::Data;

/// Alternatives within alternatives multiply the work, and no real CRD comes near this.
const MOST_STEPS: usize = 2_000_000;

/// What the keywords of a CRD's schema say against one object.
#[derive(Default)]
pub struct Verdict<'a> {
    pub refusals: Vec<Refusal<'a>>,
    /// Why some demands could not be checked.
    pub unchecked: Vec<String>,
}

pub fn judge(root: Node<'_>) -> Verdict<'_> {
    let mut check = Check::default();
    check.node(root, root.schema);
    let Check { mut verdict, with_rules, has_wrong_type, steps, .. } = check;
    if steps > MOST_STEPS {
        return Verdict {
            refusals: Vec::new(),
            unchecked: vec!["its CRD's schema is too costly".to_owned()],
        };
    }
    // Rules count on all else being in order, so the server runs them last, too.
    if verdict.refusals.is_empty() && !has_wrong_type {
        rule::check(&with_rules, &mut verdict.refusals, &mut verdict.unchecked);
    }
    verdict
}

/// The state of one walk over an object and its schema.
#[derive(Default)]
struct Check<'a> {
    verdict: Verdict<'a>,
    with_rules: Vec<Node<'a>>,
    has_wrong_type: bool,
    /// Something was passed over that may have been refused.
    is_in_doubt: bool,
    steps: usize,
}

impl<'a> Check<'a> {
    /// `schema` is the node's own, or one of its alternatives.
    fn node(&mut self, node: Node<'a>, schema: &'a Data) {
        self.steps += 1;
        if !schema.is_object() || self.steps > MOST_STEPS {
            return;
        }
        if holds_placeholder(node.at) && node.value.is_string() {
            self.is_in_doubt = true;
        } else if node.value.is_null() {
            self.null(node, schema);
        } else if has_type(node.value, schema) {
            for (keyword, argument) in schema.pairs() {
                self.keyword(node, schema, keyword, argument);
            }
        } else {
            self.has_wrong_type = true;
        }
    }

    fn null(&mut self, node: Node<'a>, schema: &'a Data) {
        let has_a_type = schema["type"].is_string() || schema["x-kubernetes-int-or-string"].is_true();
        if has_a_type && !schema["nullable"].is_true() {
            self.invalid(node, "may not have an empty item");
        } else {
            self.one_of_values(node, schema["enum"].items());
        }
    }

    fn keyword(&mut self, node: Node<'a>, schema: &'a Data, keyword: &str, argument: &'a Data) {
        match (keyword, node.value) {
            ("properties", Data::Object(_)) => {
                for (key, property) in argument.pairs() {
                    if let Some(field) = node.get(key) {
                        self.node(field, property);
                    }
                }
            }
            ("additionalProperties", Data::Object(_)) => {
                node.fields().for_each(|field| self.node(field, argument))
            }
            ("items", Data::Array(_)) => node.items().for_each(|item| self.node(item, argument)),
            ("required", Data::Object(_)) => names(argument).for_each(|key| self.require(node, key)),
            ("x-kubernetes-embedded-resource", Data::Object(_)) if argument.is_true() => {
                self.require(node, "apiVersion");
                self.require(node, "kind");
            }
            ("enum", _) => self.one_of_values(node, argument.items()),
            ("pattern", Data::String(text)) => {
                self.pattern(node, text, argument.as_str().unwrap_or_default())
            }
            ("format", Data::String(text)) => self.format(node, text, argument.as_str().unwrap_or_default()),
            ("minLength" | "maxLength", Data::String(text)) => {
                self.count(node, keyword, argument, text.chars().count(), "character")
            }
            ("minItems" | "maxItems", Data::Array(items)) => {
                self.count(node, keyword, argument, items.len(), "item")
            }
            ("minProperties" | "maxProperties", Data::Object(_)) if self.is_whole(node) => {
                self.count(node, keyword, argument, node.fields().count(), "field")
            }
            ("minimum" | "maximum" | "multipleOf", Data::Number(_)) => {
                self.bound(node, schema, keyword, argument)
            }
            ("allOf", _) => argument.items().iter().for_each(|part| self.node(node, part)),
            ("anyOf" | "oneOf", _) => self.alternatives(node, argument.items(), keyword == "oneOf"),
            ("not", _) if argument.is_object() => self.not(node, argument),
            ("x-kubernetes-validations", _) => self.with_rules.push(node),
            _ => {}
        }
    }

    /// Whether all of a map's fields are in sight: it has no patch's directive, and no key to be filled in.
    fn is_whole(&mut self, map: Node<'a>) -> bool {
        let mut keys = map.value.pairs().iter().map(|(key, _)| key.as_str());
        let is_whole = !keys.any(|key| key == "$patch" || map.at.object.awaits_a_value_in(key));
        self.is_in_doubt |= !is_whole;
        is_whole
    }

    fn require(&mut self, map: Node<'a>, key: &'a str) {
        if map.get(key).is_none() && self.is_whole(map) {
            self.refuse(map.at.get(key), key, Class::Missing, "is required");
        }
    }

    fn one_of_values(&mut self, node: Node<'a>, values: &'a [Data]) {
        let is_listed = values.iter().any(|value| {
            value == node.value || number(value).is_some() && number(value) == number(node.value)
        });
        if values.is_empty() || is_listed {
            return;
        }
        let allowed = match values.iter().map(Data::as_str).collect::<Option<Vec<&str>>>() {
            Some(words) if words.iter().any(|word| !word.is_empty()) => {
                Allowed::OneOf(words.into_iter().filter(|word| !word.is_empty()).collect())
            }
            _ => Allowed::Rule(
                format!("must be {}", alternatives(&Vec::from_iter(values.iter().map(Data::to_string))))
                    .into(),
            ),
        };
        self.verdict.refusals.push(Refusal::new(node.at, node.key, Class::Invalid, allowed));
    }

    fn pattern(&mut self, node: Node<'a>, text: &str, pattern: &str) {
        match pattern::matches(pattern, text) {
            Some(true) => {}
            Some(false) => self.invalid(node, format!("must match the pattern {pattern}")),
            None => self.pass_over(format!("the pattern of {} cannot be read", node.key)),
        }
    }

    fn format(&mut self, node: Node<'a>, text: &str, name: &str) {
        match format::admits(name, text) {
            Some(true) => {}
            Some(false) => self.invalid(node, format!("must have the format {name}")),
            None => self.pass_over(format!("{} may or may not have the format {name}", node.key)),
        }
    }

    fn count(&mut self, node: Node<'a>, keyword: &str, limit: &Data, count: usize, noun: &str) {
        let Some(limit) = limit.as_u64() else { return };
        let plural = if limit == 1 { "" } else { "s" };
        if keyword.starts_with("min") && (count as u64) < limit {
            self.invalid(node, format!("must have at least {limit} {noun}{plural}"));
        } else if keyword.starts_with("max") && count as u64 > limit {
            self.invalid(node, format!("may have at most {limit} {noun}{plural}, and has {count}"));
        }
    }

    fn bound(&mut self, node: Node<'a>, schema: &Data, keyword: &str, argument: &Data) {
        let (Some(value), Some(bound)) = (number(node.value), number(argument)) else { return };
        let demand = match keyword {
            "minimum" if schema["exclusiveMinimum"].is_true() && value <= bound => "above",
            "minimum" if value < bound => "at least",
            "maximum" if schema["exclusiveMaximum"].is_true() && value >= bound => "below",
            "maximum" if value > bound => "at most",
            "multipleOf" if bound.fract() != 0.0 => {
                return self.pass_over(format!("{} must be a multiple of a fraction", node.key));
            }
            "multipleOf" if bound > 0.0 && value % bound != 0.0 => "a multiple of",
            _ => return,
        };
        self.invalid(node, format!("must be {demand} {argument}"));
    }

    /// `None` if that cannot be told.
    fn fits(&mut self, node: Node<'a>, schema: &'a Data) -> Option<bool> {
        let mut trial = Check { steps: self.steps, ..Check::default() };
        trial.node(node, schema);
        self.steps = trial.steps;
        if trial.has_wrong_type || !trial.verdict.refusals.is_empty() {
            return Some(false);
        }
        self.verdict.unchecked.append(&mut trial.verdict.unchecked);
        self.is_in_doubt |= trial.is_in_doubt;
        if trial.is_in_doubt { None } else { Some(true) }
    }

    fn alternatives(&mut self, node: Node<'a>, forms: &'a [Data], only_one: bool) {
        // These only say "an integer or a string", which is a matter of type.
        if forms.iter().all(|form| matches!(form.pairs(), [(keyword, _)] if keyword.as_str() == "type")) {
            return;
        }
        let (mut fitting, mut may_fit) = (Vec::new(), false);
        for form in forms {
            match self.fits(node, form) {
                Some(true) => fitting.push(form),
                Some(false) => {}
                None => may_fit = true,
            }
        }
        match fitting[..] {
            [] if !may_fit => self.fits_no_form(node, forms),
            [one, other, ..] if only_one => self.fits_two_forms(node, one, other),
            _ => {}
        }
    }

    fn fits_no_form(&mut self, node: Node<'a>, forms: &'a [Data]) {
        let lacking = forms.iter().map(|form| names(&form["required"]).find(|key| node.get(key).is_none()));
        match lacking.collect::<Option<Vec<&str>>>() {
            Some(mut keys) => {
                keys.dedup();
                self.refuse(node.at, node.key, Class::Missing, format!("needs {}", alternatives(&keys)))
            }
            None => self.invalid(node, "has none of the forms that its CRD allows"),
        }
    }

    fn fits_two_forms(&mut self, node: Node<'a>, one: &'a Data, other: &'a Data) {
        match (required_only_in(one, other), required_only_in(other, one)) {
            (Some(first), Some(second)) => {
                let class = Class::Conflicting { with: node.at.get(first), is_decided: false };
                self.refuse(node.at.get(second), second, class, format!("may not stand beside \"{first}\""))
            }
            _ => self.invalid(node, "must have just one of the forms that its CRD allows"),
        }
    }

    fn not(&mut self, node: Node<'a>, form: &'a Data) {
        if self.fits(node, form) == Some(true) {
            self.invalid(node, "has a form that its CRD forbids");
        }
    }

    fn pass_over(&mut self, reason: String) {
        self.is_in_doubt = true;
        self.verdict.unchecked.push(reason);
    }

    fn invalid(&mut self, node: Node<'a>, demand: impl Into<Cow<'a, str>>) {
        self.refuse(node.at, node.key, Class::Invalid, demand);
    }

    fn refuse(&mut self, at: Field<'a>, key: &'a str, class: Class<'a>, demand: impl Into<Cow<'a, str>>) {
        self.verdict.refusals.push(Refusal::new(at, key, class, Allowed::Rule(demand.into())));
    }
}

/// A field that one alternative requires, and the other does not.
fn required_only_in<'a>(form: &'a Data, other: &Data) -> Option<&'a str> {
    names(&form["required"]).find(|key| names(&other["required"]).all(|shared| shared != *key))
}

fn names(list: &Data) -> impl Iterator<Item = &str> {
    list.items().iter().filter_map(Data::as_str)
}

fn number(value: &Data) -> Option<f64> {
    if let Data::Number(number) = value { number.as_f64() } else { None }
}

fn has_type(value: &Data, schema: &Data) -> bool {
    let is_integer = number(value).is_some_and(|number| number.fract() == 0.0);
    match schema["type"].as_str() {
        Some("string") => value.is_string(),
        Some("integer") => is_integer,
        Some("number") => matches!(value, Data::Number(_)),
        Some("boolean") => matches!(value, Data::Bool(_)),
        Some("array") => value.is_array(),
        Some("object") => value.is_object(),
        _ => is_integer || value.is_string() || !schema["x-kubernetes-int-or-string"].is_true(),
    }
}
