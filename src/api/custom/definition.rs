//! Finds each custom resource's CRD, and reads no more of it than the resources need.

use foldhash::HashMap;

use super::keywords::{self, Verdict};
use super::node::Node;
use crate::api::refusal::{Allowed, Class, Refusal, alternatives};
use crate::api::rules;
use crate::api::schema::Schema;
use crate::api::shape::{self, Departure};
use crate::api::syntax::Syntax;
use crate::kube::{Field, Index, Kind, Object, ObjectId, group, split_api_version};
use crate::yaml::Data;

/// A demand of a CRD that could not be held against an object.
pub struct Unchecked {
    pub object: ObjectId,
    pub reason: String,
}

/// One version of a CRD, and the objects that have it.
struct Resources<'r, 'a> {
    index: &'r Index<'a>,
    definition: &'a Object<'a>,
    version: &'a str,
    objects: &'r [&'a Object<'a>],
    has_mutating_webhook: bool,
}

pub fn check<'a>(index: &Index<'a>, found: &mut Vec<Departure<'a>>) -> Vec<Unchecked> {
    let mut definitions: HashMap<(&str, &str), &'a Object<'a>> = HashMap::default();
    for definition in index.all(Kind::Definition) {
        let spec = definition.spec();
        if let (Some(group), Some(kind)) = (spec.get("group").str(), spec.at(&["names", "kind"]).str()) {
            // The input comes before the context, and its CRD is the one that will hold.
            definitions.entry((group, kind)).or_insert(definition);
        }
    }
    let mut unchecked = Vec::new();
    if definitions.is_empty() {
        return unchecked;
    }
    let mut webhook_rules = Vec::new();
    for object in index.objects.iter().filter(|object| object.kind_name == "MutatingWebhookConfiguration") {
        webhook_rules
            .extend(object.root().get("webhooks").items().flat_map(|hook| hook.get("rules").items()));
    }
    let defined = index.objects.iter().filter(|object| {
        !object.is_context
            && !object.is_encrypted
            && definitions.contains_key(&(object.group(), object.kind_name))
    });
    for ((api_version, kind), objects) in
        group(defined.map(|object| ((object.api_version, object.kind_name), object)))
    {
        if Schema::of_kind(api_version, kind).is_none() {
            let (group, version) = split_api_version(api_version);
            let definition = definitions[&(group, kind)];
            let has_mutating_webhook = has_mutating_webhook(&webhook_rules, definition);
            Resources { index, definition, version, objects: &objects, has_mutating_webhook }
                .check(found, &mut unchecked);
        }
    }
    unchecked
}

impl<'a> Resources<'_, 'a> {
    fn check(&self, found: &mut Vec<Departure<'a>>, unchecked: &mut Vec<Unchecked>) {
        if self.is_of_v1() && !self.served_versions().contains(&self.version) {
            found.extend(
                self.objects.iter().filter_map(|object| self.unserved(object)).map(Departure::Refused),
            );
            return;
        }
        if let Some(reasons) = self.pass_a_quick_look() {
            unchecked.extend(reasons);
            return;
        }
        for object in self.objects {
            let (departures, reasons) =
                self.judge(object, self.definition.unskimmed(), self.may_be_completed(object));
            found.extend(departures);
            unchecked.extend(reasons);
        }
    }

    /// The beta version had other defaults, and no server that is supported takes it.
    fn is_of_v1(&self) -> bool {
        split_api_version(self.definition.api_version).1 == "v1"
    }

    fn served_versions(&self) -> Vec<&'a str> {
        let versions = self.definition.spec().get("versions").items();
        let served = versions.filter(|version| *version.get("served").json() != Data::Bool(false));
        served.filter_map(|version| version.get("name").str()).collect()
    }

    fn unserved(&self, object: &'a Object<'a>) -> Option<Refusal<'a>> {
        let served = self.served_versions();
        // Another copy of the CRD may serve it.
        if served.is_empty()
            || object.awaits_a_value_in(self.version)
            || self.index.has_rival(self.definition)
        {
            return None;
        }
        let demand = format!("must have a version that its CRD serves: {}", alternatives(&served));
        Some(Refusal::new(
            object.root().get("apiVersion"),
            "apiVersion",
            Class::Invalid,
            Allowed::Rule(demand.into()),
        ))
    }

    /// With only the properties that the objects use. To tell what was meant takes all of them.
    fn pass_a_quick_look(&self) -> Option<Vec<Unchecked>> {
        let values = Vec::from_iter(self.objects.iter().map(|object| object.value));
        let outline = self.definition.outline(Some(&values))?;
        let mut unchecked = Vec::new();
        for object in self.objects {
            let copy = object.copy(None);
            let (departures, reasons) = self.judge(&copy, &outline, self.may_be_completed(object));
            if !departures.is_empty() {
                return None;
            }
            unchecked.extend(reasons);
        }
        Some(unchecked)
    }

    fn judge<'b>(
        &self,
        object: &'b Object<'b>,
        definition: &'b Data,
        completer: Option<&str>,
    ) -> (Vec<Departure<'b>>, Vec<Unchecked>) {
        let mut versions = definition["spec"]["versions"].items().iter();
        let Some(version) = versions.find(|version| version["name"] == self.version) else {
            return Default::default();
        };
        let schema = &version["schema"]["openAPIV3Schema"];
        if !schema.is_object() {
            return Default::default();
        }
        let mut departures = shape::departures(object.root(), Schema::Custom(schema));
        if !self.is_of_v1() {
            return (departures, Vec::new());
        }
        let subresources = &version["subresources"];
        let root = Node::root(object, schema, subresources["status"].is_object());
        let Verdict { mut refusals, mut unchecked } = keywords::judge(root);
        refusals.extend(of_name(object));
        refusals.extend(of_replicas(object, &subresources["scale"]));
        if let Some(completer) = completer
            && !refusals.iter().all(is_of_a_written_value)
        {
            refusals.retain(is_of_a_written_value);
            unchecked.push(format!("it lacks what its CRD demands, but {completer} may complete it"));
        }
        departures.extend(refusals.into_iter().map(Departure::Refused));
        (departures, unchecked.into_iter().map(|reason| Unchecked { object: object.id, reason }).collect())
    }

    /// What may add to the object before the server validates it.
    fn may_be_completed(&self, object: &'a Object<'a>) -> Option<&'static str> {
        if self.index.has_rival(object) {
            return Some("the object that it patches");
        }
        if self.has_mutating_webhook { Some("a mutating webhook") } else { None }
    }
}

/// A rule for every group is a policy engine's, which sets no defaults for an operator.
fn has_mutating_webhook(webhook_rules: &[Field<'_>], definition: &Object<'_>) -> bool {
    let spec = &definition.value["spec"];
    let plural = spec["names"]["plural"].as_str().unwrap_or_default();
    webhook_rules.iter().any(|rule| {
        rule.get("apiGroups").json().items().contains(&spec["group"])
            && rule.get("resources").strings().any(|resource| [plural, "*", "*/*"].contains(&resource))
    })
}

fn is_of_a_written_value(refusal: &Refusal<'_>) -> bool {
    let value = refusal.at.json();
    matches!(refusal.class, Class::Invalid)
        && refusal.at.text().is_some()
        && *value != ""
        && value.as_u64() != Some(0)
}

fn of_name<'a>(object: &'a Object<'a>) -> Option<Refusal<'a>> {
    let metadata = object.root().get("metadata");
    let name = metadata.get("name");
    if name.text().is_some_and(|text| !text.is_empty()) || metadata.get("generateName").str().is_some() {
        // An empty name is left to `generateName`.
        name.str()?;
        return rules::of_text(name, "name", Syntax::DnsSubdomain);
    }
    Some(Refusal::new(name, "name", Class::Missing, Allowed::Rule("is required".into())))
}

/// The field that `kubectl scale` writes.
fn of_replicas<'a>(object: &'a Object<'a>, scale: &'a Data) -> Option<Refusal<'a>> {
    let path = scale["specReplicasPath"].as_str()?;
    let at = path.split('.').skip(1).fold(object.root(), Field::get);
    let Data::Number(replicas) = at.json() else { return None };
    if (0..=i64::from(i32::MAX)).contains(&replicas.as_i64()?) {
        return None;
    }
    let demand = format!("must be from 0 to {}", i32::MAX);
    Some(Refusal::new(at, path.rsplit('.').next()?, Class::Invalid, Allowed::Rule(demand.into())))
}
