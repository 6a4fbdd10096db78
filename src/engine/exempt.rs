//! The objects that a user has taken out of a policy's reach.

use serde::Deserialize;
use wildmatch::WildMatch;

use crate::finding::Finding;
use crate::kube::{Field, Object, Render};
use crate::links::Graph;
use crate::policy::{Mode, Policy};
use crate::yaml::nearest;

const ANNOTATION: &str = "kubemend/ignore";
const EVERY_POLICY: [&str; 3] = ["*", "all", "true"];

/// Objects to leave alone. All parts that are given must match; `*` and `?` are wildcards.
#[derive(Debug, Clone, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Exemption {
    /// Policy ids. Without this, every policy.
    #[serde(default)]
    pub policies: Vec<String>,
    pub kind: Option<String>,
    pub name: Option<String>,
    pub namespace: Option<String>,
    /// The chart's source file, such as `*/templates/tests/*`.
    pub template: Option<String>,
    /// For your own records.
    #[serde(rename = "reason")]
    _reason: Option<String>,
}

impl Exemption {
    /// It would exempt everything from everything.
    pub fn is_blank(&self) -> bool {
        self.policies.is_empty()
            && [&self.kind, &self.name, &self.namespace, &self.template].iter().all(|part| part.is_none())
    }

    pub fn matches(&self, kind: &str, name: &str, namespace: Option<&str>, template: Option<&str>) -> bool {
        fits(&self.kind, Some(kind))
            && fits(&self.name, Some(name))
            // An object whose namespace is unknown may be in the one that the user has closed.
            && (namespace.is_none() || fits(&self.namespace, namespace))
            && fits(&self.template, template)
    }
}

fn fits(pattern: &Option<String>, text: Option<&str>) -> bool {
    let Some(pattern) = pattern else { return true };
    text.is_some_and(|text| WildMatch::new_case_insensitive(pattern).matches(text))
}

impl std::fmt::Display for Exemption {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let parts = [
            ("kind", &self.kind),
            ("name", &self.name),
            ("namespace", &self.namespace),
            ("template", &self.template),
        ];
        let given = parts.iter().filter_map(|(key, pattern)| Some(format!("{key}: {}", pattern.as_ref()?)));
        write!(f, "{{{}}}", Vec::from_iter(given).join(", "))
    }
}

/// The config's exemptions and the objects' own annotations, over one render.
pub struct Exemptions<'p, 'a> {
    pub listed: &'p [Exemption],
    pub policies: &'p [(Policy, Mode)],
    pub graph: &'a Graph<'a>,
    pub render: &'a Render,
}

impl<'p, 'a> Exemptions<'p, 'a> {
    pub fn cover(&self, object: &'a Object<'a>, policy: &str) -> bool {
        for (_, exemption) in self.matching(object) {
            if exemption.policies.is_empty() || exemption.policies.iter().any(|id| id == policy) {
                return true;
            }
        }
        ignored(object).iter().any(|(_, id)| id == policy || EVERY_POLICY.contains(&id.as_str()))
    }

    fn render_of(&self, object: &Object<'a>) -> &'a Render {
        match &self.graph.context.previous {
            Some(previous) if object.is_previous => previous,
            _ => self.render,
        }
    }

    /// Whether the object is exempt from any policy.
    pub fn touch(&self, object: &'a Object<'a>) -> bool {
        self.matching(object).next().is_some() || !ignored(object).is_empty()
    }

    pub fn matching(&self, object: &'a Object<'a>) -> impl Iterator<Item = (usize, &'p Exemption)> {
        self.listed.iter().enumerate().filter(move |(_, exemption)| {
            let template = self.render_of(object).template(object.id);
            if exemption.matches(object.kind_name, object.name, self.graph.namespace(object), template) {
                return true;
            }
            // To name a release, it must name its kind.
            exemption.kind.is_some()
                && self.graph.context.gitops.deployers.iter().any(|deployer| {
                    exemption.matches(&deployer.kind, &deployer.name, deployer.namespace.as_deref(), template)
                })
        })
    }

    /// An id in the object's annotation that no policy has, and a warning of it. The object then gets no
    /// edit, as its author meant to be spared something.
    pub fn unknown_id(&self, object: &'a Object<'a>) -> Option<Finding> {
        let known = self.policies.iter().map(|(policy, _)| policy.id());
        let mut ids = ignored(object).into_iter();
        let (at, id) = ids
            .find(|(_, id)| !known.clone().chain(EVERY_POLICY).any(|other| other.eq_ignore_ascii_case(id)))?;
        let message = format!("{ANNOTATION} names the unknown policy `{id}`{}", nearest(&id, known));
        Some(
            Finding::warning(at, message)
                .help("correct the id; until then kubemend edits nothing in this object"),
        )
    }
}

/// The ids in the annotation, in lower case.
fn ignored<'a>(object: &'a Object<'a>) -> Vec<(Field<'a>, String)> {
    let on_pods = object.pod_template().map(|template| template.at(&["metadata", "annotations", ANNOTATION]));
    let mut found = Vec::new();
    for at in on_pods.into_iter().chain(object.mark(ANNOTATION)) {
        let Some(list) = at.text().map(|list| list.to_ascii_lowercase()) else { continue };
        if list == "false" {
            continue;
        }
        let mut ids: Vec<&str> =
            list.split(|c: char| c == ',' || c.is_whitespace()).filter(|id| !id.is_empty()).collect();
        if ids.is_empty() {
            ids.push("all");
        }
        found.extend(ids.into_iter().map(|id| (at, id.to_owned())));
    }
    found
}
