//! Where objects depart from their schemas.

use foldhash::{HashMap, HashSet};

use super::refusal::{Class, Refusal};
use super::removal::Removal;
use super::row::EVERY_OBJECT;
use super::rules;
use super::schema::{Fields, Schema, Type};
use super::syntax::Syntax;
use crate::kube::{Field, Index, Object, Sweep, is_filled_in_later};
use crate::yaml::Data;

/// A map in an object, and the fields that it may have.
pub type Level<'a> = (Field<'a>, Fields<'a>);

/// One way in which an object differs from what the API server accepts.
pub enum Departure<'a> {
    WrongType {
        at: Field<'a>,
        key: &'a str,
        wanted: Type<'a>,
    },
    /// `levels` lead from the object's root to the map that has the field.
    Unknown {
        at: Field<'a>,
        key: &'a str,
        levels: Vec<Level<'a>>,
    },
    /// Two items of a list have the same keys.
    Repeat {
        first: Field<'a>,
        again: Field<'a>,
        key: &'a str,
        list_keys: Vec<&'a str>,
    },
    Refused(Refusal<'a>),
}

impl<'a> Departure<'a> {
    pub fn field(&self) -> Field<'a> {
        match self {
            Self::WrongType { at, .. } | Self::Unknown { at, .. } | Self::Repeat { again: at, .. } => *at,
            Self::Refused(refusal) => refusal.at,
        }
    }
}

/// Of built-in kinds, and of every object's metadata.
pub(super) fn of_all<'a>(index: &Index<'a>) -> Vec<Departure<'a>> {
    let mut schemas: HashMap<(&str, &str), Option<Schema<'a>>> = HashMap::default();
    let mut found = Vec::new();
    for object in index.objects.iter().filter(|object| !object.is_context) {
        let schema = schemas.entry((object.api_version, object.kind_name)).or_insert_with(|| {
            let removed = Removal::of(object).and_then(|row| row.schema(object.kind_name));
            removed.or_else(|| Schema::of_kind(object.api_version, object.kind_name))
        });
        if !object.is_encrypted
            && let Some(schema) = *schema
        {
            object.sweep(Sweep::BuiltInSchema, &mut found, |found| {
                found.extend(departures(object.root(), schema))
            });
        }
        object.sweep(Sweep::Metadata, &mut found, |found| found.extend(of_metadata(object)));
    }
    found
}

/// What the server demands of every object's labels, annotations and namespace, whatever its kind.
fn of_metadata<'a>(object: &'a Object<'a>) -> impl Iterator<Item = Departure<'a>> {
    let is_for_kustomize = object.group().ends_with("config.k8s.io")
        || object.annotation("config.kubernetes.io/local-config").exists();
    let mut refusals = Vec::new();
    if !object.is_encrypted && !is_for_kustomize {
        refusals = rules::refusals(object.root(), object.kind_name, EVERY_OBJECT);
    }
    refusals.into_iter().map(Departure::Refused)
}

/// Whether a value has the shape for a field of this schema, with all that lies within it.
pub fn fits<'a>(value: Field<'a>, schema: Schema<'a>) -> bool {
    departures(value, schema).iter().all(|departure| matches!(departure, Departure::Refused(_)))
}

pub(super) fn departures<'a>(value: Field<'a>, schema: Schema<'a>) -> Vec<Departure<'a>> {
    let mut walk = Walk::default();
    walk.value(value, "", schema);
    walk.found
}

/// In the object's own API version, which is judged by its successor's schema.
fn was_a_field(at: Field<'_>) -> bool {
    Removal::of(at.object).is_some_and(|row| row.drops.iter().any(|path| path.get(at.object.root()) == at))
}

/// A StatefulSet's claim template takes the place of a volume of its name, which is then not judged.
fn replaced_volumes<'a>(key: &str, list: Field<'a>) -> HashSet<&'a str> {
    if key != "volumes" {
        return HashSet::default();
    }
    let claims = list.object.spec().get("volumeClaimTemplates").items();
    claims.filter_map(|claim| claim.at(&["metadata", "name"]).str()).collect()
}

/// The state of one walk over an object and its schema.
#[derive(Default)]
struct Walk<'a> {
    found: Vec<Departure<'a>>,
    levels: Vec<Level<'a>>,
    /// Of two rows that refuse one field, the outer or the earlier speaks.
    refused: HashSet<(*const Data, &'a str)>,
    is_in_replaced_volume: bool,
}

impl<'a> Walk<'a> {
    fn value(&mut self, at: Field<'a>, key: &'a str, schema: Schema<'a>) {
        match schema.kind() {
            wanted if !wanted.admits(at.json()) => {
                if at.str().is_some_and(is_filled_in_later) {
                    return;
                }
                self.found.push(Departure::WrongType { at, key, wanted });
            }
            Type::List(item) => {
                let replaced = replaced_volumes(key, at);
                for element in at.items() {
                    if !replaced.is_empty()
                        && element.get("name").str().is_some_and(|name| replaced.contains(name))
                    {
                        self.is_in_replaced_volume = true;
                        self.value(element, key, item);
                        self.is_in_replaced_volume = false;
                        continue;
                    }
                    self.value(element, key, item);
                    // The server reads a null item as one with no fields.
                    if !element.exists() {
                        self.rules(element, key, item);
                    }
                }
                if at.items().nth(1).is_some() {
                    self.repeats(at, key, schema);
                }
            }
            Type::Map(item) => at.entries().for_each(|(key, value)| self.value(value, key, item)),
            Type::Object(fields) if at.exists() => {
                self.rules(at, key, schema);
                self.object(at, fields);
            }
            Type::Quantity => self.text(at, key, Syntax::Quantity),
            Type::Bytes => self.text(at, key, Syntax::Base64),
            _ => {}
        }
    }

    fn rules(&mut self, map: Field<'a>, key: &'a str, schema: Schema<'a>) {
        if let Schema::BuiltIn(type_name) = schema {
            for refusal in rules::refusals(map, key, type_name) {
                self.refuse(refusal);
            }
        }
    }

    fn refuse(&mut self, refusal: Refusal<'a>) {
        let is_missing = matches!(refusal.class, Class::Missing);
        // A removed version had defaults for fields that its successor requires.
        if is_missing && Removal::of(refusal.at.object).is_some() || self.is_in_replaced_volume {
            return;
        }
        if self.refused.insert((refusal.at.address(), refusal.key)) {
            self.found.push(Departure::Refused(refusal));
        }
    }

    fn text(&mut self, at: Field<'a>, key: &'a str, syntax: Syntax) {
        if let Some(refusal) = rules::of_text(at, key, syntax) {
            self.found.push(Departure::Refused(refusal));
        }
    }

    fn object(&mut self, map: Field<'a>, fields: Fields<'a>) {
        let is_root = map == map.object.root();
        self.levels.push((map, fields));
        for (key, at) in map.entries() {
            match fields.get(key) {
                _ if is_root && key == "metadata" => self.value(at, key, Schema::METADATA),
                _ if is_root && ["apiVersion", "kind", "status"].contains(&key) => {}
                Some(schema) => self.value(at, key, schema),
                // A patch's directive, or a key that is filled in later.
                None if fields.are_open() || key.contains('$') || was_a_field(at) => {}
                None => self.found.push(Departure::Unknown { at, key, levels: self.levels.clone() }),
            }
        }
        self.levels.pop();
    }

    fn repeats_in_a_set(&mut self, set: Field<'a>, key: &'a str) {
        let mut seen = HashMap::default();
        for again in set.items() {
            if let Some(first) = seen.insert(again.json(), again) {
                self.found.push(Departure::Repeat { first, again, key, list_keys: Vec::new() });
            }
        }
    }

    fn repeats(&mut self, list: Field<'a>, key: &'a str, schema: Schema<'a>) {
        if schema.is_set() {
            return self.repeats_in_a_set(list, key);
        }
        let list_keys = schema.list_keys();
        if list_keys.is_empty() {
            return;
        }
        let mut seen = HashMap::default();
        for again in list.items() {
            let parts = list_keys
                .iter()
                .map(|name| again.get(name).text().or_else(|| schema.default_of_list_key(name)));
            let Some(identity) = parts.collect::<Option<Vec<_>>>() else { continue };
            if let Some(first) = seen.insert(identity, again) {
                self.found.push(Departure::Repeat { first, again, key, list_keys: list_keys.clone() });
            }
        }
    }
}
