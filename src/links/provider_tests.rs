//! Every built-in provider row, against the examples in `tests/providers/`.
//!
//! An example is a maker and all that it makes, each written `Kind namespace/name`. So a row that
//! makes too much fails as surely as one that makes too little.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde::Deserialize;
use serde_json::{Value, json};

use super::made::{Made, Providers};
use super::provider::{Provider, Template};
use super::rows::Rows;
use crate::kube::{Depth, Field, Index, Object, Render};
use crate::yaml::Budget;

const NAMESPACE: &str = "prod";
const NAME: &str = "shop";

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Example {
    about: String,
    /// It is `prod/shop`, unless it says otherwise. Without it, the example is of the bare cluster.
    maker: Option<Value>,
    /// Another example of the file, by its `about`, all of whose `makes` this one makes too.
    besides: Option<String>,
    /// For a pattern, a name that it matches. The namespace is `prod` if none is written, and `*` is any.
    #[serde(default)]
    makes: Vec<String>,
    /// The objects that it adds keys to, without making them.
    #[serde(default)]
    writes_into: Vec<String>,
    /// Those of `makes` whose ports and selector it replaces.
    #[serde(default)]
    overwrites: Vec<String>,
    /// Those of `makes` whose keys are all known.
    #[serde(default)]
    keys: BTreeMap<String, Vec<String>>,
    /// Look-alikes.
    not: Vec<String>,
}

/// An object as an example writes it.
struct Stated<'t> {
    kind: &'t str,
    namespace: Option<&'t str>,
    name: &'t str,
}

impl<'t> Stated<'t> {
    fn parse(text: &'t str) -> Self {
        let (kind, path) = text.split_once(' ').unwrap();
        let (namespace, name) = path.split_once('/').unwrap_or((NAMESPACE, path));
        Self { kind, namespace: if namespace == "*" { None } else { Some(namespace) }, name }
    }

    fn is(&self, made: &Made<'_>) -> bool {
        made.namespace.as_deref() == self.namespace && made.may_be(self.kind, self.namespace, self.name)
    }
}

fn examples() -> Vec<Example> {
    let mut all = Vec::new();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/providers")).unwrap() {
        let path = file.unwrap().path();
        let parsed = serde_yaml::from_str(&fs::read_to_string(&path).unwrap());
        let mut examples: Vec<Example> = parsed.unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        for position in 0..examples.len() {
            let Some(about) = &examples[position].besides else { continue };
            let earlier = examples[..position].iter().find(|example| example.about == *about);
            let shared =
                earlier.unwrap_or_else(|| panic!("no example above is about `{about}`")).makes.clone();
            examples[position].makes.extend(shared);
        }
        all.extend(examples);
    }
    all
}

fn render_of(example: &Example) -> Render {
    let mut render = Render::default();
    if let Some(maker) = &example.maker {
        let mut object = json!({"metadata": {"name": NAME, "namespace": NAMESPACE}});
        json_patch::merge(&mut object, maker);
        render.read("maker", object.to_string().into_bytes(), Depth::Everything, &Budget::default()).unwrap();
    }
    render
}

/// How what is made differs from what is stated.
fn differences(list: &str, stated: &[String], made: &[&Made<'_>]) -> Vec<String> {
    let mut found = Vec::new();
    for text in stated {
        if !made.iter().any(|made| Stated::parse(text).is(made)) {
            found.push(format!("`{list}` has {text}, which no row gives"));
        }
    }
    for made in made {
        if !stated.iter().any(|text| Stated::parse(text).is(made)) {
            let namespace = made.namespace.as_deref().unwrap_or("*");
            found.push(format!("`{list}` lacks {} {namespace}/{}", made.kind, made.name));
        }
    }
    found
}

fn mistakes(example: &Example, providers: &Providers<'_>) -> Vec<String> {
    let mut made = Vec::from_iter(&providers.all);
    made.retain(|made| made.maker.is_some() == example.maker.is_some());
    let written_into = Vec::from_iter(providers.written_into.values().flatten());
    let overwritten = Vec::from_iter(made.iter().copied().filter(|made| made.row.overwrites));

    let mut found = differences("makes", &example.makes, &made);
    found.extend(differences("writesInto", &example.writes_into, &written_into));
    found.extend(differences("overwrites", &example.overwrites, &overwritten));
    for text in &example.makes {
        let Stated { kind, namespace, name } = Stated::parse(text);
        let Some(made) = providers.find(kind, namespace, name) else {
            found.push(format!("a reference does not find {text}"));
            continue;
        };
        let all_keys = if made.row.more_keys { None } else { made.row.keys.as_ref() };
        if all_keys != example.keys.get(text) {
            found.push(format!("the keys of {text} are {all_keys:?}"));
        }
    }
    for text in &example.not {
        let Stated { kind, namespace, name } = Stated::parse(text);
        if providers.find(kind, namespace, name).is_some() {
            found.push(format!("it makes the look-alike {text}"));
        }
    }
    if example.not.is_empty() {
        found.push("it states no look-alike".to_owned());
    }
    found
}

#[test]
fn each_maker_makes_what_its_example_states_and_nothing_else() {
    let rows = Rows::built_in().unwrap();
    let mut failures = Vec::new();
    for example in examples() {
        let render = render_of(&example);
        let objects = render.objects(&rows.kinds);
        assert_eq!(objects.len(), usize::from(example.maker.is_some()), "{}", example.about);
        for mistake in mistakes(&example, &Providers::new(&Index::new(&objects), &rows)) {
            failures.push(format!("{}: {mistake}", example.about));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// The parts of a row that each need an example: its makers' kinds, its paths and its names.
fn parts(row: &Provider) -> BTreeSet<String> {
    let mut parts = BTreeSet::new();
    parts.extend(row.from.iter().flat_map(|from| &from.kind).map(|kind| format!("the kind {kind}")));
    parts.extend(row.each.iter().map(|path| format!("the path {path}")));
    parts.extend(row.makes.name.iter().chain(&row.makes.names).map(name_part));
    parts
}

fn name_part(template: &Template) -> String {
    format!("the name {template:?}")
}

/// Those of `parts` by which a row makes something at one place.
fn parts_used<'a>(row: &Provider, place: Option<Field<'a>>) -> Vec<String> {
    let name = row.makes.name.iter().find(|name| name.fill(place).is_some());
    let names = row.makes.names.iter().filter(|name| name.fill(place).is_some());
    let mut used: Vec<String> = name.into_iter().chain(names).map(name_part).collect();
    if used.is_empty() || !row.makes.kind.iter().any(|kind| kind.fill(place).is_some()) {
        return Vec::new();
    }
    if let Some(place) = place {
        used.push(format!("the kind {}", place.object.kind_name));
        let paths = row.each.iter().filter(|path| path.each(place.object.root()).contains(&place));
        used.extend(paths.map(|path| format!("the path {path}")));
    }
    used
}

/// Where a row applies in an example, which has one maker or is of the bare cluster.
fn places<'a>(row: &Provider, maker: Option<&'a Object<'a>>) -> Vec<Option<Field<'a>>> {
    match (&row.from, maker) {
        (None, None) => vec![None],
        (Some(from), Some(maker)) if from.kind.iter().any(|kind| kind == maker.kind_name) => {
            row.places(maker).into_iter().map(Some).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn every_kind_path_and_name_of_every_row_has_an_example() {
    let rows = Rows::built_in().unwrap();
    let mut untested: Vec<(&Provider, BTreeSet<String>)> =
        rows.provides.all().map(|row| (row, parts(row))).collect();
    for example in examples() {
        let render = render_of(&example);
        let objects = render.objects(&rows.kinds);
        for (row, parts) in &mut untested {
            for place in places(row, objects.first()) {
                for used in parts_used(row, place) {
                    parts.remove(&used);
                }
            }
        }
    }
    let mut failures = Vec::new();
    for (row, parts) in untested.iter().filter(|(_, parts)| !parts.is_empty()) {
        failures.push(format!("{parts:?}\n  of {:?}\n  from {}", row.makes, row.source));
    }
    assert!(failures.is_empty(), "tests/providers/ has no example for\n{}", failures.join("\n"));
}

#[test]
fn a_confirmed_row_names_the_commit_that_was_read_or_the_version_that_was_run() {
    let cited = regex::Regex::new(r"^Read: .+\b[0-9a-f]{8}\)\.$|^Run: .+ \d+\.\d+\.\d+").unwrap();
    for row in Rows::built_in().unwrap().provides.all().filter(|row| row.confirmed) {
        assert!(cited.is_match(&row.source), "{}", row.source);
    }
}

fn key_at_fault(makes: Value) -> Result<(), &'static str> {
    let row: Provider = serde_json::from_value(json!({"source": "Ours.", "makes": makes})).unwrap();
    row.validate().map_err(|(key, _)| key)
}

#[test]
fn a_row_that_could_never_work_is_refused_at_its_key() {
    assert_eq!(key_at_fault(json!({"kind": "Service", "name": "a", "overwrites": true})), Ok(()));
    assert_eq!(
        key_at_fault(json!({"kind": "Secret", "name": "a", "overwrites": true})),
        Err("/makes/overwrites")
    );
    assert_eq!(key_at_fault(json!({"kind": [], "name": "a"})), Err("/makes/kind"));
    assert_eq!(key_at_fault(json!({"kind": "Secret"})), Err("/makes"));
}
