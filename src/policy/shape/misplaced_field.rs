//! A field is misspelt, or stands at the wrong level.

use foldhash::{HashMap, HashSet};
use serde_json::{Value, json};

use super::{ingress, repeated_key};
use crate::api::refusal::{Class, Refusal};
use crate::api::schema::{Fields, Need, Property, Schema, Type};
use crate::api::shape::{self, Departure, Level};
use crate::facts::Witness;
use crate::facts::names::{is_misspelling, letters};
use crate::finding::{Change, Finding, Proof};
use crate::infer::Strength;
use crate::kube::{Field, Object};
use crate::links::Graph;
use crate::yaml::{Data, steps};

const TAKES_EFFECT: &str = "the field was being dropped, and now takes effect";
/// Indentation slips by a level or two, and a template's `spec` is two from its workload's.
const REACH: usize = 2;

/// A map that could hold the field, and the field's name there.
#[derive(Clone, Copy)]
struct Home<'a> {
    map: Field<'a>,
    fields: Fields<'a>,
    name: &'a str,
}

/// What the unknown fields of one object are judged by.
struct Surroundings<'a> {
    /// The fields whose lack the API server refuses, each by its map and its name.
    missing: HashSet<(*const Data, &'a str)>,
    /// For each name, the maps that could have such a field. Filled when first asked.
    vacancies: Option<HashMap<&'a str, Vec<Level<'a>>>>,
}

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for departures in graph.departures().chunk_by(|one, next| one.field().object == next.field().object) {
        findings.extend(of_object(departures[0].field().object, departures));
    }
    findings
}

fn of_object<'a>(object: &'a Object<'a>, departures: &[Departure<'a>]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut surroundings = Surroundings { missing: HashSet::default(), vacancies: None };
    for departure in departures {
        if let Departure::Refused(Refusal { at, key, class: Class::Missing, .. }) = departure {
            surroundings.missing.insert((at.address(), key));
        }
    }
    let mut explained = HashSet::default();
    if let Some(finding) = ingress_of_the_old_shape(object) {
        findings.push(finding);
        explained.extend(ingress::old_fields(object.spec()).into_iter().map(Field::address));
    }
    let is_glued = repeated_key::is_glued(object);
    for departure in departures {
        match departure {
            Departure::Unknown { at, .. } if is_glued || explained.contains(&at.address()) => {}
            Departure::Unknown { at, key, levels } => {
                findings.extend(unknown(*at, key, levels, &mut surroundings))
            }
            Departure::WrongType { at, key, wanted } if !is_glued => {
                findings.extend(misplaced_list(*at, key, *wanted))
            }
            _ => {}
        }
    }
    findings
}

fn ingress_of_the_old_shape<'a>(object: &'a Object<'a>) -> Option<Finding> {
    if (object.api_version, object.kind_name) != ("networking.k8s.io/v1", "Ingress") {
        return None;
    }
    let first = *ingress::old_fields(object.spec()).first()?;
    let finding =
        Finding::error(first, "this Ingress is networking.k8s.io/v1, but has the backends of v1beta1");
    Some(match ingress::converted(object.spec()) {
        Ok(edits) => {
            let change = Change::new("the backends now have the shape of networking.k8s.io/v1", edits);
            finding
                .based_on(Strength::Misplaced)
                .proposing(change.propose(Proof::Refused, Strength::Misplaced))
        }
        Err(obstacle) => finding.help(format!("convert it by hand, as {obstacle}")),
    })
}

/// Whether a list stands for a map because of a dash too many, or a key too few.
pub fn is_a_misplaced_list<'a>(at: Field<'a>, wanted: Type<'a>) -> bool {
    misplaced_list(at, "", wanted).is_some()
}

fn misplaced_list<'a>(at: Field<'a>, key: &str, wanted: Type<'a>) -> Option<Finding> {
    let items = at.json().items();
    if !matches!(wanted, Type::Object(_) | Type::Map(_))
        || items.is_empty()
        || !items.iter().all(Data::is_object)
    {
        return None;
    }
    if let Type::Object(fields) = wanted
        && items[0].pairs().iter().any(|(name, _)| fields.get(name).is_none())
        && let Some(property) = only_field_for(at, fields)
    {
        return Some(list_without_its_key(at, key, property));
    }
    let [item] = items else { return None };
    let change = Change::new(format!("{key} is no longer a list"), at.replace(item.to_json()));
    let finding = Finding::error(at, format!("{} must be a map, but is a list of one", Value::from(key)));
    Some(finding.based_on(Strength::Misplaced).proposing(change.propose(Proof::Refused, Strength::Misplaced)))
}

fn only_field_for<'a>(list: Field<'a>, fields: Fields<'a>) -> Option<Property<'a>> {
    let mut fitting = fields.all();
    fitting.retain(|property| {
        matches!(property.schema.kind(), Type::List(_)) && shape::fits(list, property.schema)
    });
    if let [only] = fitting[..] { Some(only) } else { None }
}

fn list_without_its_key(at: Field<'_>, key: &str, property: Property<'_>) -> Finding {
    let name = property.name;
    let change = Change::new(
        format!("the list in {key} now stands under {name}"),
        at.replace(json!({name: at.json()})),
    );
    let message = format!("{} must be a map, but is the list that belongs in its {name}", Value::from(key));
    let proposal = match property.need {
        Need::Optional => change.offer("the list fits there, but nothing says that it was meant to"),
        Need::Required | Need::OneOf => change.propose(Proof::Refused, Strength::Misplaced),
    };
    Finding::error(at, message).based_on(Strength::Misplaced).proposing(proposal)
}

fn unknown<'a>(
    at: Field<'a>,
    key: &'a str,
    levels: &[Level<'a>],
    surroundings: &mut Surroundings<'a>,
) -> Option<Finding> {
    let (&level, above) = levels.split_last()?;
    let message = format!("{} is no field here", Value::from(key));
    if !at.exists() {
        let change = Change::new(format!("the empty {key} is gone"), at.remove());
        let finding = Finding::warning(at, message).help("it is empty, and strict validation rejects it");
        return Some(
            finding.proposing(change.offer("what follows it may have been meant to stand within it")),
        );
    }
    let mut homes = under_another_name(at, key, level);
    if homes.is_empty() {
        homes = at_another_level(at, key, level, above);
    }
    if homes.is_empty()
        && let Some(change) = moved_to_namesake(at, key, level, above)
    {
        return Some(
            Finding::warning(at, message).based_on(Strength::Misplaced).proposing(change.offer(TAKES_EFFECT)),
        );
    }
    Some(match homes[..] {
        [home] => moved(Finding::error(at, message), at, key, home, is_needed(home, surroundings)),
        [] => match surroundings.only_vacancy(at, key, levels[0]) {
            Some(home) => moved(Finding::warning(at, message), at, key, home, false),
            None => stray(Finding::warning(at, message), at, key),
        },
        _ => Finding::warning(at, message)
            .because(homes.iter().map(|home| Witness::new(home.map, "it would fit here")))
            .help("several places fit equally well, so choose one yourself"),
    })
}

fn under_another_name<'a>(at: Field<'a>, key: &str, (map, fields): Level<'a>) -> Vec<Home<'a>> {
    let map_name = steps(&map.place().pointer).last().unwrap_or_default().to_ascii_lowercase();
    let mut homes = Vec::new();
    for Property { name, schema, .. } in fields.all() {
        let is_alike = letters(name).eq(letters(key))
            || is_misspelling(name, key)
            || says_whose(name, key, &map_name)
            || says_whose(key, name, &map_name);
        if is_alike && shape::fits(at, schema) {
            homes.push(Home { map, fields, name });
        }
    }
    homes
}

/// Whether `long` is `short` after a word of their map's name, as `secretName` is `name` in a `secret`.
fn says_whose(long: &str, short: &str, map_name: &str) -> bool {
    let Some((owner, rest)) = long.split_at_checked(long.len().saturating_sub(short.len())) else {
        return false;
    };
    !owner.is_empty()
        && rest.starts_with(|c: char| c.is_ascii_uppercase())
        && rest.eq_ignore_ascii_case(short)
        && map_name.contains(&owner.to_ascii_lowercase())
}

impl<'a> Surroundings<'a> {
    /// The one place in the whole object for a field, as a workload has one for `tolerations`. A
    /// word such as `name` or `type` says too little.
    fn only_vacancy(&mut self, at: Field<'a>, key: &'a str, root: Level<'a>) -> Option<Home<'a>> {
        let is_telling = at.text().is_none() || key.contains(|c: char| c.is_ascii_uppercase());
        if !is_telling {
            return None;
        }
        let vacancies = self.vacancies.get_or_insert_with(|| {
            let mut vacancies = HashMap::default();
            add_vacancies(root, &mut vacancies);
            vacancies
        });
        let [(map, fields)] = vacancies.get(key)?[..] else { return None };
        if map.get(key).exists() || !shape::fits(at, fields.get(key)?) {
            return None;
        }
        Some(Home { map, fields, name: key })
    }
}

fn add_vacancies<'a>((map, fields): Level<'a>, vacancies: &mut HashMap<&'a str, Vec<Level<'a>>>) {
    for property in fields.all() {
        vacancies.entry(property.name).or_default().push((map, fields));
        let value = map.get(property.name);
        let (children, wanted) = match property.schema.kind() {
            Type::List(item) => (value.items().collect(), item.kind()),
            wanted => (vec![value], wanted),
        };
        let Type::Object(fields) = wanted else { continue };
        for child in children.into_iter().filter(|child| child.json().is_object()) {
            add_vacancies((child, fields), vacancies);
        }
    }
}

fn at_another_level<'a>(at: Field<'a>, key: &'a str, level: Level<'a>, above: &[Level<'a>]) -> Vec<Home<'a>> {
    let mut around: Vec<Level<'a>> = above.iter().rev().take(REACH).copied().collect();
    add_levels_below(level, REACH, &mut around);
    let mut homes = Vec::new();
    for (map, fields) in around {
        if fields.get(key).is_some_and(|schema| shape::fits(at, schema)) {
            homes.push(Home { map, fields, name: key });
        }
    }
    homes
}

/// A pod and its containers each have a `securityContext`, with different fields. The pod's need not be written.
fn moved_to_namesake<'a>(
    at: Field<'a>,
    key: &str,
    (map, _): Level<'a>,
    above: &[Level<'a>],
) -> Option<Change> {
    let map_name = steps(&map.place().pointer).last()?.to_string();
    let (outer, outer_fields) =
        above.iter().rev().skip(1).find(|(_, fields)| fields.get(&map_name).is_some())?;
    let schema = outer_fields.get(&map_name)?.field(key)?;
    if !shape::fits(at, schema) || outer.get(&map_name).get(key).exists() {
        return None;
    }
    let summary = format!("{key} now stands in {}/{map_name}", outer.place().pointer);
    Some(Change::new(summary, [outer.merge(json!({map_name: {key: at.json()}})), at.remove()].concat()))
}

/// Adds the maps that are written below one, but not those in lists of several.
fn add_levels_below<'a>((map, fields): Level<'a>, depth: usize, found: &mut Vec<Level<'a>>) {
    if depth == 0 {
        return;
    }
    for (key, value) in map.entries() {
        let Some(schema) = fields.get(key) else { continue };
        let (child, wanted) = match schema.kind() {
            Type::List(item) if value.items().count() == 1 && depth == REACH => {
                (value.items().next(), item.kind())
            }
            _ if key == "metadata" => continue,
            wanted => (Some(value), wanted),
        };
        if let (Some(child), Type::Object(fields)) = (child, wanted)
            && child.json().is_object()
        {
            found.push((child, fields));
            add_levels_below((child, fields), depth - 1, found);
        }
    }
}

fn moved<'a>(finding: Finding, at: Field<'a>, key: &str, home: Home<'a>, is_needed: bool) -> Finding {
    let Home { map, name, .. } = home;
    let finding = finding.based_on(Strength::Misplaced);
    let there = map.get(name);
    if there.json() == at.json() {
        let change = Change::new(format!("the second {key} is gone"), at.remove());
        return finding
            .because([Witness::new(there, "this says the same, in the right place")])
            .proposing(change.propose(Proof::Contradiction, Strength::Misplaced));
    }
    if there.exists() {
        let finding = finding.because([Witness::new(there, "this is the one that counts")]);
        return finding.doubting("the two differ").help("the two differ, so keep the one that was meant");
    }
    let summary = if name == key {
        let path = map.place().pointer;
        format!("{key} now stands in {}", if path.is_empty() { "/" } else { &path })
    } else {
        format!("{key} is now spelt {name}")
    };
    let change = Change::new(summary, [map.merge(json!({name: at.json()})), at.remove()].concat());
    let finding = finding.because([Witness::new(map, format!("this takes {name}"))]);
    if is_needed {
        finding.proposing(change.propose(Proof::Refused, Strength::Misplaced))
    } else {
        finding.proposing(change.offer(TAKES_EFFECT))
    }
}

/// Whether the API server refuses the map without the field.
fn is_needed<'a>(home: Home<'a>, surroundings: &Surroundings<'a>) -> bool {
    if surroundings.missing.contains(&(home.map.get(home.name).address(), home.name)) {
        return true;
    }
    let properties = home.fields.all();
    match properties.iter().find(|property| property.name == home.name).map(|property| property.need) {
        Some(Need::Required) => true,
        Some(Need::OneOf) => {
            !properties.iter().any(|other| other.need == Need::OneOf && home.map.get(other.name).exists())
        }
        _ => false,
    }
}

/// A field with no place. It may be newer than our table, unless it is a chart's switch or another kind's.
fn stray(finding: Finding, at: Field<'_>, key: &str) -> Finding {
    if !Schema::is_built_in(at.object) {
        return finding
            .help("remove it or update the CRD, which does not have it; the API server drops or rejects it");
    }
    let change = Change::new(format!("{key} is gone, as the API server drops or rejects it"), at.remove());
    if key == "enabled" && at.is_true() {
        return finding
            .based_on(Strength::Misplaced)
            .proposing(change.propose(Proof::Contradiction, Strength::Misplaced));
    }
    if at.object.root().at(&["metadata", key]).json() == at.json() {
        let risk = "the object's metadata says the same, but a newer Kubernetes may have the field here too";
        return finding.based_on(Strength::Agreement).proposing(change.offer(risk));
    }
    let pointer = at.place().pointer;
    if Schema::of_every_kind().any(|kind| has_field_at(kind, &pointer)) {
        let risk = "another kind has it, but a newer Kubernetes may have it here too";
        return finding.based_on(Strength::Likeness).proposing(change.offer(risk));
    }
    finding.help("move or remove it, as the API server drops or rejects it here, unless your Kubernetes is newer than kubemend's schemas")
}

fn has_field_at(kind: Schema<'_>, pointer: &str) -> bool {
    steps(pointer).try_fold(kind, |schema, step| schema.field(&step)).is_some()
}
