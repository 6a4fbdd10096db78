//! Which operators are installed, by the user's word or by what the render shows.

use std::collections::{BTreeSet, HashMap};

use semver::Version;

use crate::facts::context::Context;
use crate::facts::product::{Installation, parse_version, split_image};
use crate::kube::{Field, Index, Kind};

/// What the render shows of one operator.
struct Sighting<'a> {
    containers: Vec<Field<'a>>,
    present: bool,
    version: Option<Version>,
}

pub struct Installed<'a> {
    context: &'a Context,
    sightings: HashMap<&'a str, Sighting<'a>>,
}

impl<'a> Installed<'a> {
    pub fn new(index: &Index<'a>, context: &'a Context) -> Self {
        let rows =
            context.products.iter().filter_map(|row| Some((row.name.as_str(), row.installed.as_deref()?)));
        Self { context, sightings: rows.map(|(name, row)| (name, Self::look_for(index, row))).collect() }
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

    pub fn arguments(&self, operator: &str) -> impl Iterator<Item = &'a str> {
        let containers = self.sightings.get(operator).into_iter().flat_map(|seen| &seen.containers);
        containers.flat_map(|container| container.get("args").strings())
    }

    fn look_for(index: &Index<'a>, row: &Installation) -> Sighting<'a> {
        let templates = index.all(Kind::Workload).iter().filter_map(|workload| workload.pod_template());
        let mut containers = Vec::new();
        let mut versions = BTreeSet::new();
        for container in templates.flat_map(|template| template.at(&["spec", "containers"]).items()) {
            let (name, tag) = split_image(container.get("image").str().unwrap_or_default());
            let argument = container
                .get("args")
                .strings()
                .find_map(|argument| argument.strip_prefix(row.image_argument.as_deref()?));
            if name == row.image || argument.is_some() {
                let own = tag.filter(|_| name == row.image).and_then(parse_version);
                versions.extend(own.or_else(|| parse_version(split_image(argument?).1?)));
                containers.push(container);
            }
        }
        let definitions = index.all(Kind::Definition);
        if containers.is_empty() {
            let annotated =
                definitions.iter().filter_map(|crd| crd.annotation(row.crd_annotation.as_deref()?).str());
            versions.extend(annotated.filter_map(parse_version));
        }
        let uses_its_api = row.api_group.as_deref().is_some_and(|group| {
            index.objects.iter().any(|object| object.group() == group)
                || definitions.iter().any(|crd| crd.spec().get("group").str() == Some(group))
        });
        // With two versions in the render, either may be the one in charge.
        let version = versions.pop_first().filter(|_| versions.is_empty());
        Sighting { present: uses_its_api || !containers.is_empty(), containers, version }
    }
}
