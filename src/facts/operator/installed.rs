//! Which operators are installed, by the user's word or by what the render shows.

use std::collections::{BTreeSet, HashMap};

use semver::Version;

use crate::facts::context::Context;
use crate::facts::product::{Installation, parse_version, split_image};
use crate::kube::{Field, Index, Kind, Object};

/// What the render shows of one operator.
struct Sighting<'a> {
    containers: Vec<Field<'a>>,
    present: bool,
    version: Option<Version>,
}

/// The operators that have a product row with `installed`, by that row's name.
pub struct Installed<'a> {
    context: &'a Context,
    sightings: HashMap<&'a str, Sighting<'a>>,
}

impl<'a> Installed<'a> {
    pub fn new(index: &Index<'a>, context: &'a Context) -> Self {
        let mut sightings = HashMap::new();
        for product in context.products.iter() {
            if let Some(installation) = product.installed.as_deref() {
                sightings.insert(product.name.as_str(), look_for(index, installation));
            }
        }
        Self { context, sightings }
    }

    pub fn has(&self, operator: &str) -> bool {
        self.context.assumptions.contains_key(operator)
            || self.sightings.get(operator).is_some_and(|seen| seen.present)
    }

    pub fn version(&self, operator: &str) -> Option<Version> {
        let assumed = self.context.assumptions.get(operator).cloned().flatten();
        assumed.or_else(|| self.sightings.get(operator)?.version.clone())
    }

    /// `None` if the operator's version is unknown.
    pub fn is_at_least(&self, operator: &str, major: u64, minor: u64) -> Option<bool> {
        self.version(operator).map(|version| version >= Version::new(major, minor, 0))
    }

    /// Enough of the objects to show the same again.
    pub fn signs(&self, index: &Index<'a>) -> Vec<&'a Object<'a>> {
        let containers = self.sightings.values().flat_map(|seen| &seen.containers);
        let mut signs = Vec::from_iter(containers.map(|container| container.object));
        let rows = self.context.products.iter().filter_map(|product| product.installed.as_deref());
        for group in rows.filter_map(|row| row.api_group.as_deref()) {
            let mut definitions = index.all(Kind::Definition).iter().copied();
            let definition = definitions.find(|crd| crd.spec().get("group").str() == Some(group));
            signs.extend(definition.or_else(|| index.objects.iter().find(|object| object.group() == group)));
        }
        signs
    }

    pub fn arguments(&self, operator: &str) -> impl Iterator<Item = &'a str> {
        let containers = self.sightings.get(operator).into_iter().flat_map(|seen| &seen.containers);
        containers.flat_map(|container| container.get("args").strings())
    }
}

fn look_for<'a>(index: &Index<'a>, row: &Installation) -> Sighting<'a> {
    let mut containers = Vec::new();
    let mut versions = BTreeSet::new();
    for template in index.all(Kind::Workload).iter().filter_map(|workload| workload.pod_template()) {
        for container in template.at(&["spec", "containers"]).items() {
            let tags = operators_tags(container, row);
            if !tags.is_empty() {
                versions.extend(tags.into_iter().flatten().find_map(parse_version));
                containers.push(container);
            }
        }
    }
    if containers.is_empty()
        && let Some(annotation) = &row.crd_annotation
    {
        for crd in index.all(Kind::Definition) {
            versions.extend(crd.annotation(annotation).str().and_then(parse_version));
        }
    }
    let present =
        !containers.is_empty() || row.api_group.as_deref().is_some_and(|group| uses_group(index, group));
    // With two versions in the render, either may be the one in charge.
    let version = if versions.len() == 1 { versions.pop_first() } else { None };
    Sighting { containers, present, version }
}

/// The tag of each image by which a container shows that it is the operator: its own, and the one
/// in an argument that only the operator takes.
fn operators_tags<'a>(container: Field<'a>, row: &Installation) -> Vec<Option<&'a str>> {
    let mut tags = Vec::new();
    let (name, tag) = split_image(container.get("image").str().unwrap_or_default());
    if name == row.image {
        tags.push(tag);
    }
    if let Some(flag) = row.image_argument.as_deref()
        && let Some(image) = container.get("args").strings().find_map(|argument| argument.strip_prefix(flag))
    {
        tags.push(split_image(image).1);
    }
    tags
}

fn uses_group(index: &Index<'_>, group: &str) -> bool {
    index.objects.iter().any(|object| object.group() == group)
        || index.all(Kind::Definition).iter().any(|crd| crd.spec().get("group").str() == Some(group))
}
