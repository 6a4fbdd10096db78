//! Holds the values of a built-in type against its rows.

use std::borrow::Cow;
use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};
use serde_json::Value;
use smol_str::SmolStr;

use super::quantity;
use super::refusal::{Allowed, Class, Refusal, alternatives};
use super::row::{self, Conditions, Demand, Row};
use super::syntax::Syntax;
use crate::kube::{Field, Pointer};
use crate::yaml::Data;

/// A value, and the name of the field that holds it.
type Named<'a> = (&'a str, Field<'a>);

/// What the server refuses in `map` itself. The types within it have their own rows.
pub fn refusals<'a>(map: Field<'a>, key: &'a str, type_name: &str) -> Vec<Refusal<'a>> {
    let mut found = Vec::new();
    for row in row::of_type(type_name) {
        let mut check = Check { row, map, applies: OnceCell::new(), known: None, found: &mut found };
        visit((key, map), row.field.steps(), &mut |value| check.value(value));
    }
    for refusal in &mut found {
        if matches!(refusal.class, Class::Missing) && refusal.at == map.get(refusal.key) {
            let values = values_that_fit(map, refusal.key, type_name);
            if !values.is_empty() {
                refusal.allowed = Allowed::OneOf(values);
            }
        }
    }
    found
}

/// The one value of a missing `type` or the like that requires fields which the map has. Else all its values.
fn values_that_fit(map: Field<'_>, key: &str, type_name: &str) -> Vec<&'static str> {
    let mut values = Vec::new();
    for row in row::of_type(type_name) {
        let Demand::Requires(keys) = &row.demand else { continue };
        let Some((path, wanted)) = row.when.first_key_value() else { continue };
        if path.steps() == [key] && keys.iter().any(|required| is_set(map.get(required).json())) {
            values.extend(wanted.iter().filter_map(Value::as_str).filter(|value| *value != "*"));
        }
    }
    if values.len() == 1 {
        return values;
    }
    for row in row::of_type(type_name) {
        if let Demand::OneOf(all) = &row.demand
            && row.field.steps() == [key]
            && row.except.is_none()
        {
            return all.iter().map(String::as_str).collect();
        }
    }
    Vec::new()
}

/// For the types whose every value has one syntax.
pub fn of_text<'a>(at: Field<'a>, key: &'a str, syntax: Syntax) -> Option<Refusal<'a>> {
    let text = at.json().as_str()?;
    if syntax.admits(text) || is_placeholder(at, text) {
        return None;
    }
    Some(Refusal::new(at, key, Class::Invalid, Allowed::Syntax(syntax)))
}

/// Something completes it before the server sees it. `<path:…>` is Argo CD's Vault plugin's.
fn is_placeholder(at: Field<'_>, text: &str) -> bool {
    // A Kustomize build may be the source of a chart, and has `vars`.
    text.contains("${")
        || text.contains("<path:")
        || at.object.awaits_a_value_in(text) && at.object.is_in_kustomize_build()
}

pub fn holds_placeholder(at: Field<'_>) -> bool {
    at.str().is_some_and(|text| is_placeholder(at, text))
}

/// Calls `each` with the values on a path. A null in a list or a map is an empty value to the server.
fn visit<'a>((key, at): Named<'a>, steps: &'static [SmolStr], each: &mut impl FnMut(Named<'a>)) {
    let Some((step, rest)) = steps.split_first() else { return each((key, at)) };
    if step == "*" {
        for item in at.items() {
            visit((key, item), rest, each);
        }
        for entry in at.entries() {
            visit(entry, rest, each);
        }
    } else if let Some(child) = at.get(step).present() {
        visit((step, child), rest, each);
    }
}

/// Go reads an empty string, a zero and `false` as it reads a field that is left out.
fn is_set(value: &Data) -> bool {
    match value {
        Data::Null | Data::Bool(false) => false,
        Data::String(text) => !text.is_empty(),
        Data::Number(number) => number.as_f64() != Some(0.0),
        Data::Array(items) => !items.is_empty(),
        Data::Bool(true) | Data::Object(_) => true,
    }
}

fn all_hold(conditions: &Conditions, map: Field<'_>) -> bool {
    conditions.iter().all(|(path, values)| holds(path, values, map) == Some(true))
}

fn none_holds(conditions: &Conditions, map: Field<'_>) -> bool {
    conditions.iter().all(|(path, values)| holds(path, values, map) == Some(false))
}

/// `None` if a value on the path is yet to be filled in.
fn holds(path: &Pointer, wanted: &[Value], map: Field<'_>) -> Option<bool> {
    let written = path.each(map);
    if written.iter().any(|field| holds_placeholder(*field)) {
        return None;
    }
    let is_any_set = written.iter().any(|field| is_set(field.json()));
    Some(wanted.iter().any(|value| match value {
        Value::Null => !is_any_set,
        _ if value == "*" => is_any_set,
        _ => written.iter().any(|field| field.json() == value),
    }))
}

/// One row, at one map of its type.
struct Check<'a, 'f> {
    row: &'static Row,
    map: Field<'a>,
    /// Whether its conditions hold. Most rows pass without that being asked.
    applies: OnceCell<bool>,
    /// The values on the path of `among` or `notAmong`.
    known: Option<HashSet<&'a Data>>,
    found: &'f mut Vec<Refusal<'a>>,
}

impl<'a> Check<'a, '_> {
    fn value(&mut self, (key, at): Named<'a>) {
        if !all_hold(&self.row.filter, at) {
            return;
        }
        match &self.row.demand {
            Demand::Requires(keys) => self.requires(at, keys),
            Demand::Forbids(keys) => self.forbids(at, keys, false),
            Demand::HasNoUseFor(keys) => self.forbids(at, keys, true),
            Demand::AtLeastOne(keys) => self.at_least_one(key, at, keys),
            Demand::AtMostOne(keys) => self.at_most_one(at, keys),
            Demand::Keys(syntax) => self.keys(at, *syntax),
            Demand::Ordered(lower, upper) => self.ordered(at, lower, upper),
            Demand::Equal(one, other) => self.equal(at, one, other),
            Demand::Disjoint(one, other) => self.disjoint(at, one, other),
            Demand::Mirrored(one, other, syntax) => self.mirrored(at, one, other, *syntax),
            Demand::MostBytes(most) => self.most_bytes(key, at, *most),
            Demand::Alone(item) => self.alone(key, at, item),
            Demand::Unique(path) => self.unique((key, at), path),
            Demand::Longest(most) if at.json().is_array() => {
                if at.json().items().len() > *most {
                    self.invalid(key, at, rule(format!("may have at most {most} items")));
                }
            }
            Demand::Least(_) | Demand::Above(_) | Demand::Between(..) => self.number(key, at),
            _ => self.text(key, at),
        }
    }

    fn applies(&self) -> bool {
        *self
            .applies
            .get_or_init(|| all_hold(&self.row.when, self.map) && none_holds(&self.row.unless, self.map))
    }

    fn is_set(&self, at: Field<'_>) -> bool {
        if self.row.even_empty { at.exists() } else { is_set(at.json()) }
    }

    fn text(&mut self, key: &'a str, at: Field<'a>) {
        let text = match at.json() {
            Data::String(text) => text.as_str(),
            Data::Null => "",
            _ => return,
        };
        if text.is_empty() && !self.row.even_empty {
            return;
        }
        let allowed = match &self.row.demand {
            Demand::OneOf(values) if !values.iter().any(|value| value == text) => {
                Allowed::OneOf(values.iter().map(String::as_str).collect())
            }
            Demand::Is(syntax) if !syntax.admits(text) => Allowed::Syntax(*syntax),
            // The conditions come first here, since they may spare us compiling the pattern.
            Demand::Matches(pattern) if self.applies() && !pattern.finds(text) => rule("has the wrong form"),
            Demand::Avoids(pattern) if self.applies() && pattern.finds(text) => rule("has the wrong form"),
            Demand::Longest(most) if text.len() > *most => {
                rule(format!("may have at most {most} characters, and has {}", text.len()))
            }
            Demand::Among(path) if self.is_among(path, at) == Some(false) => {
                rule(format!("must be one of {path}"))
            }
            Demand::NotAmong(path) if self.is_among(path, at) == Some(true) => {
                rule(format!("is one of {path}"))
            }
            Demand::Joins(first, second) => match self.joined(first, second) {
                Some(joined) if joined != text => rule(format!("must be {}", Value::from(joined))),
                _ => return,
            },
            _ => return,
        };
        if !self.row.except.as_ref().is_some_and(|pattern| pattern.finds(text)) {
            self.invalid(key, at, allowed);
        }
    }

    /// `None` if a placeholder may become that value.
    fn is_among(&mut self, path: &Pointer, at: Field<'a>) -> Option<bool> {
        let map = self.map;
        let known = self.known.get_or_insert_with(|| {
            // The null stands for every placeholder.
            let fields = path.each(map).into_iter();
            fields.map(|field| if holds_placeholder(field) { Data::NULL } else { field.json() }).collect()
        });
        if known.contains(Data::NULL) { None } else { Some(known.contains(at.json())) }
    }

    fn joined(&self, first: &Pointer, second: &Pointer) -> Option<String> {
        let joined = format!("{}.{}", first.get(self.map).str()?, second.get(self.map).str()?);
        if is_placeholder(self.map, &joined) { None } else { Some(joined) }
    }

    fn number(&mut self, key: &'a str, at: Field<'a>) {
        let Some(number) = quantity::of(at.json()) else { return };
        if at.json().as_u64() == Some(0) && !self.row.even_empty {
            return;
        }
        // No quantity has a range, and a port's name such as "1m" is no number.
        if at.json().is_string() && matches!(self.row.demand, Demand::Between(..)) {
            return;
        }
        let demand = match self.row.demand {
            Demand::Least(least) if number < least => format!("must be at least {least}"),
            Demand::Above(bound) if number <= bound => format!("must be above {bound}"),
            Demand::Between(least, most) if number < least || number > most => {
                format!("must be from {least} to {most}")
            }
            _ => return,
        };
        self.invalid(key, at, rule(demand));
    }

    fn requires(&mut self, map: Field<'a>, keys: &'static [String]) {
        for key in keys {
            if !self.is_set(map.get(key)) && is_whole(map) {
                self.refuse(key, map.get(key), Class::Missing, rule("is required"));
            }
        }
    }

    fn at_least_one(&mut self, key: &'a str, map: Field<'a>, paths: &[Pointer]) {
        if paths.iter().any(|path| self.may_have(map, path.steps())) || !self.applies() {
            return;
        }
        let mut names = Vec::new();
        for path in paths {
            names.push(path.steps().join(".").trim_end_matches(".*").to_owned());
        }
        self.refuse(key, map, Class::Missing, rule(format!("needs {}", alternatives(&names))));
    }

    fn may_have(&self, map: Field<'_>, steps: &[SmolStr]) -> bool {
        match steps {
            [] => is_set(map.json()),
            [step] if step == "*" && map.entries().next().is_some() => true,
            // A map's key counts even with a null.
            [step] if self.row.even_empty && map.json().get(step).is_some() => true,
            [step, rest @ ..] => self.may_have(map.get(step), rest) || !is_whole(map),
        }
    }

    fn at_most_one(&mut self, map: Field<'a>, keys: &[String]) {
        let mut first = None;
        for (key, at) in map.entries() {
            if !self.is_set(at) || !keys.iter().any(|listed| listed == key) {
                continue;
            }
            match first {
                None => first = Some((key, at)),
                Some((other, with)) => {
                    self.conflict(key, at, with, format!("may not stand beside \"{other}\""))
                }
            }
        }
    }

    fn forbids(&mut self, map: Field<'a>, keys: &'static [String], has_no_use: bool) {
        for key in keys {
            let at = map.get(key);
            if !self.is_set(at) || holds_placeholder(at) {
                continue;
            }
            let mut deciding =
                self.row.when.keys().chain(self.row.unless.keys()).map(|path| path.get(self.map));
            let class = match deciding.find(|with| *with != at) {
                Some(with) => Class::Conflicting { with, is_decided: has_no_use },
                None => Class::Invalid,
            };
            self.refuse(key, at, class, rule("may not be set"));
        }
    }

    fn keys(&mut self, map: Field<'a>, syntax: Syntax) {
        for (key, at) in map.entries() {
            // `$patch` is a patch's directive.
            if !syntax.admits(key) && !is_placeholder(at, key) && key != "$patch" {
                self.refuse(
                    key,
                    at,
                    Class::Invalid,
                    rule(format!("is no valid key: it {}", syntax.demand())),
                );
            }
        }
    }

    fn ordered(&mut self, map: Field<'a>, lower: &'static str, upper: &str) {
        let (lows, highs) = (map.get(lower), map.get(upper));
        let entries = lows.entries().map(|(key, low)| (key, low, highs.get(key)));
        for (key, low, high) in entries.chain([(lower, lows, highs)]) {
            if let (Some(one), Some(other)) = (quantity::of(low.json()), quantity::of(high.json()))
                && quantity::exceeds(one, other)
            {
                self.conflict(key, low, high, format!("may not be above {} in \"{upper}\"", high.json()));
            }
        }
    }

    fn equal(&mut self, map: Field<'a>, key: &'static str, other: &str) {
        let (at, with) = (map.get(key), map.get(other));
        if self.is_set(at) && self.is_set(with) && at.text() != with.text() && !holds_placeholder(with) {
            self.conflict(key, at, with, format!("must equal \"{other}\""));
        }
    }

    fn disjoint(&mut self, map: Field<'a>, one: &str, other: &str) {
        for (key, at) in map.get(one).entries() {
            if let Some(with) = map.at(&[other, key]).present() {
                self.conflict(key, at, with, format!("may not be in \"{other}\" too"));
            }
        }
    }

    fn mirrored(&mut self, map: Field<'a>, one: &str, other: &str, syntax: Syntax) {
        for (key, at) in map.get(one).entries().filter(|(key, _)| syntax.admits(key)) {
            let with = map.at(&[other, key]);
            let differs = match (quantity::of(at.json()), quantity::of(with.json())) {
                (Some(one), Some(other)) => quantity::exceeds(one, other) || quantity::exceeds(other, one),
                (Some(amount), None) => amount > 0.0 && !with.exists() && is_whole(map.get(other)),
                (None, _) => false,
            };
            if differs {
                self.conflict(key, at, with, format!("must have the same amount in \"{other}\""));
            }
        }
    }

    fn most_bytes(&mut self, key: &'a str, map: Field<'a>, most: usize) {
        let bytes: usize = map.entries().filter_map(|(_, value)| value.str()).map(str::len).sum();
        if bytes > most {
            self.invalid(key, map, rule(format!("may hold at most {most} bytes, and holds {bytes}")));
        }
    }

    fn alone(&mut self, key: &'a str, list: Field<'a>, item: &str) {
        if list.json().items().len() > 1 && list.strings().any(|text| text == item) {
            self.invalid(key, list, rule(format!("may have no other item beside \"{item}\"")));
        }
    }

    fn unique(&mut self, list: Named<'a>, path: &'static Pointer) {
        let mut seen = HashMap::default();
        visit(list, path.steps(), &mut |(key, at)| {
            if self.is_set(at)
                && let Some(with) = seen.insert(at.json(), at)
            {
                self.conflict(key, at, with, "must differ from the others".to_owned());
            }
        });
    }

    fn invalid(&mut self, key: &'a str, at: Field<'a>, allowed: Allowed<'a>) {
        if !holds_placeholder(at) {
            self.refuse(key, at, Class::Invalid, allowed);
        }
    }

    fn conflict(&mut self, key: &'a str, at: Field<'a>, with: Field<'a>, demand: String) {
        if !holds_placeholder(at) {
            self.refuse(key, at, Class::Conflicting { with, is_decided: false }, rule(demand));
        }
    }

    fn refuse(&mut self, key: &'a str, at: Field<'a>, class: Class<'a>, allowed: Allowed<'a>) {
        if !self.applies() {
            return;
        }
        let allowed = match (&self.row.says, allowed) {
            (Some(says), _) => rule(says.as_str()),
            (None, Allowed::Rule(demand)) => rule(demand + self.circumstance()),
            (None, other) => other,
        };
        self.found.push(Refusal { at, key, class, allowed, lifted_in: self.row.lifted_in.as_deref() });
    }

    /// The row's first condition in words, as in ` when "type" is "ClusterIP"`.
    fn circumstance(&self) -> Cow<'static, str> {
        let Some(path) = self.row.when.keys().next() else { return "".into() };
        let (name, value) = (path.last_step(), path.get(self.map).json());
        match value {
            _ if path.has_wildcard() => "".into(),
            Data::Null => format!(" without \"{name}\"").into(),
            _ if self.row.when[path].iter().any(|wanted| wanted == "*") => {
                format!(" beside \"{name}\"").into()
            }
            _ => format!(" when \"{name}\" is {value}").into(),
        }
    }
}

fn rule<'a>(demand: impl Into<Cow<'a, str>>) -> Allowed<'a> {
    Allowed::Rule(demand.into())
}

/// Whether all of a map's fields are in sight: it has no patch's directive, and no key to be filled in.
fn is_whole(map: Field<'_>) -> bool {
    (map.json().is_object() || map.json().is_null()) && map.entries().all(|(key, _)| !key.contains('$'))
}
