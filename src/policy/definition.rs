//! What a policy is, and what holds for the findings of every one.

use serde::Deserialize;

use super::user;
use crate::finding::{Finding, Severity};
use crate::kube::Kind;
use crate::links::Graph;
use crate::yaml::Embedded;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// Apply its safe repairs.
    #[default]
    Mend,
    /// Apply its unsafe repairs too.
    MendUnsafe,
    /// Find faults, and change nothing.
    Report,
    /// Do not run it.
    Off,
}

/// What a policy is about. `explain` and the docs list the policies by subject, in this order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    Probes,
    Routes,
    Scrapes,
    Certificates,
    Workloads,
    Fields,
    Upgrades,
    Charts,
    #[default]
    User,
}

impl Subject {
    pub fn title(self) -> &'static str {
        match self {
            Self::Probes => "Probes",
            Self::Routes => "Services and routes",
            Self::Scrapes => "Prometheus scrapes",
            Self::Certificates => "Certificates and webhooks",
            Self::Workloads => "Pods and workloads",
            Self::Fields => "Fields and values",
            Self::Upgrades => "Installs and upgrades",
            Self::Charts => "Chart templates",
            Self::User => "Your own policies",
        }
    }
}

/// The text behind both `explain` and the docs.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Description {
    #[serde(rename = "version")]
    _version: u32,
    pub subject: Subject,
    pub id: String,
    pub summary: String,
    pub mode: Mode,
    /// What the user would meet, in a few words.
    pub symptom: String,
    /// Error messages that the fault causes, for `explain` to find it by.
    pub messages: Vec<String>,
    pub explanation: String,
}

pub(super) type Check = for<'a> fn(&'a Graph<'a>) -> Vec<Finding>;

pub(super) enum Rule {
    /// What it checks beside its dangling links.
    BuiltIn(&'static [Check]),
    User(Box<user::Rule>),
}

pub struct Policy {
    pub(super) id: String,
    pub mode: Mode,
    pub description: Embedded<Description>,
    pub(super) rule: Rule,
    /// A user's policy that has taken a built-in one's id does not.
    pub follows_links: bool,
}

impl Description {
    pub(super) fn new(id: String, summary: String) -> Self {
        Self { id, summary, ..Self::default() }
    }
}

impl Policy {
    pub(super) fn new(description: Description, rule: Rule) -> Self {
        let (id, mode) = (description.id.clone(), description.mode);
        Self { id, mode, description: description.into(), rule, follows_links: true }
    }

    /// For an id that only a user's reference rows have.
    pub fn of_rows(id: &str, source: &str) -> Self {
        let description = Description::new(
            id.to_owned(),
            "A reference that your policy files describe leads nowhere.".to_owned(),
        );
        let description = Description { explanation: format!("Source: {source}"), ..description };
        Self::new(description, Rule::BuiltIn(&[]))
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self.rule, Rule::BuiltIn(_))
    }

    /// For a user's policy, the kinds that it may look into. `*` is all.
    pub fn kinds_read(&self) -> &[String] {
        if let Rule::User(rule) = &self.rule { &rule.kinds_read } else { &[] }
    }

    /// `None` for a built-in policy or a reference row, whose proposals the gate judges.
    pub fn is_safe_by_its_author(&self) -> Option<bool> {
        if let Rule::User(rule) = &self.rule { Some(rule.is_safe) } else { None }
    }

    /// Its findings, with those of its `dangling` links. Only a user's policy can fail.
    pub fn check<'a>(&self, graph: &'a Graph<'a>, dangling: Vec<Finding>) -> anyhow::Result<Vec<Finding>> {
        let mut findings = dangling;
        match &self.rule {
            Rule::User(rule) => return rule.check(graph),
            Rule::BuiltIn(checks) => findings.extend(checks.iter().flat_map(|check| check(graph))),
        }
        for finding in &mut findings {
            if kustomize_may_cure(graph, finding) {
                finding.severity = Severity::Warning;
                finding.may_be_cured_later = true;
            }
        }
        Ok(findings)
    }
}

/// After its functions have run, Kustomize expands `vars` and follows the name references that the
/// user has configured. We see neither setting, so such a fault is not proved. Its repair writes
/// what Kustomize would.
fn kustomize_may_cure<'a>(graph: &Graph<'a>, finding: &Finding) -> bool {
    let object = graph.object(finding.place.object);
    if !object.is_in_kustomize_build() {
        return false;
    }
    let pointer = finding.place.pointer.as_str();
    let text = object.value.pointer(pointer).and_then(|value| value.as_str());
    text.is_some_and(|text| object.awaits_a_value_in(text))
        || pointer.ends_with("/issuerRef/name")
        || object.kind == Kind::Definition && pointer.ends_with("/service/name")
}
