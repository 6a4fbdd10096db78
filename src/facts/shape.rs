//! Where objects depart from their schemas.

use foldhash::HashMap;

use super::names::is_substituted_later;
use super::removal::Removal;
use crate::kube::schema::{Fields, Schema, Type};
use crate::kube::{Field, Index, Kind, Object, Sweep, split_api_version};

/// A map in an object, and the fields that it may have.
pub type Level<'a> = (Field<'a>, Fields<'a>);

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
}

pub fn of_all<'a>(index: &Index<'a>) -> Vec<Departure<'a>> {
    let identity = |own: &&'a Object<'a>| {
        Some(((own.spec().get("group").str()?, own.spec().at(&["names", "kind"]).str()?), *own))
    };
    // The input comes before the context, and its CRD is the one that will hold.
    let definitions: HashMap<(&str, &str), &Object<'a>> =
        index.all(Kind::Definition).iter().rev().filter_map(identity).collect();
    let mut schemas: HashMap<(&str, &str), Option<Schema<'a>>> = HashMap::default();
    let mut found = Vec::new();
    for object in index.objects.iter().filter(|object| !object.is_context) {
        let schema = schemas.entry((object.api_version, object.kind_name)).or_insert_with(|| {
            let served = Removal::of(object).and_then(Removal::successor_of_the_same_shape);
            Schema::of_kind(served.unwrap_or(object.api_version), object.kind_name).or_else(|| {
                let (group, version) = split_api_version(object.api_version);
                let definition = definitions.get(&(group, object.kind_name))?;
                let is_alike = |own: &&Object<'a>| {
                    (own.api_version, own.kind_name) == (object.api_version, object.kind_name)
                };
                let all = index.all(object.kind).iter().copied().filter(is_alike);
                (!all_fit(definition, version, all))
                    .then(|| Schema::of_definition(definition.unskimmed(), version))?
            })
        });
        let walk = |found: &mut Vec<Departure<'a>>| {
            found.extend(
                schema
                    .iter()
                    .filter(|_| !object.is_encrypted)
                    .flat_map(|schema| departures(object.root(), *schema)),
            )
        };
        match schema {
            Some(Schema::BuiltIn(_)) => object.sweep(Sweep::BuiltInSchema, &mut found, walk),
            _ => walk(&mut found),
        }
    }
    found
}

/// A quick look, with only the properties that the objects use. To tell what was meant takes all of them.
fn all_fit<'a>(
    definition: &Object<'a>,
    version: &str,
    objects: impl Iterator<Item = &'a Object<'a>>,
) -> bool {
    let values = Vec::from_iter(objects.map(|object| object.value));
    let Some(outline) = definition.outline(Some(&values)) else { return false };
    Schema::of_definition(&outline, version).is_some_and(|schema| {
        values.iter().all(|value| {
            let alone = Object::bare(value);
            fits(alone.root(), schema)
        })
    })
}

/// Whether a value could stand in a field of this schema, with all that lies within it.
pub fn fits<'a>(value: Field<'a>, schema: Schema<'a>) -> bool {
    departures(value, schema).is_empty()
}

fn departures<'a>(value: Field<'a>, schema: Schema<'a>) -> Vec<Departure<'a>> {
    let mut walk = Walk { found: Vec::new(), levels: Vec::new() };
    walk.value(value, "", schema);
    walk.found
}

/// In the object's own API version, which is judged by its successor's schema.
fn was_a_field(at: Field<'_>) -> bool {
    Removal::of(at.object).is_some_and(|row| row.drops.iter().any(|path| path.get(at.object.root()) == at))
}

struct Walk<'a> {
    found: Vec<Departure<'a>>,
    levels: Vec<Level<'a>>,
}

impl<'a> Walk<'a> {
    fn value(&mut self, at: Field<'a>, key: &'a str, schema: Schema<'a>) {
        match schema.kind() {
            wanted if !wanted.admits(at.json()) => self.found.extend(
                (!at.str().is_some_and(is_substituted_later)).then_some(Departure::WrongType {
                    at,
                    key,
                    wanted,
                }),
            ),
            Type::List(item) => {
                at.items().for_each(|own| self.value(own, key, item));
                if at.items().nth(1).is_some() {
                    self.repeats(at, key, schema.list_keys());
                }
            }
            Type::Map(item) => at.entries().for_each(|(key, own)| self.value(own, key, item)),
            Type::Object(fields) => self.object(at, fields),
            _ => {}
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

    fn repeats(&mut self, list: Field<'a>, key: &'a str, list_keys: Vec<&'a str>) {
        let mut seen = HashMap::default();
        for again in list.items().filter(|_| !list_keys.is_empty()) {
            let part = |name: &&str| again.get(name).text().or((*name == "protocol").then_some("TCP".into()));
            let Some(identity) = list_keys.iter().map(part).collect::<Option<Vec<_>>>() else { continue };
            if let Some(first) = seen.insert(identity, again) {
                self.found.push(Departure::Repeat { first, again, key, list_keys: list_keys.clone() });
            }
        }
    }
}
